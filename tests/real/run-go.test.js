// Go under `vmscope run`: its trace and its own output share a descriptor, and both must come out whole.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { build, execute, program, scratch, summary, vmscope } from '../support.js';

const skip = process.arch !== 'x64' && 'Go is captured only on x86-64';
const folder = scratch();
const goEnv = { GOCACHE: path.join(build, 'go-cache'), GOPATH: scratch(), GOPROXY: 'off', GOTOOLCHAIN: 'local', CGO_ENABLED: '0' };
const read = (...parts) => fs.readFileSync(path.join(...parts), 'latin1');

// Writes the pieces in the file `pieces`, each in the way that its first byte says, while another goroutine collects.
fs.writeFileSync(path.join(folder, 'main.go'), `package main
  import ("fmt"; "io/ioutil"; "os"; "os/exec"; "runtime"; "runtime/debug"; "runtime/pprof"; "strings"; "syscall"; "time")
  func collect(times int) { for i := 0; i < times; i++ { runtime.GC() } }
  func main() {
    debug.SetGCPercent(-1)
    switch os.Args[1] {
    case "pieces":
      pprof.StartCPUProfile(ioutil.Discard)
      text, _ := ioutil.ReadFile("pieces")
      stop := make(chan bool)
      go func() { for { select { case <-stop: return; default: runtime.GC() } } }()
      for i, piece := range strings.Split(string(text), "\\x00") {
        switch piece[0] {
        case 'o': os.Stdout.WriteString(piece[1:])
        case 'e': os.Stderr.WriteString(piece[1:])
        case 'p': print(piece[1:])
        }
        if i % 200 == 0 { collect(1) }
      }
      stop <- true
    case "parent":
      child, _ := exec.Command(os.Args[0], "plain").CombinedOutput()
      fmt.Printf("%s", child)
    case "closes":
      collect(1)
      own, _ := syscall.Open("own", syscall.O_WRONLY|syscall.O_CREAT, 0666)
      for fd := 60; fd < 64; fd++ { syscall.Dup3(own, fd, 0) }
    case "panics":
      collect(3)
      panic("gc 9 @")
    case "plain":
      fmt.Println(os.Args[0], os.Getenv("GODEBUG"))
    }
    collect(3)
    debug.FreeOSMemory()
    time.Sleep(20 * time.Millisecond)
    var stats runtime.MemStats
    runtime.ReadMemStats(&stats)
    ioutil.WriteFile("count", []byte(fmt.Sprint(stats.NumGC)), 0666)
  }`);

function compile(name, ...flags) {
  const result = execute('go', ['build', '-o', name, ...flags, 'main.go'], { cwd: folder, env: goEnv });
  assert.equal(result.status, 0, result.stderr);
  return path.join(folder, name);
}
const server = skip ? '' : compile('my server');

function assertAllCollectionsLogged(cwd) {
  const { totals, warnings, streams } = summary(path.join(cwd, 'run'));
  assert.deepEqual(warnings, []);
  assert.equal(streams.length, 1);
  assert.equal(totals.collections, Number(read(cwd, 'count')));
}

function capture(command, { cwd = scratch(), env, flags = [] } = {}) {
  return { cwd, ...vmscope(['run', '--save', 'run', ...flags, '--', ...command], { cwd, env: { ...goEnv, ...env } }) };
}

// The words of the trace, in its own order and at random, among numbers and any other bytes.
function randomPieces(seed) {
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const trace = 'gc |7| @|0.012|s |3|%: |0.01|+|1.5|+|0.02| ms clock, |0.1|+|0|/|1|/|0|+|0.1| ms cpu, |4|->|4|->|1| MB, |5| MB goal, |2| P|\n'.split('|');
  const makers = [
    () => trace,
    () => [trace.join('')],
    () => [trace[random(trace.length)]],
    () => [String(random(100000))],
    () => [['GC forced\n', 'scvg0: inuse: 1\n', '\n'][random(3)]],
    () => [String.fromCharCode(...Array.from({ length: 1 + random(60) }, () => 1 + random(255)))],
  ];
  return Array.from({ length: 1200 }, () => makers[random(makers.length)]()).flat().map((text) => 'oep'[random(3)] + text);
}

