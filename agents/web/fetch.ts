import { STATUS_CODES } from 'node:http';
import type { ToolResult } from '../../shared/results.ts';
import { asUntrusted } from '../browser/reply.ts';
import { clip } from '../browser/text.ts';
import { fitImage } from '../files/images.ts';
import { paginate } from '../files/markdown.ts';
import { roomFor } from '../harness/bounded-output.ts';
import { type ToolContext, ToolError } from '../harness/tool.ts';
import { accessToFetch } from './address.ts';
import { contentOf } from './content.ts';
import { download } from './download.ts';

const PAGE_BYTES = 16_000;
const MOST_KEPT = 12;

interface Document {
  url: string;
  pages: string[];
}

/** What an agent has fetched lately, so that turning a page fetches nothing. */
class Fetched extends Map<string, Document> implements AsyncDisposable {
  keep(address: string, document: Document): void {
    this.delete(address);
    this.set(address, document);
    for (const old of [...this.keys()].slice(0, -MOST_KEPT)) this.delete(old);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.clear();
  }
}

/** The first page is always fetched anew, and has been allowed by the harness. */
export async function fetchPage(url: URL, page: number, context: ToolContext): Promise<ToolResult> {
  const fetched = context.resources.job.get(Fetched);
  const kept = page > 1 && fetched.get(url.href);
  if (kept) return pageOf(kept, url, page);
  if (page > 1) await context.authorize(accessToFetch(url));

  const found = await download(url, context);
  const { status, contentType, bytes } = found;
  if (status >= 300) {
    const said = await contentOf(found, context.signal).catch(() => '');
    throw new ToolError(
      `${found.url.host} answered ${status} ${STATUS_CODES[status] ?? ''}.${said && `\n${asUntrusted([clip(said, 400)])}`}`,
      [401, 403].includes(status) ? 'It may need a login or a browser.' : 'Check the address, or find another source.',
    );
  }
  if (/^image\/(png|jpeg|gif|webp|bmp)/i.test(contentType))
    return { text: 'It is an image.', images: [context.saveImage(await fitImage(bytes))] };

  // Before it is split, or a key could lie across two pages.
  const content = context.secrets.redact(await contentOf(found, context.signal)).trim();
  const document = { url: found.url.href, pages: paginate(content, Math.min(PAGE_BYTES, roomFor(context))) };
  fetched.keep(url.href, document);
  return pageOf(document, url, page);
}

function pageOf({ url, pages }: Document, asked: URL, page: number): ToolResult {
  const text = pages[page - 1];
  if (text === undefined) throw new ToolError(`There is no page ${page}.`, `It has ${pages.length}.`, 'invalid');
  const lines = [
    url !== asked.href && `Redirected to ${clip(url, 300)}`,
    pages.length > 1 && `Page ${page} of ${pages.length}; give \`page\` for another.`,
    text ? asUntrusted([text.trimEnd()]) : 'It has no text. A page that scripts draw, or a scan, needs a browser.',
  ];
  return { text: lines.filter(Boolean).join('\n') };
}
