import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openDatabase } from '../../agents/store/database.ts';
import { MIGRATIONS } from '../../agents/store/migrations.ts';
import { isSealed, seal } from '../../agents/store/seal.ts';
import { Store } from '../../agents/store/store.ts';
import { makeFolders } from '../support/folders.ts';
import { storeRuns } from '../support/records.ts';

function filled() {
  const { root, home, workspace, remove } = makeFolders();
  onTestFinished(remove);
  const [runId] = storeRuns(home, workspace, [Array.from({ length: 300 }, (_, n) => `Message ${n} `.repeat(50))]);
  return { root, home, runId, file: join(home, 'cadre.db') };
}

/** Spoils the page that holds a message in the middle, and gives the file's bytes. */
function damage(file) {
  const bytes = readFileSync(file);
  const page = Math.floor(bytes.indexOf('Message 150 ') / 4096) * 4096;
  writeFileSync(file, bytes.fill(0xff, page, page + 4096));
  return bytes;
}

function expectRefused(file, code, bytes) {
  const store = new Store(file);
  expect(() => store.touchWorkspace('/new')).toThrow(code);
  store.close();
  expect(readFileSync(file).equals(bytes)).toBe(true);
}

test('a file that is damaged in the middle, or cut short, is refused before anything is written', () => {
  const { file } = filled();
  const sound = readFileSync(file);
  expectRefused(file, 'storeUnusable', damage(file));
  writeFileSync(file, sound.subarray(0, sound.length / 2));
  expectRefused(file, 'storeUnusable', readFileSync(file));

  writeFileSync(file, sound);
  const restored = new Store(file);
  restored.touchWorkspace('/new');
  expect(restored.recentWorkspaces()).toEqual(['/new']);
  restored.close();
});

test('damage that shows only during use stops all writing, then and at the next start', () => {
  const { file, runId } = filled();
  const bytes = damage(file);
  // As when the disk itself decays: neither the size nor the date tells.
  seal(file);
  const store = new Store(file);
  store.touchWorkspace('/early');
  expect(() => store.readEvents(runId)).toThrow('storeUnusable');
  expect(() => store.touchWorkspace('/late')).toThrow('storeUnusable');
  store.close();
  const log = readFileSync(`${file}-wal`);
  expectRefused(file, 'storeUnusable', bytes);
  expect(readFileSync(`${file}-wal`).equals(log)).toBe(true);
});

test('a damaged file is not upgraded', () => {
  const { file } = filled();
  const bytes = damage(file);
  seal(file);
  expect(() => openDatabase(file, [...MIGRATIONS, 'CREATE TABLE later (a)'])).toThrow('storeUnusable');
  expect(readFileSync(file).equals(bytes)).toBe(true);
});

test('a newer file is untouched, with the log that a killed Cadre left beside it', () => {
  const { root, home, file } = filled();
  const newer = openDatabase(file, [...MIGRATIONS, 'CREATE TABLE later (a)']);
  cpSync(home, join(root, 'killed'), { recursive: true });
  newer.close();
  const copy = join(root, 'killed', 'cadre.db');
  rmSync(`${copy}-shm`);
  const log = readFileSync(`${copy}-wal`);
  expectRefused(copy, 'storeNewer', readFileSync(copy));
  expect([readFileSync(`${copy}-wal`).equals(log), isSealed(copy)]).toEqual([true, true]);
});
