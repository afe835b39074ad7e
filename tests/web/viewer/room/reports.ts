// What the room tells a page beside the picture: its past, its players and its rules' errors.
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { Client } from "../../../../client-sdk/web/src/index.js";
import { Viewer } from "../browser.js";
import { admin, listen, scene, scratchFolder, serveAgain, until } from "../programs.js";
import { step } from "./steps.js";

const ball = [{ type: "circle", radius: 0.2 }];

/** Each holds until `overload` makes its ball heavy. */
function weakJoints(from: number, to: number): object[] {
  return Array.from({ length: to - from }, (_, index) => from + index).flatMap((each) => [
    { op: "create_body", name: `ball${each}`, position: [each, 20], mass: 1, shapes: ball },
    {
      op: "create_joint",
      name: `pin${each}`,
      type: "revolute",
      body_b: `ball${each}`,
      anchor: [each, 20],
      break_force: 50,
    },
  ]);
}

const overload = (from: number, to: number): object[] =>
  Array.from({ length: to - from }, (_, index) => ({
    op: "set_body",
    body: `ball${from + index}`,
    mass: 100,
  }));

test("breaks outlast a reload with their limits and their true count, and a restart says from when", async (t) => {
  const flags = ["--scene", scene, "--pacing", "stepped", "--data", await scratchFolder(t)];
  const server = await listen(t, "serve", ...flags);
  await step(server, 2, ...weakJoints(0, 202));
  await step(server, 2, ...overload(0, 1));
  await Viewer.visit(t, server.url, async (viewer) => {
    await viewer.sees("#breaks", /pin0.*50(\.0)? N/);
    await step(server, 2, ...overload(1, 201));
    const tick = await step(server, 2, ...overload(201, 202));
    await viewer.shows(tick);
    await viewer.sees("#breaks h2", "202");
    await viewer.page.reload();
    await viewer.sees("#breaks h2", "202");
    await viewer.sees("#breaks", "pin201");
    assert.equal(await viewer.text("#breaks-note"), "");

    await server.stop();
    await serveAgain(t, server, ...flags);
    await viewer.sees("#breaks-note", `known from tick ${tick}`);
    await viewer.page.locator("#breaks").waitFor({ state: "hidden" });
  });
});

test("a joint that is weakened or made in the tick of its break is listed with that limit", async (t) => {
  const server = await listen(t, "serve", "--scene", scene, "--pacing", "stepped");
  await Viewer.visit(t, server.url, async (viewer) => {
    await viewer.shows(await step(server, 5));
    await step(server, 1, { op: "set_joint", joint: "fan_axle", break_force: 3 });
    await viewer.sees("#breaks .row", /fan_axle.*\b3(\.00)? N/);
    await step(server, 1, ...weakJoints(0, 1), ...overload(0, 1));
    await viewer.sees("#breaks .row", /pin0.*\b50(\.0)? N/);
  });
});

test("a page that joins late draws a switch as one that saw it go on", async (t) => {
  const server = await listen(t, "serve", "--pacing", "stepped");
  const plate = { op: "create_body", name: "plate", type: "static", shapes: ball };
  await step(server, 1, plate, { op: "create_part", name: "key", type: "switch", body: "plate" });
  await Viewer.visit(t, server.url, async (viewer) => {
    await viewer.shows(1);
    const off = await viewer.drawing();
    await step(server, 1, { op: "press_switch", part: "key", pressed: true });
    await viewer.shows(2);
    const on = await viewer.drawing();
    assert.notEqual(on, off);
    await viewer.page.reload();
    await until("it is drawn as on", async () => (await viewer.drawing()) === on);
  });
});

test("it shows a player's input and cost, and the body that was taken out for it", async (t) => {
  const server = await listen(t, "serve", "--scene", scene);
  const ada = new Client(server.address, { feed: "none", player: "ada", role: "player", team: 2 });
  t.after(() => {
    ada.close();
  });
  await ada.ready();
  ada.setControl(1, -0.5);
  ada.setButton(3, true);
  ada.setAim({ x: 4, y: 2 });
  await Viewer.visit(t, server.url, async (viewer) => {
    await viewer.sees("#players", /ada.*team 2.*control 1: −0.5 · button 3 · aim 4, 2/);
    const shapes = Array.from({ length: 8 }, () => ({ type: "circle", radius: 0.5 }) as const);
    const settings = { position: { x: 2, y: 9 }, gravityScale: 0, spin: 5 };
    assert.equal(
      (await ada.submit([{ op: "create_body", name: "heap", settings, shapes }])).outcome.code,
      "none",
    );
    await viewer.sees("#players-note", /cost [1-9][\d,]* a tick.*budget of 10,000,000/);

    await viewer.sees("#players", /costs [1-9][\d,]* of 10,000,000/);

    await admin(server, "POST", "rooms/main/pause");
    await step(server, 1, { op: "join", player: 9, name: "bot" });
    await viewer.sees("#players", /ada.*costs [1-9][\d,]* of .*bot.*costs 0 of /);
    await step(server, 1, { op: "set_world", max_work_per_player: 100 });
    await viewer.sees("#players", /costs [\d,]+ of 100 /);
    await step(server, 30);
    await viewer.page.goto(`${server.url}?select=heap`);
    await viewer.sees("#inspector", "Taken out at tick");
  });
});

test("an error in the rules shows with its file and line, and outlasts a resume and a reload", async (t) => {
  const rules = join(await scratchFolder(t), "game.lua");
  await writeFile(
    rules,
    `return {before_step = function(game)\n if #game:messages() > 0 then error("<b>no</b>") end\nend}`,
  );
  const server = await listen(t, "serve", "--scene", scene, "--rules", rules);
  const error = /game\.lua:2: <b>no<\/b>/;
  await Viewer.visit(t, server.url, async (viewer) => {
    await viewer.sees("#state", "live");
    await admin(server, "POST", "rooms/main/commands", '{"op": "post_message"}');
    await viewer.sees("#banner", error);
    await viewer.page.getByLabel("Resume the room").click();
    await viewer.page.locator("#banner").waitFor({ state: "hidden" });
    await viewer.page.reload();
    await viewer.sees("#rules-errors", error);
  });
});
