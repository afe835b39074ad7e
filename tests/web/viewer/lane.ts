// The web SDK's replica in Chromium, with its datagram lane.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { test } from "node:test";
import type { TestContext } from "node:test";
import type * as Sdk from "@pawl/client";
import type { JSHandle } from "playwright-core";
import { DatagramRelay, StreamRelay } from "./bad_link.js";
import { newPage } from "./browser.js";
import { admin, listen, scene, scratchFolder, until } from "./programs.js";
import type { Running } from "./programs.js";

const files: Record<string, [type: string, body: string | Buffer]> = {
  "/": ["text/html", "<!doctype html><title>A game</title>"],
  "/sdk.js": ["text/javascript", execFileSync("esbuild", ["client-sdk/web/src/index.ts", "--bundle", "--format=esm"])],
  "/pawl.wasm": ["application/wasm", readFileSync("build/web/pawl.wasm")],
};

async function serveGame(t: TestContext): Promise<string> {
  const site = createServer((request, response) => {
    const [type, body] = files[request.url ?? ""] ?? ["text/plain", ""];
    response.writeHead(200, { "content-type": type, connection: "close" }).end(body);
  });
  t.after(() => site.close());
  await once(site.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(site.address() as AddressInfo).port}`;
}

const messageBytes = 200;
/** Well within the server's timeout. */
const longestHoldMillis = 4000;

interface Joining {
  directlyTo?: string;
  lane?: boolean;
  loss?: number;
  delayMillis?: number;
}

class Game {
  private constructor(
    readonly server: Running,
    readonly stream: StreamRelay,
    readonly udp: DatagramRelay,
    readonly client: JSHandle<Sdk.Client>,
  ) {}

  /** Through the relays, unless `directlyTo` names the server's host. */
  static async join(t: TestContext, how: Joining = {}): Promise<Game> {
    const { directlyTo, lane, loss = 0, delayMillis = 0 } = how;
    const origin = await serveGame(t);
    const udp = Object.assign(await DatagramRelay.start(t), { loss, delayMillis });
    const server = await listen(
      t,
      ...["serve", "--scene", scene, "--data", await scratchFolder(t), "--http-port", "0", "--allow-origin", origin],
      ...(directlyTo ? [] : ["--lane-public-port", String(udp.port)]),
    );
    udp.serverPort = server.lanePort;
    const port = Number(server.address.split(":")[1]);
    const stream = await StreamRelay.start(t, port);
    const address = directlyTo ? `${directlyTo}:${port}` : `127.0.0.1:${stream.port}`;
    const page = await newPage(t);
    await page.goto(origin);
    const client = await page.evaluateHandle(
      async ({ sdk, url, options }) => {
        const { Client } = (await import(sdk)) as typeof Sdk;
        const made = new Client(url, { feed: "replica", player: "ada", engine: "/pawl.wasm", ...options });
        await made.ready();
        return made;
      },
      { sdk: "/sdk.js", url: `ws://${address}`, options: { lane } },
    );
    return new Game(server, stream, udp, client);
  }

  status(): Promise<Sdk.Status> {
    return this.client.evaluate((client) => client.status);
  }

  laneIs(inUse: boolean): Promise<void> {
    return until(`laneInUse is ${inUse}`, async () => (await this.status()).laneInUse === inUse);
  }

  /** Runs a command on each of some ticks, each once and in order, and never loses the connection. */
  async plays(ticks: number): Promise<void> {
    const { codes, channels, drops } = await this.client.evaluate(async (client, { count, bytes }) => {
      const seen = { channels: [] as number[], drops: 0 };
      const replies: Promise<Sdk.CommandReply>[] = [];
      await new Promise<void>((done) => {
        const finish = (): void => {
          for (const stop of stops) stop();
          done();
        };
        const stops = [
          client.on("tick", () => {
            if (replies.length === count) return;
            const data = crypto.getRandomValues(new Uint8Array(bytes));
            replies.push(client.submit([{ op: "post_message", channel: replies.length, data }]));
          }),
          client.on("message", ({ message }) => {
            if (seen.channels.push(message.channel) === count) finish();
          }),
          client.on("disconnected", () => {
            ++seen.drops;
            finish();
          }),
        ];
      });
      if (seen.drops > 0) return { ...seen, codes: [] };
      return { ...seen, codes: (await Promise.all(replies)).map(({ outcome }) => outcome.code) };
    }, { count: ticks, bytes: messageBytes });
    assert.equal(drops, 0);
    assert.deepEqual(channels, [...Array(ticks).keys()]);
    assert.deepEqual(new Set(codes), new Set(["none"]));
  }

  /** A busy machine can make the lane back off and wait for the stream. Then it plays again. */
  playsWithTheWebSocketHeld(ticks: number): Promise<void> {
    return until("the lane has carried a whole round", async () => {
      await this.laneIs(true);
      this.stream.hold();
      const timer = setTimeout(() => {
        this.stream.release();
      }, longestHoldMillis);
      const before = await this.status();
      await this.plays(ticks);
      const byWebSocket = (await this.status()).receivedBytes - before.receivedBytes;
      const wasHeld = this.stream.isHeld;
      clearTimeout(timer);
      this.stream.release();
      return wasHeld && byWebSocket < ticks * messageBytes;
    });
  }

  async endsOnTheServersHash(): Promise<void> {
    const { tick, hash } = await admin(this.server, "POST", "rooms/main/pause");
    await until("the replica has the last tick", async () => (await this.status()).tick === tick);
    const status = await this.status();
    assert.deepEqual([status.hash, status.desyncs], [hash, 0]);
  }
}

for (const host of ["127.0.0.1", "localhost", "game.test"]) {
  test(`a replica that dialled ${host} opens the lane by itself`, async (t) => {
    const game = await Game.join(t, { directlyTo: host });
    await game.laneIs(true);
    await game.plays(30);
    await game.endsOnTheServersHash();
  });
}

test("the lane verifies a room over 40 ms and 2% loss each way, with the WebSocket held back", async (t) => {
  const game = await Game.join(t, { loss: 0.02, delayMillis: 40 });
  for (let round = 0; round < 5; ++round) await game.playsWithTheWebSocketHeld(30);
  await game.plays(30);
  await game.endsOnTheServersHash();
});

test("the lane follows a page to a new address, and opens again after a reconnect", async (t) => {
  const game = await Game.join(t);
  await game.laneIs(true);
  game.udp.loss = 1;
  await game.laneIs(false);
  await game.plays(30);
  game.udp.changeAddress();
  game.udp.loss = 0;
  await game.playsWithTheWebSocketHeld(30);

  game.udp.loss = 1;
  game.stream.cut();
  await game.laneIs(false);
  game.udp.loss = 0;
  await game.playsWithTheWebSocketHeld(30);
  await game.endsOnTheServersHash();
});

test("a replica plays on where UDP is blocked", async (t) => {
  const game = await Game.join(t, { loss: 1 });
  await until("the page has tried the lane", () => Promise.resolve(game.udp.packetsFromPage > 0));
  await game.plays(60);
  assert.equal((await game.status()).laneInUse, false);
  await game.endsOnTheServersHash();
});

test("a replica with the lane turned off opens none", async (t) => {
  const game = await Game.join(t, { lane: false });
  await game.plays(120);
  assert.deepEqual([game.udp.packetsFromPage, (await game.status()).laneInUse], [0, false]);
});
