import { resolve } from 'node:path';
import { ProblemError } from '../../shared/problems.ts';
import type { TaskBoard, TaskView } from '../../shared/tasks/api.ts';
import {
  DEFAULT_CYCLES,
  DEFAULT_PAUSE_SECONDS,
  type FOLLOWED_ENDINGS,
  nameKey,
  type TaskDraft,
  type TaskSpec,
  type Trigger,
} from '../../shared/tasks/spec.ts';
import type { RunFlags } from '../run.ts';
import { teamChoice } from '../team-run.ts';

export interface TaskFlags
  extends
    Pick<RunFlags, 'cwd' | 'agent' | 'team' | 'input' | 'check' | 'autonomy' | 'allowHost'>,
    Partial<Pick<TaskSpec, 'name' | 'prompt' | 'dollars' | 'minutes' | 'inPlace' | 'allowUnsandboxed'>> {
  browserCheck?: string;
  allowCommand?: string[];
  manual?: true;
  cron?: string;
  timeZone?: string;
  onChange?: string[];
  onCommit?: true;
  after?: string;
  when?: (typeof FOLLOWED_ENDINGS)[number];
  continuous?: true;
  pause?: number;
  cycles?: number;
}

export function taskNamed({ tasks }: TaskBoard, name: string): TaskView {
  const task = tasks.find(({ spec }) => nameKey(spec.name) === nameKey(name));
  if (task) return task;
  throw new ProblemError('taskMissing', { name, names: tasks.map(({ spec }) => spec.name).join(', ') || '-' });
}

function kindFrom(flags: TaskFlags, board: TaskBoard, old: Trigger): Trigger {
  if (flags.manual) return { kind: 'manual' };
  if (flags.onCommit) return { kind: 'commit' };
  if (flags.onChange) return { kind: 'files', globs: flags.onChange };
  if (flags.cron !== undefined) return { ...(old.kind === 'schedule' && old), kind: 'schedule', cron: flags.cron };
  if (flags.after !== undefined) return { kind: 'after', taskId: taskNamed(board, flags.after).id, ending: 'done' };
  if (!flags.continuous || old.kind === 'continuous') return old;
  return { kind: 'continuous', pauseSeconds: DEFAULT_PAUSE_SECONDS, cycles: DEFAULT_CYCLES };
}

function triggerFrom(flags: TaskFlags, board: TaskBoard, old: Trigger = { kind: 'manual' }): Trigger {
  const trigger = kindFrom(flags, board, old);
  const details = [
    ['schedule', '--cron', '--time-zone', { timeZone: flags.timeZone }],
    ['after', '--after', '--when', { ending: flags.when }],
    ['continuous', '--continuous', '--pause', { pauseSeconds: flags.pause }],
    ['continuous', '--continuous', '--cycles', { cycles: flags.cycles }],
  ] as const;
  for (const [kind, needs, option, detail] of details) {
    if (Object.values(detail)[0] === undefined) continue;
    if (trigger.kind !== kind) throw new ProblemError('optionNeeds', { option, needs });
    Object.assign(trigger, detail);
  }
  return trigger;
}

function checkFrom({ check, browserCheck }: TaskFlags, old?: TaskSpec): TaskSpec['check'] {
  if (check === undefined && browserCheck === undefined) return old?.check;
  if (check) return { kind: 'command', command: check };
  return browserCheck ? { kind: 'browser', name: browserCheck } : undefined;
}

/** The task that `flags` make of `old`. An empty text takes a value away. */
export function draftFrom(name: string, flags: TaskFlags, board: TaskBoard, old?: TaskSpec): TaskDraft {
  const { prompt, dollars, minutes, autonomy, inPlace, allowUnsandboxed } = flags;
  const lists = { allowedHosts: flags.allowHost, allowedCommands: flags.allowCommand?.filter(Boolean) };
  const given = Object.entries({ prompt, dollars, minutes, autonomy, inPlace, allowUnsandboxed, ...lists });
  const teamName = flags.agent ? undefined : (flags.team ?? old?.team?.name);
  const keepsTeam = teamName !== undefined && flags.team === undefined && !flags.input;
  return {
    ...old,
    ...Object.fromEntries(given.filter(([, value]) => value !== undefined)),
    name: flags.name ?? old?.name ?? name,
    workspace: flags.cwd === undefined && old ? old.workspace : resolve(flags.cwd ?? '.'),
    agent: flags.team ? undefined : (flags.agent ?? old?.agent) || undefined,
    team: keepsTeam ? old?.team : teamChoice(teamName || undefined, flags.input),
    check: checkFrom(flags, old),
    trigger: triggerFrom(flags, board, old?.trigger),
  };
}
