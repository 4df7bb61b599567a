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
  /** The permission that macOS has not given, if there is one. */
  missingPermission(): Promise<'macAccessibility' | 'macScreenRecording' | undefined>;
  wholeScreen(): Promise<Region>;
  /** Waits for the marker to show as one rectangle, of which at least the share `uncovered` can be seen. */
  findMarker(uncovered: number): Promise<Region | undefined>;
  /** Whether all of the marker that was found can be seen. */
  isMarkerWhole(): Promise<boolean>;
  waitForMarkerToGo(region: Region): Promise<void>;
  /** Does `input`, then waits a little for `region` to look different. False if it was cut short. */
  send(input: Input, region: Region): Promise<boolean>;
  /** Cuts short the input under way, which leaves no key or button down. */
  cancel(): Promise<void>;
  /** The region once it has not changed for `restMs`, at a size that every model takes as it is. */
  capture(region: Region, options?: { restMs?: number; enlarge?: boolean }): Promise<Screenshot>;
  /** Whether someone else has moved the pointer since the last call. After the first, that also cuts input short. */
  pointerWasMoved(): Promise<boolean>;

  /** For X11 with no window manager: fits the newest window on the screen and gives it the keyboard. False if no window opens. */
  focusWindow(): Promise<boolean>;
  /** For X11: waits until the program that has the keyboard has read all that was sent to it. */
  waitForProgram(): Promise<void>;
  /** For X11: puts up the banner and takes the stop key, or changes the banner. False if the key is taken. */
  showBanner(text: string, colour: string): Promise<boolean>;
  /** For X11: resolves when the stop key is pressed. */
  waitForStopKey(): Promise<void>;
}

/** Keys that are held together, by their names in nut-js, modifiers first. */
export type Chord = (keyof typeof import('@nut-tree-fork/nut-js').Key)[];

export const DIRECTIONS = ['up', 'down', 'left', 'right'] as const;

export type PointerInput =
  | { kind: 'move' | 'click' | 'double_click' | 'right_click'; at: Point }
  | { kind: 'drag'; at: Point; via: Point[]; to: Point }
  | { kind: 'scroll'; at: Point; direction: (typeof DIRECTIONS)[number] };

export type Input = PointerInput | { kind: 'keys'; chords: Chord[] } | { kind: 'text'; text: string };
