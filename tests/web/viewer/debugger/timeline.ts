// The strip of ticks, under a mouse, keys and fingers.
import assert from "node:assert/strict";
import { test } from "node:test";
import { theme } from "../../../../viewer/src/draw/theme.js";
import { phone, Viewer } from "../browser.js";
import { listen, until } from "../programs.js";
import { goTo, press, sceneWith } from "./recordings.js";

const script = [500, 501, 502, 700].map((tick) => ({ tick: tick - 1, op: "signal", name: "bell" }));
/** Past the lanes' names, which have the colours of their marks. */
const stripLeft = 78;

async function marks(viewer: Viewer): Promise<number[]> {
  await viewer.page.evaluate(() => new Promise(requestAnimationFrame));
  return (await viewer.columnsOf("#timeline", theme.accent)).filter((x) => x > stripLeft);
}

async function stripOf(viewer: Viewer) {
  const box = await viewer.page.locator("#timeline").boundingBox();
  assert(box);
  return box;
}

test("a click on a zoomed timeline lands where it was aimed, and keys visit every mark", async (t) => {
  const { url } = await listen(t, "view", await sceneWith(t, { script }), "--ticks", "1000");
  await Viewer.visit(t, url, async (viewer) => {
    const { mouse } = viewer.page;
    await viewer.shows(0);
    const { x, y } = await stripOf(viewer);
    const whole = await marks(viewer);
    await mouse.move(x + (whole.at(-1) ?? 0), y + 27);
    await until("only the last mark is in view", async () => {
      await mouse.wheel(0, -300);
      const columns = await marks(viewer);
      return (columns.at(-1) ?? 0) - (columns[0] ?? 0) < 5;
    });
    const [aimed = 0] = await marks(viewer);
    await mouse.move(x + aimed, y + 27);
    await mouse.down();
    await mouse.move(x + aimed + 1, y + 27);
    await mouse.up();
    await viewer.shows(700);
    await press(viewer, "ArrowLeft", 699);
    assert(Math.abs(((await marks(viewer)).at(-1) ?? 0) - aimed) <= 3);

    await goTo(viewer, 0);
    for (const tick of [500, 501, 502, 700]) await press(viewer, "]", tick);
    for (const tick of [502, 501, 500]) await press(viewer, "[", tick);
    await press(viewer, "}", 700);
    await press(viewer, "{", 500);
  });
});

test("on a phone, a pinch zooms the timeline and a tap near a mark goes to it", async (t) => {
  const { url } = await listen(t, "view", await sceneWith(t, { script }), "--ticks", "1000");
  await Viewer.visit(
    t,
    url,
    async (viewer) => {
      const { page } = viewer;
      const device = await page.context().newCDPSession(page);
      await viewer.shows(0);
      const { x, y, width } = await stripOf(viewer);
      assert(width > 340 && x + width <= 375);
      const touch = (type: "touchStart" | "touchMove" | "touchEnd", ...columns: number[]) =>
        device.send("Input.dispatchTouchEvent", {
          type,
          touchPoints: columns.map((column, id) => ({ x: x + column, y: y + 28, id })),
        });
      const before = await marks(viewer);
      const [near = 0, far = 0] = [before[0], before.at(-1)];
      await touch("touchStart", near, far);
      await touch("touchMove", near - 40, far + 40);
      await touch("touchEnd");
      await until("it has zoomed", async () => ((await marks(viewer)).at(-1) ?? 0) > far + 30);
      assert.equal(await page.locator("#timeline").getAttribute("aria-valuenow"), "0");
      await touch("touchStart", ((await marks(viewer)).at(-1) ?? 0) + 7);
      await touch("touchEnd");
      await viewer.shows(700);
    },
    phone(375, 700),
  );
});
