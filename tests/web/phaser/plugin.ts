// The plug-in in a real Phaser, against a real server with the platformer's rules.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { test } from "node:test";
import type { TestContext } from "node:test";
import { encodeClientMessage } from "@pawl/client";
import type { PlayerState } from "@pawl/client";
import type { ConnectOptions } from "@pawl/client/phaser";
import type { JSHandle } from "playwright-core";
import { engineVersion } from "../../../client-sdk/web/src/replica/version.gen.js";
import { admin, listen, until } from "../viewer/programs.js";
import { newTab, placeOf, playerOf, sceneOf } from "./tab.js";
import type { Scene } from "./tab.js";

const engine = readFileSync("build/web/pawl.wasm");
const bundle = ["tests/web/phaser/bare_game.ts", "--bundle", "--format=esm", "--target=es2022"];
const files: Record<string, [type: string, body: string | Buffer]> = {
  "/": [
    "text/html",
    '<!doctype html><link rel="icon" href="data:,"><body style="margin: 0"><input style="float: right">',
  ],
  "/game.js": ["text/javascript", execFileSync("esbuild", bundle, { maxBuffer: 64 << 20 })],
  "/pawl.wasm": ["application/wasm", engine],
  "/other.wasm": ["application/wasm", Buffer.concat([engine.subarray(0, -8), Buffer.from("00000000")])],
  "/unversioned.wasm": ["application/wasm", readFileSync("build/wasm/bin/pawl.wasm")],
};

async function setUp(t: TestContext) {
  const site = createServer((request, response) => {
    const [type = "text/plain", body] = files[request.url ?? ""] ?? [];
    response.writeHead(body ? 200 : 404, { "content-type": type, connection: "close" }).end(body);
  });
  t.after(() => site.close());
  await once(site.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(site.address() as AddressInfo).port}`;
  const rules = "examples/rules/platformer.lua";
  const server = await listen(t, "serve", "--rules", rules, "--http-port", "0", "--allow-origin", origin);
  const { page, faults } = await newTab(t, { hasTouch: true });

  // A round trip of 100 ms puts some frames between a prediction and its confirmation.
  const link: { hello?: Uint8Array; isDown?: boolean; drop?: () => Promise<void> } = {};
  await page.routeWebSocket(/./, (front) => {
    link.drop = () => front.close();
    if (link.isDown) {
      void front.close();
      return;
    }
    const back = front.connectToServer();
    const later = (act: () => unknown): unknown => setTimeout(act, 50);
    front.onMessage((bytes) => later(back.send.bind(back, link.hello ? Buffer.from(link.hello) : bytes)));
    back.onMessage((bytes) => later(front.send.bind(front, bytes)));
    front.onClose(() => later(() => back.close()));
    back.onClose(() => later(() => front.close()));
  });
  await page.goto(origin);
  const scene = (await sceneOf(page)) as JSHandle<Scene & { heard: string[] }>;

  const heard = (pattern: RegExp): Promise<string[]> =>
    scene.evaluate((each, wanted) => each.heard.filter((line) => wanted.test(line)), pattern);
  const hears = (pattern: RegExp, count = 1): Promise<void> =>
    until(`the scene hears ${String(pattern)}`, async () => (await heard(pattern)).length >= count);
  const restart = (options: ConnectOptions = {}): Promise<void> =>
    scene.evaluate(
      async (each, data) => {
        await new Promise((resolve) => each.scene.restart(data).systems.events.once("create", resolve));
        each.heard.length = 0;
      },
      { address: `ws://${server.address}`, options: { lane: false, ...options } } as object,
    );
  /** Waits until the server has this input of the player's. */
  const serverHas = (what: string, holds: (player: PlayerState) => boolean): Promise<void> =>
    until(what, async () => {
      const player = await scene.evaluate(({ pawl: { client } }) =>
        client?.confirmed?.players().find(({ id }) => id === client.status.player),
      );
      return player !== undefined && holds(player);
    });
  return { server, page, faults, link, scene, heard, hears, restart, serverHas };
}

