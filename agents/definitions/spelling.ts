import { z } from 'zod';
import { fieldKey } from '../../shared/agent-keys.ts';
import { isRecord, type Path } from './syntax/parsed.ts';
import { list } from './values.ts';

const sameKey = (one: string, other: string): boolean => fieldKey(one) === fieldKey(other);

/** `data` with its keys and choices spelt as the schema has them, and a text where a list belongs made that list. */
export function respelt(schema: z.core.$ZodType, data: unknown): unknown {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault)
    return respelt(schema.unwrap(), data);
  if (schema instanceof z.ZodEnum && typeof data === 'string')
    return schema.options.find((option) => sameKey(String(option), data)) ?? data;
  if (schema instanceof z.ZodArray && typeof data === 'string') return list.parse(data);
  if (schema instanceof z.ZodArray && Array.isArray(data)) return data.map((entry) => respelt(schema.element, entry));
  if (!isRecord(data)) return data;
  if (schema instanceof z.ZodRecord)
    return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, respelt(schema.valueType, value)]));
  if (!(schema instanceof z.ZodObject)) return data;
  const keys = Object.keys(data);
  return Object.fromEntries(
    Object.entries(data).map(([key, value]) => {
      const known = Object.keys(schema.shape).find((each) => sameKey(each, key));
      // Two spellings of one key stay apart, for the schema to refuse.
      const isAlone = known === key || keys.filter((other) => sameKey(other, key)).length === 1;
      return known && isAlone ? [known, respelt(schema.shape[known], value)] : [key, value];
    }),
  );
}

/** Where the schema's `path` is in data that may spell it otherwise. */
export function writtenPath(data: unknown, [step, ...rest]: Path): Path {
  if (step === undefined) return [];
  if (!isRecord(data) || typeof step === 'number') return [step, ...rest];
  const key = Object.hasOwn(data, step) ? step : (Object.keys(data).find((each) => sameKey(each, step)) ?? step);
  return [key, ...writtenPath(data[key], rest)];
}
