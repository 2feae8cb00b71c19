// Has the machine's java dump its heap, and holds the counts and sizes against the JVM's own histogram.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { assertNear, execute, fixture, output, scratch, scratchFile, summary, vmscope } from '../support.js';
import { heapTotals } from './heap-totals.js';

const QUICK = ['-XX:TieredStopAtLevel=1', '-XX:-UsePerfData'];
const classes = scratch();
const compiled = execute('javac', [...QUICK.map((flag) => `-J${flag}`), '-d', classes, fixture('hprof/Hoard.java'), fixture('hprof/Hoarder.java')]);
assert.equal(compiled.status, 0, compiled.stderr);

function dump(flags) {
  const file = path.join(scratch(), 'heap.hprof');
  const { status, stdout, stderr } = execute('java', [...QUICK, '-Xmx128m', ...flags, '-cp', classes, 'Hoard', file]);
  assert.equal(status, 0, stdout + stderr);
  const rows = [...stdout.matchAll(/^ *\d+: +(\d+) +(\d+) +(\S+)/gm)];
  return { file, histogram: new Map(rows.map(([, objects, bytes, name]) => [name, { objects: +objects, bytes: +bytes }])) };
}

const EXACT = { 'Hoard.Session': 'Hoard$Session', 'Hoard.Row': 'Hoard$Row', 'Hoard.Cell': 'Hoard$Cell', 'Hoard.Cell[]': '[LHoard$Cell;' };
// The program goes on between the two, and makes a few more of these.
const CLOSE = { 'short[]': '[S', 'double[]': '[D', 'HashMap.Node': 'java.util.HashMap$Node', 'LinkedList.Node': 'java.util.LinkedList$Node' };

for (const flags of [
  ['-XX:+UseG1GC'],
  ['-XX:+UseSerialGC', '-XX:-UseCompressedOops', '-XX:-UseCompressedClassPointers'],
  ['-XX:+UseParallelGC', '-XX:ObjectAlignmentInBytes=16'],
  ['-XX:+UseZGC'],
]) {
  test(`sizes are the JVM's own under ${flags.join(' ')}`, () => {
    const { file, histogram } = dump(flags);
    const { types, warnings } = heapTotals(file);
    const named = (name) => types.find((type) => type.name === name);
    assert.deepEqual(warnings, []);
    for (const [name, jvms] of Object.entries(EXACT)) assert.deepEqual(named(name), { name, ...histogram.get(jvms) });
    for (const [name, jvms] of Object.entries(CLOSE)) assertNear(named(name).bytes / histogram.get(jvms).bytes, 1, 0.01);
    assertNear(named('native memory').bytes, 3 << 20, 16384);

    const total = (rows) => rows.reduce((sum, row) => sum + row.bytes, 0);
    assertNear((total(types) - named('native memory').bytes) / total([...histogram.values()]), 1, 0.03);
  });
}

test('each leak is named with its shape and its line, and so is running out', () => {
  const [early, last] = ['early.hprof', 'last.hprof'].map((name) => path.join(scratch(), name));
  execute('java', [...QUICK, '-Xmx32m', '-XX:+UseSerialGC', '-XX:+HeapDumpOnOutOfMemoryError', '-XX:+ExitOnOutOfMemoryError',
    `-XX:HeapDumpPath=${last}`, '-cp', classes, 'Hoarder', early]);
  const heap = (...files) => JSON.parse(output(['heap', '--json', '--source-root', fixture('hprof'), ...files]));
  assert.deepEqual(heap(last, early).growing.map(({ held_by: holder, shape, store }) => [holder.split(' ')[0], shape, store?.line]), [
    ['Hoarder.carts', 'map', 15], ['Hoarder.trail', 'thread-local', 16],
    ['Hoarder.timers.workQueue', 'timers', undefined], ['Hoarder.unsent', 'backlog', 19],
  ]);
  assert.deepEqual([early, last].map((file) => heap(file).findings[0].id), ['large-holder', 'out-of-memory']);
  // Another process's dump does not hide it.
  const other = fixture('v8-heap/small.heapsnapshot');
  for (const files of [[last, other], [other, last]]) assert.equal(heap(...files).verdict.headline, 'The program ran out of memory.');
});

test('a field keeps its name when memory runs out in a method that has the map as a local variable', () => {
  const source = scratchFile('Shop.java', `class Shop {
    final java.util.Map<Integer, byte[]> carts = new java.util.HashMap<>();
    static void fill(java.util.Map<Integer, byte[]> map, int depth) {
      if (depth > 0) fill(map, depth - 1);
      else while (true) map.put(map.size(), new byte[100000]);
    }
    public static void main(String[] a) { Shop shop = new Shop(); fill(shop.carts, 500); System.out.println(shop); }
  }`);
  const dumped = path.join(scratch(), 'last.hprof');
  execute('java', [...QUICK, '-Xmx48m', '-XX:+UseSerialGC', '-XX:+HeapDumpOnOutOfMemoryError', `-XX:HeapDumpPath=${dumped}`, source]);
  assert.equal(JSON.parse(output(['heap', '--json', dumped])).retained[0].held_by, 'Shop.carts (HashMap)');
});

test('a dump written on running out of memory gives its log that finding', () => {
  const source = scratchFile('Greedy.java', 'class Greedy { public static void main(String[] a) { System.gc(); System.out.println(new byte[200 << 20]); } }');
  const [log, dumped] = ['gc.log', 'last.hprof'].map((name) => path.join(scratch(), name));
  execute('java', [...QUICK, '-Xmx64m', '-XX:+UseSerialGC', `-Xlog:gc:file=${log}`, '-XX:+HeapDumpOnOutOfMemoryError', `-XX:HeapDumpPath=${dumped}`, source]);
  const { verdict, findings: [death] } = summary([log, dumped]);
  assert.deepEqual([verdict.headline, death.id, death.severity], ['The process ran out of memory.', 'out-of-memory', 'critical']);
  assert.equal(vmscope(['check', log, dumped, '--fail-on', 'out-of-memory']).status, 1);
  // With two JVMs it may be either's, and neither is cleared.
  const other = scratchFile('other.log', fs.readFileSync(fixture('saved-run/version-1-with-heap/jvm-4917.log')));
  const third = fixture('saved-run/version-1-of-runtimes.tar.xz/jvm-error/jvm-9122.log');
  assert.match(summary([log, other, third, dumped]).verdict.detail, /A heap dump was written on running out of memory/);
});
