// `vmscope compare`, on logs and saved runs made up so that the right answer is known.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { assertNear, execute, fixture, output, program, scratch, scratchFile, vmscope } from '../support.js';

// `count` scavenges of `pauseMs`, evenly over `seconds`.
function trace(count, pauseMs, { seconds = 10, pid = 1, mb = 8 } = {}) {
  return Array.from({ length: count }, (_, i) => `[${pid}:0x1] ${Math.round(((i + 1) * seconds * 1000) / count)} ms: Scavenge ` +
    `${4 + mb}.0 (64.0) -> 4.0 (64.0) MB, ${pauseMs.toFixed(2)} / 0.00 ms  (average mu = 1.000, current mu = 1.000) allocation failure;\n`).join('');
}

const log = (...args) => scratchFile('gc.log', trace(...args));

// A folder of saved runs, which differ by a percent or two.
// `manifest` may be a function of the run's number, and its `log` replaces the run's.
function savedRuns(command, count, pauseMs, rssMb, manifest = {}) {
  const parent = scratch();
  for (const [n, luck] of [1, 1.02, 0.98, 1.01].entries()) {
    const folder = path.join(parent, String(n));
    fs.mkdirSync(folder);
    const { log: text, ...fields } = typeof manifest === 'function' ? manifest(n, luck) : manifest;
    fs.writeFileSync(path.join(folder, 'v8-1.log'), text ?? trace(count, pauseMs * luck, { mb: 800 / count }));
    fs.writeFileSync(path.join(folder, 'run.json'), JSON.stringify({
      vmscope_run: 1, command, wall_ms: 10000 * luck, user_ms: 9000 * luck, system_ms: 100,
      peak_rss_bytes: Math.round(rssMb * luck) << 20, exit_status: 0, logged: 'V8', ...fields,
    }));
  }
  return parent;
}

const compare = (...args) => JSON.parse(output(['compare', '--json', ...args]));
const flowed = (text) => text.replace(/\s+/g, ' ');
const before = savedRuns('node app.js', 100, 5, 100);
const after = savedRuns('node --max-semi-space-size=64 app.js', 32, 10, 131);

test('costs stand beside gains', () => {
  const { conclusion, metrics, a, b } = compare(before, '--vs', after);
  assert.equal(conclusion, 'trade-off');
  assert.deepEqual([a.runs.length, b.label], [4, 'node --max-semi-space-size=64 app.js']);
  for (const [key, ratio, verdict] of [['pause_total_ms', 0.64, 'better'], ['pause_max_ms', 2, 'worse'], ['peak_rss_bytes', 1.31, 'worse'], ['wall_ms', 1, 'not proven']]) {
    assertNear(metrics[key].ratio, ratio, 0.005);
    assert.ok(metrics[key].ratio_low < ratio && ratio < metrics[key].ratio_high);
    assert.equal(metrics[key].verdict, verdict);
  }
  assert.equal(metrics.mmu_20ms.verdict, 'worse', 'a lower MMU is worse');
  assert.deepEqual([metrics.live_heap_max_bytes.a, metrics.live_heap_max_bytes.verdict], [null, 'not compared']);

  const text = output(['compare', before, '--vs', after]);
  assert.match(flowed(text), /B is a trade-off\. Gains: pause total -36%.* Costs: .*longest pause 2\.0x.*peak RSS \+31%/);
  assert.ok(text.split('\n').every((line) => line.length <= 80), text);
  assert.match(output(['compare', '--markdown', before, '--vs', after]), /^\| *pause total *\|.*\| *\**better/m);
});

test('rarer collections are not mistaken for less allocation', () => {
  // Both allocate 800 MB, but a log shows only what came after its first collection.
  const allocated = compare(before, '--vs', savedRuns('roomy', 8, 5, 100)).metrics.allocated_bytes;
  assert.ok(allocated.ratio < 0.9 && allocated.ratio_high > 1);
  assert.equal(allocated.verdict, 'not proven');
  // Two collections may see only a third of it.
  const twice = savedRuns('roomier', 2, 5, 100, { log: trace(2, 5, { seconds: 19.8, mb: 280 }) });
  assert.equal(compare(before, '--vs', twice).metrics.allocated_bytes.verdict, 'not proven');
});

test('each conclusion', () => {
  const leaner = savedRuns('lean', 100, 3, 100);
  assert.equal(compare(before, '--vs', leaner).conclusion, 'improvement');
  assert.equal(compare(leaner, '--vs', before).conclusion, 'regression');
  assert.equal(compare(before, '--vs', before).conclusion, 'not-proven');
  assert.equal(compare(before, '--vs', savedRuns('bigger', 100, 5, 104)).conclusion, 'maybe-chance');
});

