// `vmscope jit` on V8's traces and v8.log: the joins, and which patterns of deopts are findings.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { findingsIn, flat, functionIn, jit, jitJson, profile, textOf, v8Log } from '../jit-support.js';
import { fixture, scratch, scratchFile, vmscope } from '../support.js';

const fromLines = (lines, ...options) => jitJson(['-', ...options], { input: `${lines.flat(Infinity).join('\n')}\n` });

// Records of v8.log, for a function that starts on line 1 of its own script.
const created = (name, address, us = 0, mark = '*', script = `/app/${name}.js`) =>
  `code-creation,JS,13,${us},0x${address}00,200,${name} ${script}:1:11,0x5${Buffer.from(name).toString('hex').slice(0, 8)},${mark}`;
const deopt = (address, reason, { us = 0, at = '</app/f.js:2:3>', kind = 'deopt-eager', inlining = -1 } = {}) =>
  `code-deopt,${us},256,0x${address}00,${inlining},20,${kind},${at},${reason}`;
const rounds = (count, round) => Array.from({ length: count }, (_, i) => round(i + 1));
const loop = (count, reason, options = () => ({}), name = 'f') =>
  rounds(count, (i) => [created(name, i, options(i).us), deopt(i, reason, options(i))]);

test('counts every deopt, and warns only of what was planted', () => {
  for (const [name, deopts, warnings] of [
    ['node20-churn.mixed.txt', 10, ['warning deopt-loop read']],
    ['node26-shapes.ic.v8.log.gz', 8, ['warning megamorphic area', 'info deopt-loop area']],
    ['node20-inlined.v8.log.gz', 3, ['info deopt-loop total']],
    ['node26-healthy.trace.txt', 2, []],
    ['node20-names.verbose.txt', 9, []],
    ['node26-names.v8.log.gz', 13, []],
    ['node22-types.deopt-only.v8.log', 4, []],
    ['node20-tsc.trace.txt.gz', 205, []],
    ['node26-tsc.deopt-only.v8.log.gz', 470, []],
  ]) {
    const report = jitJson(v8Log(name));
    assert.deepEqual([report.deopts, findingsIn(report), report.warnings], [deopts, warnings, []], name);
  }
});

test('ranks by code thrown away, not by the deopts that unwind a recursion', () => {
  const report = jitJson(v8Log('node20-tsc.trace.txt.gz'));
  assert.deepEqual([report.discarded, report.functions[0].name], [181, 'bindWorker']);
  assert.equal(functionIn(report, 'bindChildren').discarded, 4);
  const text = jit(v8Log('node20-tsc.trace.txt.gz'), 'deopts', 'deopts bindWorker');
  assert.deepEqual(text.split('\n').filter((line) => line.length > 80), []);
});

test('reads awkward names in both formats', () => {
  for (const name of ['node20-names.verbose.txt', 'node26-names.v8.log.gz']) {
    const report = jitJson(v8Log(name));
    const firstExit = (f) => functionIn(report, f).compilations.flatMap((c) => c.exits)[0];
    assert.deepEqual(['名前', 'a, b>'].map((f) => firstExit(f).position), ['/app/names.js:3:32', '/app/names.js:8:29'], name);
  }
  const [{ name, position, compilations }] = fromLines([
    created('get a b', 1, 0, "o+'", 'C:\\\\my app\\\\caf\\xe9\\x2C.js'),
    deopt(1, 'wrong map', { at: '<C:\\\\my app\\\\caf\\xc3\\xa9\\x2C.js:2:3>' }),
  ]).functions;
  assert.deepEqual([name, position, compilations[0].kind, compilations[0].exits[0].position],
    ['get a b', 'C:\\my app\\café,.js:1:11', 'MaglevOSR', 'C:\\my app\\café,.js:2:3']);
});

test("shows a module's URL as its path", () => {
  const url = 'file:///my%20app/caf%C3%A9.mjs';
  const lines = [`script-source,1,${url},function f() {\\n  g()\\n}`, created('f', 1, 0, '*', url), deopt(1, 'hole', { at: `<${url}:2:3>` })];
  const [exit] = fromLines(lines).functions[0].compilations[0].exits;
  assert.deepEqual([exit.position, exit.code], ['/my app/café.mjs:2:3', 'g()']);
});

test('links an inlined culprit to the caller that lost its code', () => {
  const guessed = flat(jit(v8Log('node20-inlined.v8.log.gz'), 'deopts price'));
  assert.match(guessed, /total-1-TurboFan lost .* at \/app\/inlined.js:4:15, probably in price, inlined into total/);
  assert.match(flat(jit(v8Log('node26-inlined.verbose.txt'), 'deopts total')), /inlined.js:4:15 in price, inlined into total/);
  const listed = fromLines([
    created('inner', 7, 0, '~'), created('middle', 8, 0, '~'), created('f', 1),
    'code-source-info,0x100,9,0,50,C0O1,F1O20F0O30I0,S0x5696e6e65S0x56d696464',
    deopt(1, 'wrong map', { inlining: 1, at: '</app/x.js:2:3> inlined at </app/y.js:2:3> inlined at </app/f.js:2:3>' }),
  ]).functions[0].compilations[0].exits[0];
  assert.deepEqual([listed.inlined, listed.inlined_is_guess], ['inner', false]);
});

test('follows code that moves, and addresses that are used again', () => {
  const report = fromLines([created('f', 1), 'code-move,0x100,0x900', created('g', 1), deopt(9, 'overflow'), deopt(1, 'hole')]);
  assert.deepEqual(report.functions.map((f) => [f.name, f.reason]), [['f', 'overflow'], ['g', 'hole']]);
});

