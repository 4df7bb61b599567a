// A thread of its own, since a long article or PDF takes seconds that the window must not feel.
import { parentPort, workerData } from 'node:worker_threads';
import type { Source } from './markdown.ts';

async function fromPdf(bytes: Uint8Array): Promise<string> {
  const { extractText, getDocumentProxy } = await import('unpdf');
  const { text } = await extractText(await getDocumentProxy(bytes, { verbosity: 0 }));
  return text.flatMap((words, at) => (words.trim() ? `## Page ${at + 1}\n\n${words}` : [])).join('\n\n');
}

async function fromHtml({ html, url, whole }: Extract<Source, { html: string }>): Promise<string> {
  const [{ Defuddle }, { parseHTML }] = await Promise.all([import('defuddle/node'), import('linkedom')]);
  const { document } = parseHTML(`<!doctype html><html><head></head><body>${html}</body></html>`);
  const everything = {
    contentSelector: 'body',
    removeExactSelectors: false,
    removePartialSelectors: false,
    removeLowScoring: false,
    removeContentPatterns: false,
  };
  // With `useAsync` it may call other services, outside the network policy.
  const options = { markdown: true, useAsync: false, removeHiddenElements: false, ...(whole && everything) };
  return (await Defuddle(document, url, options)).content;
}

const source: Source = workerData;
// oxlint-disable-next-line unicorn/require-post-message-target-origin -- a thread's port has no origin.
parentPort?.postMessage(await ('pdf' in source ? fromPdf(source.pdf) : fromHtml(source)));
