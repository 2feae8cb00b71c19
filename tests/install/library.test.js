// libvmscope as its users get it: installed, and built against outside the checkout.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { execute, fixture, output, scratch, summary } from '../support.js';
import { find, install, succeed } from './support.js';

const prefix = install('/opt/my tools');
const library = find(prefix, 'libvmscope.so');
const cwd = scratch();
const env = { LD_LIBRARY_PATH: path.dirname(library), PKG_CONFIG_PATH: path.dirname(find(prefix, 'vmscope.pc')) };
fs.cpSync(path.join(prefix, 'share/doc/vmscope/examples/library'), cwd, { recursive: true });

// Through eval, as make would: pkg-config escapes the space in the prefix.
const compile = (command) => succeed('sh', ['-c',
  `eval "${command} -Wall -Wextra -Wpedantic -Werror $(pkg-config --cflags --libs vmscope)"`], { cwd, env });

function assertAgreesWithTheProgram(example) {
  const log = fixture('findings/node20-leak.log');
  const { streams: [stream], verdict, findings } = summary(log);
  const [longest, second] = stream.longest;
  const limit = (longest.duration_ms + second.duration_ms) / 2;
  assert.deepEqual(succeed(example, [String(limit), log], { cwd, env }).trimEnd().split('\n'), [
    `${stream.name} (v8): ${stream.collections} collections`,
    `  ${longest.duration_ms.toFixed(3)} ms, ${longest.kind}, ${log}:${longest.line}`,
    verdict.headline,
    ...findings.map((finding) => `  ${finding.id} in ${finding.stream}: ${finding.message}`),
  ]);
}

test('the example builds with pkg-config', () => {
  compile('cc -std=c99 slow_pauses.c -o plain');
  assert.match(succeed('readelf', ['-d', 'plain'], { cwd }), /libvmscope\.so\.1\]/);
  assertAgreesWithTheProgram('./plain');

  const failed = execute('./plain', ['1', 'slow_pauses.c'], { cwd, env });
  assert.deepEqual([failed.status, failed.stdout, failed.stderr], [2, '', 'no GC records in slow_pauses.c\n']);
});

test('the example builds with CMake', () => {
  succeed('cmake', ['-S', '.', '-B', 'out', `-DCMAKE_PREFIX_PATH=${prefix}`], { cwd });
  succeed('cmake', ['--build', 'out'], { cwd });
  assertAgreesWithTheProgram('out/slow_pauses');
});

test('C++ can use it, beside the recorder', () => {
  fs.writeFileSync(path.join(cwd, 'version.cpp'), `#include <vmscope/vmscope.h>
    #include <vmscope/recorder.h>
    int main() { printf("vmscope %s\\n", vmscope_version()); }`);
  compile('c++ -std=c++11 -Wshadow version.cpp -o version');
  assert.equal(succeed('./version', [], { cwd, env }), output(['--version']));
});

test('it exports the functions of its header and nothing else', () => {
  const header = fs.readFileSync(find(prefix, 'vmscope.h'), 'utf8').replace(/\/\*.*?\*\//gs, '');
  const exported = succeed('nm', ['-D', '--defined-only', '-j', library]).trim().split('\n');
  assert.deepEqual(exported.sort(), header.match(/vmscope_\w+(?=\()/g).sort());
});

test('it cannot print or exit, and needs neither cairo nor libedit', () => {
  const needed = succeed('nm', ['-D', '--undefined-only', '-j', library]);
  assert.match(needed, /^calloc@/m);
  assert.doesNotMatch(needed, /^(_?exit|stdout|stderr|puts|(__)?printf(_chk)?|signal|sigaction)@|^(vms|cairo|el)_/m);
});
