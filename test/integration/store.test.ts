import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createCanvas } from '@napi-rs/canvas';
import { expect, onTestFinished, test } from 'vitest';
import { createEngine } from '../../agents/engine.ts';
import { openDatabase } from '../../agents/store/database.ts';
import { MIGRATIONS } from '../../agents/store/migrations.ts';
import { setUp } from '../support/engine.ts';
import { makeFolders, writeFiles } from '../support/folders.ts';
import { call, inOrder } from '../support/model.ts';

function databaseFile() {
  const { root, remove } = makeFolders();
  onTestFinished(remove);
  return join(root, 'cadre.db');
}

test('a chat survives a restart, and goes on with the prompt that it began with', async () => {
  const { engine, env, model, workspace, view } = await setUp(inOrder(call('list'), 'First.', 'Second.'));
  const { runId, ended } = await engine.start(workspace, {
    text: '  Remember\nthis  ',
    images: [createCanvas(2, 2).toBuffer('image/png')],
  });
  await ended;
  const before = view(runId);
  await engine.close();
  writeFiles(workspace, { '.cadre/agents/default.md': '---\nname: default\n---\nChanged since.' });

  const restarted = createEngine({ env, interactive: false });
  onTestFinished(() => restarted.close());
  expect(restarted.listRuns(workspace)).toMatchObject([{ id: runId, title: 'Remember this', status: 'done' }]);
  expect(restarted.readRun(runId).events.findLast(({ seq }) => seq).seq).toBe(before.lastSeq);
  expect((await (await restarted.send(runId, { text: 'And?' })).ended).text).toBe('Second.');
  const [, last, next] = model.requests.map(({ body }) => body);
  expect(next.messages.slice(0, last.messages.length)).toEqual(last.messages);
  expect(next.tools).toEqual(last.tools);
});

test('deleting a run stops it, and removes its events and images alone', async () => {
  const { engine, workspace, view, run, home } = await setUp(({ task }) =>
    task === 'Keep' ? 'Kept.' : { text: 'Slow', end: 'hang' },
  );
  const kept = await run('Keep');
  const { runId, ended } = await engine.start(workspace, {
    text: 'Drop',
    images: [createCanvas(2, 2).toBuffer('image/png')],
  });
  const [image] = view(runId).agents.main.items[0].message.images;
  await engine.deleteRun(runId);
  expect((await ended).status).toBe('stopped');
  expect(engine.readImage(image.id)).toBeUndefined();
  const database = openDatabase(join(home, 'cadre.db'));
  expect(database.prepare('SELECT DISTINCT run_id FROM events').pluck().all()).toEqual([kept.runId]);
  database.close();
});

test('migrations run once each, and a failing one changes nothing', () => {
  const file = databaseFile();
  const first = openDatabase(file);
  first.exec("INSERT INTO workspaces VALUES ('/kept', 1)");
  first.close();
  const next = [...MIGRATIONS, 'ALTER TABLE workspaces ADD colour TEXT'];
  expect(() => openDatabase(file, [...next, 'NOT SQL'])).toThrow('storeUnusable');
  for (let times = 0; times < 2; times++) {
    const upgraded = openDatabase(file, next);
    expect(upgraded.prepare('SELECT path, colour FROM workspaces').all()).toEqual([{ path: '/kept', colour: null }]);
    upgraded.close();
  }
});

test.each([
  ['storeNewer', (file) => openDatabase(file, [...MIGRATIONS, 'CREATE TABLE later (a)']).close()],
  ['storeUnusable', (file) => writeFileSync(file, 'This is no database. '.repeat(100))],
])('%s leaves the file untouched', (code, prepare) => {
  const file = databaseFile();
  prepare(file);
  const bytes = readFileSync(file);
  expect(() => openDatabase(file)).toThrow(code);
  expect(readFileSync(file).equals(bytes)).toBe(true);
});
