// Go: a summary of gctrace lines, each of which is two pauses.
import fs from 'node:fs';
import path from 'node:path';
import { execute, fixture, growLog, peakMegabytes, program, race, report } from '../support.js';

/** @param {import('../support.js').Bench} bench */
export function run({ scale, scratch }) {
  const text = fs.readFileSync(fixture('go/go1.26-steady.log'), 'utf8').replace(/^(?!gc ).*\n/gm, '');
  const file = path.join(scratch, 'go.log');
  // Numbered from 0, so that each copy goes on from the last with no gap.
  const fromZero = text.replace(/(?<=^gc )\d+/gm, (number) => String(Number(number) - 1));
  const copies = growLog(fromZero, [/(?<=^gc )\d+/gm, /(?<= @)\d+/g], 100e6 * scale, file);
  const command = [program, 'summary', '--json', file];
  const { totals } = JSON.parse(execute(command).stdout);
  const cycles = copies * (text.split('\n').length - 1);
  if (totals.collections !== cycles) throw new Error(`go: found ${totals.collections} cycles, not ${cycles}`);
  const [ours, wc] = race([command, ['wc', '-l', file]]);
  report('go-gctrace: time', ours / wc, 'x wc -l');
  report('go-gctrace: speed', fs.statSync(file).size / 1e6 / ours, 'MB/s');
  report('go-gctrace: memory', (peakMegabytes(command) * 2 ** 20) / cycles, 'bytes a cycle');
}
