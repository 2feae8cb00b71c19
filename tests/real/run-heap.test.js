// `vmscope run --heap` on real programs with a planted leak, however they end.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { execute, output, program, root, scratch, scratchFile, summary } from '../support.js';

const service = path.join(root, 'tests/real/leaks/service.cjs');
const classes = scratch();
assert.equal(execute('javac', ['-d', classes, path.join(root, 'tests/real/leaks/Service.java')]).status, 0);

// With a signal, the whole group gets it when the program says that it is ready, as from Ctrl-C.
async function capture(command, { signal, before = [] } = {}) {
  const saved = path.join(scratch(), 'run');
  const [first, ...rest] = [...before, program, 'run', '--heap', '--save', saved, '--', ...command, saved];
  const child = spawn(first, rest, { detached: true, cwd: scratch() });
  const run = { saved, stdout: '', stderr: '' };
  child.stderr.on('data', (text) => (run.stderr += text));
  child.stdout.on('data', (text) => {
    run.stdout += text;
    if (signal && String(text).includes('ready')) process.kill(-child.pid, signal);
  });
  [run.status, run.signal] = await once(child, 'close');
  run.dumps = fs.readdirSync(saved).filter((name) => /\.(heapsnapshot|hprof)$/.test(name));
  return run;
}

const heapOf = (run) => JSON.parse(output(['heap', '--json', run.saved]));
const findingOf = (run, id) => summary(run.saved).findings.find((finding) => finding.id === id);

function assertNamesLeak(suspect) {
  assert.match(suspect.held_by, /receiptsById/);
  assert.match(suspect.function, /makeReceipt/);
}

// Of what is alive in the last round, the part of a leak that was made just before it.
function assertPartIsRecent(run) {
  const last = fs.readdirSync(run.saved).filter((name) => name.endsWith('.heapprofile')).sort().at(-1);
  const text = fs.readFileSync(path.join(run.saved, last), 'utf8');
  const largest = (key) => Math.max(...[...text.matchAll(new RegExp(`"${key}":(\\d+)`, 'g'))].map(([, bytes]) => Number(bytes)));
  const share = largest('recentSize') / largest('selfSize');
  assert.ok(share > 0.05 && share < 0.7, `${share} is recent`);
}

