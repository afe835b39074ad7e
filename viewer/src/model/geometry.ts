// Points and boxes in the world: metres, with y up.
import type { Point } from "@pawl/client";

export interface Placement {
  readonly position: Point;
  readonly angle: number;
}

export interface Box {
  readonly lower: Point;
  readonly upper: Point;
}

export const origin: Point = { x: 0, y: 0 };

export const add = (a: Point, b: Point): Point => ({ x: a.x + b.x, y: a.y + b.y });
export const subtract = (a: Point, b: Point): Point => ({ x: a.x - b.x, y: a.y - b.y });
export const scale = (a: Point, by: number): Point => ({ x: a.x * by, y: a.y * by });
export const dot = (a: Point, b: Point): number => a.x * b.x + a.y * b.y;
export const leftOf = (a: Point): Point => ({ x: -a.y, y: a.x });
export const angleOf = (a: Point): number => Math.atan2(a.y, a.x);
export const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);
export const mix = (a: Point, b: Point, t: number): Point => add(a, scale(subtract(b, a), t));
export const clamp = (value: number, min: number, max: number): number => Math.min(Math.max(value, min), max);

export function polar(angle: number, radius = 1): Point {
  return { x: radius * Math.cos(angle), y: radius * Math.sin(angle) };
}

export function rotate(a: Point, angle: number): Point {
  const { x: cos, y: sin } = polar(angle);
  return { x: cos * a.x - sin * a.y, y: sin * a.x + cos * a.y };
}

export function toWorld(placement: Placement, local: Point): Point {
  return add(placement.position, rotate(local, placement.angle));
}

export function toLocal(placement: Placement, point: Point): Point {
  return rotate(subtract(point, placement.position), -placement.angle);
}

/** Each point with the next, and with `closed` the last with the first. */
export function edgesOf<T>(points: readonly T[], closed: boolean): [T, T][] {
  return points.flatMap((point, index): [T, T][] => {
    const next = points[index + 1] ?? (closed ? points[0] : undefined);
    return next === undefined ? [] : [[point, next]];
  });
}

export function distanceToPath(point: Point, path: readonly Point[], closed = false): number {
  let nearest = Infinity;
  for (const [a, b] of edgesOf(path, closed)) {
    const edge = subtract(b, a);
    const along = clamp(dot(subtract(point, a), edge) / (dot(edge, edge) || 1), 0, 1);
    nearest = Math.min(nearest, distance(point, mix(a, b, along)));
  }
  return nearest;
}

export function boxAround(points: Iterable<Point>): Box | undefined {
  const lower = { x: Infinity, y: Infinity };
  const upper = { x: -Infinity, y: -Infinity };
  for (const { x, y } of points) {
    lower.x = Math.min(lower.x, x);
    lower.y = Math.min(lower.y, y);
    upper.x = Math.max(upper.x, x);
    upper.y = Math.max(upper.y, y);
  }
  return lower.x <= upper.x ? { lower, upper } : undefined;
}

export function cornersOf({ lower, upper }: Box): Point[] {
  return [lower, { x: upper.x, y: lower.y }, upper, { x: lower.x, y: upper.y }];
}

export function unite(boxes: readonly Box[]): Box | undefined {
  return boxAround(boxes.flatMap((box) => [box.lower, box.upper]));
}

export function grow({ lower, upper }: Box, margin: number): Box {
  const by = { x: margin, y: margin };
  return { lower: subtract(lower, by), upper: add(upper, by) };
}

export function overlaps(a: Box, b: Box): boolean {
  return a.lower.x <= b.upper.x && b.lower.x <= a.upper.x && a.lower.y <= b.upper.y && b.lower.y <= a.upper.y;
}

export function clampInto(point: Point, { lower, upper }: Box): Point {
  return { x: clamp(point.x, lower.x, upper.x), y: clamp(point.y, lower.y, upper.y) };
}

export const middleOf = (box: Box): Point => mix(box.lower, box.upper, 0.5);
export const spanOf = (box: Box): number => Math.max(box.upper.x - box.lower.x, box.upper.y - box.lower.y);
