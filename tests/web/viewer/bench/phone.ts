import assert from "node:assert/strict";
import { test } from "node:test";
import { phone, Viewer } from "../browser.js";
import { debug, steppedRoom, weights } from "./scenes.js";

const scene = weights(8, () => 5);

async function checkLayout({ page }: Viewer): Promise<void> {
  const faults = await page.evaluate(() => {
    const shown = (selector: string): [string, DOMRect][] =>
      [...document.querySelectorAll(selector)]
        .filter((each) => each.checkVisibility())
        .map((each) => [each.outerHTML.slice(0, 80), each.getBoundingClientRect()]);
    const world = shown("#world")[0]?.[1] ?? new DOMRect();
    const covers = ({ left, right, top, bottom }: DOMRect): boolean =>
      left < world.right && right > world.left && top < world.bottom - 1 && bottom > world.top + 1;
    const targets = shown("button, a, input, select, summary");
    return {
      small: targets.filter(([, { width, height }]) => width < 44 || height < 44),
      offScreen: targets.filter(([, { left, right }]) => left < 0 || right > screen.width),
      covering: shown("#toast, #notice, #hint, #banner").filter(([, box]) => covers(box)),
      cramped: world.height < 150,
    };
  });
  assert.deepEqual(faults, { small: [], offScreen: [], covering: [], cramped: false });
}

for (const [width, height] of [
  [360, 640],
  [667, 375],
] as const) {
  test(`on a phone of ${width} by ${height}, targets suit a finger and no message covers the world`, async (t) => {
    const room = await steppedRoom(t, scene);
    const query = "?tick=5&select=weight0&cell=bad";
    const visit = async (viewer: Viewer): Promise<void> => {
      const { page } = viewer;
      const check = async (): Promise<void> => {
        await viewer.wasTold("cell=bad");
        await viewer.sees("#breaks", "Show 2 more");
        // It comes last, and moves what is under it.
        await page.locator("#plot").waitFor();
        await checkLayout(viewer);
        await page.locator("#breaks .row").first().tap();
        await viewer.sees("#fields", /force at the break[\d.]+ N/);
        await checkLayout(viewer);
      };
      await viewer.shows(0);
      await room.step(5);
      await check();
      await page.goto((await debug(t, scene)) + query);
      await check();
    };
    await Viewer.visit(t, room.url + query, visit, phone(width, height));
  });
}
