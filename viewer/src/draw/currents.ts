// Which way an area pushes: chevrons for a flow or a wind, and arrows for a pull.
import type { Point, ShapeDef } from "@pawl/client";
import type { Placement } from "../model/geometry.js";
import {
  add,
  angleOf,
  clampInto,
  distance,
  middleOf,
  origin,
  scale,
  subtract,
  toWorld,
} from "../model/geometry.js";
import { distanceToShape, shapeBox } from "../model/shapes.js";
import type { Pen } from "./pen.js";
import { theme } from "./theme.js";

/** The least room that a mark has to itself. */
export const markPixels = 44;
/** A narrower area would not hold a mark. */
const leastPixels = 7;

const chevrons = new Path2D("M-5 -3.5L-1.5 0L-5 3.5M1 -3.5L4.5 0L1 3.5");
const arrow = new Path2D("M-7 0H7M3.5 -3L7 0L3.5 3");

const isZero = ({ x, y }: Point): boolean => x === 0 && y === 0;

export function hasCurrent({ fluid, forceArea }: ShapeDef): boolean {
  const vectors = [fluid?.flow, forceArea?.wind, forceArea?.gravity];
  return vectors.some((vector) => vector && !isZero(vector)) || Boolean(forceArea?.attraction);
}

function pullAt({ forceArea }: ShapeDef, point: Point): Point {
  if (!forceArea) return origin;
  const { gravity, attraction, center, surfaceRadius } = forceArea;
  const away = distance(center, point);
  if (away === 0) return gravity;
  const share = surfaceRadius === 0 ? 1 : Math.min(away / surfaceRadius, (surfaceRadius / away) ** 2);
  return add(gravity, scale(subtract(center, point), (attraction * share) / away));
}

/** At a point of the shape, in the frame that `placement` places. */
function markCurrent(pen: Pen, placement: Placement, shape: ShapeDef, point: Point): void {
  const marks = [
    { path: chevrons, vector: shape.fluid?.flow ?? origin, color: theme.flow },
    { path: chevrons, vector: shape.forceArea?.wind ?? origin, color: theme.force },
    { path: arrow, vector: pullAt(shape, point), color: theme.force },
  ].filter(({ vector }) => !isZero(vector));
  marks.forEach(({ path, vector, color }, index) => {
    const aside = { x: (16 * (index - (marks.length - 1) / 2)) / pen.camera.scale, y: 0 };
    pen.faded(0.55, () => {
      pen.mark(path, toWorld(placement, add(point, aside)), placement.angle + angleOf(vector), color);
    });
  });
}

/** The middles of equal parts of a span, each at least `least` long, that lie between `from` and `to`. */
function stations(start: number, length: number, least: number, from: number, to: number): number[] {
  // Halving keeps the marks still while the zoom changes a little.
  const step = length / 2 ** Math.max(Math.floor(Math.log2(length / least)), 0);
  const first = Math.ceil((from - start) / step - 0.5);
  const count = Math.floor((to - start) / step - 0.5) + 1 - first;
  return Array.from({ length: count }, (_, index) => start + (first + index + 0.5) * step);
}

export function drawCurrents(pen: Pen, placement: Placement, shape: ShapeDef): void {
  const box = shapeBox(shape);
  const size = subtract(box.upper, box.lower);
  if (pen.marksLeft <= 0 || Math.min(size.x, size.y) * pen.camera.scale < leastPixels) return;
  const visible = pen.camera.visibleFrom(placement);
  const [from, to] = [clampInto(visible.lower, box), clampInto(visible.upper, box)];
  const least = markPixels / pen.camera.scale;
  for (const y of stations(box.lower.y, size.y, least, from.y, to.y)) {
    for (const x of stations(box.lower.x, size.x, least, from.x, to.x)) {
      if (distanceToShape(shape, { x, y }) === 0) markCurrent(pen, placement, shape, { x, y });
    }
  }
}

export function markTileCurrent(pen: Pen, corner: Placement, shape: ShapeDef): void {
  markCurrent(pen, corner, shape, middleOf(shapeBox(shape)));
}
