// A bundle's other world. No desync can be made to order, so a second scene stands in for the replica.
import assert from "node:assert/strict";
import { test } from "node:test";
import { theme } from "../../../../viewer/src/draw/theme.js";
import { Viewer } from "../browser.js";
import { listen } from "../programs.js";
import type { Place } from "./canvas.js";
import { box, hasColor, sceneFile, waitForColor, zoomTo } from "./canvas.js";

function world(isReplica: boolean): object {
  const kinds = [{ symbol: "#", shapes: [box(0.5, 0.5, { center: [0.5, 0.5] })] }];
  const rows = isReplica ? [".......#....", "##.#########"] : ["............", "############"];
  const fixed = (x: number, shape: object): object => ({ type: "static", position: [x, 4], shapes: [shape] });
  return {
    bodies: [
      { tile_map: { rows, kinds } },
      fixed(1, box(0.7, 0.5, { fluid: {} })),
      fixed(3, box(0.7, 0.5, { fluid: { flow: [Number(isReplica), 0] } })),
      fixed(5, box(0.7, 0.5, { one_way: isReplica })),
      { ...fixed(7, box(0.7, 0.5)), enabled: isReplica },
      { position: [isReplica ? 11 : 9, 4], character: {}, shapes: [box(0.4, 0.5)] },
    ],
  };
}

test("the replica's tiles, areas and bodies are outlined where they differ, and only there", async (t) => {
  const server = await listen(t, "view", await sceneFile(t, world(false)));
  const replica = await listen(t, "view", await sceneFile(t, world(true)));
  const { id } = (await (await fetch(`${replica.url}replay/opened`)).json()) as { id: string };
  await Viewer.visit(t, server.url, async (viewer) => {
    const { page } = viewer;
    await page.route(/\/replay\?/, async (route) => {
      await route.fulfill({ json: { ...((await (await route.fetch()).json()) as object), sides: 2 } });
    });
    await page.route(/\/replay\/frames\?.*side=1/, async (route) => {
      const query = new URL(route.request().url()).searchParams;
      query.set("side", "0");
      query.set("id", id);
      const frames = await fetch(`${replica.url}replay/frames?${query.toString()}`);
      await route.fulfill({ body: Buffer.from(await frames.arrayBuffer()) });
    });
    await page.reload();
    await viewer.shows(0);
    await waitForColor(viewer, [11, 4.5], theme.replica);
    const isMarked = (place: Place): Promise<boolean> => hasColor(viewer, place, theme.replica, 5);
    const tops = await Promise.all([1, 3, 5, 7].map((x) => isMarked([x, 4.5])));
    assert.deepEqual(tops, [false, true, true, true]);
    assert.deepEqual(
      [await isMarked([2.5, 0]), await isMarked([7.5, 2]), await isMarked([5.5, 0])],
      [true, true, false],
    );
    await zoomTo(viewer, [6, 1], 3);
    assert(await isMarked([2.5, 0.5]), "a cell that differs can be found from afar");
  });
});
