// What `run`, with `--jit` or `--heap` too, and `tune` saved in format 1 still opens whole. The other saved runs are read by
// run.test.js, saved-processes.test.js, culprits.test.js and python.test.js.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { jitJson } from '../jit-support.js';
import { assertNear, fixture, output, summary } from '../support.js';

const frozen = (name) => fixture(`saved-run/version-1-${name}.tar.xz`);

test("Node's JIT log, with its samples", () => {
  const { findings, functions: [hot], warnings } = jitJson(frozen('with-jit'));
  assert.deepEqual([warnings, findings.map((finding) => finding.id)], [[], ['dictionary-mode']]);
  assert.deepEqual([hot.position, hot.tier, hot.cpu.samples], ['/srv/app/dictionary-mode.js:8:13', 'TurboFan', 75]);
  assert.equal(summary(frozen('with-jit')).runs.length, 1);
});

test("jsc's profile, with its samples", () => {
  const { functions: [hot], warnings } = jitJson(frozen('with-jsc-jit'));
  assert.deepEqual([warnings, hot.name, hot.tier, hot.cpu.samples, hot.executions], [[], 'hot', 'DFG', 25, 2999507]);
});

// The counts and sizes are those that the program printed.
test(".NET's trace, with its process and its allocations", () => {
  const { streams: [stream], warnings } = summary(frozen('with-dotnet'));
  assert.deepEqual([warnings, stream.name, stream.version, stream.collections, stream.size_bytes.live.last], [[], 'Load.dll pid 17833', '8.0.15', 8, 832400]);
  const heap = JSON.parse(output(['heap', '--json', frozen('with-dotnet')]));
  assert.equal(heap.allocated[0].function, 'Shop.Load.TakeOrder');
  assertNear(heap.allocated_bytes, 33412088, 300_000);
});

test("tune's folder gives the gain that tune reported", () => {
  const { conclusion, metrics: { cpu_ms: cpu } } = JSON.parse(output(['compare', '--json', `${frozen('of-tune')}/a`, '--vs', `${frozen('of-tune')}/b`]));
  assert.deepEqual([conclusion, cpu.runs_a, cpu.runs_b], ['improvement', 6, 6]);
  assert.deepEqual([cpu.ratio, cpu.ratio_low, cpu.ratio_high].map((ratio) => Math.round(100 * (ratio - 1))), [-63, -69, -56]);
  assert.equal(summary(`${frozen('of-tune')}/search`).runs.length, 6);
});

const ofRuntime = (name) => `${frozen('of-runtimes')}/${name}`;

test("Node's snapshot, and the note on why its last round has none", () => {
  const { inputs, retained: [most], warnings } = JSON.parse(output(['heap', '--json', ofRuntime('node-heap')]));
  assert.deepEqual([inputs[0].format, inputs[0].partial, most.held_by, most.objects], ['heapsnapshot', false, 'kept (Array)', 300]);
  assert.match(warnings.at(-1), /round999\.heapprofile.*not dumped.*ulimit -f allows 977 KB/);
});

test("a JVM's OutOfMemoryError, which is only in processes.json", () => {
  const { findings: [death], streams: [stream], warnings } = summary(ofRuntime('jvm-error'));
  assert.deepEqual([warnings, death.id, stream.collections, stream.process.exit_status], [[], 'out-of-memory', 9, 1]);
});

test("the logs of Mono, with vmscope's timestamps, of SpiderMonkey and of the recorder", () => {
  for (const [runtime, collections, clock, program] of [
    ['mono', 7, 'arrival', 'Churn.exe'], ['spidermonkey', 22, 'runtime', 'churn.js'], ['ruby', 30, 'runtime', 'churn.rb'],
  ]) {
    const { streams: [stream], warnings } = summary(ofRuntime(runtime));
    assert.deepEqual([warnings, stream.collections, stream.clock, stream.process.program], [[], collections, clock, program]);
  }
});

test('two processes with one pid keep their own logs', () => {
  const { streams, warnings } = summary(ofRuntime('same-pid'));
  assert.deepEqual([warnings, streams.map((stream) => stream.collections)], [[], [25, 47]]);
  assert.notEqual(streams[0].process.started, streams[1].process.started);
});
