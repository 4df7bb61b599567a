import type { PageLine, Place } from '../page-api.ts';
import { comparable } from '../text.ts';
import { idOf } from './elements.ts';

export interface Piece {
  text: string;
  element: Element;
}

/** A line, with the pieces of text that it was made of. */
export interface Line extends PageLine {
  pieces?: Piece[];
}

export interface LineStart {
  /** Such as a heading's marks. */
  prefix: string;
  row?: number;
}

/** Gathers pieces of text into lines. */
export class Lines {
  readonly all: Line[] = [];
  #open?: { pieces: Piece[]; place: Place } & LineStart;

  add(piece: Piece, place: Place, { prefix, row }: LineStart): void {
    this.#open ??= { pieces: [], place, prefix, row };
    this.#open.pieces.push(piece);
    if (place === 'within') this.#open.place = place;
  }

  /** Only between pieces, never at the start of a line. */
  separate(text: string): void {
    const last = this.#open?.pieces.at(-1);
    if (last) last.text += text;
  }

  /** Ends the open line, and gives the number of lines. */
  end(): number {
    if (this.#open) {
      const { pieces, place, prefix, row } = this.#open;
      const words = pieces.map(({ text }) => text).join('');
      const text = words.replace(/\s+/g, ' ').replace(/^ |( \|)* ?$/g, '');
      this.all.push({ text: prefix + text, place, row, pieces });
      this.#open = undefined;
    }
    return this.all.length;
  }

  push(...lines: Line[]): void {
    this.end();
    for (const line of lines) this.all.push(line);
  }

  /** Takes back the lines from `start` on. */
  takeFrom(start: number): Line[] {
    this.end();
    return this.all.splice(start);
  }
}

/** The element that shows `sought`, which may run across several. */
export function hitIn(pieces: Piece[], sought: string): PageLine['hit'] {
  const texts = pieces.map(({ text }) => comparable(text));
  const whole = texts.join('');
  const same = pieces[texts.indexOf(sought)];
  if (same) return { id: idOf(same.element), share: 1 };
  const start = whole.indexOf(sought);
  if (start < 0) return undefined;
  let end = 0;
  const middle = pieces[texts.findIndex(({ length }) => (end += length) > start + sought.length / 2)];
  if (!middle) return undefined;
  const share = whole === sought ? 1 : Math.min(0.99, sought.length / comparable(middle.text).length);
  return { id: idOf(middle.element), share };
}
