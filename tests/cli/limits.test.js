// Input that no real log holds gets a clear refusal or a right answer, under a cap on memory and CPU time.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import zlib from 'node:zlib';
import { execute, fixture, program, scratch, scratchFile } from '../support.js';

// AddressSanitizer reserves terabytes of address space, so there it caps itself.
const isSanitized = execute('ldd', [program]).stdout.includes('libasan');
const caps = `ulimit -t 60; ${isSanitized ? 'export ASAN_OPTIONS=hard_rss_limit_mb=1500' : 'ulimit -v 1500000'};`;

// `script` has the program as "$0" and the arguments as "$@".
const capped = (script, ...args) => execute('sh', ['-c', `${caps} ${script}`, program, ...args]);
const summarise = (content) => capped('"$0" summary --json "$1"', scratchFile('gc.log', content));
const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join('');
const record = (pid, ms, { pause = '1.00', size = '9.0', cause = 'task' } = {}) =>
  `[${pid}:0xa] ${ms} ms: Scavenge ${size} (12.0) -> 5.0 (12.0) MB, ${pause} / 0.00 ms ${cause};\n`;

function assertRefused({ status, stdout, stderr }, message) {
  assert.deepEqual([status, stdout], [2, ''], stderr);
  assert.match(stderr, message);
}

test('a decompression bomb', () => {
  const member = zlib.gzipSync(`${'x'.repeat(99_999)}\n`.repeat(100));
  assertRefused(summarise(Buffer.concat(Array(1000).fill(member))), /expands more than 500 times/);
});

test('a line of 1 GB', () => {
  for (const command of ['summary', 'jit', 'watch']) {
    assertRefused(capped(`yes | tr -d '\\n' | head -c 1000000000 | "$0" ${command} -`), /line 1 is longer than the limit of 16 MB/);
  }
});

test('a million streams', () => {
  assertRefused(summarise(lines(1e6, (i) => record(i, 5))), /limit of 100000 streams/);
  assertRefused(summarise(lines(2e5, (i) => `c${i} | ${record(1, 5)}`)), /limit of 100000 streams/);
});

test('a clock that runs backwards', () => {
  const { totals, streams } = JSON.parse(summarise(lines(50, (i) => record(1, 1000 - i))).stdout);
  assert.deepEqual([totals.pauses, streams.length], [50, 50]);
  assertRefused(summarise(lines(2e5, (i) => record(1, 1e6 - i))), /restarts of the clock/);
});

test('endless distinct names', () => {
  assertRefused(summarise(lines(70_000, (i) => record(1, i, { cause: `why ${i}` }))), /limit of 65535 distinct/);
});

test('deeply nested JSON', () => {
  const deep = '['.repeat(100_000) + ']'.repeat(100_000);
  const firefox = `{"meta":{"version":34,"startTime":1,"stackwalk":0},"libs":[],"threads":${deep}}`;
  assertRefused(summarise(firefox), /nested too deeply/);
  assertRefused(capped('"$0" jit "$1"', scratchFile('p.json', `{"bytecodes":${deep}}`)), /nested too deeply/);
  assert.equal(JSON.parse(summarise(`{"log":${deep}}\n${record(1, 5)}`).stdout).totals.pauses, 1);
});

test('absurd numbers', () => {
  const huge = '9'.repeat(30);
  const log = record(1, 5) + record(1, 6, { pause: `${huge}.0` }) + record(1, 7, { pause: '99999999999.0' })
    + record(1, 8, { size: huge }) + record(1, huge) + record(1, 9);
  const { totals } = JSON.parse(summarise(log).stdout);
  assert.deepEqual([totals.pauses, totals.pause_total_ms, totals.damaged_records], [2, 2, 4]);
});

const writers = [['report'], ['plot'], ['export', '--to', 'trace']];

test('a write that fails leaves the old file whole', () => {
  for (const command of writers) {
    const old = scratchFile('out.svg', 'old');
    const { status, stderr } = capped('ulimit -f 4; "$0" "$@"', ...command, '-o', old, fixture('v8/node22-nvp.log'));
    assert.equal(status, 2);
    assert.match(stderr, /cannot write .*out\.svg: File too large/);
    assert.deepEqual(fs.readdirSync(path.dirname(old)), ['out.svg']);
    assert.equal(fs.readFileSync(old, 'utf8'), 'old');
  }
});

test('an interrupt while writing leaves the old file whole', async () => {
  const folder = scratch();
  const old = path.join(folder, 'out.json');
  fs.writeFileSync(old, 'old');
  const watcher = fs.watch(folder);
  const child = spawn(program, ['export', '--to', 'trace', '-o', old, scratchFile('gc.log', lines(5e5, (i) => record(1, 2 * i)))]);
  await once(watcher, 'change');
  watcher.close();
  child.kill('SIGINT');
  const [, signal] = await once(child, 'exit');
  assert.deepEqual(fs.readdirSync(folder), ['out.json']);
  // On a busy machine it may have finished first; the file is then the whole new one.
  const content = fs.readFileSync(old, 'utf8');
  assert.ok(content === 'old' ? signal === 'SIGINT' : JSON.parse(content).traceEvents.length > 5e5);
});
