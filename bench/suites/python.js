// What recording costs a Python program that collects often, and how fast its log is read.
import fs from 'node:fs';
import path from 'node:path';
import { execute, fixture, growLog, program, report, reportSummary } from '../support.js';

const load = fixture('python/load.py');

// Each does next to nothing but allocate, so no real program collects more often for the work that it does.
const loads = { 'garbage in cycles': ['churn', '2000000'], 'a growing live set': ['build', '200000'] };

/**
 * The instructions that Python runs outside the kernel, start-up included.
 * @param {string[]} prefix
 * @param {string[]} command
 * @param {string} scratch
 */
function instructions(prefix, command, scratch) {
  const counts = path.join(scratch, 'cachegrind.out');
  execute([...prefix, 'valgrind', '--tool=cachegrind', '--cache-sim=no', `--cachegrind-out-file=${counts}`, ...command],
    { env: { ...process.env, PYTHONHASHSEED: '0' } });
  return Number(/^summary: (\d+)/m.exec(fs.readFileSync(counts, 'utf8'))?.[1]);
}

/** @param {import('../support.js').Bench} bench */
export function run({ scale, scratch }) {
  const [python, version] = execute(['python3', '-c', 'import sys; print(sys.executable); print(sys.version.split()[0])']).stdout.split('\n');
  for (const [name, words] of Object.entries(loads)) {
    const command = [python, load, ...words], saved = path.join(scratch, words[0]);
    const bare = instructions([], command, scratch);
    const recorded = instructions([program, 'run', '--save', saved, '--'], command, scratch);
    const { collections } = JSON.parse(execute([program, 'summary', '--json', saved]).stdout).totals;
    report(`${version}, ${name}`, (100 * (recorded - bare)) / bare, '% more', { atMost: 2 });
    report('  for each collection', (recorded - bare) / collections, 'instructions');
  }

  const lines = fs.readFileSync(fixture('python/3.11-churn.log'), 'utf8').split('\n').filter((line) => line.includes(' n=') && !line.includes('=exit'));
  const file = path.join(scratch, 'python.log');
  const copies = growLog(`${lines.join('\n')}\n`, [/(?<= n=)\d+/g, /(?<= at_ns=)\d+/g], scale * 100e6, file, lines.length);
  reportSummary('reading its log', file, copies * lines.length);
}
