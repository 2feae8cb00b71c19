// Each runtime under `vmscope run`: its output is what it is without vmscope, and its collections are all there.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { execute, output, scratch, scratchFile, summary, vmscope } from '../support.js';

// Runs the command bare and then under vmscope. The program writes its own count of collections to $COUNT.
function both(command, { env, flags = [] } = {}) {
  const folder = scratch();
  const saved = path.join(folder, 'saved, 100%p: "a run"');
  const options = { env: { ...env, COUNT: path.join(folder, 'count') }, cwd: folder };
  const bare = execute(command[0], command.slice(1), options);
  assert.equal(bare.status, 0, bare.stderr);
  // The shell gives the program a stderr of its own, apart from the verdict.
  const run = vmscope(['run', '--save', saved, ...flags, '--', 'sh', '-c', 'exec "$@" 2>stderr', 'sh', ...command], options);
  assert.equal(run.status, 0, run.stderr);
  assert.equal(run.stdout, bare.stdout);
  assert.equal(fs.readFileSync(path.join(folder, 'stderr'), 'utf8'), bare.stderr);
  assert.match(run.stderr, /\d\scollections?/);
  const result = summary(saved);
  assert.deepEqual(result.warnings, []);
  const counted = fs.existsSync(options.env.COUNT) ? Number(fs.readFileSync(options.env.COUNT, 'utf8')) : undefined;
  return { ...result, saved, counted, stdout: run.stdout, verdict: run.stderr };
}

function built(command, args, options) {
  const result = execute(command, args, options);
  assert.equal(result.status, 0, result.stdout + result.stderr);
}

const churn = 'let kept = []; for (let i = 0; i < 1e6; i++) { kept.push({ i }); if (kept.length > 5e4) kept = []; }';

// The young space starts large enough that nothing is collected before the profiler starts.
const countingNode = ['node', '--expose-gc', '--min-semi-space-size=4', '--max-semi-space-size=4', scratchFile('count.js', `
  const profiler = new (require('v8').GCProfiler)();
  profiler.start();
  process.stdout.write('no newline yet');
  ${churn}
  console.log(process.execArgv, process.env.NODE_OPTIONS);
  console.log('[1:0x1] 5 ms: Scavenge 3.9 (4.0) -> 3.6 (5.0) MB, 1.55 / 0.00 ms  is the program talking');
  console.error('to stderr');
  gc();
  const count = profiler.stop().statistics.filter(({ gcType }) => /Scavenge|MarkSweepCompact/.test(gcType)).length;
  require('fs').writeFileSync(process.env.COUNT, String(count));`)];

test('node', () => {
  const { totals, counted } = both(countingNode, { env: { NODE_OPTIONS: '--max-old-space-size=200' } });
  assert.ok(counted > 5);
  assert.equal(totals.collections, counted);
});

test('node, with phases', () => {
  const { totals, counted, streams } = both(countingNode, { flags: ['--phases'] });
  assert.equal(totals.collections, counted);
  assert.equal(streams[0].format, 'v8-nvp');
});

test('node through npm run, with a worker, a fork and a child whose output is parsed', () => {
  const main = scratchFile('main.js', `
    const { execFileSync, fork } = require('child_process');
    const { Worker, isMainThread } = require('worker_threads');
    ${churn}
    if (process.argv[2] === 'exec') console.log('{"answer": 42}');
    else if (isMainThread && process.argv[2] !== 'fork') {
      console.log(JSON.parse(execFileSync(process.execPath, [__filename, 'exec'])).answer);
      new Worker(__filename, { execArgv: process.execArgv });
      fork(__filename, ['fork']);
    }`);
  const folder = path.dirname(main);
  fs.writeFileSync(path.join(folder, 'package.json'), '{"scripts": {"start": "node main.js"}}');
  const { streams, stdout } = both(['npm', '--prefix', folder, '--offline', '--no-update-notifier', 'run', 'start']);
  assert.match(stdout, /^42$/m);
  assert.ok(streams.length >= 5, 'npm, main, worker, fork and exec');
});

test('node that traces for itself still gets its trace', () => {
  const saved = path.join(scratch(), 'run');
  const printed = output(['run', '--save', saved, '--', 'node', '--trace_gc', '-e', churn]);
  assert.equal(summary(saved).totals.collections, printed.trim().split('\n').length);
});

test("node is captured in full, whatever looks like a trace's flag", () => {
  const [script, options] = [countingNode.at(-1), countingNode.slice(0, -1)];
  for (const words of [[script, '--trace-gc'], ['--trace-gc-ignore-scavenger', script], ['--title=a--trace-gc', script]]) {
    const { totals, counted } = both([...options, ...words]);
    assert.equal(totals.collections, counted, words.join(' '));
  }
  const filtered = vmscope(['run', '--', 'node', '--trace-gc', '--trace-gc-ignore-scavenger', '-e', churn]);
  assert.match(filtered.stderr.replace(/\s+/g, ' '), /Young collections were not captured/);
});

test('node out of memory', () => {
  const saved = path.join(scratch(), 'run');
  const run = vmscope(['run', '--save', saved, '--', 'node', '--max-old-space-size=16', '-e', 'const a = []; for (;;) a.push({ a });']);
  assert.ok(run.signal === 'SIGABRT' || run.signal === 'SIGTRAP', run.stderr);
  assert.match(run.stderr, /Last few GCs[^]*FATAL ERROR[^]*out of memory/i);
  assert.equal(summary(saved).findings[0].id, 'out-of-memory');
});

