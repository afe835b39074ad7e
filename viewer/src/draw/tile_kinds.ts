// How a kind of tile looks, both in its real shapes and in the coarse picture.
import type { Point, ShapeDef, TileKind, TileMapDef } from "@pawl/client";
import { edgesOf } from "../model/geometry.js";
import { tileSizeOf } from "../model/tiles.js";
import type { Brush } from "./brush.js";
import type { Outline } from "./outline.js";
import { outlineOf } from "./outline.js";
import type { Look } from "./theme.js";

const materials = new WeakMap<TileMapDef, number[]>();

/** A number for each kind. Those that differ only in form, as a slope from its block, share one. */
function materialsOf(map: TileMapDef): number[] {
  let numbers = materials.get(map);
  if (numbers) return numbers;
  const seen = new Map<string, number>();
  numbers = map.kinds.map(({ tag, shapes: [shape] }) => {
    const material = JSON.stringify([tag, shape?.friction, shape?.restitution, shape?.surfaceSpeed]);
    const number = seen.get(material) ?? seen.size;
    seen.set(material, number);
    return number;
  });
  materials.set(map, numbers);
  return numbers;
}

export function tintOf(look: Look, map: TileMapDef, tile: number): Look {
  const material = materialsOf(map)[tile - 1] ?? 0;
  return { ...look, fill: look.tints?.[material % look.tints.length] ?? look.fill };
}

/** A kind with no shapes is a faint dot. */
export function kindOutline(map: TileMapDef, kind: TileKind): Outline {
  if (kind.shapes.length > 0) return outlineOf(kind.shapes);
  const { x, y } = tileSizeOf(map);
  const ghost = new Path2D();
  ghost.arc(x / 2, y / 2, Math.min(x, y) / 8, 0, 2 * Math.PI);
  return { ghost };
}

/** A row of such tiles is one of them, stretched. A sensor is not, since each tile reports by itself. */
export function stretches(map: TileMapDef, { shapes }: TileKind): boolean {
  const width = tileSizeOf(map).x;
  const isAtSide = ({ x }: Point): boolean => Math.min(Math.abs(x), Math.abs(x - width)) < 1e-5 * width;
  const isBar = ({ type, radius, vertices, sensor, fluid, forceArea }: ShapeDef): boolean =>
    type === "polygon" &&
    radius === 0 &&
    (!sensor || Boolean(fluid ?? forceArea)) &&
    vertices.every(isAtSide) &&
    edgesOf(vertices, true).every(([a, b]) => a.x === b.x || a.y === b.y);
  return shapes.length > 0 && shapes.every(isBar);
}

/** Solid tiles are opaque and have no edge of their own, so that they join into one mass. */
export function paintKind(brush: Brush, outline: Outline, look: Look): void {
  brush.fill(outline.solid, look.fill);
  brush.matter({ ...outline, solid: undefined }, look, 1);
}
