// A bundle's other world: the replica's, outlined over the server's.
import type { BodyDef, Cell, TileMapDef } from "@pawl/client";
import type { Placement } from "../model/geometry.js";
import { distance, middleOf, spanOf, toWorld } from "../model/geometry.js";
import type { Picture } from "../model/picture.js";
import { cellBox, cellsNear, kindAt, tileAt } from "../model/tiles.js";
import { outlineBody, visibleBodies } from "./bodies.js";
import type { Pen } from "./pen.js";
import { theme } from "./theme.js";
import { kindOutline } from "./tile_kinds.js";
import { frameTiles, placeCell, TileView } from "./tiles.js";

const color = theme.replica;
const maxMarkedCells = 2000;
/** A smaller cell is ringed, or it could not be found. */
const leastCellPixels = 8;

/** All that changes how a body is drawn, but for its pose and its tiles. */
const makeups = new WeakMap<BodyDef, string>();

function makeupOf(body: BodyDef): string {
  const { type, enabled, character } = body.settings;
  const makeup =
    makeups.get(body) ?? JSON.stringify([type, enabled, character, body.shapes, body.tileMap?.kinds]);
  makeups.set(body, makeup);
  return makeup;
}

function differingCells(pen: Pen, own: TileMapDef, other: TileMapDef, placement: Placement): Cell[] {
  const { left, bottom, right, top } = cellsNear(own, pen.camera.visibleFrom(placement));
  const cells: Cell[] = [];
  for (let y = bottom; y < top; y++) {
    for (let x = left; x < right; x++) {
      if (tileAt(own, x, y) !== tileAt(other, x, y) && cells.push({ x, y }) === maxMarkedCells) return cells;
    }
  }
  return cells;
}

/** With the replica's tile in it, if it has one there. */
function markCell(pen: Pen, map: TileMapDef, placement: Placement, cell: Cell): void {
  const box = cellBox(map, cell);
  if (spanOf(box) * pen.camera.scale < leastCellPixels) {
    pen.ring(toWorld(placement, middleOf(box)), leastCellPixels / 2, color, 2);
    return;
  }
  frameTiles(pen, map, placement, { color, width: 1.5, dash: [3, 4] }, cell);
  const kind = kindAt(map, cell);
  if (!kind) return;
  pen.paint(placeCell(map, placement, cell), (brush) => {
    brush.around(kindOutline(map, kind), { color, width: 2 });
  });
}

function drawGhostOf(pen: Pen, body: BodyDef, own: Placement, server: Picture): void {
  const [twin, other] = [server.scenery.bodies.get(body.id), server.placement(body.id)];
  const isInPlace = twin && other.angle === own.angle && distance(other.position, own.position) === 0;
  const agrees = isInPlace && makeupOf(twin) === makeupOf(body);
  if (!agrees || body.settings.type !== "static") {
    outlineBody(pen, body, own, { color, width: 2, dash: agrees ? [2, 7] : [] });
  }
  if (twin && !isInPlace) pen.stroke([other.position, own.position], color, 1, [2, 3]);
  const map = body.tileMap;
  if (!map) return;
  if (!isInPlace) new TileView(pen, map, own).outlineTiles({ color, width: 1 });
  if (!twin?.tileMap) return;
  for (const cell of differingCells(pen, map, twin.tileMap, own)) markCell(pen, map, own, cell);
}

export function drawGhost(pen: Pen, server: Picture, replica: Picture): void {
  for (const body of visibleBodies(pen, replica)) drawGhostOf(pen, body, replica.placement(body.id), server);
}
