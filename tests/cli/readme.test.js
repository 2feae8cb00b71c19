// Runs the README's examples: each `$ command` must succeed, and print what the README shows under it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { build, execute, root, scratch } from '../support.js';

const read = (name) => fs.readFileSync(path.join(root, name), 'utf8');
const sessions = [...read('README.md').matchAll(/^```console\n([^]*?)^```/gm)].map((match) => match[1]);
const examples = sessions.flatMap((session) => session.split(/^\$ /m).slice(1));

const cwd = scratch();
for (const folder of ['examples', 'tests']) fs.symlinkSync(path.join(root, folder), path.join(cwd, folder));

test('the README has examples', () => assert.ok(examples.length >= 5));

for (const example of examples) {
  const [command, ...shown] = example.trimEnd().split('\n');
  test(command, () => {
    const { status, stdout, stderr } = execute('sh', ['-c', command], { cwd, env: { PATH: `${build}:${process.env.PATH}` } });
    assert.equal(status, 0, stderr);
    if (shown.length) assert.equal(stdout.trimEnd(), shown.join('\n'));
  });
}

test('every link between the pages leads somewhere', () => {
  const pages = ['README.md', ...['docs', 'docs/runtimes'].flatMap((folder) =>
    fs.readdirSync(path.join(root, folder)).filter((name) => name.endsWith('.md')).map((name) => `${folder}/${name}`))];
  const anchor = (heading) => heading.toLowerCase().replace(/[^\w -]/g, '').replaceAll(' ', '-');
  for (const page of pages) {
    for (const [, target, fragment] of read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)) {
      const file = target ? path.join(path.dirname(page), target) : page;
      assert.ok(fs.existsSync(path.join(root, file)), `${page} links to ${target}`);
      const anchors = fragment ? [...read(file).matchAll(/^#+ (.*)/gm)].map((match) => anchor(match[1])) : [];
      assert.ok(!fragment || anchors.includes(fragment), `${page} links to ${target}#${fragment}`);
    }
  }
});
