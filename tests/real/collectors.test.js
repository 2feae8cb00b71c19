// The Boehm library and the Ruby extension in real programs, against those runtimes' own counts.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { assertNear, build, execute, fixture, scratch, scratchFile, summary } from '../support.js';

const boehm = { LD_PRELOAD: path.join(build, 'helpers/libvmscope-boehm.so') };
const ruby = { RUBYOPT: `-W0 -r${path.join(build, 'helpers/vmscope_ruby.so')}` };
const program = (name) => fixture(`recorder/programs/${name}`);

// Runs a command with a collector loaded. Adds `logs`: each file that it made, with the records in it.
function record(env, command, ...args) {
  const folder = scratch();
  const result = execute(command, args, { env: { ...env, VMSCOPE_RECORD: path.join(folder, '%p.jsonl') } });
  const logs = fs.readdirSync(folder).map((name) => {
    const file = path.join(folder, name);
    const records = fs.readFileSync(file, 'utf8').trimEnd().split('\n').map((line) => JSON.parse(line));
    assert.equal(name, `${records[0].pid}.jsonl`);
    return { file, records, end: records.at(-1), cycles: records.filter((each) => each.number) };
  });
  return { ...result, logs, log: logs.find((log) => log.end.pid === result.pid) };
}

// vmscope must find in the log what the recorder counted as it ran. Gives the stream.
function assertReadBack(log, collections) {
  const { streams: [stream], warnings } = summary(log.file);
  assert.deepEqual(warnings, []);
  assert.equal(log.end.misuses, undefined);
  assert.equal(stream.collections, collections);
  assert.equal(stream.pauses, log.end.pauses);
  assertNear(stream.pause_ms.total, log.end.pause_total_ns / 1e6);
  for (const { window_ms: ms, utilization } of stream.mmu) {
    const own = log.end.mmu.find((each) => each.window_ns === ms * 1e6);
    if (own) assertNear(utilization, own.ppm / 1e6, 0.0011);
  }
  return stream;
}

function assertEndsEarly(why, ...command) {
  const { stderr } = execute(path.join(build, 'vmscope'), ['run', '--', ...command]);
  assert.match(stderr.replace(/\s+/g, ' '), why);
  assert.doesNotMatch(stderr, /No collections|never ran|not collected yet/);
}

