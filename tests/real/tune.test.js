// `vmscope tune` on real runtimes. CPU time is the goal, since a busy machine hardly changes that.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { execute, fixture, output, program, scratch, scratchFile, vmscope } from '../support.js';

const churn = path.join(scratch(), 'churn');
assert.equal(execute('go', ['build', '-o', churn, fixture('tune/churn.go')], { env: { CGO_ENABLED: '0' } }).status, 0);

const tune = (args, options) => JSON.parse(output(['tune', '--goal', 'cpu', '--json', ...args], options));
const isRunning = (pid) => fs.existsSync(`/proc/${pid}`);
// Leaves a grandchild in a session of its own, and notes its pid.
const STRAY = '(setsid sleep 600 & echo $! >> pids)';
const strays = (cwd) => fs.readFileSync(path.join(cwd, 'pids'), 'utf8').trim().split('\n');

test("Go: the user's own value is replaced, the gain is proven, and the saved runs give the same figures", () => {
  const save = path.join(scratch(), 'runs');
  const { status, stdout, stderr } = vmscope(['tune', '--goal', 'cpu', '--json', '--save', save, '--', 'env', 'GOGC=10', churn]);
  assert.equal(status, 0, stderr);
  assert.match(stderr, /^vmscope: the command will run many times[^]*run 1, .*measuring[^]*trying GOGC=[^]*confirming/);
  const { schema, goal, conclusion, actions: [action], command, comparison, runs, tried } = JSON.parse(stdout);
  assert.deepEqual([schema, goal, conclusion, action.setting, action.where], [1, 'cpu', 'improved', 'GOGC', 'environment']);
  assert.equal(command, `GOGC=${action.value} ${churn}`);
  assert.equal(comparison.metrics.cpu_ms.verdict, 'better');
  assert.equal(runs, 4 + tried.reduce((sum, trial) => sum + trial.runs, 0) + 2 * comparison.b.runs.length);
  // Findings are judged for the goal, which compare does not know.
  const later = JSON.parse(output(['compare', '--json', `${save}/a`, '--vs', `${save}/b`]));
  assert.deepEqual({ ...later, findings: null }, { ...comparison, findings: null });
});

test('Node: the line to paste works, in Markdown and on the page', () => {
  const script = scratchFile('ring.js', 'const ring = new Array(20000); for (let i = 0; i < 4e5; i++) ring[i % ring.length] = { i, list: [i, i] };');
  const page = path.join(scratch(), 'tune.html');
  const text = output(['tune', '--goal', 'cpu', '--markdown', '--report', page, '--', process.execPath,
    '--no-allocation-site-pretenuring', '--max-semi-space-size=1', script]);
  const [, line] = /^\*\*Use these settings: CPU time \\?-\d+%.*\n\n {4}(.*)\n/.exec(text) ?? assert.fail(text);
  assert.doesNotMatch(line, /size=1 /);
  assert.match(text, /^\| peak RSS \|/m);
  assert.equal(execute('sh', ['-c', line]).status, 0);
  assert.ok(fs.readFileSync(page, 'utf8').includes(line));
});

test('a value that a script overrides is seen not to take', () => {
  const { conclusion, actions, tried, notes } = tune(['--', 'sh', '-c', `GOGC=50 ${churn}`]);
  assert.deepEqual([conclusion, actions], ['keep', []]);
  assert.deepEqual([...new Set(tried.map((trial) => trial.rejected))], ['did-not-take']);
  assert.match(notes.join(), /GOGC made no difference to the log/);
});

