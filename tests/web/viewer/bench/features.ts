import assert from "node:assert/strict";
import { test } from "node:test";
import { Viewer } from "../browser.js";
import { box, debug, steppedRoom } from "./scenes.js";

const fixed = (name: string, x: number, shape: object): object => ({
  name,
  type: "static",
  position: [x, 4],
  shapes: [{ ...box, ...shape }],
});
const tile = { type: "box", center: [0.5, 0.5], half_extents: [0.5, 0.5] };
const scene = {
  bodies: [
    {
      name: "level",
      tile_map: {
        rows: ["########"],
        kinds: [{ symbol: "#", tag: "rock", data: { hardness: 3 }, shapes: [tile] }],
      },
    },
    { name: "hero", position: [1, 1.4], character: { speed: 6, player: 1 }, shapes: [box] },
    { name: "chest", position: [6, 1.4], tag: "<b>loot</b>", data: { holds: "rubies" }, shapes: [box] },
    { name: "spare", position: [7, 4], enabled: false, shapes: [box] },
    fixed("ledge", 1, { one_way: true }),
    fixed("pond", 3, { fluid: { density: 2 } }),
    fixed("fan", 5, { force_area: { wind: [4, 0] } }),
  ],
  script: [
    { tick: 0, op: "join", player: 1, name: "ada", team: 2, role: "player" },
    { tick: 0, op: "set_value", key: "score", value: '{"ada":3}' },
    { tick: 0, op: "set_value", key: "mask", value: [0, 255] },
    { tick: 0, op: "create_body", name: "cart", owner: 1, position: [4, 1.4], shapes: [box] },
  ],
};

test("the census counts what is special about bodies, search finds it and the inspector shows it", async (t) => {
  await Viewer.visit(t, `${await debug(t, scene)}?tick=2`, async (viewer) => {
    const { page } = viewer;
    const finds = async (name: string, fields: RegExp): Promise<void> => {
      assert.deepEqual(await page.locator("#results .row .name").allTextContents(), [name]);
      await page.locator("#results .row").click();
      await viewer.sees("#fields", fields);
    };
    await viewer.shows(2);
    for (const [count, name, fields] of [
      ["1 character", "hero", /character\.playerada.*character\.speed6 m\/s/],
      ["1 tile map", "level", /8 × 1 tiles.*tagrock.*data\.hardness3/],
      ["1 one-way", "ledge", /one_waytrue/],
      ["1 fluid", "pond", /fluid\.density2/],
      ["1 force area", "fan", /force_area\.wind4, 0 m\/s/],
      ["1 disabled", "spare", /enabledfalse/],
    ] as const) {
      await page.locator("#census").getByText(count).click();
      await finds(name, fields);
    }
    for (const [query, name, fields] of [
      ["loot", "chest", /tag<b>loot<\/b>/],
      ["rubies", "chest", /data\.holdsrubies/],
      ["ada", "cart", /ownerada/],
    ] as const) {
      await page.getByLabel("Find").fill(query);
      await finds(name, fields);
    }
    await page.getByLabel("Find").fill("score");
    await viewer.sees("#results", /^Game state1score\{"ada":3\}$/);
    await viewer.sees("#game-state", /maskbytes 00 ffscore/);
    await viewer.sees("#players", /ada.*team 2/);

    await viewer.clickAt(2.5, 0.5);
    await viewer.sees("#fields", /cell2, 0.*tile\.tagrock/);
    await viewer.clickAt(3.5, 0.5);
    await page.waitForURL(/cell=3,0/);
    await page.reload();
    await viewer.sees("#fields", "cell3, 0");
  });
});

test("a body that is taken out for its cost says why, until it is brought back", async (t) => {
  const heap = (name: string): object => ({
    op: "create_body",
    name,
    owner: 1,
    shapes: Array<object>(60).fill(box),
  });
  const room = await steppedRoom(t, { max_work_per_player: 100_000, bodies: [fixed("ledge", 9, {})] });
  await Viewer.visit(t, room.url, async (viewer) => {
    await viewer.shows(0);
    await room.step(1, { op: "join", player: 1, name: "ada", role: "player" });
    await room.step(20, heap("heap"), heap("pile"));
    await viewer.sees("#taken-out", /ada · cost too much, mostly in/);
    const row = viewer.page.locator("#taken-out .row").first();
    const body = await row.locator(".name").textContent();
    await row.click();
    await viewer.sees("#selection", /disabledTaken out at tick \d+: it cost too much/);
    await room.step(1, { op: "set_body", body, enabled: true, shapes: [box], position: [20, 0] });
    await viewer.shows(22);
    await viewer.sees("#selection", /dynamic body · id [\d:]+$/);
  });
});
