// The page on a running server.
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { loadColor, theme } from "../../../viewer/src/draw/theme.js";
import { Viewer } from "./browser.js";
import { admin, launch, listen, pawl, scene, scratchFolder, until } from "./programs.js";

test("it lists the rooms, draws one moving, and leaves no trace in it", async (t) => {
  const server = await listen(t, "serve", "--scene", scene);
  await admin(server, "PUT", "rooms/empty");
  await Viewer.visit(t, server.url, async (viewer) => {
    await viewer.sees("#census", "6 bodies");
    await viewer.camera();
    const first = await viewer.drawing();
    await until("the drawing changes", async () => (await viewer.drawing()) !== first);
    await until(
      "a body is drawn asleep",
      async () => (await viewer.columnsOf("#world", theme.asleep.stroke)).length > 20,
    );

    await viewer.page.getByLabel("Pause the room").click();
    await viewer.sees("#state", "paused");
    const { tick, hash, players } = await admin(server, "GET", "rooms/main");
    await viewer.sees("#hash", hash);
    assert.equal(await viewer.text("#tick"), tick.toLocaleString("en-US"));
    assert.deepEqual(players, []);

    await viewer.page.locator('[data-room="empty"]').click();
    await viewer.sees("#census", "0 bodies");
  });
});

test("it pans and zooms, and shows the fields and load of what is clicked", async (t) => {
  const server = await listen(t, "serve", "--scene", scene);
  await Viewer.visit(t, server.url, async (viewer) => {
    const { mouse } = viewer.page;
    const before = await viewer.camera();
    await viewer.pointAt(2, 6);
    await mouse.down();
    await viewer.pointAt(1, 6);
    await mouse.up();
    await until("it has panned", async () => Math.abs((await viewer.camera()).x - before.x - 1) < 0.1);
    await mouse.wheel(0, -100);
    await until("it has zoomed", async () => (await viewer.camera()).scale > 1.1 * before.scale);

    await viewer.clickAt(4, 6);
    await viewer.sees("#selection", /tether.*distance joint.*1% of its limit/);
    await viewer.sees("#fields", /force10 N.*break_force1000 N/);
    await until(
      "the load is plotted",
      async () => (await viewer.columnsOf("#plot", loadColor(0.01))).length > 60,
    );
    await viewer.clickAt(-6.4, 3);
    await viewer.sees("#fields", "spin2 rad/s");
  });
});

test("dragging a body breaks its joint, and the mouse joint goes with the drag or the page", async (t) => {
  const server = await listen(t, "serve", "--scene", scene);
  const hasJoints = (count: number): Promise<void> =>
    until(
      `there are ${count} joints`,
      async () => (await admin(server, "GET", "rooms/main")).joints === count,
    );
  await Viewer.visit(t, server.url, async (viewer) => {
    const { mouse } = viewer.page;
    await viewer.pointAt(4, 3.9);
    await mouse.down();
    await viewer.pointAt(4, 3.6);
    await hasJoints(5);
    await viewer.pointAt(4, 1);
    await viewer.sees("#breaks", "tether");
    await mouse.up();
    await hasJoints(3);

    await viewer.pointAt(7, 0.5);
    await mouse.down();
    await viewer.pointAt(7, 3);
    await hasJoints(4);
    await viewer.page.close();
    await hasJoints(3);
  });
});

test("it lists what rules spawn and signal, and inspects a body with a spawn id", async (t) => {
  const rules = join(await scratchFolder(t), "game.lua");
  await writeFile(
    rules,
    `return {before_step = function(game)
      if #game:messages() == 0 then return end
      game:command{op = "create_body", type = "kinematic", spin = 3, shapes = {{type = "circle", radius = 1}}}
      game:command{op = "signal", name = "<b>bang</b>", value = 2.5}
    end}`,
  );
  const server = await listen(t, "serve", "--scene", scene, "--rules", rules);
  await Viewer.visit(t, server.url, async (viewer) => {
    await viewer.sees("#census", "6 bodies");
    await admin(server, "POST", "rooms/main/commands", '{"op": "post_message"}');
    await viewer.sees("#rule-events", /<b>bang<\/b>signal 2.5/);
    await viewer.page.locator(`#rule-events [data-select="0:${2 ** 31 + 1}"]`).click();
    await viewer.sees("#fields", "spin3 rad/s");
  });
});

