import { execFileSync, spawn } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { writeFiles } from '../support/folders.ts';
import { call } from '../support/model.ts';
import { ALLOW_ONCE, drive, listening, makeUserHome } from '../support/shell.ts';

const files = { 'a.txt': 'a\n', 'web/page.html': '', 'server/api.js': '' };
const GIT_CONFIG = { '.gitconfig': '[user]\nname = Ada\nemail = ada@example.test\n' };
const respond = () => ALLOW_ONCE;
const git = (folder, ...args) => execFileSync('git', ['-C', folder, ...args], { encoding: 'utf8' }).trim();

/** A command that prints those of `paths` that it could write. */
const writable = (...paths) =>
  `for path in ${paths.join(' ')}; do (echo >> "$path") 2>/dev/null && echo "$path"; done; echo end`;

test('the workspace, the scratch folder and a private /tmp are writable, and nothing else', async () => {
  const HOME = makeUserHome({ 'notes.txt': 'mine' });
  const { sh, home, runId, workspace, endTurn } = await drive({ files, env: { HOME } });
  const scratch = join(home, 'scratch', runId, 'main', 'x');
  const temp = `/tmp/cadre-private-${runId}`;
  const others = ['~/notes.txt', '~/new', '.cadre/settings.jsonc', `${home}/settings.jsonc`, `${scratch}/../../x`];
  expect(await sh(writable('a.txt', 'new', scratch, temp, ...others))).toBe(`a.txt\nnew\n${scratch}\n${temp}\nend`);
  expect(existsSync(temp)).toBe(false);
  expect(await sh('cat ~/notes.txt; touch ~/new')).toMatch(/^mine[^]*Read-only[^]*ask with `unsandboxed`/);
  expect(await sh('ls /proc/sys/kernel/hostname && test -w "$_"')).toContain('Exit code 1');
  await endTurn();
  await vi.waitUntil(() => !existsSync(join(workspace, '.cadre')));
  expect(await sh(`ls ${temp}`)).toBe(temp);
});

test.each([
  ['readOnly: true', []],
  ['workingDir: web', ['web/page.html', 'web/new']],
  ['writes: ["server/**", a.txt, "docs/**"]', ['a.txt', 'server/api.js', 'docs/new']],
])('an agent with %s writes only what is its own', async (agent, own) => {
  const { sh, workspace } = await drive({ files, agent });
  const all = ['a.txt', 'new', 'web/page.html', 'web/new', 'server/api.js', 'docs/new'];
  expect(await sh(`cd ${workspace}; ${writable(...all)}`)).toBe([...own, 'end'].join('\n'));
});

test("credentials, Cadre's home, the desktop and the machine's sockets are out of reach", async () => {
  const HOME = makeUserHome({
    '.ssh/id_test': 'swordfish',
    '.aws/credentials': 'swordfish',
    '.netrc': 'swordfish',
    '.config/gh/hosts.yml': 'swordfish',
    '.npmrc': 'fund=false\n//registry.test/:_authToken=swordfish\n',
    '.cargo/config.toml': '[net]\nretry = 7\n[registry]\ntoken = "swordfish"\n',
    '.cargo/config': '[registry]\ntoken = "swordfish"\n',
    '.bunfig.toml': '[install.registry]\ntoken = "swordfish"\n',
    '.config/pnpm/rc': '//registry.test/:_authToken=swordfish\n',
    'run/bus-note': 'swordfish',
  });
  const socket = join(HOME, 'service.sock');
  await listening(
    createServer((client) => client.end('swordfish')),
    socket,
  );
  const desktop = { DISPLAY: ':77', DBUS_SESSION_BUS_ADDRESS: `unix:path=${socket}`, XDG_RUNTIME_DIR: `${HOME}/run` };
  const env = { HOME, XDG_CONFIG_HOME: '', CARGO_HOME: '', GITHUB_TOKEN: 'swordfish', ...desktop };
  const { sh, home } = await drive({ files, env, homeFiles: { 'note.txt': 'swordfish' } });

  expect(await sh(`grep -rs swordfish ~ ${home}; socat - UNIX-CONNECT:${socket}; env`)).not.toMatch(
    /swordfish|^(DISPLAY|DBUS\w*|XDG_RUNTIME_DIR)=/m,
  );
  expect(await sh('cat ~/.npmrc $CARGO_HOME/config.toml')).toMatch(/fund=false[^]*retry = 7/);
  expect(await sh(`ls ${home}; ls -A /run`)).toBe('caches\nscratch');
});

test('settings that cannot be read do not stop commands', async () => {
  const HOME = makeUserHome({ '.npmrc': 'fund=false', '.cargo/config.toml/inner': '' });
  chmodSync(join(HOME, '.npmrc'), 0);
  const { sh } = await drive({ files, env: { HOME, CARGO_HOME: '' } });
  expect(await sh('echo ran')).toBe('ran');
});

