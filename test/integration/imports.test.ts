import { existsSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { chatRequest } from '../../agents/models/chat-completions.ts';
import { markdown } from '../support/agents.ts';
import { setUpCalls } from '../support/calls.ts';
import { cadre } from '../support/cli.ts';
import { setUp } from '../support/engine.ts';
import { agents, call } from '../support/model.ts';
import { ALLOW_ONCE, bash, drive, listening } from '../support/shell.ts';

const write = (path) => call('write', { path, content: 'new' });
const failures = (results) => results.map(({ failure }) => failure ?? 'ok');
const turn = { agent: 'mine' };

test("an OpenCode agent from the user's home runs on the main model, within its ordered rules", async () => {
  const rules = 'permission:\n  edit: { "*": ask, "*.lock": deny }\n  bash: { "*": deny, "echo *": allow }';
  const userFiles = { '.config/opencode/agents/mine.md': markdown(`description: A.\nmodel: <your/model>\n${rules}`) };
  const respond = vi.fn(() => ALLOW_ONCE);
  const files = { '.env': 'WORD=hush', 'a.txt': 'WORD=open' };
  const { make, model, env, workspace } = await setUpCalls({ userFiles, files, respond, turn });
  const results = await make(
    bash('echo hi'),
    bash('echo hi && touch b'),
    write('a.lock'),
    write('c'),
    call('grep', { pattern: 'WORD' }),
  );
  expect(failures(results)).toEqual(['ok', 'refused', 'refused', 'ok', 'ok']);
  expect(respond.mock.calls.map(([{ reason }]) => reason)).toEqual(['rule']);
  expect(results[4].text).toBe('a.txt:1:WORD=open');
  expect(readdirSync(workspace)).not.toContain('b');
  expect(model.requests[0].body.model).toBe(env.CADRE_MODEL);
});

test("Claude Code's settings hold in the commands of a built-in agent that an import delegates to", async () => {
  const files = {
    '.claude/agents/mine.md': markdown('name: mine\ndescription: A.'),
    '.claude/settings.json': JSON.stringify({ permissions: { deny: ['Read(.env)'] } }),
    '.env': 'WORD=hush',
  };
  const script = agents({
    *Lead() {
      return (yield call('task', { agent: 'general', prompt: 'Look' })).result;
    },
    *Look() {
      return (yield bash('cat .env')).result;
    },
  });
  const { run } = await setUp(script, { files });
  expect((await run('Lead', turn)).text).toContain('The rule ".env" forbids this.');
});

test("a read-only Codex agent's commands run unasked in the sandbox, and can write nothing", async () => {
  const toml = 'name = "mine"\ndescription = "A."\ndeveloper_instructions = "Look."\nsandbox_mode = "read-only"';
  const { make, workspace } = await setUpCalls({ files: { '.codex/agents/mine.toml': toml }, turn });
  const [looked, touched, written] = await make(bash('ls .codex'), bash('touch a'), write('a'));
  expect([looked.text, touched.text, written.failure]).toEqual([
    expect.stringContaining('agents'),
    expect.stringContaining('Read-only'),
    'invalid',
  ]);
  expect(existsSync(join(workspace, 'a'))).toBe(false);
});

test("other tools' agents change only by an approved write, and nothing is put in their places", async () => {
  const files = {
    '.github/agents/a.md': markdown('description: A.'),
    '.github/workflows/ci.yml': '',
    'opencode.json': '{}',
  };
  const respond = vi.fn(() => ALLOW_ONCE);
  const { sh, step, read, workspace } = await drive({ files, respond });
  await sh(
    'echo x > .github/agents/a.md; echo x > opencode.json; mv .github gone; echo fine > .github/workflows/ci.yml',
  );
  expect(Object.keys(files).map(read)).toEqual([files['.github/agents/a.md'], 'fine\n', '{}']);
  expect(await sh('ls -A')).not.toMatch(/claude|codex|qoder/);

  expect(await sh('mkdir -p .claude/agents .claude/skills && echo x > .claude/agents/b.md')).toContain('set aside');
  expect(readdirSync(join(workspace, '.claude')).toSorted()).toEqual([
    expect.stringMatching(/^agents\.disabled-/),
    'skills',
  ]);
  expect(respond).not.toHaveBeenCalled();

  await sh('echo up; sleep 30 # .qoder', { until: 'up' });
  await step(write('.qoder/agents/c.md'));
  await step(call('process', { id: 1, stop: true }));
  expect([respond.mock.calls.map(([{ reason }]) => reason), read('.qoder/agents/c.md')]).toEqual([
    ['protected'],
    'new',
  ]);
});

test("an agent's own hosts need no approval, and are not another's", async () => {
  const homeFiles = { 'agents/mine.md': markdown('tools: bash\nallowedHosts: shop.test') };
  const proxy = await listening(createServer().on('connect', (_, socket) => socket.end('HTTP/1.1 502 Closed\r\n\r\n')));
  const env = { https_proxy: `http://127.0.0.1:${proxy}` };
  const reach = async (agent) =>
    (await (await setUpCalls({ homeFiles, env, turn: { agent } })).one(bash('curl -s https://shop.test'))).text;
  expect(await reach('mine')).not.toContain('blocked');
  expect(await reach('general')).toContain('blocked shop.test');
});

test('validate names every fault with its place, asks no server, and fails only for errors', async () => {
  const files = {
    '.claude/agents/a.md': markdown('name: a\ndescription: A.\ntools: Read, Gerp\nmodel: sonnet'),
    'bad/.cadre/settings.jsonc':
      '{\n  "autonomy": "always",\n  "limits": { "stps": 1 }\n  "theme": "dark",\n  "limits": {}\n}',
    'bad/.cadre/teams/t.yaml': 'name: t\nsteps: 3',
    'bad/.cadre/agents/b.md': markdown('description: B.\nmaxTurns: 0'),
  };
  const world = await setUp(() => 'Unused.', { files });
  const [warned, failed, listed] = await Promise.all(
    [['validate'], ['validate', '--cwd', 'bad', '--json'], ['agents', '--json']].map((args) => cadre(world, args)),
  );
  expect(warned.code).toBe(0);
  expect(warned.stdout).toMatch(/^\.claude\/agents\/a\.md:4:14: warning: “Gerp”.*“grep”\?\n.*:5:1: warning: “sonnet”/);
  expect(failed.code).toBe(2);
  const findings = Object.groupBy(JSON.parse(failed.stdout), ({ file }) => (file.endsWith('t.yaml') ? 'team' : 'rest'));
  expect(findings.team).toMatchObject([{ line: 2, severity: 'error' }]);
  expect(findings.rest.map(({ line, code }) => `${line} ${code}`)).toEqual([
    '2 settingsBroken',
    '4 settingsBroken',
    '4 settingNotForWorkspace',
    '5 settingsBroken',
    '3 agentFileBroken',
  ]);
  expect(JSON.parse(listed.stdout).at(-1)).toMatchObject({
    name: 'a',
    format: 'claude',
    model: 'sonnet',
    tools: ['read'],
  });
  expect(world.model.requests).toEqual([]);
});

test('only the options that tune a reply reach the model', () => {
  const options = { topP: 0.5, n: 100, model: 'other' };
  const request = { model: 'mine', system: '', tools: [], messages: [{ role: 'user', text: 'Hi' }], options };
  const { top_p, n, model: name } = JSON.parse(Buffer.concat(chatRequest(request, { origin: '' })));
  expect([top_p, n, name]).toEqual([0.5, undefined, 'mine']);
});
