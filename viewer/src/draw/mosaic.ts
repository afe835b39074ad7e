// A tile map from afar: bitmaps of a few texels a tile, so that the cost follows the screen's size.
import type { Cell, Point, TileMapDef } from "@pawl/client";
import type { Placement } from "../model/geometry.js";
import { clamp } from "../model/geometry.js";
import type { Cells } from "../model/tiles.js";
import { cornerOf, tileSizeOf } from "../model/tiles.js";
import type { Pass } from "./brush.js";
import { Brush } from "./brush.js";
import type { Pen } from "./pen.js";
import { contextOf } from "./pen.js";
import type { Look } from "./theme.js";
import { kindOutline, paintKind, tintOf } from "./tile_kinds.js";

const maxPatchTexels = 256;
const maxTexelsPerTile = 32;
/** In cells: a patch takes shapes from the next cell, which may reach one further. */
const margin = 2;

/** The texels that one tile colours, as offsets from its corner in a patch. */
interface Stamp {
  readonly offsets: readonly number[];
  readonly colors: readonly number[];
}

interface Patch {
  readonly canvas: HTMLCanvasElement;
  /** The tiles that it shows. A map's are edited in place, so only a comparison tells that it is stale. */
  readonly tiles: Uint16Array;
}

function blankCanvas(width: number, height: number): HTMLCanvasElement {
  return Object.assign(document.createElement("canvas"), { width, height });
}

/** One pass over one map, at one resolution. It keeps only the patches that it last drew. */
class Mosaic {
  private patches = new Map<number, Patch>();
  private readonly stamps: (Stamp | undefined)[] = [];
  private readonly stamping: CanvasRenderingContext2D;
  /** A patch's size in cells. */
  private readonly span: Cell;
  private readonly image: ImageData;

  constructor(
    private readonly map: TileMapDef,
    private readonly pass: Pass,
    readonly look: Look,
    readonly texels: Point,
  ) {
    this.stamping = contextOf(blankCanvas(3 * texels.x, 3 * texels.y), { willReadFrequently: true });
    const whole = Math.max((map.width + 2) * texels.x, (map.height + 2) * texels.y);
    const side = Math.min(2 ** Math.ceil(Math.log2(whole)), maxPatchTexels);
    this.span = { x: side / texels.x, y: side / texels.y };
    this.image = new ImageData(side + 2 * margin * texels.x, side + 2 * margin * texels.y);
  }

  draw({ context, camera }: Pen, cells: Cells): void {
    const { map, span } = this;
    const pixels = camera.scale * devicePixelRatio;
    // Patches meet on whole pixels, or their seams would show.
    const snappedCorner = (x: number, y: number): Point => {
      const corner = cornerOf(map, { x, y });
      return { x: Math.round(corner.x * pixels) / pixels, y: Math.round(corner.y * pixels) / pixels };
    };
    const drawn = new Map<number, Patch>();
    context.imageSmoothingQuality = "medium";
    // From one cell before the map, since shapes may hang over its edge.
    for (let y = cells.bottom - (cells.bottom % span.y) - 1; y <= cells.top; y += span.y) {
      for (let x = cells.left - (cells.left % span.x) - 1; x <= cells.right; x += span.x) {
        const key = y * (map.width + 2) + x;
        const patch = this.freshened(this.patches.get(key), { x, y });
        const [from, to] = [snappedCorner(x, y), snappedCorner(x + span.x, y + span.y)];
        context.drawImage(patch.canvas, from.x, from.y, to.x - from.x, to.y - from.y);
        drawn.set(key, patch);
      }
    }
    this.patches = drawn;
  }

