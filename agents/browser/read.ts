import { hash } from 'node:crypto';
import { MAX_ATTACHMENT_BYTES } from '../../shared/limits.ts';
import { messageOf } from '../../shared/problems.ts';
import { paginate, type Source, toMarkdown } from '../files/markdown.ts';
import { readBytes } from '../files/workspace-file.ts';
import { type ToolContext, ToolError } from '../harness/tool.ts';
import { addressToOpen, workspaceFile } from './address.ts';
import { authorizeAddress, authorizePage } from './guard.ts';
import { inPage } from './in-page.ts';
import { type BrowserInput, hasTarget, wantedBy } from './input.ts';
import { openAsking } from './open.ts';
import { asUntrusted, pageView, takeNews } from './reply.ts';
import type { Session } from './session.ts';
import { findTarget } from './targets.ts';
import { clip } from './text.ts';
import type { Action } from './views.ts';

const PAGE_BYTES = 8000;

/** The last conversion of each session, so that turning the page does not repeat it. */
const converted = new WeakMap<Session, { key: string; pages: string[] }>();

/** Through the session's proxy and with its cookies. Nothing if it is no PDF. */
async function pdfAt(url: URL, session: Session, context: ToolContext): Promise<Uint8Array | undefined> {
  await authorizeAddress(session, url.href, context);
  const path = url.protocol === 'file:' && workspaceFile(url, context);
  if (path) return /\.pdf$/i.test(path) ? readBytes(path) : undefined;
  const response = await session.context.request.get(url.href).catch(() => undefined);
  try {
    const body = response?.ok() ? await response.body() : undefined;
    if (!body?.subarray(0, 1024).includes('%PDF-')) return undefined;
    if (body.length <= MAX_ATTACHMENT_BYTES) return body;
    throw new ToolError(`The PDF is over ${MAX_ATTACHMENT_BYTES / 1e6} MB.`, 'Download it, and use a command.');
  } finally {
    await response?.dispose();
  }
}

/** A PDF is fetched, and not opened: a browser shows one in a viewer that has no text in its DOM, or downloads it. */
async function sourceOf(
  input: BrowserInput,
  session: Session,
  context: ToolContext,
): Promise<{ url: string; source: Source }> {
  if (input.url) {
    const url = addressToOpen(input.url, context);
    const isOpen = url.href === (await session.page()).url();
    const pdf = /\.pdf$/i.test(url.pathname) ? await pdfAt(url, session, context) : undefined;
    if (pdf) return { url: url.href, source: { pdf } };
    try {
      if (!isOpen) await openAsking(url, session, context);
    } catch (error) {
      const downloaded = messageOf(error).includes('Download is starting') && (await pdfAt(url, session, context));
      if (!downloaded) throw error;
      return { url: url.href, source: { pdf: downloaded } };
    }
  }
  const target = hasTarget(input) ? await findTarget(wantedBy(input), session, context) : undefined;
  const page = await authorizePage(session, context);
  const url = page.url();
  const { frame = page.mainFrame(), id } = target?.handle ?? {};
  const { html, contentType } = await session.dialogs.unlessOneOpens(() => inPage(frame, 'markup', id));
  await authorizeAddress(session, page.url(), context);
  const pdf = contentType === 'application/pdf' && (await pdfAt(new URL(frame.url()), session, context));
  return { url, source: pdf ? { pdf } : { html, url, whole: target !== undefined } };
}

export const read: Action = async (input, session, context) => {
  const { url, source } = await sourceOf(input, session, context);
  const key = hash('sha1', 'pdf' in source ? source.pdf : JSON.stringify(source));
  if (converted.get(session)?.key !== key) {
    const markdown = await toMarkdown(source, context.signal).catch((error: unknown) => {
      context.signal.throwIfAborted();
      throw new ToolError(`It could not be read: ${clip(messageOf(error), 200)}`, 'Try snapshot or screenshot.');
    });
    converted.set(session, { key, pages: paginate(markdown.trim(), PAGE_BYTES) });
  }
  const pages = converted.get(session)?.pages ?? [];
  const index = Math.max(1, input.index ?? 1);
  const text = pages[index - 1];
  if (text === undefined) throw new ToolError(`There is no page ${index}.`, `It has ${pages.length}.`, 'invalid');
  const { lines, errors } = takeNews(session);
  const lead = pages.length > 1 ? `Page ${index} of ${pages.length}; give \`index\` for another.\n` : '';
  const body = text.trimEnd() || '(It has no text. A scan or a drawing needs a screenshot.)';
  return { text: lead + asUntrusted([body, ...lines]), view: pageView(url, '', errors) };
};
