import { PROVIDER_KEY_VARIABLES } from '../../shared/providers.ts';

export const KEY_PLACEHOLDER = '[hidden model key]';

// Anything shorter is a stand-in such as "ollama", and hiding it would mangle ordinary text.
const SHORTEST_KEY = 12;
const KEY_VARIABLES = ['OPENAI_API_KEY', 'OPENAI_ADMIN_KEY', 'OPENAI_CUSTOM_HEADERS', 'OPENAI_WEBHOOK_SECRET'];

/** Keeps model keys out of commands, events and files. */
export class Secrets {
  readonly #keys = new Set<string>();
  /** Those of them that programs may still be given. */
  readonly #lent = new Set<string>();

  constructor(env: NodeJS.ProcessEnv) {
    for (const name of KEY_VARIABLES) this.add(env[name]?.trim());
    // The project may need these itself. One that Cadre comes to use is withheld as well.
    for (const name of PROVIDER_KEY_VARIABLES) this.hide(env[name]?.trim());
  }

  add(key: string | undefined): void {
    if (!key || key.length < SHORTEST_KEY) return;
    this.#keys.add(key);
    this.#lent.delete(key);
  }

  /** Keeps a token from models and the record, but leaves it in the environment. */
  hide(token: string | undefined): void {
    if (!token || this.#keys.has(token)) return;
    this.add(token);
    this.#lent.add(token);
  }

  redact(text: string): string {
    let clean = text;
    for (const key of this.#keys) clean = clean.replaceAll(key, KEY_PLACEHOLDER);
    return clean;
  }

  /** Redacts a text that comes in pieces. An end that may be the start of a key is held back until `last`. */
  redactor(): (piece: string, last?: boolean) => string {
    let held = '';
    return (piece, last) => {
      const text = this.redact(held + piece);
      const end = last ? text.length : Math.min(text.length, ...[...this.#keys].map((key) => unfinishedAt(text, key)));
      held = text.slice(end);
      return text.slice(0, end);
    };
  }

  /** Without the key variables, or any other that holds a copy of a key. */
  withoutKeys(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
    const withheld = [...this.#keys.difference(this.#lent)];
    const isClean = ([name, value = '']: [string, string | undefined]): boolean =>
      !KEY_VARIABLES.includes(name.toUpperCase()) && !withheld.some((key) => value.includes(key));
    return Object.fromEntries(Object.entries(env).filter(isClean));
  }
}

function unfinishedAt(text: string, key: string): number {
  let at = Math.max(0, text.length - key.length);
  while (!key.startsWith(text.slice(at))) at++;
  return at;
}
