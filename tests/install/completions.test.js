// The installed completions, by pressing Tab in each real shell.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { execute, scratch } from '../support.js';
import { install } from './support.js';

const prefix = install('/usr/local');
const cwd = scratch();
for (const name of ['my app.log', 'keep.log']) fs.writeFileSync(path.join(cwd, name), '');
fs.mkdirSync(path.join(cwd, 'keepsakes'));

// Each starts with no settings of the user's, and finds the script by its usual search.
const shells = {
  bash: ['bash --norc', 'PS1="ready> "; . /usr/share/bash-completion/bash_completion'],
  zsh: ['zsh -f', `PS1="ready> "; bindkey -e; fpath+=(${prefix}/share/zsh/site-functions); autoload compinit; compinit -uD`],
  fish: ['fish --no-config --private', 'function fish_prompt; echo "ready> "; end; set fish_autosuggestion_enabled 0; '
    + `set fish_function_path $__fish_data_dir/functions; set fish_complete_path ${prefix}/share/fish/vendor_completions.d`],
};

// What is typed, and what one Tab makes of its last word.
const cases = [
  ['rep', 'report'],
  ['help exp', 'export'],
  ['--vers', '--version'],
  ['my', 'my\\ app.log'],
  ['keep.log --bri', '--brief'],
  ['plot keep.log --hist', '--histogram'],
  ['plot --chart perc', 'percentiles'],
  ['export --to=me', '--to=metrics'],
  ['export --since 10:15:00 --format go', 'go-gctrace'],
  ['report -o my', 'my\\ app.log'],
  ['run --save kee', 'keepsakes/'],
  ['run --save x --ji', '--jit'],
  ['run -o x -- vmsco', 'vmscope'],
  ['run --jit vmsco', 'vmscope'],
  ['run vmscope --bri', '--brief'],
  ['run -- cat my', 'my\\ app.log'],
  ['run --save=a:b -- vmscope export --to me', 'metrics'],
];

for (const [name, [start, setup]] of Object.entries(shells)) {
  test(name, async (t) => {
    const socket = path.join(scratch(), 'tmux');
    const env = { HOME: scratch(), XDG_DATA_DIRS: `${prefix}/share`, PATH: `${prefix}/bin:${process.env.PATH}` };
    const tmux = (...args) => execute('tmux', ['-u', '-f', '/dev/null', '-S', socket, ...args], { cwd, env }).stdout;
    async function expectLine(want) {
      let screen;
      for (const deadline = Date.now() + 20_000; Date.now() < deadline; await sleep(20)) {
        screen = tmux('capture-pane', '-p');
        if (screen.trimEnd().split('\n').at(-1) === want) return;
      }
      assert.fail(`expected "${want}" at the end of:\n${screen.trimEnd()}`);
    }
    t.after(() => tmux('kill-server'));
    tmux('new-session', '-d', '-x', '200', '-y', '24', ...start.split(' '));
    tmux('send-keys', setup, 'Enter');

    for (const [typed, completed] of cases) {
      await expectLine('ready>');
      tmux('send-keys', `vmscope ${typed}`, 'Tab');
      await expectLine(`ready> vmscope ${typed.replace(/\S+$/, completed)}`);
      tmux('send-keys', 'C-u');
    }
  });
}
