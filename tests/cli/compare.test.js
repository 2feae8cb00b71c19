// `vmscope compare`, on logs and saved runs made up so that the right answer is known.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { assertNear, output, scratch, scratchFile, vmscope } from '../support.js';

// `count` scavenges of `pauseMs`, evenly over `seconds`.
function trace(count, pauseMs, { seconds = 10, pid = 1, mb = 8 } = {}) {
  return Array.from({ length: count }, (_, i) => `[${pid}:0x1] ${Math.round(((i + 1) * seconds * 1000) / count)} ms: Scavenge ` +
    `${4 + mb}.0 (64.0) -> 4.0 (64.0) MB, ${pauseMs.toFixed(2)} / 0.00 ms  (average mu = 1.000, current mu = 1.000) allocation failure;\n`).join('');
}

const log = (...args) => scratchFile('gc.log', trace(...args));

// A folder of saved runs, which differ by a percent or two.
function savedRuns(command, count, pauseMs, rssMb, manifest = {}) {
  const parent = scratch();
  for (const [n, luck] of [1, 1.02, 0.98, 1.01].entries()) {
    const folder = path.join(parent, String(n));
    fs.mkdirSync(folder);
    fs.writeFileSync(path.join(folder, 'v8-1.log'), trace(count, pauseMs * luck, { mb: 800 / count }));
    fs.writeFileSync(path.join(folder, 'run.json'), JSON.stringify({
      vmscope_run: 1, command, wall_ms: 10000 * luck, user_ms: 9000 * luck, system_ms: 100,
      peak_rss_bytes: Math.round(rssMb * luck) << 20, exit_status: 0, logged: 'V8', ...manifest,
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
});

test('each conclusion', () => {
  const leaner = savedRuns('lean', 100, 3, 100);
  assert.equal(compare(before, '--vs', leaner).conclusion, 'improvement');
  assert.equal(compare(leaner, '--vs', before).conclusion, 'regression');
  assert.equal(compare(before, '--vs', before).conclusion, 'not-proven');
  assert.equal(compare(before, '--vs', savedRuns('bigger', 100, 5, 104)).conclusion, 'maybe-chance');
});

test('with one run a side the noise is unknown, however many pauses there are', () => {
  const args = [log(2000, 1), log(2000, 2)];
  const { conclusion, metrics } = compare(...args);
  assert.equal(conclusion, 'noise-unknown');
  assert.deepEqual(metrics.pause_total_ms, { a: 2000, b: 4000, ratio: 2, ratio_low: null, ratio_high: null, p_value: null, verdict: 'noise unknown' });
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
  assert.deepEqual([metrics.collections.a, metrics.collections.b, metrics.collections.verdict], [4, 12, 'worse']);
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
    [[one, one, '--report', one], /is an input/],
  ];
  for (const [args, message] of mistakes) {
    const result = vmscope(['compare', ...args]);
    assert.deepEqual([result.status, result.stdout], [2, '']);
    assert.match(result.stderr, message);
  }
});
