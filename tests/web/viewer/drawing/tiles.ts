// Tile maps, near and far.
import assert from "node:assert/strict";
import { test } from "node:test";
import { theme } from "../../../../viewer/src/draw/theme.js";
import { Viewer } from "../browser.js";
import { admin, listen, until } from "../programs.js";
import type { Place } from "./canvas.js";
import {
  box,
  hasColor,
  matches,
  nextDrawing,
  pixelsAround,
  sceneFile,
  waitForColor,
  zoomTo,
} from "./canvas.js";

const block = (fields: object = {}): object => box(0.5, 0.5, { center: [0.5, 0.5], ...fields });
const [rock, dirt] = theme.static.tints;
const kinds = [
  { symbol: "#", tag: "rock", shapes: [block()] },
  { symbol: "d", tag: "dirt", shapes: [block()] },
  { symbol: "~", shapes: [block({ fluid: {} })] },
  {
    symbol: "/",
    tag: "dirt",
    shapes: [
      {
        type: "polygon",
        vertices: [
          [0, 0],
          [1, 0],
          [1, 1],
        ],
      },
    ],
  },
  { symbol: "=", shapes: [box(0.5, 0.15, { center: [0.5, 0.85], one_way: true })] },
  { symbol: "o", shapes: [{ type: "circle", center: [0.5, 0.5], radius: 0.3, sensor: true }] },
];

/** Numbers below `limit`, the same for each seed. */
function seeded(seed: number): (limit: number) => number {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

test("a live map shows each kind's shapes and each edit, and a click finds the body in it first", async (t) => {
  const rows = ["..==..o.....", "............", ".../dd#~~~~#", "############"];
  const fish = { name: "fish", position: [9, 1.5], shapes: [box(0.4, 0.2)] };
  const world = { gravity: [0, 0], bodies: [{ name: "level", tile_map: { rows, kinds } }, fish] };
  const server = await listen(t, "serve", "--scene", await sceneFile(t, world), "--pacing", "stepped");
  await Viewer.visit(t, server.url, async (viewer) => {
    const is = (place: Place, color: string): Promise<boolean> => hasColor(viewer, place, color);
    await viewer.shows(0);
    assert(await is([0.5, 0.5], rock));
    assert(await is([4.5, 1.5], dirt));
    assert(await is([7.5, 1.5], theme.water));
    assert.deepEqual([await is([3.8, 1.2], dirt), await is([3.2, 1.8], dirt)], [true, false]);
    assert.deepEqual([await is([3, 4], theme.oneWay), await is([3, 3.7], theme.oneWay)], [true, false]);
    assert(await hasColor(viewer, [6.8, 3.5], theme.static.line, 5));
    assert.deepEqual(
      [await is([1.5, 1], theme.static.stroke), await is([1, 0.5], theme.static.stroke)],
      [true, false],
    );

    const edit = { op: "set_tiles", body: "level", x: 0, y: 0, width: 2, tile: 2 };
    await admin(server, "POST", "rooms/main/step?ticks=1", JSON.stringify(edit));
    await waitForColor(viewer, [1.5, 0.5], dirt);
    assert(await is([2.5, 0.5], rock));

    for (const name of ["fish", "level"]) {
      await viewer.clickAt(9, 1.5);
      await viewer.sees("#selection", name);
    }
    await viewer.clickAt(4.5, 1.5);
    await viewer.page.mouse.move(1, 1);
    await until("the cell is named", async () =>
      (await nextDrawing(viewer, "fillText")).includes("level [4, 1] · dirt"),
    );
    assert(await is([4.5, 1], theme.selection));
    await viewer.clickAt(9.5, 3.5);
    await viewer.page.locator("#inspector").waitFor({ state: "hidden" });
  });
});

// Tiles come in squares of `grain`, so that they can be told apart from afar.
for (const { seed, width, height, grain, angle, zooms } of [
  { seed: 1, width: 17, height: 9, grain: 1, angle: -2.2, zooms: [12, 60] },
  { seed: 4, width: 40, height: 24, grain: 8, angle: 1, zooms: [1, 3] },
  { seed: 2, width: 300, height: 200, grain: 1, angle: 0.5, zooms: [5, 30] },
  { seed: 3, width: 1000, height: 1000, grain: 25, angle: 0, zooms: [0.3, 1.5, 3.5, 4.5, 200] },
]) {
  test(`a moving map of ${width} by ${height} seeded tiles is true at each zoom`, async (t) => {
    const random = seeded(seed);
    const across = Math.ceil(width / grain);
    const squares = Array.from({ length: across * Math.ceil(height / grain) }, () => random(3));
    const tileAt = (x: number, y: number): number =>
      squares[Math.floor(y / grain) * across + Math.floor(x / grain)] ?? 0;
    const tiles = Array.from({ length: width * height }, (_, at) =>
      tileAt(at % width, Math.floor(at / width)),
    );
    const level = { name: "level", type: "kinematic", angle, velocity: [6, 0] };
    const world = { bodies: [{ ...level, tile_map: { width, height, tiles, kinds } }] };
    const server = await listen(t, "serve", "--scene", await sceneFile(t, world), "--pacing", "stepped");

    await Viewer.visit(t, server.url, async (viewer) => {
      let tick = 0;
      const middleOf = (square: number): Place => {
        const [x, y] = [grain * ((square % across) + 0.5), grain * (Math.floor(square / across) + 0.5)];
        const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
        return [tick / 10 + cos * x - sin * y, sin * x + cos * y];
      };
      const central = Math.floor(height / grain / 2) * across + Math.floor(across / 2);
      const sampled = [central, ...Array.from({ length: 400 }, () => random(squares.length))];
      await viewer.shows(0);
      for (const zoom of zooms) {
        await zoomTo(viewer, middleOf(central), zoom);
        const tile = (squares[central] = ((squares[central] ?? 0) + 1) % 3);
        const cell = { x: grain * (central % across), y: grain * Math.floor(central / across) };
        const edit = { op: "set_tiles", body: "level", ...cell, width: grain, height: grain, tile };
        await admin(server, "POST", "rooms/main/step?ticks=5", JSON.stringify(edit));
        await viewer.shows((tick += 5));
        const seen = await pixelsAround(viewer, sampled.map(middleOf), 0);
        assert(seen[0]?.length, "the edit is in sight");
        seen.forEach(([pixel], index) => {
          if (!pixel) return;
          const shown = 1 + theme.kinematic.tints.findIndex((tint) => matches(pixel, tint, 5));
          assert.equal(
            shown,
            squares[sampled[index] ?? 0],
            `square ${sampled[index]} at ${zoom}: ${pixel.join()}`,
          );
        });
        const bitmaps = (await nextDrawing(viewer, "drawImage")).length;
        if (zoom < 4) assert(bitmaps > 0 && bitmaps <= 50, `${bitmaps} bitmaps at ${zoom}`);
        if (zoom >= 30) assert.equal(bitmaps, 0);
      }
    });
  });
}
