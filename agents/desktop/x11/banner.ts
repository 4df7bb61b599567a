// The banner and the stop key on an X11 desktop, for when Cadre has no window of its own.
import { createCanvas } from '@napi-rs/canvas';
import { BANNER_SIZE, STOP_KEY } from '../../harness/presence.ts';
import { reply } from './client.ts';
import { keymap, pointer, SCREEN, X } from './connection.ts';

const CONTROL_AND_ALT = 0b1100;
/** A grab is for one exact set of modifiers, and Caps Lock and Num Lock count among them. */
const STOP_MODIFIERS = [0, 0b10, 0b1_0000, 0b1_0010].map((locks) => CONTROL_AND_ALT | locks);
const FONT = 'bold 14px "Noto Sans CJK SC", "Noto Sans", "DejaVu Sans", sans-serif';
const RAISE_MS = 500;

const { root, root_depth: depth, pixel_width: screenWidth } = SCREEN;
const { width, height } = BANNER_SIZE;

/** The banner's. It ends with this process, and so does the hold on the stop key. */
let shown: number | undefined;
const stopKey = new Promise<void>((resolve) => X.on('event', ({ name }) => name === 'KeyPress' && resolve()));

async function open(): Promise<number | undefined> {
  const letter = STOP_KEY.slice(-1).toLowerCase().charCodeAt(0);
  const key = (await keymap()).find(({ symbols }) => symbols.includes(letter))?.code;
  if (key === undefined) return undefined;
  const grabs = await Promise.allSettled(
    STOP_MODIFIERS.map((modifiers) => reply<void>((done) => X.GrabKey(root, 0, modifiers, key, 1, 1, done))),
  );
  if (grabs.some(({ status }) => status === 'rejected')) return undefined;

  const window = X.AllocID();
  X.CreateWindow(window, root, Math.floor((screenWidth - width) / 2), 0, width, height, 0, 0, 0, 0, {
    overrideRedirect: 1,
  });
  X.MapWindow(window);
  setInterval(() => X.RaiseWindow(window), RAISE_MS);
  return window;
}

/** In the server's order: blue, green, red. */
function draw(text: string, colour: string): Uint8Array {
  const pen = createCanvas(width, height).getContext('2d');
  pen.fillStyle = colour;
  pen.fillRect(0, 0, width, height);
  Object.assign(pen, { fillStyle: 'white', font: FONT, textAlign: 'center', textBaseline: 'middle' });
  pen.fillText(text, width / 2, height / 2, width - height);
  const pixels = Buffer.from(pen.getImageData(0, 0, width, height).data);
  for (let at = 0; at < pixels.length; at += 4) pixels.subarray(at, at + 3).reverse();
  return pixels;
}

export async function showBanner(text: string, colour: string): Promise<boolean> {
  const window = (shown ??= await open());
  if (window === undefined) return false;
  // As its background, the picture is repainted by the server.
  const [picture, pen] = [X.AllocID(), X.AllocID()];
  X.CreatePixmap(picture, window, depth, width, height);
  X.CreateGC(pen, picture, {});
  X.PutImage(2, picture, pen, width, height, 0, 0, 0, depth, draw(text, colour));
  X.ChangeWindowAttributes(window, { backgroundPixmap: picture });
  X.ClearArea(window, 0, 0, 0, 0, 0);
  X.FreeGC(pen);
  X.FreePixmap(picture);
  await pointer();
  return true;
}

export const waitForStopKey = (): Promise<void> => stopKey;
