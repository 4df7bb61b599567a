// A thread of its own, since a long article or PDF takes seconds that the window must not feel.
import { parentPort, workerData } from 'node:worker_threads';
import type { Source } from './markdown.ts';

async function fromPdf(bytes: Uint8Array): Promise<string> {
  const { extractText, getDocumentProxy } = await import('unpdf');
  const { text } = await extractText(await getDocumentProxy(bytes, { verbosity: 0 }));
  return text.flatMap((words, at) => (words.trim() ? `## Page ${at + 1}\n\n${words}` : [])).join('\n\n');
}

const inDocument = (html: string): string => `<!doctype html><html><head></head><body>${html}</body></html>`;

async function fromHtml(source: Exclude<Source, { pdf: Uint8Array }>): Promise<string> {
  const [{ Defuddle }, { parseHTML }] = await Promise.all([import('defuddle/node'), import('linkedom')]);
  const isPage = 'page' in source;
  const html = isPage ? source.page : source.html;
  // The parser does not supply the tags that HTML lets a page leave out.
  const isComplete = isPage && ['html', 'head', 'body'].every((tag) => new RegExp(`<${tag}[\\s>]`, 'i').test(html));
  const { document } = parseHTML(
    isComplete ? html : inDocument(html.replace(/<(!doctype|\/?(html|head|body))(\s[^<>]*)?>/gi, '')),
  );
  const everything = {
    contentSelector: 'body',
    removeExactSelectors: false,
    removePartialSelectors: false,
    removeLowScoring: false,
    removeContentPatterns: false,
  };
  // With `useAsync` it may call other services, outside the network policy.
  const options = {
    markdown: true,
    useAsync: false,
    removeHiddenElements: isPage,
    ...(!isPage && source.whole && everything),
  };
  const { title, content } = await Defuddle(document, source.url, options);
  return isPage && title && content ? `# ${title}\n\n${content}` : content;
}

const source: Source = workerData;
// oxlint-disable-next-line unicorn/require-post-message-target-origin -- a thread's port has no origin.
parentPort?.postMessage(await ('pdf' in source ? fromPdf(source.pdf) : fromHtml(source)));
