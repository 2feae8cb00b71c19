// Neither the program under `vmscope run` nor its caller can tell: streams, signals, terminal and exit status.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { build, execute, output, program, scratch, scratchFile, summary, vmscope } from '../support.js';

async function until(what, condition) {
  for (let tries = 0; tries < 1500; tries++) {
    if (condition()) return;
    await sleep(20);
  }
  assert.fail(`still waiting for ${what()}`);
}

const read = (file) => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '');

// Starts `vmscope run` as the leader of a process group, and gathers what it prints.
function start(args, env) {
  const child = spawn(program, ['run', ...args], { detached: true, env: { ...process.env, ...env } });
  const job = { child, stdout: '', stderr: '', ended: once(child, 'close') };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (text) => (job[name] += text));
  job.prints = (pattern) => until(() => `${pattern} in ${job.stdout}${job.stderr}`, () => pattern.test(job.stdout));
  return job;
}

// Runs a shell script in which $RUN is `vmscope run --`, or nothing.
const shell = (script, run = 'wrap') => execute('bash', ['-c', `wrap() { "$V" run -- "$@"; }; ${script}`], { env: { V: program, RUN: run }, cwd: scratch() });

const collect = 'for (let i = 0; i < 3; i++) gc();';

test('arguments, input, output and status pass through', () => {
  const words = ['a b', '', '$HOME', '*', "it's", '--save', '--help', '\n'];
  assert.equal(output(['run', '--', 'printf', '%s|', ...words]), words.map((word) => `${word}|`).join(''));
  assert.equal(output(['run', 'node', '--version']), execute('node', ['--version']).stdout);
  const bytes = Buffer.from(Array.from({ length: 300000 }, (_, i) => i * 7));
  assert.deepEqual(output(['run', '--', 'cat'], { input: bytes, encoding: 'buffer' }), bytes);
  for (const status of [1, 2, 42, 255]) assert.equal(vmscope(['run', '--', 'sh', '-c', `exit ${status}`]).status, status);
  for (const signal of ['SEGV', 'KILL', 'PIPE', 'TERM']) assert.equal(vmscope(['run', '--', 'sh', '-c', `kill -${signal} $$`]).signal, `SIG${signal}`);
});

test('the program inherits the descriptors, signal state and limits that it would have', () => {
  for (const probe of ['grep -E "^(Sig(Blk|Ign)|Umask)" /proc/self/status', 'cat /proc/self/limits', 'ls /proc/self/fd']) {
    const script = `trap '' HUP USR2 CHLD; $RUN ${probe} 7</dev/null <&-`;
    assert.equal(shell(script).stdout, shell(script, '').stdout, probe);
  }
});

test('the environment is only added to, and holds nothing of a sanitizer', () => {
  const env = { LD_PRELOAD: '', GODEBUG: 'x=1', NODE_OPTIONS: '--no-warnings', RUBYOPT: '-w' };
  const variables = (text) => new Set(text.split('\0'));
  const bare = variables(execute('env', ['-0'], { env }).stdout);
  const under = variables(output(['run', '--', 'env', '-0'], { env }));
  assert.deepEqual([...bare].filter((entry) => !under.has(entry)), ['LD_PRELOAD=']);
  for (const entry of under) if (!bare.has(entry)) assert.match(entry, /^(LD_|VMSCOPE_|(BUN_)?JSC_|MOZ_|JS_GC_)/);
  assert.doesNotMatch(output(['run', '--', 'cat', '/proc/self/maps']), /lib[aub]+san/);
  assert.match(output(['run', '--', 'env', 'printenv', 'LD_PRELOAD'], { env: { LD_PRELOAD: 'libm.so.6', ASAN_OPTIONS: 'verify_asan_link_order=0' } }), /^libm\.so\.6:/);
});

test("only a Deno with a list of commands loses vmscope's libraries, and it keeps the user's", () => {
  const source = scratchFile('a.c', '#include <stdio.h>\n#include <stdlib.h>\nint main(void) { printf("%s", getenv("LD_PRELOAD") ?: "unset"); }');
  const [deno, other] = ['deno', 'other'].map((name) => path.join(path.dirname(source), name));
  assert.equal(execute('cc', ['-o', deno, source]).status, 0);
  fs.copyFileSync(deno, other);
  const preloaded = (LD_PRELOAD, ...command) => output(['run', '--', ...command], { env: { LD_PRELOAD, ASAN_OPTIONS: 'verify_asan_link_order=0' } });
  assert.equal(preloaded('', deno, 'run', '--allow-run=git', 'a.ts'), 'unset');
  assert.equal(preloaded('libm.so.6', deno, 'test', 'tests/', '--allow-run=git'), 'libm.so.6');
  for (const command of [[deno, 'run', '--allow-run', 'a.ts'], [other, '--allow-run=git']])
    assert.match(preloaded('libm.so.6', ...command), /^libm\.so\.6:.*libvmscope-capture/);
});

