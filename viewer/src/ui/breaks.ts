// What broke, and which load passed which limit.
import { theme } from "../draw/theme.js";
import type { Break, History } from "../model/history.js";
import { maxBreaks } from "../model/history.js";
import type { Child } from "./dom.js";
import { html } from "./dom.js";
import { counted, digitsToTellApart, exact, quantity, whole } from "./format.js";
import { list } from "./lists.js";
import type { Field } from "./widgets.js";
import { aside, glyphIcon, heading, note, userText } from "./widgets.js";

const shownBreaks = 6;

interface Load {
  readonly kind: "force" | "torque";
  readonly unit: string;
  readonly value: number;
  readonly limit: number;
}

function loadsOf({ event, joint }: Break): Load[] {
  const { breakForce = Infinity, breakTorque = Infinity } = joint?.settings ?? {};
  return [
    { kind: "force", unit: "N", value: event.force, limit: breakForce },
    { kind: "torque", unit: "N·m", value: event.torque, limit: breakTorque },
  ];
}

/** A line for each limit that it passed. */
export function causesOf(broke: Break): string[] {
  if (broke.event.type === "belt_break") {
    return [`its pulleys drifted by over ${broke.link ? quantity(broke.link.maxDrift, "m") : "max_drift"}`];
  }
  const loads = loadsOf(broke);
  const passed = loads.filter(({ value, limit }) => value > limit);
  // A joint that is made or retuned in the tick of its break never tells the page its limits.
  if (passed.length === 0) {
    return [loads.map(({ kind, value, unit }) => `${kind} ${quantity(value, unit)}`).join(", ")];
  }
  return passed.map(({ kind, unit, value, limit }) => {
    const digits = digitsToTellApart(value, limit);
    return `${kind} ${quantity(value, unit, digits)}, over ${quantity(limit, unit, digits)}`;
  });
}

/** With every digit that the engine had. */
export function breakFields(broke: Break): Field[] {
  if (broke.event.type === "belt_break") return [];
  return loadsOf(broke).flatMap(({ kind, unit, value, limit }): Field[] => [
    [`${kind} at the break`, html("span", { class: value > limit ? "bad" : undefined }, exact(value, unit))],
    [`break_${kind}`, limit < Infinity ? exact(limit, unit) : aside(broke.joint ? "none" : "not known")],
  ]);
}

function breakRow(broke: Break): HTMLElement {
  return html(
    "button",
    { class: "row", "data-select": broke.event.subject, title: "Select it, for the exact loads" },
    glyphIcon("broken", theme.danger),
    userText(broke.label),
    aside(`tick ${whole(broke.tick)}`),
    ...causesOf(broke).map((cause) => html("small", {}, cause)),
  );
}

/** To go with any word that something was not found. */
export function unlistedBreaksNote({ breaks, breakTotal }: History): Child {
  const unlisted = breakTotal - breaks.length;
  return unlisted > 0 && note(`The page does not know the names of ${counted(unlisted, "earlier break")}.`);
}

export function breakList({ breaks, breakTotal }: History): Child[] {
  if (breakTotal === 0) return [];
  const items = [...breaks].reverse();
  const dropped = counted(breakTotal - breaks.length, "earlier break is", "earlier breaks are");
  return [
    heading("Breaks", aside(whole(breakTotal))),
    ...list({
      name: "breaks",
      items,
      limit: shownBreaks,
      keyOf: (each) => each.event.subject,
      row: breakRow,
    }),
    breakTotal > breaks.length &&
      note(`${dropped} not listed${breaks.length === maxBreaks ? `: the page keeps ${maxBreaks}` : ""}.`),
  ];
}
