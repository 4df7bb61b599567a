// Cadre's side of the script that runs in each frame.
import { readFileSync } from 'node:fs';
import type { ElementHandle, Frame } from 'playwright';
import { distPath } from '../paths.ts';
import { PAGE_GLOBAL, type PageApi } from './page-api.ts';

interface Script {
  call(name: string, args: unknown[]): Promise<string>;
  idOf(element: unknown): number;
  elementOf(id: number): unknown;
}
type Globals = Record<string, Script | undefined>;

let source: string | undefined;
export const pageScript = (): string => (source ??= readFileSync(distPath('page.js'), 'utf8'));

export async function inPage<Name extends keyof PageApi>(
  frame: Frame,
  name: Name,
  ...args: Parameters<PageApi[Name]>
): Promise<Awaited<ReturnType<PageApi[Name]>>> {
  const ask = (): Promise<string | undefined> =>
    frame.evaluate((call) => (globalThis as unknown as Globals)[call.at]?.call(call.name, call.args), {
      at: PAGE_GLOBAL,
      name,
      args,
    });
  // Documents that the browser makes itself, such as a new tab's, can come without the script.
  const json = (await ask()) ?? (await frame.evaluate(pageScript()).then(ask));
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
