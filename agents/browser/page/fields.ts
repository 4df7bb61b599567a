import type { FieldKind } from '../page-api.ts';
import { clip, comparable } from '../text.ts';
import { deepest, elementOf, typeOf } from './elements.ts';

const PICKERS = /^(date|datetime-local|month|week|time|color|range)$/;
const FORMATS = 'Write a date as 2030-12-31, a time as 23:59, a month as 2030-12 and a colour as #ff8800.';
const INPUTS = 'input:not([type=hidden]), textarea, select';

/** The element that takes the text: a label's control, or the only one inside a wrapper. */
function fieldAt(id: number): Element | undefined {
  const element = elementOf(id);
  if (element instanceof HTMLLabelElement) return element.control ?? element;
  if (!element || element.matches(INPUTS) || (element as HTMLElement).isContentEditable) return element;
  const inner = element.querySelectorAll(INPUTS);
  return inner.length === 1 ? inner[0] : element;
}

function kindOf(field: Element | undefined): FieldKind {
  if (field instanceof HTMLSelectElement) return 'select';
  if (field instanceof HTMLTextAreaElement) return field.readOnly ? 'readOnly' : 'text';
  if (field instanceof HTMLInputElement) {
    const type = typeOf(field);
    if (type === 'checkbox' || type === 'radio') return 'check';
    if (/^(button|submit|reset|image)$/.test(type)) return 'none';
    if (field.readOnly) return 'readOnly';
    return type === 'password' || type === 'file' ? type : PICKERS.test(type) ? 'picker' : 'text';
  }
  if (field?.hasAttribute('aria-checked')) return 'check';
  return field instanceof HTMLElement && field.isContentEditable ? 'text' : 'none';
}

export function fieldOf(id: number): { kind: FieldKind; checked: boolean } {
  const field = fieldAt(id);
  return { kind: kindOf(field), checked: field?.matches(':checked, [aria-checked=true]') ?? false };
}

const focused = (): Element | undefined => deepest((root) => root.activeElement);

export const focusedField = (): FieldKind | undefined =>
  document.hasFocus() && !focused()?.matches('iframe, frame') ? kindOf(focused()) : undefined;

export function selectContent(id: number): boolean {
  const field = fieldAt(id);
  if (!(field instanceof HTMLElement)) return false;
  field.focus({ preventScroll: true });
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
  else getSelection()?.selectAllChildren(field);
  return focused()?.contains(field) === true && focused() !== document.body;
}

function choose(select: HTMLSelectElement, value: string): string | undefined {
  const options = [...select.options];
  const chosen: HTMLOptionElement[] = [];
  for (const wanted of select.multiple ? value.split('\n') : [value]) {
    const option =
      options.find(({ label }) => label.trim() === wanted.trim()) ??
      options.find(({ label }) => comparable(label) === comparable(wanted)) ??
      options.find((each) => each.value === wanted);
    if (option?.matches(':enabled')) chosen.push(option);
    else {
      const near = options.filter(({ label }) => comparable(label).includes(comparable(wanted)));
      const offered = (near.length > 0 && !option ? near : options).filter((each) => each.matches(':enabled'));
      return `It has: ${clip(offered.map(({ label }) => label).join('|'), 600)}`;
    }
  }
  for (const option of options) option.selected = chosen.includes(option);
  return undefined;
}

function pick(input: HTMLInputElement, value: string): string | undefined {
  const old = input.value;
  // React replaces the element's own setter, and would take the value for one that it had set.
  const set = (to: string): boolean => Reflect.set(HTMLInputElement.prototype, 'value', to, input);
  set(value.trim());
  if (input.value.toLowerCase() === value.trim().toLowerCase()) return undefined;
  set(old);
  const range = `Give a number from ${input.min || 0} to ${input.max || 100}, in steps of ${input.step || 1}.`;
  return input.type === 'range' ? range : FORMATS;
}

export function setValue(id: number, value: string): string | undefined {
  const field = fieldAt(id);
  if (!(field instanceof HTMLSelectElement || field instanceof HTMLInputElement)) return 'It has left the page.';
  field.focus({ preventScroll: true });
  const complaint = field instanceof HTMLSelectElement ? choose(field, value) : pick(field, value);
  if (complaint) return complaint;
  for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  return undefined;
}
