// Which part of a world is worth showing first.
import type { Point } from "@pawl/client";
import type { Box } from "./geometry.js";
import { boxAround, clampInto, grow, origin, overlaps, spanOf, unite } from "./geometry.js";
import { figureOf } from "./joint_figures.js";
import type { Picture } from "./picture.js";
import { hasExtent, worldBox } from "./shapes.js";
import { cellBox } from "./tiles.js";

/** A map is cut off no nearer to the action than this, and one of `wholeMapTiles` a side not at all. */
const marginTiles = 16;
const wholeMapTiles = 128;

/** The side of the largest tile, or 0. */
function tileSpan(picture: Picture): number {
  let span = 0;
  for (const { tileMap } of picture.scenery.bodies.values()) {
    if (tileMap) span = Math.max(span, spanOf(cellBox(tileMap, origin)));
  }
  return span;
}

function bodyBoxes(picture: Picture): { terrain: Box[]; movers: Box[] } {
  const terrain: Box[] = [];
  const movers: Box[] = [];
  for (const body of picture.scenery.bodies.values()) {
    if (!hasExtent(body)) continue;
    const box = worldBox(body, picture.placement(body.id));
    (body.settings.type === "static" ? terrain : movers).push(box);
  }
  // What has fallen off the world would shrink the rest to a dot.
  const level = unite(terrain);
  const near = level && grow(level, 2 * spanOf(level));
  const present = movers.filter((box) => !near || overlaps(box, near));
  return { terrain, movers: present };
}

/** Around the bodies that can move. */
export function actionBox(picture: Picture): Box | undefined {
  return unite(bodyBoxes(picture).movers);
}

/** What moves, what holds it, and the terrain nearby. */
export function framingBox(picture: Picture): Box {
  const { terrain, movers } = bodyBoxes(picture);
  const action = unite(movers.length > 0 ? movers : terrain);
  if (!action) return grow({ lower: origin, upper: origin }, 5);
  const corners: Point[] = [action.lower, action.upper];
  const reach = grow(action, 10 * spanOf(action));
  for (const joint of picture.scenery.joints.values()) {
    for (const { at } of figureOf(picture, joint, 0).badges) {
      if (overlaps({ lower: at, upper: at }, reach)) corners.push(at);
    }
  }
  const held = boxAround(corners) ?? action;
  const whole = unite([held, ...terrain]) ?? held;
  if (spanOf(whole) <= 1.25 * spanOf(held) || movers.length === 0) return whole;
  // A level that is much larger is cut off, and one that is a little larger is shown whole.
  if (spanOf(whole) <= 6 * spanOf(held) && spanOf(whole) <= 40) return whole;
  const tile = tileSpan(picture);
  if (spanOf(whole) <= wholeMapTiles * tile) return whole;
  const limit = grow(held, Math.max(0.12 * spanOf(held), Math.min(spanOf(held), 4), marginTiles * tile));
  return { lower: clampInto(whole.lower, limit), upper: clampInto(whole.upper, limit) };
}
