import { existsSync, lstatSync, readdirSync, readFileSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createEngine } from '../../agents/engine.ts';
import { MOST_BYTES, MOST_VERSIONS, Versions } from '../../agents/profiles/history/versions.ts';
import { cadre } from '../support/cli.ts';
import { setUp } from '../support/engine.ts';
import { writeFiles } from '../support/folders.ts';
import { call, startModel, together } from '../support/model.ts';

const agent = (name, body = 'Work.') => `---\nname: ${name}\ndescription: Helps.\ntools: [read]\n---\n${body}\n`;
const read = (...path) => readFileSync(join(...path), 'utf8');
const refusal = (code) => ({ problem: { code } });
const GENTLY = { overwrite: false };
const HOME_FILES = {
  'settings.jsonc': '// mine\n{ "limits": { "steps": 7 } }\n',
  'agents/scout.md': agent('scout'),
  'teams/notes.txt': 'unknown to Cadre',
};

async function twoProfiles(script = () => 'Done.', options = {}) {
  const world = await setUp(script, { homeFiles: HOME_FILES, ...options });
  await world.engine.createProfile('other', { empty: true });
  writeFiles(join(world.home, 'profiles/other'), {
    'settings.jsonc': '{ "limits": { "steps": 9 } }',
    'agents/clerk.md': agent('clerk'),
  });
  return world;
}

async function save({ engine, workspace }, file, text) {
  const { version } = (await engine.readDocument(workspace, file)) ?? {};
  await engine.saveDocument(workspace, { file, text, version });
  return (await engine.listVersions())[0];
}

test('with no profile made, a run leaves no trace of profiles', async () => {
  const { run, home } = await setUp(() => 'Done.');
  expect((await run('Hello')).status).toBe('done');
  expect(readdirSync(home).filter((name) => /profile|history/.test(name))).toEqual([]);
});

test('a switch keeps hand edits, unknown files and links, and a copy is independent of them', async () => {
  const { engine, home, root, workspace } = await twoProfiles();
  writeFiles(root, { 'dotfiles/linked.md': agent('linked') });
  symlinkSync('../../dotfiles/linked.md', join(home, 'agents/linked.md'));
  renameSync(join(home, 'settings.jsonc'), join(root, 'dotfiles/settings.jsonc'));
  symlinkSync('../dotfiles/settings.jsonc', join(home, 'settings.jsonc'));

  await engine.switchProfile('OTHER');
  expect((await engine.readSettings()).limits.steps).toBe(9);
  const own = (await engine.listAgents(workspace)).agents.filter(({ source }) => source === 'home');
  expect(own.map(({ name }) => name)).toEqual(['clerk']);
  writeFiles(home, { 'teams/by-hand.txt': 'later' });

  expect(await engine.compareProfiles('default', 'other')).toContainEqual({
    path: 'agents/linked.md',
    before: agent('linked'),
  });
  await engine.createProfile('copy', { from: 'default' });
  expect(await engine.compareProfiles('default', 'copy')).toEqual([]);
  await engine.switchProfile('copy');
  await engine.updateSettings({ theme: 'dark' });

  await engine.switchProfile('default');
  expect(lstatSync(join(home, 'settings.jsonc')).isSymbolicLink()).toBe(true);
  for (const [path, text] of Object.entries(HOME_FILES)) expect(read(home, path)).toBe(text);
  expect(read(home, 'profiles/other/teams/by-hand.txt')).toBe('later');
});

const MOVES = [
  ...['settings.jsonc', 'agents', 'teams'].map((part) => [part, `profiles/default/${part}`]),
  ...['settings.jsonc', 'agents'].map((part) => [`profiles/other/${part}`, part]),
];

