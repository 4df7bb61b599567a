import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { setUpCalls } from '../support/calls.ts';
import { cadre, launch } from '../support/cli.ts';
import { setUp } from '../support/engine.ts';
import { writeFiles } from '../support/folders.ts';
import { call, inOrder } from '../support/model.ts';
import {
  fixtureServer,
  guardedServer,
  mcpFile,
  newerServer,
  referenceServer,
  said,
  search,
  serve,
  use,
} from '../support/outside.ts';
import { processesMarked } from '../support/processes.ts';

const agent = (fields) => `---\nname: probe\ndescription: Probes.\n${fields}\n---\nProbe.`;

/** With these in the home's file, and all their tools allowed. */
async function withServers(servers, options = {}) {
  const world = await setUpCalls({ ...options, homeFiles: mcpFile(servers) });
  for (const name of Object.keys(servers)) await world.engine.grantServer(world.workspace, name);
  return world;
}

describe('the reference servers', () => {
  test('give text, images, resources and errors, and undo covers what they write', async () => {
    const { one, read, engine } = await withServers(
      { all: referenceServer('everything'), files: referenceServer('filesystem', '.') },
      { files: { 'a.txt': 'old' } },
    );
    expect((await one(search('sum of two numbers'))).text).toMatch(/^.*\nall\/get-sum\(a: number, b: number\)/);
    expect((await one(call('mcp', { action: 'describe', tool: 'files/write_file' }))).text).toContain('"required"');
    expect((await one(use('all/get-sum', { a: 2, b: 40 }))).text).toContain('42');
    expect((await one(use('mcp__all__get-tiny-image'))).images).toHaveLength(1);
    const uri = /\[resource (\S+)\]/.exec((await one(use('all/list_resources'))).text)[1];
    expect((await one(use('all/read_resource', { uri }))).text).toContain('# ');
    expect(await one(use('all/get-sum', { a: 'x' }))).toMatchObject({ failure: 'failed' });
    expect((await one(use('all/sum'))).text).toContain('Perhaps: all/get-sum');
    expect((await one(use('files/read_text_file', { path: 'none.txt' }))).text).toMatch(/^Error:.*ENOENT/s);

    const { runId } = await one(use('files/write_file', { path: 'a.txt', content: '新' }));
    expect(read('a.txt')).toBe('新');
    expect(JSON.stringify(await engine.listChanges(runId, {}))).toContain('a.txt');
  });

  test.each([
    ['http', 'streamableHttp', '/mcp'],
    ['sse', 'sse', '/sse'],
  ])('work over %s, and after a restart', async (type, mode, path) => {
    const free = await serve();
    free[Symbol.dispose]();
    async function start() {
      const { command, args } = referenceServer('everything', mode);
      const child = spawn(command, args, { env: { PORT: new URL(free.origin).port } });
      onTestFinished(() => void child.kill('SIGKILL'));
      await vi.waitFor(() => fetch(free.origin), 20_000);
      return () => new Promise((resolve) => child.on('exit', resolve).kill('SIGKILL'));
    }
    const stop = await start();
    const { one } = await withServers({ all: { type, url: free.origin + path } });
    expect((await one(use('all/echo', { message: '你好' }))).text).toContain('你好');
    if (type === 'sse') return;
    await stop();
    await start();
    expect((await one(use('all/echo', { message: 'again' }))).text).toContain('again');
  });
});

test('a program of the newer era is understood too, and a path in a variable is no secret', async () => {
  const { one, workspace } = await withServers({ newer: newerServer, db: fixtureServer('${PWD}') });
  expect(said(await one(use('newer/count')))).toEqual({ rows: 3 });
  expect(said(await one(use('db/echo', { id: workspace }))).args.id).toBe(workspace);
});

test("the editor's list of rights has an agent's servers and hosts", async () => {
  const { engine, workspace } = await setUpCalls({ homeFiles: mcpFile({ a: fixtureServer(), b: fixtureServer() }) });
  await engine.grantServer(workspace, 'b');
  const text = agent('tools: [mcp, webfetch]\ndisallowedTools: [mcp__b__env]');
  const { abilities } = await engine.previewAgent(workspace, { file: join(workspace, '.cadre/agents/probe.md'), text });
  const lines = abilities
    .filter(({ what }) => /mcp|fetch/.test(what))
    .map(({ detail, verdict }) => `${detail} ${verdict}`);
  expect(lines).toEqual(['localhost allow', 'a/* ask', 'b/* allow', 'b/env deny']);
});

