import { fork } from 'node:child_process';
import { once } from 'node:events';
import { distPath } from '../paths.ts';
import type { Connection } from './connection.ts';
import { emptyLog, rewrite } from './rewrite.ts';

// About 30 ms of work, in pages of 4 kB.
const MOST_PAGES_IN_PROCESS = 512;

/**
 * Leaves nothing of deleted rows in the database or its log, and resolves to whether it got that far. A large one is
 * rewritten only while `isQuiet`, by a process that this one's next write ends.
 */
export async function scrub(sql: Connection, env: NodeJS.ProcessEnv, isQuiet: boolean): Promise<boolean> {
  if (sql.use((database) => Number(database.pragma('page_count', { simple: true }))) <= MOST_PAGES_IN_PROCESS) {
    sql.use(rewrite);
    return sql.use(emptyLog);
  }
  // This much is quick, and with `secure_delete` leaves little.
  sql.use(emptyLog);
  if (!isQuiet) return false;
  const child = fork(distPath('store-rewriter.js'), [sql.file], {
    // Inside the app, the executable that `fork` starts is Electron's.
    env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
    execArgv: [],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const letBe = (): void => (sql.makeWay = undefined);
  sql.makeWay = () => void child.kill('SIGKILL');
  child.once('message', letBe);
  await once(child, 'close').finally(letBe);
  return child.exitCode === 0;
}