const deopts = scratchFile('deopt.js', `
  function add(a, b) { return a + b; }
  for (const value of [1, 1.5, 'x']) for (let i = 0; i < 2e5; i++) add(value, value);
  ${churn}
  (globalThis.print ?? console.log)('done');`);

for (const runtime of ['node', 'jsc']) {
  test(`${runtime} --jit`, () => {
    const { saved, verdict } = both([runtime, deopts], { flags: ['--jit'] });
    assert.match(verdict, /deopt|exit/i);
    assert.ok(JSON.parse(output(['jit', '--json', saved])).deopts > 0);
  });
}

test('jsc', () => {
  const script = scratchFile('a.js', `
    for (let i = 0; i < 7; i++) {
      edenGC(); printErr('[GC<0x1>: is the program talking]'); fullGC(); print(i); sleepSeconds(0.02);
    }`);
  const { totals, streams } = both(['jsc', script]);
  assert.equal(totals.collections, 14);
  assert.ok(streams[0].pause_share > 0, 'lines are stamped as they arrive');
});

test('jsc that logs for itself still gets its log', () => {
  const saved = path.join(scratch(), 'run');
  const { stderr } = vmscope(['run', '--save', saved, '--', 'jsc', '--logGC=1', '-e', `for (let k = 0; k < 4; k++) { ${churn} }`]);
  assert.equal(summary(saved).totals.collections, stderr.match(/ END\]/g).length);
});

test('js102', () => {
  const script = scratchFile('a.js', `
    ${churn}
    gc(); print('out'); printErr('err');
    const count = String(gcparam('majorGCNumber') + gcparam('minorGCNumber'));
    os.file.writeTypedArrayToFile(os.getenv('COUNT'), Uint8Array.from(count, (c) => c.charCodeAt(0)));`);
  const { totals, counted } = both(['js102', script]);
  assert.equal(totals.collections, counted + 2, 'and a minor and a major at exit');
});

test('mono', () => {
  const source = scratchFile('A.cs', `
    using System;
    class A {
      public static object kept;
      static void Main() {
        for (int i = 0; i < 500000; i++) kept = new byte[64];
        Console.WriteLine("Mono: GC_MINOR: is the program talking");
        Console.Error.WriteLine("err");
        System.IO.File.WriteAllText(Environment.GetEnvironmentVariable("COUNT"), GC.CollectionCount(0).ToString());
      }
    }`);
  built('mcs', [source]);
  const command = ['mono', source.replace(/cs$/, 'exe')];
  for (const env of [{}, { MONO_LOG_MASK: 'asm', MONO_LOG_HEADER: '1' }, { MONO_LOG_LEVEL: 'debug', MONO_LOG_MASK: 'security' }]) {
    const { totals, counted, streams } = both(command, { env });
    assert.equal(totals.collections, counted + 1, 'and one at exit');
    assert.ok(streams[0].pause_share > 0, 'lines are stamped as they arrive');
  }
  for (const env of [{ MONO_LOG_LEVEL: 'warning' }, { MONO_LOG_LEVEL: 'warning', MONO_LOG_MASK: 'asm' }]) {
    const saved = path.join(scratch(), 'run');
    const { stderr } = vmscope(['run', '--save', saved, '--', ...command], { env: { ...env, COUNT: '/dev/null' } });
    assert.match(stderr, /A Mono was not captured/);
    assert.equal(JSON.parse(fs.readFileSync(path.join(saved, 'run.json'), 'utf8')).logged, null);
  }
  assert.equal(both(['sh', '-c', '"$@"; "$@"', 'sh', ...command]).streams.length, 2, 'a log for each process');
});

test('java', () => {
  const source = scratchFile('A.java', `
    import java.lang.management.*;
    import java.nio.file.*;
    class A {
      static Object kept;
      public static void main(String[] args) throws Exception {
        for (int i = 0; i < 1000000; i++) kept = new byte[64];
        System.out.println(System.getenv("_JAVA_OPTIONS") + " " + System.getProperty("mine"));
        var beans = ManagementFactory.getGarbageCollectorMXBeans();
        System.gc();
        long count = 0;
        for (var bean : beans) count += bean.getCollectionCount();
        Files.writeString(Path.of(System.getenv("COUNT")), Long.toString(count));
      }
    }`);
  built('javac', [source]);
  const command = ['java', '-XX:+UseSerialGC', '-Xmn16m', '-Xlog:disable', '-cp', path.dirname(source), 'A'];
  for (const env of [{}, { _JAVA_OPTIONS: '-Dmine=1', JAVA_TOOL_OPTIONS: '-Xss2m' }]) {
    const { totals, counted } = both(command, { env });
    assert.ok(counted > 3);
    assert.equal(totals.collections, counted);
  }
});

test('ruby', () => {
  const script = '300_000.times { "x" * 10 }; puts ENV["RUBYOPT"]; 9.times { GC.start }; File.write(ENV["COUNT"], GC.count)';
  const { totals, counted } = both(['ruby', '-e', script], { env: { RUBYOPT: '-W0' } });
  // Ruby collects a few times while it starts, before it loads any extension.
  const atStart = Number(execute('ruby', ['-e', 'print GC.count']).stdout);
  assert.ok(totals.collections <= counted && totals.collections >= counted - atStart, `${totals.collections} of ${counted}`);
});

test('guile, which uses the Boehm collector', () => {
  const script = `(do ((i 0 (+ i 1))) ((= i 9)) (gc)) (display "out")
    (call-with-output-file (getenv "COUNT") (lambda (port) (display (assq-ref (gc-stats) 'gc-times) port)))`;
  const { totals, counted } = both(['guile', '-c', script]);
  assert.equal(totals.collections, counted);
});
