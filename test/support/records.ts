import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import Sqlite from 'better-sqlite3';
import { Store } from '../../agents/store/store.ts';

/** The files under `folder` whose bytes hold `text`. */
export const filesWith = (folder, text) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => readFileSync(path).includes(text))
    .map((path) => relative(folder, path));

/** Works on a home's database as another program would. */
export function withDatabase(home, work) {
  const database = new Sqlite(join(home, 'cadre.db'));
  try {
    return work(database);
  } finally {
    database.close();
  }
}

/** Stores finished runs that hold these messages, their events interleaved as those of parallel runs are. Gives their ids. */
export function storeRuns(home, workspace, runs) {
  const store = new Store(join(home, 'cadre.db'));
  const ids = store.atomically(() => {
    const made = runs.map(([title]) => store.createRun(workspace, title.slice(0, 60), 'chat'));
    for (let seq = 1; runs.some(({ length }) => length >= seq); seq++) {
      runs.forEach((texts, index) => {
        if (seq > texts.length) return;
        const body = {
          type: 'message.added',
          agentId: 'main',
          sender: 'user',
          message: { role: 'user', text: texts[seq - 1] },
        };
        store.appendWithStatus(
          { ...body, runId: made[index], seq, at: Date.now() - 1e6 + index },
          JSON.stringify(body),
          'done',
        );
      });
    }
    for (const id of made) store.releaseRun(id);
    return made;
  });
  store.close();
  return ids;
}
