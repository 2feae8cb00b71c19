// What casts doubt on an input does so alike for the verdict, `check` and `compare`.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { jitJson } from '../jit-support.js';
import { fixture, output, scratch, scratchFile, summary, vmscope } from '../support.js';

const steady = fixture('findings/go-steady.log'), leaking = fixture('findings/go-leak.log');
const started = '2026-03-03T10:00:00.000Z';

// A healthy Go program's run. Each of `processes` adds to a process that exited with 0; the first has the log.
function savedRun({ processes, ...run } = {}, log = steady) {
  const folder = scratch();
  fs.copyFileSync(log, path.join(folder, 'go-1.log'));
  fs.writeFileSync(path.join(folder, 'run.json'), JSON.stringify({
    vmscope_run: 1, command: './app | cat', started, wall_ms: 95_000, user_ms: 9000, system_ms: 100, peak_rss_bytes: 5e7, exit_status: 0, logged: 'Go', ...run,
  }));
  if (processes) {
    fs.writeFileSync(path.join(folder, 'processes.json'), JSON.stringify({
      vmscope_processes: 1,
      processes: processes.map((own, i) => ({ pid: i + 1, log: `go-${i + 1}.log`, started, ended: true, exit_status: own.signal ? null : 0, ...own })),
    }));
  }
  return folder;
}

function cut(file) {
  const packed = gzipSync(fs.readFileSync(file));
  return scratchFile('cut.gz', packed.subarray(0, Math.floor(packed.length * 0.8)));
}

function checked(inputs, budgets) {
  const { stdout, status } = vmscope(['check', '--json', ...[inputs].flat(), ...budgets.split(' ')]);
  return { status, ...JSON.parse(stdout).budgets[0] };
}

// Four runs a side. B takes half the time.
function compared(a, b) {
  const side = (run, wall) => [0, 1, 2, 3].map((i) => (typeof run === 'string' ? run : savedRun({ wall_ms: wall + 100 * i, ...run })));
  const { stdout, status } = vmscope(['compare', '--json', '--fail-on', 'regression', ...side(a, 200_000), '--vs', ...side(b, 100_000)]);
  return { status, ...JSON.parse(stdout) };
}

test('a crash rules out an all-clear, and an ordinary end does not', () => {
  for (const [run, headline] of [
    [{ exit_status: null, signal: 6, processes: [{ signal: 6 }] }, /^The process died of signal 6/],
    [{ exit_status: 137 }, /^The process was killed/],
    [{ processes: [{ exit_status: 139 }] }, /^The process died of signal 11/],
    [{ processes: [{}, { signal: 11 }] }, /process 2 was killed by signal 11/],
    [{ exit_status: null, signal: 6, processes: [{}] }, /the command was killed by signal 6/],
  ]) {
    const { verdict } = summary(savedRun(run));
    assert.equal(verdict.outcome, 'cannot-tell');
    assert.match(verdict.headline, headline);
  }
  for (const run of [{}, { exit_status: 1 }, { exit_status: 143 }, { exit_status: 150 }, { processes: [{}, { signal: 9 }] }, { processes: [{ signal: 13 }, { signal: 15 }, { exit_status: 1 }] }]) {
    assert.equal(summary(savedRun(run)).verdict.outcome, 'healthy');
  }
});

test('a log that lacks many of its records gets no all-clear', () => {
  const lines = fs.readFileSync(steady, 'utf8').split('\n').filter((line) => line.startsWith('gc '));
  const verdictOf = (change) => summary(scratchFile('gc.log', `${lines.map(change).join('\n')}\n`)).verdict;
  const isInMiddle = (i) => Math.abs(i - lines.length / 2) < lines.length / 8;
  assert.equal(verdictOf((line, i) => (i === 9 ? line.slice(0, 40) : line)).outcome, 'healthy');
  for (const change of [(line, i) => (isInMiddle(i) ? '' : line), (line, i) => (isInMiddle(i) ? line.slice(0, 40) : line)]) {
    const { outcome, headline } = verdictOf(change);
    assert.equal(outcome, 'cannot-tell');
    assert.match(headline, /records are missing or damaged/);
  }
});

test('nor does it pass a gate, though its gap is no damaged record', () => {
  const log = (isLost) => scratchFile('gc.log', Array.from({ length: 400 }, (_, i) =>
    (isLost(i) ? '' : `[${i}.000s][info][gc] GC(${i}) Pause Young (Normal) (G1 Evacuation Pause) 9M->1M(64M) 2.000ms\n`)).join(''));
  const whole = log(() => false), gapped = log((i) => i > 50 && i < 350);
  assert.deepEqual([checked(whole, '--max pause.max=1s').status, checked(gapped, '--max pause.max=1s').status], [0, 2]);
  const { status, conclusion } = compared(whole, gapped);
  assert.deepEqual([status, conclusion], [2, 'not-proven']);
});

test('a process that was not captured spoils only the figures from logs', () => {
  const run = { left_alone: 'It has a log of its own.' };
  assert.match(summary(savedRun(run)).verdict.headline, /not captured/);
  assert.equal(checked(savedRun(run), '--max pause.max=1s').status, 2);
  const { status, conclusion, notes } = compared(run, run);
  assert.deepEqual([status, conclusion], [0, 'improvement']);
  assert.match(notes.join(), /not captured/);
});