test("a predicted shot gets one object and one effect", async (t) => {
  const { page, faults, scene, heard, hears, restart } = await setUp(t);
  await restart();
  const player = await playerOf(scene);
  await until("the hero stands at its place, in pixels", async () => {
    const { x, y } = await placeOf(scene, player);
    return Math.abs(x + 125) < 0.5 && Math.abs(y + 8) < 0.5;
  });
  await scene.evaluate(({ pawl, heard: lines }) => {
    lines.length = 0;
    pawl.input.setAim({ x: 1, y: 1 });
  });
  for (let shot = 1; shot <= 3; ++shot) {
    await page.keyboard.press("f");
    await hears(/despawn bullet/, shot);
  }
  assert.deepEqual(await heard(/bullet/), Array(3).fill(["predicted bullet", "despawn bullet"]).flat());
  assert.equal((await heard(/event spawn confirmed/)).length, 3);
  assert.equal((await heard(/effect spawn/)).length, 3);
  assert.deepEqual(faults, []);
});

test("keys and the pointer become input, which is let go when the game loses the player", async (t) => {
  const { page, faults, scene, heard, hears, restart, serverHas } = await setUp(t);
  await restart();
  await playerOf(scene);
  await page.keyboard.down("d");
  await page.keyboard.down("ArrowRight");
  await page.keyboard.up("d");
  await page.keyboard.down("f");
  await serverHas("one key of two holds the control", ({ controls, buttons }) => controls[0] === 1 && buttons === 2);
  await scene.evaluate(({ pawl }) => {
    pawl.input.setControl(0, -0.25);
  });
  await serverHas("a stick adds to the keys", ({ controls }) => controls[0] === 0.75);

  const isIdle = ({ controls, buttons }: PlayerState): boolean => controls[0] === 0 && buttons === 0;
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  await serverHas("a blur lets go", isIdle);
  await page.keyboard.down("a");
  await serverHas("it runs left", ({ controls }) => controls[0] === -1);
  await scene.evaluate((each) => void each.scene.pause());
  await serverHas("a pause lets go", isIdle);
  await scene.evaluate((each) => void each.scene.resume());
  await until("the scene resumes", () => scene.evaluate((each) => each.scene.isActive()));

  await page.keyboard.press("Control+f");
  await page.locator("input").pressSequentially("fad");
  assert.equal(await page.locator("input").inputValue(), "fad");
  await scene.evaluate(({ cameras }) => void cameras.main.setZoom(2).centerOn(0, 0));
  await page.mouse.move(140, 40);
  await serverHas("it aims at the point", ({ aim }) => aim.x === 2 && aim.y === 3);
  await scene.evaluate(({ pawl }) => void pawl.input.aimAtPointer(() => ({ x: -10, y: 10 })));
  await serverHas("it aims from a place", ({ aim }) => Math.hypot(aim.x - 0.6, aim.y - 0.8) < 1e-6);
  await page.mouse.click(140, 40, { button: "right" });
  await hears(/predicted block|confirmed block/);
  assert.equal((await heard(/(predicted|confirmed) bullet/)).length, 1, "typing and shortcuts fire nothing");
  await page.touchscreen.tap(20, 110);
  await hears(/(predicted|confirmed) bullet/, 2);
  await serverHas("a tap aims, and lets go", ({ aim, buttons }) => aim.x < -0.9 && buttons === 0);

  const mapping = scene.evaluate(({ pawl }) => void pawl.input.mapButton(0, ["Space" as "SPACE"]));
  await assert.rejects(mapping, /there is no key "Space"/);
  await assert.rejects(
    scene.evaluate(({ pawl }) => void pawl.input.mapButton(16, [])),
    /from 0 to 15/,
  );
  assert.deepEqual(faults, []);
});

