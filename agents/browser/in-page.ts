// Cadre's side of the script that runs in each frame.
import { readFileSync } from 'node:fs';
import type { CDPSession, ElementHandle, Frame, Page } from 'playwright';
import { distPath } from '../paths.ts';
import { PAGE_GLOBAL, type PageApi } from './page-api.ts';
import { clip } from './text.ts';

interface Script {
  idOf(element: unknown): number;
  elementOf(id: number): unknown;
}
type Globals = Record<string, Script | undefined>;

let source: string | undefined;
export const pageScript = (): string => (source ??= readFileSync(distPath('page.js'), 'utf8'));

const devtoolsByPage = new WeakMap<Page, Promise<CDPSession>>();

/** One for all who talk to a tab directly. */
export function devtoolsOf(page: Page): Promise<CDPSession> {
  const devtools = devtoolsByPage.get(page) ?? page.context().newCDPSession(page);
  devtoolsByPage.set(page, devtools);
  return devtools;
}

/** Playwright's own way costs milliseconds a call, and tens of them for the first in each document. */
async function evaluate(frame: Frame, expression: string): Promise<string | undefined> {
  if (frame.parentFrame()) return frame.evaluate(expression);
  const devtools = await devtoolsOf(frame.page());
  const { result, exceptionDetails } = await devtools.send('Runtime.evaluate', { expression, awaitPromise: true });
  if (exceptionDetails) throw new Error(`Reading the page failed: ${clip(result.description ?? '', 200)}`);
  return result.value;
}

export async function inPage<Name extends keyof PageApi>(
  frame: Frame,
  name: Name,
  ...args: Parameters<PageApi[Name]>
): Promise<Awaited<ReturnType<PageApi[Name]>>> {
  const written = args.map((arg) => JSON.stringify(arg) ?? 'undefined');
  const ask = (): Promise<string | undefined> =>
    evaluate(frame, `window.${PAGE_GLOBAL}?.call('${name}', [${written.join()}])`);
  // Documents that the browser makes itself, such as a new tab's, can come without the script.
  const json = (await ask()) ?? (await evaluate(frame, pageScript()).then(ask));
  return JSON.parse(json ?? '[]')[0] ?? undefined;
}

const frameIds = new WeakMap<Frame, Promise<number | undefined>>();

/** The id of a frame's element, in the frame around it. */
export function idOfFrame(frame: Frame): Promise<number | undefined> {
  const id =
    frameIds.get(frame) ??
    frame
      .frameElement()
      .then((element) => element.evaluate((own, at) => (globalThis as unknown as Globals)[at]?.idOf(own), PAGE_GLOBAL))
      .catch(() => void frameIds.delete(frame));
  frameIds.set(frame, id);
  return id;
}

export async function elementIn(frame: Frame, id: number): Promise<ElementHandle | null> {
  const wanted = { at: PAGE_GLOBAL, id };
  const found = await frame.evaluateHandle(
    (own) => (globalThis as unknown as Globals)[own.at]?.elementOf(own.id),
    wanted,
  );
  return found.asElement();
}
