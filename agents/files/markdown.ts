import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { distPath } from '../paths.ts';

/** Unless `whole` is set, only the main content of the HTML is kept. */
export type Source = { pdf: Uint8Array } | { html: string; url: string; whole: boolean };

export async function toMarkdown(source: Source, signal: AbortSignal): Promise<string> {
  // Its libraries log, and the standard output may be carrying a protocol.
  await using worker = new Worker(distPath('markdown-worker.js'), { workerData: source, stdout: true, stderr: true });
  const [markdown] = await once(worker, 'message', { signal });
  return markdown;
}
