// vmscope export: each form of a million pauses, with reading the log included.
import fs from 'node:fs';
import path from 'node:path';
import { fixture, growLog, program, race, report } from '../support.js';

/** @param {import('../support.js').Bench} bench */
export function run({ scale, scratch }) {
  const rows = fs.readFileSync(fixture('spidermonkey/js102-profile-nursery-churn.log'), 'utf8')
    .split('\n').filter((line) => line.includes('OUT_OF_NURSERY')).slice(0, 50);
  const text = `${rows.join('\n')}\n`;
  const file = path.join(scratch, 'export.log');
  const copies = growLog(text, [/(?<=0x[0-9a-f]+ +)\d+(?=\.)/g], (text.length / rows.length) * 1e6 * scale, file);
  const forms = ['csv', 'jsonl', 'trace', 'metrics'];
  const seconds = race(forms.map((form) => [program, 'export', '--to', form, file]), 3);
  forms.forEach((form, i) => report(`export ${form}`, (seconds[i] * 1e6) / (copies * rows.length), 'us a pause'));
}
