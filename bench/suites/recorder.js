// What libvmscope-recorder costs a collector, and how fast its lines are read back.
import fs from 'node:fs';
import path from 'node:path';
import { build, execute, program, race, report } from '../support.js';

/** @param {import('../support.js').Bench} bench */
export function run({ scratch }) {
  const log = path.join(scratch, 'slices.jsonl');
  const ns = JSON.parse(execute([path.join(build, 'bench/recorder_cost'), log]).stdout);
  report('two bare clock reads', ns.clock, 'ns');
  if (ns.ticks) report('two bare reads of the cycle counter', ns.ticks, 'ns');
  report('phase pair', ns.phase / ns.clock, 'x two reads', { atMost: 1.1 });
  report('phase pair, cycle counter', ns.counter / ns.clock, 'x two reads', { atMost: 0.6 });
  report('vms_rec_next_phase', ns.next / ns.clock, 'x two reads', { atMost: 0.6 });
  report('slice pair', ns.slice, 'ns', { atMost: 250 });
  report('slice pair that is a whole cycle', ns.cycle, 'ns', { atMost: 250 });
  report('slice pair, with page faults', ns.faults, 'ns');
  report('slice pair, written to a file', ns.written, 'ns');

  const [seconds] = race([[program, 'summary', '--json', log]], 3);
  report('reading those lines', fs.statSync(log).size / 1e6 / seconds, 'MB/s');
}
