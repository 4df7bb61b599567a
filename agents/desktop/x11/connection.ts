// In the driver's process: a line of its own to the X server, for what nut-js cannot do.
import { connect, reply, type XTest } from './client.ts';

const server = await connect();

export const X = server.client;
export const [SCREEN] = server.screen;
// A window can close between any two requests about it.
X.on('error', () => {});

export const atom = (name: string): Promise<number> => reply((done) => X.InternAtom(false, name, done));

export const focusedWindow = async (): Promise<number> =>
  (await reply<{ focus: number }>((done) => X.GetInputFocus(done))).focus;

export const pointer = (): Promise<{ child: number; keyMask: number }> =>
  reply((done) => X.QueryPointer(SCREEN.root, done));

export const xtest = (): Promise<XTest> => reply((done) => X.require('xtest', done));

/** Each key's code, with the symbols that it gives. */
export async function keymap(): Promise<{ code: number; symbols: number[] }[]> {
  const { min_keycode: first, max_keycode: last } = server;
  const rows = await reply<number[][]>((done) => X.GetKeyboardMapping(first, last - first + 1, done));
  return rows.map((symbols, index) => ({ code: first + index, symbols }));
}
