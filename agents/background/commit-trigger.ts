import { watch } from 'node:fs';
import { ProblemError } from '../../shared/problems.ts';
import { findGit, runGit } from '../checkpoints/git.ts';
import { workspaceFolder } from '../definitions/home.ts';
import { prompt } from '../prompts.ts';
import type { Office } from './office.ts';
import { ownCommits } from './own-work.ts';
import { setOff } from './queue.ts';
import type { Watch } from './watchers.ts';

// A rebase or a pull is many commits, and one occasion.
const QUIET_MS = 1000;
const MOST_NAMED = 30;

/** Only commands that read the repository, and run none of its hooks or filters. */
async function git({ env }: Pick<Office, 'env'>, workspace: string, args: string[]): Promise<string | undefined> {
  const call = {
    cwd: workspaceFolder(workspace),
    env: { HOME: env['HOME'], SystemRoot: env['SystemRoot'] },
    mayFail: true,
  };
  const { ok, out } = await runGit(findGit(env, workspace), args, call);
  return ok ? out.toString().trim() : undefined;
}

async function gitFolder(office: Pick<Office, 'env'>, workspace: string): Promise<string> {
  const folder = await git(office, workspace, ['rev-parse', '--absolute-git-dir']);
  if (!folder) throw new ProblemError('taskNoRepository', { path: workspace });
  return folder;
}

/** The latest commit of each branch, and of a detached HEAD. Switching branches then brings nothing new. */
export async function commitsSeenIn(office: Pick<Office, 'env'>, workspace: string): Promise<string> {
  await gitFolder(office, workspace);
  const tips = await git(office, workspace, [
    'rev-list',
    '--no-walk=unsorted',
    '--ignore-missing',
    '--branches',
    'HEAD',
  ]);
  return (tips ?? '').split('\n').sort().join(' ');
}

export const watchCommits: Watch = async (office, { id, spec: { workspace } }, wake) => {
  const { store, bell } = office;
  let isDue = true;
  let timer: NodeJS.Timeout | undefined;
  // Git locks HEAD to move the branch that it names. Its index changes far more often, at every `git status`.
  const watcher = watch(await gitFolder(office, workspace), { persistent: false }, (_kind, name) => {
    if (name?.startsWith('index')) return;
    clearTimeout(timer);
    timer = setTimeout(() => {
      isDue = true;
      wake();
    }, QUIET_MS);
  }).on('error', () => (isDue = true));

  return {
    async look() {
      workspaceFolder(workspace);
      if (!isDue) return;
      isDue = false;
      const seen = store.tasks.find(id)?.seen ?? '';
      const tips = await commitsSeenIn(office, workspace);
      if (tips === seen) return;
      const old = seen.split(' ').flatMap((tip) => (tip ? `^${tip}` : []));
      const listing = ['rev-list', '--ignore-missing', '--no-commit-header', '--format=%ct %h %s', `-${MOST_NAMED}`];
      const log = (await git(office, workspace, [...listing, 'HEAD', ...old, '--'])) ?? '';
      const commits = [...log.matchAll(/^(\d+) (.*)$/gm)].map(([, seconds, line]) => ({
        time: Number(seconds) * 1000,
        line,
      }));

      const isQueued = store.atomically(() => {
        const task = store.tasks.find(id);
        if (!task || (task.seen ?? '') !== seen) return false;
        store.tasks.update(id, { seen: tips });
        const isOwn = ownCommits(office, id, Math.min(...commits.map(({ time }) => time), Date.now()));
        const lines = commits.flatMap(({ time, line }) => (isOwn(time) ? [] : (line ?? [])));
        if (lines.length > 0) setOff(store, task, prompt('prompts/task-commits', { commits: lines.join('\n') }));
        return lines.length > 0;
      });
      if (isQueued) bell.ring();
    },
    async [Symbol.asyncDispose]() {
      clearTimeout(timer);
      watcher.close();
    },
  };
};
