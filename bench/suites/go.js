// Go: a summary of gctrace lines, each of which is two pauses.
import fs from 'node:fs';
import path from 'node:path';
import { fixture, growLog, reportSummary } from '../support.js';

/** @param {import('../support.js').Bench} bench */
export function run({ scale, scratch }) {
  const text = fs.readFileSync(fixture('go/go1.26-steady.log'), 'utf8').replace(/^(?!gc ).*\n/gm, '');
  const file = path.join(scratch, 'go.log');
  const cycles = text.split('\n').length - 1;
  const copies = growLog(text, [/(?<=^gc )\d+/gm, /(?<= @)\d+/g], 100e6 * scale, file, cycles);
  reportSummary('go-gctrace', file, 2 * copies * cycles);
}