test('a side whose process died wins nothing, though the command exits with 0', () => {
  for (const end of [{ signal: 9 }, { signal: 6 }, { exit_status: 1 }]) {
    const { status, conclusion, notes, a, b } = compared({ processes: [{}] }, { processes: [end] });
    assert.deepEqual([status, conclusion, a.runs[0].failed, b.runs[0].failed, b.runs[0].exit_status], [1, 'regression', false, true, 0]);
    assert.match(notes.join(), /In a run of B, process 1 (was killed|exited)/);
  }
  assert.equal(compared({ processes: [{}, { signal: 9 }] }, { processes: [{ signal: 9 }, { signal: 9 }] }).status, 1);
  assert.equal(compared({ processes: [{ signal: 11 }] }, { processes: [{ signal: 11 }] }).status, 2);
});

test('a process that the command ends by habit fails no run', () => {
  for (const [a, b] of [
    [{ processes: [{}] }, { processes: [{ signal: 13 }, { signal: 15 }, { exit_status: 141 }, { exit_status: 1 }] }],
    [{ processes: [{ signal: 9 }] }, { processes: [{ signal: 9 }] }],
    [{ processes: [{}, { ended: false, exit_status: null }] }, { processes: [{}, { signal: 9 }] }],
    [{ exit_status: 1 }, { exit_status: 1 }],
  ]) {
    const result = compared(a, b);
    assert.deepEqual([result.status, result.conclusion, result.b.runs[0].failed], [0, 'improvement', b.exit_status === 1]);
  }
});

test('input that was not read is named by the verdict, and passes no gate', () => {
  for (const [input, loss] of [[cut(steady), /cut\.gz: the gzip data is cut short/], [savedRun({ incomplete_log: 'go-1.log' }), /go-1\.log could not be written/]]) {
    const { verdict, streams: [stream] } = summary(input);
    assert.deepEqual([verdict.outcome, stream.verdict], ['cannot-tell', verdict]);
    assert.match(verdict.detail, loss);
    assert.equal(checked(input, '--max pause.max=1s').status, 2);
    for (const { status, conclusion, notes } of [compared(steady, input), compared(input, steady)]) {
      assert.deepEqual([status, conclusion], [2, 'not-proven']);
      assert.match(notes.join(), loss);
    }
  }
  const { verdict } = summary([leaking, cut(steady)]);
  assert.equal(verdict.outcome, 'problem');
  assert.match(verdict.detail, /cut\.gz/);
});

test("so it is by the JIT's verdict and the heap's", () => {
  const healthy = fixture('v8-jit/node26-healthy.trace.txt'), stub = scratchFile('cut.gz', gzipSync(fs.readFileSync(healthy)).subarray(0, 30));
  assert.equal(jitJson(healthy).verdict.outcome, 'healthy');
  const { verdict } = JSON.parse(output(['jit', '--json', healthy, stub]));
  assert.equal(verdict.outcome, 'cannot-tell');
  assert.match(verdict.detail, /cut\.gz/);
  assert.match(JSON.parse(output(['heap', '--json', fixture('pprof/early.pb.gz'), stub])).verdict.detail, /cut\.gz/);
});

test('two profiles that grew do not overrule a level log, but nothing is cleared', () => {
  const inputs = [steady, fixture('pprof/early.pb.gz'), fixture('pprof/late.pb.gz')];
  const { verdict, findings } = summary(inputs);
  assert.deepEqual([verdict.outcome, findings], ['cannot-tell', []]);
  assert.match(verdict.detail, /Memory grew between/);
  assert.doesNotMatch(verdict.detail, /No sign of a leak/);
  const { status, result, message } = checked(inputs, '--fail-on leak');
  assert.deepEqual([status, result], [0, 'unsure']);
  assert.match(message, /Memory grew between/);
});

test('what the goal of time does not look for is unsure, with a remedy that works', () => {
  for (const finding of ['leak', 'long-pause']) {
    const { stdout } = vmscope(['check', leaking, '--goal', 'time', '--fail-on', finding]);
    assert.match(stdout.replace(/\s+/g, ' '), /unsure .* The goal is time, so this was not looked for\. Use --goal pause\./);
  }
  assert.equal(checked(leaking, '--goal pause --fail-on leak').status, 1);
});

test("a saved run's goal is the default", () => {
  const build = savedRun({ goal: 'time' }, leaking);
  const leaks = (...args) => summary(args).findings.some(({ id }) => id === 'leak');
  assert.deepEqual([leaks(build), leaks(build, '--goal', 'pause'), leaks(build, fixture('findings/go-steady.log')), leaks(savedRun({ goal: 'later' }, leaking))], [false, true, true, true]);
  assert.match(vmscope([build]).stderr, /judged with --goal time/);
});

test('no saving is promised where a stream ran out of memory', () => {
  assert.doesNotMatch(summary(['--goal', 'time', fixture('saved-run/version-1-with-heap')]).verdict.detail, /could save/);
});
