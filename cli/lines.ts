import { summarizeCall } from '../shared/calls.ts';
import type { Answer, Request } from '../shared/requests.ts';
import type { ToolResult } from '../shared/results.ts';
import type { Spend, ToolItem } from '../shared/run-view.ts';
import { paint } from './terminal.ts';
import { inert, type Words } from './words.ts';

const LONGEST_SUMMARY = 100;
const OUTPUT_LINES = 5;
const TODO_MARKS = { pending: '[ ]', doing: '[>]', done: '[x]' };

const clip = (text: string, length: number): string => (text.length > length ? `${text.slice(0, length - 1)}…` : text);

export function callLine({ call }: ToolItem, workspace: string): string {
  return `${paint('bold', inert(call.name))} ${inert(clip(summarizeCall(call, workspace), LONGEST_SUMMARY))}`;
}

/** A finished call: one line, and a few more when it went wrong. */
export function resultLines(item: ToolItem, result: ToolResult, workspace: string, words: Words): string[] {
  const { view, failure, problem, text } = result;
  const exitCode = view?.kind === 'command' ? view.exitCode : 0;
  const line = `${failure || exitCode ? paint('red', '✗') : paint('green', '✓')} ${callLine(item, workspace)}`;
  const beneath = (lines: string[]): string[] => lines.map((detail) => paint('dim', `  ${inert(clip(detail, 300))}`));

  if (problem) return [line, ...beneath([words.problem(problem)])];
  if (failure) return [line, ...beneath([/^Error: (.*)/m.exec(text)?.[1] ?? text.split('\n', 1).join()])];
  if (exitCode) return [line, ...beneath(text.split('\n').slice(-OUTPUT_LINES))];
  if (exitCode === null) return [`${line} ${paint('dim', words.say('inBackground'))}`];
  if (view?.kind === 'diff') return [`${line} ${paint('green', `+${view.added}`)} ${paint('red', `−${view.removed}`)}`];
  if (view?.kind === 'todo')
    return [line, ...beneath(view.items.map((todo) => `${TODO_MARKS[todo.status]} ${todo.text}`))];
  if (view?.kind === 'page') return [line, ...beneath(view.consoleErrors.slice(0, OUTPUT_LINES))];
  return [line];
}

/** Never clipped: a person must see the whole of what they allow. */
export function requestLines(agent: string, request: Request, words: Words): string[] {
  if (request.kind === 'question') {
    return [
      paint('yellow', `? ${inert(request.question)}`),
      ...request.options.map((option, index) => `  ${index + 1}. ${inert(option)}`),
    ];
  }
  const { access } = request;
  const subject =
    'command' in access
      ? access.command
      : 'path' in access
        ? access.path
        : 'host' in access
          ? `${access.host} ${access.detail ?? ''}`
          : '';
  return [
    paint('yellow', `? ${inert(words.say(`wants.${access.kind}` as 'wants.read', { agent }))}`),
    ...inert(subject)
      .split('\n')
      .map((line) => `  ${line}`),
  ];
}

export function requestPrompt(request: Request, words: Words): string {
  return words.say(
    request.kind === 'question' ? 'answerPrompt' : request.canRemember ? 'approvalPrompt' : 'approvalOncePrompt',
  );
}

/** Anything but a plain yes refuses, with what was typed as advice. */
export function answerFrom(line: string, request: Request): Answer {
  const typed = line.trim();
  if (request.kind === 'question') {
    const text = (/^\d+$/.test(typed) && request.options[Number(typed) - 1]) || typed;
    return text ? { kind: 'reply', text } : { kind: 'refuse' };
  }
  if (/^(y|yes|是|好)$/i.test(typed)) return { kind: 'allow', scope: 'once' };
  if (/^(a|always)$/i.test(typed) && request.canRemember) return { kind: 'allow', scope: 'chat' };
  return { kind: 'refuse', advice: /^(n|no|否|)$/i.test(typed) ? undefined : typed };
}

export function spendText({ input, output, cost, unpriced }: Spend, words: Words): string {
  const compact = new Intl.NumberFormat('en', { notation: 'compact' });
  const dollars = `$${cost.toFixed(cost < 0.1 ? 4 : 2)}`;
  const price = unpriced ? (cost > 0 ? `≥ ${dollars}` : words.say('costUnknown')) : dollars;
  return `${words.say('tokens', { input: compact.format(input), output: compact.format(output) })} · ${price}`;
}
