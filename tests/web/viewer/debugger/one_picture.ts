// What a tick shows does not depend on how one got there.
import assert from "node:assert/strict";
import { test } from "node:test";
import { loadColor, theme } from "../../../../viewer/src/draw/theme.js";
import { Viewer } from "../browser.js";
import { admin, listen, until } from "../programs.js";
import { goTo, journalOf, press, sceneWith, snap, view } from "./recordings.js";

async function looks(viewer: Viewer): Promise<string> {
  const plot = await viewer.page.locator("#plot").evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  const panels = ["#breaks", "#rule-events", "#inspector", "#joints", "#commands"].map((id) =>
    viewer.text(id),
  );
  return [...(await Promise.all(panels)), plot, await viewer.drawing()].join("\n");
}

/** What `look` gives once nothing is being fetched, and the panels have caught up. */
async function settled(viewer: Viewer, look: () => Promise<string>): Promise<string> {
  await viewer.page.locator('#timeline[aria-busy="false"]').waitFor();
  let seen = "";
  await until("it stands still", async () => seen === (seen = await look()));
  return seen;
}

/** The page is at `tick`. It must come to look the same by a step back, by steps on, and from afar. */
async function comparePaths(viewer: Viewer, tick: number, last: number): Promise<void> {
  // Zooming stops the camera from following the bodies.
  await viewer.page.keyboard.press("-");
  const first = await settled(viewer, () => looks(viewer));
  const same = (path: string) => until(`${path} gives the same`, async () => (await looks(viewer)) === first);
  await press(viewer, "ArrowRight", tick + 1);
  await press(viewer, "ArrowLeft", tick);
  await same("a step back");
  await press(viewer, "Home", 0);
  await goTo(viewer, tick - 1);
  await press(viewer, "ArrowRight", tick);
  await same("running on from the start");
  await press(viewer, "End", last);
  assert.notEqual(await looks(viewer), first);
  await goTo(viewer, tick);
  await same("a jump back");
}

test("a break, its plot and a signal show the same along every path, however long ago", async (t) => {
  const script = [
    { tick: 10, op: "signal", name: "bell" },
    { tick: 50, ...snap },
  ];
  const { url } = await view(t, await journalOf(t, await sceneWith(t, { script }), 900));
  await Viewer.visit(t, `${url}?tick=85`, async (viewer) => {
    await viewer.sees("#breaks", /tether.*4\.01 kN.*1(\.00)? kN/);
    await until("it is marked", async () => (await viewer.columnsOf("#world", theme.danger)).length > 0);
    await viewer.sees("#rule-events", "bell");
    await comparePaths(viewer, 85, 900);

    await viewer.page.goto(`${url}?tick=52&select=tether`);
    await viewer.sees("#inspector", "break_force");
    const plot = () =>
      viewer.page.locator("#plot").evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
    const soonAfter = await settled(viewer, plot);
    assert((await viewer.columnsOf("#plot", loadColor(1))).length > 50);
    await viewer.page.goto(`${url}?tick=899&select=tether`);
    await until("the plot is the one that led to the break", async () => (await plot()) === soonAfter);

    await goTo(viewer, 50);
    await until("it has yet to break", async () => (await viewer.text("#breaks")) === "");
  });
});

test("a switch that is on shows as on along every path", async (t) => {
  const { url } = await listen(t, "view", "examples/scenes/clockwork.json", "--ticks", "200");
  await Viewer.visit(t, `${url}?tick=170`, async (viewer) => {
    await viewer.shows(170);
    await comparePaths(viewer, 170, 200);
  });
});

test("breaks are counted across keyframes, on both sides of the 200 that are listed", async (t) => {
  const weights = [...Array(210).keys()];
  const shapes = [{ type: "circle", radius: 0.1 }];
  const file = await sceneWith(t, {
    bodies: weights.map((i) => ({ name: `w${i}`, position: [i, 0], mass: 1, shapes })),
    joints: weights.map((i) => ({
      name: `j${i}`,
      type: "weld",
      body_b: `w${i}`,
      anchor: [i, 0],
      break_force: 500,
    })),
    parts: [],
    script: weights.map((i) => ({ ...snap, tick: i, body: `w${i}` })),
  });
  const viewing = await listen(t, "view", await journalOf(t, file, 300));
  for (const tick of [300, 0, 30, 31, 199, 200, 201]) {
    const { breaks } = await admin<{ breaks: { total: number; latest: { name: string }[] } }>(
      viewing,
      "GET",
      `replay/moment?tick=${tick}`,
    );
    const broken = weights.slice(0, tick).map((i) => `j${i}`);
    assert.deepEqual(
      [breaks.total, breaks.latest.map(({ name }) => name)],
      [broken.length, broken.slice(-200)],
    );
  }
});
