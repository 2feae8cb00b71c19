// Runs Mono and holds what vmscope reads against the counts that the program itself prints.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { assertNear, execute, fixture, scratch, summary } from '../support.js';

const app = path.join(scratch(), 'Load.exe');
const compiled = execute('mcs', ['-optimize', `-out:${app}`, fixture('mono/Load.cs')]);
assert.equal(compiled.status, 0, compiled.stderr);

function run(args, env = {}, protocolLimit = '') {
  const folder = scratch();
  const protocol = path.join(folder, 'gc.binprot');
  const { stdout, stderr, status } = execute('mono', [app, ...args], {
    env: { MONO_LOG_LEVEL: 'debug', MONO_LOG_MASK: 'gc', MONO_GC_DEBUG: `binary-protocol=${protocol}${protocolLimit}`, ...env },
  });
  assert.equal(status, 0, stderr);
  const [, minors, majors] = /CollectionCount gen0=(\d+) gen1=(\d+)/.exec(stdout).map(Number);
  return { folder, log: stdout, minors, majors: majors + 1 }; // One more runs at exit.
}

const collectionsOf = (stream, kind) => stream.kinds[kind]?.collections ?? 0;
const pausesFor = (stream, cause) => stream.causes.filter((c) => c.cause === cause).reduce((sum, c) => sum + c.pauses, 0);

for (const [name, args, env] of [
  ['the concurrent collector, cut short by GC.Collect()', ['interrupt', '90'], {}],
  ['the serial collector, with headers', ['steady', '50'], { MONO_GC_PARAMS: 'major=marksweep', MONO_LOG_HEADER: '1' }],
  ['large objects', ['los', '300'], {}],
]) {
  test(`both logs agree with GC.CollectionCount: ${name}`, () => {
    const { folder, log, minors, majors } = run(args, env);
    const results = [summary(folder), summary('-', { input: log })];
    const [binary, text] = results.map(({ streams, warnings }) => {
      assert.deepEqual(warnings, []);
      assert.equal(streams.length, 1);
      assert.equal(collectionsOf(streams[0], 'young'), minors);
      assert.equal(collectionsOf(streams[0], 'major') + collectionsOf(streams[0], 'full'), majors);
      return streams[0];
    });
    assert.equal(text.pauses, binary.pauses - 1);
    // Mono times `stw` inside the protocol's interval, and rounds it to 0.01 ms.
    assert.ok(text.pause_ms.total <= binary.pause_ms.total + 0.005 * text.pauses);
    assertNear(text.pause_ms.max, Math.max(...[...log.matchAll(/stw ([\d.]+)ms/g)].map((match) => Number(match[1]))));
  });
}

test('the requests that the program made are counted, and the one at exit is not', () => {
  const { folder, log } = run(['explicit', '28']); // Collects in rounds 4, 9, 14, 19 and 24.
  for (const { streams } of [summary(folder), summary('-', { input: log })]) {
    assert.equal(pausesFor(streams[0], 'user request'), 5);
  }
});

test('what rotation leaves is read with no header', () => {
  const { folder, log } = run(['tiny', '30'], { MONO_GC_PARAMS: 'nursery-size=512k' }, ':4k');
  assert.ok(!fs.readdirSync(folder).includes('gc.binprot.0'));
  const { streams, warnings } = summary(folder);
  assert.deepEqual(warnings, []);
  assert.equal(streams.length, 1);
  assert.ok(streams[0].pauses >= 10 && streams[0].pauses < summary('-', { input: log }).totals.pauses);
});