  private freshened(known: Patch | undefined, corner: Cell): Patch {
    const { map, span, texels } = this;
    const patch = known ?? {
      canvas: blankCanvas(span.x * texels.x, span.y * texels.y),
      tiles: new Uint16Array((span.x + 2) * (span.y + 2)),
    };
    const [source, copy] = [map.tiles, patch.tiles];
    const [left, right] = [Math.max(corner.x - 1, 0), Math.min(corner.x + span.x + 1, map.width)];
    let changes = 0;
    for (let y = Math.max(corner.y - 1, 0); y < Math.min(corner.y + span.y + 1, map.height); y++) {
      const [from, to] = [y * map.width, (y - corner.y + 1) * (span.x + 2) - corner.x + 1];
      for (let x = left; x < right; x++) {
        const tile = source[from + x] ?? 0;
        if (copy[to + x] === tile) continue;
        copy[to + x] = tile;
        changes++;
      }
    }
    if (changes > 0) this.repaint(patch);
    return patch;
  }

  private repaint({ canvas, tiles }: Patch): void {
    const { image, span, texels, stamps } = this;
    const colorsOut = new Uint32Array(image.data.buffer).fill(0);
    const { width } = image;
    for (let y = 0, cell = 0; y < span.y + 2; y++) {
      for (let x = 0; x < span.x + 2; x++) {
        const tile = tiles[cell++];
        if (!tile) continue;
        const { offsets, colors } = (stamps[tile] ??= this.stampOf(tile));
        const start = y * texels.y * width + x * texels.x;
        for (let index = 0; index < offsets.length; index++) {
          const at = start + (offsets[index] ?? 0);
          // Alpha is the top byte, so the more opaque of two tiles wins.
          colorsOut[at] = Math.max(colorsOut[at] ?? 0, colors[index] ?? 0);
        }
      }
    }
    contextOf(canvas).putImageData(image, -margin * texels.x, -margin * texels.y);
  }

  private stampOf(tile: number): Stamp {
    const { map, stamping, texels } = this;
    const { width, height } = stamping.canvas;
    const size = tileSizeOf(map);
    const kind = map.kinds[tile - 1];
    const outline = kind ? kindOutline(map, kind) : {};
    stamping.resetTransform();
    stamping.clearRect(0, 0, width, height);
    stamping.setTransform(texels.x / size.x, 0, 0, texels.y / size.y, texels.x, texels.y);
    // Lines are kept well inside a tile's size, or they would spill into its neighbours.
    const pixel = Math.min(size.x / Math.max(texels.x, 6), size.y / Math.max(texels.y, 6));
    const brush = new Brush(stamping, pixel);
    if (this.pass === "areas") brush.areas(outline);
    else paintKind(brush, outline, tintOf(this.look, map, tile));
    const stamp = { offsets: new Array<number>(), colors: new Array<number>() };
    new Uint32Array(stamping.getImageData(0, 0, width, height).data.buffer).forEach((color, at) => {
      if (color === 0) return;
      stamp.offsets.push(Math.floor(at / width) * this.image.width + (at % width));
      stamp.colors.push(color);
    });
    return stamp;
  }
}

const mosaics = new WeakMap<TileMapDef["tiles"], Partial<Record<Pass, Mosaic>>>();

export function drawMosaic(
  pen: Pen,
  { map, placement, cells, look }: { map: TileMapDef; placement: Placement; cells: Cells; look: Look },
  pass: Pass,
): void {
  const { camera } = pen;
  const size = tileSizeOf(map);
  const texelsFor = (metres: number): number =>
    clamp(2 ** Math.round(Math.log2(metres * camera.scale)), 1, maxTexelsPerTile);
  const texels = { x: texelsFor(size.x), y: texelsFor(size.y) };
  const passes = mosaics.get(map.tiles) ?? {};
  mosaics.set(map.tiles, passes);
  const known = passes[pass];
  const fits = known?.look === look && known.texels.x === texels.x && known.texels.y === texels.y;
  const mosaic = (passes[pass] = fits ? known : new Mosaic(map, pass, look, texels));
  const { x, y } = camera.toScreen(placement.position);
  const snap = (pixels: number): number => Math.round(pixels * devicePixelRatio) / devicePixelRatio;
  pen.inFrame({ position: camera.toWorld({ x: snap(x), y: snap(y) }), angle: placement.angle }, () => {
    mosaic.draw(pen, cells);
  });
}
