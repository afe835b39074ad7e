// The address names the room, and can bring a ticket.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Viewer } from "../browser.js";
import { admin, listen, scene } from "../programs.js";
import { secret, ticketFor } from "./steps.js";

test("the address and the Belts hint follow the room, back and forward too", async (t) => {
  const server = await listen(t, "serve", "--scene", scene);
  await admin(server, "PUT", "rooms/empty");
  await Viewer.visit(t, server.url, async (viewer) => {
    const { page } = viewer;
    const isIn = async (room: string, census: string, hint: string): Promise<void> => {
      await viewer.sees("#census", census);
      await viewer.sees("#hint", hint);
      await page.waitForURL(`${server.url}?room=${room}`);
    };
    await page.getByRole("button", { name: "Belts" }).click();
    await isIn("main", "6 bodies", "Click two pulleys");
    await viewer.clickAt(-6, 3);
    await viewer.sees("#hint", "another pulley");
    await page.locator('[data-room="empty"]').click();
    await isIn("empty", "0 bodies", "no pulleys");
    await page.goBack();
    await isIn("main", "6 bodies", "Click two pulleys");
    await page.goForward();
    await isIn("empty", "0 bodies", "no pulleys");
    await page.reload();
    await isIn("empty", "0 bodies", "Drag a body");
  });
});

test("a room that is missing or misspelt gets a message", async (t) => {
  const server = await listen(t, "serve", "--scene", scene);
  const longest = "a".repeat(64);
  await Viewer.visit(t, `${server.url}?room=${longest}`, async (viewer) => {
    await viewer.sees("#notice", new RegExp(`No such room.*${longest}`));
    for (const name of [`${longest}a`, "<b>a/b"]) {
      await viewer.page.goto(`${server.url}?room=${name}`);
      await viewer.wasTold(/The address has room=.*1 to 64 letters/);
      await viewer.sees("#census", "6 bodies");
    }
  });
});

test("a ticket's link works in an open tab, and a spectator gets no tools", async (t) => {
  const server = await listen(t, "serve", "--scene", scene, "--secret", secret);
  await Viewer.visit(t, server.url, async (viewer) => {
    const { page } = viewer;
    await page.locator("#sign-in").waitFor();
    await page.goto(`${server.url}#ticket=${await ticketFor("--role", "spectator")}`);
    await viewer.sees("#census", "6 bodies");
    assert.equal(page.url(), `${server.url}?room=main`);
    await page.keyboard.press("b");
    await viewer.sees("#hint", "spectator");
    assert.equal(await page.locator("#tools button").count(), 0);

    await page.goto(`${page.url()}#ticket=${await ticketFor("--player", "ada")}`);
    await viewer.sees("#tools", "Drag");
    await page.goto(`${server.url}?room=main#ticket=cut`);
    await viewer.wasTold("not a ticket");
    assert.equal(page.url(), `${server.url}?room=main`);

    await page.goto(`${server.url}?room=other`);
    await viewer.wasTold("Your ticket is for main");
    await viewer.sees("#census", "6 bodies");
  });
});