test('a program built with AddressSanitizer starts', () => {
  const source = scratchFile('a.c', '#include <stdio.h>\nint main(void) { return fprintf(stdout, "%d", 42) != 2; }');
  assert.equal(execute('cc', ['-fsanitize=address', '-o', `${source}.out`, source]).status, 0);
  assert.equal(output(['run', '--', `${source}.out`]), '42');
});

test('in a run within a run, the inner one gets the log', () => {
  const inner = [program, 'run', '--', 'node', '--expose-gc', '-e', collect];
  const { stdout, stderr } = vmscope(['run', '--', ...inner], { env: { ASAN_OPTIONS: 'verify_asan_link_order=0' } });
  assert.equal(stdout, '');
  assert.match(stderr, /\d\scollections[^]*Nothing was captured/);
});

test('no collection is lost while nobody reads stdout', () => {
  const script = `process.stdout.write('x'.repeat(1 << 20)); for (let i = 0; i < 1500; i++) gc({ type: 'minor' }); require('fs').writeFileSync('done', '')`;
  const saved = path.join(scratch(), 'run');
  const run = execute('sh', ['-c', '"$@" | { until [ -e done ]; do sleep 0.05; done; wc -c; }', 'sh', program, 'run', '--save', saved, '--', 'node', '--expose-gc', '-e', script], { cwd: scratch() });
  assert.equal(Number(run.stdout), 1 << 20);
  const log = fs.readdirSync(saved).find((name) => name.startsWith('v8-'));
  assert.equal(read(path.join(saved, log)).match(/testing/g).length, 1500);
});

test('closed pipes have their usual effect, and no other', () => {
  assert.equal(shell('$RUN yes | head -1; echo ${PIPESTATUS[0]}').stdout, 'y\n141\n');
  const verdictToNobody = `mkfifo p; { exec <p; exec <&-; touch gone; } & $RUN sh -c 'until [ -e gone ]; do sleep 0.02; done; exit 3' 2>p; echo $?`;
  assert.equal(shell(verdictToNobody).stdout, '3\n');
  assert.equal(shell('$RUN sh -c "exit 4" <&- >&- 2>&-; echo $?').stdout, '4\n');
});

test('a reader sees the end as soon as the program closes stdout', async () => {
  const job = start(['--', 'sh', '-c', 'exec >&-; read line; exit 5']);
  await once(job.child.stdout, 'end');
  job.child.stdin.end('\n');
  assert.deepEqual(await job.ended, [5, null]);
});

test('each signal arrives once, whether sent to vmscope or to the group', async () => {
  const job = start(['--', 'node', '-e', `
    for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGUSR2', 'SIGWINCH']) process.on(name, () => console.log(name));
    process.stdin.resume(); console.log('ready');`]);
  await job.prints(/ready/);
  let expected = 'ready\n';
  for (const target of [job.child.pid, -job.child.pid, job.child.pid]) {
    for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGUSR2', 'SIGWINCH']) {
      process.kill(target, name);
      expected += `${name}\n`;
      await job.prints(new RegExp(`^${expected}`));
    }
  }
  job.child.stdin.end();
  assert.deepEqual(await job.ended, [0, null]);
  assert.equal(job.stdout, expected);
});

test('after SIGTERM there is still a verdict, and nothing is left behind', async () => {
  const TMPDIR = scratch();
  const job = start(['--', 'node', '--expose-gc', '-e', `${collect} console.log('ready'); process.stdin.resume()`], { TMPDIR });
  await job.prints(/ready/);
  assert.equal(fs.statSync(path.join(TMPDIR, fs.readdirSync(TMPDIR)[0])).mode & 0o777, 0o700);
  job.child.kill('SIGTERM');
  assert.deepEqual(await job.ended, [null, 'SIGTERM']);
  assert.match(job.stderr, /\d\scollections/);
  assert.deepEqual(fs.readdirSync(TMPDIR), []);
});

test('killing vmscope kills the program and still removes the folder', async () => {
  const TMPDIR = scratch();
  const job = start(['--', 'sh', '-c', 'echo ready; exec sleep 600'], { TMPDIR });
  await job.prints(/ready/);
  job.child.kill('SIGKILL');
  await job.ended;
  await until(() => 'the folder to go', () => fs.readdirSync(TMPDIR).length === 0);
});

test('background children outlive the run unharmed and unpolluted', async () => {
  const cwd = scratch();
  const late = `until [ -e over ]; do sleep 0.02; done
    node --expose-gc -e '${collect} console.log(1)'; jsc -e 'fullGC(); print(2)'; js102 -e 'gc(); print(3)'
    java --version >/dev/null && echo 4; ruby -e 'GC.start; puts 5'; guile -c '(gc) (display 6)'; touch finished`;
  assert.equal(vmscope(['run', '--jit', '--', 'sh', '-c', `(${late}) >out 2>&1 &`], { cwd, env: { TMPDIR: cwd } }).status, 0);
  fs.writeFileSync(path.join(cwd, 'over'), '');
  await until(() => 'the children', () => fs.existsSync(path.join(cwd, 'finished')));
  assert.equal(read(path.join(cwd, 'out')), '1\n2\n3\n4\n5\n6');
});

