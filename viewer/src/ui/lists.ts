// Lists that say what they leave out, and that hold still while someone is about to pick a row.
import type { Child } from "./dom.js";
import { element, html, onAction } from "./dom.js";
import { whole } from "./format.js";
import { note } from "./widgets.js";

/** Of a list that has been opened in full. */
export const maxRows = 200;

export interface List<Item> {
  readonly name: string;
  /** All of them, in the order to show. */
  readonly items: readonly Item[];
  /** How many it shows until it is asked for more. */
  readonly limit: number;
  /** A list with another topic is a new one, and takes no rows over. */
  readonly topic?: string;
  readonly attributes?: Record<string, string>;
  readonly keyOf: (item: Item) => string;
  readonly row: (item: Item) => HTMLElement;
}

const opened = new Set<string>();
/** The list that a mouse is over, or a finger is on. `:hover` would stay on after a tap. */
let pointed: Element | undefined;
let pointedTop = 0;

function heldRows(name: string, topic: string): HTMLElement[] {
  const shown = document.querySelector<HTMLElement>(`[data-list="${name}"]`);
  if (shown?.dataset["topic"] !== topic) return [];
  const isHeld = shown === pointed || shown.contains(document.activeElement);
  return isHeld ? [...shown.querySelectorAll<HTMLElement>(":scope > [data-key]")] : [];
}

function departed(row: HTMLElement): HTMLElement {
  const copy = row.cloneNode(true) as HTMLElement;
  copy.classList.add("departed");
  return copy;
}

function moreButton(name: string, text: string): Node {
  const state = { "data-key": `more ${name}`, "aria-expanded": String(opened.has(name)) };
  return html("button", { class: "link more", "data-more": name, ...state }, text);
}

function remainder(name: string, count: number, limit: number): Child[] {
  if (count <= limit) return [];
  if (opened.has(name)) {
    const beyond = count > maxRows && note(`${whole(count - maxRows)} more are not shown.`);
    return [moreButton(name, "Show fewer"), beyond];
  }
  const [more, left] = [whole(Math.min(count, maxRows) - limit), whole(count - limit)];
  return [moreButton(name, more === left ? `Show ${more} more` : `Show ${more} of the other ${left}`)];
}

export function list<Item>({ name, items, limit, topic = "", attributes, keyOf, row }: List<Item>): Child[] {
  if (items.length === 0) return [];
  const room = opened.has(name) ? maxRows : limit;
  const identity = `${String(opened.has(name))} ${topic}`;
  const keyed = (item: Item): HTMLElement => {
    const node = row(item);
    node.dataset["key"] = keyOf(item);
    return node;
  };
  const held = heldRows(name, identity);
  const waiting = new Map(
    (held.length > 0 ? items : items.slice(0, room)).map((item) => [keyOf(item), item]),
  );
  const kept = held.map((old) => {
    const key = old.dataset["key"] ?? "";
    const item = waiting.get(key);
    waiting.delete(key);
    return item === undefined ? departed(old) : keyed(item);
  });
  const added = [...waiting.values()].slice(0, Math.max(room - kept.length, 0)).map(keyed);
  const frame = { class: "rows", "data-list": name, "data-key": name, "data-topic": identity, ...attributes };
  return [html("div", frame, ...kept, ...added), ...remainder(name, items.length, limit)];
}

function notePlace(): void {
  pointedTop = pointed?.getBoundingClientRect().top ?? 0;
}

/** Scrolls the side panel so that the list under the pointer stays there, whatever has come above it. */
function keepPlace(): void {
  const panel = element("side");
  const shift = pointed?.isConnected ? pointed.getBoundingClientRect().top - pointedTop : 0;
  if (Math.abs(shift) < 1) return;
  // A short panel has nothing to scroll into.
  panel.classList.add("roomy");
  panel.scrollTop += shift;
  notePlace();
}

/** For scrolling the side panel on purpose, which would otherwise be undone. */
export function scrollPanel(scroll: () => void): void {
  keepPlace();
  scroll();
  notePlace();
}

/** `refresh` is called when a list is opened or let go of. */
export function watchLists(refresh: () => void): void {
  const panel = element("side");
  new MutationObserver(keepPlace).observe(panel, { subtree: true, childList: true, characterData: true });
  panel.addEventListener("scroll", notePlace);
  panel.addEventListener("pointerleave", () => {
    panel.classList.remove("roomy");
  });
  const point = (target: EventTarget | null): void => {
    const before = pointed;
    pointed = (target instanceof Element && target.closest(".rows")) || undefined;
    notePlace();
    if (before && before !== pointed) refresh();
  };
  for (const type of ["pointermove", "pointerdown"] as const) {
    document.addEventListener(type, ({ target }) => {
      point(target);
    });
  }
  // Who types, or steps through time, is not aiming at a row.
  for (const type of ["pointerout", "keydown"] as const) {
    document.addEventListener(type, (event) => {
      point(event instanceof PointerEvent ? event.relatedTarget : null);
    });
  }
  document.addEventListener("focusout", refresh);
  onAction("more", (name) => {
    if (!opened.delete(name)) opened.add(name);
    refresh();
  });
}
