// The values that a game keeps in the world.
import type { Picture } from "../model/picture.js";
import type { Child } from "./dom.js";
import { html } from "./dom.js";
import { whole } from "./format.js";
import { list } from "./lists.js";
import { aside, heading, userText } from "./widgets.js";

const shownValues = 8;
const decoder = new TextDecoder();

/** Rules write JSON, but a value may be any bytes. */
function valueText(bytes: Uint8Array): string {
  const text = decoder.decode(bytes);
  if (!/[\p{Cc}\uFFFD]/u.test(text)) return text;
  return `bytes ${Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(" ")}`;
}

/** In the order of their keys, since the order of their coming depends on when the page looked. */
export function stateList(picture: Picture, name: string, matches?: (key: string) => boolean): Child[] {
  const items = [...picture.scenery.values]
    .filter(([key]) => matches?.(key) ?? true)
    .sort(([a], [b]) => (a < b ? -1 : 1));
  if (items.length === 0) return [];
  const row = ([key, value]: [string, Uint8Array]): HTMLElement =>
    html("div", { class: "row pair" }, userText(key), html("code", {}, html("bdi", {}, valueText(value))));
  return [
    heading("Game state", aside(whole(items.length))),
    ...list({ name, items, limit: shownValues, keyOf: ([key]) => key, row }),
  ];
}
