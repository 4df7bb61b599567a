import { readdirSync, statSync } from 'node:fs';
import type { Draft } from '../../shared/engine-api.ts';
import { MAX_MESSAGE_CHARACTERS } from '../../shared/limits.ts';
import { messageOf, ProblemError } from '../../shared/problems.ts';
import { fitImage, isImagePath, type Picture } from '../files/images.ts';
import { isInside, realPath, shortPath } from '../files/real-path.ts';
import { readBytes, readText } from '../files/workspace-file.ts';

// Not after a letter, so that an e-mail address is none. Chinese has no spaces, so its punctuation ends a mention.
const MENTION = /(?<![\w.@])@(?:"([^"\n]+)"|([^\s"，。；：！？、（）]{1,1000}))/g;
const PUNCTUATION = /[.,;:!?)\]'`]+$/;
const MOST_MENTIONS = 20;
const LONGEST_ATTACHMENT = 30_000;
const LONGEST_TITLE = 80;

export interface PreparedDraft {
  text: string;
  attached?: string;
  pictures: Picture[];
}

export const titleOf = (text: string): string =>
  Array.from(text.trim().slice(0, 1000).replace(/\s+/g, ' ')).slice(0, LONGEST_TITLE).join('') || '…';

/** Checks a draft, and reads the files that it mentions. */
export async function prepareDraft({ text, images = [] }: Draft, workspace: string): Promise<PreparedDraft> {
  if (!text.trim() && images.length === 0) throw new ProblemError('emptyMessage');
  if (text.length > MAX_MESSAGE_CHARACTERS) throw new ProblemError('messageTooLong', { limit: MAX_MESSAGE_CHARACTERS });
  const pictures = await Promise.all(images.map(fitImage));

  const mentions = [...text.matchAll(MENTION)].slice(0, MOST_MENTIONS * 5);
  const paths = new Set(mentions.flatMap(([, quoted, bare]) => mentionedPath(workspace, quoted ?? bare ?? '') ?? []));
  const blocks = [];
  for (const path of [...paths].slice(0, MOST_MENTIONS)) {
    const content = await contentOf(path, pictures).catch((error: unknown) => `[Not attached: ${messageOf(error)}]`);
    blocks.push(`<file path=${JSON.stringify(shortPath(workspace, path))}>\n${content}\n</file>`);
  }
  return { text, attached: blocks.join('\n') || undefined, pictures };
}

/** What names nothing in the workspace, such as `@types/node` or a person, stays plain text. */
function mentionedPath(workspace: string, mention: string): string | undefined {
  const candidates = [
    mention,
    mention.replace(PUNCTUATION, ''),
    mention.replace(PUNCTUATION, '').replace(/[^!-~]+$/, ''),
  ];
  for (const candidate of candidates.filter(Boolean)) {
    try {
      const path = realPath(workspace, candidate);
      if (path !== workspace && isInside(workspace, path) && statSync(path, { throwIfNoEntry: false })) return path;
    } catch {
      // Too long for a path, or leading through a file.
    }
  }
  return undefined;
}

async function contentOf(path: string, pictures: Picture[]): Promise<string> {
  if (isImagePath(path)) {
    pictures.push(await fitImage(readBytes(path)));
    return '[Attached as an image.]';
  }
  const text = statSync(path).isDirectory() ? readdirSync(path).join('\n') : (await readText(path)).text;
  if (text.length <= LONGEST_ATTACHMENT) return text;
  const start = text.slice(0, LONGEST_ATTACHMENT).toWellFormed();
  return `${start}\n[Cut at line ${start.split('\n').length}. Use read for the rest.]`;
}
