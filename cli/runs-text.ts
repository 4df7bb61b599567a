import { basename } from 'node:path';
import { styleText } from 'node:util';
import type { Sender } from '../shared/events.ts';
import type { FoundRuns, RunStatistics, StepDetail, Tally, Timeline, TimelineStep } from '../shared/records.ts';
import type { Spend } from '../shared/run-view.ts';
import { formatDuration, prettyJson, marksOf, textOfMessage } from '../shared/step-text.ts';
import { spendText } from './lines.ts';
import { inert, type Words } from './words.ts';

const dim = (text: string): string => styleText('dim', text);
const heading = (text: string): string => styleText('bold', `── ${inert(text)}`);
// Sweden writes dates as ISO does, in local time.
const timeOf = (at: number): string => new Date(at).toLocaleString('sv').slice(0, 16);

function spent(spend: Spend, words: Words): string {
  const percent = Math.round((100 * spend.cacheRead) / Math.max(1, spend.input));
  return `${spendText(spend, words)} · ${words.say('cachedShare', { percent })}`;
}

export function runLines({ runs, total }: FoundRuns, words: Words): string[] {
  if (total === 0) return [words.say('noRunsFound')];
  const lines = runs.map(({ id, updatedAt, status, title, workspace, spend }) =>
    [
      id,
      dim(timeOf(updatedAt)),
      styleText(status === 'failed' ? 'red' : status === 'done' ? 'green' : 'yellow', words.say(`runStatus.${status}`)),
      inert(title),
      dim(`${inert(basename(workspace))} · ${spendText(spend, words)}`),
    ].join('  '),
  );
  return total > runs.length ? [...lines, dim(words.say('moreRuns', { count: total - runs.length }))] : lines;
}

export function statisticsLines(parts: Pick<RunStatistics, 'days' | 'agents' | 'models'>, words: Words): string[] {
  return (['days', 'agents', 'models'] as const).flatMap((name) => {
    const tallies = parts[name].filter(({ input, succeeded, failed }) => input + succeeded + failed > 0);
    const width = Math.max(...tallies.map(({ key }) => key.length));
    const line = (tally: Tally): string =>
      `${inert(tally.key.padEnd(width))}  ${words.say('outcomes', { succeeded: tally.succeeded, failed: tally.failed })} · ${spent(tally, words)}`;
    return [heading(words.say(`by.${name}`)), ...tallies.map(line)];
  });
}

export function timelineLines({ summary, steps, spend }: Timeline, words: Words): string[] {
  const width = steps.reduce((most, { id }) => Math.max(most, id.length), 0);
  const { title, status, workspace, updatedAt } = summary;
  return [
    styleText('bold', inert(title)),
    dim([words.say(`runStatus.${status}`), inert(workspace), timeOf(updatedAt), spent(spend, words)].join(' · ')),
    ...steps.map((step) => `${dim(step.id.padEnd(width))}  ${'  '.repeat(step.depth)}${stepLine(step, words)}`),
  ];
}

function stepLine(step: TimelineStep, words: Words): string {
  const { kind, name, summary, from, to, spend, status } = step;
  const isNamed = kind === 'agent' || kind === 'model' || kind === 'tool';
  const label = isNamed ? inert(name) : words.say(`step.${kind === 'message' ? (name as Sender) : kind}`);
  const facts = [
    status && status !== 'done' && status !== 'failed' && words.say(`runStatus.${status}`),
    kind !== 'message' && to !== undefined && formatDuration(to - from),
    spend && spent(spend, words),
  ];
  return [
    styleText('bold', label),
    inert(summary.slice(0, 80).toWellFormed()),
    ...marksOf(step).map((mark) => styleText(mark === 'failed' ? 'red' : 'yellow', `[${words.say(`mark.${mark}`)}]`)),
    facts.some(Boolean) && dim(facts.filter(Boolean).join(' · ')),
  ]
    .filter(Boolean)
    .join(' ');
}

export function stepLines(
  { sent, retries = [], answer, call, result, message, problem }: StepDetail,
  words: Words,
): string[] {
  const part = (title: string, text: string | undefined): string[] => (text ? [heading(title), inert(text)] : []);
  return [
    ...(sent?.exact === false ? [dim(words.say('inexact'))] : []),
    ...part('system', sent?.system),
    ...part('tools', sent?.tools.map(({ name }) => name).join(', ')),
    ...(sent?.messages ?? []).flatMap((each) => {
      const images = each.role === 'assistant' ? [] : (each.images ?? []).map(({ id }) => `cadre:image/${id}`);
      return part(each.role, [textOfMessage(each), ...images].join('\n'));
    }),
    ...part(words.say('mark.retried'), retries.map((retry) => words.problem(retry.problem)).join('\n')),
    ...part(words.say('part.reasoning'), answer?.reasoning),
    ...part(words.say('part.answer'), answer && textOfMessage(answer)),
    ...part(words.say('part.text'), message?.text),
    ...part(call?.name ?? '', call && prettyJson(call.arguments)),
    ...part(words.say('part.result'), result?.text),
    ...part(words.say('part.problem'), problem && words.problem(problem)),
  ];
}