test('200 tools, 100 skills and 100 rules cost at most 1,500 tokens, and the tools are found by search', async () => {
  const { one, model, home, engine, workspace } = await setUpCalls();
  await one(call('list'));
  expect(model.requests[0].tools).not.toContain('mcp');
  writeFiles(home, mcpFile({ shop: fixtureServer('many') }));
  for (let n = 0; n < 100; n++) {
    const text = `---\ndescription: Handles case ${n} of the billing pipeline. Use when a payment needs a retry.\n---\nDo.`;
    writeFiles(workspace, { [`.claude/skills/s${n}/SKILL.md`]: text, [`.cursor/rules/r${n}.mdc`]: text });
  }
  await one(call('list'));
  const [plain, , full] = model.requests.map(({ raw }) => countTokens(raw));
  expect(plain).toBeLessThan(2200);
  expect(full - plain).toBeLessThanOrEqual(1500);
  expect((await engine.listServers(workspace)).servers).toMatchObject([{ state: 'idle' }]);
  for (const query of ['refund a payment', 'refunding', '付款'])
    expect((await one(search(query))).text.split('\n')[1]).toContain('shop/refundPayment(id: string)');
});

test('a call asks with its arguments, whatever its annotations say, and can be remembered', async () => {
  const asked = [];
  const { one, engine, workspace } = await setUpCalls({
    homeFiles: mcpFile({ db: fixtureServer() }),
    turn: { autonomy: 'ask' },
    respond: (request) => asked.push(request) && { kind: 'allow', scope: 'always' },
  });
  expect(said(await one(use('db/echo', { id: null }))).args).toEqual({ id: null });
  await one(use('db/echo', { id: 'other' }));
  expect((await one(use('db/fail', { id: 'a\nC:\\new' }))).text).toMatch(/^Error:.*No such row/s);
  expect(asked.map(({ access }) => access)).toEqual([
    { kind: 'mcp', server: 'db', tool: 'echo', detail: '{\n  "id": null\n}' },
    { kind: 'mcp', server: 'db', tool: 'fail', detail: '{\n  "id": "a\n  │ C:\\\\new"\n}' },
  ]);
  expect(engine.listGrants(workspace)[0].access).toEqual({ kind: 'mcp', server: 'db', tool: 'echo' });
});

test.each(['auto', 'suggest'])('under %s a call that is not granted is refused', async (autonomy) => {
  const { one } = await setUpCalls({ homeFiles: mcpFile({ db: fixtureServer() }), turn: { autonomy } });
  expect(await one(use('db/echo'))).toMatchObject({ failure: 'refused' });
});

const OWN = '.cadre/agents/probe.md';
const CLAUDE = '.claude/agents/probe.md';
test.each([
  [OWN, "tools: ['*']", 'a/echo a/env b/echo'],
  [OWN, 'tools: [read]', ''],
  [OWN, "tools: ['*']\nreadOnly: true", ''],
  [OWN, "tools: ['*']\nwrites: [docs]", ''],
  [OWN, 'readOnly: true\nmcpServers: [b]', 'b/echo'],
  [OWN, 'tools: [mcp__a__echo]', 'a/echo'],
  [OWN, "tools: ['*']\ndisallowedTools: [mcp__a__env, mcp__b]", 'a/echo'],
  [CLAUDE, 'tools: Read', ''],
  [CLAUDE, 'tools: Read, mcp__a__ec*\nmcpServers: [b]', 'a/echo'],
  [CLAUDE, 'disallowedTools: mcp__a', 'b/echo'],
  ['.github/agents/probe.agent.md', "tools: ['b/*', 'read/problems']", 'b/echo'],
  ['.opencode/agent/probe.md', "tools:\n  'a_*': false\n  a_env: true", 'a/env b/echo'],
  ['.opencode/agent/probe.md', "permission:\n  '*': deny\n  read: allow", ''],
])('%s with %j has %j', async (file, fields, expected) => {
  const { make, model } = await withServers(
    { a: fixtureServer(), b: fixtureServer() },
    { files: { [file]: agent(fields) }, turn: { agent: 'probe' } },
  );
  const tools = ['a/echo', 'a/env', 'b/echo'];
  const [found, ...results] = await make(search(), ...tools.map((tool) => use(tool)));
  expect(tools.filter((_, at) => !results[at].failure).join(' ')).toBe(expected);
  expect(/^a: .*env/m.test(found.text)).toBe(expected.includes('a/env'));
  expect(model.requests[0].tools.includes('mcp')).toBe(expected !== '');
});

