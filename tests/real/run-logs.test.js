// The logs of `vmscope run` in hard places: no room, pids that repeat, descriptors that are taken, snapshots.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { build, execute, program, scratch, summary, vmscope } from '../support.js';

const cwd = scratch();
const write = (name, text) => fs.writeFileSync(path.join(cwd, name), text);
function succeed(command, args, env) {
  const result = execute(command, args, { cwd, env });
  assert.equal(result.status, 0, result.stdout + result.stderr);
}
write('A.java', 'class A { public static void main(String[] args) { for (int i = 0; i < 3; i++) System.gc(); System.out.println("out"); } }');
write('A.cs', 'class A { static void Main() { System.GC.Collect(); System.Console.WriteLine("out"); } }');
write('main.go', 'package main\nimport ("fmt"; "runtime")\nfunc main() { runtime.GC(); runtime.GC(); fmt.Println("out") }');
succeed('javac', ['A.java']);
succeed('mcs', ['A.cs']);
succeed('go', ['build', '-o', 'server', 'main.go'], { GOCACHE: path.join(build, 'go-cache'), GOPATH: scratch(), GOTOOLCHAIN: 'local', CGO_ENABLED: '0' });

const commands = {
  node: `node --expose-gc -e 'gc(); console.log("out")'`,
  jsc: `jsc -e 'fullGC(); print("out")'`,
  js102: `js102 -e 'gc(); print("out")'`,
  mono: 'env MONO_DISABLE_SHARED_AREA=1 mono A.exe',
  java: 'java -XX:-UsePerfData -XX:+UseSerialGC -cp . A',
  ruby: `ruby --disable-gems -e 'GC.start; puts "out"'`,
  guile: `guile -c '(gc) (display "out") (newline)'`,
  ...(process.arch === 'x64' && { go: './server' }),
};

const unshare = 'unshare --map-root-user --mount --pid --fork';
const skip = execute('sh', ['-c', `${unshare} mount -t tmpfs none ${scratch()}`]).status !== 0 && 'namespaces are forbidden here';

function capture(script, env) {
  const saved = path.join(scratch(), 'run');
  return { saved, ...vmscope(['run', '--save', saved, '--', 'sh', '-c', script], { cwd, env }) };
}

for (const [name, command] of Object.entries(commands)) {
  test(`${name}: a log that could not be written is no sign that nothing was collected`, () => {
    const { saved, stdout, stderr } = capture(`ulimit -f 0; ${command} 2>&1`);
    assert.equal(stdout, 'out\n');
    assert.match(stderr, /Collections may be missing/);
    assert.doesNotMatch(stderr, /No collections|Nothing was captured/);
    assert.equal(JSON.parse(fs.readFileSync(path.join(saved, 'run.json'), 'utf8')).logged, null);
  });

  test(`${name}: two processes with one pid have a log each`, { skip }, () => {
    const { saved, stdout } = capture(`${unshare} ${command} & ${unshare} ${command}; wait`);
    assert.equal(stdout, 'out\nout\n');
    const { streams, warnings } = summary(saved);
    assert.deepEqual(warnings, []);
    assert.equal(streams.length, 2);
    assert.deepEqual(fs.readdirSync(saved).filter((file) => file.endsWith('.log')).map((file) => file.replace(/^\w+/, '')).sort(), ['-1.log', '-1_2.log']);
  });
}

test("a limit on the size of vmscope's own files does not change the status", () => {
  const { status, stderr } = execute('sh', ['-c', 'ulimit -f 0; exec "$0" run -- sh -c "exit 3"', program]);
  assert.equal(status, 3);
  assert.match(stderr, /cannot write run\.json/);
});

test('nor does a stderr that has reached that limit', () => {
  write('full', 'x'.repeat(8192));
  assert.equal(execute('sh', ['-c', 'ulimit -f 4; exec "$0" run -- sh -c "exit 3" 2>>full', program], { cwd }).status, 3);
});

