// What lies under the pointer.
import type { BodyDef, Cell, Id, PartDef, Point, TileMapDef } from "@pawl/client";
import { linkEnds, partPosition } from "./belts.js";
import {
  boxAround,
  distance,
  distanceToPath,
  grow,
  middleOf,
  mix,
  overlaps,
  spanOf,
  subtract,
  toLocal,
} from "./geometry.js";
import { anchorsOf, figureOf } from "./joint_figures.js";
import type { Picture } from "./picture.js";
import { centerOf, distanceToShape, isArea, localBox, worldBox } from "./shapes.js";
import { cellsNear, cellsOf, cellUnder, cornerOf, kindAt, runsIn } from "./tiles.js";

export interface Probe {
  readonly at: Point;
  /** A badge's radius, in metres at this zoom. */
  readonly unit: number;
  /** How far off a click may be. */
  readonly reach: number;
}

function nearestFirst<T>(items: Iterable<T>, score: (item: T) => number): T[] {
  return [...items]
    .map((item) => ({ item, score: score(item) }))
    .filter((each) => each.score < Infinity)
    .sort((a, b) => a.score - b.score)
    .map((each) => each.item);
}

const within = (gap: number, reach: number): number => (gap <= reach ? gap : Infinity);

/** The tile with a shape at a point, or else the one in that cell. Further than a cell off is a miss. */
function tileUnder(map: TileMapDef, point: Point, slack: number): Cell | undefined {
  const own = cellUnder(map, point);
  const around = [...runsIn(map, cellsNear(map, { lower: point, upper: point }))].flatMap(cellsOf);
  const gapTo = (cell: Cell): number => {
    const local = subtract(point, cornerOf(map, cell));
    const gap = Math.min(...(kindAt(map, cell)?.shapes ?? []).map((shape) => distanceToShape(shape, local)));
    return cell.x === own.x && cell.y === own.y ? Math.min(gap, slack) : within(gap, slack);
  };
  return nearestFirst(around, gapTo)[0];
}

/** Undefined unless `id` is a map that has a tile there. */
export function cellAt(picture: Picture, id: Id, { at, reach }: Probe): Cell | undefined {
  const map = picture.scenery.bodies.get(id)?.tileMap;
  return map && tileUnder(map, toLocal(picture.placement(id), at), reach / 2);
}

/** Those that `isHit` at a point in their own frame. The smallest is first, as it is drawn on top. */
function bodiesHit(
  picture: Picture,
  probe: Probe,
  isHit: (body: BodyDef, local: Point) => boolean,
): BodyDef[] {
  const { at, reach } = probe;
  const around = grow({ lower: at, upper: at }, reach);
  return nearestFirst(picture.scenery.bodies.values(), (body) => {
    const placement = picture.placement(body.id);
    if (!overlaps(around, worldBox(body, placement))) return Infinity;
    return isHit(body, toLocal(placement, at)) ? spanOf(localBox(body)) : Infinity;
  });
}

/** By their shapes, but for water and force areas. */
export function bodiesAt(picture: Picture, probe: Probe): BodyDef[] {
  return bodiesHit(picture, probe, (body, local) =>
    body.shapes.some((shape) => !isArea(shape) && distanceToShape(shape, local) <= probe.reach / 2),
  );
}

/** What other things lie in: tile maps, and then water and force areas. */
function surroundingsAt(picture: Picture, probe: Probe): BodyDef[] {
  return [
    ...bodiesHit(picture, probe, (body) => cellAt(picture, body.id, probe) !== undefined),
    ...bodiesHit(picture, probe, (body, local) =>
      body.shapes.some((shape) => isArea(shape) && distanceToShape(shape, local) <= probe.reach / 2),
    ),
  ];
}

/** By the distance to the rim, which tells apart pulleys on one axle. */
export function pulleysAt(picture: Picture, { at, reach }: Probe): PartDef[] {
  return nearestFirst(picture.scenery.parts.values(), (part) => {
    const beyond = distance(at, partPosition(picture, part)) - part.radius;
    return part.type === "pulley" && beyond <= reach ? Math.abs(beyond) : Infinity;
  });
}

export function linksAt(picture: Picture, { at, reach }: Probe): Id[] {
  return nearestFirst(picture.scenery.links.values(), (link) =>
    within(distanceToPath(at, linkEnds(picture, link)), reach),
  ).map((link) => link.id);
}

/** In the order in which repeated clicks select them. */
export function everythingAt(picture: Picture, probe: Probe): Id[] {
  const { at, unit, reach } = probe;
  const joints = nearestFirst(picture.scenery.joints.values(), (joint) => {
    const { lines, badges } = figureOf(picture, joint, unit);
    return Math.min(
      ...badges.map((badge) => within(distance(at, badge.at), unit + reach / 2)),
      ...lines
        .filter((each) => each.style !== "faint")
        .map((each) => unit + reach + within(distanceToPath(at, each.points), reach)),
    );
  });
  const solid = [...joints, ...bodiesAt(picture, probe), ...pulleysAt(picture, probe)];
  const idsOf = (things: readonly { id: Id }[]): Id[] => things.map((each) => each.id);
  return [
    ...new Set([...idsOf(solid), ...linksAt(picture, probe), ...idsOf(surroundingsAt(picture, probe))]),
  ];
}

/** Where to point at something. */
export function placeOf(picture: Picture, id: Id): Point | undefined {
  const entity = picture.entity(id);
  switch (entity?.kind) {
    case "body":
      return centerOf(entity.def, picture.placement(id));
    case "joint": {
      const { a, b } = anchorsOf(picture, entity.def);
      return entity.def.type === "distance"
        ? mix(a, b, 0.5)
        : figureOf(picture, entity.def, 0).badges.at(-1)?.at;
    }
    case "part":
      return partPosition(picture, entity.def);
    case "link": {
      const ends = boxAround(linkEnds(picture, entity.def));
      return ends && middleOf(ends);
    }
    case undefined:
      return undefined;
  }
}
