// Every shape as one kind of thing: some points, and a radius around them.
import type { BodyDef, Point, ShapeDef, TileMapDef } from "@pawl/client";
import type { Box, Placement } from "./geometry.js";
import {
  add,
  boxAround,
  distance,
  distanceToPath,
  dot,
  edgesOf,
  grow,
  leftOf,
  middleOf,
  origin,
  subtract,
  toWorld,
  unite,
} from "./geometry.js";
import { cellBox, mapBox } from "./tiles.js";

/** A box never reaches a viewer: it reads back as a polygon. */
export function pointsOf(shape: ShapeDef): readonly Point[] {
  if (shape.type === "circle") return [shape.center];
  if (shape.type === "capsule" || shape.type === "segment") return [shape.a, shape.b];
  return shape.vertices;
}

export function isThin(shape: ShapeDef): boolean {
  return shape.type === "segment" || shape.type === "chain";
}

/** Water, or a force area. */
export function isArea(shape: ShapeDef): boolean {
  return shape.fluid !== undefined || shape.forceArea !== undefined;
}

export function hasExtent(body: BodyDef): boolean {
  return body.shapes.length > 0 || body.tileMap !== undefined;
}

/** From a point in the body's frame; 0 inside. */
export function distanceToShape(shape: ShapeDef, point: Point): number {
  const points = pointsOf(shape);
  const isInside = ([a, b]: [Point, Point]): boolean => dot(leftOf(subtract(b, a)), subtract(point, a)) >= 0;
  if (shape.type === "polygon" && edgesOf(points, true).every(isInside)) return 0;
  if (shape.type === "circle") return Math.max(distance(point, shape.center) - shape.radius, 0);
  const closed = shape.type !== "chain" || shape.loop;
  return Math.max(distanceToPath(point, points, closed) - shape.radius, 0);
}

export function shapeBox(shape: ShapeDef): Box {
  return grow(boxAround(pointsOf(shape)) ?? { lower: origin, upper: origin }, shape.radius);
}

/** With room for the shapes that reach past the edges of their tiles. */
function reachOfTiles(map: TileMapDef): Box {
  const { upper } = mapBox(map);
  const tile = cellBox(map, origin);
  const reach = unite([tile, ...map.kinds.flatMap((kind) => kind.shapes.map(shapeBox))]) ?? tile;
  return { lower: reach.lower, upper: add(upper, subtract(reach.upper, tile.upper)) };
}

const localBoxes = new WeakMap<BodyDef, Box>();

export function localBox(body: BodyDef): Box {
  let box = localBoxes.get(body);
  if (!box) {
    const boxes = body.shapes.map(shapeBox);
    if (body.tileMap) boxes.push(reachOfTiles(body.tileMap));
    box = unite(boxes) ?? { lower: origin, upper: origin };
    localBoxes.set(body, box);
  }
  return box;
}

export function worldBox(body: BodyDef, placement: Placement): Box {
  const { lower, upper } = localBox(body);
  const { x, y } = centerOf(body, placement);
  const cos = Math.abs(Math.cos(placement.angle)) / 2;
  const sin = Math.abs(Math.sin(placement.angle)) / 2;
  const size = subtract(upper, lower);
  const half = { x: cos * size.x + sin * size.y, y: sin * size.x + cos * size.y };
  return { lower: { x: x - half.x, y: y - half.y }, upper: { x: x + half.x, y: y + half.y } };
}

/** The middle of its shapes, which may be far from its origin. */
export function centerOf(body: BodyDef, placement: Placement): Point {
  return toWorld(placement, middleOf(localBox(body)));
}
