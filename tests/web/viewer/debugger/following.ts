// The debugger keeps up with a journal that is being written, and with what is on its port.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import type { TestContext } from "node:test";
import { Viewer } from "../browser.js";
import { admin, launch, listen, scene, scratchFolder, until } from "../programs.js";
import { goTo, hashAt, journalOf, press, segmentsOf, snap, view } from "./recordings.js";

async function serve(t: TestContext, ...options: string[]) {
  const data = await scratchFolder(t);
  const stepped = ["--pacing", "stepped", "--keyframe-ticks", "30"];
  const server = await listen(t, "serve", "--scene", scene, "--data", data, ...stepped, ...options);
  const step = (ticks: number, commands = "") =>
    admin(server, "POST", `rooms/main/step?ticks=${ticks}`, commands);
  return { server, step, data, journal: join(data, "main") };
}

test("a growing journal is followed to a later break and desync, as is its replica's", async (t) => {
  const { server, step, data, journal } = await serve(t);
  const replicas = join(data, "replica.pawl");
  await step(20);
  await Viewer.visit(t, (await view(t, journal)).url, async (viewer) => {
    await viewer.sees("#recording", "Ticks 0 to 20");
    await step(5, JSON.stringify(snap));
    await viewer.sees("#recording", "Ticks 0 to 25");
    const replica = launch(
      t,
      "watch",
      server.address,
      "--corrupt",
      "engine",
      "--ticks",
      "100000",
      "--journal",
      replicas,
    );
    await until(
      "it has joined",
      async () => (await admin<{ clients: number }>(server, "GET", "rooms/main")).clients === 1,
    );
    await step(75);
    await viewer.sees("#desync", "a replica desynced");
    await viewer.sees("#recording", /Ticks 0 to 100.*all 101 ticks/);
    await press(viewer, "End", 100);
    assert.equal(await viewer.text("#hash"), await hashAt(journal, 100));
    await viewer.sees("#breaks", /tether/);

    const viewing = await view(t, replicas);
    await viewer.page.goto(viewing.url);
    await until("the replica has resynced", async () => {
      const { tick } = await step(1);
      return tick > 101 && Number(await viewer.page.locator("#timeline").getAttribute("aria-valuemax")) > 101;
    });
    await replica.stop();
    await viewing.says(/tick 30: this build gets another hash/);
    await viewer.sees("#verdict", "1 wrong hash");
    await goTo(viewer, 101);
    assert.equal(await viewer.text("#hash"), await hashAt(journal, 101));
  });
});

test("the page moves on from ticks that retention has dropped", async (t) => {
  const { step, journal } = await serve(t, "--retain-ticks", "60");
  await step(40);
  const { url } = await view(t, journal);
  const unwatched = await view(t, journal);
  await Viewer.visit(t, `${url}?tick=5`, async (viewer) => {
    await viewer.shows(5);
    await until("the first segments are gone", async () => {
      await step(30);
      return !(await segmentsOf(journal)).some((name) => /-0+(30)?\.segment$/.test(name));
    });
    await viewer.wasTold(/no longer has tick.*now starts at tick/);
    const first = Number(/(\d+)\.segment$/.exec((await segmentsOf(journal))[0] ?? "")?.[1]);
    await viewer.shows(first);
    await viewer.sees("#recording", new RegExp(`Ticks ${first} to .*match at all`));
    // This one has not looked at the folder since it opened.
    const answer = await fetch(`${unwatched.url}replay/frames?from=35&to=35&fresh=1`);
    assert.match(await answer.text(), /does not have tick 35: it now starts at tick/);
  });
});

test("an open tab starts afresh when its port has another file", async (t) => {
  const first = await view(t, await journalOf(t, scene, 50));
  await Viewer.visit(t, `${first.url}?tick=40`, async (viewer) => {
    await viewer.shows(40);
    await first.stop();
    await view(t, "examples/scenes/clockwork.json", first.port);
    await viewer.sees("#subject", "clockwork.json");
    await viewer.shows(0);
    await viewer.sees("#joints", "pendulum_axle");
    const stale = await fetch(`${first.url}replay/frames?id=earlier&from=0&to=1`);
    assert.equal(stale.status, 409);
  });
});

test("playing waits at the end of a running room's journal, and goes on as it grows", async (t) => {
  const data = await scratchFolder(t);
  const server = await listen(t, "serve", "--scene", scene, "--data", data, "--keyframe-ticks", "30");
  await Viewer.visit(t, (await view(t, join(data, "main"))).url, async (viewer) => {
    await viewer.sees("#verdict", "following");
    await viewer.page.keyboard.press("End");
    await viewer.page.keyboard.press("Space");
    const { tick } = await admin(server, "GET", "rooms/main");
    await until(
      "it has played on",
      async () => Number(await viewer.page.locator("#timeline").getAttribute("aria-valuenow")) > tick + 40,
    );
    await server.stop();
    await viewer.sees("#verdict", "verified");
    await viewer.page.getByLabel("Play (Space)").waitFor();
    assert.equal(await viewer.text("#toast"), "");
  });
});
