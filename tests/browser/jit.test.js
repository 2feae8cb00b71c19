// The JIT report in Chromium: findings, sorting, each function's history, and names that look like markup.
import assert from 'node:assert/strict';
import path from 'node:path';
import test from 'node:test';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { profile } from '../jit-support.js';
import { output, scratch, scratchFile } from '../support.js';

test('the JIT report', async (t) => {
  const browser = await chromium.launch({ executablePath: '/usr/bin/chromium' });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error));
  async function open(input) {
    const file = path.join(scratch(), 'jit.html');
    output(['report', input, '-o', file]);
    await page.goto(pathToFileURL(file).href);
  }
  const names = () => page.locator('tr.function td:first-child').allTextContents();

  await open(profile('deopt-loop'));
  assert.deepEqual(await page.locator('.finding button').allTextContents(), ['mix#B1czRT', 'readLimit#CDoN1U']);
  assert.equal(await page.locator('tr.function').first().locator('.mark.lost').count(), 6);
  await page.click('th button:text("Function")');
  assert.equal((await names()).at(-1), 'steady#B1BThH');
  await page.click('th button:text("Runs")');
  assert.deepEqual((await names()).slice(0, 2), ['mix#B1czRT', 'steady#B1BThH']);
  await page.fill('input', 'limit');
  assert.deepEqual(await names(), ['readLimit#CDoN1U', 'Limits#AvtfcK']);
  await page.click('.finding button');
  assert.match(await page.innerText('.history'), /201 × Overflow at bc#7/);

  const name = '</script><img src=x onerror=alert(1)>';
  await open(scratchFile('v8.log', `code-creation,JS,13,5,0x100,20,${name} /a.js:1:2,0x9,*\n`));
  assert.deepEqual([await names(), await page.locator('img').count(), faults], [[name], 0, []]);
});
