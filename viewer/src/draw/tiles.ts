// The part of a tile map that is in sight: in its real shapes, or as a mosaic if those are too many.
import type { Cell, ShapeDef, TileKind, TileMapDef } from "@pawl/client";
import type { Placement } from "../model/geometry.js";
import { cornersOf, toWorld } from "../model/geometry.js";
import { isArea } from "../model/shapes.js";
import type { Cells, Run } from "../model/tiles.js";
import {
  cellBox,
  cellsNear,
  cellsOf,
  cornerOf,
  countOf,
  kindAt,
  mapBox,
  runsIn,
  tileSizeOf,
} from "../model/tiles.js";
import type { Highlight, Pass } from "./brush.js";
import { hasCurrent, markPixels, markTileCurrent } from "./currents.js";
import { drawMosaic } from "./mosaic.js";
import type { Outline } from "./outline.js";
import { layers, traceTop } from "./outline.js";
import type { Pen } from "./pen.js";
import type { Look } from "./theme.js";
import { kindOutline, paintKind, stretches, tintOf } from "./tile_kinds.js";

/** Past any of these, a map is drawn as a mosaic. */
const leastTilePixels = 4;
const maxCells = 150_000;
const maxShapes = 3000;

/** The tiles of one kind that are in sight. */
interface Batch {
  readonly tile: number;
  readonly kind: TileKind;
  readonly stretched: boolean;
  readonly runs: Run[];
}

function batchesIn(map: TileMapDef, cells: Cells): Batch[] | undefined {
  const batches = new Map<number, Batch>();
  let shapes = 0;
  for (const run of runsIn(map, cells)) {
    const { tile } = run;
    const kind = map.kinds[tile - 1];
    if (!kind) continue;
    const batch = batches.get(tile) ?? { tile, kind, stretched: stretches(map, kind), runs: [] };
    batches.set(tile, batch);
    batch.runs.push(run);
    shapes += Math.max(kind.shapes.length, 1) * (batch.stretched ? 1 : run.length);
    if (shapes > maxShapes) return undefined;
  }
  return [...batches.values()].sort((a, b) => a.tile - b.tile);
}

export function placeCell(map: TileMapDef, placement: Placement, cell: Cell): Placement {
  return { position: toWorld(placement, cornerOf(map, cell)), angle: placement.angle };
}

export class TileView {
  readonly cells: Cells;
  /** Paths are in floats, so they start from a cell that is in sight. */
  private readonly home: Cell;
  private readonly batches: (Batch & { readonly outline: Outline })[] | undefined;

  constructor(
    private readonly pen: Pen,
    readonly map: TileMapDef,
    readonly placement: Placement,
  ) {
    this.cells = cellsNear(map, pen.camera.visibleFrom(placement));
    this.home = { x: this.cells.left, y: this.cells.bottom };
    const size = tileSizeOf(map);
    const isNear = Math.max(size.x, size.y) * pen.camera.scale >= leastTilePixels;
    const batches = isNear && countOf(this.cells) <= maxCells ? batchesIn(map, this.cells) : undefined;
    this.batches = batches?.map((batch) => ({ ...batch, outline: this.outlineOf(batch) }));
  }

  draw(pass: Pass, look: Look): void {
    const { pen, map, placement, cells, batches } = this;
    if (!batches) {
      const isNeeded = pass === "matter" || map.kinds.some((kind) => kind.shapes.some(isArea));
      if (isNeeded && countOf(cells) > 0) drawMosaic(pen, { map, placement, cells, look }, pass);
      return;
    }
    pen.paint(placeCell(map, placement, this.home), (brush) => {
      if (pass === "areas") {
        for (const { outline } of batches) brush.areas(outline);
        brush.shore(this.surface());
        return;
      }
      // The fills then hide all of these lines but what is outside the whole mass.
      const edge = { color: look.stroke, width: 2.4, dash: look.dash ?? [] };
      for (const { outline } of batches) brush.stroke(outline.solid, edge);
      for (const { outline, tile } of batches) paintKind(brush, outline, tintOf(look, map, tile));
    });
  }

  /** Some tiles, well apart, show which way their kind pushes. */
  drawCurrents(): void {
    const { pen, map, placement } = this;
    const size = tileSizeOf(map);
    const cellsApart = (metres: number): number => Math.ceil(markPixels / (metres * pen.camera.scale));
    const [across, up] = [cellsApart(size.x), cellsApart(size.y)];
    for (const { kind, runs } of this.batches ?? []) {
      const area = kind.shapes.find(hasCurrent);
      if (!area) continue;
      // Marks keep to a lattice, but for pools and streams that would fall between its lines.
      const markedRows = new Map<number, number>();
      for (const { x: start, y, length } of runs) {
        const first = length < across ? start + Math.floor(length / 2) : across * Math.ceil(start / across);
        for (let x = first; x < start + length; x += across) {
          const column = Math.round(x / across);
          if (y - (markedRows.get(column) ?? -Infinity) < up) continue;
          if (y % up !== 0 && kindAt(map, { x, y: up * Math.ceil(y / up) }) === kind) continue;
          markTileCurrent(pen, placeCell(map, placement, { x, y }), area);
          markedRows.set(column, y);
        }
      }
    }
  }

  /** Nothing, if the map is too far off to be drawn in its real shapes. */
  outlineTiles(look: Highlight): void {
    this.pen.paint(placeCell(this.map, this.placement, this.home), (brush) => {
      for (const { outline } of this.batches ?? []) brush.around(outline, look);
    });
  }

  private shiftTo({ x, y }: Cell): DOMMatrix2DInit {
    const corner = cornerOf(this.map, { x: x - this.home.x, y: y - this.home.y });
    return { e: corner.x, f: corner.y };
  }

  private outlineOf({ kind, stretched, runs }: Batch): Outline {
    const one = kindOutline(this.map, kind);
    const places = stretched
      ? runs.map((run) => ({ ...this.shiftTo(run), a: run.length }))
      : runs.flatMap(cellsOf).map((cell) => this.shiftTo(cell));
    const all: Outline = {};
    for (const layer of layers) {
      const path = one[layer];
      if (!path) continue;
      const joined = (all[layer] = new Path2D());
      for (const place of places) joined.addPath(path, place);
    }
    return all;
  }

  /** The tops of the water that has neither water nor ground above it. */
  private surface(): Path2D {
    const surface = new Path2D();
    const covers = (shape: ShapeDef): boolean =>
      shape.fluid !== undefined || !(shape.sensor || isArea(shape));
    for (const { kind, runs } of this.batches ?? []) {
      const water = kind.shapes.find((shape) => shape.fluid);
      if (!water) continue;
      const top = traceTop(water);
      for (const { x: start, y, length } of runs) {
        for (let x = start; x < start + length; x++) {
          if (!kindAt(this.map, { x, y: y + 1 })?.shapes.some(covers))
            surface.addPath(top, this.shiftTo({ x, y }));
        }
      }
    }
    return surface;
  }
}

/** The map's edge, or a cell's. */
export function frameTiles(
  pen: Pen,
  map: TileMapDef,
  placement: Placement,
  look: Highlight,
  cell?: Cell,
): void {
  const box = cell ? cellBox(map, cell) : mapBox(map);
  const corners = cornersOf(box).map((corner) => toWorld(placement, corner));
  pen.stroke([...corners, ...corners.slice(0, 1)], look.color, look.width, [...(look.dash ?? [])]);
}
