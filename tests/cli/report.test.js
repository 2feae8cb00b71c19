// `vmscope report` as a command: where its page goes and what is in it. tests/browser/ opens the page.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { markup, v8Log } from '../fixtures/charts/logs.js';
import { output, scratch, scratchFile, vmscope } from '../support.js';

const dataOf = (html) => JSON.parse(html.match(/<script type="application\/json" id="data">(.*?)<\/script>/s)[1]);
const pageFor = (log) => output(['report', '-o', '-'], { input: log });

test('the page goes beside the log, or beside a folder of logs', () => {
  const log = scratchFile('api.log', v8Log(50));
  const folder = path.dirname(log);
  assert.equal(output(['report', `${folder}/`]), `${folder}.html\n`);
  assert.equal(output(['report', log]), `${log}.html\n`);
  assert.equal(dataOf(fs.readFileSync(`${log}.html`, 'utf8')).title, 'api.log');
});

test('input with no name of its own gives vmscope.html', () => {
  const cwd = path.dirname(scratchFile('api.log', v8Log(5)));
  for (const operands of [[], ['-'], ['.']]) {
    assert.equal(output(['report', ...operands], { cwd, input: v8Log(5) }), 'vmscope.html\n');
    fs.rmSync(path.join(cwd, 'vmscope.html'));
  }
});

test('an input is never overwritten, even through a link', () => {
  const log = scratchFile('api.log', v8Log(5));
  fs.symlinkSync(log, `${log}.html`);
  for (const args of [[log, '-o', log], [log]]) assert.equal(vmscope(['report', ...args]).status, 2);
  assert.equal(fs.readFileSync(log, 'utf8'), v8Log(5));
});

test('input with no records leaves the old page alone', () => {
  const page = scratchFile('old.html', 'old');
  const result = vmscope(['report', scratchFile('notes.txt', 'hello\n'), '-o', page]);
  assert.equal(result.status, 2);
  assert.match(result.stderr, /no GC records/i);
  assert.equal(fs.readFileSync(page, 'utf8'), 'old');
});

test('a folder that is not there is an error', () => {
  const result = vmscope(['report', '-o', path.join(scratch(), 'missing/page.html')], { input: v8Log(5) });
  assert.equal(result.status, 2);
  assert.match(result.stderr, /missing\/page\.html/);
});

test("the page carries uPlot's notice, and the summary for a viewer without scripts", () => {
  const html = pageFor(v8Log(50, { change: () => ({ cause: markup }) }));
  assert.match(html, /Copyright \(c\) \d+ Leon Sorokin\s+Permission is hereby granted/);
  assert.match(html, /<noscript>.*50 collections.*<\/noscript>/s);
  assert.ok(!html.includes('<img'));
});

test('very many streams make a small page that leads with the worst', () => {
  const logs = Array.from({ length: 120 }, (_, i) => v8Log(200, {
    pid: i + 1, change: (at) => (i === 99 && at === 150 ? { pause: 90 } : {}),
  }));
  const html = pageFor(logs.join(''));
  const { streams, streamCount } = dataOf(html);
  assert.deepEqual([streams.length, streamCount], [50, 120]);
  assert.match(streams[0].name, /\b100\b/);
  assert.ok(html.length < 10e6);
});
