import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { credentialPaths } from '../../agents/harness/sandbox/credentials.ts';
import { judge } from '../../shared/profiles/tests.ts';
import { cadre, launch } from '../support/cli.ts';
import { setUp } from '../support/engine.ts';
import { writeFiles } from '../support/folders.ts';
import { call, httpError } from '../support/model.ts';
import { mcpFile } from '../support/outside.ts';

const WRITE = call('write', { path: 'answer.txt', content: '42' });
const LOOK = call('list', {});
const CHECK = 'grep -q 42 answer.txt';

/** The model makes `plan.calls` in order in each run, and then answers. */
async function setUpPlan(options) {
  const plan = { calls: [WRITE] };
  const script = ({ messages }) => plan.calls[messages.filter(({ role }) => role === 'assistant').length] ?? 'Done.';
  const world = await setUp(script, { files: { 'notes.txt': 'one' }, ...options });
  const temp = join(world.root, 'tmp');
  mkdirSync(temp);
  const add = (fields) =>
    world.engine.addProfileTest(undefined, { name: 'answer', prompt: 'Answer', folder: world.workspace, ...fields });
  return {
    ...world,
    plan,
    temp,
    add,
    profile: (...args) => cadre(world, ['profile', ...args], { TMPDIR: temp, NODE_DISABLE_COMPILE_CACHE: '1' }),
    trial: (update = false, profile = 'default') => world.engine.runProfileTest(profile, 'answer', { update }),
  };
}

test(
  'the CLI records a baseline, finds a regression and a changed folder, and leaves nothing behind',
  { tags: 'long' },
  async () => {
    const settings = { prices: { scripted: { input: 1, output: 1 } } };
    const { profile, plan, temp, workspace, home, engine } = await setUpPlan({ settings });
    expect(await profile('test')).toMatchObject({ code: 2, stderr: expect.stringContaining('add-test') });
    expect((await profile('add-test', 'answer', '--prompt', 'Answer', '--check', CHECK)).code).toBe(0);
    expect(await profile('test', '--update')).toMatchObject({ code: 0, stdout: expect.stringContaining('2 steps') });
    expect(readFileSync(join(home, 'profiles/default/baselines/answer.log.jsonl'), 'utf8')).toContain('check.ended');

    plan.calls = [LOOK, call('read', { path: 'notes.txt' }), WRITE];
    writeFiles(workspace, { 'notes.txt': 'two' });
    const { code, stdout } = await profile('test', '--json');
    expect([code, JSON.parse(stdout)]).toMatchObject([
      1,
      {
        ok: false,
        tests: [
          {
            verdict: 'regressed',
            worse: ['steps', 'cost'],
            changedFiles: ['notes.txt'],
            now: { steps: 4 },
            recorded: false,
          },
        ],
      },
    ]);
    expect([readdirSync(temp), readdirSync(workspace), engine.listRuns(workspace)]).toEqual([[], ['notes.txt'], []]);
  },
);

test('an interrupted test removes its copy, and the copy of a killed one goes with the next', async () => {
  const world = await setUpPlan();
  const { add, plan, temp, model } = world;
  await add();
  plan.calls = [{ text: 'Thinking', end: 'hang' }];
  for (const [index, signal] of ['SIGKILL', 'SIGINT'].entries()) {
    const cli = launch(world, ['profile', 'test'], { TMPDIR: temp, NODE_DISABLE_COMPILE_CACHE: '1' });
    await vi.waitUntil(() => model.requests.length > index, 20_000);
    cli.child.kill(signal);
    expect([(await cli.ended).code, readdirSync(temp).length]).toEqual(index ? [130, 0] : [null, 1]);
  }
});

test('a chat becomes a test, which measures a profile that is not in use and keeps a good baseline', async () => {
  const { engine, run, plan, home, trial, model } = await setUpPlan();
  plan.calls = [];
  const { runId } = await run('Write the answer', { agent: 'general', check: CHECK });
  await engine.addProfileTest(undefined, { name: 'answer', fromRun: runId });
  const [{ test: saved }] = await engine.listProfileTests('default');
  expect(saved).toEqual({ prompt: 'Write the answer', agent: 'general', check: CHECK, folder: expect.any(String) });
  plan.calls = [WRITE];
  expect(await trial(true)).toMatchObject({ verdict: 'new', recorded: true });
  expect(await trial()).toMatchObject({ verdict: 'same', changedFiles: [], testChanged: false });

  await engine.createProfile('timid', {});
  writeFiles(home, { 'profiles/timid/agents/general.md': '---\ndescription: Looks.\ntools: [read]\n---\nBe timid.' });
  expect(await trial(true, 'timid')).toMatchObject({ verdict: 'regressed', worse: ['pass'], recorded: false });
  expect(model.requests.at(-1).system).toContain('Be timid.');
  expect((await engine.listProfiles()).find(({ inUse }) => inUse).name).toBe('default');

  plan.calls = [httpError(401)];
  expect(await trial(true)).toMatchObject({ verdict: 'error', recorded: false });
});