test("git commits, and its hooks and configuration stay the user's", async () => {
  const { sh, step, workspace, read } = await drive({ files, env: { HOME: makeUserHome(GIT_CONFIG) }, respond });
  git(workspace, 'init', '-q');
  const config = read('.git/config');
  await step(call('write', { path: 'b.txt', content: 'b\n' }));
  expect(await sh('git add b.txt && git commit -qm Add && git switch -qc next && echo done')).toBe('done');
  expect(git(workspace, 'log', '--format=%s', '--name-only')).toBe('Add\n\nb.txt');

  expect(await sh(writable('.git/hooks/pre-commit', '.git/config'))).toBe('end');
  expect(await sh('git config core.pager less')).toContain("never .cadre or git's config and hooks");
  expect(await sh("node -e \"fs.renameSync('.git', 'moved')\"")).toContain('EBUSY');
  expect(read('.git/config')).toBe(config);

  // The user's own change replaces the file, and with it the mount.
  git(workspace, 'config', 'core.pager', 'more');
  expect(await sh(writable('.git/config'))).toBe('end');
});

test('in a folder of projects, each has its hooks protected', async () => {
  const { sh, workspace } = await drive({ files });
  git(join(workspace, 'web'), 'init', '-q');
  expect(await sh(writable('web/.git/hooks/pre-commit', 'web/.git/config', 'web/new'))).toBe('web/new\nend');
});

test('a linked worktree commits to a store that lies outside it', async () => {
  const HOME = makeUserHome(GIT_CONFIG);
  const main = makeUserHome();
  const { sh, step, workspace } = await drive({ env: { HOME }, respond });
  git(main, 'init', '-q');
  git(main, '-c', `include.path=${HOME}/.gitconfig`, 'commit', '-q', '--allow-empty', '-m', 'Start');
  git(main, 'worktree', 'add', '-q', workspace);
  await step(call('write', { path: 'b.txt', content: 'b\n' }));
  expect(await sh('git add b.txt && git commit -qm Add && echo done')).toBe('done');
  expect(await sh(writable('.git', `${main}/.git/config`, `${main}/.git/hooks/pre-commit`))).toBe('end');
});

test('an empty folder looks empty, and what a command makes there cannot run anything later', async () => {
  const { sh, workspace, read } = await drive();
  expect(await sh('ls -A')).toBe('[Exit code 0, no output.]');
  const made = 'git init -q && git config core.pager less && touch .git/hooks/pre-commit && mkdir .cadre';
  expect(await sh(made)).toMatch(/set aside: .*\.cadre, .*hooks, .*config/);
  expect(read('.git/config')).not.toContain('pager');
  expect(readdirSync(workspace)).not.toContain('.cadre');
  expect(await sh('git status --short && echo works')).toBe('works');
});

test('one run outside the sandbox and a device each need a yes, which holds for that command alone', async () => {
  const HOME = makeUserHome();
  const reasons = [];
  const refusingFirst = ({ reason }) => (reasons.push(reason) > 1 ? ALLOW_ONCE : { kind: 'refuse' });
  const { sh } = await drive({ files, env: { HOME }, respond: refusingFirst, turn: { autonomy: 'ask' } });
  expect(await sh('echo no > ~/out', { unsandboxed: true })).toContain('The user refused');
  await sh('echo yes >> ~/out', { unsandboxed: true });
  await sh('echo no >> ~/out');
  expect(readFileSync(join(HOME, 'out'), 'utf8')).toBe('yes\n');

  const port = await echoingSerialPort(join(HOME, 'serial'));
  const talk = `test -c ${port} && exec 3<>${port} && echo ping >&3 && head -1 <&3`;
  expect(await sh(talk, { devices: [port] })).toBe('ping');
  expect(await sh(talk)).toBe('[Exit code 1.]');
  expect(await sh('true', { devices: [HOME] })).toContain('is not a device');
  expect(reasons).toEqual(['unsandboxed', 'unsandboxed', 'device']);
});

test.each([
  ['sandboxOff', () => ({ settings: { sandbox: { enabled: false } } })],
  ['sandboxMissing', () => ({ env: { PATH: makeUserHome() } })],
  ['sandboxDenied', () => ({ env: { PATH: programsSaying('bwrap: setting up uid map: Permission denied') } })],
])('with %s the reason is given, and each command needs approval', async (code, options) => {
  const { engine, sh } = await drive(options());
  expect(await engine.sandboxProblem()).toMatchObject({ code });
  expect(await sh('true')).toContain('has no sandbox');
});

async function echoingSerialPort(link) {
  const emulator = spawn('socat', [`PTY,link=${link},raw,echo=0`, 'PIPE']);
  onTestFinished(() => void emulator.kill());
  await vi.waitUntil(() => existsSync(link), 10_000);
  return realpathSync(link);
}

function programsSaying(complaint) {
  const folder = makeUserHome();
  const names = ['bwrap', 'nsenter', 'socat', 'bash'];
  writeFiles(folder, Object.fromEntries(names.map((name) => [name, `#!/bin/sh\necho '${complaint}' >&2; exit 1`])));
  execFileSync('chmod', ['+x', ...names], { cwd: folder });
  return folder;
}
