import { MAX_ATTACHMENT_BYTES } from '../../shared/limits.ts';
import { messageOf } from '../../shared/problems.ts';
import { clip } from '../browser/text.ts';
import { type Source, toMarkdown } from '../files/markdown.ts';
import { decodeText } from '../files/text.ts';
import { ToolError } from '../harness/tool.ts';
import type { Download } from './download.ts';

const MOST_TEXT_BYTES = 5_000_000;
const MARKS = { 'utf-8': 'efbbbf', 'utf-16le': 'fffe', 'utf-16be': 'feff' };
const DECLARED = /<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?([\w-]+)/i;

/** By its byte-order mark, its header or its own declaration, in that order, as a browser goes. */
async function decoded(bytes: Buffer, contentType: string): Promise<string> {
  const labels = [
    Object.entries(MARKS).find(([, mark]) => bytes.toString('hex', 0, 3).startsWith(mark))?.[0],
    /charset\s*=\s*["']?([\w-]+)/i.exec(contentType)?.[1],
    // A declaration that can be read as ASCII is not in UTF-16.
    DECLARED.exec(bytes.toString('latin1', 0, 4096))?.[1]?.replace(/^utf-16.*/i, 'utf-8'),
  ];
  for (const fatal of [true, false]) {
    for (const label of labels.filter(Boolean)) {
      try {
        // As a stream, since a long text may have been cut within a character.
        return new TextDecoder(label, { fatal }).decode(bytes, { stream: true });
      } catch {
        // There is no such encoding, or the bytes are not in it.
      }
    }
  }
  return (await decodeText(bytes)).text;
}

const converted = (source: Source, signal: AbortSignal): Promise<string> =>
  toMarkdown(source, signal).catch((error: unknown) => {
    throw new ToolError(`It could not be read: ${clip(messageOf(error), 200)}`, 'Find another source.');
  });

/** A page's main content or a PDF's text as Markdown, and any other text as it is. */
export async function contentOf({ url, contentType, bytes, isCut }: Download, signal: AbortSignal): Promise<string> {
  const start = bytes.subarray(0, 1024);
  if (/^\s*%PDF-/.test(start.toString('latin1')) || (/pdf/i.test(contentType) && start.includes('%PDF-'))) {
    if (isCut) throw new ToolError(`The PDF is over ${MAX_ATTACHMENT_BYTES / 1e6} MB.`, 'Download it by a command.');
    return converted({ pdf: bytes }, signal);
  }
  const text = await decoded(bytes.subarray(0, MOST_TEXT_BYTES), contentType);
  if (text.slice(0, 4096).includes('\0'))
    throw new ToolError(`It is not text (${clip(contentType, 80) || 'no type given'}).`, 'Download it by a command.');
  const isHtml = contentType ? /html/i.test(contentType) : /^\s*<(!doctype html|html|head|body)\b/i.test(text);
  const content = isHtml ? await converted({ page: text, url: url.href }, signal) : text;
  return bytes.length > MOST_TEXT_BYTES
    ? `${content}\n\n[Only its first ${MOST_TEXT_BYTES / 1e6} MB were read.]`
    : content;
}
