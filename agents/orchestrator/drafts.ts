import { readdirSync, statSync } from 'node:fs';
import type { Draft } from '../../shared/engine-api.ts';
import { MAX_MESSAGE_CHARACTERS } from '../../shared/limits.ts';
import { messageOf, ProblemError } from '../../shared/problems.ts';
import { fitImage, isImagePath, type Picture } from '../files/images.ts';
import { mentionedPaths } from '../files/mentions.ts';
import { shortPath } from '../files/real-path.ts';
import { readBytes, readText } from '../files/workspace-file.ts';

const LONGEST_ATTACHMENT = 30_000;
const LONGEST_TITLE = 80;

export interface PreparedDraft {
  text: string;
  attached?: string;
  recalled?: string[];
  pictures: Picture[];
}

export const titleOf = (text: string): string =>
  Array.from(text.trim().slice(0, 1000).replace(/\s+/g, ' ')).slice(0, LONGEST_TITLE).join('') || '…';

/** Checks a draft, and reads the files that it mentions. */
export async function prepareDraft({ text, images = [] }: Draft, workspace: string): Promise<PreparedDraft> {
  if (!text.trim() && images.length === 0) throw new ProblemError('emptyMessage');
  if (text.length > MAX_MESSAGE_CHARACTERS) throw new ProblemError('messageTooLong', { limit: MAX_MESSAGE_CHARACTERS });
  const pictures = await Promise.all(images.map(fitImage));

  const blocks = [];
  for (const path of mentionedPaths(text, workspace)) {
    const content = await contentOf(path, pictures).catch((error: unknown) => `[Not attached: ${messageOf(error)}]`);
    blocks.push(`<file path=${JSON.stringify(shortPath(workspace, path))}>\n${content}\n</file>`);
  }
  return { text, attached: blocks.join('\n') || undefined, pictures };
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
