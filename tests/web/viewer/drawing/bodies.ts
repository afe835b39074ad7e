// Characters, one-way shapes, areas, disabled bodies and tags.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { TestContext } from "node:test";
import { theme } from "../../../../viewer/src/draw/theme.js";
import { Viewer } from "../browser.js";
import { admin, listen, until } from "../programs.js";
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

const capsule = { type: "capsule", a: [0, -0.5], b: [0, 0.5], radius: 0.5 };
const scene = {
  gravity: [0, 0],
  bodies: [
    { name: "hero", position: [-7, 3], character: { player: 7 }, shapes: [capsule] },
    { name: "statue", position: [-5, 3], character: { player: 8, enabled: false }, shapes: [capsule] },
    { name: "ledge", type: "static", position: [-2, 3], shapes: [box(1, 0.4, { one_way: true })] },
    {
      name: "lid",
      type: "static",
      position: [1, 3],
      angle: Math.PI,
      shapes: [box(1, 0.4, { one_way: true })],
    },
    { name: "spare", position: [4, 3], enabled: false, shapes: [box(0.7, 0.7)] },
    { name: "chest", tag: "loot", position: [7, 3], shapes: [box(0.9, 0.7)] },
    { name: "key", tag: "too long for it", position: [7, 1], shapes: [box(0.3, 0.3)] },
    { name: "pond", type: "static", position: [-6, -1], shapes: [box(1.5, 1, { fluid: {} })] },
    { type: "static", position: [7.5, -1], shapes: [box(0.4, 0.4), box(0.9, 0.9, { fluid: {} })] },
    { name: "log", position: [-6, -2], shapes: [box(2, 0.7)] },
    { name: "river", type: "static", position: [-1, -1], shapes: [box(2, 1, { fluid: { flow: [2, 0] } })] },
    { name: "fan", type: "static", position: [4, -1], shapes: [box(2, 1, { force_area: { wind: [0, 3] } })] },
    ...Array.from({ length: 7 }, (_, index) => ({
      tag: "brick",
      position: [2 * index - 6, -4],
      shapes: [box(0.9, 0.4)],
    })),
  ],
};

async function open(t: TestContext, world: object, visit: (viewer: Viewer) => Promise<void>): Promise<void> {
  await Viewer.visit(t, (await listen(t, "view", await sceneFile(t, world))).url, async (viewer) => {
    await viewer.shows(0);
    await visit(viewer);
  });
}

test("each sort of body and area has its own look, and the key lists it", async (t) => {
  await open(t, scene, async (viewer) => {
    assert(await hasColor(viewer, [-7, 3], theme.character.fill));
    assert(await hasColor(viewer, [-5, 3], theme.dynamic.fill));
    assert(await hasColor(viewer, [4, 3], theme.disabled.fill));

    const holds = (x: number, y: number): Promise<boolean> => hasColor(viewer, [x, y], theme.oneWay);
    assert.deepEqual([await holds(-2, 3.4), await holds(-2, 2.6), await holds(-3, 3)], [true, false, false]);
    assert.deepEqual([await holds(1, 3.4), await holds(1, 2.6)], [false, true]);

    const [[wet = []] = [], [dry = []] = []] = await pixelsAround(
      viewer,
      [
        [-6.3, -1.7],
        [-6.3, -2.3],
      ],
      0,
    );
    assert(matches(dry, theme.dynamic.fill));
    assert((wet[2] ?? 0) > (dry[2] ?? 0) + 20 && (wet[3] ?? 0) > 200, "the log shows through the water");

    assert(await hasColor(viewer, [7.5, -1], theme.static.fill), "water does not cover its own body");
    assert(await hasColor(viewer, [8.15, -1], theme.water));

    const hasMarks = async (x: number): Promise<boolean> => {
      const [pixels = []] = await pixelsAround(viewer, [[x, -0.65]], 14);
      const [more = []] = await pixelsAround(viewer, [[x + 0.5, -0.65]], 14);
      return [...pixels, ...more].some(([, green = 0, , alpha = 0]) => green > 185 && alpha > 100);
    };
    assert.deepEqual([await hasMarks(-6.3), await hasMarks(-1), await hasMarks(4)], [false, true, true]);

    for (const entry of ["character", "one-way", "water", "force area", "tiles", "disabled", "taken out"]) {
      assert((await viewer.text("#key")).includes(entry), entry);
    }
  });
});

test("players and tags are written where there is room, and a few of each", async (t) => {
  await open(t, scene, async (viewer) => {
    const words = async (): Promise<string[]> =>
      (await nextDrawing(viewer, "fillText")).filter((text) => !/^\d/.test(text)).sort();
    assert.deepEqual(await words(), ["brick", "brick", "brick", "brick", "loot", "player 7"]);
    await viewer.pointAt(7, 1);
    await until("the pointer shows the tag", async () => (await words()).includes("key · too long for it"));
    await zoomTo(viewer, [0, 1], 1);
    assert.deepEqual(await words(), []);
  });
});

test("a click reaches a body before the water that it is in, even if the body is the larger", async (t) => {
  await open(t, scene, async (viewer) => {
    for (const name of ["log", "pond", "log"]) {
      await viewer.clickAt(-6, -1.7);
      await viewer.sees("#selection", name);
    }
    await viewer.clickAt(4, -1);
    await viewer.sees("#selection", "fan");
  });
});

test("a live room shows a body that a budget took out, until it is enabled", async (t) => {
  const world = {
    gravity: [0, 0],
    max_work_per_player: 5000,
    bodies: [{ name: "spare", position: [0, 0], enabled: false, shapes: [box(4, 0.5)] }],
  };
  const server = await listen(t, "serve", "--scene", await sceneFile(t, world), "--pacing", "stepped");
  await Viewer.visit(t, server.url, async (viewer) => {
    await viewer.shows(0);
    const shapes = Array.from({ length: 100 }, () => box(0.6, 0.6));
    const heap = {
      op: "create_body",
      name: "heap",
      owner: 1,
      position: [0, 1.3],
      velocity: [0.01, 0],
      shapes,
    };
    await admin(server, "POST", "rooms/main/step?ticks=1", '{"op": "join", "player": 1, "name": "ann"}');
    await admin(server, "POST", "rooms/main/step?ticks=20", JSON.stringify(heap));
    await waitForColor(viewer, [0, 1.3], theme.takenOut.fill);
    assert((await nextDrawing(viewer, "fillText")).some((text) => text.startsWith("taken out: ")));
    assert(await hasColor(viewer, [3, 0], theme.disabled.fill));
    const mend = { op: "set_body", body: "heap", enabled: true, shapes: [box(0.6, 0.6)] };
    await admin(server, "POST", "rooms/main/step?ticks=1", JSON.stringify(mend));
    await waitForColor(viewer, [0, 1.3], theme.dynamic.fill);
  });
});
