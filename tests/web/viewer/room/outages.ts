// The page says why a room cannot be shown, and comes back when it can.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Viewer } from "../browser.js";
import { admin, listen, pawl, scene, scratchFolder, serveAgain } from "../programs.js";
import { blank, secret, ticketFor } from "./steps.js";

async function isBack(viewer: Viewer, state: string): Promise<void> {
  await viewer.sees("#state", state);
  await viewer.sees("#census", "6 bodies");
  assert.equal(await viewer.page.locator(".dialog:visible").count(), 0);
}

test("it says that the server is down, and comes back whatever was clicked meanwhile", async (t) => {
  const server = await listen(t, "serve", "--scene", scene);
  await admin(server, "PUT", "rooms/other");
  await Viewer.visit(t, server.url, async (viewer) => {
    await isBack(viewer, "live");
    await server.kill();
    for (const button of ["[data-retry]", '[data-room="other"]', '[data-room="main"]', "[data-retry]"]) {
      await viewer.sees("#notice", "The server is down");
      await viewer.page.locator(button).click();
    }
    await viewer.sees("#notice", "The server is down");
    await viewer.sees("#state", "offline");
    assert.equal(await viewer.text("#verdict"), "");
    assert(await viewer.page.locator("#port-form").isHidden());
    await serveAgain(t, server, "--scene", scene);
    await isBack(viewer, "live");
    await viewer.sees("#verdict", /^verified/);
  });
});

test("a ticket holder in a paused room comes back after an outage of ten minutes", async (t) => {
  const flags = ["--scene", scene, "--secret", secret, "--data", await scratchFolder(t)];
  const server = await listen(t, "serve", ...flags);
  await pawl("room", "pause", "main", "--server", server.url, "--admin-token", secret);
  await Viewer.visit(t, blank, async (viewer) => {
    await viewer.page.clock.install();
    await viewer.page.goto(`${server.url}#ticket=${await ticketFor("--player", "ada")}`);
    await isBack(viewer, "paused");
    await server.stop();
    for (let minutes = 0; minutes < 10; minutes += 2) {
      await viewer.sees("#notice", "The server is down");
      await Promise.all([viewer.page.waitForEvent("requestfailed"), viewer.page.clock.fastForward("02:00")]);
    }
    await serveAgain(t, server, ...flags);
    await isBack(viewer, "paused");
  });
});

test("it says where a room has moved, that one was closed, and shows one that is made again", async (t) => {
  const [server, other] = await Promise.all([listen(t, "serve", "--scene", scene), listen(t, "serve")]);
  await admin(server, "PUT", "rooms/arena");
  await Viewer.visit(t, `${server.url}?room=arena`, async (viewer) => {
    await viewer.sees("#state", "live");
    await admin(server, "DELETE", "rooms/arena");
    await viewer.sees("#notice", "The room has been closed");
    await pawl("room", "create", "arena", scene, "--server", server.url);
    await viewer.page.locator('[data-room="arena"]').click();
    await isBack(viewer, "live");

    await pawl("room", "move", "arena", other.url, "--server", server.url);
    const moved = new RegExp(`The room has moved.*${other.address}`);
    await viewer.sees("#notice", moved);
    await viewer.page.reload();
    await viewer.sees("#notice", moved);
  });
});

test("it blames the game port when HTTP answers and the socket does not, and only while that lasts", async (t) => {
  const server = await listen(t, "serve", "--scene", scene);
  await Viewer.visit(t, blank, async (viewer) => {
    await viewer.page.routeWebSocket(/./, (socket) => socket.close());
    await viewer.page.goto(server.url);
    await viewer.page.locator("#port-form").waitFor();
    await server.kill();
    await viewer.sees("#notice", "The server is down");
    assert(await viewer.page.locator("#port-form").isHidden());
  });
});
