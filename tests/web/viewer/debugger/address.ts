// The address follows the debugger, and the debugger the address.
import assert from "node:assert/strict";
import { cp, mkdir } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { Viewer } from "../browser.js";
import { journalOf, press, sceneWith, snap, view } from "./recordings.js";

test("the address keeps the tick and the bundle, and a bad one gets a message", async (t) => {
  const journal = await journalOf(t, await sceneWith(t, { script: [{ tick: 50, ...snap }] }), 90);
  await mkdir(join(journal, "desyncs"));
  await cp("tests/golden/bundles/inputs.desync", join(journal, "desyncs", "1-tick-6.desync"));
  const { url } = await view(t, journal);
  await Viewer.visit(t, url, async (viewer) => {
    const { page } = viewer;
    await viewer.shows(0);
    await press(viewer, "End", 90);
    await page.waitForURL(/\?tick=90$/);
    await page.reload();
    await viewer.shows(90);

    await page.getByRole("link", { name: "Compare" }).click();
    await viewer.shows(6);
    await press(viewer, "ArrowRight", 7);
    await page.waitForURL(/tick=7/);
    assert.match(page.url(), /bundle=1/);
    await page.goBack();
    await viewer.shows(90);
    await page.goForward();
    await viewer.shows(7);
    await viewer.sees("#state", "desync bundle");

    await page.goto(`${url}?tick=51&select=tether`);
    await viewer.sees("#selection", /tether.*broke/is);

    for (const [query, message, tick] of [
      ["tick=soon", /tick=soon.*whole number/, 0],
      ["tick=91", /tick=91.*ticks 0 to 90/, 90],
      ["bundle=2&tick=3", /bundle=2.*1 desync bundle/, 3],
    ] as const) {
      await page.goto(`${url}?${query}`);
      await viewer.wasTold(message);
      await viewer.shows(tick);
      await page.waitForURL(`${url}?tick=${tick}`);
    }
  });
});