describe('run --heap', { concurrency: 3 }, () => {
  test('node: the leak is named in the verdict, and the dumps are private', async () => {
    const run = await capture(['node', service, 'exit']);
    assert.deepEqual([run.stdout, run.status], ['ready\n', 3]);
    assert.match(run.stderr, /^vmscope: --heap slows[^]*passwords[^]*receiptsById[^]*makeReceipt, service\.cjs:6/);
    assert.equal(run.stderr.match(/held by/g).length, 1);
    assert.ok(run.dumps.length >= 2 && run.dumps.length <= 3);
    for (const name of run.dumps) assert.equal(fs.statSync(path.join(run.saved, name)).mode & 0o077, 0);
    assert.equal(heapOf(run).allocated[0].function, 'renderPage');
    const leak = findingOf(run, 'leak');
    assertNamesLeak(leak.culprits[0]);
    assert.doesNotMatch(leak.advice, /--heap/);
    assertPartIsRecent(run);
  });

  test('node: buffers that pile up are off the heap, and blamed on their holder', async () => {
    const [culprit] = findingOf(await capture(['node', service, 'buffers']), 'off-heap').culprits;
    assert.deepEqual([culprit.held_by, culprit.store.line], ['receiptsById (Map)', 17]);
  });

  test("node: a module's variables die as it finishes, and the leak is still seen", async () => {
    const run = await capture(['node', service, 'finish']);
    assert.equal(run.status, 0);
    assertNamesLeak(heapOf(run).growing[0]);
  });

  test('node: Ctrl-C kills a program that never yields, after a dump', async () => {
    const run = await capture(['node', service, 'busy'], { signal: 'SIGINT' });
    assert.equal(run.signal, 'SIGINT');
    assert.match(heapOf(run).retained[0].held_by, /receiptsById/);
  });

  test('node: its dump is waited for when the script that started it dies first', async () => {
    const run = await capture(['sh', '-c', `node ${service} busy; echo after`], { signal: 'SIGTERM' });
    assert.deepEqual([run.stdout, run.signal], ['ready\n', 'SIGTERM']);
    assert.match(run.stderr, /held by +receiptsById/);
  });

  test("node: the program's own handler runs once", async () => {
    const run = await capture(['node', service, 'handle'], { signal: 'SIGINT' });
    assert.deepEqual([run.stdout, run.status], ['ready\nclosing\n', 0]);
    assertNamesLeak(heapOf(run).growing[0]);
  });

  test('node: a child dies of a full heap, and npm is not dumped', async () => {
    const manifest = scratchFile('package.json', JSON.stringify({
      scripts: { start: `node --max-old-space-size=48 ${service} fill` } }));
    const run = await capture(['npm', '--silent', '--prefix', path.dirname(manifest), 'start']);
    assert.equal(new Set(run.dumps.map((name) => name.split('-')[1])).size, 1);
    assertNamesLeak(findingOf(run, 'out-of-memory').culprits[0]);
  });

  test('node: a dump with no room is left out, and the profiles still name the code', async () => {
    const run = await capture(['node', service, 'exit'], { before: ['prlimit', '--fsize=20000000'] });
    assert.deepEqual([run.dumps, run.status], [[], 3]);
    assert.match(run.stderr, /not dumped.*ulimit -f/);
    assert.equal(heapOf(run).growing[0].function, 'makeReceipt');
  });

  test('node: the program sees its own options, listeners and modules', async () => {
    const look = ['-p', 'JSON.stringify([process.env.NODE_OPTIONS, process.execArgv.length, ' +
      'process.listenerCount("SIGINT"), Object.keys(require.cache)])'];
    assert.equal((await capture(['node', ...look])).stdout, execute('node', look).stdout);
  });

  test("node: only its own permission model keeps it from being recorded", async () => {
    const script = scratchFile('a.js', 'globalThis.kept = new Array(2.5e6).fill(0.5); process.exit(0);');
    assert.equal((await capture(['node', '--no-warnings', script, '--skip-permissions', '--permission'])).dumps.length, 1);
    const flag = process.allowedNodeEnvironmentFlags.has('--permission') ? '--permission' : '--experimental-permission';
    const { status, dumps } = await capture(['node', '--allow-fs-read', script, flag, script]);
    assert.deepEqual([status, dumps], [0, []]);
  });

  test('node: a round that fails does not hold up the next', async () => {
    const script = `const { sort } = Array.prototype;
      Array.prototype.sort = null;
      globalThis.kept = new Array(2.5e6).fill(0.5);
      gc();
      setTimeout(() => { Array.prototype.sort = sort; process.exit(3); }, 100);`;
    const run = await capture(['timeout', '-s', 'KILL', '60', 'node', '--expose-gc', '--max-old-space-size=64', '-e', script]);
    assert.equal(run.status, 3);
    assert.match(run.dumps.join(), /^heap-\d+-round[2-9]\.heapsnapshot$/);
  });

  test('java: stopped by a signal, dumped before its hooks free the leak, and not blamed for the dumps', async () => {
    const run = await capture(['java', '-Xmx256m', '-cp', classes, 'Service', 'wait'], { signal: 'SIGTERM' });
    assert.deepEqual([run.stdout, run.status], ['ready\n', 143]);
    const [suspect] = heapOf(run).growing;
    assertNamesLeak(suspect);
    assert.equal(suspect.line, 10);
    assertPartIsRecent(run);
    assert.equal(findingOf(run, 'safepoints'), undefined);
  });

  test('java: classes that pile up are blamed on what holds them, not on their own fields', async () => {
    const run = await capture(['java', '-cp', classes, 'Service', 'plugins']);
    assert.match(heapOf(run).retained[0].held_by, /^Service\.pluginsById/);
  });

  test('java: dies of a full heap with nothing added to its output', async () => {
    const run = await capture(['java', '-Xmx32m', '-cp', classes, 'Service', 'fill']);
    assert.deepEqual([run.stdout, run.status], ['', 1]);
    assertNamesLeak(heapOf(run).retained[0]);
  });
});
