import type { Band, Place } from '../page-api.ts';
import { clip, comparable } from '../text.ts';
import { hintOf, isOpaque, nameOf, roleOf, stateOf, valued } from './controls.ts';
import { isAnimated, isTuckedAway, type Seen } from './hidden.ts';
import { childrenOf, hearsPresses, idOf, rowTexts } from './elements.ts';
import { type Line, Lines, type LineStart } from './lines.ts';
import { describeScroller } from './scroll.ts';

const MAX_NAME = 300;
/** A table row any taller is layout, not data. */
const ROW_HEIGHT = 120;
/** Something larger that listens for clicks does so for its children. */
const CARD_HEIGHT = 200;
const ROW = /^(li|tr|article|row|listitem)$/;
const DIALOG = /^(dialog|alertdialog)$/;

/** What an element inherits from those around it. */
interface Scope extends LineStart {
  band: Band;
  cursor: string;
  isFaded: boolean;
  isOneLine: boolean;
  isInControl: boolean;
  /** Inside a label: the name of its control, which need not be said twice. */
  said?: string;
}

const placeOf = ({ top, bottom }: Band, band: Band): Place =>
  bottom <= band.top && top < band.top ? 'above' : top >= band.bottom ? 'below' : 'within';

const overlap = (one: Band, other: Band): Band => ({
  top: Math.max(one.top, other.top),
  bottom: Math.min(one.bottom, other.bottom),
});

/** A styled checkbox or file picker hides the real one, and its label is what a person presses. */
function standsIn(label: HTMLLabelElement): HTMLInputElement | undefined {
  const { control } = label;
  if (!(control instanceof HTMLInputElement) || !/^(checkbox|radio|file)$/.test(control.type)) return undefined;
  const box = control.getBoundingClientRect();
  const isUndrawn = box.width <= 1 || box.height <= 1 || !control.checkVisibility({ visibilityProperty: true });
  return isUndrawn || isTuckedAway({ element: control, style: getComputedStyle(control), box }) ? control : undefined;
}

/** Reads what is rendered, in order, as lines. */
export class Walk {
  readonly lines = new Lines();
  readonly #sight: Band;
  readonly #skips: (seen: Seen) => boolean;
  readonly #range = document.createRange();
  #rows = 0;

  /** Of an element that `skips` names, only the main headings are read. */
  constructor(sight: Band, skips: (seen: Seen) => boolean) {
    this.#sight = sight;
    this.#skips = skips;
  }

  run(root: Element): Line[] {
    const flags = { isFaded: false, isOneLine: false, isInControl: false };
    this.#visit(root, { ...flags, band: this.#sight, cursor: 'auto', prefix: '' });
    this.lines.end();
    return this.lines.all;
  }

