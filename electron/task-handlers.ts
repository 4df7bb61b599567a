import type { Engine } from '../shared/engine-api.ts';
import { TASK_CALLS, type TaskDesk } from '../shared/tasks/api.ts';

/** The window may do all that the desk offers. */
export function taskHandlers(engine: Engine): TaskDesk {
  const calls = Object.entries(engine).filter(([name]) => Object.hasOwn(TASK_CALLS, name));
  return Object.fromEntries(calls) as unknown as TaskDesk;
}