const routes = {
  'one file': '$RUN >out 2>&1',
  'one pipe': '$RUN 2>&1 | cat >out',
  'a terminal': 'script -qec "stty -opost; $RUN" /dev/null >out </dev/null',
  'two files': '$RUN >stdout 2>out',
};
for (const [index, [route, script]] of Object.entries(routes).entries()) {
  const seed = 17 + index;
  test(`random output and the trace are both intact, in ${route} (seed ${seed})`, { skip }, () => {
    const cwd = scratch();
    const pieces = randomPieces(seed);
    const textOf = (ways) => pieces.filter((piece) => ways.includes(piece[0])).map((piece) => piece.slice(1)).join('');
    fs.writeFileSync(path.join(cwd, 'pieces'), pieces.join('\0'), 'latin1');
    fs.symlinkSync(server, path.join(cwd, 'server'));
    fs.symlinkSync(program, path.join(cwd, 'vmscope'));
    execute('sh', ['-c', script], { cwd, env: { RUN: './vmscope run --save run -- ./server pieces', SHELL: '/bin/sh' } });
    const expected = textOf(route === 'two files' ? 'ep' : 'oep');
    const out = read(cwd, 'out');
    assert.ok(out.startsWith(expected), 'every byte, in order');
    assert.doesNotMatch(out.slice(expected.length), /ms clock/);
    if (route === 'two files') assert.ok(read(cwd, 'stdout') === textOf('o'));
    assert.ok(Number(read(cwd, 'count')) > 30);
    assertAllCollectionsLogged(cwd);
  });
}

test('however it is started', { skip }, () => {
  const main = path.join(folder, 'main.go');
  fs.writeFileSync(path.join(folder, 'start.sh'), `"${server}" plain`);
  fs.writeFileSync(path.join(folder, 'Makefile'), `all:\n\t@go run ${main} plain\n`);
  const spawn = `require('child_process').spawnSync('${server}', ['plain'], { stdio: 'inherit', argv0: 'by any name' })`;
  for (const [flags, ...command] of [
    [[], 'env', 'A=1', server, 'plain'],
    [[], 'go', 'run', main, 'plain'],
    [['--go'], 'sh', path.join(folder, 'start.sh')],
    [['--go'], 'make', '-sf', path.join(folder, 'Makefile')],
  ]) {
    const { cwd, stdout, stderr } = capture(command, { flags, env: { GODEBUG: 'gctrace=0' } });
    assert.match(stdout, /^\/.* gctrace=0\n$/);
    assert.doesNotMatch(stderr, /ms clock|scvg/);
    assertAllCollectionsLogged(cwd);
  }
  const { cwd, stdout } = capture(['node', '-e', spawn], { flags: ['--go'] });
  assert.equal(stdout, 'by any name \n');
  assert.ok(summary(path.join(cwd, 'run')).streams.some(({ runtime }) => runtime === 'go'));
});

test("the go command keeps the user's wrapper", { skip }, () => {
  const tools = scratch(), main = path.join(folder, 'main.go'), wrapper = path.join(tools, 'wrap'), GOENV = path.join(tools, 'env');
  fs.writeFileSync(wrapper, '#!/bin/sh\necho wrapped; exec "$@"', { mode: 0o755 });
  fs.writeFileSync(GOENV, `GOFLAGS=-exec=${wrapper}\n`);
  for (const [flags, env] of [[[], { GOFLAGS: `-trimpath=false --exec=${wrapper}` }], [[], { GOENV }], [['-exec', wrapper], {}]]) {
    const { cwd, stdout } = capture(['go', 'run', ...flags, main, 'plain'], { env });
    assert.match(stdout, /^wrapped\n/);
    assertAllCollectionsLogged(cwd);
  }
});

