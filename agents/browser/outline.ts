// From Playwright's accessibility tree to the lines that a model reads.
import { clip } from './text.ts';

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

const STATES = ['checked', 'pressed', 'selected', 'expanded', 'disabled', 'invalid', 'required'] as const;

/** A node of `ariaSnapshotJSON` in its `ai` mode. */
export interface AriaNode extends Partial<Record<(typeof STATES)[number], boolean | string>> {
  role: string;
  name?: string;
  text?: string;
  children?: (AriaNode | string)[];
  ref?: string;
  cursor?: string;
  level?: number;
  url?: string;
  placeholder?: string;
  baseURI?: string;
  box?: Box;
}

export interface Line {
  text: string;
  /** Relative to the viewport. */
  box: Box;
}

export interface OutlineOptions {
  /** Takes note of something that can be acted on, and gives its ref. */
  register(control: { ariaRef: string; role: string; name: string; box: Box }): string;
  mayRead(frameUrl: string): boolean;
}

const FIELDS = new Set(['textbox', 'searchbox', 'spinbutton', 'slider', 'combobox']);
const CONTROLS = new Set([
  ...FIELDS,
  'button',
  'link',
  'checkbox',
  'radio',
  'switch',
  'tab',
  'option',
  'treeitem',
  'menuitem',
  'menuitemcheckbox',
  'menuitemradio',
]);
/** Containers that say something about what they hold. */
const ANNOUNCED = new Set(['dialog', 'alertdialog', 'alert', 'iframe', 'img', 'progressbar', 'meter']);
/** Containers whose parts read best side by side. */
const ONE_LINERS = new Set([
  'paragraph',
  'listitem',
  'row',
  'cell',
  'gridcell',
  'columnheader',
  'rowheader',
  'heading',
  'alert',
]);
const MAX_JOINED_CHARACTERS = 400;
const MAX_TEXT_CHARACTERS = 1000;
const MAX_OPTIONS = 15;

const partsOf = (node: AriaNode): (AriaNode | string)[] => node.children ?? (node.text ? [node.text] : []);
const quoted = (text: string): string => JSON.stringify(clip(text, 150));
const statesOf = (node: AriaNode): string[] =>
  STATES.filter((state) => node[state]).map((state) => (node[state] === 'mixed' ? `partly ${state}` : state));

const wordsOf = (part: AriaNode | string): string =>
  typeof part === 'string' ? part : (part.name ?? partsOf(part).map(wordsOf).join(' '));

const isControl = (node: AriaNode): boolean => CONTROLS.has(node.role) || node.cursor === 'pointer';
const holdsControl = (node: AriaNode): boolean =>
  partsOf(node).some((part) => typeof part !== 'string' && (isControl(part) || holdsControl(part)));

/** What a field holds. For a select, that is the chosen option and then the others. */
function valueOf(field: AriaNode): string[] {
  const options = partsOf(field)
    .flatMap((part) => (typeof part !== 'string' && part.role === 'group' ? partsOf(part) : part))
    .filter((part): part is AriaNode => typeof part !== 'string' && part.role === 'option');
  const value = (options.length > 0 ? options.filter(({ selected }) => selected) : partsOf(field))
    .map(wordsOf)
    .join(' ');
  const offered = options.slice(0, MAX_OPTIONS).map((option) => quoted(wordsOf(option)));
  if (options.length > MAX_OPTIONS) offered.push(`${options.length - MAX_OPTIONS} more`);
  return [value && `= ${quoted(value)}`, offered.length > 0 ? `(${offered.join(', ')})` : ''];
}

function controlLine(node: AriaNode, box: Box, options: OutlineOptions): Line {
  const isField = FIELDS.has(node.role);
  const role = CONTROLS.has(node.role) ? node.role : 'clickable';
  const name = isField ? (node.name ?? node.placeholder ?? '') : wordsOf(node);
  const ref = node.ref && options.register({ ariaRef: node.ref, role, name, box });
  const words = [role, name ? quoted(name) : node.url && clip(node.url, 80), ref && `[${ref}]`];
  return { text: [...words, ...(isField ? valueOf(node) : []), ...statesOf(node)].filter(Boolean).join(' '), box };
}

function labelOf(node: AriaNode, isEmpty: boolean): string {
  if (node.role === 'heading')
    return ['#'.repeat(Math.min(node.level ?? 2, 6)), isEmpty && node.name].filter(Boolean).join(' ');
  if (ANNOUNCED.has(node.role)) return node.name ? `${node.role} ${quoted(node.name)}` : isEmpty ? '' : `${node.role}:`;
  return isEmpty ? clip(node.name ?? '', MAX_TEXT_CHARACTERS) : '';
}

/** `origin` is where the node's frame begins; `around` is the box of what holds it, since text has none. */
function linesOf(node: AriaNode | string, origin: Box, around: Box, options: OutlineOptions): Line[] {
  if (typeof node === 'string') return [{ text: clip(node, MAX_TEXT_CHARACTERS), box: around }];
  const box = node.box?.height ? { ...node.box, x: node.box.x + origin.x, y: node.box.y + origin.y } : around;
  if (node.baseURI !== undefined && !options.mayRead(node.baseURI)) {
    return [{ text: `iframe of another site, not read: ${clip(node.baseURI, 100)}`, box }];
  }
  if (isControl(node) && (FIELDS.has(node.role) || !holdsControl(node))) return [controlLine(node, box, options)];

  const own = isControl(node) ? [controlLine(node, box, options)] : [];
  const inner = partsOf(node).flatMap((part) => linesOf(part, node.role === 'iframe' ? box : origin, box, options));
  const label = own.length > 0 ? '' : labelOf(node, inner.length === 0);
  if (ONE_LINERS.has(node.role) && own.length === 0) {
    const text = `${label} ${inner.map((line) => line.text).join(node.role === 'row' ? ' | ' : ' ')}`.trim();
    // An empty cell is kept, or the columns after it would shift.
    if (text.length <= MAX_JOINED_CHARACTERS) return text || node.role === 'cell' ? [{ text, box }] : [];
  }
  return [...own, ...(label ? [{ text: label, box }] : []), ...inner];
}

export function outline(tree: AriaNode[], viewport: Box, options: OutlineOptions): Line[] {
  const lines = tree.flatMap((node) => linesOf(node, viewport, viewport, options));
  // A label beside its field says the same as the field's name.
  const namesNeighbour = ({ text }: Line, index: number): boolean =>
    [lines[index - 1], lines[index + 1]].some((other) => other?.text.includes(` ${JSON.stringify(text)} [e`));
  return lines.filter((line, index) => line.text && !namesNeighbour(line, index));
}

/** All of the page's words, uncut. */
export function allWords(parts: (AriaNode | string)[], mayRead: OutlineOptions['mayRead']): string {
  const wordsIn = (node: AriaNode): string => {
    if (node.baseURI !== undefined && !mayRead(node.baseURI)) return '';
    return `${node.name ?? ''} ${allWords(partsOf(node), mayRead)}`;
  };
  return parts.map((part) => (typeof part === 'string' ? part : wordsIn(part))).join(' ');
}
