import type { Engine } from '../shared/engine-api.ts';
import { TASK_CALLS, type TaskDesk } from '../shared/tasks/api.ts';
import { engineCalls } from './engine-calls.ts';

/** The window may do all that the desk offers. */
export const taskHandlers = (engine: Engine): TaskDesk => engineCalls(engine, TASK_CALLS);