for (const [what, trial, args, rejected, reason] of [
  ['crashes', 'exit 3', [], 'failed', /^exited with status 3$/],
  ['hangs', 'sleep 600', [], 'too-slow', /^was stopped after/],
  ['passes a --max', `exec ${process.execPath} -e 'kept = Buffer.alloc(150e6, 1); setInterval(() => {}, 100)'`, ['--max', 'time.wall=10min,rss.peak=100MB'],
    'passed-limit', /^passed rss.peak=100MB$/],
]) {
  test(`a trial that ${what} is rejected, and nothing that it started is left`, () => {
    const cwd = scratch();
    // Only the first trial does so. The sleep lengthens the time that a trial is allowed.
    const script = `if [ "$GOGC" ]; then [ -e pids ] && exit 4; ${STRAY}; ${trial}; fi; ${args.length ? 'sleep 0.5;' : ''} ${churn}`;
    const { conclusion, tried: [first] } = tune([...args, '--', 'sh', '-c', script], { cwd });
    assert.deepEqual([conclusion, first.rejected], ['keep', rejected]);
    assert.match(first.reason, reason);
    assert.deepEqual(strays(cwd).filter(isRunning), []);
  });
}

test('Ctrl-C gives the best so far, and ends a command that ignores it', async () => {
  const cwd = scratch();
  const script = `trap "" INT; if [ -d runs/a ]; then ${STRAY}; kill -INT $VMSCOPE_GROUP; sleep 600; fi; GOGC=\${GOGC:-10} ${churn}`;
  const child = spawn('sh', ['-c', 'VMSCOPE_GROUP=-$$ exec "$@"', 'sh', program, 'tune', '--goal', 'cpu', '--save', 'runs', '--', 'sh', '-c', script],
    { cwd, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  let text = '';
  child.stdout.on('data', (data) => (text += data));
  assert.deepEqual(await once(child, 'close'), [null, 'SIGINT']);
  assert.match(text, /^Interrupted.*best so far, and are not proven.\n\n {4}GOGC=\d+ sh -c/);
  assert.deepEqual(strays(cwd).filter(isRunning), []);
});

test("a script's `kill 0` is not the user's interrupt, nor is a hangup under nohup", () => {
  for (const [script, reason] of [
    [`trap 'trap "" TERM; kill 0' EXIT; sleep 600 &`, /no runtime's log was captured/],
    ['(kill -HUP $PPID)', /no runtime's log was captured/],
    ["trap 'kill 0' EXIT", /died of signal 15.*kill 0/],
  ]) {
    const { status, stderr } = execute('setsid', ['-w', 'nohup', program, 'tune', '--', 'sh', '-c', script]);
    assert.equal(status, 2, stderr);
    assert.match(stderr, reason);
  }
});

test('a trial whose process dies inside a pipeline has failed, and is no gain', () => {
  // It takes its settings from the environment, and dies at once under any but the user's.
  const script = scratchFile('picky.js', `if (/semi-space|old-space/.test(process.env.NODE_OPTIONS + process.execArgv)) process.kill(process.pid, 'SIGKILL');
    const kept = []; for (let i = 0; i < 3e6; i++) kept[i % 1e5] = { i };`);
  const { conclusion, tried } = tune(['--budget', '30s', '--', 'sh', '-c', `node ${script} | cat`]);
  assert.equal(conclusion, 'keep');
  assert.match(JSON.stringify(tried), /lost a process \(process \d+ was killed by signal 9\)/);
});

test('what cannot be tuned is refused with the reason', () => {
  for (const [args, reason] of [
    [[], /name a command/],
    [['--goal', 'speed', 'true'], /--goal/],
    [['--budget', '5', 'true'], /--budget takes a time/],
    [['--slowdown', '0', 'true'], /--slowdown takes a share/],
    [['--max', 'rss=1GB', 'true'], /rss/],
    [['true'], /no runtime's log was captured/],
    [['false'], /exited with status 1; add --show-output/],
    [['no-such-program'], /cannot run no-such-program/],
    [['--budget', '0.2s', 'sleep', '600'], /had not ended within the --budget/],
  ]) {
    const { status, stdout, stderr } = vmscope(['tune', ...args]);
    assert.deepEqual([status, stdout], [2, ''], args.join(' '));
    assert.match(stderr, reason);
  }
});
