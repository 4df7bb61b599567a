// The task form holds text as it is typed. These turn a task into that, and back.
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Autonomy } from '../../../shared/settings.ts';
import {
  DEFAULT_CYCLES,
  DEFAULT_PAUSE_SECONDS,
  type FOLLOWED_ENDINGS,
  labelOfCheck,
  type TaskCheck,
  type TaskDraft,
  type TaskSpec,
  type Trigger,
} from '../../../shared/tasks/spec.ts';
import type { SayOfTasks } from '../../../shared/tasks/words.ts';
import type { InputValues } from '../../ui/TeamInputs.tsx';

const BLANK = {
  name: '',
  /** Empty is the folder that is open. */
  workspace: '',
  prompt: '',
  agent: '',
  team: '',
  inputs: {} as InputValues,
  checkKind: 'none' as TaskCheck['kind'] | 'none',
  check: '',
  trigger: 'manual' as Trigger['kind'],
  cron: '0 9 * * *',
  timeZone: '',
  globs: 'src',
  follows: '',
  ending: 'done' as (typeof FOLLOWED_ENDINGS)[number],
  pauseSeconds: String(DEFAULT_PAUSE_SECONDS),
  cycles: String(DEFAULT_CYCLES),
  dollars: '',
  minutes: '',
  autonomy: '' as Autonomy | '',
  hosts: '',
  commands: '',
  inPlace: false,
  allowUnsandboxed: false,
};
export type Values = typeof BLANK;

export interface FormPart {
  values: Values;
  change: (changed: Partial<Values>) => void;
}

/** What is typed and not saved, by task. It outlives the window. */
export const useUnsaved = create<Record<string, Partial<Values> | undefined>>()(
  persist(() => ({}), { name: 'task-forms' }),
);

export const formKey = (taskId?: number): string => String(taskId ?? 'new');

const EXAMPLES = {
  patrol: { trigger: 'schedule' },
  mend: { trigger: 'commit', checkKind: 'command', check: 'npm test' },
  goal: { trigger: 'continuous', checkKind: 'command', check: 'npm run lint' },
} satisfies Record<string, Partial<Values>>;
export type Example = keyof typeof EXAMPLES;

export function startFromExample(example: Example, say: SayOfTasks): void {
  const words = { name: say(`example.${example}Name`), prompt: say(`example.${example}Prompt`) };
  useUnsaved.setState({ [formKey()]: { ...EXAMPLES[example], ...words } });
}

function triggerValues(trigger: Trigger): Partial<Values> {
  if (trigger.kind === 'schedule') return { cron: trigger.cron, timeZone: trigger.timeZone ?? '' };
  if (trigger.kind === 'files') return { globs: trigger.globs.join(', ') };
  if (trigger.kind === 'after') return { follows: String(trigger.taskId), ending: trigger.ending };
  return trigger.kind === 'continuous'
    ? { pauseSeconds: String(trigger.pauseSeconds), cycles: String(trigger.cycles) }
    : {};
}

export function valuesOf(spec?: TaskSpec): Values {
  if (!spec) return BLANK;
  const { name, workspace, prompt, inPlace, allowUnsandboxed, check, team, trigger } = spec;
  return {
    ...BLANK,
    ...triggerValues(trigger),
    name,
    workspace,
    prompt,
    inPlace,
    allowUnsandboxed,
    agent: spec.agent ?? '',
    team: team?.name ?? '',
    inputs: team?.inputs ?? {},
    checkKind: check?.kind ?? 'none',
    check: check ? labelOfCheck(check) : '',
    trigger: trigger.kind,
    dollars: String(spec.dollars ?? ''),
    minutes: String(spec.minutes ?? ''),
    autonomy: spec.autonomy ?? '',
    hosts: spec.allowedHosts.join(', '),
    commands: spec.allowedCommands.join('\n'),
  };
}

const listOf = (text: string, separator: RegExp): string[] =>
  text
    .split(separator)
    .map((part) => part.trim())
    .filter(Boolean);
// A comma between braces belongs to its glob.
const COMMAS = /[,，、](?![^{]*\})/;

function triggerOf({ trigger: kind, cron, timeZone, globs, follows, ending, pauseSeconds, cycles }: Values): Trigger {
  if (kind === 'schedule') return { kind, cron, timeZone: timeZone || undefined };
  if (kind === 'files') return { kind, globs: listOf(globs, COMMAS) };
  if (kind === 'after') return { kind, taskId: Number(follows), ending };
  return kind === 'continuous' ? { kind, pauseSeconds: Number(pauseSeconds), cycles: Number(cycles) } : { kind };
}

export function draftOf(values: Values): TaskDraft {
  const {
    name,
    workspace,
    prompt,
    inPlace,
    allowUnsandboxed,
    team,
    inputs,
    checkKind: kind,
    check,
    dollars,
    minutes,
  } = values;
  return {
    name,
    workspace,
    prompt,
    inPlace,
    allowUnsandboxed,
    agent: values.agent || undefined,
    team: team ? { name: team, inputs } : undefined,
    check: kind === 'none' ? undefined : kind === 'command' ? { kind, command: check } : { kind, name: check },
    trigger: triggerOf(values),
    dollars: dollars ? Number(dollars) : undefined,
    minutes: minutes ? Number(minutes) : undefined,
    autonomy: values.autonomy || undefined,
    allowedHosts: listOf(values.hosts, /[\s,，、]/),
    allowedCommands: listOf(values.commands, /\n/),
  };
}
