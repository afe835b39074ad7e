// Who gets in, and as whom.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { encodeClientMessage, protocolVersion } from "../../../../client-sdk/web/src/wire/frames.js";
import { Viewer } from "../browser.js";
import type { RoomState } from "../programs.js";
import { admin, launch, listen, pawl, scene, scratchFolder, until } from "../programs.js";
import { blank, secret, signIn, ticketFor } from "./steps.js";

test("two admins drag at once, and the room remembers neither", async (t) => {
  const server = await listen(t, "serve", "--scene", scene, "--secret", secret);
  const has = (joints: number, players: number): Promise<void> =>
    until(`there are ${joints} joints and ${players} players`, async () => {
      const response = await fetch(`${server.url}rooms/main`, {
        headers: { Authorization: `Bearer ${secret}` },
      });
      const room = (await response.json()) as RoomState;
      return room.joints === joints && room.players.length === players;
    });
  const grab = async (viewer: Viewer, x: number, y: number): Promise<void> => {
    await signIn(viewer, secret);
    await viewer.pointAt(x, y);
    await viewer.page.mouse.down();
    await viewer.pointAt(x + 0.3, y);
  };
  await Viewer.visit(t, server.url, async (first) => {
    await grab(first, 7, 0.5);
    await has(5, 1);
    await Viewer.visit(t, server.url, async (second) => {
      await grab(second, 4, 3.9);
      await has(6, 2);
      await second.page.goto(blank);
    });
    await has(5, 1);
    await first.page.goto(blank);
    await has(4, 0);
  });
});

test("a spectator who knows the session of an admin's page cannot take its place, and the page can", async (t) => {
  const server = await listen(t, "serve", "--scene", scene, "--secret", secret);
  const joinAndCount = async (ticket: string, clients: number): Promise<void> => {
    const socket = connect(Number(server.address.split(":")[1]), "127.0.0.1").on("error", () => undefined);
    t.after(() => socket.destroy());
    socket.write(
      encodeClientMessage({
        kind: "hello",
        protocol: protocolVersion,
        feed: "none",
        session: "known",
        ticket,
      }),
    );
    await once(socket, "data");
    await until(`there are ${clients} clients`, async () => {
      const room = await pawl(
        "room",
        "inspect",
        "main",
        "--json",
        "--server",
        server.url,
        "--admin-token",
        secret,
      );
      return (JSON.parse(room) as { clients: number }).clients === clients;
    });
  };
  const page = await ticketFor("--player", "pawl:page", "--role", "admin");
  await joinAndCount(page, 1);
  await joinAndCount(page, 1);
  await joinAndCount(await ticketFor("--role", "spectator"), 2);
});

test("a server with only an admin token takes no ticket", async (t) => {
  const token = "the admin's token, which is long enough";
  const server = await listen(t, "serve", "--scene", scene, "--admin-token", token);
  await Viewer.visit(t, `${server.url}?room=main`, async (viewer) => {
    await signIn(viewer, await ticketFor("--player", "ada"));
    await viewer.sees("#complaint", "takes no tickets");
    assert.equal(await viewer.text("#census"), "");
    await signIn(viewer, token);
    await viewer.sees("#census", "6 bodies");
  });
});

test("a room tells its past to an admin, and to a ticket only while its holder is in that room", async (t) => {
  const server = await listen(t, "serve", "--scene", scene, "--secret", secret);
  const asAdmin = ["--server", server.url, "--admin-token", secret];
  await pawl("room", "create", "other", scene, ...asAdmin);
  const statusFor = async (token: string, room = "main"): Promise<number> => {
    const headers = { Authorization: `Bearer ${token}` };
    return (await fetch(`${server.url}viewer/room?name=${room}&past=true`, { headers })).status;
  };
  const ticket = await ticketFor("--player", "ada");
  assert.deepEqual(
    [await statusFor(secret), await statusFor("wrong"), await statusFor(ticket)],
    [200, 401, 401],
  );
  launch(t, "watch", server.address, "--ticket", ticket, "--ticks", "1000000");
  await until("the ticket is taken", async () => (await statusFor(ticket)) === 200);
  assert.equal(await statusFor(ticket, "other"), 401);
  await pawl("room", "ban", "main", "ada", ...asAdmin);
  await until("the ticket is refused", async () => (await statusFor(ticket)) === 401);
});

test("a belt can be crossed with no keyboard", async (t) => {
  const server = await listen(t, "serve", "--scene", scene);
  await Viewer.visit(t, server.url, async (viewer) => {
    await viewer.sees("#state", "live");
    await viewer.page.getByRole("button", { name: "Belts" }).click();
    await viewer.page.getByRole("button", { name: "Crossed" }).click();
    await viewer.clickAt(-6, 3);
    await viewer.clickAt(-3, 3);
    await viewer.wasTold("Linked");
    const path = "rooms/main/blueprint?body=fan";
    assert.equal(
      (await admin<{ links: { crossed?: boolean }[] }>(server, "GET", path)).links[0]?.crossed,
      true,
    );
  });
});

test("over TLS it signs in, verifies and drags", async (t) => {
  const folder = await scratchFolder(t);
  const [cert, key] = [join(folder, "cert.pem"), join(folder, "key.pem")];
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.0.0.1";
  execFileSync("openssl", [...request.split(" "), "-out", cert, "-keyout", key], { stdio: "ignore" });
  const server = await listen(
    t,
    "serve",
    "--scene",
    scene,
    "--secret",
    secret,
    "--tls-cert",
    cert,
    "--tls-key",
    key,
  );
  await Viewer.visit(
    t,
    blank,
    async (viewer) => {
      const { page } = viewer;
      const schemes = new Set<string>();
      page.on("websocket", (socket) => schemes.add(new URL(socket.url()).protocol));
      await page.goto(server.url.replace("http:", "https:"));
      await signIn(viewer, secret);
      await viewer.sees("#verdict", /^verified/);
      await viewer.pointAt(4, 3.9);
      await page.mouse.down();
      await viewer.pointAt(4, 1);
      await viewer.sees("#breaks", "tether");
      assert.deepEqual([...schemes], ["wss:"]);
    },
    { ignoreHTTPSErrors: true },
  );
});