test("a release counts wherever it happens, and a button is held until its last finger lifts", async (t) => {
  const { page, faults, scene, restart, serverHas } = await setUp(t);
  await restart();
  await playerOf(scene);
  const fires = (what: string): Promise<void> => serverHas(what, ({ buttons }) => buttons === 2);
  const rests = (what: string): Promise<void> => serverHas(what, ({ buttons }) => buttons === 0);

  await page.keyboard.down("f");
  await fires("the key fires");
  await scene.evaluate(({ input }) => void Object.assign(input.keyboard ?? {}, { enabled: false }));
  await page.keyboard.up("f");
  await rests("it goes up while the scene's keyboard is off");
  await scene.evaluate(({ input }) => void Object.assign(input.keyboard ?? {}, { enabled: true }));

  await page.keyboard.down("f");
  await fires("the key fires again");
  await scene.evaluate(({ pawl }) => void pawl.input.mapButton(1, []));
  await page.keyboard.up("f");
  await scene.evaluate(({ pawl }) => void pawl.input.mapButton(1, ["F", "POINTER_LEFT"]));
  await page.keyboard.down("d");
  await serverHas("it went up while unmapped", ({ controls, buttons }) => controls[0] === 1 && buttons === 0);

  const touches = await page.context().newCDPSession(page);
  const first = { id: 1, x: 40, y: 40 };
  const second = { id: 2, x: 80, y: 40 };
  await touches.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [first, second] });
  await touches.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [second] });
  await page.keyboard.up("d");
  await serverHas("one finger of two holds it", ({ controls, buttons }) => controls[0] === 0 && buttons === 2);
  await touches.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await rests("the last finger lifts");

  await scene.evaluate(({ game }) => {
    game.scene.add("menu", {}, true)?.add.zone(150, 150, 60, 60).setInteractive();
  });
  await page.mouse.move(20, 20);
  await page.mouse.down();
  await fires("the mouse fires");
  await page.mouse.move(150, 150);
  await page.mouse.up();
  await rests("it goes up over a button of the scene above");
  assert.deepEqual(faults, []);
});

test("a mistaken call fails at once, and the game may destroy a spawned object", async (t) => {
  const { faults, scene, heard, restart } = await setUp(t);
  await restart({ role: undefined });
  const player = await playerOf(scene);
  assert.equal(await scene.evaluate(({ pawl }) => pawl.client?.status.role), "player");
  await assert.rejects(
    scene.evaluate(({ pawl }) => void pawl.input.mapControl(0, "LEFT" as never, "RIGHT" as never)),
    /keys go in a list/,
  );
  await assert.rejects(
    scene.evaluate(({ pawl }) => void pawl.spawn("hero", "texture" as never)),
    /spawn needs a tag, and a function/,
  );
  await scene.evaluate(({ children }) => {
    children.getAt(0).destroy();
  });
  assert.ok(Number.isNaN((await placeOf(scene, player)).x));
  await scene.evaluate(({ pawl }) => {
    pawl.events.off("spawn");
    pawl.disconnect();
  });
  assert.deepEqual(await heard(/despawn/), []);
  assert.deepEqual(faults, []);
});

test("a tab with no frames stays in the room, and then plays no stale effects", async (t) => {
  const { page, faults, scene, heard, hears, restart, serverHas } = await setUp(t);
  await restart();
  await playerOf(scene);
  await page.keyboard.down("d");
  await serverHas("it runs", ({ controls }) => controls[0] === 1);
  await scene.evaluate(({ game, pawl, heard: lines }) => {
    // What a browser does to a hidden tab, which headless Chromium never has.
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange"));
    game.loop.sleep();
    lines.length = 0;
    pawl.client?.setButton(0, true);
  });
  await serverHas("it lets go", ({ controls }) => controls[0] === 0);
  await hears(/event jump confirmed/);
  const tick = (): Promise<number> => scene.evaluate(({ pawl }) => pawl.client?.status.tick ?? 0);
  const jumped = await tick();
  await until("it has verified two more seconds", async () => (await tick()) > jumped + 120);
  await scene.evaluate(({ game }) => {
    game.loop.wake();
  });
  await page.keyboard.press("f");
  await hears(/effect spawn/);
  assert.deepEqual(await heard(/effect jump/), []);
  assert.deepEqual(faults, []);
});

test("while it reconnects the objects stay and presses are dropped, but a held key goes on", async (t) => {
  const { page, link, scene, heard, restart, serverHas } = await setUp(t);
  await restart();
  const player = await playerOf(scene);
  link.isDown = true;
  await link.drop?.();
  await until("it has lost the server", () => scene.evaluate(({ pawl }) => pawl.client?.status.phase === "connecting"));
  await page.keyboard.press("f");
  await page.keyboard.down("d");
  assert.ok((await placeOf(scene, player)).x < 0);
  link.isDown = false;
  await serverHas("it runs again", ({ controls }) => controls[0] === 1);
  assert.deepEqual(await heard(/bullet|^error/), []);
});

