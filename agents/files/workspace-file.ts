import { readFileSync, statSync } from 'node:fs';
import { MAX_ATTACHMENT_BYTES } from '../../shared/limits.ts';
import { KEY_PLACEHOLDER } from '../harness/secrets.ts';
import { noteWritten } from '../definitions/guarded.ts';
import { ToolError } from '../harness/tool.ts';
import { createFile, overwriteFile } from './overwrite.ts';
import { decodeText, type TextFile } from './text.ts';

// These calls are synchronous: for source files that is several times quicker than the thread pool.

export function readBytes(path: string): Buffer {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new ToolError(`${path} does not exist.`, 'Find the right path with glob or list.');
  if (stats.isDirectory()) throw new ToolError(`${path} is a folder.`, 'Name a file in it; list shows them.');
  if (!stats.isFile()) throw new ToolError(`${path} is a device, pipe or socket.`, 'Name an ordinary file.');
  if (stats.size > MAX_ATTACHMENT_BYTES) {
    throw new ToolError(`${path} is over ${MAX_ATTACHMENT_BYTES / 1e6} MB.`, 'Use grep, or a command such as sed.');
  }
  return readFileSync(path);
}

export async function readText(path: string): Promise<TextFile> {
  const file = await decodeText(readBytes(path));
  if (file.text.includes('\0')) throw new ToolError(`${path} is not text.`, 'Use a command that knows its format.');
  return file;
}

const charactersOf = (text: string): Set<string> => new Set(text.match(/\P{ASCII}/gu));

/** Writes in the encoding of the `previous` content. */
export function writeText(path: string, text: string, previous?: TextFile): void {
  noteWritten(path);
  if (text.includes(KEY_PLACEHOLDER) && !previous?.text.includes(KEY_PLACEHOLDER)) {
    const cause = `${KEY_PLACEHOLDER} stands for a key that is hidden from you; writing it would destroy the key.`;
    throw new ToolError(cause, 'Use edit, and leave the line with the key alone.');
  }
  // A character that the file already has keeps its bytes. Any other could be written in the wrong encoding.
  if (previous?.isAmbiguous && !charactersOf(text).isSubsetOf(charactersOf(previous.text))) {
    const cause = `${path} has too little text outside ASCII to tell its encoding, so new characters could be garbled.`;
    throw new ToolError(cause, 'Use escapes, or a command such as iconv if you know the encoding.');
  }
  const bytes = previous ? previous.encode(text) : Buffer.from(text);
  if (!bytes) {
    const cause = `${path} is in ${previous?.encoding}, which cannot hold the new text.`;
    throw new ToolError(cause, 'Use only characters of that encoding, or escapes.');
  }
  (previous ? overwriteFile : createFile)(path, bytes);
}

export function requireFolder(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return path;
  throw new ToolError(`${path} ${stats ? 'is not a folder' : 'does not exist'}.`, 'List the folder above it.');
}