const verdicts = (result, ...keys) => [result.conclusion, ...keys.map((key) => result.metrics[key].verdict)];

test('the headline rests on what users feel', () => {
  const busier = compare(before, '--vs', savedRuns('small heap', 400, 1.25, 30));
  assert.deepEqual(verdicts(busier, 'collections', 'peak_rss_bytes'), ['improvement', 'higher', 'better']);

  const thriftier = savedRuns('thrifty', 100, 5, 100, (n, luck) => ({ log: trace(100, 5 * luck, { mb: 4 }) }));
  assert.deepEqual(verdicts(compare(before, '--vs', thriftier), 'allocated_bytes'), ['not-proven', 'better']);

  const slight = compare(savedRuns('a', 10, 0.03, 100), '--vs', savedRuns('b', 10, 0.09, 100));
  assert.deepEqual(verdicts(slight, 'pause_max_ms'), ['not-proven', 'higher']);
});

test('a share that rises because the work is done sooner is no cost', () => {
  const sooner = savedRuns('sooner', 100, 5, 100, (n, luck) => ({ log: trace(100, 5 * luck, { seconds: 8 }), wall_ms: 8000 * luck }));
  assert.deepEqual(verdicts(compare(before, '--vs', sooner), 'pause_share', 'wall_ms').slice(1), ['higher', 'better']);
});

test('what depends on where a log ends is not called better', () => {
  const endsEarly = savedRuns('early', 40, 5, 100, (n, luck) => ({ log: trace(40, 5 * luck, { seconds: 4 }) }));
  assert.deepEqual(verdicts(compare(before, '--vs', endsEarly), 'allocated_bytes', 'pause_total_ms').slice(1), ['not proven', 'better']);

  const logs = (seconds) => [5, 5.1, 4.9].map((pause) => log(10 * seconds, pause, { seconds }));
  assert.deepEqual(verdicts(compare(...logs(30), '--vs', ...logs(10)), 'pause_total_ms'), ['not-proven', 'not proven']);

  const service = (seconds) => savedRuns('serve', 1, 1, 100, (n, luck) =>
    ({ log: trace(10 * seconds, 5 * luck, { seconds }), wall_ms: 1000 * seconds * luck, user_ms: 900 * seconds * luck, exit_status: null, signal: 2 }));
  assert.deepEqual(verdicts(compare(service(30), '--vs', service(10)), 'wall_ms', 'cpu_ms'), ['not-proven', 'not proven', 'not proven']);
});

test('a side whose runs failed wins nothing', () => {
  const neverStarted = savedRuns('typo', 0, 1, 15, { exit_status: 9, wall_ms: 8, user_ms: 7 });
  const result = compare(before, '--vs', neverStarted);
  assert.deepEqual([result.conclusion, result.findings], ['regression', []]);
  assert.ok(Object.values(result.metrics).every(({ verdict }) => verdict !== 'better'));
  assert.deepEqual(verdicts(compare(neverStarted, '--vs', before), 'wall_ms'), ['improvement', 'higher']);

  const flaky = compare(before, '--vs', savedRuns('flaky', 100, 3, 50, (n) => (n ? {} : { exit_status: null, signal: 11 })));
  assert.deepEqual([...verdicts(flaky, 'peak_rss_bytes'), flaky.metrics.wall_ms.runs_b], ['regression', 'lower', 3]);

  const crash = { exit_status: 134 };
  assert.match(compare(savedRuns('a', 100, 5, 100, crash), '--vs', savedRuns('b', 100, 3, 50, crash)).headline, /both sides failed/);
});

test('a status that both sides give for the same work is no failure', () => {
  const linter = savedRuns('lint', 100, 5, 100, { exit_status: 1 });
  const leaner = compare(linter, '--vs', savedRuns('lint', 100, 3, 100, { exit_status: 1 }));
  assert.equal(leaner.conclusion, 'improvement');
  assert.match(leaner.notes[0], /Every run exited with status 1/);
  assert.equal(compare(linter, '--vs', savedRuns('lint --typo', 0, 1, 15, { exit_status: 1 })).conclusion, 'regression');
});

