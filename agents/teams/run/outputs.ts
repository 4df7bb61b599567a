import { z } from 'zod';
import type { Shape } from '../../../shared/teams/schema.ts';

type Shapes = Record<string, Shape>;

const NAMED: Record<string, z.ZodType> = {
  string: z.string(),
  number: z.number(),
  boolean: z.boolean(),
  list: z.array(z.string()),
  json: z.json(),
};

function mapOf(shapes: Shapes): z.ZodType<Record<string, unknown>> {
  const fields = Object.entries(shapes).map(([key, shape]): [string, z.ZodType] =>
    key.endsWith('?')
      ? [
          key.slice(0, -1),
          schemaOf(shape)
            .nullish()
            .transform((value) => value ?? undefined),
        ]
      : [key, schemaOf(shape)],
  );
  return z.object(Object.fromEntries(fields));
}

function schemaOf(shape: Shape): z.ZodType {
  if (typeof shape === 'string') return NAMED[shape] ?? z.enum(shape.split('|').map((word) => word.trim()));
  return Array.isArray(shape) ? z.array(schemaOf(shape[0])) : mapOf(shape);
}

/** As a TypeScript type, which every model reads. */
export function describeShape(shape: Shape): string {
  if (shape === 'list') return 'string[]';
  if (shape === 'json') return 'any';
  if (typeof shape === 'string')
    return shape in NAMED
      ? shape
      : `(${shape
          .split('|')
          .map((word) => JSON.stringify(word.trim()))
          .join(' | ')})`;
  if (Array.isArray(shape)) return `${describeShape(shape[0])}[]`;
  const fields = Object.entries(shape).map(
    ([key, inner]) => `${key.replace(/^(.*?)(\??)$/, '"$1"$2')}: ${describeShape(inner)}`,
  );
  return `{ ${fields.join(', ')} }`;
}

const MOST_STARTS = 200;

/** The last JSON object in a text that begins a line, in a fence or not, and the text without it. */
function lastObject(text: string): { value: unknown; rest: string } | undefined {
  const ends = [...text.matchAll(/\}(?=[ \t`]*$)/gm)]
    .map(({ index }) => index + 1)
    .slice(-5)
    .toReversed();
  const starts = [...text.matchAll(/(?<=^(?:```\w*)?[ \t`]*)\{/gm)].map(({ index }) => index).slice(-MOST_STARTS);
  for (const end of ends) {
    for (const start of starts.filter((at) => at < end)) {
      try {
        const rest = text.slice(0, start).replace(/```\w*\s*$/, '') + text.slice(end).replace(/^\s*```/, '');
        return { value: JSON.parse(text.slice(start, end)), rest: rest.trim() };
      } catch {
        // It began elsewhere.
      }
    }
  }
  return undefined;
}

export type ReadOutputs = { outputs: Record<string, unknown>; rest: string } | { fault: string };

export function readOutputs(text: string, shapes: Shapes): ReadOutputs {
  const found = lastObject(text);
  if (!found) return { fault: 'There is no valid JSON object at its end.' };
  const parsed = mapOf(shapes).safeParse(found.value);
  if (parsed.success) return { outputs: parsed.data, rest: found.rest };
  return {
    fault: parsed.error.issues
      .slice(0, 8)
      .map(({ path, message }) => `${path.join('.')}: ${message}.`)
      .join(' '),
  };
}
