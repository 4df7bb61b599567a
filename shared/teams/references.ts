import { stepsBefore } from './graph.ts';
import { kindOf, type Shape, type Step, type Team } from './schema.ts';

/** Other double braces, as in a Vue template or `docker inspect -f`, are left as they are. */
export const REFERENCE = /\{\{\s*((?:inputs?|steps|item|agents)(?:\.[^\s.{}]+)*)\s*\}\}/gu;

export const referencesIn = (text: string): string[] => [...text.matchAll(REFERENCE)].map(([, name = '']) => name);

export const usesTask = ({ steps }: Pick<Team, 'steps'>): boolean =>
  referencesIn(JSON.stringify(steps)).includes('input');

function keysOf(prefix: string, shape: Shape): string[] {
  if (typeof shape === 'string' || Array.isArray(shape)) return [prefix];
  return [
    prefix,
    ...Object.entries(shape).flatMap(([key, inner]) => keysOf(`${prefix}.${key.replace(/\?$/, '')}`, inner)),
  ];
}

/** What an agent that is a gate must end with, beside the step's own outputs. */
export const outputsOf = ({ gate, outputs }: Step): Step['outputs'] =>
  gate ? { passed: 'boolean', ...outputs } : outputs;

export function referencesTo(step: Step): string[] {
  const outputs = outputsOf(step);
  const parts = [
    'output',
    'status',
    'files',
    ...(step.serve ? ['url'] : []),
    ...(outputs ? keysOf('outputs', outputs) : []),
  ];
  return parts.map((part) => `steps.${step.id}.${part}`);
}

/** All that may stand between double braces in a step. */
export function referencesFor({ inputs, steps }: Pick<Team, 'inputs' | 'steps'>, stepId?: string): string[] {
  const own = steps.find(({ id }) => id === stepId);
  const before = own ? stepsBefore(steps, own.id) : new Set();
  return [
    'input',
    ...Object.keys(inputs).map((name) => `inputs.${name}`),
    ...(own?.forEach === undefined ? [] : ['item']),
    ...steps.filter(({ id }) => before.has(id)).flatMap(referencesTo),
    ...(own && kindOf(own) === 'agent' ? ['agents'] : []),
  ];
}

export interface Condition {
  reference: string;
  negated: boolean;
  operator?: '==' | '!=' | '>' | '<' | '>=' | '<=' | 'contains';
  value: string;
}

const CONDITION =
  /^(not\s+|!\s*)?((?:inputs?|steps)(?:\.[^\s.=!<>]+)*)(?:\s*(==|!=|>=|<=|>|<|\scontains\s)\s*(?:"([^"]*)"|'([^']*)'|“([^”]*)”|([^\s"'=<>&|]+)))?$/u;

/** A reference, alone or compared with one value. Braces round it, or round the whole, make no difference. */
export function parseCondition(written: string): Condition | undefined {
  const [whole, not, reference = '', operator, ...values] =
    CONDITION.exec(written.replace(/\$?\{\{|\}\}/g, '').trim()) ?? [];
  if (whole === undefined) return undefined;
  const value = values.find((each) => each !== undefined) ?? '';
  return { reference, negated: not !== undefined, operator: operator?.trim() as Condition['operator'], value };
}