  #visit(element: Element, outer: Scope): void {
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === 'none' || (display !== 'contents' && !element.checkVisibility())) return;
    // As behind a dialog that the page draws itself.
    if (element.hasAttribute('inert')) return;
    const seen = { element, style, box: element.getBoundingClientRect() };
    if (isTuckedAway(seen)) return;
    if (this.#skips(seen)) return this.#headingsOf(element, placeOf(seen.box, this.#sight));

    const isBlock = element.localName === 'br' || !/^(inline|contents|ruby|table-cell)/.test(display);
    const breaks = (): unknown => (outer.isOneLine ? this.lines.separate(' ') : this.lines.end());
    if (isBlock) breaks();
    this.#read(seen, this.#scopeOf(seen, outer), outer);
    if (isBlock) breaks();
    else if (display === 'table-cell') this.lines.separate(' | ');
    else if (display.startsWith('inline-')) this.lines.separate(' ');
  }

  #scopeOf({ element, style, box }: Seen, outer: Scope): Scope {
    const tag = element.localName;
    const scope = { ...outer, cursor: style.cursor };
    if (style.position === 'fixed') scope.band = this.#sight;
    if (style.opacity === '0' && !isAnimated(element)) scope.isFaded = true;
    if (/^h[1-6]$/.test(tag) && !outer.isInControl) scope.prefix = `${'#'.repeat(Number(tag[1]))} `;
    const kind = element.getAttribute('role') ?? tag;
    if (ROW.test(kind)) scope.row = ++this.#rows;
    if (scope.row !== outer.row && box.height < CARD_HEIGHT) rowTexts.set(element, element.textContent);
    if (tag === 'tr' && box.height < ROW_HEIGHT) scope.isOneLine = true;
    if (DIALOG.test(kind) && style.visibility === 'visible' && !scope.isFaded)
      this.lines.push({ text: 'Dialog:', place: placeOf(box, scope.band) });
    return scope;
  }

  #read(seen: Seen, scope: Scope, outer: Scope): void {
    const { element, style, box } = seen;
    const role = roleOf(element);
    const isShown = style.visibility === 'visible';
    // A control that shows only under the pointer can still be pressed.
    const isUsable = isShown && !(scope.isFaded && style.pointerEvents === 'none');
    if (role && isUsable) return this.#control(seen, element, role, scope);
    if (role && isOpaque(element)) return;

    if (element instanceof HTMLLabelElement && element.control && isUsable) {
      const hidden = standsIn(element);
      if (hidden) return this.#control(seen, hidden, roleOf(hidden) ?? '', scope);
      if (element.control.checkVisibility()) scope.said = comparable(nameOf(element.control));
      return this.#children(seen, scope);
    }
    const scrolled = describeScroller(element, style);
    if (scrolled && !scope.isInControl) {
      this.lines.push({ ...this.#lineOf(seen, scope), role: 'scrollable', text: '', state: scrolled });
      scope.band = overlap(scope.band, box);
    }
    const looksPressable = scope.cursor !== outer.cursor && /^(pointer|grab|move)$/.test(scope.cursor);
    const mayBePressed =
      looksPressable ||
      ((element as HTMLElement).draggable && element.localName !== 'img') ||
      (box.height < CARD_HEIGHT && hearsPresses(element));
    if (mayBePressed && isUsable && !scope.isInControl && element !== document.body && !scrolled)
      this.#clickable(seen, scope);
    else this.#children(seen, scope);
  }

  #children(seen: Seen, scope: Scope): void {
    const { element, style, box } = seen;
    const showsText = !scope.isFaded && style.visibility === 'visible';
    if (element instanceof HTMLImageElement) {
      const isBroken = element.complete && element.naturalWidth === 0 && element.currentSrc !== '';
      const text = scope.isInControl ? element.alt : `(${isBroken ? 'broken ' : ''}image ${element.alt}`.trim() + ')';
      if (showsText && (element.alt || isBroken))
        this.lines.add({ text: ` ${text} `, element }, placeOf(box, scope.band), scope);
      return;
    }
    const isShut = element instanceof HTMLDetailsElement && !element.open;
    for (const child of childrenOf(element)) {
      if (child instanceof Element) this.#visit(child, scope);
      else if (child instanceof Text && showsText && !isShut) this.#text(child, seen, scope);
    }
  }

  #text(node: Text, { element, style, box }: Seen, scope: Scope): void {
    const text = node.data;
    if (!/\S/.test(text)) {
      const breaks = text.includes('\n') && !scope.isOneLine && style.whiteSpaceCollapse !== 'collapse';
      return breaks ? void this.lines.end() : this.lines.separate(' ');
    }
    if (style.fontSize === '0px' || scope.said?.includes(comparable(text))) return;
    const { band } = scope;
    const straddles = [band.top, band.bottom].some((edge) => box.top < edge && edge < box.bottom);
    if (straddles || box.height === 0) this.#range.selectNodeContents(node);
    const { top, height } = straddles || box.height === 0 ? this.#range.getBoundingClientRect() : box;
    const keepsBreaks = !scope.isOneLine && text.includes('\n') && style.whiteSpaceCollapse !== 'collapse';
    const parts = keepsBreaks ? text.split('\n') : [text];
    const step = height / parts.length;
    parts.forEach((part, index) => {
      if (index > 0) this.lines.end();
      const place = placeOf({ top: top + index * step, bottom: top + (index + 1) * step }, band);
      if (/\S/.test(part)) this.lines.add({ text: part, element }, place, scope);
    });
  }

  #lineOf({ element, box }: Seen, { band, row }: Scope): Omit<Line, 'text'> {
    return { id: idOf(element), place: placeOf(box, band), row };
  }

  /** `control` is the element itself, unless that is a label standing in for it. */
  #control(seen: Seen, control: Element, role: string, scope: Scope): void {
    const { element, box } = seen;
    const start = this.lines.end();
    const inside = { ...scope, isOneLine: true, isInControl: true, prefix: '', said: undefined };
    if (!isOpaque(element)) this.#children(seen, inside);
    const inner = this.lines.takeFrom(start);
    const words = inner.flatMap(({ role: own, text }) => (own ? [] : text)).join(' ');
    const nested = inner.filter((line) => line.role && control === element);
    if (!words && (box.width <= 1 || box.height <= 1) && !element.firstElementChild) return;

    // What a list shows is its choice. Its name is its label, if it has one.
    const label = role === 'combobox' && words ? nameOf(control) : '';
    const choice = label && comparable(label) !== comparable(words) ? valued(words) : '';
    const name = clip(choice ? label : nameOf(control, words), MAX_NAME);
    const needsHint = !name && !/^(checkbox|radio)$/.test(role);
    const state = [needsHint && hintOf(control), choice, stateOf(control)].filter(Boolean).join(' ');
    const line: Line = { ...this.#lineOf(seen, scope), role, text: name, state };
    if (scope.isFaded) line.isFaded = true;
    if (role === 'frame') {
      const { top, bottom } = overlap(scope.band, box);
      line.band = { top: top - box.top, bottom: bottom - box.top };
    }
    this.lines.push(line, ...nested);
  }

  /** It has no role, but answers to the pointer. Its first line of text stands for it, or in a list each item's. */
  #clickable(seen: Seen, scope: Scope): void {
    const { element, box } = seen;
    const start = this.lines.end();
    this.#children(seen, scope);
    const inner = this.lines.takeFrom(start);
    const role = (element as HTMLElement).draggable || /^(grab|move)$/.test(scope.cursor) ? 'draggable' : 'clickable';
    const texts = inner.filter(({ pieces }) => pieces);
    for (const [first] of Map.groupBy(texts, ({ row }) => row).values()) {
      if (!first?.pieces?.[0]) continue;
      // Pressing the middle of several lines might mean any of them.
      const id = idOf(inner.length === 1 ? element : first.pieces[0].element);
      Object.assign(first, { id, role, text: first.text.replace(/^#+ /, ''), pieces: undefined });
    }
    if (inner.length === 0 && box.width > 1 && box.height > 1) {
      const text = clip(nameOf(element), MAX_NAME);
      inner.push({ ...this.#lineOf(seen, scope), role, text, state: text ? '' : hintOf(element) });
    }
    for (const line of inner) this.lines.push(line);
  }

  #headingsOf(element: Element, place: Place): void {
    for (const heading of element.matches('h1, h2') ? [element] : element.querySelectorAll('h1, h2')) {
      if (heading.checkVisibility()) this.lines.push({ text: `## ${clip(heading.textContent, 80)}`, place });
    }
  }
}
