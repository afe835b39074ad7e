// The page's WebAssembly replica says "verified" only when that is so.
import assert from "node:assert/strict";
import { test } from "node:test";
import { decode } from "../../../../client-sdk/web/src/wire/decode.js";
import { encodeClientMessage, prefixBytes } from "../../../../client-sdk/web/src/wire/frames.js";
import * as tables from "../../../../client-sdk/web/src/wire/tables.gen.js";
import type { ClientMessage } from "../../../../client-sdk/web/src/wire/types.gen.js";
import { Viewer } from "../browser.js";
import { listen, scene } from "../programs.js";
import { blank, step } from "./steps.js";

test("it counts each hash that it verifies, and reports the tick of a wrong one for good", async (t) => {
  const server = await listen(t, "serve", "--scene", scene, "--pacing", "stepped");
  await Viewer.visit(t, blank, async (viewer) => {
    // With no lane, every tick comes through the socket, where one command is changed on its way.
    await viewer.page.addInitScript("delete window.RTCPeerConnection");
    let isForging = true;
    await viewer.page.routeWebSocket(/./, (socket) => {
      socket.connectToServer().onMessage((message) => {
        const text = Buffer.from(message).toString("latin1");
        socket.send(Buffer.from(isForging ? text.replace("honest", "forged") : text, "latin1"));
      });
    });
    await viewer.page.goto(server.url);
    await viewer.sees("#replicas .row", "viewer #");
    assert.equal(await viewer.text("#verdict"), "verifying");
    await step(server, 25);
    await viewer.sees("#replicas", "verified 25 hashes");
    await viewer.sees("#verdict", /^verified/);

    await step(server, 1, { op: "create_body", name: "honest" });
    await viewer.sees("#verdict", "desync at 26");
    isForging = false;
    await viewer.page.getByRole("button", { name: "Stop" }).click();
    await viewer.sees("#replicas", /tick 26 was not the server's.*not verifying/);
    assert.equal(await viewer.text("#verdict"), "desync at 26");
  });
});

test("an engine of another revision verifies nothing and says why, and the room still shows", async (t) => {
  const server = await listen(t, "serve", "--scene", scene);
  await Viewer.visit(t, blank, async (viewer) => {
    await viewer.page.routeWebSocket(/./, (socket) => {
      const upstream = socket.connectToServer();
      socket.onMessage((bytes) => {
        const message = decode(
          tables.ClientMessage,
          Buffer.from(bytes).subarray(prefixBytes),
        ) as ClientMessage;
        if (message.kind !== "hello") upstream.send(bytes);
        else upstream.send(Buffer.from(encodeClientMessage({ ...message, revision: message.revision + 1 })));
      });
    });
    await viewer.page.goto(server.url);
    await viewer.sees("#verdict", "not verified");
    await viewer.sees(
      "#replicas",
      /not verifying: the client has simulation revision \d+ and the server has/,
    );
    await viewer.sees("#state", "live");
  });
});
