// Runs the machine's java under each collector, and holds what vmscope reads against the JVM's own counters
// and against a second, plainer log of the same run.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { assertNear, execute, fixture, scratch, summary } from '../support.js';

const QUICK = ['-XX:TieredStopAtLevel=1', '-XX:-UsePerfData'];
const classes = scratch();
const compiled = execute('javac', [...QUICK.map((flag) => `-J${flag}`), '-d', classes, fixture('jvm/Load.java')]);
assert.equal(compiled.status, 0, compiled.stderr);

// Writes the same run to a file for each of `logs`: -Xlog's selection, and its decorators.
function run(collector, logs, args) {
  const folder = scratch();
  const files = logs.map((_, i) => path.join(folder, `log${i}`));
  const { stdout, stderr, status } = execute('java', [
    ...QUICK, `-XX:+Use${collector}GC`, '-Xms48m', '-Xmx48m', '-cp', classes,
    ...logs.map(([what, decorators], i) => `-Xlog:${what}:file=${files[i]}:${decorators}`), 'Load', ...args,
  ]);
  assert.equal(status, 0, stdout + stderr);
  const counters = [...stdout.matchAll(/; ([^=]+)=(\d+)\//g)].map(([, name, count]) => ({ name, count: Number(count) }));
  return { files, counters };
}

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

const LOGS = [
  ['gc,gc+phases', 'none'],
  ['gc*,safepoint', 'uptime,level,tags'],
  ['gc*,gc+phases=debug,gc+age=trace', 'time,uptimenanos,hostname,pid,tid'],
  ['gc*=debug', 'timemillis,tags'],
];

for (const [collector, name, counted, pausesInCycle] of [
  ['Serial', /^Serial$/, /./, 1],
  ['Parallel', /^Parallel$/, /./, 1],
  ['G1', /^G1$/, /Generation/, 1],
  ['Z', /ZGC$/, /Pauses/, 8],
  ['Shenandoah', /^Shenandoah$/, /Pauses/, 4],
]) {
  test(`${collector}: every form of the log gives the JVM's own count`, () => {
    const { files, counters } = run(collector, LOGS, ['sysgc', '30', '3000', '2', '8', '15']);
    const plain = fs.readFileSync(files[0], 'utf8');
    const pauses = [...plain.matchAll(/^GC\(\d+\) (?:\w: )?Pause (.*) ([\d.]+)ms$/gm)];
    const ids = new Set(plain.match(/^GC\(\d+\)/gm));
    const ownCount = sum(counters.filter((bean) => counted.test(bean.name)).map((bean) => bean.count));
    assert.ok(ownCount >= 4);

    for (const file of files) {
      const { totals, streams, warnings } = summary(file);
      assert.deepEqual(warnings, []);
      assert.equal(streams.length, 1);
      assert.match(streams[0].collector, name);
      assert.equal(totals.collections, ids.size);
      assert.equal(totals.pauses, pauses.length);
      assertNear(totals.pause_total_ms, sum(pauses.map((match) => Number(match[2]))), 0.001);

      // G1's counters leave out its marking pauses. All are read before exit, when one more cycle may run.
      const marking = collector === 'G1' ? streams[0].kinds.major?.pauses ?? 0 : 0;
      const late = totals.pauses - marking - ownCount;
      assert.ok(late >= 0 && late <= pausesInCycle, `${totals.pauses} pauses against the JVM's ${ownCount}`);
      const explicit = streams[0].causes.filter((row) => row.cause === 'System.gc()');
      assert.ok(sum(explicit.map((row) => row.collections)) >= 2);
    }
  });
}

test('a program that dies of a leak says so on the output that it shares with the log', () => {
  const source = path.join(scratch(), 'Leak.java');
  fs.writeFileSync(source, `public class Leak { static java.util.List<byte[]> kept = new java.util.ArrayList<>();
    public static void main(String[] a) { for (;;) kept.add(new byte[50000]); } }`);
  const { stdout } = execute('java', [...QUICK, '-XX:+UseG1GC', '-Xmx48m', '-XX:+ExitOnOutOfMemoryError', '-Xlog:gc', source]);
  const { findings, warnings } = summary('-', { input: stdout });
  assert.deepEqual(warnings, []);
  assert.ok(findings.some((finding) => finding.id === 'out-of-memory'));
});
