// The benchmark: node bench/run.js [--scale N] [SUITE...]
// Each file in suites/ exports `run`. A missed target is marked, and is not an error: timings are noisy.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { root } from './support.js';

const { values, positionals } = parseArgs({ options: { scale: { type: 'string' } }, allowPositionals: true });
const folder = path.join(root, 'bench/suites');
const names = positionals.length ? positionals : fs.readdirSync(folder).map((file) => path.basename(file, '.js'));

console.log(`${os.cpus()[0].model}, ${os.cpus().length} cores, load ${os.loadavg()[0].toFixed(1)}`);
for (const name of names) {
  console.log(`\n${name}`);
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'vmscope-bench-'));
  try {
    const suite = await import(path.join(folder, `${name}.js`));
    await suite.run({ scale: Number(values.scale ?? 1), scratch });
  } finally {
    fs.rmSync(scratch, { recursive: true });
  }
}
