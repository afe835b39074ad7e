// Lists of what a world holds, and of what has happened in it.
import type { WorkKind } from "@pawl/client";
import type { History, PastEvent } from "../model/history.js";
import { maxRuleEvents } from "../model/history.js";
import type { Entity, Picture } from "../model/picture.js";
import { compareIds } from "../model/picture.js";
import type { Trait } from "../model/nature.js";
import { traits, traitsOf } from "../model/nature.js";
import type { Child } from "./dom.js";
import { html } from "./dom.js";
import { counted, decimal, whole } from "./format.js";
import { list } from "./lists.js";
import { ownerName } from "./players.js";
import { entityRow } from "./rows.js";
import { aside, heading, icon, userText } from "./widgets.js";

const fewJoints = 16;
const shownLoaded = 8;
const shownTakenOut = 6;

const dearestWork: Record<WorkKind, string> = {
  none: "",
  overlaps: "overlapping shapes",
  contacts: "contacts",
  rigs: "bodies and joints",
  sweeps: "continuous collision",
};

/** Each count of a trait searches for it. */
export function census({ scenery }: Picture): Child[] {
  const awake = scenery.poses.filter((pose) => pose.awake).length;
  const bodies = counted(scenery.bodies.size, "body", "bodies");
  const counts = new Map<Trait, number>();
  for (const body of scenery.bodies.values()) {
    for (const trait of traitsOf(body)) counts.set(trait, (counts.get(trait) ?? 0) + 1);
  }
  const links = traits.flatMap((trait) => {
    const count = counts.get(trait);
    const many = trait === "disabled" || trait === "one-way" ? trait : undefined;
    return count ? html("button", { class: "link", "data-find": trait }, counted(count, trait, many)) : [];
  });
  return [
    html("span", {}, `${bodies} (${whole(awake)} awake) · ${counted(scenery.joints.size, "joint")}`),
    ...links,
  ];
}

/** All of a few joints, in the order of their ids; of many, those under the most load first. */
export function jointList(picture: Picture, history: History): Child[] {
  const isFew = picture.scenery.joints.size <= fewJoints;
  const items = [...picture.scenery.joints.values()]
    .map((def) => ({ def, strain: picture.strain(def) ?? -1, force: picture.loads.get(def.id)?.force ?? 0 }))
    .sort((a, b) => (isFew ? 0 : b.strain - a.strain || b.force - a.force) || compareIds(a.def.id, b.def.id))
    .map(({ def }): Entity => ({ kind: "joint", def }));
  if (items.length === 0) return [];
  return [
    heading(isFew ? "Joints" : "Most loaded joints"),
    ...list({
      name: "joints",
      items,
      limit: isFew ? fewJoints : shownLoaded,
      keyOf: ({ def }) => def.id,
      row: (entity) => entityRow(picture, history, entity),
    }),
  ];
}

export function whyTakenOut({ event }: PastEvent): string {
  const work = dearestWork[event.cause];
  return `cost too much${work && `, mostly in ${work}`}`;
}

export function takenOutList(picture: Picture, { takenOut }: History): Child[] {
  const items = [...takenOut.values()].sort(
    (a, b) => b.tick - a.tick || compareIds(a.event.subject, b.event.subject),
  );
  const row = (each: PastEvent): HTMLElement =>
    html(
      "button",
      { class: "row", "data-select": each.event.subject },
      icon("body"),
      userText(picture.label(each.event.subject)),
      aside(`tick ${whole(each.tick)}`),
      html("small", {}, html("bdi", {}, ownerName(picture, each.event.player)), ` · ${whyTakenOut(each)}`),
    );
  if (items.length === 0) return [];
  return [
    heading("Taken out for their cost", aside(whole(items.length))),
    ...list({ name: "taken-out", items, limit: shownTakenOut, keyOf: ({ event }) => event.subject, row }),
  ];
}

export function ruleEventList(picture: Picture, { ruleEvents }: History): Child[] {
  const row = ({ tick, event }: PastEvent): HTMLElement => {
    const isSignal = event.type === "signal";
    return html(
      event.subject ? "button" : "div",
      { class: "row", "data-select": event.subject || undefined },
      userText(isSignal ? event.name : picture.label(event.subject)),
      aside(`${isSignal ? `signal ${decimal(event.value)}` : "spawn"} · tick ${whole(tick)}`),
    );
  };
  // Two signals of one tick may be alike in every way.
  const keyOf = (each: PastEvent): string =>
    `${each.tick} ${ruleEvents.filter(({ tick }) => tick === each.tick).indexOf(each)}`;
  if (ruleEvents.length === 0) return [];
  return [
    heading("Spawns and signals", ruleEvents.length === maxRuleEvents && aside(`the last ${maxRuleEvents}`)),
    ...list({ name: "rule-events", items: ruleEvents, limit: maxRuleEvents, keyOf, row }),
  ];
}
