// What the benchmark's suites share: timing commands, growing logs, and printing rows.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = path.dirname(path.dirname(fileURLToPath(import.meta.url)));
export const build = path.resolve(process.env.VMSCOPE_BUILD ?? path.join(root, 'build'));
export const program = path.join(build, 'vmscope');

/**
 * What a suite's `run` is given.
 * @typedef {object} Bench
 * @property {number} scale 1 for the usual sizes, 10 for ten times them
 * @property {string} scratch an empty folder, removed afterwards
 */

/** @param {string} name a path under tests/fixtures */
export const fixture = (name) => path.join(root, 'tests/fixtures', name);

/**
 * Runs a command that must succeed.
 * @param {string[]} command
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 * @returns {{stdout: string, stderr: string}}
 */
export function execute([name, ...args], options = {}) {
  const result = spawnSync(name, args, { maxBuffer: 1 << 29, ...options });
  if (result.status !== 0) throw new Error(`${name} failed: ${result.error ?? result.stderr}`);
  return { stdout: String(result.stdout), stderr: String(result.stderr) };
}

/**
 * The best wall time of each command, in seconds. They take turns, so that they meet the same noise.
 * @param {string[][]} commands
 * @param {number} [rounds]
 * @returns {number[]}
 */
export function race(commands, rounds = 5) {
  const best = commands.map(() => Infinity);
  for (let round = 0; round < rounds; round++) {
    commands.forEach((command, i) => {
      const began = performance.now();
      execute(command, { stdio: ['ignore', 'ignore', 'pipe'] });
      best[i] = Math.min(best[i], (performance.now() - began) / 1000);
    });
  }
  return best;
}

/**
 * @param {string[]} command
 * @returns {number} its peak resident memory in MB
 */
export function peakMegabytes(command) {
  const { stderr } = execute(['time', '-f%M', ...command], { stdio: ['ignore', 'ignore', 'pipe'] });
  return Number(stderr.trim().split('\n').pop()) / 1024;
}

/**
 * Writes copies of a log until the file is large enough, moving its clock and ids on in each copy.
 * @param {string} text the log
 * @param {RegExp[]} counters global patterns, each matching whole numbers that must keep rising
 * @param {number} bytes
 * @param {string} file
 * @param {number} [firstStep] what the first counter gains in a copy, if it is a count that must have no gap
 * @returns {number} the number of copies
 */
export function growLog(text, counters, bytes, file, firstStep) {
  const spots = counters.flatMap((counter, i) => {
    const matches = [...text.matchAll(counter)];
    const step = !i && firstStep ? firstStep : 1 + Math.max(...matches.map((match) => Number(match[0])));
    return matches.map((match) => ({ at: match.index, digits: match[0], step }));
  }).sort((a, b) => a.at - b.at);
  const out = fs.openSync(file, 'w');
  let copies = 0;
  for (let written = 0; written < bytes; copies++) {
    let copy = '';
    let done = 0;
    for (const { at, digits, step } of spots) {
      copy += text.slice(done, at) + String(Number(digits) + copies * step).padStart(digits.length);
      done = at + digits.length;
    }
    written += fs.writeSync(out, copy + text.slice(done));
  }
  fs.closeSync(out);
  return copies;
}

/**
 * Prints one measurement, and whether it meets its target.
 * @param {string} name
 * @param {number} value
 * @param {string} unit
 * @param {{atMost?: number, atLeast?: number}} [target]
 */
export function report(name, value, unit, { atMost, atLeast } = {}) {
  const met = value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity);
  const limit = atMost ?? atLeast;
  const verdict = limit === undefined ? ''
    : `target ${atMost === undefined ? '>=' : '<='} ${Number(limit.toPrecision(3))}${met ? '' : '  MISSED'}`;
  const figure = value.toFixed(value >= 100 ? 0 : value >= 10 ? 1 : 2);
  console.log(`  ${name.padEnd(40)} ${figure.padStart(7)} ${unit.padEnd(14)} ${verdict}`.trimEnd());
}

/**
 * Weighs a summary against the bound in docs/performance.md. It counts only the pauses among the records, which is stricter.
 * @param {string} name
 * @param {string} input
 * @param {number} threads
 */
export function reportMemory(name, input, threads) {
  // The JSON of a great many streams is too long for a string, so only the total of pauses and a line for each stream are kept.
  const script = 'set -o pipefail; command time -f%M "$0" summary --json "$1" | grep -E \'^( {4}"pauses"| {6}"runtime")\'';
  const { stdout, stderr } = execute(['bash', '-c', script, program, input], { env: { ...process.env, VMSCOPE_THREADS: String(threads) } });
  const [pauses, ...streams] = stdout.trimEnd().split('\n');
  const bytes = 256 * Number(/\d+/.exec(pauses)) + 16384 * streams.length;
  report(`${name}: memory`, Number(stderr.trim().split('\n').pop()) / 1024, 'MB', { atMost: 16 + 16 * threads + bytes / 2 ** 20 });
}

/**
 * Times a full summary of a log beside `wc -l`, and weighs it.
 * @param {string} name
 * @param {string} file
 * @param {number} pauses how many the summary must find
 * @param {number} [timesWc] the target, if it is stricter than that of every text format
 * @returns {number} the summary's seconds
 */
export function reportSummary(name, file, pauses, timesWc = 10) {
  const command = [program, 'summary', '--json', file];
  const found = JSON.parse(execute(command).stdout).totals.pauses;
  if (found !== pauses) throw new Error(`${name}: found ${found} pauses, not ${pauses}`);
  const [ours, wc] = race([command, ['wc', '-l', file]]);
  report(`${name}: time`, ours / wc, 'x wc -l', { atMost: timesWc });
  report(`${name}: speed`, fs.statSync(file).size / 1e6 / ours, 'MB/s');
  reportMemory(name, file, 2);
  return ours;
}

/**
 * Times `vmscope heap` once on a made-up dump, and once on one ten times as large. One run is noisy, so it counts CPU time.
 * @param {Bench} bench
 * @param {(file: string, sessions: number) => void} write
 * @param {number} sessions in the smaller
 * @param {string} holder what must be blamed
 */
export function reportDumps({ scale, scratch }, write, sessions, holder) {
  const file = path.join(scratch, 'made-up');
  const secondsPerByte = [1, 10].map((times) => {
    write(file, Math.round(times * sessions * scale));
    const bytes = fs.statSync(file).size;
    const name = `dump of ${Math.round(bytes / 2 ** 20)} MB`;
    const { stdout, stderr } = execute(['time', '-f%U %S %M', program, 'heap', '--json', file]);
    const [user, system, kilobytes] = stderr.trim().split(' ').map(Number), seconds = user + system;
    const blamed = JSON.parse(stdout).retained[0].held_by;
    if (blamed !== holder) throw new Error(`${name}: blamed ${blamed}`);
    report(`${name}: CPU time`, seconds, 's');
    report(`${name}: of that, in the kernel`, system, 's');
    report(`${name}: memory`, (kilobytes * 1024) / bytes, 'x its size');
    fs.rmSync(file);
    return seconds / bytes;
  });
  report('ten times the dump', (10 * secondsPerByte[1]) / secondsPerByte[0], 'x the time', { atMost: 13 });
}