test('warns of one site only past what learning takes, and of drift', () => {
  assert.deepEqual([2, 5, 6].map((count) => findingsIn(fromLines(loop(count, 'wrong map')))),
    [[], ['info deopt-loop f'], ['warning deopt-loop f']]);
  const drift = fromLines(loop(5, 'not a Smi', (i) => ({ at: `</app/f.js:${i}:1>` })));
  assert.deepEqual([findingsIn(drift), drift.functions[0].pattern], [['warning deopt-loop f'], 'drift']);
});

test('takes new paths, changes of tier and rare losses as harmless', () => {
  assert.deepEqual(fromLines(loop(20, 'Insufficient type feedback for call', (i) => ({ at: `</app/f.js:${i}:1>` }))).findings, []);
  assert.equal(fromLines(loop(20, 'prepare for on stack replacement (OSR)')).discarded, 0);
  assert.deepEqual(findingsIn(fromLines(loop(9, 'wrong map', (i) => ({ us: i * 3600e6 })))), ['info deopt-loop f']);
});

test('counts one invalidation of many pieces of code once', () => {
  const report = fromLines([rounds(8, (i) => created('f', i)), rounds(8, (i) => deopt(i, 'code dependencies', { kind: 'dependency-change' }))]);
  assert.deepEqual([report.discarded, report.findings], [8, []]);
});

test('finds a long loop among the noise of a large program, and passes over a short one', () => {
  const noise = rounds(150, (i) => loop(1, 'wrong map', undefined, `n${i}`));
  assert.deepEqual([6, 12].map((count) => findingsIn(fromLines([noise, loop(count, 'wrong map')]))), [[], ['warning deopt-loop f']]);
});

test("finds megamorphic sites only in the program's own optimized code, and not in tables of names", () => {
  const misses = (type, states) => [...states].slice(1).map((state, i) => `${type},0x110,1,2,3,${states[i]},${state},0xa${i},k,,`);
  const shapes = misses('LoadIC', '01PPPN');
  assert.deepEqual(findingsIn(fromLines([created('f', 1), shapes])), ['warning megamorphic f']);
  assert.deepEqual(fromLines([created('f', 1, 0, '~'), shapes]).findings, []);
  assert.deepEqual(fromLines([created('f', 1), misses('KeyedStoreIC', '01NNNNNN')]).findings, []);
  const internal = [created('f', 1, 0, '*', 'node:events'), shapes];
  assert.deepEqual([fromLines(internal).findings.length, fromLines(internal, '--internals').findings.length], [0, 1]);
});

test('shows source from the log, or from a folder, but from no other kind of file', () => {
  const text = jit([v8Log('node26-shapes.ic.v8.log.gz'), '--source-root', fixture('v8-jit/workloads')], 'findings', 'source shapes.js:3', 'p area');
  assert.match(text, /^ {6}return s\.w \* s\.h;\n {15}\^$/m);
  assert.match(text, /3 {2}function area\(s\) \{\n.*\n +5 {2}\}\n/);
  assert.match(flat(text), /shapes.js:4:18 load h megamorphic 6/);
  const code = (...lines) => fromLines(lines).functions[0].compilations[0].exits[0].code;
  assert.equal(code('script-source,1,/app/f.js,function f() {\\n  g(a\\x2C b)\\n}', loop(1, 'hole')), 'g(a, b)');
  const naming = (name) => loop(1, 'hole', () => ({ at: `<${scratchFile(name, 'secret')}:1:1>` }));
  assert.deepEqual([code(naming('a.js')), code(naming('id_rsa'))], ['secret', null]);
});

test('reads a trace however it was shipped', () => {
  const file = v8Log('node20-churn.mixed.txt');
  const clean = jitJson(file).functions;
  const lines = textOf(file).trimEnd().split('\n');
  for (const form of [(line) => `${line}\r`, (line) => `web-1  | ${line}`, (line) => `50% [done]${line}`,
    (line) => JSON.stringify({ log: `${line}\n`, stream: 'stdout', time: '2026-01-05T10:00:00.0Z' })]) {
    assert.deepEqual(fromLines(lines.map(form)).functions, clean);
  }
});

test('reports a damaged record by its line, and reads the one that ran into it', () => {
  const report = jitJson(v8Log('node26-inlined.verbose.txt'));
  assert.equal(report.deopts, 8);
  assert.match(report.warnings.join('|'), /^[^|]*verbose.txt:109: .* cut short[^|]*$/);
});

test("reads a folder's logs, counting nothing twice", () => {
  const folder = scratch();
  for (const name of ['isolate-1-v8.log', 'isolate-2-v8.log']) fs.writeFileSync(path.join(folder, name), textOf(v8Log('node26-shapes.ic.v8.log.gz')));
  fs.copyFileSync(v8Log('node20-shapes.trace.txt'), path.join(folder, 'stdout.txt'));
  const report = jitJson(folder);
  assert.deepEqual([report.deopts, report.inputs.length, report.functions[1].id], [16, 2, 'area@2']);
  assert.equal(report.findings.filter((f) => f.id === 'megamorphic').length, 1);
  assert.match(vmscope(['jit', folder, profile('tiers')]).stderr, /one engine's files at a time/);
});

test('says what a log cannot show', () => {
  assert.match(jit(v8Log('node22-types.deopt-only.v8.log'), 'deopts'), /add --log-code/);
  const result = vmscope(['jit', v8Log('node20-shapes.trace.txt'), '-c', 'bytecode area']);
  assert.deepEqual([result.status, /no bytecode/.test(result.stderr)], [2, true]);
});
