import { styleText } from 'node:util';
import type { InboxEntry, TaskBoard, TaskView } from '../../shared/tasks/api.ts';
import { scheduleInWords } from '../../shared/tasks/schedule-words.ts';
import { stateInWords, timeInWords, triggerInWords } from '../../shared/tasks/words.ts';
import { indented, requestLines } from '../requests.ts';
import { inert, type Words } from '../words.ts';

const quoted = (name: string): string =>
  /^[\p{L}\p{N}._-]+$/u.test(name) ? name : `'${name.replaceAll("'", String.raw`'\''`)}'`;

/** What a task is doing, why it failed, and what it asks. */
export function stateLines(task: TaskView, board: TaskBoard, words: Words): string[] {
  const { spec, active, blockedBy, last } = task;
  const problem = active ? active.problem : (blockedBy ?? last?.problem);
  const [open] = board.busy.find(({ id }) => id === active?.runId)?.requests ?? [];
  return [
    `${styleText('bold', inert(spec.name))}  ${stateInWords(task, board, words.ofTasks, words.language)}`,
    ...(problem ? indented(words.problem(problem)) : []),
    ...(open ? requestLines(open.request, { agent: spec.name, workspace: spec.workspace }, words) : []),
    ...(open ? indented(words.ofTasks('cli.answer', { name: quoted(spec.name) })) : []),
  ];
}

export function taskLines(task: TaskView, board: TaskBoard, words: Words): string[] {
  const [heading = '', ...rest] = stateLines(task, board, words);
  const trigger = triggerInWords(task.spec, board, words.ofTasks, (schedule) =>
    scheduleInWords(schedule, words.language),
  );
  return [heading, styleText('dim', `  ${inert(`${trigger} · ${task.spec.workspace}`)}`), ...rest];
}

export function heldLines({ runId, title, files, at }: InboxEntry, { ofTasks, language }: Words): string[] {
  return [
    `${styleText('bold', inert(title))}  ${ofTasks('held.files', { files })} · ${timeInWords(at, language)}`,
    `  ${ofTasks('cli.review', { id: runId })}`,
  ];
}
