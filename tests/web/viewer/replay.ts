// The page on `pawl view`.
import assert from "node:assert/strict";
import { readdir } from "node:fs/promises";
import { get } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import type { TestContext } from "node:test";
import { theme } from "../../../viewer/src/draw/theme.js";
import { Viewer } from "./browser.js";
import { admin, launch, listen, pawl, scene, scratchFolder, until } from "./programs.js";

const lastTick = 400;
const breakTick = 101;

/** A room's folder: a command breaks the tether, and later a replica desyncs. */
async function record(t: TestContext): Promise<{ journal: string; bundle: string; badTick: number }> {
  const data = await scratchFolder(t);
  const journal = join(data, "main");
  const server = await listen(
    t,
    "serve",
    "--scene",
    scene,
    "--data",
    data,
    "--pacing",
    "stepped",
    "--keyframe-ticks",
    "150",
  );
  const step = (ticks: number, commands = ""): Promise<{ tick: number }> =>
    admin(server, "POST", `rooms/main/step?ticks=${ticks}`, commands);
  const bundles = async (): Promise<string[]> =>
    (await readdir(join(journal, "desyncs")).catch(() => [])).filter((name) => name.endsWith(".desync"));
  await step(breakTick - 1);
  await step(100, '{"op": "apply_impulse", "body": "weight", "impulse": [0, -200]}');
  launch(t, "watch", server.address, "--corrupt", "engine", "--ticks", "1000000");
  await until(
    "the replica has joined",
    async () => (await admin<{ clients: number }>(server, "GET", "rooms/main")).clients === 1,
  );
  await step(lastTick - 200);
  await until("there is a bundle", async () => (await bundles()).length > 0);
  await server.stop();
  const bundle = join(journal, "desyncs", (await bundles())[0] ?? "");
  return {
    journal,
    bundle,
    badTick: (JSON.parse(await pawl("diff", bundle, "--json")) as { tick: number }).tick,
  };
}

async function hashAt(journal: string, tick: number): Promise<string> {
  return (JSON.parse(await pawl("replay", journal, "--to", String(tick), "--json")) as { hash: string }).hash;
}

test("a journal plays, steps and scrubs both ways, through its marks to a desync", async (t) => {
  const { journal, badTick } = await record(t);
  await Viewer.visit(t, (await listen(t, "view", journal)).url, async (viewer) => {
    const { keyboard, mouse } = viewer.page;
    const press = async (key: string, tick: number): Promise<void> => {
      await keyboard.press(key);
      await viewer.shows(tick);
      assert.equal(await viewer.text("#hash"), await hashAt(journal, tick));
    };
    await viewer.shows(0);
    await viewer.sees("#verdict", "verified");
    await press("]", breakTick);
    await viewer.sees("#commands", "apply_impulse");
    await viewer.sees("#breaks", "tether");
    await press("ArrowLeft", breakTick - 1);
    await viewer.sees("#census", "4 joints");
    await press("Shift+ArrowRight", breakTick + 19);
    await press("End", lastTick);
    await press("Shift+ArrowLeft", lastTick - 20);
    await viewer.page.getByLabel("Speed").selectOption("4");
    await press("Space", lastTick);

    const tick = async (): Promise<number> => Number(await viewer.text("#tick"));
    await viewer.page.getByLabel("Speed").selectOption("0.25");
    await keyboard.press("r");
    await until("it plays backward", async () => (await tick()) < lastTick - 2);
    await viewer.page.getByLabel("Pause").click();
    await viewer.page.getByLabel("Play (Space)").waitFor();

    const strip = await viewer.page.locator("#timeline").boundingBox();
    const mark = (await viewer.columnsOf("#timeline", theme.replica)).at(-1);
    assert(strip && mark !== undefined && mark > strip.width / 3);
    const lane = strip.y + strip.height - 10;
    await mouse.move(strip.x + strip.width / 4, lane);
    await mouse.down();
    await until("it has scrubbed back", async () => (await tick()) < breakTick);
    await mouse.move(strip.x + mark, lane, { steps: 8 });
    await mouse.up();
    await viewer.shows(badTick);
    assert.equal(await viewer.text("#hash"), await hashAt(journal, badTick));

    await viewer.page.getByRole("link", { name: "Compare" }).click();
    await viewer.sees(".difference", "engine velocity.x");
  });
});

test("a bundle opens at its first bad tick, with both worlds and the fields that differ", async (t) => {
  const { bundle, badTick } = await record(t);
  await Viewer.visit(t, (await listen(t, "view", bundle)).url, async (viewer) => {
    await viewer.shows(badTick);
    await viewer.sees("#desync", "This build agrees with the server");
    await viewer.sees(".difference", /engine velocity\.x.*0x[0-9a-f]{8}.*0x[0-9a-f]{8}/);
    await viewer.page.keyboard.press("ArrowLeft");
    await viewer.sees("#desync", `Fields that differ at tick ${badTick - 1}0None.`);
    await until(
      "the replica is outlined",
      async () => (await viewer.columnsOf("#world", theme.replica)).length > 0,
    );
    await viewer.page.keyboard.press("d");
    await viewer.shows(badTick);
  });
});

test("a scene and a snapshot open too", async (t) => {
  const folder = await scratchFolder(t);
  const [journal, snapshot] = [join(folder, "journal"), join(folder, "snapshot")];
  await pawl(
    "run",
    scene,
    "--ticks",
    "90",
    "--keyframe-every",
    "30",
    "--journal",
    journal,
    "--snapshot",
    snapshot,
  );
  const opened = await listen(t, "view", snapshot, "--ticks", "10");
  const { first, last } = await admin<{ first: number; last: number }>(opened, "GET", "replay");
  assert.deepEqual([first, last], [90, 100]);
  await Viewer.visit(
    t,
    `${(await listen(t, "view", scene, "--ticks", "90")).url}?tick=90`,
    async (viewer) => {
      await viewer.sees("#hash", await hashAt(journal, 90));
    },
  );
});

test("`pawl view` answers only its own page, and only for ticks that it has", async (t) => {
  const { url } = await listen(t, "view", scene, "--ticks", "10");
  const status = (path: string, headers = {}): Promise<number | undefined> =>
    new Promise((resolve, reject) => {
      get(url + path, { headers }, (response) => {
        resolve(response.resume().statusCode);
      }).on("error", reject);
    });
  assert.equal(await status("replay"), 200);
  assert.equal(await status("replay", { Origin: "http://elsewhere.example" }), 403);
  assert.equal(await status("replay", { Host: "elsewhere.example" }), 403);
  assert.equal(await status("replay/frames?from=0&to=11"), 400);
  assert.equal(await status("replay/frames?side=1"), 400);
  assert.equal(await status("replay/frames?inspect=crate"), 400);
});
