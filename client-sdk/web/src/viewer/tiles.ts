// Keeps the `tiles` of maps, which come as runs after a map's definition and then change by edits.
import { PawlError } from "../error.js";
import type { BodyDef, Definitions, SetTiles, TileMapDef, TileRuns } from "../wire/types.gen.js";
import type { Id } from "../wire/values.js";

const mostTiles = 4_194_304;

function requireFit(fits: boolean): asserts fits {
  if (!fits) throw new PawlError("corrupt", "the server sent tiles that do not fit their map");
}

function fillRun(map: TileMapDef, first: number, count: number, tile: number): void {
  requireFit(first + count <= map.tiles.length && tile <= map.kinds.length);
  map.tiles.fill(tile, first, first + count);
}

function applyRuns(map: TileMapDef, { first, runs }: TileRuns): void {
  let at = 0;
  const take = (): number => {
    for (let number = 0, shift = 0; ; shift += 7) {
      const byte = runs[at++];
      requireFit(byte !== undefined && shift < 28);
      number |= (byte & 0x7f) << shift;
      if (byte < 0x80) return number;
    }
  };
  for (let next = first; at < runs.length; ) {
    const count = take();
    fillRun(map, next, count, take());
    next += count;
  }
}

function applyEdit(map: TileMapDef, { x, y, width, height, tile }: SetTiles): void {
  requireFit(x + width <= map.width && y + height <= map.height && width > 0);
  for (let row = y; row < y + height; row++) fillRun(map, row * map.width + x, width, tile);
}

/** Call it before the message's bodies replace those that are known. */
export function inheritTiles(known: Map<Id, BodyDef>, definitions: Definitions): void {
  for (const { id, tileMap } of definitions.bodies) {
    if (!tileMap) continue;
    const count = tileMap.width * tileMap.height;
    requireFit(count <= mostTiles);
    const kept = known.get(id)?.tileMap?.tiles;
    tileMap.tiles = kept?.length === count ? kept : new Array<number>(count).fill(0);
  }
}

/** Call it after that. Returns the bodies that were edited. */
export function applyTiles(known: Map<Id, BodyDef>, definitions: Definitions): Set<Id> {
  const mapOf = (body: Id): TileMapDef => {
    const map = known.get(body)?.tileMap;
    requireFit(map !== undefined);
    return map;
  };
  for (const runs of definitions.tileRuns ?? []) applyRuns(mapOf(runs.body), runs);
  for (const edit of definitions.tileEdits ?? []) applyEdit(mapOf(edit.body), edit);
  return new Set([...(definitions.tileRuns ?? []), ...(definitions.tileEdits ?? [])].map(({ body }) => body));
}
