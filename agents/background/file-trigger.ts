import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { paced } from '../checkpoints/pace.ts';
import { workspaceFolder } from '../definitions/home.ts';
import { globMatcher } from '../files/globs.ts';
import { isInside } from '../files/real-path.ts';
import { listFiles } from '../files/ripgrep.ts';
import { watchTree } from '../files/watch-tree.ts';
import { prompt } from '../prompts.ts';
import { ownEdits } from './own-work.ts';
import { setOff } from './queue.ts';
import type { Watch } from './watchers.ts';

// A save, a checkout or a build is many changes, and one occasion.
const QUIET_MS = 1000;
const LONGEST_WAIT_MS = 30_000;
const MOST_NAMED = 50;

/** For a file that is gone, when its nearest folder changed. */
function changedAt(path: string): number {
  try {
    return lstatSync(path).ctimeMs;
  } catch {
    return dirname(path) === path ? 0 : changedAt(dirname(path));
  }
}

/**
 * The watch only says when to look. What counts is a file's own date against the task's `seen`, which also finds what
 * changed while Cadre was not running, and lets only one of two processes act on a change.
 */
export const watchFiles: Watch = async (office, { id, spec }, wake) => {
  const { store, bell, home } = office;
  const { workspace, trigger } = spec;
  // A folder's name stands for all that it holds.
  const globs =
    trigger.kind === 'files' ? trigger.globs.flatMap((glob) => [glob, `${glob.replace(/\/$/, '')}/**`]) : [];
  const matchers = globs.map(globMatcher);
  let known: string[] = [];
  let isDue = true;
  let firstAt: number | undefined;
  let timer: NodeJS.Timeout | undefined;

  function heard(): void {
    firstAt ??= performance.now();
    clearTimeout(timer);
    const wait = Math.min(QUIET_MS, firstAt + LONGEST_WAIT_MS - performance.now());
    timer = setTimeout(
      () => {
        [isDue, firstAt] = [true, undefined];
        wake();
      },
      Math.max(wait, 0),
    );
  }
  const watching = await watchTree(workspaceFolder(workspace), home, heard);

  return {
    async look() {
      workspaceFolder(workspace);
      if (!isDue) return;
      isDue = false;
      const { lines } = await listFiles(workspace);
      const listed = lines.filter(
        (path) => matchers.some((matches) => matches(path)) && !isInside(home, join(workspace, path)),
      );
      const times = new Map<string, number>();
      await paced(new Set([...known, ...listed]), (path) => void times.set(path, changedAt(join(workspace, path))));
      known = listed;

      const isQueued = store.atomically(() => {
        const task = store.tasks.find(id);
        const seen = Number(task?.seen ?? Infinity);
        const changed = [...times].filter(([, time]) => time > seen);
        if (!task || changed.length === 0) return false;
        store.tasks.update(id, { seen: String(changed.reduce((latest, [, time]) => Math.max(latest, time), 0)) });
        const isOwn = ownEdits(office, id, seen);
        const paths = changed.flatMap(([path, time]) => (isOwn(path, time) ? [] : path)).sort();
        const files = [...paths.slice(0, MOST_NAMED), ...(paths.length > MOST_NAMED ? ['…'] : [])].join('\n');
        if (paths.length > 0) setOff(store, task, prompt('prompts/task-files', { files }));
        return paths.length > 0;
      });
      if (isQueued) bell.ring();
    },
    async [Symbol.asyncDispose]() {
      clearTimeout(timer);
      await watching[Symbol.asyncDispose]();
    },
  };
};
