// Lists of what a world holds, and of what has happened in it.
import type { JointDef } from "@pawl/client";
import { theme } from "../draw/theme.js";
import type { History } from "../model/history.js";
import type { Entity, Picture } from "../model/picture.js";
import { labelOf, typeOf } from "../model/picture.js";
import type { Child } from "./dom.js";
import { html } from "./dom.js";
import { counted, decimal, quantity, whole } from "./format.js";
import { entityRow } from "./inspector.js";
import { aside, glyphIcon, heading, note, rows, userText } from "./widgets.js";

const maxMatches = 40;
const maxJoints = 16;
const maxLoaded = 8;
const maxBreaks = 6;

function* entitiesOf({ scenery }: Picture): Generator<Entity> {
  for (const def of scenery.bodies.values()) yield { kind: "body", def };
  for (const def of scenery.joints.values()) yield { kind: "joint", def };
  for (const def of scenery.parts.values()) yield { kind: "part", def };
  for (const def of scenery.links.values()) yield { kind: "link", def };
}

export function census({ scenery }: Picture): string {
  const awake = scenery.poses.filter((pose) => pose.awake).length;
  const bodies = counted(scenery.bodies.size, "body", "bodies");
  return `${bodies} (${whole(awake)} awake) · ${counted(scenery.joints.size, "joint")}`;
}

export function findByName(picture: Picture, name: string): Entity | undefined {
  for (const entity of entitiesOf(picture)) {
    if (entity.def.name === name) return entity;
  }
  return undefined;
}

export function searchResults(picture: Picture, query: string): Child[] {
  const wanted = query.trim().toLowerCase();
  if (!wanted) return [];
  const found: Node[] = [];
  for (const entity of entitiesOf(picture)) {
    if (!`${labelOf(entity)} ${typeOf(entity)} ${entity.kind}`.toLowerCase().includes(wanted)) continue;
    if (found.length === maxMatches)
      return [rows(...found), note("There are more; type more to narrow them.")];
    found.push(entityRow(picture, entity));
  }
  return [found.length > 0 ? rows(...found) : note("Nothing has that name or type.")];
}

/** All of a few joints, in an order that holds still; of many, those under the most load. */
export function jointList(picture: Picture): Child[] {
  const joints = [...picture.scenery.joints.values()];
  const row = (def: JointDef): Node => entityRow(picture, { kind: "joint", def });
  if (joints.length === 0) return [];
  if (joints.length <= maxJoints) return [heading("Joints"), rows(...joints.map(row))];
  const worst = joints
    .map((def) => ({ def, strain: picture.strain(def) ?? -1, force: picture.loads.get(def.id)?.force ?? 0 }))
    .sort((a, b) => b.strain - a.strain || b.force - a.force)
    .slice(0, maxLoaded);
  return [heading("Most loaded joints"), rows(...worst.map(({ def }) => row(def)))];
}

export function recentBreaks({ breaks }: History): Child[] {
  const latest = breaks
    .slice(-maxBreaks)
    .reverse()
    .map(({ tick, label, event }) => {
      const load = event.force > 0 ? quantity(event.force, "N") : quantity(event.torque, "N·m");
      return html(
        "button",
        { class: "row", "data-select": event.bodyB },
        glyphIcon("broken", theme.danger),
        userText(label),
        aside(`${event.type === "belt_break" ? "drifted" : load} · tick ${whole(tick)}`),
      );
    });
  return latest.length > 0 ? [heading("Breaks"), rows(...latest)] : [];
}

export function recentRuleEvents({ scenery }: Picture, { ruleEvents }: History): Child[] {
  const latest = ruleEvents.map(({ tick, event }) => {
    const def = scenery.bodies.get(event.subject);
    const spawned = def ? labelOf({ kind: "body", def }) : event.subject;
    const isSignal = event.type === "signal";
    return html(
      "button",
      { class: "row", "data-select": event.subject },
      userText(isSignal ? event.name : spawned),
      aside(`${isSignal ? `signal ${decimal(event.value)}` : "spawn"} · tick ${whole(tick)}`),
    );
  });
  return latest.length > 0 ? [heading("Spawns and signals"), rows(...latest)] : [];
}