test("a test has no more rights than its profile, and no way back to the user's folder", async () => {
  const { engine, add, plan, trial, workspace, home, model, read } = await setUpPlan({
    files: { 'notes.txt': 'one', '.cadre/settings.jsonc': '{ "autonomy": "auto" }' },
    respond: () => expect.unreachable('Nobody may be asked.'),
  });
  engine.setTrust(workspace, true);
  symlinkSync(workspace, join(workspace, 'self'));
  await add({ autonomy: 'auto', check: `test -e ${workspace}/through.txt` });
  plan.calls = [
    call('write', { path: 'self/through.txt', content: 'x' }),
    call('write', { path: join(workspace, 'direct.txt'), content: 'x' }),
    call('bash', { command: 'rm -rf notes.txt' }),
    call('bash', { command: 'cat notes.txt through.txt' }),
  ];
  expect((await trial()).verdict).toBe('new');
  expect(model.requests.at(-1).result).toContain('onex');
  expect([readdirSync(workspace).sort(), read('notes.txt')]).toEqual([['.cadre', 'notes.txt', 'self'], 'one']);
  expect(credentialPaths({ CADRE_TESTED_HOME: home })).toContain(home);
});

test("a test has the home's rules, skills and servers, cannot change them, and logs no secret", async () => {
  const homeFiles = {
    'AGENTS.md': 'Be brief. @notes/style.md',
    'notes/style.md': 'Use tabs.',
    'rules/tone.md': 'Be kind.',
    'skills/count/SKILL.md': '---\nname: count\ndescription: Counts sheep.\n---\nRun count.sh.',
    'skills/count/count.sh': 'echo 7 sheep',
    ...mcpFile({ flock: { command: 'false' } }),
  };
  const { add, plan, trial, home, model } = await setUpPlan({ homeFiles, settings: { autonomy: 'auto' } });
  await add();
  plan.calls = [
    call('bash', { command: 'echo x >> "$PWD/../../home/rules/tone.md"; echo DB_PASSWORD=tr0ub4dor' }),
    call('write', { path: '../../home/rules/new.md', content: 'x' }),
    call('bash', { command: 'sh ../../home/skills/count/count.sh' }),
  ];
  await trial(true);
  for (const text of ['Be brief.', 'Use tabs.', 'Be kind.', 'Counts sheep.', 'flock'])
    expect(model.requests[0].raw).toContain(text);
  expect(model.requests.at(-1).result).toContain('7 sheep');
  expect(readdirSync(join(home, 'rules'))).toEqual(['tone.md']);
  expect(readFileSync(join(home, 'rules/tone.md'), 'utf8')).toBe('Be kind.');
  expect(readFileSync(join(home, 'profiles/default/baselines/answer.log.jsonl'), 'utf8')).not.toContain('tr0ub4dor');
});

test('a pinned test starts from its commit, and a linked worktree is copied without its repository', async () => {
  const { engine, add, trial, workspace, root, read, plan, model } = await setUpPlan();
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], {
      cwd: workspace,
      stdio: 'pipe',
    });
  await expect(add({ commit: 'HEAD' })).rejects.toMatchObject({ problem: { code: 'profileTestNoRepository' } });
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'One']]) git(...args);
  await add({ commit: 'HEAD', check: `${CHECK} && grep -q one notes.txt && test ! -e later.txt` });
  await trial(true);
  writeFiles(workspace, { 'notes.txt': 'two' });
  git('commit', '-am', 'Two');
  writeFiles(workspace, { 'later.txt': '' });
  expect(await trial()).toMatchObject({ verdict: 'same', changedFiles: [] });
  expect([read('notes.txt'), existsSync(join(workspace, 'later.txt'))]).toEqual(['two', true]);

  git('worktree', 'add', join(root, 'linked'));
  await engine.removeProfileTest(undefined, 'answer');
  await add({ folder: join(root, 'linked') });
  plan.calls = [call('bash', { command: 'cat notes.txt .git' })];
  await trial();
  expect(model.requests.at(-1).result).toMatch(/^(?!.*gitdir).*two/s);
});

test("a team's test counts the steps of all its agents, and ends at its limit", async () => {
  const team = `steps:\n  - { id: a, agent: general, prompt: '{{input}}' }\n  - { id: b, run: ${CHECK}, needs: [a] }\n`;
  const { add, trial, plan } = await setUpPlan({ homeFiles: { 'teams/pair.yaml': team } });
  await add({ team: 'pair', limits: { steps: 3 } });
  expect(await trial(true)).toMatchObject({ verdict: 'new', now: { steps: 2 } });
  plan.calls = ['a', 'b', 'c', 'd', 'e'].map((pattern) => call('glob', { pattern })).concat(WRITE);
  expect(await trial()).toMatchObject({ verdict: 'regressed', worse: ['pass'] });
});

test.each([
  ['prompt: [', 'profileTestBroken'],
  ['prompt: Go\nfolder: /\nallowedHosts: [example.com]', 'profileTestBroken'],
  ['prompt: Go\nfolder: /no/such/folder', 'folderMissing'],
])('a test file of %j cannot run, and says why', async (text, code) => {
  const { home, trial } = await setUpPlan();
  writeFiles(home, { 'profiles/default/tests/answer.yaml': text });
  expect(await trial()).toMatchObject({ verdict: 'error', problem: { code } });
});

test.each([
  [{ steps: 12 }, 'same'],
  [{ steps: 13 }, 'regressed'],
  [{ dollars: 1.3 }, 'regressed'],
  [{ dollars: undefined, tokens: 130 }, 'regressed'],
  [{ tokens: 200 }, 'same'],
  [{ steps: 5 }, 'improved'],
  [{ steps: 1, passed: false }, 'regressed'],
])('against 10 steps, 100 tokens and a dollar, %j is %s', (now, verdict) => {
  const baseline = { passed: true, steps: 10, tokens: 100, dollars: 1, at: 0 };
  expect(judge({ ...baseline, ...now }, baseline).verdict).toBe(verdict);
});
