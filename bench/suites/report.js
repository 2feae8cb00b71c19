// The report and the plots of a million pauses, beside their summary.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { execute, program, race, report } from '../support.js';

/**
 * A service under a load that swells and ebbs, with a leak that starts late. Its pauses all differ, unlike
 * those of a repeated sample, which would let reduction keep far fewer.
 * @param {number} pauses
 * @param {string} file
 * @param {(gc: {full: boolean, pause: number, before: number, after: number}) => string} record
 */
function writeLog(pauses, file, record) {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const out = fs.openSync(file, 'w');
  let [clock, old, text] = [100, 60, ''];
  for (let i = 1; i <= pauses; i++) {
    const load = 1.3 + Math.sin(clock / 1.4e7);
    const live = 60 + Math.max(i / pauses - 0.6, 0) * 400 + random() * 6;
    const full = old > live * 2.2;
    const pause = full ? 15 + live / 4 + random() * 20 : 0.8 + random() * random() * 4 * load;
    const before = old + 12 + random() * 4;
    old = full ? live : old + random() * load;
    clock += Math.ceil(40 + pause + (random() * 200) / load);
    text += `[4121:0x6a40000] ${clock} ms: ${record({ full, pause, before, after: old })}\n`;
    if (text.length > 1e6 || i === pauses) {
      fs.writeSync(out, text);
      text = '';
    }
  }
  fs.closeSync(out);
}

/** @type {Record<string, Parameters<typeof writeLog>[2]>} */
const FORMS = {
  short: ({ full, pause, before, after }) => `${full ? 'Mark-Compact' : 'Scavenge'} ${before.toFixed(1)} (600.0) -> `
    + `${after.toFixed(1)} (600.0) MB, ${pause.toFixed(2)} / 0.00 ms  `
    + '(average mu = 0.990, current mu = 0.990) allocation failure; ',
  'with phases': ({ full, pause, before, after }) => {
    const part = (/** @type {number} */ share) => (pause * share).toFixed(2);
    const phases = full ? `gc=mc mark=${part(0.5)} mark.roots=${part(0.1)} sweep=${part(0.2)} evacuate=${part(0.2)}`
      : `gc=s scavenge=${part(0.9)} scavenge.roots=${part(0.2)} scavenge.parallel=${part(0.6)}`;
    return `pause=${pause.toFixed(1)} mutator=100.0 ${phases} total_size_before=${Math.round(before * 2 ** 20)} `
      + `total_size_after=${Math.round(after * 2 ** 20)} holes_size_before=${Math.round(pause * 1e5)} `
      + `holes_size_after=${Math.round(after * 1e4)} promoted=${Math.round(before * 1e3)} `;
  },
};

/**
 * Seconds from asking for the page until its charts are on the screen.
 * @param {string} file
 */
async function secondsToOpen(file) {
  const browser = await chromium.launch({ executablePath: execute(['which', 'chromium']).stdout.trim() });
  try {
    const page = await browser.newPage();
    const began = performance.now();
    await page.goto(pathToFileURL(file).href);
    await page.waitForSelector('#chart-mmu canvas');
    await page.screenshot();
    return (performance.now() - began) / 1000;
  } finally {
    await browser.close();
  }
}

/** @param {import('../support.js').Bench} bench */
export async function run({ scale, scratch }) {
  const [log, page, image] = ['gc.log', 'gc.html', 'gc.png'].map((name) => path.join(scratch, name));
  for (const [form, record] of Object.entries(FORMS)) {
    writeLog(1e6 * scale, log, record);
    const charts = ['cycles', 'heap', 'pauses'];
    const [summary, written, ...plots] = race([
      [program, 'summary', log],
      [program, 'report', log, '-o', page],
      ...charts.map((chart) => [program, 'plot', log, '--chart', chart, '-o', image]),
    ], 3);
    report(`${form}: summary`, summary, 's');
    report(`${form}: report`, written / summary, 'x summary', { atMost: 3 });
    report(`${form}: report's size`, fs.statSync(page).size / 1e6, 'MB', { atMost: 10 });
    report(`${form}: report opens in`, await secondsToOpen(page), 's', { atMost: 2 });
    charts.forEach((chart, i) => report(`${form}: plot of ${chart}`, plots[i] - summary, 's more', { atMost: 1 }));
  }
}
