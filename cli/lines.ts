import { compact, knownPrice } from '../shared/amounts.ts';
import { argumentsOf, summarizeCall } from '../shared/calls.ts';
import { describeBrowserCall, describeExpected } from '../shared/page-words.ts';
import { type DiffView, type ToolResult, diffsOf, totalOf } from '../shared/results.ts';
import type { Spend, ToolItem } from '../shared/run-view.ts';
import { indented } from './requests.ts';
import { paint } from './terminal.ts';
import { inert, type Words } from './words.ts';

const LONGEST_SUMMARY = 100;
const OUTPUT_LINES = 5;
const DIFF_COLOURS: Record<string, 'green' | 'red'> = { '+': 'green', '-': 'red' };
const TODO_MARKS = { pending: '[ ]', doing: '[>]', done: '[x]' };

const clip = (text: string, length: number): string => (text.length > length ? `${text.slice(0, length - 1)}…` : text);

export function callLine({ call, result }: ToolItem, workspace: string, words: Words): string {
  const told = describeBrowserCall(call, result?.view, words.ofPages);
  const summary = told ? `${told.label} ${told.subject}`.trim() : summarizeCall(call, workspace);
  return `${paint('bold', inert(call.name))} ${inert(clip(summary, LONGEST_SUMMARY))}`;
}

/** A finished call: one line, and a few more when it went wrong. */
export function resultLines(item: ToolItem, result: ToolResult, workspace: string, words: Words): string[] {
  const { view, failure, problem, text } = result;
  const exitCode = view?.kind === 'command' ? view.exitCode : 0;
  const line = `${failure || exitCode ? paint('red', '✗') : paint('green', '✓')} ${callLine(item, workspace, words)}`;
  const beneath = (lines: string[]): string[] => lines.map((detail) => paint('dim', `  ${inert(clip(detail, 300))}`));

  if (problem) return [line, ...beneath([words.problem(problem)])];
  if (failure) {
    const cause = /^Error: (.*)/m.exec(text)?.[1] ?? text.split('\n', 1).join();
    return [line, ...beneath([words.say(`failure.${failure}`, { cause })])];
  }
  if (view?.kind === 'proposal')
    return [
      `${paint('yellow', words.say('proposed'))} ${callLine(item, workspace, words)}`,
      ...proposalLines(item, view.diff),
    ];
  if (exitCode) return [line, ...beneath(text.split('\n').slice(-OUTPUT_LINES))];
  if (exitCode === null) return [`${line} ${paint('dim', words.say('inBackground'))}`];
  if (view?.kind === 'diff') {
    const diffs = diffsOf(view);
    const { added, removed } = totalOf(diffs);
    const files = diffs.length > 1 ? beneath(diffs.map(({ path }) => path)) : [];
    return [`${line} ${paint('green', `+${added}`)} ${paint('red', `−${removed}`)}`, ...files];
  }
  if (view?.kind === 'todo')
    return [line, ...beneath(view.items.map((todo) => `${TODO_MARKS[todo.status]} ${todo.text}`))];
  if (view?.kind !== 'page') return [line];
  const expected = view.expected ? [describeExpected(view.expected, words.ofPages)] : [];
  return [line, ...beneath([...expected, ...view.consoleErrors.slice(0, OUTPUT_LINES)])];
}

/** Whole, since the user is to judge it. */
function proposalLines({ call }: ToolItem, diff: DiffView | undefined): string[] {
  if (!diff) return indented(String(argumentsOf(call)['command']));
  return diff.hunks.flatMap(({ newStart, lines }) => [
    paint('dim', `  @@ ${newStart}`),
    ...lines.map((line) => paint(DIFF_COLOURS[line.charAt(0)] ?? 'dim', `  ${inert(line)}`)),
  ]);
}

export function spendText({ input, output, ...spend }: Spend, words: Words): string {
  const price = knownPrice(spend) ?? words.say('costUnknown');
  return `${words.say('tokens', { input: compact(input), output: compact(output) })} · ${price}`;
}
