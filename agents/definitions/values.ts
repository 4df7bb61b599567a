import { z } from 'zod';

const SWITCHES = { truthy: ['true', 'yes', 'on', '是'], falsy: ['false', 'no', 'off', '否'] };

/** The values of front matter, in the forms that people write them. */
export const words = z.union([z.string(), z.number()], 'expected text').transform((value) => String(value).trim());
export const agentName = words.transform((name) => name.replace(/\s+/g, ' ')).pipe(z.string().min(1).max(100));
export const anyMap = z.record(z.string(), z.unknown());
export const flag = z.union([z.boolean(), z.stringbool(SWITCHES)], 'expected true or false');

const digits = z.string().transform((text) => (text.trim() ? Number(text.normalize('NFKC')) : NaN));
export const integer = z.union([z.int(), digits.pipe(z.int())], 'expected a whole number');
export const count = integer.pipe(z.number().positive());

/** One of `choices`, in any case. */
export const oneOf = <const Choice extends string>(choices: readonly Choice[]): z.ZodType<Choice> =>
  z
    .string()
    .transform((text) => choices.find((choice) => choice.toLowerCase() === text.trim().toLowerCase()) ?? text)
    .pipe(z.enum(choices))
    .meta({ enum: [...choices] });

/** Splits at `separators`, but not within round or curly brackets. */
function split(text: string, separators: RegExp): string[] {
  if (!/[({（]/.test(text)) return text.split(separators);
  const pieces = [''];
  let depth = 0;
  for (const character of text) {
    if ('({（'.includes(character)) depth++;
    if (')}）'.includes(character)) depth--;
    if (depth <= 0 && separators.test(character)) pieces.push('');
    else pieces[pieces.length - 1] += character;
  }
  return pieces;
}

const listOf = (separators: RegExp): z.ZodType<string[]> =>
  z.union([z.array(z.string()), z.string()], 'expected a list').transform((written) =>
    (typeof written === 'string' ? [written.trim().replace(/^[[［【](.*)[\]］】]$/s, '$1')] : written)
      .flatMap((entry) => split(entry, separators))
      .map((entry) => entry.trim().replace(/^["'“‘](.*)["'”’]$/s, '$1'))
      .filter(Boolean),
  );

export const list = listOf(/[,，、;；\n]/);
/** No tool has a space in its name, so one parts them too, unless it comes before a bracket. */
export const toolList = list.transform((entries) =>
  entries.flatMap((entry) => split(entry.replace(/(?<=\w) ?[(（](.*)[)）]$/s, '($1)'), /\s/)).filter(Boolean),
);
/** A list of names, or a map whose keys are. */
export const names = z.union(
  [
    list,
    anyMap.transform((map) => Object.keys(map)),
    z
      .array(z.union([z.string(), anyMap]))
      .transform((entries) => entries.flatMap((entry) => (typeof entry === 'string' ? entry : Object.keys(entry)))),
  ],
  'expected a list',
);

/** The fields that Cadre has in common with SolonCode. */
export const contextFields = {
  autoRethink: flag.optional(),
  sessionWindowSize: integer.pipe(z.number().nonnegative()).optional(),
  summaryWindowSize: count.optional(),
  summaryWindowToken: count.optional(),
};
