// The commands, and each one's --help taken apart.
import { output } from './support.js';

const section = (text, heading) => text.match(new RegExp(`^${heading}\n((?: .*\n)+)`, 'm'))?.[1] ?? '';

export const overview = output(['--help']);
export const commands = section(overview, 'Commands').match(/(?<=^ {2})\w+/gm);

export function help(command) {
  const text = output([command, '--help']);
  const lines = (heading) => section(text, heading).split('\n').map((line) => line.trim()).filter(Boolean);
  const options = [...section(text, 'Options').matchAll(/^ {2}(?:(-\w), )?(--[\w-]+)(?: (\S+))?\s+(.*(?:\n {4}.*)*)/gm)]
    .map(([, letter, name, value, meaning]) => ({ letter, name, value, meaning: meaning.replace(/\s+/g, ' ') }));
  return { text, options, usage: lines('Usage'), examples: lines('Examples') };
}
