export interface Mention {
  /** Where its `@` is. */
  start: number;
  query: string;
}

// After a letter or digit, `@` is part of an address. Chinese has no spaces, so it may follow any other character.
const UNFINISHED_MENTION = /(?<![\w.@+-])@(?:"([^"\n]*)|([^\s"@]*))$/;

/** The `@file` that is being typed at the caret. */
export function mentionAt(text: string, caret: number): Mention | undefined {
  const found = UNFINISHED_MENTION.exec(text.slice(0, caret));
  return found ? { start: found.index, query: found[1] ?? found[2] ?? '' } : undefined;
}

/** What has been typed of a `/command` at the start of the text. */
export const commandAt = (text: string, caret: number): string | undefined =>
  /^\/([^\s/]*)$/.exec(text.slice(0, caret))?.[1];

export function completeCommand(text: string, caret: number, name: string): { text: string; caret: number } {
  return { text: `/${name} ${text.slice(caret).replace(/^ /, '')}`, caret: name.length + 2 };
}

export const mentionOf = (path: string): string => (/^[\w./-]+$/.test(path) ? `@${path}` : `@"${path}"`);

/** The text with `path` in place of the unfinished mention, and where the caret goes. */
export function completeMention(
  text: string,
  mention: Mention,
  caret: number,
  path: string,
): { text: string; caret: number } {
  const before = text.slice(0, mention.start).replace(/\S$/u, '$& ');
  const head = `${before}${mentionOf(path)} `;
  return { text: head + text.slice(caret).replace(/^ /, ''), caret: head.length };
}
