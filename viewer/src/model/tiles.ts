// The cells of a tile map, in its body's frame.
import type { Cell, Point, TileKind, TileMapDef } from "@pawl/client";
import type { Box } from "./geometry.js";
import { clamp, origin } from "./geometry.js";

/** The cells from `left`, `bottom` up to but not including `right`, `top`. */
export interface Cells {
  readonly left: number;
  readonly bottom: number;
  readonly right: number;
  readonly top: number;
}

/** Equal tiles, side by side. */
export interface Run extends Cell {
  readonly length: number;
  readonly tile: number;
}

export const tileSizeOf = (map: TileMapDef): Point => map.tileSize ?? { x: 1, y: 1 };
export const countOf = ({ left, bottom, right, top }: Cells): number => (right - left) * (top - bottom);

export function cornerOf(map: TileMapDef, { x, y }: Cell): Point {
  const size = tileSizeOf(map);
  return { x: x * size.x, y: y * size.y };
}

export function mapBox(map: TileMapDef): Box {
  return { lower: origin, upper: cornerOf(map, { x: map.width, y: map.height }) };
}

export function cellBox(map: TileMapDef, cell: Cell): Box {
  return { lower: cornerOf(map, cell), upper: cornerOf(map, { x: cell.x + 1, y: cell.y + 1 }) };
}

/** 0 where there is none, and outside the map. */
export function tileAt(map: TileMapDef, x: number, y: number): number {
  return x < 0 || x >= map.width || y < 0 ? 0 : (map.tiles[y * map.width + x] ?? 0);
}

export function kindAt(map: TileMapDef, { x, y }: Cell): TileKind | undefined {
  return map.kinds[tileAt(map, x, y) - 1];
}

export function cellUnder(map: TileMapDef, point: Point): Cell {
  const size = tileSizeOf(map);
  return { x: Math.floor(point.x / size.x), y: Math.floor(point.y / size.y) };
}

/** Those whose shapes could be in a box, since a shape may reach into the next cell. */
export function cellsNear(map: TileMapDef, box: Box): Cells {
  const [first, last] = [cellUnder(map, box.lower), cellUnder(map, box.upper)];
  return {
    left: clamp(first.x - 1, 0, map.width),
    bottom: clamp(first.y - 1, 0, map.height),
    right: clamp(last.x + 2, 0, map.width),
    top: clamp(last.y + 2, 0, map.height),
  };
}

export function* runsIn(map: TileMapDef, { left, bottom, right, top }: Cells): Generator<Run> {
  const { tiles, width } = map;
  for (let y = bottom; y < top; y++) {
    for (let x = left, end = left; x < right; x = end) {
      const tile = tiles[y * width + x];
      while (end < right && tiles[y * width + end] === tile) end++;
      if (tile) yield { x, y, length: end - x, tile };
    }
  }
}

export function cellsOf({ x, y, length }: Run): Cell[] {
  return Array.from({ length }, (_, step) => ({ x: x + step, y }));
}
