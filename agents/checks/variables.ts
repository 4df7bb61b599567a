// A check names an environment variable wherever its session had a secret.
import type { Check } from '../../shared/checks.ts';
import { ProblemError } from '../../shared/problems.ts';
import { isDistinctive, soundsSecret } from '../browser/passwords.ts';

// Only these, so that a file from anyone cannot have the rest of the environment typed into its page.
const PREFIX = 'CADRE_CHECK_';
const VARIABLE = /\$\{(CADRE_CHECK_\w+)\}/g;

export const variablesIn = (value: unknown): string[] => [
  ...new Set(Array.from(JSON.stringify(value).matchAll(VARIABLE), ([, name = '']) => name)),
];

/** Gives each secret of a session a variable of its own. */
export class Variables {
  readonly #bySecret = new Map<string, string>();

  for(secret: string, label: string): string {
    const stem =
      label
        .toUpperCase()
        .match(/[A-Z\d]+/g)
        ?.slice(0, 4)
        .join('_') ?? 'PASSWORD';
    const taken = new Set(this.#bySecret.values());
    let variable = `\${${PREFIX}${stem}}`;
    for (let number = 2; taken.has(variable); number++) variable = `\${${PREFIX}${stem}_${number}}`;
    if (!this.#bySecret.has(secret)) this.#bySecret.set(secret, variable);
    return this.#bySecret.get(secret) ?? variable;
  }

  /** With variables for the secrets met so far, and for those of `NAME=value` and `user:password@`. */
  conceal(text: string): string {
    let clean = text
      .replace(/(?<=\/\/[^\s/:@]+:)[^\s/@]+(?=@)/g, (secret) => this.for(secret, 'url password'))
      .replace(/(?<=^|[\s?&#])([\w-]+)=("[^"$]+"|'[^']+'|[^\s&#$"']+)/g, (whole, name: string, value: string) =>
        soundsSecret(name) || /(^|_)(key|sig|signature|auth)$/i.test(name) ? `${name}=${this.for(value, name)}` : whole,
      );
    for (const [secret, variable] of this.#bySecret)
      if (isDistinctive(secret)) clean = clean.replaceAll(secret, () => variable);
    return clean;
  }

  /** Typed text is also a secret when it is the whole of one. */
  concealTyped(text: string): string {
    return this.#bySecret.get(text) ?? this.conceal(text);
  }
}

/** The values that a check needs. */
export function readVariables(check: Check, env: NodeJS.ProcessEnv): Map<string, string> {
  const missing = variablesIn(check).filter((name) => !env[name]);
  if (missing.length > 0) throw new ProblemError('checkNeedsVariables', { names: missing.join(', ') });
  return new Map(variablesIn(check).map((name) => [name, env[name] ?? '']));
}

/** `value` with each of its texts changed. */
export const mapTexts = <Value>(value: Value, change: (text: string, key: string) => string): Value =>
  JSON.parse(JSON.stringify(value), (key, part: unknown) => (typeof part === 'string' ? change(part, key) : part));

export const withValues = <Value>(value: Value, values: Map<string, string>): Value =>
  mapTexts(value, (text) => text.replace(VARIABLE, (_, name: string) => values.get(name) ?? ''));
