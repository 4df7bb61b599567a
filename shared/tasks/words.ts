// A task's trigger and state in words, alike in the window, the tray and the CLI.
import type texts from '../../resources/locales/en/tasks.json';
import type { Language } from '../settings.ts';
import type { Job, TaskBoard, TaskView } from './api.ts';
import type { TaskSpec } from './spec.ts';

type Texts = typeof texts;
type Key = { [Group in keyof Texts]: `${Group}.${keyof Texts[Group] & string}` }[keyof Texts];

/** A key with a count has its plural forms beside it. */
export type SayOfTasks = (key: Key, params?: Record<string, string | number>) => string;

export type TaskState =
  | 'waiting'
  | 'working'
  | 'resting'
  | 'queued'
  | 'paused'
  | 'blocked'
  | 'backingOff'
  | 'off'
  | 'failed'
  | 'idle';

export function stateOfTask(task: TaskView, { busy, paused }: TaskBoard): TaskState {
  const { active, queued, blockedBy, enabled, backOffUntil = 0, last, spec } = task;
  if (busy.some(({ id, requests }) => id === active?.runId && requests.length > 0)) return 'waiting';
  if (paused && (active ?? queued)) return 'paused';
  if (active) return active.state === 'resting' ? 'resting' : 'working';
  if (blockedBy) return 'blocked';
  if (backOffUntil > Date.now() && spec.trigger.kind !== 'manual' && queued?.cause !== 'manual') return 'backingOff';
  if (queued) return 'queued';
  if (!enabled) return 'off';
  return last && hasFailed(last) ? 'failed' : 'idle';
}

export const hasFailed = ({ state }: Job): boolean => state === 'failed' || state === 'limit';

export const timeInWords = (time: number, language: Language): string =>
  new Date(time).toLocaleString(language, {
    weekday: 'short',
    month: 'short',
    day: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
  });

export function stateInWords(task: TaskView, board: TaskBoard, say: SayOfTasks, language: Language): string {
  const state = stateOfTask(task, board);
  const { active, backOffUntil = 0, failures, dueAt, last } = task;
  const at = (time = 0): string => timeInWords(time, language);
  if (state === 'resting') return say('state.resting', { cycle: active?.cycles ?? 0, time: at(active?.notBefore) });
  if (state === 'backingOff') return say('state.backingOff', { failures, time: at(backOffUntil) });
  if (state !== 'idle' && state !== 'failed') return say(`state.${state}`);
  return [last ? endingInWords(last, say) : say('state.idle'), dueAt && say('state.next', { time: at(dueAt) })]
    .filter(Boolean)
    .join(' · ');
}

export function endingInWords({ state, calledModel }: Job, say: SayOfTasks): string {
  if (state === 'done') return say(calledModel ? 'ending.done' : 'ending.passed');
  return state === 'failed' || state === 'limit' || state === 'stopped' ? say(`ending.${state}`) : '';
}

/** `inWords` is passed in, so that only those who show a schedule load its libraries. */
export function triggerInWords(
  { trigger }: TaskSpec,
  { tasks }: TaskBoard,
  say: SayOfTasks,
  inWords: (schedule: { cron: string; timeZone?: string }) => string,
): string {
  switch (trigger.kind) {
    case 'schedule':
      return inWords(trigger);
    case 'files':
      return say('trigger.files', { globs: trigger.globs.join(', ') });
    case 'after':
      return say(`after.${trigger.ending}`, { name: tasks.find(({ id }) => id === trigger.taskId)?.spec.name ?? '' });
    case 'continuous':
      return say('trigger.continuous', { cycles: trigger.cycles, seconds: trigger.pauseSeconds });
    case 'manual':
    case 'commit':
      return say(`trigger.${trigger.kind}`);
  }
}
