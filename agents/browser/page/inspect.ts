import type { Inspection } from '../page-api.ts';
import { childrenOf, elementOf, tagOf } from './elements.ts';

const STYLES = `display position z-index opacity visibility overflow color background-color font-family font-size
  font-weight line-height margin padding border border-radius transform`.split(/\s+/);
const USUAL = /^(none|normal|auto|static|visible|1|0px( none .*)?|rgba\(0, 0, 0, 0\))$/;
const VOID = /^(br|hr|img|meta|col|wbr)$/;
const UNREAD = /^(script|style|noscript|svg|input|select|textarea|iframe)$/;
const KEPT_ATTRIBUTES = /^(id|class|role|href|src|alt|lang|colspan|rowspan|start)$/;

export function inspect(id: number, properties: string[]): Inspection | undefined {
  const element = elementOf(id);
  if (!element) return undefined;
  const style = getComputedStyle(element);
  const values = (names: string[]): [string, string][] => names.map((name) => [name, style.getPropertyValue(name)]);
  const styles = properties.length > 0 ? values(properties) : values(STYLES).filter(([, value]) => !USUAL.test(value));
  const { x, y, width, height } = element.getBoundingClientRect();
  return {
    tag: tagOf(element, ['id', 'class', 'role', 'type', 'name', 'href', 'src']),
    box: { x, y, width, height },
    styles: Object.fromEntries(styles),
  };
}

const escaped = (text: string): string => text.replace(/[&<"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

function markupOf(node: Node): string {
  if (node instanceof Text) return escaped(node.data);
  if (!(node instanceof Element) || UNREAD.test(node.localName)) return '';
  // Unlike `checkVisibility`, this keeps what a closed `details` holds.
  const { display, visibility } = getComputedStyle(node);
  if (display === 'none') return '';
  const children = [...childrenOf(node)].filter((child) => visibility === 'visible' || child instanceof Element);
  const attributes = [...node.attributes].filter(({ name }) => KEPT_ATTRIBUTES.test(name));
  const opening = `<${node.localName}${attributes.map(({ name, value }) => ` ${name}="${escaped(value)}"`).join('')}>`;
  if (VOID.test(node.localName)) return opening;
  return `${opening}${children.map(markupOf).join('')}</${node.localName}>`;
}

export function markup(id: number | undefined): { html: string; contentType: string } {
  const element = id === undefined ? document.body : elementOf(id);
  // Whoever names a cell means its table.
  if (element instanceof HTMLTextAreaElement)
    return { html: `<pre>${escaped(element.value)}</pre>`, contentType: 'text/html' };
  const html = element ? markupOf(element.closest('table') ?? element) : '';
  return { html, contentType: document.contentType };
}
