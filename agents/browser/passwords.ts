// Keeps what was typed into password fields, and what a saved login holds, out of all that is told or shown.
export { soundsSecret } from '../../shared/secret-names.ts';

export const HIDDEN = '[hidden]';

/** As typed, and as an address, a form or JSON would carry it. */
export const spellingsOf = (secret: string): string[] => [
  secret,
  encodeURIComponent(secret.toWellFormed()),
  new URLSearchParams({ '': secret }).toString().slice(1),
  JSON.stringify(secret).slice(1, -1),
];

/** Hiding a password such as "admin" wherever it stands would mangle the page, and so give it away. */
export const isDistinctive = (secret: string): boolean => secret.length >= 6 && /[^a-z]/.test(secret.slice(1));

export class Passwords {
  readonly #known = new Set<string>();
  #keys = '';

  add(secret: string): void {
    if (secret) this.#known.add(secret);
    this.#keys = '';
  }

  /** For one that is typed a key at a time. */
  addKeys(keys: string): void {
    this.#known.delete(this.#keys);
    this.#keys += keys;
    if (this.#keys) this.#known.add(this.#keys);
  }

  /** `isData` is for a request or a response, where even a plain word is hidden when it is a whole value. */
  hide(text: string, { isData = false } = {}): string {
    let clean = text;
    for (const secret of [...this.#known].sort((a, b) => b.length - a.length)) {
      const any = `(?:${spellingsOf(secret)
        .map((spelling) => spelling.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
        .join('|')})`;
      const asValue = isData ? `(?<=^|[="\\n>])${any}(?=$|[&"\\s<])` : `(?<=[?&][^\\s=&]+=)${any}(?=$|[&#:"\\s])`;
      clean = clean.replace(new RegExp(isDistinctive(secret) ? any : asValue, 'g'), HIDDEN);
    }
    return clean;
  }
}
