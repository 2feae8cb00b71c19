// How fast the JIT explorer loads a large profile and answers commands; beside WebKit's Ruby viewer, if the path
// of that is in VMSCOPE_OLD_JIT_VIEWER.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { execute, fixture, peakMegabytes, program, race, report } from '../support.js';

const COMMANDS = ['summary', 'full', 'deopts', 'source outer30', 'bytecode inner30', 'profiling inner30',
  'inlines inner30', 'display outer30', 'log *', 'events outer'];

/**
 * Times each command in one session, from sending it to reading the end of its output.
 * @param {string} profile
 * @returns {Promise<Map<string, number>>} the best of five, in milliseconds
 */
async function timeCommands(profile) {
  const explorer = spawn(program, ['jit', profile], { stdio: ['pipe', 'pipe', 'inherit'] });
  const output = explorer.stdout.setEncoding('latin1')[Symbol.asyncIterator]();
  const best = new Map(COMMANDS.map((command) => [command, Infinity]));
  for (let round = 0; round < 5; round++) {
    for (const [command, ms] of best) {
      const began = performance.now();
      explorer.stdin.write(`${command}\ncounts\n`);
      for (let tail = ''; !tail.endsWith('Current value: on\n');) {
        const { value, done } = await output.next();
        if (done) throw new Error(`the explorer ended at '${command}'`);
        tail = tail.slice(-20) + value;
      }
      best.set(command, Math.min(ms, performance.now() - began));
    }
  }
  explorer.stdin.end();
  await once(explorer, 'exit');
  return best;
}

/** @param {import('../support.js').Bench} bench */
export async function run({ scale, scratch }) {
  const profile = path.join(scratch, 'big.json');
  execute(['jsc', '-p', profile, fixture('jsc-profile/workloads/big.js'), '--', String(Math.round(300 * scale))]);
  report('profile', fs.statSync(profile).size / 1e6, 'MB');

  const viewer = process.env.VMSCOPE_OLD_JIT_VIEWER;
  const ours = [program, 'jit', profile, '-c', 'full'];
  const theirs = viewer ? ['sh', '-c', 'echo full | ruby "$0" "$1"', viewer, profile] : null;
  const [seconds, viewerSeconds] = race(theirs ? [ours, theirs] : [ours]);
  report('load and full: time', seconds * 1000, 'ms');
  if (theirs) report('load and full: speed-up', viewerSeconds / seconds, 'x the viewer', { atLeast: 8 });
  report('load and full: memory', peakMegabytes(ours), 'MB', theirs ? { atMost: peakMegabytes(theirs) } : {});
  for (const [command, ms] of await timeCommands(profile)) report(command, ms, 'ms', { atMost: 50 });
}
