// The row that stands for a body, joint, part or link in any list.
import type { JointDef } from "@pawl/client";
import { loadColor, theme } from "../draw/theme.js";
import type { History } from "../model/history.js";
import type { Entity, Picture } from "../model/picture.js";
import { labelOf } from "../model/picture.js";
import { natureOf } from "../model/nature.js";
import { html } from "./dom.js";
import { percent, quantity, whole } from "./format.js";
import { aside, glyphIcon, icon, userText } from "./widgets.js";

export function entityIcon(picture: Picture, entity: Entity): Node {
  if (!picture.entity(entity.def.id)) return glyphIcon("broken", theme.danger);
  if (entity.kind === "joint") return glyphIcon(entity.def.type, loadColor(picture.strain(entity.def)));
  if (entity.kind === "part") return glyphIcon(entity.def.type);
  return icon(entity.kind === "body" ? "body" : "belt");
}

/** The load that is nearer to its limit, since the share beside it is of that one. */
function loadText(picture: Picture, joint: JointDef): string {
  const strain = picture.strain(joint);
  const { force = 0, torque = 0 } = picture.loads.get(joint.id) ?? {};
  const { breakForce = Infinity, breakTorque = Infinity } = joint.settings;
  const isTorque =
    strain === undefined
      ? force === 0 && torque > 0
      : breakForce === Infinity || torque / breakTorque > force / breakForce;
  const load = isTorque ? quantity(torque, "N·m") : quantity(force, "N");
  return strain === undefined ? load : `${load} · ${percent(strain)}`;
}

function summaryOf(picture: Picture, history: History, entity: Entity): string {
  const broke = history.breakOf(entity.def.id);
  if (broke) return `broke at tick ${whole(broke.tick)}`;
  return entity.kind === "joint" ? loadText(picture, entity.def) : natureOf(entity);
}

/** It selects the entity. */
export function entityRow(picture: Picture, history: History, entity: Entity): HTMLElement {
  const tag = entity.kind === "body" || entity.kind === "joint" ? entity.def.tag : "";
  return html(
    "button",
    { class: "row", "data-select": entity.def.id },
    entityIcon(picture, entity),
    userText(labelOf(entity)),
    tag && html("bdi", { class: "tag" }, tag),
    aside(summaryOf(picture, history, entity)),
  );
}