test("a viewer's scene follows the bodies with no engine", async (t) => {
  const { page, faults, scene, restart } = await setUp(t);
  await restart({ feed: "viewer", engine: "/gone.wasm" });
  const player = await playerOf(scene);
  await page.keyboard.down("d");
  await until("the hero has run", async () => (await placeOf(scene, player)).x > -110);
  assert.deepEqual(faults, []);
});

test("a restart leaves the room and joins it anew, and a reloaded world is drawn once", async (t) => {
  const { server, page, faults, scene, heard, hears, restart } = await setUp(t);
  const objects = (): Promise<number> => scene.evaluate(({ children }) => children.length);
  const playersAre = (count: number): Promise<void> =>
    until(
      `the room has ${count} players`,
      async () => (await admin(server, "GET", "rooms/main")).players.length === count,
    );
  await restart();
  const first = await playerOf(scene);
  await restart();
  assert.notEqual(await playerOf(scene), first);
  await playersAre(1);
  await until("only the new hero is drawn", async () => (await objects()) === 1);
  await page.keyboard.press("f");
  await hears(/despawn bullet/);
  assert.equal((await heard(/(predicted|confirmed) bullet/)).length, 1);

  const crate = { op: "create_body", name: "crate", tag: "crate", position: [3, 5], angle: 0.5, gravity_scale: 0 };
  await admin(
    server,
    "POST",
    "rooms/main/commands",
    JSON.stringify({ ...crate, shapes: [{ type: "circle", radius: 1 }] }),
  );
  await restart({ corrupt: "crate" });
  const bound = await scene.evaluateHandle(({ add, pawl }) => {
    const label = add.container();
    pawl.bind("crate", label);
    return label;
  });
  await hears(/loaded desync/);
  await playerOf(scene);
  await until("the hero, the crate and its label are drawn", async () => (await objects()) === 3);
  const pose = await bound.evaluate(({ x, y, rotation, visible }) => [Math.round(x), y, rotation.toFixed(3), visible]);
  assert.deepEqual(pose, [30, -50, "-0.500", true]);

  await scene.evaluate(({ game }) => {
    game.destroy(true);
  });
  await playersAre(0);
  assert.deepEqual(faults, []);
});

test("an engine that is missing or of another version is a clear error", async (t) => {
  const { server, faults, link, scene, heard, hears, restart } = await setUp(t);
  const errorWith = async (options: ConnectOptions): Promise<string> => {
    await restart(options);
    await hears(/^error/);
    return (await heard(/^error/)).join();
  };
  assert.match(
    await errorWith({ engine: "/gone.wasm" }),
    /^error io: cannot load the engine.*status 404; serve this package's/,
  );
  assert.match(await errorWith({ engine: "/" }), /^error io: cannot load the engine/);
  const other = await errorWith({ engine: "/other.wasm" });
  assert.match(other, /^error version: the engine, pawl.wasm, is of version .*\+00000000, and this package needs/);
  assert.ok(other.includes(engineVersion));
  assert.match(await errorWith({ engine: "/unversioned.wasm" }), /^error version: .* is of version unknown/);

  link.hello = encodeClientMessage({ kind: "hello", protocol: 1, revision: 1, feed: "replica" });
  assert.match(await errorWith({}), /^error version: .*the client has simulation revision 1 and the server has/);

  faults.length = 0;
  await scene.evaluate(
    (each) => new Promise((resolve) => each.scene.restart({}).systems.events.once("create", resolve)),
  );
  await scene.evaluate(({ pawl }, address) => void pawl.connect(address, { engine: "/other.wasm" }), server.address);
  await until("an error with no listener is in the console", () =>
    Promise.resolve(faults.join().includes("is of version")),
  );
  await assert.rejects(
    scene.evaluate(({ pawl }) => void pawl.connect("http://127.0.0.1")),
    /the address must be/,
  );
});
