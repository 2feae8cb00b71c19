// One thread reads logs in turn; more read them apart and join them. No byte of any output may show which.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import zlib from 'node:zlib';
import { v8Log } from '../fixtures/charts/logs.js';
import { filtered, folderOf, joined, linesOf } from '../input-support.js';
import { execute, fixture, vmscope } from '../support.js';

function onAnyThreads(args, { threads = ['1', '2', '9'], ...options } = {}) {
  const [one, ...others] = threads.map((VMSCOPE_THREADS) => {
    const { status, stdout, stderr } = vmscope(args, { ...options, env: { VMSCOPE_THREADS } });
    return { status, stdout, stderr };
  });
  // Not deepEqual: its account of a difference in megabytes of text takes minutes.
  for (const other of others)
    for (const part of ['status', 'stderr', 'stdout']) assert.ok(other[part] === one[part], `${part} of ${args.join(' ')}`);
  return one;
}

const costly = { threads: ['1', '3'] };
const numbered = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, i) => make(i)));
const tar = (files) => execute('tar', ['-c', '--sort=name', '.'], { cwd: folderOf(files), encoding: 'buffer' }).stdout;
const log = joined(linesOf('v8/node22-trace.log'));

test('every format, with saved runs, recordings, profiles and dumps among them', () => {
  const all = fixture('');
  assert.ok(JSON.parse(onAnyThreads(['summary', '--json', all]).stdout).streams.length > 100);
  assert.equal(onAnyThreads(['export', '--to', 'trace', all], costly).status, 0);
  assert.equal(onAnyThreads(['phases', '--json', all], costly).status, 0);
});

test('one large log, whose lines a second thread may parse ahead', () => {
  const own = (i) => `2026-03-03T10:00:00Z request ${i} took 12 ms\r\n`;
  const lines = v8Log(30000).split('\n').map((line, i) => (i % 3 ? '' : own(i)) + line);
  const { stdout } = onAnyThreads(['summary', '--json', folderOf({ 'gc.log': lines.join('\n') })]);
  assert.equal(JSON.parse(stdout).totals.pauses, 30000);
});

test('a report quotes the same lines', () => {
  const slow = (pid) => v8Log(60, { pid, change: (i) => (i === 30 + pid ? { pause: 700 + pid } : {}) });
  const folder = folderOf({ 'a.txt': 'no log\n', 'b.log': slow(1), 'c.log.gz': zlib.gzipSync(slow(2)), 'd.tar': tar({ 'gc.log': slow(3) }) });
  const { status, stdout } = onAnyThreads(['report', '-o', '-', folder, fixture('v8-heap'), fixture('v8-jit')]);
  assert.equal(status, 0);
  assert.match(stdout, /<html/);
});

test('archives, rotated sets, copies, a pipe and damaged files, with more warnings than are kept', () => {
  const lines = linesOf('v8/node22-trace.log'), packed = zlib.gzipSync(log);
  const rotated = { 'gc.log.2.gz': zlib.gzipSync(joined(lines.slice(0, 30))), 'gc.log.1': joined(lines.slice(25, 50)), 'gc.log': joined(lines.slice(50)) };
  const folder = folderOf({
    'a/backwards.log': joined(lines.toReversed()),
    'a/endless-line': 'x'.repeat(17 << 20),
    'a/jstat.txt': 'S0 S1 YGC YGCT FGC\n',
    'b/bundle.tgz': zlib.gzipSync(tar({ ...rotated, 'cut/gc.log.gz': packed.subarray(0, 900) })),
    'c/copy.log': log,
    'c/gc.log': log,
    ...numbered(110, (i) => [`pod-${i}/gc.log.gz`, packed.subarray(0, packed.length - 1 - i)]),
  });
  const { warnings } = JSON.parse(onAnyThreads(['summary', '--json', fixture('go'), '-', folder], { input: log }).stdout);
  assert.ok(warnings.length >= 100);
  for (const expected of [/backwards/, /endless-line.*passed over/, /jstat/, /copy\.log.*counted once/, /gc\.log\.1: its first/])
    assert.ok(warnings.some((warning) => expected.test(warning)), String(expected));
});

test('logs that must be held whole take turns', () => {
  const profile = `{"meta":{"interval":1,"product":"Firefox"},"threads":[]${' '.repeat(13 << 20)}}`;
  const folder = folderOf({ ...numbered(2, (i) => [`${i}/profile.json`, profile]), 'z.log': log });
  assert.equal(onAnyThreads([folder], costly).status, 0);
});

test('of several inputs that fail, the first is named', () => {
  const folder = folderOf({ a: log, b: 'x'.repeat(17 << 20), c: v8Log(40) });
  fs.copyFileSync(path.join(folder, 'b'), path.join(folder, 'd'));
  const { status, stderr } = onAnyThreads(['a', 'b', 'c', 'd'], { cwd: folder });
  assert.equal(status, 2);
  assert.match(stderr, /^vmscope: b: /);
});

test('a limit of the whole load is met in the same file', () => {
  const causes = (file) => joined(Array.from({ length: 25000 }, (_, i) =>
    `[${i}.000s][info][gc] GC(${i}) Pause Young (Cause ${file} ${i}) 9M->1M(64M) 1.000ms`));
  const { status, stderr } = onAnyThreads([folderOf(numbered(4, (i) => [`jvm-${i}.log`, causes(i)]))]);
  assert.equal(status, 2);
  assert.match(stderr, /jvm-2\.log: more than the limit of 65535 distinct/);
});

test('an archive expands too far at the same file', () => {
  const member = filtered('zstd', Buffer.alloc(30e6), '-1');
  const bundle = zlib.gzipSync(tar(numbered(12, (i) => [`${10 + i}/out.zst`, member])));
  const { status, stderr } = onAnyThreads([folderOf({ 'bundle.tgz': bundle })], costly);
  assert.equal(status, 2);
  assert.match(stderr, /18\/out\.zst: expands more than 500 times/);
});
