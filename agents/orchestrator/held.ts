// A task's run works in a copy of the workspace. What it changes there is held until the user applies or drops it.
import { type Outcome, ROOT_AGENT } from '../../shared/events.ts';
import { explained } from '../checkpoints/problem.ts';
import type { Worktree } from '../checkpoints/worktree.ts';
import { prompt } from '../prompts.ts';
import { tell } from './mail.ts';
import type { Stage } from './stage.ts';

type Place = Pick<Stage, 'run' | 'journal'>;

/** Gives nothing for a run that works in the workspace itself. */
export async function withOwnCopy<T>(place: Place, use: (copy: Worktree) => Promise<T>): Promise<T | undefined> {
  const path = place.journal.agents.get(ROOT_AGENT)?.copy;
  if (!path) return undefined;
  const { Worktree } = await import('../checkpoints/worktree.ts');
  return explained(() => use(new Worktree(place, { agentId: ROOT_AGENT, from: place.run.workspace, path })));
}

/** Brings the inbox level with the copy. Resolves to how many files wait there. */
export async function holdResult(place: Place): Promise<number> {
  const files = await withOwnCopy(place, (copy) => copy.tidy());
  if (files !== undefined) place.run.services.store.tasks.hold(place.run.id, files);
  return files ?? 0;
}

export async function applyResult(stage: Stage): Promise<Outcome> {
  const { changed = [], conflicts = [] } = (await withOwnCopy(stage, (copy) => copy.merge(stage.checkpoints))) ?? {};
  const notes = conflicts.map(({ path, note }) => `${path} was not applied. ${note}`);
  tell(stage.journal, ROOT_AGENT, [prompt('prompts/task-applied', { files: changed.length }), ...notes].join('\n'));
  return { status: 'done', text: '' };
}

export async function dropResult(place: Place): Promise<void> {
  await place.run.stopProcessesOf([...place.journal.agents.keys()]);
  await withOwnCopy(place, (copy) => copy.drop());
  place.run.services.store.tasks.hold(place.run.id, 0);
  tell(place.journal, ROOT_AGENT, prompt('prompts/task-dropped'));
}
