// Mono's binary protocol from the command line: kinds of pause, rotated sets and pipes.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { assertNear, fixture, scratch, scratchFile, summary, vmscope } from '../support.js';

const KINDS = ['nursery', 'start', 'update', 'finish', 'full', 'finish+full', 'overflow', 'other'];

const mono = (name) => fixture(`mono/${name}`);
const bytes = (name) => fs.readFileSync(mono(name));

// A name that ends in .* is a rotated set.
const piecesOf = (name) => fs.readdirSync(mono('')).filter((file) =>
  (name.endsWith('*') ? file.startsWith(name.slice(0, -1)) : file === name)).map(mono);

function pausesByKind({ streams }) {
  assert.equal(streams.length, 1);
  const count = (kind) => streams[0].causes.filter(({ title }) => title === kind).reduce((sum, c) => sum + c.pauses, 0);
  return Object.fromEntries(KINDS.map((kind) => [kind, count(kind)]));
}

test('each pause is classed by what happened in it', () => {
  const [header, ...rows] = fs.readFileSync(mono('kinds.tsv'), 'utf8').trim().split('\n').map((row) => row.split('\t'));
  for (const cells of rows) {
    const row = Object.fromEntries(header.map((key, i) => [key, cells[i]]));
    const result = summary(piecesOf(row.file));
    assert.deepEqual(pausesByKind(result), Object.fromEntries(KINDS.map((kind) => [kind, Number(row[kind])])), row.file);
    assert.equal(result.warnings.length, Number(row.open_pause), row.file);
  }
});

test('the text log of a run has the same pauses, less the last stop, which collects nothing', () => {
  for (const run of ['m68-interrupt', 'm68-oom', 'm68-los', 'm68-pinned', 'm48-threads']) {
    const binary = summary(mono(`${run}.binprot`));
    const text = summary(mono(`${run}.log`));
    assert.deepEqual(pausesByKind(text), { ...pausesByKind(binary), other: 0 }, run);
    assert.equal(text.totals.collections, binary.totals.collections, run);
  }
});

test('a pause that is split between two pieces counts once', () => {
  const pieces = piecesOf('m68-rotate-two.binprot.*');
  const joined = scratchFile('joined', Buffer.concat(pieces.map((piece) => fs.readFileSync(piece))));
  for (const files of [pieces, [...pieces].reverse(), [joined]]) {
    const { totals } = summary(files);
    assert.deepEqual([totals.pauses, totals.collections], [54, 53]);
    assertNear(totals.pause_total_ms, 1602.999);
  }
});

test('no pause is made up across a missing piece', () => {
  const folder = scratch();
  fs.writeFileSync(path.join(folder, 'gc.0'), bytes('m68-rotate-two.binprot.0'));
  fs.writeFileSync(path.join(folder, 'gc.2'), bytes('m68-rotate.binprot.2'));
  const { totals, streams, warnings } = summary(folder);
  assert.deepEqual(streams.map(({ pauses }) => pauses), [33, 34]);
  assert.equal(totals.collections, 34 + 35);
  assertNear(totals.pause_max_ms, 82.719);
  assert.match(warnings.join('\n'), /collections are missing/);
});

test('a pipe reads as a file does, with or without a header', () => {
  for (const name of ['m68-interrupt.binprot', 'm68-i386-conc.binprot', 'm48-rotate.binprot.2']) {
    assert.deepEqual(summary('-', { input: bytes(name) }).totals, summary(mono(name)).totals, name);
  }
});

test('a file that cannot be read says why', () => {
  const newer = bytes('m68-oom.binprot');
  newer[9] = 3;
  for (const [args, input, reason] of [
    [[], newer, /byte 0: SGen protocol version 3 is unknown/],
    [[], bytes('m68-oom.binprot').subarray(0, 21), /ends before its first collection/],
    [['--format', 'sgen-binary'], Buffer.alloc(4096), /no SGen header/],
  ]) {
    const result = vmscope(['summary', ...args, '-'], { input });
    assert.equal(result.status, 2);
    assert.match(result.stderr.replace(/\s+/g, ' '), reason);
  }
});

test('a damaged first line is reported like any other', () => {
  for (const [name, length] of [
    ['mono/m68-oom.log', 40], ['mono/m68-oom.pause-times', 15], ['jsc/jsc-explicit.log', 10], ['jsc/phases/short.txt', 50],
  ]) {
    const text = fs.readFileSync(fixture(name), 'utf8');
    assert.match(summary('-', { input: `${text.slice(0, length)}\n${text}` }).warnings[0], /:1: .*cut short/, name);
  }
});

test('several runtimes in one file are separate streams', () => {
  const lines = ['mono/m68-oom.log', 'mono/m68-oom.pause-times', 'jsc/bun-verbose.log', 'jsc/phases/short.txt']
    .map((name) => fs.readFileSync(fixture(name), 'utf8').split('\n'));
  const mixed = lines[2].flatMap((_, i) => lines.map((log) => log[i] ?? '')).join('\n');
  const found = summary('-', { input: mixed }).streams.map(({ format, pauses }) => [format, pauses]);
  assert.deepEqual(Object.fromEntries(found),
    { 'sgen-log': 20, 'sgen-pause-times': 21, 'jsc-loggc': 40, 'jsc-phases': 127 });
});