// The reachable KiB after each collection, from GC_PRINT_STATS.
const heapsInUse = (stderr) => [...stderr.matchAll(/In-use heap: \d+% \((\d+) KiB pointers \+ (\d+) KiB other/g)]
  .map((match) => Number(match[1]) + Number(match[2]));

test('guile: every collection, and the live heap that libgc itself reports', () => {
  const run = record({ ...boehm, GC_PRINT_STATS: '1' }, 'guile', '--no-auto-compile', program('churn.scm'));
  assert.equal(run.stdout, '20000\n');
  const heaps = heapsInUse(run.stderr);
  assertReadBack(run.log, heaps.length);
  const measured = run.log.cycles.filter((cycle) => cycle.live_bytes);
  assert.ok(measured.length > 0);
  for (const { number, live_bytes: live } of measured) assertNear(live / 1024, heaps[number - 1], 16);
});

test('guile in incremental mode', () => {
  const env = { ...boehm, GC_PRINT_STATS: '1', GC_ENABLE_INCREMENTAL: '1', GC_PAUSE_TIME_TARGET: '5' };
  const run = record(env, 'guile', '--no-auto-compile', program('churn.scm'));
  assertReadBack(run.log, heapsInUse(run.stderr).length);
  const incremental = run.log.cycles.filter((cycle) => cycle.reason === 'incremental');
  assert.ok(incremental.length > 0 && incremental.every((cycle) => cycle.live_bytes === undefined));
});

test('w3m', () => {
  const page = scratchFile('page.html', `<table>${'<tr><td>one<td><b>two</b>'.repeat(1500)}</table>`);
  const env = { HOME: scratch() };
  const run = record({ ...env, ...boehm, GC_PRINT_STATS: '1' }, 'w3m', '-dump', page);
  assert.equal(run.stdout, execute('w3m', ['-dump', page], { env }).stdout);
  assert.ok(assertReadBack(run.log, heapsInUse(run.stderr).length).collections > 3);
});

test('a program without libgc is left alone', () => {
  const run = record(boehm, 'sh', '-c', 'echo out; exit 5');
  assert.deepEqual([run.status, run.stdout, run.stderr, run.logs], [5, 'out\n', '', []]);
  assert.equal(execute('nm', ['-D', '--defined-only', boehm.LD_PRELOAD]).stdout, '');
  assert.doesNotMatch(execute('readelf', ['-d', boehm.LD_PRELOAD]).stdout, /libgc/);
});

test('programs that use libgc directly', async (t) => {
  const client = path.join(scratch(), 'client');
  const compiled = execute('cc', [program('boehm_client.c'), '-o', client, '-lgc', '-pthread']);
  assert.equal(compiled.status, 0, compiled.stderr);
  const recordWay = (way) => {
    const run = record(boehm, client, way);
    assert.deepEqual([run.status, run.stderr], [3, '']);
    assertReadBack(run.log, Number(run.stdout));
    return run;
  };

  await t.test('threads', () => assert.equal(recordWay('threads').logs.length, 1));
  await t.test('marking that runs out of time goes on in another slice', () => {
    assert.ok(recordWay('incremental').log.cycles.some((cycle) => cycle.slices > 1));
  });
  await t.test('a collection that is called off takes no time from the program\'s sleep', () => {
    const { records } = recordWay('give-up').log;
    const pauses = records.filter((each) => each.duration_ns);
    const abandoned = pauses.filter((pause) => pause.abandoned);
    assert.ok(abandoned.length > 0);
    for (const pause of abandoned) {
      assert.ok(pauses[pauses.indexOf(pause) + 1].start_ns - pause.start_ns - pause.duration_ns >= 50e6);
    }
  });
  await t.test('a child has its own log', () => {
    const run = recordWay('fork');
    const child = run.logs.find((log) => log !== run.log);
    assertReadBack(child, 1);
    assert.ok(child.cycles[0].start_ns - child.records[0].time_ns >= 50e6, 'its run starts at the fork');
  });
  await t.test('with no output, no hook is set', () => {
    const hooked = (value) => execute(client, ['is-hooked'], { cwd: scratch(), env: { ...boehm, VMSCOPE_RECORD: value } });
    assert.deepEqual(['none', 'quiet:', 'log'].map((value) => hooked(value).status), [0, 0, 1]);
  });
  await t.test('losing the hook is noted', () => {
    assert.match(summary(record(boehm, client, 'hook').log.file).streams[0].notes.join(), /Later collections/);
  });
  await t.test('losing it before any collection is not taken for having none', () => {
    assertEndsEarly(/hook of its own/, client, 'hook-first');
  });
});

test('a libgc without threads gives up marking in silence, and the program then runs', () => {
  const mock = path.join(scratch(), 'mock');
  const compiled = execute('cc', ['-shared', '-fPIC', program('threadless_libgc.c'), '-o', `${mock}.so`]);
  assert.equal(compiled.status, 0, compiled.stderr);
  assert.equal(execute('cc', [`${mock}.so`, '-o', mock]).status, 0);
  const { log } = record(boehm, mock);
  assertReadBack(log, 1);
  const [first, second] = log.records.filter((each) => each.type === 'slice');
  assert.ok(second.start_ns - first.start_ns - first.duration_ns >= 50e6);
});

test('ruby: every cycle, in slices', () => {
  const run = record(ruby, 'ruby', program('churn.rb'));
  const [count, majors, before, marked] = run.stdout.split(' ').map(Number);
  const { cycles } = run.log;
  const stream = assertReadBack(run.log, count - cycles[0].number + 1);
  assert.ok(cycles[0].number <= before + 1 && stream.pauses > 2 * stream.collections);
  assert.equal(cycles.filter((cycle) => cycle.number > before && !cycle.young).length, majors);
  assert.ok(cycles.every((cycle) => Boolean(cycle.young) === (cycle.live_bytes === undefined)));
  assert.deepEqual(cycles.filter((cycle) => cycle.tags?.includes('explicit')), [cycles.at(-1)]);
  assert.equal(cycles.at(-1).live_bytes, marked * 40);
});

test('ruby: a cycle cut off by exit counts, and only a child that collects has a log', () => {
  const run = record(ruby, 'ruby', '--disable-gems', '-e', `
    GC.start; Process.wait(fork {}); Process.wait(fork { 3.times { GC.start } })
    GC.start(immediate_sweep: false); print GC.count; exit 4`);
  assert.deepEqual([run.status, run.stderr, run.logs.length], [4, '', 2]);
  assertReadBack(run.log, Number(run.stdout) - run.log.cycles[0].number + 1);
  assertReadBack(run.logs.find((log) => log !== run.log), 3);
});

test('ruby: a child\'s run starts at the fork', () => {
  const run = record(ruby, 'ruby', '--disable-gems', '-e', 'GC.start; Process.wait(fork { sleep 0.05; GC.start })');
  const child = run.logs.find((log) => log !== run.log);
  assert.ok(child.cycles.at(-1).start_ns - child.records[0].time_ns >= 50e6);
});

test('ruby: with no output, no tracepoint is set', () => {
  const tracepoints = (value) => execute('ruby', ['-e', 'print ObjectSpace.each_object(TracePoint).count(&:enabled?)'],
    { cwd: scratch(), env: { ...ruby, VMSCOPE_RECORD: value } }).stdout;
  assert.deepEqual(['none', 'quiet:none', '', 'log'].map(tracepoints), ['0', '0', '0', '2']);
});

test('ruby: a killed process leaves every finished cycle', () => {
  const run = record(ruby, 'ruby', '-e', '5.times { GC.start }; Process.kill(:KILL, $$)');
  assert.equal(run.signal, 'SIGKILL');
  assert.equal(run.log.cycles.filter((cycle) => cycle.reason === 'method').length, 5);
  assert.deepEqual(summary(run.log.file).warnings, []);
});

test('ruby: a Ractor ends the recording, not the program', () => {
  const run = record(ruby, 'ruby', '--disable-gems', '-e', 'GC.stress = true; print Ractor.new { 1 }.take');
  assert.deepEqual([run.status, run.stdout], [0, '1']);
  assert.match(summary(run.log.file).streams[0].notes.join(), /started a Ractor/);
});

test('ruby: a Ractor before any collection is not taken for having none', () => {
  assertEndsEarly(/started a Ractor/, 'ruby', '-W0', '--disable-gems', '-e', 'Ractor.new { 1 }.take; GC.start');
});