// Forty full collections in 400 s, after which the live heap has grown by `mb`.
const growing = (mb) => Array.from({ length: 40 }, (_, i) => `[1:0x1] ${10000 * (i + 1)} ms: Mark-Compact ${(90 + (mb * i) / 40).toFixed(1)} (400.0) -> ` +
  `${(50 + (mb * i) / 40).toFixed(1)} (400.0) MB, 5.00 / 0.00 ms  (average mu = 1.000, current mu = 1.000) allocation failure;\n`).join('');

test('the heap\'s growth proves a leak fixed, and a row says when it rests on fewer runs', () => {
  const leaking = [100, 104, 97].map((mb) => scratchFile('gc.log', growing(mb)));
  const fixed = [0, 0, 0].map((mb) => scratchFile('gc.log', growing(mb)));
  const { metrics: { heap_growth_bytes_per_s: growth }, notes } = compare(...leaking, '--vs', ...fixed, log(3, 5, { seconds: 600 }));
  assertNear(growth.a / 2 ** 20, 0.25, 0.01);
  assert.deepEqual([growth.b, growth.verdict, growth.runs_b], [0, 'better', 3]);
  assert.match(notes.join(' '), /Only 3 of the 4 runs of B gave these: .*live heap growth/);
  assert.match(flowed(output(['compare', ...leaking, '--vs', ...fixed])), /MMU, minimum mutator utilisation/);
});

test('--fail-on regression fails a cost past the tolerance, and never passes what it could not test', () => {
  const status = (...args) => vmscope(['compare', '--fail-on', 'regression', ...args]).status;
  assert.equal(status(before, '--vs', before), 0);
  assert.equal(status(before, '--vs', after), 1, 'a gain elsewhere is no excuse');
  const fatter = savedRuns('fat', 100, 5, 120);
  assert.deepEqual([status(before, fatter), status(before, fatter, '--tolerance', '25%'), status(fatter, before)], [1, 0, 0]);
  assert.equal(status(before, savedRuns('crash', 5, 1, 9, { exit_status: 3 })), 1);
  assert.equal(status(log(100, 1), log(100, 1)), 2);
  const { stdout } = vmscope(['compare', '--json', '--fail-on', 'regression', before, fatter]);
  assert.deepEqual(JSON.parse(stdout).gate, { result: 'failed', tolerance: 0.05, regressions: ['peak_rss_bytes'] });
  assert.match(vmscope(['compare', '--fail-on', 'regression', before, fatter]).stdout, /FAIL: worse by more than 5%: peak RSS\.\n$/);
});

test('with one run a side the noise is unknown, however many pauses there are', () => {
  const args = [log(2000, 1), log(2000, 2)];
  const { conclusion, metrics } = compare(...args);
  assert.equal(conclusion, 'noise-unknown');
  assert.deepEqual(metrics.pause_total_ms, { a: 2000, b: 4000, ratio: 2, ratio_low: null, ratio_high: null, p_value: null, verdict: 'noise unknown', runs_a: 1, runs_b: 1 });
  const text = output(['compare', ...args]);
  assert.match(text, /noise is unknown/);
  assert.doesNotMatch(text, /better|worse|wall time/);
});

test('a run that never collected has zero pauses, and one that was not logged has none', () => {
  assert.deepEqual(compare(before, '--vs', savedRuns('roomy', 0, 1, 100)).metrics.collections.b, 0);
  const { metrics, notes } = compare(before, '--vs', savedRuns('static', 0, 1, 100, { logged: null }));
  assert.equal(metrics.collections.b, null);
  assert.match(notes[0], /No GC log was captured for B/);
});

test('it warns of what could mislead', () => {
  assert.match(compare(log(10, 1), '--vs', log(60, 1, { seconds: 60 })).notes[0], /A covers 9\.00 s and B 59\.0 s/);
  assert.match(compare(before, '--vs', savedRuns('crash', 5, 1, 9, { exit_status: 1 })).notes[0], /failed .* 4 of 4 runs of B/);
  const withWrapper = scratchFile('gc.log', trace(3, 90, { pid: 2, mb: 1 }) + trace(50, 2));
  const { metrics, notes } = compare(withWrapper, '--vs', log(50, 2));
  assert.deepEqual([metrics.pause_total_ms.a, metrics.pause_max_ms.a, metrics.pause_p99_ms.a], [370, 90, 2]);
  assert.match(notes.at(-1), /several heaps/);
});

test('a side that died shows why, and has not got rid of a leak', () => {
  const { findings } = compare(fixture('findings/go-leak.log'), '--vs', fixture('go/go1.26-oom.log'));
  assert.deepEqual(findings, [{ id: 'out-of-memory', runs_a: 0, runs_b: 1 }]);
});