test('and so do those that were already logging', async () => {
  const cwd = scratch();
  const node = `require('fs').writeFileSync('node', ''); while (!require('fs').existsSync('over')) require('child_process').execSync('sleep 0.02');
    const add = (a, b) => a + b; for (const x of [1, 'x']) for (let i = 0; i < 3e5; i++) add(x, x); gc(); console.log('done')`;
  const ruby = 'GC.start; File.write("ruby", ""); sleep 0.02 until File.exist?("over"); 9.times { GC.start }; puts "done"';
  const script = 'node --expose-gc -e "$0" >>out 2>&1 & ruby -e "$1" >>out 2>&1 & until [ -e node -a -e ruby ]; do sleep 0.02; done';
  assert.equal(vmscope(['run', '--jit', '--', 'sh', '-c', script, node, ruby], { cwd }).status, 0);
  fs.writeFileSync(path.join(cwd, 'over'), '');
  await until(() => read(path.join(cwd, 'out')), () => read(path.join(cwd, 'out')) === 'done\ndone\n');
});

test('one that has yet to collect keeps its log, and is not said to have made no collections', async () => {
  const cwd = scratch(), saved = path.join(cwd, 'run');
  const node = `fs.writeFileSync('node', ''); while (!fs.existsSync('over')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20); gc(); console.log('done')`;
  const script = 'node --expose-gc --min-semi-space-size=16 -e "$0" >out 2>&1 & until [ -e node ]; do sleep 0.02; done';
  const { stderr } = vmscope(['run', '--save', saved, '--', 'sh', '-c', script, node], { cwd });
  fs.writeFileSync(path.join(cwd, 'over'), '');
  await until(() => read(path.join(cwd, 'out')), () => read(path.join(cwd, 'out')) === 'done\n');
  assert.match(stderr, /^vmscope: 1 process was still running/);
  assert.equal(JSON.parse(read(path.join(saved, 'run.json'))).logged, null);
  assert.match(read(path.join(saved, fs.readdirSync(saved).find((name) => name.startsWith('v8-')))), /Mark-/);
});

test('it works when installed, and with TMPDIR, under paths with spaces', () => {
  const prefix = path.join(scratch(), 'my tools');
  fs.cpSync(path.join(build, 'helpers'), path.join(prefix, 'helpers'), { recursive: true });
  fs.copyFileSync(program, path.join(prefix, 'vmscope'));
  const saved = path.join(prefix, 'a run');
  const script = `node --expose-gc -e '${collect}'; ruby -e GC.start`;
  const run = execute(path.join(prefix, 'vmscope'), ['run', '--save', saved, '--', 'sh', '-c', script], { env: { TMPDIR: prefix } });
  assert.deepEqual([run.status, run.stdout], [0, '']);
  assert.deepEqual(summary(saved).streams.map(({ runtime }) => runtime).sort(), ['recorder', 'v8']);
});

test('on a terminal: input, Ctrl-Z, fg and Ctrl-C', async (t) => {
  const socket = path.join(scratch(), 'tmux');
  const tmux = (...args) => execute('tmux', ['-S', socket, '-f', '/dev/null', ...args], { env: { PS1: '$ ', HISTFILE: '' } }).stdout;
  const shows = (pattern) => until(() => `${pattern} in\n${tmux('capture-pane', '-p')}`, () => pattern.test(tmux('capture-pane', '-pJ')));
  const script = scratchFile('a.js', `
    ${collect}
    console.log('tty', process.stdin.isTTY, process.stdout.isTTY, process.stderr.isTTY, process.stderr.columns);
    process.stdin.on('data', (text) => console.log('got', String(text).trim()));
    process.once('SIGINT', () => console.log('first interrupt'));`);
  tmux('new-session', '-d', '-x', '123', '-y', '100', 'bash', '--norc');
  t.after(() => tmux('kill-server'));

  for (const flags of ['', '--go']) {
    tmux('send-keys', `clear; '${program}' run ${flags} -- node --expose-gc '${script}'`, 'Enter');
    await shows(/^tty true true true 123$/m);
    tmux('send-keys', 'C-z');
    await shows(/Stopped/);
    tmux('send-keys', 'fg', 'Enter');
    await shows(/fg\s*\n.* run /);
    tmux('send-keys', 'hello', 'Enter');
    await shows(/^got hello$/m);
    tmux('send-keys', 'C-c');
    await shows(/first interrupt/);
    tmux('send-keys', 'again', 'Enter');
    await shows(/^got again$/m);
    tmux('send-keys', 'C-c');
    await shows(/\d\scollections/);
    tmux('send-keys', 'echo status $?', 'Enter');
    await shows(/status 130/);
    tmux('send-keys', 'clear', 'Enter');
    await shows(/^(?![^]*status)/);
  }
});
