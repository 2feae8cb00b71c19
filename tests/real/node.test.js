// The machine's own node, counted twice: by vmscope, and by a plain search of what it printed.
import assert from 'node:assert/strict';
import test from 'node:test';
import { assertNear, execute, summary } from '../support.js';

const churn = `
  const kept = [];
  for (let i = 0; i < 1.5e6; i++) kept[i % 2e5] = { i, text: 'item ' + i };
  process.stdout.write('no newline');
  gc();`;
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const numbers = (text, pattern) => [...text.matchAll(pattern)].map((match) => Number(match[1]));

for (const [flag, pattern] of [['--trace-gc', /([\d.]+) \/ [\d.]+ ms/g], ['--trace-gc-nvp', /(?: pause=|"pause":)([\d.]+)/g]]) {
  test(`node ${flag}`, () => {
    const { stdout } = execute(process.execPath, [flag, '--expose-gc', '-e', churn]);
    const pauses = numbers(stdout, pattern);
    assert.ok(pauses.length > 5);
    const { totals, warnings, streams } = summary('-', { input: stdout });
    assert.deepEqual([totals.collections, totals.pauses, warnings], [pauses.length, pauses.length, []]);
    assertNear(totals.pause_total_ms, sum(pauses), 0.001);
    assert.ok(streams[0].size_bytes.live.last > 5e6);
  });
}

test('node out of memory', () => {
  const { stdout, stderr } = execute(process.execPath, ['--trace-gc', '--max-old-space-size=24', '-e', 'for (const a = [];;) a.push({ a, b: [1] })']);
  const { totals, findings } = summary('-', { input: stdout + stderr });
  assert.equal(totals.pauses, numbers(stdout, /([\d.]+) \/ [\d.]+ ms/g).length);
  assert.equal(findings[0].id, 'out-of-memory');
});
