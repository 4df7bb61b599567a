import type { EventEmitter } from 'node:events';
import { createRequire } from 'node:module';

type Done<T> = (error: Error | null | undefined, value: T) => void;

export interface XTest {
  KeyPress: number;
  KeyRelease: number;
  FakeInput(type: number, keycode: number, time: number, window: number, x: number, y: number): void;
}

export interface XEvent {
  name: string;
  data?: number[];
}

/** The part of the package `x11` that is used. It has no types of its own. */
interface Client extends EventEmitter<{ event: [XEvent]; error: [Error] }> {
  require(extension: 'xtest', done: Done<XTest>): void;
  AllocID(): number;
  InternAtom(onlyIfExists: boolean, name: string, done: Done<number>): void;
  GetSelectionOwner(selection: number, done: Done<number>): void;
  terminate(): void;
  GetKeyboardMapping(first: number, count: number, done: Done<number[][]>): void;
  ChangeKeyboardMapping(first: number, perKey: number, keysyms: number[]): void;
  GetInputFocus(done: Done<{ focus: number }>): void;
  SetInputFocus(window: number, revertTo: number): void;
  QueryPointer(window: number, done: Done<{ child: number; keyMask: number }>): void;
  QueryTree(window: number, done: Done<{ parent: number; children: number[] }>): void;
  GetWindowAttributes(window: number, done: Done<{ klass: number; mapState: number; overrideRedirect: number }>): void;
  GetProperty(
    ...request: [remove: 0, window: number, name: number, type: 0, offset: 0, length: number, Done<{ data: Buffer }>]
  ): void;
  SendClientMessage(to: number, window: number, type: number, format: 32, data: number[], mask: number): void;
  GrabKey(...request: [window: number, ownerEvents: 0, modifiers: number, key: number, 1, 1, Done<void>]): void;
  CreateWindow(id: number, parent: number, ...rest: [number, number, number, number, 0, 0, 0, 0, object]): void;
  ChangeWindowAttributes(window: number, values: object): void;
  GetGeometry(window: number, done: Done<{ xPos: number; yPos: number; width: number; height: number }>): void;
  MoveResizeWindow(window: number, x: number, y: number, width: number, height: number): void;
  MapWindow(window: number): void;
  RaiseWindow(window: number): void;
  ClearArea(window: number, x: 0, y: 0, width: 0, height: 0, exposures: 0): void;
  CreatePixmap(id: number, drawable: number, depth: number, width: number, height: number): void;
  FreePixmap(id: number): void;
  CreateGC(id: number, drawable: number, values: object): void;
  FreeGC(id: number): void;
  PutImage(
    ...request: [format: 2, to: number, gc: number, width: number, height: number, 0, 0, 0, depth: number, Uint8Array]
  ): void;
}

interface Server {
  client: Client;
  min_keycode: number;
  max_keycode: number;
  screen: [{ root: number; root_depth: number; pixel_width: number; pixel_height: number }];
}

/** The reply to a request. */
export const reply = <T>(request: (done: Done<T>) => void): Promise<T> =>
  new Promise((resolve, reject) =>
    request((error, value) => {
      if (error) reject(error);
      else resolve(value);
      // Tells the package that the error has been dealt with.
      return true;
    }),
  );

export function connect(): Promise<Server> {
  const x11: { createClient(options: object, done: Done<Server>): void } = createRequire(import.meta.url)('x11');
  return reply((done) => x11.createClient({ shm: false }, done));
}