test('the go command keeps -C first, and the wrapper for a foreign target', { skip }, () => {
  const tools = scratch(), PATH = `${tools}:${process.env.PATH}`;
  fs.writeFileSync(path.join(tools, 'go'), '#!/bin/sh\n[ $1 = env ] && printf "\\n%s\\namd64\\nlinux\\namd64\\n" $GOOS || echo "$@"', { mode: 0o755 });
  fs.copyFileSync('/bin/true', path.join(tools, 'go_plan9_amd64_exec'));
  const given = (GOOS, ...words) => capture(['go', 'test', ...words], { env: { PATH, GOOS } }).stdout.replace(/-exec=\S+/, 'OURS');
  assert.equal(given('linux', '-C', 'dir', '-v'), 'test -C dir OURS -v\n');
  assert.equal(given('linux', '-C=dir'), 'test -C=dir OURS\n');
  assert.equal(given('linux'), 'test OURS\n');
  assert.equal(given('plan9', '-v'), 'test -v\n');
});

test('stripped and position-independent', { skip }, () => {
  assertAllCollectionsLogged(capture([compile('moved', '-buildmode=pie', '-ldflags=-s -w'), 'plain']).cwd);
});

test('a child whose output it reads prints no trace', { skip }, () => {
  assert.equal(capture([server, 'parent']).stdout, `${server} \n`);
});

test('a panic is printed, and not logged', { skip }, () => {
  const { cwd, status, stderr } = capture([server, 'panics']);
  assert.equal(status, 2);
  assert.match(stderr, /^panic: gc 9 @\n\ngoroutine 1 \[running\]:\nmain\.main/);
  assert.deepEqual(summary(path.join(cwd, 'run')).warnings, []);
});

test('one that traces for itself still gets its trace', { skip }, () => {
  const { cwd, stderr } = capture([server, 'plain'], { env: { GODEBUG: 'gctrace=1' } });
  assert.equal(stderr.match(/^gc \d+ @.* P \(forced\)$/gm).length, Number(read(cwd, 'count')));
  assertAllCollectionsLogged(cwd);
});

test("a file that takes the log's descriptor gets none of it", { skip }, () => {
  const { cwd, stderr } = capture([server, 'closes']);
  assert.equal(read(cwd, 'own'), '');
  assert.match(stderr, /could not be written in full/);
});

test('where the trace cannot be kept apart, it stays off and the verdict says why', { skip }, () => {
  const disguised = path.join(scratch(), 'disguised');
  fs.writeFileSync(disguised, read(server).replaceAll('runtime.gwrite\0', 'runtime.hidden\0'), { encoding: 'latin1', mode: 0o755 });
  const privileged = path.join(scratch(), 'privileged');
  fs.copyFileSync(server, privileged);
  fs.chmodSync(privileged, 0o4755);
  for (const [command, why] of [
    [[disguised], /recognise/],
    [[privileged], /privileges/],
    [['strace', '-o', '/dev/null', server], /ptrace/],
  ]) {
    const { status, stdout, stderr } = capture([...command, 'plain']);
    assert.deepEqual([status, stdout], [0, `${command.at(-1)} \n`]);
    assert.match(stderr, /^vmscope: .*A Go program was not captured/);
    assert.match(stderr, why);
  }
});

test('a saved run remembers a program that was left alone, and is not passed on its helper', { skip }, () => {
  const privileged = path.join(scratch(), 'privileged');
  fs.copyFileSync(server, privileged);
  fs.chmodSync(privileged, 0o4755);
  const { cwd } = capture(['sh', '-c', `node --expose-gc -e 'gc()'; ${privileged} plain`]);
  assert.match(summary(path.join(cwd, 'run')).warnings.join(), /A Go program was not captured/);
  const { status, stdout } = vmscope(['check', 'run', '--max', 'pause.max=1min'], { cwd });
  assert.equal(status, 2, stdout);
});
