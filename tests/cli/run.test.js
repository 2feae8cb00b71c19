// `vmscope run` as a command: its options, its messages and the folders that it saves.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { assertNear, build, execute, fixture, output, program, scratch, scratchFile, summary, vmscope } from '../support.js';

const collecting = ['node', '--expose-gc', '-e', 'gc(); gc()'];
const flowed = (text) => text.replace(/\s+/g, ' ');

function frozenRunWith(change) {
  const folder = path.join(scratch(), 'run');
  fs.cpSync(fixture('saved-run/version-1'), folder, { recursive: true });
  const manifest = path.join(folder, 'run.json');
  fs.writeFileSync(manifest, change(fs.readFileSync(manifest, 'utf8')));
  return folder;
}

test('a run saved in format 1 is still read', () => {
  const { runs, streams, warnings } = summary(fixture('saved-run/version-1'));
  assert.deepEqual(warnings, []);
  assert.deepEqual(streams.map(({ runtime, collections }) => [runtime, collections]), [['jsc', 2], ['v8', 3]]);
  assert.deepEqual(runs, [{
    command: `sh -c 'node --expose-gc -e "gc(); gc(); gc()"; jsc -e "edenGC(); fullGC()"; exit 3'`,
    started: '2026-12-25T12:04:46.120Z', wall_ms: 295.546938, user_ms: 114.203, system_ms: 29.131,
    peak_rss_bytes: 41484288, exit_status: 3, signal: null,
  }]);
});

test('a manifest with its keys sorted, or with new ones, is read', () => {
  const folder = frozenRunWith((text) => JSON.stringify(Object.fromEntries(Object.entries({ added: [1], ...JSON.parse(text) }).sort())));
  assert.deepEqual(summary(folder).runs, summary(fixture('saved-run/version-1')).runs);
});

test('a run whose collections came too close together for a clock is not told to use run', () => {
  const folder = frozenRunWith((text) => text), log = path.join(folder, 'jsc-24682.log');
  fs.writeFileSync(log, fs.readFileSync(log, 'utf8').replace(/^.* starting .*\n|^\S+ /gm, '').repeat(7));
  const adviceOf = (input) => summary(input).findings.find(({ message }) => /no clock/.test(message)).advice;
  assert.match(adviceOf(log), /vmscope run/);
  assert.match(adviceOf(folder), /^Log a few minutes/);
});

test('a newer format is refused', () => {
  const result = vmscope([frozenRunWith((text) => text.replace('"vmscope_run": 1', '"vmscope_run": 2'))]);
  assert.equal(result.status, 2);
  assert.match(result.stderr, /format 2.*newer vmscope/);
});

test('a damaged manifest, or one that tells of a lost log, is a warning', () => {
  const cut = summary(frozenRunWith((text) => text.slice(0, 90)));
  assert.match(cut.warnings[0], /run\.json.* is damaged/);
  assert.deepEqual([cut.runs.length, cut.streams.length], [0, 2]);
  const lossy = summary(frozenRunWith((text) => text.replace('"incomplete_log": null', '"incomplete_log": "v8-1.log"')));
  assert.match(lossy.warnings[0], /v8-1\.log could not be written in full/);
});

test('the mark of a lost log is heeded without the manifest, and told once', () => {
  const folder = frozenRunWith((text) => text.replace('"incomplete_log": null', '"incomplete_log": "jsc-24682.log"'));
  const log = path.join(folder, 'jsc-24682.log');
  const assertIncomplete = (...inputs) => {
    assert.equal(summary(inputs).warnings.filter((text) => /jsc-24682\.log could not be written in full/.test(text)).length, 1);
    assert.equal(vmscope(['check', ...inputs, '--max', 'pause.max=1min']).status, 2);
  };
  assert.equal(vmscope(['check', log, '--max', 'pause.max=1min']).status, 0);
  fs.writeFileSync(`${log}.lost`, '');
  assertIncomplete(folder);
  fs.rmSync(path.join(folder, 'run.json'));
  assertIncomplete(folder);
  assertIncomplete(log);
  assertIncomplete(log, `${log}.lost`);
  assert.equal(execute('tar', ['-cf', `${folder}.tar`, '-C', folder, '.']).status, 0);
  assertIncomplete(`${folder}.tar`);
});

test('the manifest has the command, its times, its memory and its end', () => {
  const saved = path.join(scratch(), 'deep/er/run');
  const script = "Buffer.alloc(150 << 20, 1); gc(); setTimeout(() => process.exit(3), 300) // it's";
  assert.equal(vmscope(['run', '--save', saved, '--', 'node', '--expose-gc', '-e', script]).status, 3);
  const run = JSON.parse(fs.readFileSync(path.join(saved, 'run.json'), 'utf8'));
  assert.equal(execute('sh', ['-c', `printf '%s\\n' ${run.command}`]).stdout, `node\n--expose-gc\n-e\n${script}\n`);
  assert.ok(run.user_ms + run.system_ms > 10 && run.wall_ms > 300);
  assert.ok(run.peak_rss_bytes > 150 << 20 && run.peak_rss_bytes < 400 << 20);
  assertNear(Date.parse(run.started), Date.now(), 120_000);
  assert.deepEqual([run.exit_status, run.signal, run.logged], [3, null, 'V8']);
});

