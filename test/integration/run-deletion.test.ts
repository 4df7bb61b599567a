import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Connection } from '../../agents/store/connection.ts';
import { scrub } from '../../agents/store/scrub.ts';
import { setUp } from '../support/engine.ts';
import { writeFiles } from '../support/folders.ts';
import { agents, call } from '../support/model.ts';
import { filesWith, storeRuns, withDatabase } from '../support/records.ts';

const MARK = 'xyzzyplugh';

/** Git compresses what it stores, so a search of the bytes would not see it. */
const checkpointed = (home) =>
  readdirSync(join(home, 'checkpoints'))
    .map((name) =>
      execFileSync('git', ['--git-dir', join(home, 'checkpoints', name), 'cat-file', '--batch-all-objects', '--batch']),
    )
    .join();

const script = () =>
  agents({
    *Keep() {
      yield call('write', { path: 'kept.txt', content: 'kept' });
    },
    *Drop() {
      yield call('write', { path: `${MARK}.txt`, content: MARK });
      yield call('bash', { command: `yes ${MARK} | head -9000` });
    },
    *Hang() {
      yield { text: 'Slow', end: 'hang' };
    },
    *Ask() {
      yield call('ask', { question: 'Which?' });
    },
  });

test('a deleted run is in no byte of the home, packed or not, and the others can still be undone', async () => {
  const { engine, run, home, workspace, view, read } = await setUp(script(), { files: { 'kept.txt': 'before' } });
  const kept = await run('Keep');
  // Enough for git to write a pack.
  const many = Object.fromEntries(Array.from({ length: 500 }, (_, n) => [`many/${n}`, `${MARK} ${n}`]));
  writeFiles(workspace, many);
  const { runId } = await run(`Drop ${MARK}`);
  for (const name of ['many', `${MARK}.txt`]) rmSync(join(workspace, name), { recursive: true });
  await engine.indexRuns();
  expect(filesWith(home, MARK).map((path) => path.split('/')[0])).toEqual(
    expect.arrayContaining(['cadre.db-wal', 'scratch', 'checkpoints']),
  );
  expect(checkpointed(home)).toContain(`${MARK} 7`);

  await engine.deleteRun(runId);
  expect(filesWith(home, MARK)).toEqual([]);
  expect(checkpointed(home)).not.toContain(MARK);
  await engine.undo(kept.runId, { kind: 'turn', turn: view(kept.runId).turn.seq, what: 'files' });
  expect(read('kept.txt')).toBe('before');
  await engine.deleteRun(kept.runId);
  expect(readdirSync(join(home, 'checkpoints'))).toEqual([]);
});

test('checkpoints wait for a turn under way in their folder, and go when it ends', async () => {
  const { engine, run, home, workspace } = await setUp(script());
  const { runId } = await run(`Drop ${MARK}`);
  rmSync(join(workspace, `${MARK}.txt`));
  const busy = await engine.start(workspace, { text: 'Hang' });
  await engine.deleteRun(runId);
  expect(await engine.finishWiping()).toBe(false);
  expect(checkpointed(home)).toContain(MARK);
  engine.stop(busy.runId);
  await busy.ended;
  await vi.waitUntil(() => withDatabase(home, (db) => !db.prepare('SELECT 1 FROM erasures').get()), 20_000);
  expect(checkpointed(home)).not.toContain(MARK);
  expect(filesWith(home, MARK)).toEqual([]);
});

test('a large database is rewritten by another process, which gives way to work', async () => {
  const { engine, env, home, workspace } = await setUp(() => '');
  const textsOf = (n) =>
    Array.from({ length: 30 }, (_, at) => `${n % 3 ? MARK : 'other'} `.repeat(3 + (((n + at) * 7) % 23) ** 2 / 3));
  const ids = storeRuns(
    home,
    workspace,
    Array.from({ length: 150 }, (_, n) => textsOf(n)),
  );
  await engine.indexRuns();
  const sql = new Connection(join(home, 'cadre.db'));
  const interrupted = scrub(sql, env, true);
  sql.write('UPDATE runs SET title = ? WHERE id = ?', 'Written meanwhile', ids[0]);
  expect(await interrupted).toBe(false);
  sql.close();

  await engine.deleteRuns(ids.filter((_, n) => n % 3));
  expect(await engine.finishWiping()).toBe(true);
  expect(filesWith(home, MARK)).toEqual([]);
  expect((await engine.searchRuns({ text: 'other' })).total).toBe(50);
});

test('retention keeps everything by default, and never a run that works, waits or is in the inbox', async () => {
  const { engine, home, workspace, events } = await setUp(script(), { respond: () => undefined });
  const [oldest, held] = storeRuns(home, workspace, [[`Oldest ${MARK}`], ['Held'], ['Older'], ['Old'], ['Recent']]);
  await engine.start(workspace, { text: 'Hang' });
  await engine.start(workspace, { text: 'Ask' });
  await vi.waitUntil(() => events.some(({ type }) => type === 'request.asked'), 20_000);
  withDatabase(home, (database) => {
    const age = database.prepare('UPDATE runs SET updated_at = updated_at - ? * 86400000 WHERE title = ? OR id = ?');
    for (const title of ['Hang', 'Ask', 'Oldest']) age.run(40, title, oldest);
    age.run(3, 'Older', '');
    age.run(50, 'Held', '');
    database.prepare('INSERT INTO inbox VALUES (?, 1, 1)').run(held);
  });
  const titles = () =>
    engine
      .listRuns(workspace)
      .map(({ title }) => title)
      .sort();

  expect(await engine.applyRetention()).toBe(0);
  writeFiles(workspace, { '.cadre/settings.jsonc': '{ "retention": { "runs": 1 } }' });
  await expect(engine.readSettings(workspace)).rejects.toThrow('settingNotForWorkspace');
  expect(await engine.applyRetention()).toBe(0);
  expect(await engine.countExpired({ days: 2 })).toBe(2);
  expect(await engine.countExpired({ runs: 100 })).toBe(0);

  await engine.updateSettings({ retention: { days: 30 } });
  expect(await engine.applyRetention()).toBe(1);
  expect(filesWith(home, MARK)).toEqual([]);
  await engine.updateSettings({ retention: { days: undefined, runs: 2 } });
  expect(await engine.applyRetention()).toBe(1);
  expect(titles()).toEqual(['Ask', 'Hang', 'Held', 'Old', 'Recent']);
});
