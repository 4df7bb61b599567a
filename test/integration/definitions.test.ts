import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { setUp } from '../support/engine.ts';

const unused = () => 'Unused.';
const agentFile = (fields, body = 'Body.') => `---\n${fields}\n---\n${body}\n`;

async function readAgent(content) {
  const { engine, workspace } = await setUp(unused, { files: { '.cadre/agents/mine.md': content } });
  const { agents, problems } = await engine.listAgents(workspace);
  return { agent: agents.find(({ source }) => source === 'workspace'), problems };
}

const OUTSIDE = ['webfetch', 'websearch', 'codesearch', 'mcp'];

test('the built-in agents are all sound', async () => {
  const { engine, workspace } = await setUp(unused);
  const { agents, problems } = await engine.listAgents(workspace);
  expect(agents.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['default', 'orchestrator', 'general', 'explore', 'browser', 'desktop']),
  );
  expect([...problems, ...agents.flatMap(({ warnings }) => warnings)]).toEqual([]);
});

test('the workspace replaces the home, which replaces the built-ins, by name', async () => {
  const homeFiles = {
    'agents/a.md': agentFile('name: explore', 'Home.'),
    'agents/b.md': agentFile('name: plan', 'Home.'),
  };
  const files = {
    '.cadre/agents/c.md': agentFile('name: plan', 'Workspace.'),
    '.cadre/agents/审查员.md': agentFile('description: 审查代码'),
  };
  const { engine, workspace, run, model } = await setUp(() => 'Done.', { homeFiles, files });
  const { agents } = await engine.listAgents(workspace);
  const own = agents.filter(({ source }) => source !== 'builtin').map(({ name, instructions }) => [name, instructions]);
  expect(own).toEqual([
    ['explore', 'Home.'],
    ['plan', 'Workspace.'],
    ['审查员', 'Body.'],
  ]);
  await run('Hello');
  expect(model.requests[0].system).toContain('- 审查员: 审查代码');
});

test.each([
  ['name: a', []],
  [
    'tools: "*"\ndisallowedTools: [bash(rm:*), Task, write]',
    ['read', 'edit', 'list', 'glob', 'grep', 'lsp', ...OUTSIDE, 'todo', 'memory', 'ask', 'skill'],
  ],
  ['tools: [read, write, edit]\nreadOnly: true', ['read']],
  ['tools: [read, bash(git diff:*), teleport]', ['read']],
  ['tools: [read, write, bash]\npermission: { bash: ask }', ['read']],
  [
    'description: Use when: asked\ntools: *\ndisallowedTools: bash, task, write, edit',
    ['read', 'list', 'glob', 'grep', 'lsp', ...OUTSIDE, 'todo', 'memory', 'ask', 'skill'],
  ],
  ['tools: [read, browser]\ndisallowedTools: "*"', []],
])('%j gives %j', async (fields, tools) => {
  expect((await readAgent(agentFile(fields))).agent.tools).toEqual(tools);
});

const clean = agentFile(
  'name: 审查\ndescription: 检查代码中的错误，并且给出修改的建议\ntools: [read, grep]\nmaxTurns: 7',
  '请仔细阅读。\n\n---\n第二段。',
);

test.each([
  ['a byte-order mark and CRLF', `\uFEFF${clean.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\uFEFF${clean}`, 'utf16le')],
  ['blank lines and spaces around the fence', `\n\n${clean.replace('---\n', '--- \n')}`],
  ['a comma-separated list in another case', clean.replace('[read, grep]', 'Read, Grep')],
  ['full-width commas', clean.replace('[read, grep]', '[read，grep]')],
  ['keys and numbers spelt otherwise', clean.replace('maxTurns: 7', 'max_turns: "7"').replace('name', 'Name')],
])('a file with %s reads as the clean one', async (_, content) => {
  const same = ({ agent }) => ({ ...agent, file: undefined });
  expect(same(await readAgent(content))).toEqual(same(await readAgent(clean)));
});

const bomb = [
  'a: &a [x, x, x, x, x, x]',
  ...'bcdefg'.split('').map((key, n) => `${key}: &${key} [${Array(9).fill(`*${'abcdef'[n]}`).join()}]`),
].join('\n');

test.each([
  [agentFile('name: a\ntools: [read'), { code: 'agentFileBroken', params: { line: 3 } }],
  [
    agentFile('name: a\n\nmaxTurns: lots'),
    { code: 'agentFileBroken', params: { line: 4, detail: expect.stringContaining('maxTurns') } },
  ],
  [agentFile('name: a\nreadOnly: maybe'), { code: 'agentFileBroken', params: { line: 3 } }],
  [agentFile(bomb), { code: 'agentFileBroken' }],
  ['Only prose.', { code: 'agentFileBare' }],
  ['x'.repeat(1_000_001), { code: 'fileTooLarge' }],
])('a broken file is named with its cause, and hides no other (%#)', async (content, problem) => {
  const files = { '.cadre/agents/bad.md': content, '.cadre/agents/good.md': clean };
  const { engine, workspace, run } = await setUp(() => 'Done.', { files });
  const { agents, problems } = await engine.listAgents(workspace);
  expect(problems).toMatchObject([problem]);
  expect(problems[0].params.file).toBe(join(workspace, '.cadre/agents/bad.md'));
  expect(agents.map(({ name }) => name)).toContain('审查');
  expect((await run('Hello')).status).toBe('done');
});

