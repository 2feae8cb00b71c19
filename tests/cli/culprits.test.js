// Findings on a log name the code when dumps or profiles come with it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { fixture, output, scratch, summary, vmscope } from '../support.js';

const frozen = fixture('saved-run/version-1-with-heap');
const inRun = (...names) => names.map((name) => path.join(frozen, name));
const findingOf = (result, id) => result.findings.find((finding) => finding.id === id);
const functionsOf = (finding) => finding.culprits.map((culprit) => culprit.function);

// The files under names that say nothing of a run.
function renamed(...pairs) {
  const folder = scratch();
  for (const [from, to] of pairs) fs.copyFileSync(path.join(frozen, from), path.join(folder, to));
  return pairs.map(([, to]) => path.join(folder, to));
}

test('each process of a saved run is blamed for its own', () => {
  const result = summary(frozen);
  const leak = findingOf(result, 'leak'), death = findingOf(result, 'out-of-memory');
  assert.deepEqual([leak.stream, leak.severity], ['Service pid 4917', 'warning']);
  assert.deepEqual(leak.culprits.map(({ function: name, line, held_by }) => [name, line, held_by]),
    [['Service.makeReceipt', 10, 'Service.receiptsById (HashMap)']]);
  assert.match(leak.advice, /^Delete each entry/);
  assert.deepEqual([death.stream, functionsOf(death)], ['service.cjs pid 5472', ['makeReceipt']]);
  assert.match(death.advice, /only delays the end/);
  assert.deepEqual(functionsOf(findingOf(result, 'high-overhead')), ['makeReceipt', 'renderPage']);
  assert.doesNotMatch(JSON.stringify(result.findings), /run --heap/);
  assert.equal(findingOf(result, 'safepoints'), undefined);
  assert.ok(!result.findings.some(({ id, stream }) => id === 'too-little-data' && stream === leak.stream));
  assert.equal(result.warnings.length, 1);
  assert.match(result.warnings[0], /not dumped.*ulimit -f allows 19 MB/);
});

test('the text shows a culprit under its finding, and not again under each symptom', () => {
  const text = output(['--brief', ...inRun('v8-5472.log', 'heap-5472-round0.heapprofile', 'heap-5472-round1.heapprofile')]);
  assert.equal(text.match(/made in +makeReceipt, service\.cjs:6/g).length, 1);
});

test('a leak that the dumps prove leads a busy machine', () => {
  const folder = scratch();
  fs.cpSync(frozen, folder, { recursive: true });
  // Pauses of 2 s in all, in a process that used 143 ms of CPU time.
  fs.appendFileSync(path.join(folder, 'jvm-4917.log'), [2, 3, 4, 5, 6].map((id) =>
    `[2026-12-31T06:00:${37 + id}.556+0000][${6 + id}.000s][info][gc] GC(${id}) Pause Young (Allocation Failure) 20M->8M(61M) 400.000ms\n`).join(''));
  const { findings } = summary([folder, '--stream', 'Service']);
  assert.ok(findings.some(({ id, severity }) => id === 'starved' && severity === 'warning'));
  assert.equal(findings[0].id, 'leak');
});

test('a young generation that is too small is blamed on who allocates, not on what is alive', () => {
  const profiles = renamed(['heap-5472-round0.heapprofile', 'a.heapprofile'], ['heap-5472-round1.heapprofile', 'b.heapprofile']);
  const finding = findingOf(summary([fixture('v8/node22-trace.log'), ...profiles]), 'young-too-small');
  assert.deepEqual(functionsOf(finding), ['makeReceipt', 'renderPage']);
  assert.doesNotMatch(finding.advice, /run --heap/);
});

test('a gate fails on a leak that only the dumps show', () => {
  assert.equal(vmscope(['check', '--fail-on', 'leak', '--stream', 'Service', frozen]).status, 1);
});

test('with a log alone, or a part of the time, the advice names the command', () => {
  for (const args of [inRun('v8-5472.log'), ['--since', '0s', '--stream', 'service.cjs', frozen]]) {
    const death = findingOf(summary(args), 'out-of-memory');
    assert.deepEqual(death.culprits, []);
    assert.match(death.advice, /vmscope run --heap/);
  }
});

test('a profile that names no process is used only if one process could have made it', () => {
  const [log, profile] = renamed(['v8-5472.log', 'a.log'], ['heap-5472-round1.heapprofile', 'a.heapprofile']);
  assert.deepEqual(functionsOf(findingOf(summary([log, profile]), 'out-of-memory')), ['makeReceipt']);
  const other = fixture('saved-run/version-1/v8-24667.log');
  assert.deepEqual(findingOf(summary([log, other, profile]), 'out-of-memory').culprits, []);
  const [java] = renamed(['heap-4917-round2.heapprofile', 'java.heapprofile']);
  assert.deepEqual(findingOf(summary([log, java]), 'out-of-memory').culprits, []);
});

test('two runs with the same pid are kept apart', () => {
  const [log] = renamed(['v8-5472.log', 'v8-5472.log']);
  const [profile] = renamed(['heap-5472-round1.heapprofile', 'heap-5472-round1.heapprofile']);
  assert.deepEqual(findingOf(summary([log, profile]), 'out-of-memory').culprits, []);
});

test('where nothing grew in the main thread, workers keep that from being an all-clear', () => {
  const folder = scratch(), profile = fs.readFileSync(path.join(frozen, 'heap-5472-round1.heapprofile'), 'utf8');
  const outcomeWith = (workers) => {
    for (const round of [1, 2, 3]) {
      fs.writeFileSync(path.join(folder, `heap-5472-round${round}.heapprofile`),
        profile.replace(/"duration_ms":[\d.]+/, `"duration_ms":${round}000`).replace('"workers":0', `"workers":${workers}`));
    }
    const { verdict } = JSON.parse(output(['heap', '--json', folder]));
    assert.match(verdict.detail, /from 1\.00 s to 3\.00 s into the run/);
    return verdict.outcome;
  };
  assert.deepEqual([outcomeWith(0), outcomeWith(1)], ['healthy', 'cannot-tell']);
});

test('run refuses to force collections into a record of phases', () => {
  const { status, stderr } = vmscope(['run', '--heap', '--phases', '--', 'true']);
  assert.equal(status, 2);
  assert.match(stderr, /make a run for each/);
});

test("a stream is told its own process's sizes, and not the sum", () => {
  assert.match(findingOf(summary(frozen), 'leak').message, /Live memory rose 7\.8 MB, to 8\.2 MB\./);
  const { findings } = JSON.parse(output(['heap', '--json', frozen]));
  assert.deepEqual(findings.map(({ id, message }) => [id, message.split('. ')[0]]),
    [['out-of-memory', 'Of 28 MB alive, 99% is 27 MB.'], ['leak', 'Live memory rose 7.8 MB, to 8.2 MB']]);
});

test('`heap` learns from the log beside its profiles that the process ran out of memory', () => {
  const profiles = inRun('heap-5472-round0.heapprofile', 'heap-5472-round1.heapprofile');
  assert.match(output(['heap', ...profiles]), /healthy cache/);
  const told = output(['heap', ...profiles, ...inRun('v8-5472.log')]);
  assert.match(told, /The program ran out of memory\./);
  assert.doesNotMatch(told, /healthy cache/);
});
