// What the script that Cadre puts in every frame (`page/`) offers. All that it answers is the page's word.

export interface Point {
  x: number;
  y: number;
}

/** The part of a frame's height that is in sight. */
export interface Band {
  top: number;
  bottom: number;
}

export type Place = 'above' | 'within' | 'below';

/** A line of text, or one control. */
export interface PageLine {
  /** A control's name. */
  text: string;
  place: Place;
  /** A control's element. */
  id?: number;
  role?: string;
  /** A control's value, whether it is checked, and the like. */
  state?: string;
  /** The same for all lines of one list item or table row. */
  row?: number;
  /** A control that can be pressed, but is not drawn. */
  isFaded?: boolean;
  /** The element that shows the text that was sought, and how much of its text that is. */
  hit?: { id: number; share: number };
  /** Of a frame. */
  band?: Band;
}

export interface OutlineRequest {
  band?: Band;
  /** Otherwise only the surroundings of the viewport are read on a very large page. */
  whole?: boolean;
  seek?: string;
}

export interface PageOutline {
  /** Differs for each document. */
  document: number;
  title: string;
  lines: PageLine[];
  isPartial: boolean;
  screens: { above: number; below: number };
  /** The ids of the elements that have left the document since the last outline. */
  gone: number[];
}

export type Purpose = 'click' | 'hover' | 'type';

export type Aim =
  | { kind: 'ready'; at: Point; scrolled: boolean }
  | { kind: 'covered'; by: string }
  | { kind: 'gone' | 'hidden' | 'disabled' | 'outside' | 'select' };

export type FieldKind = 'text' | 'password' | 'picker' | 'select' | 'check' | 'file' | 'readOnly' | 'none';

export interface Rest {
  /** The document is being replaced. */
  leaving: boolean;
  /** The action set a timer that has yet to fire, as a debounced search does. */
  hasTimers: boolean;
}

export interface Inspection {
  tag: string;
  box: Point & { width: number; height: number };
  styles: Record<string, string>;
}

export type Direction = 'up' | 'down' | 'left' | 'right' | 'top' | 'bottom';

export interface PageApi {
  outline(request: OutlineRequest): PageOutline;
  /** Brings the element into sight, and finds a point at which the pointer reaches it. */
  aim(id: number, purpose: Purpose): Aim;
  /** The same for a point inside the frame element `id`. */
  aimThrough(id: number, at: Point): Aim;
  /** Whether the press that followed the last `aim` fell on something else. If so the page never saw it. */
  missed(): boolean;

  fieldOf(id: number): { kind: FieldKind; checked: boolean };
  /** Focuses a field and selects what it holds. */
  selectContent(id: number): boolean;
  /** Sets a picker, or chooses from a select. Gives what is wrong with the value, if anything. */
  setValue(id: number, value: string): string | undefined;
  /** Nothing when keys would go to another frame. */
  focusedField(): FieldKind | undefined;
  /** False when nothing there can scroll that way. */
  scroll(id: number | undefined, direction: Direction): boolean;
  /** `patient` also waits for the action's timers. */
  rest(patient: boolean): Promise<Rest>;
  inspect(id: number, properties: string[]): Inspection | undefined;
  /** The markup of an element or of the document, less what is not shown. */
  markup(id: number | undefined): { html: string; contentType: string };
}

/** Where the script keeps itself. */
export const PAGE_GLOBAL = '__cadre';
