import type { Word } from './parse.ts';

export interface Options {
  /** Each short option apart, as `-f`; each long one as written, without its value. */
  names: string[];
  values: [name: string, value: Word][];
  operands: Word[];
}

/**
 * Splits arguments as getopt does. `valued` names the options that take a value, such as `-m` and `--message`.
 * With `untilOperand`, all that follows the first operand is an operand too.
 */
export function readOptions(args: Word[], valued: string[], untilOperand = false): Options {
  const options: Options = { names: [], values: [], operands: [] };
  const rest = [...args];
  const take = (name: string, attached: string, { literal }: Word): void => {
    const value = attached ? { text: attached, literal } : rest.shift();
    if (value) options.values.push([name, value]);
  };
  for (let word = rest.shift(); word; word = rest.shift()) {
    const { text } = word;
    if (text === '--') {
      options.operands.push(...rest.splice(0));
    } else if (!/^-[\w-]/.test(text)) {
      options.operands.push(word, ...(untilOperand ? rest.splice(0) : []));
    } else if (text.startsWith('--')) {
      const [, name = '', attached] = /^([^=]*)(?:=(.*))?$/s.exec(text) ?? [];
      options.names.push(name);
      if (attached !== undefined) options.values.push([name, { ...word, text: attached }]);
      else if (valued.includes(name)) take(name, '', word);
    } else {
      const letters = text.slice(1).split('');
      const at = letters.findIndex((letter) => valued.includes(`-${letter}`));
      options.names.push(...letters.slice(0, at < 0 ? undefined : at + 1).map((letter) => `-${letter}`));
      if (at >= 0) take(`-${letters[at]}`, text.slice(at + 2), word);
    }
  }
  return options;
}

/** Git and GNU programs take any start of a long option's name. */
export function hasOption({ names }: Options, ...wanted: string[]): boolean {
  return names.some((name) => wanted.some((full) => name === full || (name.startsWith('--') && full.startsWith(name))));
}

export const valuesOf = ({ values }: Options, ...names: string[]): Word[] =>
  values.filter(([name]) => names.includes(name)).map(([, value]) => value);
