import { ProblemError } from '../../shared/problems.ts';
import type { InputValue, Team, TeamInput } from '../../shared/teams/schema.ts';

/** Nothing if the value is not of the input's type, or not among its options. */
export function convertInput({ type, options }: TeamInput, given: InputValue): InputValue | undefined {
  const text = String(given).trim();
  const converted = {
    string: () => String(given),
    command: () => text || undefined,
    number: () => (/^[-+]?(\d+\.?\d*|\.\d+)$/.test(text) ? Number(text) : undefined),
    boolean: () => (/^(true|yes|是)$/i.test(text) ? true : /^(false|no|否)$/i.test(text) ? false : undefined),
    list: () =>
      (Array.isArray(given) ? given : text.split(text.includes('\n') ? '\n' : /[,，、]/))
        .map((entry) => entry.trim())
        .filter(Boolean),
  }[type]();
  const isOffered = !options || [converted].flat().every((value) => options.includes(String(value)));
  return isOffered ? converted : undefined;
}

export const expectedOf = ({ type, options }: TeamInput): string => options?.join(' | ') ?? type;

export function resolveInputs(
  { name: team, inputs }: Team,
  given: Record<string, InputValue> = {},
): Record<string, InputValue> {
  const unknown = Object.keys(given).find((name) => !Object.hasOwn(inputs, name));
  if (unknown !== undefined)
    throw new ProblemError('teamUnknownInput', { team, name: unknown, names: Object.keys(inputs).join(', ') || '-' });
  const entries = Object.entries(inputs).map(([name, input]): [string, InputValue] => {
    const value = Object.hasOwn(given, name) ? given[name] : input.default;
    if (value === undefined) throw new ProblemError('teamInputMissing', { team, name });
    const converted = convertInput(input, value);
    if (converted === undefined)
      throw new ProblemError('teamBadInput', { name, value: String(value), expected: expectedOf(input) });
    return [name, converted];
  });
  return Object.fromEntries(entries);
}

/** The input of type `command` that a text consists of, if it is just that. */
export function commandInputIn({ inputs }: Pick<Team, 'inputs'>, text = ''): string | undefined {
  const [, name = ''] = /^\{\{\s*inputs\.([^\s.{}]+)\s*\}\}$/.exec(text) ?? [];
  return inputs[name]?.type === 'command' ? name : undefined;
}
