// Runs jsc and holds what vmscope reads against counts made another way.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear, execute, summary } from '../support.js';

const ring = (size) => `const ring = new Array(${size});
  for (let i = 0; i < 1.2e6; i++) ring[i % ring.length] = { id: i, list: [i, i] };`;

function run(flags, script) {
  const { stderr, status } = execute('jsc', [...flags, '--largeHeapSize=4000000', '-e', script]);
  assert.equal(status, 0, stderr);
  return { log: stderr, result: summary('-', { input: stderr }) };
}

// The engine prints a line of its own after each collection, and keeps the longest pause so far.
function assertTotals({ log, result: { totals } }) {
  const tails = [...log.matchAll(/p=([\d.]+)ms \(max ([\d.]+)\)/g)];
  const ended = log.split('GC END!').length - 1;
  assert.ok(ended > 0);
  assert.ok([ended, ended + 1].includes(totals.collections)); // It may exit between a record and that line.
  assert.equal(totals.pauses, tails.length);
  assertNear(totals.pause_total_ms, tails.reduce((sum, tail) => sum + Number(tail[1]), 0), 1e-4);
  assertNear(totals.pause_max_ms, Math.max(...tails.map((tail) => Number(tail[2]))));
}

for (const flags of [
  ['--logGC=1'],
  ['--logGC=2'],
  ['--logGC=1', '--useConcurrentGC=0'],
  ['--logGC=1', '--useStochasticMutatorScheduler=1', '--numberOfGCMarkers=4'],
]) {
  test(`totals with ${flags.join(' ')}`, () => {
    const ran = run(flags, ring(30000));
    assertTotals(ran);
    assert.deepEqual(ran.result.streams.map(({ format, clock }) => [format, clock]), [['jsc-loggc', 'none']]);
  });
}

test('each VM of a process is a stream', () => {
  const ran = run(['--logGC=1'], `
    for (let i = 0; i < 2; i++) $.agent.start(${JSON.stringify(`${ring(20000)} $.agent.report('done');`)});
    ${ring(20000)}
    for (let done = 0; done < 2;) if ($.agent.getReport()) done++; else $.agent.sleep(10);`);
  assertTotals(ran);
  assert.equal(ran.result.streams.length, 3);
});

test('collections that the program asks for are told apart, and show what it keeps', () => {
  const { result } = run(['--logGC=1'], `
    const kept = [];
    for (let i = 0; i < 3; i++) { kept.push(new Uint8Array(1 << 20)); gc(); }
    kept.length;`);
  const [stream] = result.streams;
  assert.equal(stream.causes.filter(({ cause }) => cause === 'requested').reduce((sum, c) => sum + c.collections, 0), 3);
  assertNear(stream.size_bytes.live.last - stream.size_bytes.live.first, 2 << 20, 100e3);
});
