// `vmscope phases` on JavaScriptCore's phase timings, against what WebKit's parse-gc-phase-timings prints.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { fixture, output, summary, vmscope } from '../support.js';

const sample = (name) => fs.readFileSync(fixture(`jsc/phases/${name}`), 'utf8');
const phases = (input) => output(['phases', '-'], { input });
const timing = (name, parent, total) =>
  `[7] ${name} (Parent: ${parent}) (All): ${total}ms (avg. 1.00, min. 1.00, max. 1.00, count 1)\n`;
const rows = (text) => text.split('\n').filter((line) => line.includes(' total: '));

test('one process prints the same, byte for byte, from a file or standard input', () => {
  assert.equal(output(['phases', fixture('jsc/phases/one-pid.txt')]), sample('one-pid.golden'));
  assert.equal(phases(sample('one-pid.txt')), sample('one-pid.golden'));
});

test('each process has its own trees', () => {
  const text = phases(sample('two-pids.txt'));
  for (const pid of [20417, 20421]) {
    assert.ok(text.includes(sample(`two-pids.${pid}.golden`).trimEnd()));
    assert.ok(text.includes(`pid ${pid}`));
  }
});

test('a pid that is used again is another process', () => {
  assert.deepEqual(summary('-', { input: sample('short.txt').repeat(2) }).streams.map((s) => s.pauses), [127, 127]);
});

test('a share of a total of zero is not a number, and the rest still prints', () => {
  const text = phases(sample('full-only.txt'));
  assert.match(text, /^ {5}MarkRoots - Eden total: 0\.00, avg: nan - nan%$/m);
  assert.match(text, /^Collect - Full total: 355\.39, avg: 29\.62 - 100\.00%$/m);
});

test('no phase is lost for want of a parent', () => {
  const input = timing('Leaf', 'Orphan', '1.00') + timing('Orphan', 'Gone', '4.00') + timing('Root', 'nullptr', '2.00')
    + timing('Self', 'Self', '3.00');
  assert.deepEqual(rows(phases(input)), [
    'Root - All total: 2.00, avg: 1.00 - 100.00%',
    'Orphan - All total: 4.00, avg: 1.00 - nan%',
    '     Leaf - All total: 1.00, avg: 1.00 - 25.00%',
    'Self - All total: 3.00, avg: 1.00 - nan%',
  ]);
});

test('a very deep tree is listed whole, and names stay text', () => {
  const chain = Array.from({ length: 500 }, (_, i) => timing(`P${i + 1}`, `P${i}`, '1.00')).join('');
  const text = phases(timing('P0', 'nullptr', '1.00') + timing('\x07bell', 'P0', '0.50') + chain);
  assert.equal(rows(text).length, 502);
  assert.match(text, /\\x07bell/);
});

test('input with no timings is an error, not three empty lines', () => {
  assert.equal(vmscope(['phases', '-'], { input: 'Score: 1843\n' }).status, 2);
});
