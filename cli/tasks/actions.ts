import type { Engine, Turn } from '../../shared/engine-api.ts';
import type { Outcome } from '../../shared/events.ts';
import { ProblemError, problemOf } from '../../shared/problems.ts';
import { EMPTY_RUN } from '../../shared/run-view.ts';
import { nextTimes } from '../../shared/tasks/schedule.ts';
import { endingInWords, stateOfTask, timeInWords } from '../../shared/tasks/words.ts';
import { answerFrom } from '../requests.ts';
import { perform } from '../run.ts';
import { withEngine } from '../with-engine.ts';
import { loadWords } from '../words.ts';
import { draftFrom, type TaskFlags, taskNamed } from './flags.ts';
import { heldLines, stateLines, taskLines } from './lines.ts';

const TIMES_SHOWN = 3;

export function list({ json }: { json?: true }): Promise<number> {
  return withEngine(async (engine, words) => {
    const board = await engine.readTasks();
    if (json) {
      const tasks = board.tasks.map(({ spec, ...rest }) => ({
        ...spec,
        state: stateOfTask({ spec, ...rest }, board),
        ...rest,
      }));
      return [JSON.stringify(tasks, null, 2)];
    }
    return [
      ...(board.tasks.length === 0 ? [words.ofTasks('cli.none')] : []),
      ...board.tasks.flatMap((task) => taskLines(task, board, words)),
      ...board.inbox.flatMap((entry) => heldLines(entry, words)),
      ...(board.paused ? [words.ofTasks('cli.paused')] : []),
    ];
  });
}

export function save(name: string, flags: TaskFlags, which: 'new' | 'old'): Promise<number> {
  return withEngine(async (engine, words) => {
    const before = await engine.readTasks();
    const old = which === 'old' ? taskNamed(before, name) : undefined;
    const draft = draftFrom(name, flags, before, old?.spec);
    await engine.saveTask(draft, old?.id);
    const board = await engine.readTasks();
    const task = taskNamed(board, draft.name);
    const { trigger } = task.spec;
    const times = trigger.kind === 'schedule' ? nextTimes(trigger, Date.now(), TIMES_SHOWN) : [];
    const next = times.map((time) => timeInWords(time, words.language)).join('; ');
    return [
      ...taskLines(task, board, words),
      ...(next ? [`  ${words.ofTasks('cli.next', { times: next })}`] : []),
      ...(trigger.kind === 'manual' ? [] : [words.ofTasks('cli.needsServer')]),
    ];
  });
}

export function operate(verb: 'start' | 'stop' | 'enable' | 'disable' | 'remove', name: string): Promise<number> {
  return withEngine(async (engine, words) => {
    const { id, spec } = taskNamed(await engine.readTasks(), name);
    if (verb === 'remove') {
      await engine.deleteTask(id);
      return [words.ofTasks('cli.removed', { name: spec.name })];
    }
    if (verb === 'start') await engine.startTask(id);
    else if (verb === 'stop') await engine.stopTask(id);
    else await engine.switchTask(id, verb === 'enable');
    const board = await engine.readTasks();
    const [heading = ''] = stateLines(taskNamed(board, name), board, words);
    if (verb === 'stop') return [words.ofTasks('ending.stopped')];
    return verb === 'start' ? [heading, words.ofTasks('cli.needsServer')] : [heading];
  });
}

export function pause(paused: boolean): Promise<number> {
  return withEngine(async (engine, words) => {
    await engine.pauseTasks(paused);
    return [words.ofTasks(paused ? 'cli.paused' : 'cli.resumed')];
  });
}

export function answer(name: string, text: string): Promise<number> {
  return withEngine(async (engine, words) => {
    const board = await engine.readTasks();
    const { active, spec } = taskNamed(board, name);
    const parked = board.busy.find(({ id }) => id === active?.runId);
    const [open] = parked?.requests ?? [];
    if (!parked || !open) throw new ProblemError('taskNotWaiting', { name: spec.name });
    await engine.answerTask(parked.id, open.requestId, answerFrom(text, open.request));
    return [words.ofTasks('cli.answered')];
  });
}

export function run(name: string, flags: { json?: true }): Promise<number> {
  return perform(flags, async (engine) => {
    const { id, spec } = taskNamed(await engine.readTasks(), name);
    return { workspace: spec.workspace, view: EMPTY_RUN, begin: () => asOneTurn(engine, id, flags) };
  });
}

/** All the cycles of a task's run. Throws if it does not get as far as a run. */
function asOneTurn(engine: Engine, taskId: number, { json }: { json?: true }): Promise<Turn> {
  const { promise, resolve, reject } = Promise.withResolvers<Turn>();
  let last: Outcome = { status: 'failed', text: '' };

  async function play(): Promise<Outcome> {
    const job = await engine.runTask(taskId);
    const { state, problem, runId, calledModel } = job;
    if (!runId && problem) throw new ProblemError(problem.code, problem.params);
    const words = await loadWords(engine);
    const held = (await engine.readTasks()).inbox.find((entry) => entry.runId === runId);
    if (held && !json) process.stderr.write(`${heldLines(held, words).join('\n')}\n`);
    const text = state === 'done' && !calledModel ? endingInWords(job, words.ofTasks) : last.text;
    return {
      text,
      problem,
      checked: last.checked,
      status: state === 'done' || state === 'limit' || state === 'stopped' ? state : 'failed',
    };
  }
  const ended = play().catch((error: unknown): Outcome => {
    reject(error);
    return { status: 'failed', text: '', problem: problemOf(error) };
  });
  engine.subscribe((event) => {
    if (event.type === 'turn.ended') last = event;
    resolve({ runId: event.runId, ended });
  });
  return promise;
}