test('the manifest has the goal that was given or chosen', () => {
  const tsc = path.join(scratch(), 'tsc');
  fs.copyFileSync('/bin/true', tsc);
  const goalOf = (...args) => {
    const saved = path.join(scratch(), 'run');
    output(['run', '--save', saved, ...args]);
    return JSON.parse(fs.readFileSync(path.join(saved, 'run.json'), 'utf8')).goal;
  };
  assert.deepEqual([goalOf('--', 'true'), goalOf('--', tsc), goalOf('--goal', 'pause', '--', tsc)], [null, 'time', 'pause']);
});

test('--report writes the page, even into the saved run', () => {
  const saved = path.join(scratch(), 'run');
  const report = path.join(saved, 'gc.html');
  assert.equal(output(['run', '--save', saved, '--report', report, '--', ...collecting]), '');
  assert.match(fs.readFileSync(report, 'utf8'), /^<!DOCTYPE html>/);
  assert.equal(summary(saved).streams.length, 1);
});

test('mistakes are found before the command runs', () => {
  const cwd = scratch();
  const mistakes = [
    [['--save', path.dirname(scratchFile('old', ''))], /not empty/],
    [['--save', scratchFile('file', '')], /cannot make the folder/],
    [['--report', 'missing/gc.html'], /cannot write missing/],
    [['--report', '.'], /cannot write/],
    [['--report', '-'], /stdout is the program's/],
  ];
  for (const [options, message] of mistakes) {
    const result = vmscope(['run', ...options, '--', 'touch', 'ran'], { cwd });
    assert.equal(result.status, 2);
    assert.match(result.stderr, message);
  }
  assert.match(vmscope(['run', '--', 'touch', 'ran'], { cwd, env: { TMPDIR: '/no/such' } }).stderr, /set TMPDIR/);
  assert.deepEqual(fs.readdirSync(cwd), []);
  assert.equal(vmscope(['run']).status, 2);
});

test('a command that cannot be run ends as it would in a shell', () => {
  const missing = vmscope(['run', '--', 'no-such-command']);
  assert.equal(missing.status, 127);
  assert.match(missing.stderr, /cannot run no-such-command: No such file/);
  assert.equal(vmscope(['run', '--', scratchFile('plain', '')]).status, 126);
});

test('when nothing is captured it says why', () => {
  const why = (...command) => flowed(vmscope(['run', '--', ...command]).stderr);
  assert.match(why('true'), /Nothing was captured\. No process turned out/);
  assert.match(why('env', '-i', process.execPath, '--expose-gc', '-e', 'gc()'), /env -i/);
  assert.match(why('node', '--version'), /No collections: the V8 log was on/);
  assert.match(why('jsc', '-e', '1'), /No collections: the JavaScriptCore log was on/);
  assert.match(why('/sbin/ldconfig', '--version'), /statically linked/);
});

test('a runtime that is not captured is named, however it is started', () => {
  const folder = scratch(), env = { PATH: `${folder}:${process.env.PATH}` };
  fs.copyFileSync('/bin/true', path.join(folder, 'julia-1.10'));
  fs.writeFileSync(path.join(folder, 'job'), '#!/usr/bin/env julia-1.10\n', { mode: 0o755 });
  const why = (...command) => flowed(vmscope(['run', '--', ...command], { env }).stderr);
  for (const command of [['julia-1.10', 'a.jl'], ['job'], ['env', 'A=1', 'timeout', '9', 'job'], ['sh', '-c', 'julia-1.10 a.jl']]) {
    assert.match(why(...command), /does not record Julia\. Use @time/);
    assert.doesNotMatch(why(...command), /sudo|docker/);
  }
  assert.doesNotMatch(why('echo', 'job'), /Julia/);
});

test('the helpers are found from an install prefix, and missed without one', () => {
  const prefix = scratch();
  const alone = path.join(prefix, 'vmscope');
  fs.copyFileSync(program, alone);
  assert.match(execute(alone, ['run', '--', 'true']).stderr, /helpers are not in/);
  const folder = execute(alone, ['run', '--', 'true']).stderr.match(/not in (\S+);/)[1];
  const moved = path.join(prefix, 'bin/vmscope');
  fs.cpSync(alone, moved);
  fs.cpSync(path.join(build, 'helpers'), path.join(prefix, 'bin', path.relative(prefix, folder)), { recursive: true });
  assert.match(execute(moved, ['run', '--', ...collecting]).stderr, /\d\scollections/);
});
