// The small pieces that panels share.
import { glyphs } from "../draw/glyphs.js";
import type { Glyph } from "../model/joint_figures.js";
import type { Child } from "./dom.js";
import { element, html, render, svg } from "./dom.js";

export { toast } from "./toast.js";

export type Tone = "good" | "warn" | "bad" | "replica" | "plain";
export type Field = readonly [name: string, value: Child];

const icons = {
  play: "M5 3l8 5-8 5z",
  reverse: "M11 3L3 8l8 5z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  forward: "M4 4l5 4-5 4zM12 4v8",
  back: "M12 4L7 8l5 4zM4 4v8",
  next: "M3.5 4l4 4-4 4M8.5 4l4 4-4 4",
  previous: "M12.5 4l-4 4 4 4M7.5 4l-4 4 4 4",
  plus: "M8 3.5v9M3.5 8h9",
  minus: "M3.5 8h9",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  close: "M4 4l8 8M12 4l-8 8",
  follow: "M8 1.5V4M8 12v2.5M1.5 8H4M12 8h2.5M12 8A4 4 0 1 0 4 8a4 4 0 0 0 8 0",
  pointer: "M3.5 2.5l9 5-4 1.2-1.7 4z",
  belt: "M5.6 4.3a3.7 3.7 0 1 0 0 7.4l7-1.7a2 2 0 0 0 0-4zM5 8h.01M12.3 8h.01",
  body: "M4 4h8v8H4z",
} as const;

export type Icon = keyof typeof icons;

export function icon(name: Icon): SVGElement {
  const frame = { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" };
  return svg("svg", frame, svg("path", { d: icons[name] }));
}

export function glyphIcon(glyph: Glyph, color?: string): SVGElement {
  const { outline = "", strokes = "", solid = "" } = glyphs[glyph];
  return svg(
    "svg",
    { class: "glyph", viewBox: "-2 -2 4 4", color, "aria-hidden": "true" },
    svg("path", { d: outline + strokes }),
    svg("path", { d: solid, class: "solid" }),
  );
}

/** `action` is the attribute that `onAction` listens for, and its value. */
export function iconButton(name: Icon, title: string, action: [string, string], pressed?: boolean): Node {
  const attributes = { class: "square", title, "aria-label": title, "aria-pressed": pressed?.toString() };
  return html("button", { ...attributes, [`data-${action[0]}`]: action[1] }, icon(name));
}

/** A user's text, which cannot reorder what is around it. */
export const userText = (text: string): Node => html("bdi", { class: "name", title: text }, text);
export const pill = (tone: Tone, text: string): Node => html("span", { class: `pill ${tone}` }, text);
export const aside = (text: string): Node => html("span", { class: "aside" }, text);
export const note = (...children: Child[]): Node => html("p", { class: "note" }, ...children);

export function heading(title: string, ...extras: Child[]): Node {
  return html("h2", {}, html("span", {}, title), ...extras);
}

export function rows(...children: Child[]): Node {
  return html("div", { class: "rows" }, ...children);
}

export function fieldTable(fields: readonly Field[]): Node {
  const cells = fields.flatMap(([name, value]) => [
    html("dt", {}, html("bdi", {}, name)),
    html("dd", {}, value),
  ]);
  return html("dl", {}, ...cells);
}

/** What stands in the way of showing the world, until it is called with nothing. */
export function showNotice(title?: string, ...children: Child[]): void {
  element("notice").hidden = title === undefined;
  render(
    "notice",
    html("h3", {}, title),
    ...children.map((child) => (typeof child === "string" ? note(child) : child)),
  );
}
