// What the JIT explorer's tests share.
import fs from 'node:fs';
import zlib from 'node:zlib';
import { fixture, output } from './support.js';

export const profile = (name) => fixture(`jsc-profile/${name}.json.zst`);
export const v8Log = (name) => fixture(`v8-jit/${name}`);

export function textOf(file) {
  const bytes = fs.readFileSync(file);
  return String(file.endsWith('.gz') ? zlib.gunzipSync(bytes) : bytes);
}

// The output of commands that must succeed. `inputs` is a path, or a list of paths and options.
export const jit = (inputs, ...commands) => output(['jit', ...[inputs].flat(), ...commands.flatMap((c) => ['-c', c])]);
export const jitJson = (inputs, options) => JSON.parse(output(['jit', '--json', ...[inputs].flat()], options));

// "warning deopt-loop mix"
export const findingsIn = (report) => report.findings.map((f) => `${f.severity} ${f.id} ${f.function}`);
export const functionIn = (report, name) => report.functions.find((f) => f.name === name);

// Text with each run of white space as one space, so that a match does not depend on wrapping.
export const flat = (text) => text.replace(/\s+/g, ' ');
