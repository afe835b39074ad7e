// Builds the page from nodes. Nothing here parses markup, so a string can only ever be text.

export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | undefined>;

function fill<T extends Element>(node: T, attributes: Attributes, children: Child[]): T {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.filter((child) => child !== false && child !== undefined));
  return node;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag: "svg" | "path", attributes: Attributes, ...children: Child[]): SVGElement {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function byId<T extends HTMLElement>(id: string, type: new () => T): T {
  const node = document.getElementById(id);
  if (!(node instanceof type)) throw new Error(`the page has no #${id}`);
  return node;
}

export const element = (id: string): HTMLElement => byId(id, HTMLElement);

function morph(old: ChildNode, fresh: Node): void {
  if (old.nodeName !== fresh.nodeName) {
    old.replaceWith(fresh);
  } else if (old instanceof Element && fresh instanceof Element) {
    for (const name of old.getAttributeNames()) {
      if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    }
    for (const { name, value } of fresh.attributes) {
      if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    }
    morphChildren(old, [...fresh.childNodes]);
  } else if (old.nodeValue !== fresh.nodeValue) {
    old.nodeValue = fresh.nodeValue;
  }
}

function keyOf(node: Node): string | undefined {
  return node instanceof HTMLElement ? node.dataset["key"] : undefined;
}

/** An element with a `data-key` stays with that key, and the others with their place. */
function morphChildren(parent: Element, fresh: Node[]): void {
  const wanted = new Set(fresh.map(keyOf));
  const keyed = new Map<string | undefined, ChildNode>();
  for (const old of [...parent.children]) {
    const key = keyOf(old);
    if (key === undefined) continue;
    if (wanted.has(key)) keyed.set(key, old);
    else old.remove();
  }
  fresh.forEach((node, index) => {
    const here = parent.childNodes[index] ?? null;
    const key = keyOf(node);
    const old = key === undefined && here && keyOf(here) === undefined ? here : keyed.get(key);
    keyed.delete(key);
    if (old !== here) parent.insertBefore(old ?? node, here);
    if (old) morph(old, node);
  });
  while (parent.childNodes.length > fresh.length) parent.lastChild?.remove();
}

/** Changes only what differs, so that focus, a selection and a click under way all survive. */
export function render(id: string, ...children: Child[]): void {
  morphChildren(element(id), [...html("div", {}, ...children).childNodes]);
}

/** Handles clicks on every element that has `data-NAME`, now or later. */
export function onAction(name: string, handle: (value: string) => void): void {
  document.addEventListener("click", (event) => {
    const target = event.target instanceof Element ? event.target.closest(`[data-${name}]`) : null;
    if (!(target instanceof HTMLElement)) return;
    // After a click with the mouse, the space bar is for the shortcuts and not for this button.
    if (event.detail > 0) target.blur();
    handle(target.getAttribute(`data-${name}`) ?? "");
  });
}

/** Shortcuts by `KeyboardEvent.key`, in lower case. They keep out of the way of typing. */
export function onKeys(shortcuts: Record<string, (event: KeyboardEvent) => void>): void {
  document.addEventListener("keydown", (event) => {
    const handle = shortcuts[event.key.toLowerCase()];
    const focus = event.target instanceof Element ? event.target : document.body;
    const taken = focus.matches(event.key === " " ? "input, select, button, summary" : "input, select");
    if (!handle || taken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    handle(event);
  });
}

/** At once if it has been quiet, and otherwise once more when the interval is over. */
export function throttled(millis: number, run: () => void): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let last = -Infinity;
  return () => {
    timer ??= setTimeout(
      () => {
        timer = undefined;
        last = performance.now();
        run();
      },
      Math.max(last + millis - performance.now(), 0),
    );
  };
}
