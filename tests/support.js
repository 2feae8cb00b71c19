// What every script test needs: the built program, the fixtures and a scratch folder.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = path.dirname(path.dirname(fileURLToPath(import.meta.url)));
export const build = path.resolve(process.env.VMSCOPE_BUILD ?? path.join(root, 'build'));
export const program = path.join(build, 'vmscope');

export const fixture = (name) => path.join(root, 'tests/fixtures', name);

// A new empty folder, removed when the test file ends.
const scratchRoot = fs.mkdtempSync(path.join(os.tmpdir(), 'vmscope-test-'));
process.on('exit', () => fs.rmSync(scratchRoot, { recursive: true, force: true }));
export const scratch = () => fs.mkdtempSync(path.join(scratchRoot, 't'));

// Writes a file in a new scratch folder and gives its path.
export function scratchFile(name, content) {
  const file = path.join(scratch(), name);
  fs.writeFileSync(file, content);
  return file;
}

// Runs any program to its end; gives {status, signal, stdout, stderr}. `env` adds to the environment.
export function execute(command, args, { env, ...options } = {}) {
  const result = spawnSync(command, args, {
    encoding: 'utf8', maxBuffer: 1 << 29, timeout: 120_000, env: { ...process.env, ...env }, ...options,
  });
  if (result.error && result.error.code !== 'EPIPE') throw result.error;
  return result;
}

export function vmscope(args, options) {
  const result = execute(program, args, options);
  assert.doesNotMatch(String(result.stderr), /Sanitizer|runtime error:/);
  return result;
}

// The stdout of a run that must succeed.
export function output(args, options) {
  const result = vmscope(args, options);
  assert.equal(result.status, 0, result.stderr);
  return result.stdout;
}

export const summary = (args, options) => JSON.parse(output(['summary', '--json', ...[args].flat()], options));

export function assertNear(got, want, slack = 1e-6) {
  assert.ok(typeof got === 'number' && Math.abs(got - want) <= slack, `${got} should be ${want} ± ${slack}`);
}
