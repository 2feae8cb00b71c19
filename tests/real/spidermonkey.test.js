// Runs Debian's js102, and holds what vmscope reads against the engine's own counters.
import assert from 'node:assert/strict';
import test from 'node:test';
import { assertNear, execute, scratchFile, summary } from '../support.js';

const workload = `
  gcparam('incrementalGCEnabled', 1);
  gcparam('sliceTimeBudgetMS', 1);
  const tree = (depth) => (depth ? { left: tree(depth - 1), right: tree(depth - 1) } : {});
  const kept = [];
  for (let i = 0; i < 1500; i++) {
    kept[i % 300] = tree(6);
    if (i % 500 == 0 && gcstate() == 'NotActive') startgc(1000);
    if (i % 50 == 0 && gcstate() != 'NotActive') gcslice(2000);
    if (i % 400 == 0) printErr('step ' + i);
  }
  gc();
  print(JSON.stringify({ major: gcparam('majorGCNumber') }));`;

function run(env, source = workload) {
  const { stdout, stderr } = execute('js102', [scratchFile('work.js', source)], { env });
  if (source === workload) assert.match(stdout, /major/, stderr);
  return { stdout, log: stderr, read: summary('-', { input: stderr }) };
}

const numbers = (text, pattern) => [...text.matchAll(pattern)].map((match) => Number(match[1]));
const sum = (values) => values.reduce((a, b) => a + b, 0);
const slices = (log) => numbers(log, /^ {4}Pause: ([\d.]+)ms/gm);

test('the timer gives every cycle that the engine counted, and the one at exit', () => {
  const { stdout, log, read } = run({ MOZ_GCTIMER: 'stderr' });
  assert.equal(read.totals.collections, JSON.parse(stdout).major + 1);
  assert.equal(read.totals.pauses, slices(log).length);
  assert.ok(read.totals.pauses > read.totals.collections);
  assertNear(read.totals.pause_total_ms, sum(numbers(log, /Total Time: ([\d.]+)ms/g)), 0.001 * slices(log).length);
  assert.deepEqual(read.warnings, []);
});

test('slice rows add up to the totals that the engine prints at exit', () => {
  const { stdout, log, read } = run({ JS_GC_PROFILE: '0' });
  const [, count, ms] = /TOTALS: +(\d+) slices: +(\d+)/.exec(log).map(Number);
  assert.equal(read.totals.collections, JSON.parse(stdout).major + 1);
  assert.equal(read.totals.pauses, count);
  assert.ok(read.totals.pause_total_ms <= ms && read.totals.pause_total_ms >= ms - count);
});

test('nursery rows add up to the totals that the engine prints at exit', () => {
  const { log, read } = run({ JS_GC_PROFILE_NURSERY: '0' });
  const [, count, us] = /collections: +(\d+) +(\d+)/.exec(log).map(Number);
  assert.equal(read.totals.collections, count);
  assertNear(read.totals.pause_total_ms, us / 1000, count / 1000);
});

for (const more of [{}, { JS_GC_PROFILE: '0' }, { JS_GC_PROFILE: '2' }]) {
  test(`the timer and nursery rows make one stream, with ${JSON.stringify(more)}`, () => {
    const { log, read } = run({ MOZ_GCTIMER: 'stderr', JS_GC_PROFILE_NURSERY: '0', ...more });
    const alone = numbers(log, /^MinorGC:.* (?:OUT_OF_NURSERY|FULL_\w+) +\S+%(?: +\d+){3} +(\d+)/gm);
    assert.equal(read.streams.length, 1);
    assert.equal(read.totals.collections, log.match(/^GC\(T|^MinorGC:.*%/gm).length);
    assert.equal(read.totals.pauses, slices(log).length + alone.length);
    assertNear(read.totals.pause_total_ms, sum(slices(log)) + sum(alone) / 1000);
    assert.deepEqual(read.warnings, []);
  });
}

test('a shell that runs out of memory is said to', () => {
  const { read } = run({ MOZ_GCTIMER: 'stderr' }, 'gcparam("maxBytes", 8e6); for (let a = []; ; ) a.push({ a });');
  assert.ok(read.findings.some((finding) => finding.id === 'out-of-memory'));
});
