import { setTimeout as sleep } from 'node:timers/promises';
import { poll } from '../../browser/waiting.ts';
import { reply, type XEvent } from './client.ts';
import { atom, focusedWindow, SCREEN, X } from './connection.ts';

const FIRST_WINDOW_MS = 5000;
const BUSY_MS = 5000;
/** For a program that cannot be asked how far it has got. */
const UNASKED_MS = 200;
const SUBSTRUCTURE_NOTIFY = 0x8_0000;
const INPUT_OUTPUT = 1;
const VIEWABLE = 2;
const POINTER_ROOT = 1;

let pings = 0;
let lastTop: number | undefined;

const family = (window: number): Promise<{ parent: number; children: number[] }> =>
  reply((done) => X.QueryTree(window, done));

/** Not a menu or a tooltip. */
const isOrdinary = (window: number): Promise<boolean> =>
  reply<{ klass: number; mapState: number; overrideRedirect: number }>((done) =>
    X.GetWindowAttributes(window, done),
  ).then(
    ({ klass, mapState, overrideRedirect }) => klass === INPUT_OUTPUT && mapState === VIEWABLE && !overrideRedirect,
    () => false,
  );

async function topWindow(): Promise<number | undefined> {
  const { children } = await family(SCREEN.root);
  const ordinary = await Promise.all(children.map(isOrdinary));
  return children[ordinary.lastIndexOf(true)];
}

/** With no title bar to drag, what lies off the screen would be out of reach. */
async function fitOnScreen(window: number): Promise<void> {
  const was = await reply<{ xPos: number; yPos: number; width: number; height: number }>((done) =>
    X.GetGeometry(window, done),
  );
  const width = Math.min(was.width, SCREEN.pixel_width);
  const height = Math.min(was.height, SCREEN.pixel_height);
  const x = Math.max(0, Math.min(was.xPos, SCREEN.pixel_width - width));
  const y = Math.max(0, Math.min(was.yPos, SCREEN.pixel_height - height));
  if (x !== was.xPos || y !== was.yPos || width !== was.width || height !== was.height)
    X.MoveResizeWindow(window, x, y, width, height);
}

/** All that is needed of a window manager. A real one would bring a menu that starts programs outside the sandbox. */
export async function focusWindow(): Promise<boolean> {
  const top = await poll(lastTop === undefined ? FIRST_WINDOW_MS : 0, topWindow);
  if (top !== undefined) await fitOnScreen(top).catch(() => {});
  // A program may have passed the keyboard on among its own windows.
  if (top !== undefined && (top !== lastTop || (await focusedWindow()) <= POINTER_ROOT)) {
    X.SetInputFocus(top, POINTER_ROOT);
    await focusedWindow();
  }
  lastTop = top;
  return top !== undefined;
}

/** The window, or the one that it lies in, if that answers pings. */
async function answering(window: number, protocols: number, ping: number): Promise<number | undefined> {
  if (window <= POINTER_ROOT || window === SCREEN.root) return undefined;
  const { data } = await reply<{ data: Buffer }>((done) => X.GetProperty(0, window, protocols, 0, 0, 32, done));
  if (new Uint32Array(Uint8Array.from(data).buffer).includes(ping)) return window;
  return answering((await family(window)).parent, protocols, ping);
}

/** A program reads its events in order, so when it answers a ping it has read all that came before. */
export async function waitForProgram(): Promise<void> {
  const [protocols, ping] = await Promise.all([atom('WM_PROTOCOLS'), atom('_NET_WM_PING')]);
  const window = await answering(await focusedWindow(), protocols, ping).catch(() => undefined);
  if (window === undefined) return sleep(UNASKED_MS);

  const number = ++pings;
  let answered = false;
  const hear = ({ name, data }: XEvent): void => {
    answered ||= name === 'ClientMessage' && data?.[0] === ping && data[1] === number;
  };
  X.on('event', hear);
  X.ChangeWindowAttributes(SCREEN.root, { eventMask: SUBSTRUCTURE_NOTIFY });
  X.SendClientMessage(window, window, protocols, 32, [ping, number, window, 0, 0], 0);
  // The input may have closed the window.
  await poll(BUSY_MS, async () => answered || !(await isOrdinary(window)));
  X.off('event', hear);
}
