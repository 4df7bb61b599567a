// How calls on a page, and checks, are put into words: the same in the window, the CLI and an exported proof.
import type { i18n } from 'i18next';
import type texts from '../resources/locales/en/pages.json';
import { argumentsOf } from './calls.ts';
import type { ToolCall } from './messages.ts';
import type { Check, ProofPage, TurnProof } from './proof.ts';
import type { PageFacts, ToolView } from './results.ts';
import { MASK, soundsSecret } from './secret-names.ts';

type Key = keyof typeof texts extends infer Name ? (Name extends `${infer Stem}_${string}` ? Stem : Name) : never;
export type Say = (key: Key, params?: Record<string, string | number>) => string;

export function sayWith(translator: i18n): Say {
  // Each program types the keys of its own texts only.
  const t = translator.t as unknown as (key: string, options: object) => string;
  return (key, params) => t(key, { ns: 'pages', replace: params, count: params?.['count'], defaultValue: '' });
}

const wordsIn = (value: unknown): string => (typeof value === 'string' || typeof value === 'number' ? `${value}` : '');
const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const quoted = (text: string): string => text && `“${text}”`;

/** An element goes by its name, as in `button "Buy"`, or else by its role. */
const elementIn = (label: string): string => quoted(/^\S+ "(.*)"$/.exec(label)?.[1] ?? '') || label;

/** The arguments are a model's, and may be anything. */
function subjectOf(values: Record<string, unknown>, { targets = [] }: PageFacts, say: Say): string {
  const get = (name: string): string => wordsIn(values[name]);
  const action = get('action');
  const [found = '', foundTo] = targets.map(elementIn);
  const text = quoted(get('text'));
  const field = found || quoted(get('label')) || get('ref') || get('role');
  const target = found || quoted(get('label')) || text || get('ref') || get('role');
  const submitted = (what: string): string => (values['submit'] ? say('of.submit', { what }) : what);
  switch (action) {
    case 'type':
    case 'select':
      return submitted(say(`of.${action}`, { text: soundsSecret(field) ? MASK : text || '“”', field }));
    case 'fill': {
      const asked = listIn(values['fields']).map((each) => Object(each));
      const names = asked.map(({ label, ref }) => quoted(wordsIn(label)) || wordsIn(ref));
      return submitted((found ? targets.map(elementIn) : names).join(say('of.comma')));
    }
    case 'drag':
      return say('of.drag', { from: target, to: foundTo ?? quoted(get('to')) });
    case 'upload':
      return say('of.upload', { path: get('path'), field: target });
    case 'scroll':
      return [say(`of.${get('direction')}` as Key), target].filter(Boolean).join(' ') || say('of.down');
    case 'tab':
      return get('index') === '-1' ? say('of.newest') : get('index');
    case 'wait':
      return get('gone') ? say('of.gone', { text: quoted(get('gone')) }) : quoted(get('expect')) || text;
    case 'resize':
      return `${get('width')} × ${get('height')}`;
    case 'patrol':
      return listIn(values['urls']).map(wordsIn).join(say('of.comma'));
    case 'read':
      return [get('url') || target, get('index') && say('of.page', { number: get('index') })].filter(Boolean).join(' ');
    default:
      return get('url') || get('key') || get('code') || target;
  }
}

/** What a `browser` call does, and to what. Nothing for another tool, or an action that there is not. */
export function describeBrowserCall(
  call: ToolCall,
  view: ToolView | undefined,
  say: Say,
): { label: string; subject: string } | undefined {
  if (call.name !== 'browser') return undefined;
  const values = argumentsOf(call);
  const { action, mouse, accept } = values;
  const manner = action === 'click' ? wordsIn(mouse) : action === 'dialog' && !accept ? 'cancel' : '';
  const label = say(`do.${[wordsIn(action), manner].filter(Boolean).join('-')}` as Key);
  const subject = subjectOf(values, view?.kind === 'page' ? view : {}, say);
  return label ? { label, subject: subject.replace(/\s+/g, ' ').slice(0, 300) } : undefined;
}

export const describeExpected = ({ text, gone, met }: NonNullable<PageFacts['expected']>, say: Say): string =>
  say(`expected.${gone ? 'gone' : 'there'}-${met ? 'met' : 'unmet'}`, { text: quoted(text) });

/** It never got as far as an expectation, so it tells of the agent's aim as much as of the page. */
const isFailedAction = (check: Check): boolean =>
  check.kind === 'page' && check.verdict === 'failed' && !check.view.expected;

/** `title` says what was checked, and `facts` how. */
export function describeCheck(check: Check, say: Say): { title: string; facts: string[] } {
  const facts = [check.agent, check.outdated ? say('proof.outdated') : ''].filter(Boolean);
  if (check.kind === 'visit') return { title: check.url, facts: [say('do.patrol'), ...facts] };
  if (check.kind === 'command') {
    const { command, exitCode, byUser, verdict } = check;
    const ending = exitCode === null ? say('proof.killed') : say('proof.exit', { code: exitCode });
    const remarks = [byUser ? say('proof.yours') : '', verdict === 'none' ? say('proof.noVerdict') : ''];
    return { title: command, facts: [ending, ...remarks, ...facts].filter(Boolean) };
  }
  const { label = '', subject = '' } = describeBrowserCall(check.call, check.view, say) ?? {};
  const action = `${label} ${subject}`.trim();
  const { expected } = check.view;
  if (expected) return { title: describeExpected(expected, say), facts: [action, ...facts] };
  return { title: action, facts: [say(isFailedAction(check) ? 'proof.attempt' : 'proof.noVerdict'), ...facts] };
}

export const describeConsole = ({ consoleErrors: { length } }: ProofPage, say: Say): string =>
  length > 0 ? say('proof.errors', { count: length }) : say('proof.noErrors');

/** The counts that go with a turn's verdict, which by itself tells only of the last check. */
export function describeTally({ checks, pages }: TurnProof, say: Say): string {
  const standing = checks.filter(({ outdated }) => !outdated);
  const counts = [
    ['proof.passes', standing.filter(({ verdict }) => verdict === 'passed').length],
    ['proof.failures', standing.filter((check) => check.verdict === 'failed' && !isFailedAction(check)).length],
    ['proof.attempts', standing.filter(isFailedAction).length],
    ['proof.errors', pages.flatMap(({ outdated, consoleErrors }) => (outdated ? [] : consoleErrors)).length],
  ] as const;
  return counts.flatMap(([key, count]) => (count > 0 ? [say(key, { count })] : [])).join(' · ');
}
