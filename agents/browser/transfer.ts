// Files that go to a page, and come from one.
import { statSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { errors } from 'playwright';
import { type ToolContext, ToolError } from '../harness/tool.ts';
import { elementIn } from './in-page.ts';
import { fieldOf } from './keyboard.ts';
import { click } from './pointer.ts';
import type { Session } from './session.ts';
import { Obstacle, type Target } from './targets.ts';

const CHOOSER_MS = 1000;
const DOWNLOAD_START_MS = 10_000;

/** What `waiting` brings once the target is clicked, or nothing if it does not come. */
async function clickFor<T>(waiting: Promise<T>, target: Target, signal: AbortSignal): Promise<T | undefined> {
  const came = waiting.catch((error: unknown) => {
    if (error instanceof errors.TimeoutError) return undefined;
    throw error;
  });
  return (await Promise.all([came, click(target, signal)]))[0];
}

export async function upload(target: Target, path: string, session: Session, signal: AbortSignal): Promise<void> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile())
    throw new ToolError(`${path} is not a file.`, 'Give the path of one that exists.', 'invalid');
  const { handle } = target;
  // Playwright goes from a label to its input by itself.
  if ((await fieldOf(target)).kind === 'file' && handle.role === 'button') {
    const input = await elementIn(handle.frame, handle.id);
    const isSet = await input?.setInputFiles(path).then(
      () => true,
      () => false,
    );
    if (isSet) return;
  }
  session.expected = 'upload';
  const waiting = handle.frame.page().waitForEvent('filechooser', { timeout: CHOOSER_MS });
  const chooser = await clickFor(waiting, target, signal).finally(() => (session.expected = undefined));
  if (!chooser) throw new Obstacle(`${target.label} was clicked, but asked for no file.`);
  await chooser.setFiles(path);
}

/** Saves in the agent's scratch folder, and says where. */
export async function download(target: Target, session: Session, context: ToolContext): Promise<string> {
  session.expected = 'download';
  const waiting = target.handle.frame.page().waitForEvent('download', { timeout: DOWNLOAD_START_MS });
  const file = await clickFor(waiting, target, context.signal).finally(() => (session.expected = undefined));
  if (!file) throw new ToolError(`${target.label} was clicked, but no download began.`, 'See what the page says.');
  context.signal.addEventListener('abort', () => void file.cancel().catch(() => {}));
  const failure = await file.failure();
  if (failure) throw new ToolError(`The download failed: ${failure}.`, 'Look at the request with `network`.');
  // A folder of its own, so that the page's choice of name can replace nothing.
  const path = join(await mkdtemp(join(context.scratch(), 'download-')), basename(file.suggestedFilename()));
  await file.saveAs(path);
  return `Saved ${statSync(path).size} bytes as ${JSON.stringify(path)}.`;
}