test.each([0, 1, 2, 3, 4, 5])('a switch that died after %i moves is finished by the next reader', async (done) => {
  const { engine, home } = await twoProfiles();
  const pending = { step: done > 3 ? 'bring' : 'park', to: 'other' };
  writeFiles(home, {
    'profiles/default/.keep': '',
    'profiles/.state.json': JSON.stringify({ inUse: done > 3 ? 'other' : 'default', switches: 1, pending }),
  });
  for (const [from, to] of MOVES.slice(0, done)) renameSync(join(home, from), join(home, to));
  if (done === 2) writeFiles(home, { 'agents/after-the-crash.md': 'new' });

  expect((await engine.readSettings()).limits.steps).toBe(9);
  await engine.switchProfile('default');
  for (const [path, text] of Object.entries(HOME_FILES)) expect(read(home, path)).toBe(text);
  const [{ setAside }, other] = await engine.listProfiles();
  expect(setAside.map((folder) => read(folder, 'agents/after-the-crash.md'))).toEqual(done === 2 ? ['new'] : []);
  expect(other).toMatchObject({ agents: 1, setAside: [] });
});

test('a switch that cannot be made puts everything back', async () => {
  const { engine, home } = await twoProfiles();
  symlinkSync('nowhere', join(home, 'profiles/default'));
  await expect(engine.switchProfile('other')).rejects.toMatchObject(refusal('profileNotSwitched'));
  expect((await engine.readSettings()).limits.steps).toBe(7);
});

