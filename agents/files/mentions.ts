import { statSync } from 'node:fs';
import { isInside, realPath } from './real-path.ts';

// Not after a letter, so that an e-mail address is none. The name is only looked ahead at, since it may hold the next.
const MENTION = /(?<![\w.@/])@(?="([^"\n]+)"|([^\s"]{1,255}))/g;
// Chinese has no spaces, so a name may end anywhere but in the middle of a Latin word or a path.
const POSSIBLE_END = /(?!\w|[./-][^\s.,;:!?)])/g;
const MOST_MENTIONS = 20;

/** What a message names with `@`. What names nothing in the workspace, such as `@types/node`, stays plain text. */
export function mentionedPaths(text: string, workspace: string): string[] {
  const mentions = text.matchAll(MENTION).take(MOST_MENTIONS * 5);
  const paths = mentions.flatMap(([, quoted, bare = '']) => {
    const names = quoted ? [quoted] : [...bare.matchAll(POSSIBLE_END)].map(({ index }) => bare.slice(0, index));
    const longest = names.findLast((name) => existsIn(workspace, name));
    return longest ? [realPath(workspace, longest)] : [];
  });
  return [...new Set(paths)].slice(0, MOST_MENTIONS);
}

function existsIn(workspace: string, name: string): boolean {
  try {
    const path = realPath(workspace, name);
    return path !== workspace && isInside(workspace, path) && statSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    // Too long for a path, or leading through a file.
    return false;
  }
}
