// Players' input and cost, bodies that were taken out, and errors in the rules.
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { Viewer } from "../browser.js";
import { admin, listen, scene, scratchFolder } from "../programs.js";
import { goTo, journalOf, press, sceneWith, view } from "./recordings.js";

test("a tick shows each player's input and cost, and marks a body that cost too much", async (t) => {
  const shapes = Array<object>(1100).fill({ type: "circle", radius: 0.5 });
  const script = [
    { tick: 0, op: "join", player: 1, name: "<i>ada</i>" },
    { tick: 10, sender: 1, op: "set_input", buttons: 5, aim: [3, 4] },
    { tick: 10, sender: 1, op: "set_control", channel: 1, value: -1 },
    { tick: 20, sender: 1, op: "set_input", buttons: 0 },
    { tick: 40, sender: 1, op: "create_body", name: "heap", position: [20, 5], shapes },
  ];
  const { url } = await view(t, await journalOf(t, await sceneWith(t, { script }), 70));
  await Viewer.visit(t, `${url}?tick=20`, async (viewer) => {
    await viewer.sees(
      "#players",
      /<i>ada<\/i>.*control 1: −1 · buttons 0, 2 · aim 3, 4.*costs 0 of 10,000,000/,
    );
    await press(viewer, "ArrowRight", 21);
    await viewer.sees("#players", /control 1: −1 · aim 3, 4/);
    await goTo(viewer, 41);
    await viewer.sees("#players", /costs [1-9][\d,]{4,} of/);
    await viewer.page.goto(`${url}?tick=70&select=heap`);
    await viewer.sees("#inspector", /heap.*Taken out at tick 41/s);
    const { disabled } = await admin<{ disabled: number[][] }>({ url, address: "" }, "GET", "replay");
    assert.deepEqual(disabled, [[41, 41]]);
  });
});

test("an error in the rules is found at its tick", async (t) => {
  const data = await scratchFolder(t);
  const rules = join(data, "game.lua");
  await writeFile(
    rules,
    'return {before_step = function(game)\n  if game.tick == 12 then error("no more") end\nend}',
  );
  const server = await listen(
    t,
    "serve",
    "--scene",
    scene,
    "--rules",
    rules,
    "--data",
    data,
    "--pacing",
    "stepped",
  );
  await admin(server, "POST", "rooms/main/step?ticks=13").catch(() => undefined);
  await server.stop();
  await Viewer.visit(t, (await view(t, join(data, "main"))).url, async (viewer) => {
    await viewer.sees("#rules-errors", /tick 13.*game\.lua:2.*no more/);
    await press(viewer, "]", 13);
  });
});