test('a disk with no room even for the manifest', { skip }, () => {
  for (const limit of ['size=4k', 'nr_inodes=3']) {
    const script = `mount -t tmpfs -o ${limit} none "$1"; echo >"$1/filler"; "$0" run --save "$1/run" -- ${commands.java}`;
    const { status, stdout, stderr } = execute('unshare', ['--map-root-user', '--mount', 'sh', '-c', script, program, scratch()], { cwd });
    assert.deepEqual([status, stdout], [0, 'out\n'], stderr);
    assert.match(stderr, /Collections may be missing/);
    assert.doesNotMatch(stderr, /No collections|Nothing was captured/);
  }
});

test("a file that takes a log's descriptor gets none of it, and the log goes on", () => {
  // It logs as HotSpot does: to the file that its options name, through a stream that it keeps.
  write('host.c', `
    #define _GNU_SOURCE
    #include <fcntl.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    #include <unistd.h>
    int gHotSpotVMStructs;
    int main(void) {
      FILE *log = fopen(strtok(strchr(strdup(getenv("_JAVA_OPTIONS")), '/'), " "), "w");
      fputs("before\\n", log);
      closefrom(3);
      for (int own = open("own", O_WRONLY | O_CREAT, 0666), fd = 4; fd < 70; fd++) dup2(own, fd);
      fputs("after\\n", log);
      fclose(log);
      for (int fd = 3; fd < 70; fd++) if (fcntl(fd, F_GETFD) < 0) return 1;
    }`);
  succeed('cc', ['-rdynamic', '-o', 'host', 'host.c']);
  const { saved, status } = capture('./host');
  assert.equal(status, 0);
  assert.equal(fs.readFileSync(path.join(cwd, 'own'), 'utf8'), '');
  assert.equal(fs.readFileSync(path.join(saved, fs.readdirSync(saved).find((file) => file.startsWith('jvm-'))), 'utf8'), 'before\nafter\n');
});

test('node starts from a snapshot, whether vmscope ran the making, the starting or both', () => {
  write('snapshot.js', `require('v8').startupSnapshot.setDeserializeMainFunction(() => {
    let kept = []; for (let i = 0; i < 1e6; i++) { kept.push({ i }); if (kept.length > 5e4) kept = []; }
    console.log('started'); });`);
  const make = 'node --snapshot-blob s.blob --build-snapshot snapshot.js', start = 'node --snapshot-blob s.blob';
  assert.match(capture(make).stderr, /making a snapshot was not captured/);
  assert.equal(execute('sh', ['-c', start], { cwd }).stdout, 'started\n');
  succeed('sh', ['-c', make]);
  for (const flags of [[], ['--phases', '--jit']]) {
    const { stdout, stderr } = vmscope(['run', ...flags, '--', ...start.split(' ')], { cwd });
    assert.equal(stdout, 'started\n');
    assert.match(stderr, /\d\scollections/);
  }
});

test('Java 8 with its own log is left alone, and the verdict says why', () => {
  // Like the real launcher, it loads the JVM after it has started.
  write('jvm.c', 'int gHotSpotVMStructs;');
  write('launcher.c', `
    #include <dlfcn.h>
    #include <stdio.h>
    #include <stdlib.h>
    int main(void) { return !dlopen("./libjvm.so", RTLD_NOW | RTLD_GLOBAL) || puts(getenv("_JAVA_OPTIONS") ? "on" : "off") < 0; }`);
  succeed('cc', ['-shared', '-fPIC', '-o', 'libjvm.so', 'jvm.c']);
  succeed('cc', ['-o', 'java', 'launcher.c']);
  for (const script of ['./java -cp . -Xloggc:gc.log A', './java -XX:+PrintGCDetails A', 'JAVA_TOOL_OPTIONS="-Xss2m -verbose:gc" ./java A']) {
    const { stdout, stderr } = capture(script);
    assert.equal(stdout, 'off\n');
    assert.match(stderr, /A Java 8 was not captured/);
  }
  assert.equal(capture('./java -cp . A -verbose:gc').stdout, 'on\n');
});
