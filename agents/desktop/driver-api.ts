export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Region = Point & Size;

export interface Screenshot extends Size {
  png: Uint8Array;
}

/** The colour that a page is covered with for a moment, so that the driver can find it on the screen. */
export const MARKER = { r: 255, g: 0, b: 255 };

/** What the nut-js process does. Points and regions are in the pointer's units, which need not be pixels. */
export interface DriverApi {
  /** Waits for the marker to show as one rectangle, of which at least the share `uncovered` can be seen. */
  findMarker(uncovered: number): Promise<Region | undefined>;
  waitForMarkerToGo(region: Region): Promise<void>;
  /** Does `input`, then waits a little for `region` to look different. */
  send(input: Input, region: Region): Promise<void>;
  /** The region once it has come to rest, at a size that every model takes as it is. */
  capture(region: Region): Promise<Screenshot>;
}

/** Keys that are held together, by their names in nut-js, modifiers first. */
export type Chord = (keyof typeof import('@nut-tree-fork/nut-js').Key)[];

export type Input =
  | { kind: 'click'; at: Point }
  | { kind: 'scroll'; at: Point; direction: 'up' | 'down' }
  | { kind: 'keys'; chords: Chord[] };