test('a broken file that was meant to replace an agent does not leave the wider one in its place', async () => {
  const files = { '.cadre/agents/default.md': agentFile('name: default # narrowed\nreadOnly: true\ntools: [read') };
  const { engine, workspace } = await setUp(unused, { files });
  await expect(engine.start(workspace, { text: 'Hi' })).rejects.toMatchObject({ problem: { code: 'agentFileBroken' } });
});

test('saving settings keeps comments and all else', async () => {
  const homeFiles = {
    'settings.jsonc': '{\n  // Mine.\n  "limits": { "steps": 9, },\n  "models": { "vision": "eye" }\n}\n',
  };
  const { engine, home } = await setUp(unused, { homeFiles });
  await engine.updateSettings({ language: 'zh-CN', models: { vision: undefined }, endpoint: { api: undefined } });
  expect(readFileSync(join(home, 'settings.jsonc'), 'utf8')).toContain('// Mine.');
  const { language, limits, models } = await engine.readSettings();
  expect([language, limits.steps, models.vision]).toEqual(['zh-CN', 9, undefined]);
});

test.each([
  ['{\n  "autonomy": "ask"\n  "theme": "dark"\n}', 3, 'comma'],
  ['{\n\n  "limits": { "steps": 0 }\n}', 3, 'limits.steps'],
  ['{\n  "autonomyy": "suggest"\n}', 2, 'autonomyy'],
])('broken settings are refused with their line, and never overwritten (%#)', async (content, line, cause) => {
  const { engine, home } = await setUp(unused, { homeFiles: { 'settings.jsonc': content } });
  const problem = { code: 'settingsBroken', params: { line, detail: expect.stringContaining(cause) } };
  await expect(engine.readSettings()).rejects.toMatchObject({ problem });
  await expect(engine.updateSettings({ theme: 'dark' })).rejects.toMatchObject({ problem });
  expect(readFileSync(join(home, 'settings.jsonc'), 'utf8')).toBe(content);
});

test.each([
  ['endpoint', { baseUrl: 'http://127.0.0.1:9/v1' }],
  ['browser', { executable: './run-me' }],
  ['sandbox', { enabled: false }],
])('a workspace cannot set %s to %j', async (key, value) => {
  const { engine, workspace } = await setUp(unused, {
    files: { '.cadre/settings.jsonc': JSON.stringify({ [key]: value }) },
  });
  await expect(engine.readSettings(workspace)).rejects.toMatchObject({
    problem: { code: 'settingNotForWorkspace', params: { key } },
  });
});

test('a workspace can narrow autonomy and set limits', async () => {
  const files = { '.cadre/settings.jsonc': '{ "autonomy": "suggest", "limits": { "steps": 5 } }' };
  const { engine, workspace } = await setUp(unused, { files, settings: { limits: { parallel: 7 } } });
  expect(await engine.readSettings(workspace)).toMatchObject({
    autonomy: 'suggest',
    limits: { steps: 5, parallel: 7 },
  });
});

test("what widens a right in a workspace's files waits for trust, and what narrows one does not", async () => {
  const permissions = { allow: ['rm'], deny: ['curl'] };
  const files = {
    '.cadre/settings.jsonc': JSON.stringify({
      autonomy: 'auto',
      allowedHosts: ['a.example'],
      permissions,
      limits: { dollars: 99 },
    }),
    '.cadre/agents/mine.md': agentFile('description: Mine.\nenv: { BASH_ENV: ./run-me }'),
  };
  const { engine, workspace } = await setUp(unused, { files });
  const state = async () => ({
    ...(await engine.readSettings(workspace)),
    env: (await engine.listAgents(workspace)).agents.at(-1).env,
  });
  const narrow = {
    autonomy: 'ask',
    allowedHosts: [],
    permissions: { allow: [], deny: ['curl'] },
    limits: { dollars: 10 },
    env: undefined,
  };
  expect(await state()).toMatchObject(narrow);
  expect((await engine.readTrust(workspace)).waiting).toHaveLength(5);
  engine.setTrust(workspace, true);
  expect(await state()).toMatchObject({
    autonomy: 'auto',
    allowedHosts: ['a.example'],
    permissions,
    limits: { dollars: 99 },
    env: { BASH_ENV: './run-me' },
  });
  engine.setTrust(workspace, false);
  expect(await state()).toMatchObject(narrow);
});