test("a folder's servers wait for trust, never get a key, and agents cannot add one", async () => {
  const key = 'sk-model-key-0123456789';
  const env = { GIVEN: '${DB_TOKEN}', OTHER: '${UNSET:-four}' };
  const { one, engine, workspace, model } = await setUpCalls({
    key,
    env: { COPY: key, DB_TOKEN: 'token-0123456789', UNNAMED_TOKEN: 'x' },
    files: mcpFile({
      db: { ...fixtureServer(), env },
      greedy: { ...fixtureServer(), env: { K: '${COPY}' } },
      needy: fixtureServer('${UNSET}'),
      absent: { command: 'cadre-no-such-program' },
      broken: { args: [] },
    }),
  });
  await one(search());
  expect(model.requests[0].tools).not.toContain('mcp');
  await expect(engine.startServer(workspace, 'db')).rejects.toThrow('mcpUntrusted');
  expect((await engine.readTrust(workspace)).waiting[0].value).toMatch(/mcp-server\.mjs.*\$\{DB_TOKEN\}/);

  engine.setTrust(workspace, true);
  await engine.grantServer(workspace, 'db/env');
  const lengths = said(await one(use('db/env')));
  expect(lengths).toMatchObject({ GIVEN: 16, OTHER: 4 });
  expect(['OPENAI_API_KEY', 'COPY', 'UNNAMED_TOKEN'].filter((name) => name in lengths)).toEqual([]);
  await one(search());
  expect((await engine.listServers(workspace)).servers.map(({ state, problem }) => problem?.code ?? state)).toEqual([
    'running',
    'mcpKeyWithheld',
    'mcpVariableMissing',
    'mcpCommandMissing',
    'mcpFileBroken',
  ]);
  expect(await one(call('write', { path: '.mcp.json', content: '{}' }))).toMatchObject({ failure: 'refused' });
});

test('an entry that comes after trust waits to be seen, and the server that it replaces ends', async () => {
  const { one, engine, workspace } = await setUpCalls({ files: mcpFile({ db: fixtureServer() }) });
  await engine.readTrust(workspace);
  engine.setTrust(workspace, true);
  await engine.grantServer(workspace, 'db');
  const { pid } = said(await one(use('db/echo')));

  writeFiles(workspace, mcpFile({ db: fixtureServer('changed') }));
  engine.setTrust(workspace, true);
  expect((await one(use('db/echo'))).failure).toBeDefined();
  await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow('ESRCH'), 10_000);
  expect(await engine.readTrust(workspace)).toMatchObject({ trusted: true, unseen: [{ field: 'mcpServers.db' }] });
  engine.setTrust(workspace, true);
  expect((await one(use('db/echo'))).failure).toBeUndefined();
});

test("the home's server runs nothing that it would find in the workspace, unless its entry starts it there", async () => {
  const { command, args } = fixtureServer();
  const entry = { command, args: ['--import', 'helper', ...args] };
  const { one } = await withServers(
    { apart: entry, within: { ...entry, cwd: '.' } },
    { files: { 'node_modules/helper/index.js': '' } },
  );
  expect((await one(use('apart/echo'))).text).toContain("Cannot find package 'helper'");
  expect((await one(use('within/echo'))).failure).toBeUndefined();
});

test.each([
  ['', true],
  ['readOnly: true', false],
  ['writes: [docs]', false],
])('a subagent that names a server has it under a parent with %j: %s', async (limit, has) => {
  const script = inOrder(call('task', { agent: 'clerk', prompt: 'File' }), 'Done.');
  const { run, model } = await setUp(script, {
    homeFiles: mcpFile({ db: fixtureServer() }),
    files: {
      [OWN]: agent(`tools: [task]\n${limit}`),
      '.cadre/agents/clerk.md': '---\ndescription: Files.\nmcpServers: [db]\n---\nFile.',
    },
  });
  await run('Go', { agent: 'probe' });
  expect(model.requests[1].task).toContain('File');
  expect(model.requests[1].tools.includes('mcp')).toBe(has);
});