test('processes that switch and save at once never mix two profiles', async () => {
  const world = await twoProfiles();
  const { engine, home } = world;
  let isOver = false;
  const switches = Promise.all(
    ['other', 'default', 'other', 'default'].map((name) => cadre(world, ['profile', 'use', name])),
  ).finally(() => (isOver = true));
  for (let turn = 1; !isOver; turn++) {
    await engine.updateSettings({ limits: { retries: turn } });
    expect([7, 9]).toContain((await engine.readSettings()).limits.steps);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  expect((await switches).map(({ code }) => code)).toEqual([0, 0, 0, 0]);
  await engine.switchProfile('default');
  expect((await engine.readSettings()).limits.steps).toBe(7);
  expect(read(home, 'profiles/other/settings.jsonc')).toContain('"steps": 9');
  expect(readdirSync(join(home, 'agents'))).toEqual(['scout.md']);
});

test('a key goes only to its own endpoint, whichever profile is in use', async () => {
  const { env, home, workspace, model } = await twoProfiles();
  const second = await startModel(() => 'Done.');
  const settingsFor = (baseUrl) => JSON.stringify({ endpoint: { baseUrl } });
  writeFiles(home, {
    'settings.jsonc': settingsFor(model.url),
    'profiles/other/settings.jsonc': settingsFor(second.url),
  });
  const engine = createEngine({
    env: { ...env, OPENAI_BASE_URL: undefined },
    interactive: false,
    storedKey: async (baseUrl) => (baseUrl === model.url ? 'sk-of-the-first-provider' : undefined),
  });
  onTestFinished(() => engine.close().then(() => second.close()));
  const { runId, ended } = await engine.start(workspace, { text: 'Hello' });
  await ended;
  await engine.switchProfile('other');
  await (
    await engine.send(runId, { text: 'Again' })
  ).ended;
  expect(model.requests[0].headers.authorization).toContain('sk-of-the-first-provider');
  expect(JSON.stringify(second.requests[0])).not.toContain('sk-');
});

test('agents cannot write profiles or history, nor unasked what a profile links to', async () => {
  const replies = [];
  const asked = [];
  const { engine, home, workspace, run, model } = await twoProfiles(() => replies.shift() ?? 'Done.', {
    files: { 'dot/clerk.md': agent('clerk') },
    respond: (request) => asked.push(request) && { kind: 'refuse' },
  });
  await engine.updateSettings({ theme: 'dark' });
  symlinkSync(join(workspace, 'dot/clerk.md'), join(home, 'profiles/other/agents/linked.md'));
  const paths = [
    join(home, 'profiles/other/settings.jsonc'),
    join(home, 'history/1.json'),
    join(workspace, 'dot/clerk.md'),
  ];
  const before = paths.map((path) => read(path));
  replies.push(
    together(...paths.map((path) => call('write', { path, content: '{}' }))),
    call('bash', { command: 'echo more >> dot/clerk.md' }),
  );
  await run('Meddle');
  expect(paths.map((path) => read(path))).toEqual(before);
  expect(model.requests[1].results.filter((text) => text.includes("the user's alone"))).toHaveLength(2);
  expect(model.requests[2].result).toMatch(/read-only|not permitted/i);
  expect(asked).toHaveLength(1);
});

test('names are checked, and history follows a renamed profile and leaves with a removed one', async () => {
  const { engine } = await twoProfiles();
  for (const name of ['../up', '', 'con'])
    await expect(engine.createProfile(name, {})).rejects.toMatchObject(refusal('profileBadName'));
  await expect(engine.createProfile('Default', {})).rejects.toMatchObject(refusal('profileExists'));
  await expect(engine.switchProfile('..')).rejects.toMatchObject(refusal('profileMissing'));
  await expect(engine.removeProfile('default')).rejects.toMatchObject(refusal('profileInUse'));
  await engine.updateSettings({ theme: 'dark' });
  await engine.renameProfile('default', '工作');
  expect(await engine.listVersions()).toMatchObject([{ profile: '工作' }]);
  await engine.switchProfile('other');
  expect(read(await engine.removeProfile('工作'), 'agents/scout.md')).toBe(agent('scout'));
  expect(await engine.listVersions()).toEqual([]);
});

test('each kind of change is a version, and so is rolling it back', async () => {
  const world = await setUp(() => '', { homeFiles: HOME_FILES });
  const { engine, workspace, home } = world;
  const file = join(workspace, '.cadre/agents/own.md');
  await engine.updateSettings({ theme: 'dark' });
  await engine.updateSettings({ theme: 'dark' });
  await save(world, file, agent('own'));
  await save(world, file, agent('own', 'Better.'));
  await engine.switchAgent(workspace, { name: 'own', enabled: false, where: 'workspace' });
  await engine.deleteDocument(workspace, file);
  const versions = await engine.listVersions();
  expect(versions.map(({ action }) => action)).toEqual(['delete', 'create', 'edit', 'create', 'edit']);
  expect(await engine.compareVersion(versions[2].id)).toEqual([{ path: file, before: agent('own') }]);

  for (const { id } of versions.slice(0, 3).concat(versions[4])) await engine.rollBack(id, GENTLY);
  expect([read(file), read(home, 'settings.jsonc')]).toEqual([agent('own'), HOME_FILES['settings.jsonc']]);
  expect(existsSync(join(workspace, '.cadre/settings.jsonc'))).toBe(false);
  await engine.rollBack((await engine.listVersions())[0].id, GENTLY);
  expect((await engine.readSettings()).theme).toBe('dark');
});

test('a rename is taken back whole, with the teams that followed it', async () => {
  const team = 'steps:\n  - { id: look, agent: scout, prompt: Look }\n';
  const world = await setUp(() => '', { homeFiles: { ...HOME_FILES, 'teams/t.yaml': team } });
  const { engine, workspace, home } = world;
  const file = join(home, 'agents/scout.md');
  await save(world, file, agent('ranger'));
  await engine.followRename(workspace, { file, from: 'scout', to: 'ranger' });
  const versions = await engine.listVersions();
  expect(versions).toMatchObject([
    { action: 'rename', paths: ['agents/scout.md', 'teams/t.yaml', 'agents/ranger.md'] },
  ]);
  await engine.rollBack(versions[0].id, GENTLY);
  expect(readdirSync(join(home, 'agents'))).toEqual(['scout.md']);
  expect([read(file), read(home, 'teams/t.yaml')]).toEqual([agent('scout'), team]);
});

test('a hand edit is overwritten only when told to, even behind a later save, and is then kept', async () => {
  const { engine, home } = await setUp(() => '', { homeFiles: HOME_FILES });
  await engine.updateSettings({ theme: 'dark' });
  writeFiles(home, { 'settings.jsonc': '// by hand\n{}' });
  await expect(engine.rollBack(1, GENTLY)).rejects.toMatchObject(refusal('versionEditedSince'));
  await engine.updateSettings({ theme: 'light' });
  await expect(engine.rollBack(1, GENTLY)).rejects.toMatchObject(refusal('versionEditedSince'));
  await engine.rollBack(1, { overwrite: true });
  expect(read(home, 'settings.jsonc')).toBe(HOME_FILES['settings.jsonc']);
  await engine.rollBack(3, GENTLY);
  expect(read(home, 'settings.jsonc')).toContain('by hand');
});

test('a roll back reaches its own profile, restores a link, and follows no new link in a workspace', async () => {
  const world = await twoProfiles();
  const { engine, home, root, workspace } = world;
  writeFiles(home, { 'agents/real.md': agent('real') });
  symlinkSync('real.md', join(home, 'agents/alias.md'));
  await engine.deleteDocument(workspace, join(home, 'agents/alias.md'));
  await engine.switchProfile('other');
  await engine.rollBack(1, GENTLY);
  expect(readdirSync(join(home, 'agents'))).toEqual(['clerk.md']);
  expect(lstatSync(join(home, 'profiles/default/agents/alias.md')).isSymbolicLink()).toBe(true);

  const file = join(workspace, '.cadre/agents/own.md');
  await save(world, file, agent('own'));
  const { id } = await save(world, file, agent('own', 'Better.'));
  writeFiles(root, { 'private.md': 'private' });
  rmSync(file);
  symlinkSync(join(root, 'private.md'), file);
  await expect(engine.rollBack(id, { overwrite: true })).rejects.toMatchObject(refusal('documentLinked'));
  expect(read(root, 'private.md')).toBe('private');
});

test('the history is bounded in number and size, and a damaged version changes nothing', async () => {
  const { engine, home } = await setUp(() => '', { homeFiles: HOME_FILES });
  const versions = new Versions(home);
  for (let id = 1; id <= MOST_VERSIONS + 5; id++)
    writeFiles(home, { [`history/${id}.json`]: JSON.stringify({ id, at: 0, action: 'edit', changes: [] }) });
  await engine.updateSettings({ theme: 'dark' });
  expect(await engine.listVersions()).toHaveLength(MOST_VERSIONS);

  for (let fill = 0; fill < 3; fill++) {
    const changes = [{ path: 'agents/big.md', before: versions.saveContent(Buffer.alloc(MOST_BYTES * 0.4, fill)) }];
    versions.save({ id: versions.nextId(), at: 0, action: 'edit', changes });
  }
  await engine.updateSettings({ theme: 'light' });
  const contents = readdirSync(join(home, 'history/contents')).map((name) => join(home, 'history/contents', name));
  expect(contents.reduce((sum, file) => sum + statSync(file).size, 0)).toBeLessThan(MOST_BYTES);
  const kept = await engine.listVersions();
  expect(kept).toHaveLength(3);
  for (const file of contents) rmSync(file);
  await expect(engine.rollBack(kept[0].id, GENTLY)).rejects.toMatchObject(refusal('versionDamaged'));
  expect((await engine.readSettings()).theme).toBe('light');
});

test('under the single-agent switch a chat, a router, a team and a task each get one agent', async () => {
  const steps = 'steps:\n  - { id: look, agent: explore, prompt: Count the geese }\n';
  const world = await setUp(() => 'Done.', {
    homeFiles: { 'teams/count.yaml': steps, 'teams/gated.yaml': `${steps}  - { id: ok, approve: Go on }\n` },
  });
  const { run, view, model } = world;
  expect((await cadre(world, ['profile', 'single-agent', 'on'])).stdout).toContain('is on');
  for (const options of [{ subagents: true }, { agent: 'orchestrator' }, { team: { name: 'count' } }]) {
    const { runId, status } = await run('Go', options);
    expect([status, Object.keys(view(runId).agents)]).toEqual(['done', ['main']]);
  }
  await cadre(world, ['tasks', 'add', 'nightly', '--prompt', 'Go', '--team', 'count']);
  expect((await cadre(world, ['tasks', 'run', 'nightly'])).code).toBe(0);
  expect(model.requests.map(({ tools }) => [tools.includes('task'), tools.includes('edit')])).toEqual(
    Array.from({ length: 4 }, () => [false, true]),
  );
  expect(model.requests.map(({ raw }) => raw.includes('Count the geese'))).toEqual([false, false, true, true]);
  await expect(run('Go', { team: { name: 'gated' } })).rejects.toMatchObject(refusal('singleAgentTeam'));

  await world.engine.setSingleAgent(false);
  await run('Go');
  expect(model.requests.at(-1).tools).toContain('task');
});
