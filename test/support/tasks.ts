import { expect, onTestFinished, vi } from 'vitest';
import { createEngine } from '../../agents/engine.ts';
import { setUp } from './engine.ts';

/** `vi.waitUntil` would move a fake clock. */
export async function until(find) {
  for (const began = performance.now(); performance.now() - began < 40_000;) {
    const found = await find();
    if (found) return found;
    await new Promise((resolve) => setTimeout(resolve, 15));
  }
  throw new Error(`Never true: ${find}`);
}

/** Stops the date at `time`. Timers stay real, as they are to a program whose machine sleeps. */
export function setClock(time) {
  if (!vi.isFakeTimers()) vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  vi.setSystemTime(new Date(time));
}

async function deskOf(world, engine, serving) {
  const problems = [];
  onTestFinished(() => expect(problems).toEqual([]));
  const scheduler = serving ? await engine.serveTasks((problem) => problems.push(problem)) : undefined;
  const task = async (id) => (await engine.readTasks()).tasks.find((each) => each.id === id);
  return {
    ...world,
    engine,
    task,
    wake: () => scheduler.wake(),
    add: (draft) => engine.saveTask({ name: 'Tend', workspace: world.workspace, autonomy: 'auto', ...draft }),
    /** Waits for the task's `count`th job to end, and gives them all, oldest first. */
    ended: (id, count = 1) =>
      until(async () =>
        (await engine.listJobs(id)).length >= count ? (await engine.listJobs(id)).toReversed() : null,
      ),
    parked: () => until(async () => (await engine.readTasks()).busy.find(({ requests }) => requests.length > 0)),
    /** Ends this engine as quitting does, and starts another on the same home. */
    async restart(meanwhile) {
      await engine.close();
      await meanwhile?.();
      const next = createEngine({ env: world.env, interactive: true });
      onTestFinished(() => next.close());
      return deskOf(world, next, true);
    },
  };
}

/** An engine with its scheduler running, and a user who answers nothing unasked. */
export async function setUpTasks(script, { serving = true, ...options } = {}) {
  const world = await setUp(script, { respond: () => undefined, ...options });
  return deskOf(world, world.engine, serving);
}