test('it says which findings came and went', () => {
  const { findings } = compare(log(20, 400), '--vs', log(20, 1));
  assert.ok(findings.some(({ id, runs_a, runs_b }) => /long-pause|high-overhead/.test(id) && runs_a === 1 && runs_b === 0));
});

test('--command takes turns, warms up, and saves runs that compare the same later', () => {
  const cwd = scratch();
  const command = (name, count) => `echo ${name} | tee -a order; jsc -e 'for (let i = 0; i < ${count}; i++) fullGC()'`;
  const result = vmscope(['compare', '--json', '--runs', '3', '--warmup', '1', '--save', 'runs', '--command', command('a', 4), '--command', command('b', 12)], { cwd });
  assert.equal(fs.readFileSync(path.join(cwd, 'order'), 'utf8').replaceAll('\n', ''), 'baabbaab');
  assert.match(result.stderr, /warm-up 1 of 1 of A[^]*run 3 of 3 of B/);
  const { metrics } = JSON.parse(result.stdout);
  assert.deepEqual([metrics.collections.a, metrics.collections.b, metrics.collections.verdict], [4, 12, 'higher']);
  assert.ok(metrics.wall_ms.a > 0 && metrics.peak_rss_bytes.b > 1 << 20);
  assert.deepEqual(compare(path.join(cwd, 'runs/a'), '--vs', path.join(cwd, 'runs/b')).metrics, metrics);
});

test('a failing command stops it, unless told otherwise', () => {
  const TMPDIR = scratch();
  const args = ['compare', '-r', '2', '-c', 'true', '-c', 'echo why; exit 7'];
  const stopped = vmscope([...args, '--show-output'], { env: { TMPDIR } });
  assert.deepEqual([stopped.status, stopped.stdout], [2, '']);
  assert.match(stopped.stderr, /^why\n.*command B exited with status 7/m);
  assert.match(flowed(output([...args, '--ignore-failure'], { env: { TMPDIR } })), /failed or was stopped in 2 of 2 runs of B/);
  assert.deepEqual(fs.readdirSync(TMPDIR), []);
});

test('a signal ends it with the runs so far', () => {
  const command = 'echo >>count; [ $(wc -l <count) -lt 5 ] || { (kill -TERM $PPID); exec sleep 60; }';
  const result = vmscope(['compare', '--json', '-c', command, '-c', command], { cwd: scratch() });
  assert.equal(result.signal, 'SIGTERM');
  const { a, b } = JSON.parse(result.stdout);
  assert.deepEqual([a.runs.length, b.runs.length], [2, 2]);
});

test('a hangup under nohup does not end it, nor does a signal that a command sends to its own group', () => {
  const command = '(kill -HUP $PPID); trap "" TERM; kill 0';
  const result = execute('setsid', ['-w', 'nohup', program, 'compare', '--json', '--runs', '2', '-c', command, '-c', command]);
  assert.equal(result.status, 0, result.stderr);
  const { a, b } = JSON.parse(result.stdout);
  assert.deepEqual([a.runs.length, b.runs.length], [2, 2]);
});

test('misuse is refused', () => {
  const one = log(5, 1);
  const mistakes = [
    [[], /both sides/], [[one], /both sides/], [[one, one, one], /both sides/], [[one, '--vs'], /both sides/],
    [[one, '--vs', one, '--vs', one], /--vs once/],
    [[one, one, '--runs', '3'], /--runs goes with --command/],
    [['-c', 'true'], /twice/], [['-c', 'a', '-c', 'b', '-c', 'c'], /twice/],
    [['-c', 'node', 'app.js', '-c', 'true'], /in quotes/],
    [['-c', 'true', '-c', 'true', '--runs', '0'], /from 1 to 1000/],
    [[one, '--vs', scratchFile('notes.txt', 'hello\n')], /no GC records in .*notes\.txt/],
    [[one, one, '--fail-on', 'leak'], /only 'regression'/], [[one, one, '--tolerance', '5%'], /goes with --fail-on/],
    [[one, one, '--fail-on', 'regression', '--tolerance', 'some'], /takes a share/],
    [[one, one, '--report', one], /is an input/],
  ];
  for (const [args, message] of mistakes) {
    const result = vmscope(['compare', ...args]);
    assert.deepEqual([result.status, result.stdout], [2, '']);
    assert.match(result.stderr, message);
  }
});
