import { ProblemError } from '../../../shared/problems.ts';
import { parseCondition, REFERENCE, referencesIn } from '../../../shared/teams/references.ts';
import { MOST_STEPS, type Step } from '../../../shared/teams/schema.ts';
import type { TeamView } from '../../../shared/teams/view.ts';

/** What references are looked up in. */
export interface Scope {
  view: TeamView;
  item?: unknown;
  /** The agents that exist, as a list for a prompt. */
  agents(): string;
}

const isMap = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/** For agents and commands. The user's own browser may have been given another port. */
export const addressWithin = (port: number): string => `http://localhost:${port}`;

export function valueOf(reference: string, scope: Scope): unknown {
  if (reference === 'agents') return scope.agents();
  const { input, inputs, steps, team } = scope.view;
  const path = reference.split('.');
  const [, id = ''] = path;
  const port = path[2] === 'url' ? team.steps.find((step) => step.id === id)?.serve : undefined;
  return path.reduce<unknown>((value, key) => (isMap(value) && Object.hasOwn(value, key) ? value[key] : undefined), {
    input,
    inputs,
    item: scope.item,
    steps: { [id]: { ...steps[id]?.result, files: steps[id]?.files, url: port && addressWithin(port) } },
  });
}

/** A list of plain values is a line each, and whatever has more structure is JSON. */
export function asText(value: unknown): string {
  if (Array.isArray(value) && !value.some(isMap)) return value.join('\n');
  return typeof value === 'string' ? value : (JSON.stringify(value ?? undefined) ?? '');
}

/** In one pass, so that double braces inside a value stay as they are. */
export const fill = (text: string, scope: Scope): string =>
  text.replace(REFERENCE, (_, reference: string) => asText(valueOf(reference, scope)));

export function itemsOf({ forEach }: Step, scope: Scope): unknown[] {
  const value = typeof forEach === 'string' ? valueOf(referencesIn(forEach)[0] ?? '', scope) : forEach;
  const items = Array.isArray(value)
    ? value
    : asText(value)
        .split('\n')
        .map((line) => line.trim())
        .filter(Boolean);
  if (items.length > MOST_STEPS) throw new ProblemError('stepListTooLong', { length: items.length, limit: MOST_STEPS });
  return items;
}

function numberOf(value: unknown): number {
  const number = Array.isArray(value) ? value.length : Number(asText(value));
  if (Number.isNaN(number)) throw new ProblemError('stepNotANumber', { value: asText(value).slice(0, 80) });
  return number;
}

export function holds(written: string, scope: Scope): boolean {
  const condition = parseCondition(written);
  if (!condition) return false;
  const { value: wanted, operator, negated } = condition;
  const value = valueOf(condition.reference, scope);
  const text = asText(value).trim();
  const equals = (): boolean => (typeof value === 'number' ? value === Number(wanted) : text === wanted);
  const tests = {
    '==': equals,
    '!=': () => !equals(),
    '>': () => numberOf(value) > numberOf(wanted),
    '<': () => numberOf(value) < numberOf(wanted),
    '>=': () => numberOf(value) >= numberOf(wanted),
    '<=': () => numberOf(value) <= numberOf(wanted),
    contains: () => (Array.isArray(value) ? value.map(asText) : text).includes(wanted),
  };
  return (operator ? tests[operator]() : !['', '0', 'false'].includes(text)) !== negated;
}
