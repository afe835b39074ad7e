// Shapes as paths, sorted by how they are painted. A body has one outline, and so has a kind of tile.
import type { Point, ShapeDef } from "@pawl/client";
import { angleOf, dot, edgesOf, polar, subtract } from "../model/geometry.js";
import { isThin, pointsOf } from "../model/shapes.js";

/** Ghosts meet nothing. Ledges are one-way shapes, and tops are the faces of those that hold. */
export const layers = ["solid", "ghost", "sensor", "thin", "ledge", "tops", "fluid", "force"] as const;
export type Layer = (typeof layers)[number];
export type Outline = Partial<Record<Layer, Path2D | undefined>>;

/** A one-way shape holds with the faces that are within this angle of its body's +y. */
const steepestTop = (75 * Math.PI) / 180;

const outlines = new WeakMap<readonly ShapeDef[], Outline>();

const normalOf = (from: Point, to: Point): number => angleOf(subtract(to, from)) - Math.PI / 2;

function trace(shape: ShapeDef): Path2D {
  const path = new Path2D();
  const points = pointsOf(shape);
  if (shape.type === "circle") {
    path.arc(shape.center.x, shape.center.y, shape.radius, 0, 2 * Math.PI);
  } else if (shape.radius === 0 || isThin(shape)) {
    for (const { x, y } of points) path.lineTo(x, y);
  } else {
    for (const [[before, corner], [, after]] of edgesOf(edgesOf(points, true), true)) {
      path.arc(corner.x, corner.y, shape.radius, normalOf(before, corner), normalOf(corner, after));
    }
  }
  if (!isThin(shape) || shape.loop) path.closePath();
  return path;
}

/** The faces that look up. */
export function traceTop(shape: ShapeDef): Path2D {
  const path = new Path2D();
  const points = pointsOf(shape);
  if (isThin(shape)) {
    for (const [from, to] of edgesOf(points, shape.loop)) {
      if (Math.atan2(Math.abs(to.y - from.y), Math.abs(to.x - from.x)) > steepestTop) continue;
      path.moveTo(from.x, from.y);
      path.lineTo(to.x, to.y);
    }
    return path;
  }
  const [first, last] = [Math.PI / 2 - steepestTop, Math.PI / 2 + steepestTop];
  const normals = edgesOf(points, true)
    .map(([from, to]) => (normalOf(from, to) + 2 * Math.PI) % (2 * Math.PI))
    .filter((normal) => first < normal && normal < last)
    .sort((a, b) => a - b);
  // Between the normals of two faces, the surface goes round the corner that stands farthest out.
  for (const [from, to] of edgesOf([first, ...normals, last], false)) {
    const out = polar((from + to) / 2);
    const corner = points.reduce((best, point) => (dot(point, out) > dot(best, out) ? point : best));
    path.arc(corner.x, corner.y, shape.radius, from, to);
  }
  return path;
}

function layerOf(shape: ShapeDef): Layer {
  if (shape.fluid) return "fluid";
  if (shape.forceArea) return "force";
  if (shape.sensor) return "sensor";
  if (isThin(shape)) return "thin";
  if (shape.mask === 0) return "ghost";
  return shape.oneWay ? "ledge" : "solid";
}

export function outlineOf(shapes: readonly ShapeDef[]): Outline {
  let outline = outlines.get(shapes);
  if (outline) return outline;
  outline = {};
  for (const shape of shapes) {
    const layer = layerOf(shape);
    (outline[layer] ??= new Path2D()).addPath(trace(shape));
    if (shape.oneWay && shape.mask !== 0 && (layer === "ledge" || layer === "thin")) {
      (outline.tops ??= new Path2D()).addPath(traceTop(shape));
    }
  }
  outlines.set(shapes, outline);
  return outline;
}
