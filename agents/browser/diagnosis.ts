// The actions that find out why a page is as it is.
import type { Request } from 'playwright';
import { fitImage } from '../files/images.ts';
import { type ToolContext, ToolError } from '../harness/tool.ts';
import { untilAborted } from '../harness/until-aborted.ts';
import { authorizeAddress, authorizePage } from './guard.ts';
import { elementIn, inPage } from './in-page.ts';
import { hasTarget, wantedBy } from './input.ts';
import { look } from './look.ts';
import { reach } from './pointer.ts';
import { replyAside } from './reply.ts';
import type { Session } from './session.ts';
import { Tally } from './tally.ts';
import { findTarget, Obstacle, type Target } from './targets.ts';
import { clip } from './text.ts';
import type { Action } from './views.ts';

const MOST_LINES = 50;
const MAX_BODY_CHARACTERS = 4000;
const BODY_MS = 3000;
const SCREENSHOT_MS = 10_000;
const TEXTUAL = /^text\/|json|xml|javascript|urlencoded/;

/** The element as it is drawn, or the viewport. */
async function capture(target: Target | undefined, session: Session, context: ToolContext): Promise<Buffer> {
  const page = await authorizePage(session, context);
  const options = { scale: 'css', timeout: SCREENSHOT_MS } as const;
  if (!target) return page.screenshot(options);
  await reach(target, 'hover', context.signal).catch((error: unknown) => {
    if (!(error instanceof Obstacle)) throw error;
  });
  const box = await (await elementIn(target.handle.frame, target.handle.id))?.boundingBox();
  if (!box?.width || !box.height) throw new Obstacle(`${target.label} is not visible.`);
  return page.screenshot({ ...options, clip: box });
}

/** By its pixels on the screen, since a script can read back neither WebGL nor another site's images. */
async function describeDrawing(png: Buffer): Promise<string> {
  const { createCanvas, loadImage } = await import('@napi-rs/canvas');
  const image = await loadImage(png);
  // Less its edge, where a border would be.
  const [left, top] = [Math.min(12, image.width >> 3), Math.min(12, image.height >> 3)];
  const drawing = createCanvas(image.width - 2 * left, image.height - 2 * top).getContext('2d');
  drawing.drawImage(image, -left, -top);
  const pixels = new Uint32Array(drawing.getImageData(0, 0, drawing.canvas.width, drawing.canvas.height).data.buffer);
  const counts = new Map<number, number>();
  let commonest = 0;
  for (const pixel of pixels) {
    const count = (counts.get(pixel) ?? 0) + 1;
    counts.set(pixel, count);
    commonest = Math.max(commonest, count);
  }
  if (counts.size === 1) return 'Nothing is drawn on it: it is all one colour.';
  return `Something is drawn on it: ${counts.size} colours, over ${Math.ceil(100 * (1 - commonest / pixels.length))}% of it.`;
}

async function bodiesOf(request: Request, { passwords }: Session): Promise<string[]> {
  const sent = request.postData();
  const response = await request.response();
  const type = response?.headers()['content-type'] ?? '';
  const body =
    response && (TEXTUAL.test(type) || !type)
      ? await untilAborted(response.text(), AbortSignal.timeout(BODY_MS)).catch(
          () => '(no longer kept, or still coming)',
        )
      : `(${type || 'none'})`;
  const told = (text: string, length: number): string => clip(passwords.hide(text, { isData: true }), length);
  return [...(sent ? [`Sent: ${told(sent, 1000)}`] : []), `Received: ${told(body, MAX_BODY_CHARACTERS)}`];
}

export const DIAGNOSES = {
  async console({ text = '' }, session, context) {
    const snapshot = await look(session, context);
    const tally = new Tally(MOST_LINES);
    const logged = session.journal.logged.filter((line) => line.toLowerCase().includes(text.toLowerCase()));
    for (const line of logged.toReversed()) tally.add(line);
    return replyAside(
      session,
      snapshot,
      '',
      logged.length > 0 ? ['Newest first:', ...tally.take()] : ['(Nothing is logged.)'],
    );
  },

  async network({ url }, session, context) {
    const snapshot = await look(session, context);
    const { requests } = session.journal;
    const lineOf = ({ request, outcome }: (typeof requests)[number]): string =>
      `${request.method()} ${clip(request.url(), 200)}: ${outcome}`;
    if (url) {
      const found = requests.findLast(({ request }) => request.url().includes(url));
      if (!found)
        throw new ToolError(`No request has ${JSON.stringify(url)} in its address.`, 'List them: give no url.');
      await authorizeAddress(session, found.request.url(), context);
      return replyAside(session, snapshot, '', [lineOf(found), ...(await bodiesOf(found.request, session))]);
    }
    const telling = requests.filter(
      ({ request, outcome }) => /^(document|fetch|xhr)$/.test(request.resourceType()) || !/^[23]/.test(outcome),
    );
    const others = `(${requests.length - telling.length} scripts, styles, images and the like loaded.)`;
    return replyAside(session, snapshot, '', [...telling.slice(-MOST_LINES).map(lineOf), others]);
  },

  async inspect(input, session, context) {
    const target = await findTarget(wantedBy(input), session, context);
    const snapshot = await look(session, context);
    const { frame, id, role } = target.handle;
    const found = await inPage(frame, 'inspect', id, input.styles ?? []);
    if (!found) throw new Obstacle(`${target.label} has left the page.`);
    const { x, y, width, height } = found.box;
    const styles = Object.entries(found.styles).map(([name, value]) => `${name}: ${clip(value, 200)}`);
    const lines = [
      found.tag,
      `${Math.round(width)}x${Math.round(height)} at ${Math.round(x)}, ${Math.round(y)}`,
      styles.join('; '),
    ];
    if (role === 'canvas') lines.push(await describeDrawing(await capture(target, session, context)));
    return replyAside(session, snapshot, '', lines);
  },

  async screenshot(input, session, context) {
    const target = hasTarget(input) ? await findTarget(wantedBy(input), session, context) : undefined;
    const png = await session.dialogs.unlessOneOpens(() => capture(target, session, context));
    const snapshot = await look(session, context);
    const result = replyAside(session, snapshot, '', [`(A screenshot of ${target?.label ?? 'the viewport'}.)`]);
    return { ...result, images: [context.saveImage(await fitImage(png))] };
  },
} satisfies Record<string, Action>;
