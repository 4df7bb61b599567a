import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { openDatabase } from '../../agents/store/database.ts';
import { MIGRATIONS } from '../../agents/store/migrations.ts';
import { cadre, eventsIn } from '../support/cli.ts';
import { setUp } from '../support/engine.ts';
import { agents, call, httpError } from '../support/model.ts';
import { storeRuns, withDatabase } from '../support/records.ts';

async function titles(engine, query) {
  await engine.indexRuns();
  return (await engine.searchRuns(typeof query === 'string' ? { text: query } : query)).runs.map(({ title }) => title);
}

test('finds words, identifiers and Chinese, and takes nothing as syntax', async () => {
  const { engine, home, workspace } = await setUp(() => '');
  storeRuns(home, workspace, [
    [
      'Code 🎉',
      'Renamed getUserName in src/auth/login-form.tsx',
      'MAX_RETRY_COUNT is NOT set; see HTTPServer and Café',
    ],
    ['Chinese', '请修复用户登录页面的错误', '调用parseOrder函数，ＡＰＩ返回了'],
    ['Other', 'The user has no name', '登山记录'],
  ]);
  const cases = {
    'Code 🎉': [
      'getUserName',
      'getusername',
      'get_user_name',
      'userName',
      'getUserN',
      'usern',
      'username rename see',
      'login-form.tsx',
      'src/auth',
      'renam',
      'retry_count',
      'httpserver',
      'CAFÉ',
      'renamed NOT',
      '"renamed" (set*)',
      '🎉',
      'od',
    ],
    Chinese: ['登录', '页面', '误', '用户登录页', '修复 错误', 'parseOrder函数', 'api', 'chin'],
    Other: ['has user', '登山'],
  };
  for (const [title, texts] of Object.entries(cases))
    for (const text of texts) expect(await titles(engine, text), text).toEqual([title]);
  for (const text of ['登录错误', 'renamed OR nothing', 'terms:user', '*', '"', '%', "'; DROP TABLE runs; --"])
    expect(await titles(engine, text), text).toEqual([]);
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: 'binary' }), async (text) => (await engine.searchRuns({ text })).total <= 3),
  );
});

test('covers what was done, in every folder and turn, under filters, and adds up cost and success', async () => {
  const script = agents({
    *Build() {
      yield call('task', { agent: 'explore', prompt: 'Look' });
      yield call('bash', { command: 'echo flamingo-$((6 * 7))' });
      yield 'Built.';
      return 'Walrus it is.';
    },
    Look: () => 'Nothing here.',
    *Break() {
      yield httpError(400, { message: 'No ostriches.' });
    },
  });
  const settings = { prices: { scripted: { input: 1, output: 2 } }, models: { fast: 'unpriced' } };
  const { engine, run, root, workspace, view, home } = await setUp(script, { settings });
  const other = join(root, 'other');
  mkdirSync(other);
  const { runId } = await run('Build');
  // With no search to ask for it.
  await vi.waitUntil(
    () => withDatabase(home, (db) => db.prepare('SELECT indexed_seq FROM runs').pluck().get()),
    20_000,
  );
  await (
    await engine.send(runId, { text: 'Name it' })
  ).ended;
  await (
    await engine.start(other, { text: 'Break' })
  ).ended;

  expect(await titles(engine, '')).toEqual(['Break', 'Build']);
  expect(await titles(engine, 'flamingo-42 walrus')).toEqual(['Build']);
  expect(await titles(engine, 'ostriches')).toEqual(['Break']);
  expect(await titles(engine, runId)).toEqual(['Build']);
  expect(await titles(engine, { workspace })).toEqual(['Build']);
  expect(await titles(engine, { status: 'failed' })).toEqual(['Break']);
  expect(await titles(engine, { kind: 'task' })).toEqual([]);
  engine.renameRun(runId, 'Zebra');
  const { spend } = view(runId);
  const near = { ...spend, cost: expect.closeTo(spend.cost, 9), unpriced: true };
  expect(await engine.searchRuns({ text: 'zebra' })).toMatchObject({ total: 1, runs: [{ spend: near }] });

  const { days, agents: byAgent, models } = await engine.runStatistics(2, {});
  expect(days).toMatchObject([{ input: 0 }, { ...near, succeeded: 2, failed: 1 }]);
  expect(byAgent).toMatchObject([
    { key: 'default', succeeded: 2, failed: 1, unpriced: false },
    { key: 'explore', succeeded: 1, failed: 0, cost: 0, unpriced: true },
  ]);
  expect(models.map(({ key }) => key)).toEqual(['scripted', 'unpriced']);
  expect((await engine.runStatistics(1, { workspace: other })).total).toMatchObject({ succeeded: 0, failed: 1 });
});

test('catches up on a database from before the index, and on a run that a crash cut short', async () => {
  const { engine, home } = await setUp(() => '');
  const old = openDatabase(join(home, 'cadre.db'), MIGRATIONS.slice(0, 2));
  old.exec("INSERT INTO runs VALUES ('old', '/gone', 'Old', 'working', 1, 1, NULL, 'chat')");
  const add = (database, seq, text) =>
    database
      .prepare("INSERT INTO events VALUES ('old', ?, 1, 'message.added', ?)")
      .run(seq, JSON.stringify({ type: 'message.added', agentId: 'main', sender: 'user', message: { text } }));
  for (let seq = 1; seq <= 400; seq++) add(old, seq, `word${seq}x`);
  old.exec("UPDATE events SET body = 'damaged' WHERE seq = 2");
  old.close();
  expect(await titles(engine, { text: 'word1x word400x', status: 'interrupted' })).toEqual(['Old']);
  expect(await titles(engine, { status: 'working' })).toEqual([]);
  withDatabase(home, (database) => add(database, 401, 'latecomer'));
  expect(await titles(engine, 'latecomer')).toEqual(['Old']);
  await expect(engine.readTimeline('old')).rejects.toThrow('runDamaged');
  await engine.deleteRun('old');
  expect(await titles(engine, '')).toEqual([]);
});

test('the command line lists, shows, exports and deletes', { tags: 'long' }, async () => {
  const world = await setUp(({ result }) => (result ? 'Seen \u001b[2J it.' : call('list')));
  const { runId } = await world.run('Look for 图表');
  const out = async (...args) => (await cadre(world, args)).stdout;
  const [found, stats, timeline, exported, missing] = await Promise.all([
    out('runs', '图表'),
    out('runs', '--stats'),
    out('show', '--last'),
    out('show', runId, '--export'),
    cadre(world, ['show', runId, '--step', '999']),
  ]);
  expect(found).toMatch(new RegExp(`^${runId} .* done  Look for 图表 .*unknown`));
  expect(stats).toMatch(/default +1 done, 0 failed/);
  expect(timeline).toContain('Seen \\u{1b}[2J it.');
  expect(eventsIn(exported).at(-1)).toMatchObject({ type: 'turn.ended', status: 'done' });
  expect(missing).toMatchObject({ code: 2, stderr: expect.stringContaining('has no step 999') });
  const [, step] = /^(\d+) +scripted/m.exec(timeline);
  expect(await out('show', runId, '--step', step)).toContain(world.model.requests[0].system);
  expect((await cadre(world, ['runs', '--delete', runId, 'nope'])).code).toBe(2);
  expect(await out('runs', '--delete', runId)).toBe('Runs deleted: 1\n');
  expect(await out('runs', '--json')).toBe('[]\n');
});
