// The JIT explorer's prompt, typed at through a pseudo-terminal that script(1) provides.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import test from 'node:test';
import { profile } from '../jit-support.js';
import { program, scratch } from '../support.js';

const UP = '\x1b[A';
const PROMPT = /jit> $/;

function openTerminal(t, name, columns) {
  const command = `stty cols ${columns} rows 50; exec "$PROGRAM" jit "$PROFILE"`;
  const env = { ...process.env, PROGRAM: program, PROFILE: profile(name), TERM: 'xterm', NO_COLOR: '1', HOME: scratch(), SHELL: '/bin/sh', LC_ALL: 'C' };
  const child = spawn('script', ['-qec', command, '/dev/null'], { env });
  const ended = once(child, 'close');
  t.after(() => child.kill());
  let screen = '';
  child.stdout.setEncoding('utf8').on('data', (text) => { screen += text.replaceAll('\r', ''); });
  const pause = () => new Promise((resolve) => setTimeout(resolve, 20));
  return {
    // Types the keys, and gives what the terminal shows once that matches.
    async type(keys, expected) {
      child.stdin.write(keys);
      for (const deadline = Date.now() + 60_000; !expected.test(screen); await pause()) {
        assert.ok(Date.now() < deadline, `never saw ${expected} in:\n${screen}`);
      }
      // Let the editor get from printing to waiting for a key, where a signal interrupts it.
      await pause();
      const shown = screen;
      screen = '';
      return shown;
    },
    async end(keys) {
      child.stdin.write(keys);
      return (await ended)[0];
    },
  };
}

test('opens with `full` and the findings, within the width of the terminal', async (t) => {
  for (const columns of [80, 150]) {
    const terminal = openTerminal(t, 'deopt-loop', columns);
    const opening = await terminal.type('', PROMPT);
    assert.match(opening, /^ *CodeBlock .*Source Counts.*#Exits.*deopt-loop: mix/s);
    assert.equal(/function mix\(a, b, c.*\n.*steady#/.test(opening), columns === 150);
    assert.deepEqual(opening.split('\n').filter((line) => line.length > columns), []);
    assert.equal(await terminal.end('quit\n'), 0);
  }
});

test('completes commands and names, recalls history, and survives Ctrl-C', async (t) => {
  const terminal = openTerminal(t, 'names', 100);
  await terminal.type('', PROMPT);
  await terminal.type('sou\ttwo \t\n', /"two words"\(x\).*jit> $/s);
  await terminal.type(`${UP}\n`, /"two words"\(x\).*jit> $/s);
  await terminal.type('source 合\t\n', /function 合計.*jit> $/s);
  await terminal.type('source via\t', /viaNew +viaSecret\n.*source via$/s);
  await terminal.type('\x03', /\njit> $/);
  await terminal.type('display größe base\n', /JIT code for größe#COsBBl.*jit> $/s);
  await terminal.type('source nothing\n', /no function matches 'nothing'.*jit> $/s);
  await terminal.type('he\t', /lp $/);
  assert.equal(await terminal.end('\x15\x04'), 0);
});
