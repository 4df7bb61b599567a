import { chmodSync, lstatSync, mkdtempSync, readdirSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isAlive } from '../../store/owner.ts';
import { namesIn } from '../layout.ts';

const PREFIX = 'cadre-trial-';

function unlock(folder: string): void {
  chmodSync(folder, 0o700);
  for (const entry of readdirSync(folder, { withFileTypes: true }))
    if (entry.isDirectory()) unlock(join(folder, entry.name));
}

async function remove(folder: string): Promise<void> {
  const attempt = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  // Some tools, such as Go, leave folders that cannot be written.
  await attempt().catch(() => {
    unlock(folder);
    return attempt();
  });
}

/** Those of this user's processes that were killed. */
async function sweep(): Promise<void> {
  for (const name of namesIn(tmpdir()).filter((each) => each.startsWith(PREFIX))) {
    const folder = join(tmpdir(), name);
    const stats = lstatSync(folder, { throwIfNoEntry: false });
    const isOwn = stats?.isDirectory() && stats.uid === (process.getuid?.() ?? stats.uid);
    if (stats && isOwn && !isAlive(Number.parseInt(name.slice(PREFIX.length)), stats.mtimeMs))
      await remove(folder).catch(() => {});
  }
}

export async function throwawayFolder(): Promise<{ path: string } & AsyncDisposable> {
  await sweep();
  const path = realpathSync(mkdtempSync(join(tmpdir(), `${PREFIX}${process.pid}-`)));
  return { path, [Symbol.asyncDispose]: () => remove(path) };
}
