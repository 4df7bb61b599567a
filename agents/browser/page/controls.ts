// What an element is to a person who works the page: its role, name and state.
import { computeAccessibleName } from 'dom-accessibility-api';
import { clip, comparable } from '../text.ts';
import { typeOf } from './elements.ts';

const MOST_OPTIONS = 12;
const ROLES = new Set(
  `button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem combobox textbox
  searchbox slider spinbutton`.split(/\s+/),
);
const BY_TAG = new Map(
  Object.entries({ button: 'button', summary: 'button', textarea: 'textbox', canvas: 'canvas', video: 'video' }),
);
const BY_INPUT_TYPE = new Map(
  Object.entries({
    button: 'button',
    submit: 'button',
    reset: 'button',
    image: 'button',
    file: 'button',
    checkbox: 'checkbox',
    radio: 'radio',
    range: 'slider',
    number: 'spinbutton',
    search: 'searchbox',
  }),
);
const TYPES_WORTH_SAYING = /^(password|file|date|datetime-local|month|week|time|color)$/;
const ARIA_STATES = ['checked', 'selected', 'pressed', 'expanded', 'invalid'];

const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

const isEditor = (element: Element): element is HTMLElement =>
  element instanceof HTMLElement && element.isContentEditable && !element.parentElement?.isContentEditable;

export const isDisabled = (element: Element): boolean =>
  element.matches(':disabled') || element.closest('[aria-disabled=true]') !== null;

/** Its content is not its name. */
export const isOpaque = (element: Element): boolean =>
  /^(input|select|textarea|canvas|video|iframe|frame)$/.test(element.localName) || isEditor(element);

export function roleOf(element: Element): string | undefined {
  const tag = element.localName;
  if (tag === 'iframe' || tag === 'frame') return 'frame';
  const stated = element.getAttribute('role');
  if (stated && ROLES.has(stated)) return stated;
  if (tag === 'a') return element.hasAttribute('href') ? 'link' : undefined;
  if (tag === 'input') return BY_INPUT_TYPE.get((element as HTMLInputElement).type) ?? 'textbox';
  if (tag === 'select') return (element as HTMLSelectElement).multiple ? 'listbox' : 'combobox';
  return BY_TAG.get(tag) ?? (element.hasAttribute('contenteditable') && isEditor(element) ? 'textbox' : undefined);
}

/** What a person reads on it comes first, since that is what they and a model will call it. */
export function nameOf(element: Element, shown = ''): string {
  const label = element.getAttribute('aria-label') ?? '';
  if (hasWords(shown)) return comparable(label).includes(comparable(shown)) ? label : shown;
  const accessible = computeAccessibleName(element, { hidden: element instanceof HTMLInputElement });
  // Icon fonts draw with characters that mean nothing elsewhere.
  const names = [accessible, element.getAttribute('placeholder') ?? '', element.getAttribute('title') ?? '', shown].map(
    (name) => name.replace(/\p{Co}/gu, '').trim(),
  );
  return names.find(hasWords) ?? names.find(Boolean) ?? '';
}

/** For a control with no name, such as an icon: what its author calls it. Its classes may be all that shows its state. */
export function hintOf(element: Element): string {
  const isField = element.matches('input, select, textarea');
  const inner = element.querySelector('i[class], svg[class], span[class]');
  const classes = isField ? [] : [...(inner ?? element).classList].slice(-2).map((name) => `.${name}`);
  const own = element.id ? `#${clip(element.id, 30)}` : (element.getAttribute('name') ?? '');
  const hint = own + classes.join('');
  return clip(hint || (element.getAttribute('href') ?? element.getAttribute('src') ?? element.localName), 60);
}

export const valued = (value: string): string => (value ? `= ${JSON.stringify(clip(value, 300))}` : '');

function ownState(element: Element): (string | false)[] {
  if (element instanceof HTMLSelectElement) {
    const labels = [...element.options].map(({ label }) => clip(label, 40));
    const more = labels.length > MOST_OPTIONS ? `|${labels.length - MOST_OPTIONS} more` : '';
    const chosen = [...element.selectedOptions].map(({ label }) => label).join(', ');
    return [valued(chosen), `(${labels.slice(0, MOST_OPTIONS).join('|')}${more})`];
  }
  if (element instanceof HTMLTextAreaElement) return [valued(element.value), element.readOnly && 'readonly'];
  if (element instanceof HTMLInputElement) {
    const [type, value] = [typeOf(element), element.value];
    if (type === 'checkbox' || type === 'radio')
      return [element.indeterminate ? 'mixed' : element.checked && 'checked'];
    if (type === 'file') return [type, valued([...(element.files ?? [])].map(({ name }) => name).join(', '))];
    if (BY_INPUT_TYPE.get(type) === 'button') return [];
    const shown = type === 'password' ? value && 'filled' : valued(value);
    const range = type === 'range' && `(${element.min || 0} to ${element.max || 100})`;
    return [TYPES_WORTH_SAYING.test(type) && type, shown, range, element.readOnly && 'readonly'];
  }
  if (element.localName === 'summary') return [element.parentElement?.hasAttribute('open') === true && 'expanded'];
  if (isEditor(element)) return [valued(element.innerText.trim())];
  return [valued(element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow') ?? '')];
}

export function stateOf(element: Element): string {
  const aria = ARIA_STATES.filter((state) => element.getAttribute(`aria-${state}`) === 'true');
  // The browser's own complaint is a bubble that no DOM shows.
  const complaint = element.matches(':user-invalid') && `invalid: ${(element as HTMLInputElement).validationMessage}`;
  const states = [...ownState(element), ...aria, complaint, isDisabled(element) && 'disabled'];
  return [...new Set(states)].filter(Boolean).join(' ');
}
