// The JIT report in Chromium: findings, sorting, each function's history, and names that look like markup.
import assert from 'node:assert/strict';
import path from 'node:path';
import test from 'node:test';
import { profile } from '../jit-support.js';
import { output, scratch, scratchFile } from '../support.js';
import { launch, visit } from './chromium.js';

function reportOf(input) {
  const file = path.join(scratch(), 'jit.html');
  output(['report', input, '-o', file]);
  return file;
}

const namesOn = (page) => page.locator('tr.function td:first-child').allTextContents();

test('the JIT report', async (t) => {
  const browser = await launch();
  t.after(() => browser.close());

  await t.test('sorts, filters, and opens the history of a finding', () => visit(browser, reportOf(profile('deopt-loop')), async (page) => {
    assert.deepEqual(await page.locator('.finding button').allTextContents(), ['mix#B1czRT', 'readLimit#CDoN1U']);
    assert.equal(await page.locator('tr.function').first().locator('.mark.lost').count(), 6);
    await page.click('th button:text("Function")');
    assert.equal((await namesOn(page)).at(-1), 'steady#B1BThH');
    await page.click('th button:text("Runs")');
    assert.deepEqual((await namesOn(page)).slice(0, 2), ['mix#B1czRT', 'steady#B1BThH']);
    await page.fill('input', 'limit');
    assert.deepEqual(await namesOn(page), ['readLimit#CDoN1U', 'Limits#AvtfcK']);
    await page.click('.finding button');
    assert.match(await page.innerText('.history'), /201 × Overflow at bc#7/);
  }));

  const name = '</script><img src=x onerror=alert(1)>';
  const log = scratchFile('v8.log', `code-creation,JS,13,5,0x100,20,${name} /a.js:1:2,0x9,*\n`);
  await t.test('shows markup in a name as text', () => visit(browser, reportOf(log), async (page) => {
    assert.deepEqual([await namesOn(page), await page.locator('img').count()], [[name], 0]);
  }));
});