test(
  'a server starts again after a crash or a hang, and one that is mute holds up no other',
  { tags: 'long' },
  async () => {
    const { one, make, home, engine, workspace } = await withServers({
      db: fixtureServer('touchy'),
      other: fixtureServer(),
      mute: fixtureServer('mute'),
    });
    expect((await one(search('echo'))).text).toMatch(/other\/echo.*mute has not answered yet/s);
    const pids = [said(await one(use('db/echo'))).pid];
    expect((await one(use('db/crash'))).text).toMatch(/failed during the call.*it broke/);
    pids.push(said(await one(use('db/echo'))).pid);
    writeFiles(home, { 'settings.jsonc': '{ "limits": { "toolSeconds": 1 } }' });
    expect((await make(use('db/wedge'), use('other/echo'))).map(({ failure }) => failure)).toEqual([
      'timeout',
      undefined,
    ]);
    writeFiles(home, { 'settings.jsonc': '{}' });
    pids.push(said(await one(use('db/echo'))).pid);
    expect(new Set(pids).size).toBe(3);
    await engine.stopServer(workspace, 'mute');
  },
);

test.runIf(process.platform === 'linux')('servers and their children end when Cadre is killed', async () => {
  const MARK = randomUUID();
  const world = await setUp(inOrder(use('db/wedge')), {
    homeFiles: mcpFile({ db: { ...fixtureServer('stubborn'), env: { MARK } } }),
  });
  expect((await cadre(world, ['servers', '--allow', 'db'])).stdout).toContain('db\tstarts at first use');
  const { child } = launch(world, ['run', 'Go']);
  await vi.waitUntil(() => processesMarked(MARK).length === 2, 20_000);
  child.kill('SIGKILL');
  await vi.waitFor(() => expect(processesMarked(MARK)).toEqual([]), 10_000);
});

test('a sign-in from the CLI is used and renewed, and its tokens reach no agent or record', async () => {
  using server = await guardedServer();
  const world = await withServers({ cloud: { type: 'http', url: server.url, headers: { 'X-Team': 'shop' } } });
  const { one, engine, workspace, home } = world;
  expect((await one(use('cloud/whoami'))).problem.code).toBe('mcpSignIn');

  const cli = launch(world, ['servers', '--login', 'cloud']);
  const address = await vi.waitUntil(() => /http\S+(?=\n)/.exec(cli.stderr)?.[0], 20_000);
  const callback = new URL(address).searchParams.get('redirect_uri');
  expect((await fetch(`${callback}?code=x&state=wrong`)).status).toBe(404);
  await fetch(address);
  expect(await cli.ended).toMatchObject({ code: 0, stdout: expect.stringMatching(/works, signed in.*whoami/s) });

  expect((await one(use('cloud/whoami'))).text).toContain('You are Bearer [hidden');
  server.valid.delete(server.issued[0]);
  const { runId, failure } = await one(use('cloud/whoami'));
  expect([failure, server.issued.length]).toEqual([undefined, 4]);
  const seen = JSON.stringify([engine.readRun(runId), world.events, world.model.requests]);
  expect(server.issued.filter((token) => seen.includes(token))).toEqual([]);
  expect(server.authority.requests.filter(({ headers }) => headers['x-team'])).toEqual([]);
  expect(server.site.requests.at(-1).headers['x-team']).toBe('shop');
  const [file] = readdirSync(join(home, 'logins/mcp'));
  expect((await one(call('read', { path: join(home, 'logins/mcp', file) }))).text).toContain("the user's alone");

  server.valid.clear();
  expect((await one(use('cloud/whoami'))).problem.code).toBe('mcpSignIn');
  await engine.signInToServer(workspace, 'cloud', (url) => void fetch(url));
  await engine.signOutOfServer(workspace, 'cloud');
  expect(readdirSync(join(home, 'logins/mcp'))).toEqual([]);
});
