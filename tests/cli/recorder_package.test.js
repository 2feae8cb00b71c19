// The recorder as its users get it: installed, moved elsewhere, and built against outside the checkout.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { build, execute, fixture, root, scratch, summary } from '../support.js';

const work = scratch();
const prefix = path.join(work, 'moved');
const strict = ['-Wall', '-Wextra', '-Wpedantic', '-Werror'];

function succeed(command, args, env) {
  const result = execute(command, args, { cwd: work, env });
  assert.equal(result.status, 0, result.stdout + result.stderr);
  return result.stdout;
}

succeed('cmake', ['--install', build, '--component', 'recorder', '--prefix', '/opt/x'], { DESTDIR: `${work}/stage` });
fs.renameSync(path.join(work, 'stage/opt/x'), prefix);
fs.cpSync(path.join(root, 'examples/recorder'), work, { recursive: true });
const libraries = path.dirname(succeed('find', [prefix, '-name', 'libvmscope-recorder.a']).trim());
const archive = path.join(libraries, 'libvmscope-recorder.a');
const flags = (...wanted) => succeed('pkg-config', [...wanted, 'vmscope-recorder'],
  { PKG_CONFIG_PATH: path.join(libraries, 'pkgconfig') }).trim().split(/\s+/);

function assertRecords(toy) {
  const log = path.join(scratch(), 'toy.jsonl');
  const printed = succeed(toy, [], { VMSCOPE_RECORD: log, LD_LIBRARY_PATH: libraries });
  const { totals, warnings } = summary(log);
  assert.equal(printed, `${totals.collections} cycles\n`);
  assert.ok(totals.pauses >= 4 * totals.collections);
  assert.deepEqual(warnings, []);
}

test('the example builds with pkg-config', () => {
  succeed('cc', ['-std=c99', ...strict, 'toy_gc.c', ...flags('--cflags', '--libs'), '-o', 'shared']);
  assert.match(succeed('readelf', ['-d', 'shared']), /libvmscope-recorder\.so\.1\]/);
  assertRecords('./shared');

  const failed = execute('./shared', [], { cwd: work, env: { VMSCOPE_RECORD: 'no/log', LD_LIBRARY_PATH: libraries } });
  assert.equal(failed.status, 0);
  assert.match(failed.stderr, /^vmscope recorder: cannot open .*\/no\/log: no such folder\n$/);
});

test('the example builds with CMake', () => {
  succeed('cmake', ['-S', '.', '-B', 'out', `-DCMAKE_PREFIX_PATH=${prefix}`]);
  succeed('cmake', ['--build', 'out']);
  assertRecords('out/toy_gc');
});

test('C++ can use the static library', () => {
  succeed('c++', ['-std=c++11', ...strict, ...flags('--cflags'), fixture('recorder/programs/scoped.cpp'), archive]);
  assert.equal(succeed('./a.out', []), '3.000000 2.000000 0.000000\n3\n');
});

test('compiled out, calls need no library and evaluate nothing', () => {
  const off = ['-DVMS_RECORDER_DISABLED', ...strict, ...flags('--cflags')];
  succeed('c++', [...off, fixture('recorder/programs/scoped.cpp')]);
  assert.equal(succeed('./a.out', []), '2\n');
  succeed('cc', [...off, 'toy_gc.c']);
});

test('the shared library exports what the header declares, and each of those compiles out', () => {
  const header = fs.readFileSync(path.join(prefix, 'include/vmscope/recorder.h'), 'utf8');
  const shared = path.join(libraries, 'libvmscope-recorder.so');
  const exported = succeed('nm', ['-D', '--defined-only', '-j', shared]).trim().split('\n').sort();
  assert.deepEqual(exported, header.match(/(?<=^#define )vms_rec_\w+/gm).sort());
  assert.deepEqual(succeed('readelf', ['-d', shared]).match(/(?<=Shared library: \[)lib[^\]]+/g), ['libc.so.6']);
});

test('there are no globals, and nothing that allocates, locks or uses stdio but to create and to print', () => {
  assert.doesNotMatch(succeed('size', ['-A', archive]), /^\.t?(data|bss)\s+[1-9]/m);
  const harmless = new RegExp('^(vms_rec_|mem|str(n?len|n?cmp|str)$|__(stack_chk|errno_location|mem\\w+_chk|aarch64_)|_GLOBAL|'
    + '(clock_gettime|getrusage|getrlimit64|getpid|getcwd|getauxval|getenv|open|open64|write|close|fcntl64|f?stat64|statx|mknod|'
    + 'poll|sig(emptyset|addset|ismember|procmask|pending|timedwait))$)');
  const others = [...succeed('nm', ['-uA', archive]).matchAll(/(\w+)\.c\.o: +U (\S+)/g)]
    .filter(([, , symbol]) => !harmless.test(symbol)).map(([, file, symbol]) => `${file}: ${symbol}`);
  assert.deepEqual(others.sort(), ['create: calloc', 'create: free', 'forms: fwrite']);
});
