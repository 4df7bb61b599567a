import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { distPath } from '../paths.ts';

/** Unless `whole` is set, only the main content of the HTML is kept. A `page` is a document as its server sent it. */
export type Source =
  | { pdf: Uint8Array }
  | { html: string; url: string; whole: boolean }
  | { page: string; url: string };

export async function toMarkdown(source: Source, signal: AbortSignal): Promise<string> {
  // Its libraries log, and the standard output may be carrying a protocol.
  await using worker = new Worker(distPath('markdown-worker.js'), {
    workerData: source,
    stdout: true,
    stderr: true,
    resourceLimits: { maxOldGenerationSizeMb: 1024 },
  });
  const [markdown] = await once(worker, 'message', { signal });
  return markdown;
}

/** Splits between lines, and within one only where it is longer than a page. */
export function paginate(markdown: string, bytes: number): string[] {
  const pages = [''];
  for (const line of markdown.match(/.{1,2000}\n*|\n+/gu) ?? []) {
    if (pages.at(-1) && Buffer.byteLength(pages.at(-1) + line) > bytes) pages.push('');
    pages[pages.length - 1] += line;
  }
  return pages;
}
