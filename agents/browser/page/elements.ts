// Ids for elements, and what can be learnt about them only as the page makes them.

const PRESSES = new Set(['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup']);

const ids = new WeakMap<Element, number>();
const byId = new Map<number, WeakRef<Element>>();
const shadowRoots = new WeakMap<Element, ShadowRoot>();
const listening = new WeakMap<Element, Set<string>>();
const passwordFields = new WeakSet<Element>();
/** What each row said when it was last read. */
export const rowTexts = new WeakMap<Element, string>();
/** Ids count on from here, so that one from an earlier document means nothing in this one. */
export const documentId = Math.floor(Math.random() * 1e8) * 1e7;
let lastId = documentId;

export function watchElements(): void {
  // oxlint-disable typescript/unbound-method -- each is called with the `this` that it was given.
  Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
    apply(attach, host: Element, args) {
      const root: ShadowRoot = Reflect.apply(attach, host, args);
      shadowRoots.set(host, root);
      return root;
    },
  });
  EventTarget.prototype.addEventListener = new Proxy(EventTarget.prototype.addEventListener, {
    apply(add, target: unknown, args) {
      if (PRESSES.has(args[0]) && target instanceof Element)
        listening.set(target, (listening.get(target) ?? new Set<string>()).add(args[0]));
      return Reflect.apply(add, target, args);
    },
  });
  // oxlint-enable typescript/unbound-method
}

export function idOf(element: Element): number {
  const id = ids.get(element) ?? ++lastId;
  ids.set(element, id);
  if (!byId.has(id)) byId.set(id, new WeakRef(element));
  return id;
}

export function elementOf(id: number): Element | undefined {
  const element = byId.get(id)?.deref();
  return element?.isConnected ? element : undefined;
}

export function takeGone(): number[] {
  const gone = [...byId.keys()].filter((id) => !elementOf(id));
  for (const id of gone) byId.delete(id);
  return gone;
}

export function hearsPresses(element: Element): boolean {
  const kinds = listening.get(element)?.size ?? 0;
  // One that hears every kind, as React's root does, only passes them on.
  if (kinds === PRESSES.size) return false;
  return kinds > 0 || Boolean((element as HTMLElement).onclick ?? (element as HTMLElement).onmousedown);
}

/** A password field stays one when a "Show" button unmasks it. */
export function typeOf(input: HTMLInputElement): string {
  if (input.type === 'password') passwordFields.add(input);
  return input.type === 'text' && passwordFields.has(input) ? 'password' : input.type;
}

/** Closed ones too. */
const shadowOf = (element: Element): ShadowRoot | undefined => element.shadowRoot ?? shadowRoots.get(element);

/** As they are rendered: through shadow roots and slots. */
export function childrenOf(element: Element): Iterable<Node> {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return assigned.length > 0 ? assigned : (shadowOf(element) ?? element).childNodes;
}

/** The element and all that it is rendered inside, nearest first. */
export function* lineageOf(element: Element): Generator<Element> {
  for (let at: Element | null = element; at;) {
    yield at;
    const parent: ParentNode | null = at.parentNode;
    at = at.assignedSlot ?? (parent instanceof ShadowRoot ? parent.host : at.parentElement);
  }
}

export const holds = (outer: Element, inner: Element): boolean => lineageOf(inner).some((at) => at === outer);

/** Follows what `pick` finds in the document down through shadow roots. */
export function deepest(pick: (root: DocumentOrShadowRoot) => Element | null): Element | undefined {
  let found = pick(document);
  for (;;) {
    const root = found && shadowOf(found);
    const inner = root && pick(root);
    if (!inner || inner === found) return found ?? undefined;
    found = inner;
  }
}

export const elementAt = (x: number, y: number): Element | undefined => deepest((root) => root.elementFromPoint(x, y));

/** Its opening tag, with only the attributes that tell it from others. */
export function tagOf(element: Element, names = ['id', 'class', 'role']): string {
  const attributes = names.flatMap((name) => {
    const value = element.getAttribute(name);
    return value === null ? [] : ` ${name}="${value.slice(0, 120)}"`;
  });
  return `<${element.localName}${attributes.join('')}>`;
}
