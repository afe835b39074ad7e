// One whole drawing of a world, back to front.
import type { BodyDef, Cell, Id } from "@pawl/client";
import { add, clamp, middleOf, toWorld } from "../model/geometry.js";
import type { Break, History } from "../model/history.js";
import { placeOf } from "../model/picking.js";
import type { Entity, Picture } from "../model/picture.js";
import { worldBox } from "../model/shapes.js";
import { cellBox, kindAt } from "../model/tiles.js";
import { driverOf, isDisabled } from "../model/traits.js";
import { percent } from "../ui/format.js";
import { drawBodies, outlineBody, visibleBodies } from "./bodies.js";
import { drawCaptions } from "./captions.js";
import { drawBelts, drawJoints, drawLink, drawSwitches, haloJoint, ringPart } from "./machinery.js";
import type { Pen } from "./pen.js";
import { theme } from "./theme.js";
import { kindOutline } from "./tile_kinds.js";
import { frameTiles, placeCell } from "./tiles.js";

const burstSeconds = 0.6;
const scarSeconds = 4;

const ageOf = (each: Break, picture: Picture): number => (picture.tick - each.tick) / picture.tickRate;

/** The oldest first. They age by ticks, so a paused world keeps its marks, and a later break has none yet. */
export function showingBreaks(picture: Picture, history: History): Break[] {
  return history.breaks
    .filter((each) => each.tick <= picture.tick && ageOf(each, picture) < scarSeconds)
    .sort((a, b) => a.tick - b.tick);
}

export function drawWorld(pen: Pen, picture: Picture, history: History): void {
  const bodies = visibleBodies(pen, picture);
  drawBodies(pen, picture, history, bodies);
  drawBelts(pen, picture);
  drawJoints(pen, picture);
  drawSwitches(pen, picture, history);
  drawCaptions(pen, picture, history, bodies);
}

export function drawBreaks(pen: Pen, picture: Picture, history: History): void {
  for (const each of showingBreaks(picture, history).reverse()) {
    const { at } = each;
    if (!at) continue;
    const age = ageOf(each, picture);
    const burst = age / burstSeconds;
    if (burst < 1) {
      pen.faded(1 - burst, () => {
        pen.ring(at, 12 + 40 * Math.sqrt(burst), theme.danger, 3 - 2 * burst);
      });
    }
    pen.faded(Math.min(scarSeconds - age, 1), () => {
      pen.badge({ glyph: "broken", at }, theme.danger);
      pen.label(at, `${each.label} broke`, theme.danger);
    });
  }
}

/** How far to raise a label, so that it does not hide a small thing that it names. */
function clearance({ camera }: Pen, picture: Picture, entity: Entity): number {
  const box = entity.kind === "body" && worldBox(entity.def, picture.placement(entity.def.id));
  const height = box ? (box.upper.y - box.lower.y) / 2 : entity.kind === "part" ? entity.def.radius : 0;
  const hasCaption = entity.kind === "body" && (driverOf(picture, entity.def) ?? isDisabled(entity.def));
  return (clamp(height * camera.scale - 10, 0, 70) + (hasCaption ? 10 : 0)) / camera.scale;
}

const phrase = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(" · ");

function describe(picture: Picture, { kind, def }: Entity): string {
  const label = picture.label(def.id);
  if (kind === "body") {
    return phrase(label, def.tag !== label && def.tag, driverOf(picture, def), isDisabled(def) && "disabled");
  }
  const strain = kind === "joint" ? picture.strain(def) : undefined;
  return phrase(label, strain !== undefined && percent(strain));
}

function highlightCell(pen: Pen, picture: Picture, { id, tileMap: map }: BodyDef, cell: Cell): void {
  if (!map) return;
  const [placement, color, kind] = [picture.placement(id), theme.selection, kindAt(map, cell)];
  pen.faded(0.5, () => {
    frameTiles(pen, map, placement, { color, width: 1 });
  });
  frameTiles(pen, map, placement, { color, width: 2 }, cell);
  pen.paint(placeCell(map, placement, cell), (brush) => {
    if (kind) brush.around(kindOutline(map, kind), { color, width: 1 });
  });
  const text = phrase(`${picture.label(id)} [${cell.x}, ${cell.y}]`, kind ? kind.tag : "empty");
  pen.label(toWorld(placement, middleOf(cellBox(map, cell))), text, theme.text);
}

/** `cell` is one of a tile map's. */
export function highlight(pen: Pen, picture: Picture, id: Id, cell?: Cell): void {
  const entity = picture.entity(id);
  const place = placeOf(picture, id);
  if (!entity || !place) return;
  if (entity.kind === "body" && entity.def.tileMap && cell) {
    highlightCell(pen, picture, entity.def, cell);
    return;
  }
  const color = theme.selection;
  if (entity.kind === "body") outlineBody(pen, entity.def, picture.placement(id), { color, width: 2 });
  if (entity.kind === "joint") haloJoint(pen, picture, entity.def);
  if (entity.kind === "part") ringPart(pen, picture, entity.def, color);
  if (entity.kind === "link") drawLink(pen, picture, entity.def, color);
  pen.label(add(place, { x: 0, y: clearance(pen, picture, entity) }), describe(picture, entity), theme.text);
}