test("clicking pulleys links and unlinks them, and a refusal is explained", async (t) => {
  const server = await listen(t, "serve", "--scene", scene);
  const links = async (): Promise<number> =>
    (await admin<{ links?: unknown[] }>(server, "GET", "rooms/main/blueprint?body=fan")).links?.length ?? 0;
  await Viewer.visit(t, server.url, async (viewer) => {
    const beltWidth = async (): Promise<number> => {
      const columns = await viewer.columnsOf("#world", theme.belt);
      return columns.length / (await viewer.camera()).scale;
    };
    await viewer.camera();
    await viewer.page.getByRole("button", { name: "Belts" }).click();
    await viewer.clickAt(-6, 3);
    await viewer.clickAt(-3, 3);
    await viewer.wasTold("Linked engine_pulley and fan_pulley");
    assert.equal(await links(), 1);
    await until("the belt is drawn", async () => (await beltWidth()) > 3);

    await viewer.clickAt(-3, 3);
    await viewer.clickAt(0, 3);
    await viewer.sees("#toast", /Cannot link fan_pulley and <b>stray<\/b>.*only pulleys on one layer link/);

    await viewer.clickAt(-4.6, 3);
    await viewer.wasTold("Unlinked");
    assert.equal(await links(), 0);
    await until("the belt is gone", async () => (await beltWidth()) < 1);
  });
});

test("it verifies hashes in WebAssembly, and shows each replica's status", async (t) => {
  const server = await listen(t, "serve", "--scene", scene);
  await Viewer.visit(t, server.url, async (viewer) => {
    await viewer.sees("#replicas", /verified [\d,]{3,} hashes in WebAssembly/);
    await viewer.sees("#verdict", "verified");
    await viewer.sees("#replicas .row", /viewer #\d+verified to/);
    launch(t, "watch", server.address, "--corrupt", "weight", "--ticks", "1000000");
    await viewer.sees("#replicas .row", /1 desync, the last at tick/);
  });
});

test("markup in a name stays text, and the policy stops what might get past", async (t) => {
  const name = "<img src=x onerror=alert(1)>";
  const server = await listen(t, "serve", "--scene", scene);
  await Viewer.visit(
    t,
    `${server.url}?${new URLSearchParams({ select: name }).toString()}`,
    async (viewer) => {
      await viewer.sees("#selection", name);
      await viewer.page.getByLabel("Find").fill("<");
      await viewer.sees("#results", "<b>stray</b>");
      assert.equal(await viewer.page.locator("aside :is(img, b)").count(), 0);

      assert.deepEqual(viewer.faults, []);
      await assert.rejects(
        viewer.page.evaluate(() => (document.body.innerHTML = "<b></b>")),
        /TrustedHTML/,
      );
      await until("the breach is reported", () => Promise.resolve(viewer.faults.length > 0));
      viewer.faults.length = 0;
    },
  );
});

test("with a secret it asks for the token or a ticket, and keeps to the ticket's role", async (t) => {
  const secret = "a secret for a test, of over 32 bytes";
  const server = await listen(t, "serve", "--scene", scene, "--secret", secret);
  assert.equal((await fetch(`${server.url}viewer/ticket`, { method: "POST", body: "main" })).status, 401);
  await Viewer.visit(t, server.url, async (viewer) => {
    const signIn = async (credential: string): Promise<void> => {
      await viewer.page.getByLabel("Admin token or ticket").fill(credential);
      await viewer.page.keyboard.press("Enter");
    };
    await signIn("wrong");
    await viewer.sees("#complaint", "neither the admin token nor a ticket");
    await signIn(secret);
    await viewer.sees("#rooms", "main");
    await viewer.sees("#census", "6 bodies");
  });

  const ticket = (await pawl("ticket", "--secret", secret, "--player", "ada")).trim();
  await Viewer.visit(t, `${server.url}#ticket=${ticket}`, async (viewer) => {
    await viewer.pointAt(4, 3.9);
    assert.equal(viewer.page.url(), `${server.url}?room=main`);
    await viewer.page.mouse.down();
    await viewer.pointAt(4, 1);
    await viewer.wasTold(/Cannot drag weight.*belongs to/);
  });
});
