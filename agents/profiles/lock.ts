import { messageOf, ProblemError } from '../../shared/problems.ts';
import { poll } from '../browser/waiting.ts';
import { tryLock } from '../files/process-lock.ts';
import { errorCode } from '../files/real-path.ts';
import { finishPending } from './switching.ts';

const PATIENCE_MS = 30_000;

/** Does `work` while nothing else, in any process, changes the profiles or their history. It must not be nested. */
export async function exclusively<T>(home: string, work: () => T | Promise<T>): Promise<T> {
  try {
    using lock = await poll(PATIENCE_MS, () => tryLock(home, 'profiles'));
    if (!lock) throw new ProblemError('profilesBusy');
    finishPending(home);
    return await work();
  } catch (error) {
    const detail = errorCode(error);
    if (!detail) throw error;
    const file = error instanceof Error && 'path' in error ? String(error.path) : home;
    throw new ProblemError('documentUnwritable', { file, detail: detail.startsWith('E') ? detail : messageOf(error) });
  }
}
