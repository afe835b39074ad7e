// examples/platformer, started as a newcomer starts it.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";
import type { TestContext } from "node:test";
import { Client } from "@pawl/client";
import type { BrowserContextOptions } from "playwright-core";
import { until } from "../viewer/programs.js";
import { newTab, placeOf, playerOf, sceneOf, slowFrames } from "./tab.js";

const command = "examples/platformer/play";
const meter = 64;

async function play(t: TestContext, ...flags: string[]) {
  const folder = mkdtempSync(`${tmpdir()}/pawl-platformer-`);
  const child = spawn(command, ["--port", "0", ...flags], {
    detached: true,
    env: { ...process.env, TMPDIR: folder },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const group = -(child.pid ?? assert.fail(`cannot start ${command}`));
  const closed = once(child, "close");
  let output = "";
  child.stdout.on("data", (text: Buffer) => (output += text.toString()));
  /** As a terminal does, to the whole process group. */
  const pressCtrlC = async (): Promise<{ status: unknown; output: string }> => {
    if (child.exitCode === null) process.kill(group, "SIGINT");
    return { status: (await closed)[0], output };
  };
  t.after(async () => {
    await pressCtrlC();
    rmSync(folder, { recursive: true });
  });
  await until("it prints the address", () => Promise.resolve(output.includes("Ctrl-C")));
  return { url: new URL(/http:\S+/.exec(output)?.[0] ?? ""), group, folder, pressCtrlC };
}

async function join(t: TestContext, url: string, options: BrowserContextOptions = {}) {
  const tab = await newTab(t, options);
  await slowFrames(tab.page);
  await tab.page.goto(url);
  const scene = await sceneOf(tab.page);
  return { ...tab, scene, player: await playerOf(scene) };
}

test("two tabs play, one by keyboard and mouse and one by touch", async (t) => {
  const { url, group, folder, pressCtrlC } = await play(t);
  const name = "<i>Zoë</i>&amp;!";
  const desk = await join(t, `${url.href}?name=${encodeURIComponent(`\t\u202e\0${name}, and then too much`)}`);
  const handset = { viewport: { width: 360, height: 600 }, deviceScaleFactor: 1.5, hasTouch: true, isMobile: true };
  const phone = await join(t, url.href, handset);
  assert.notEqual(desk.player, phone.player);
  assert.ok(await desk.scene.evaluate(({ renderer }) => "gl" in renderer), "it draws with WebGL, as for a player");
  for (const { page } of [desk, phone]) await page.locator("#status", { hasText: "Live" }).waitFor();
  await phone.page.locator("#scores li").nth(1).waitFor();
  assert.deepEqual(await phone.page.locator("#scores bdi").allTextContents(), [name, "Pip"]);
  assert.deepEqual([await desk.page.isVisible("#stick"), await phone.page.isVisible("#hint")], [false, false]);

  await t.test("the phone sees the keyboard's hero run", async () => {
    const { x } = await placeOf(desk.scene, desk.player);
    await desk.page.focus("input");
    await desk.page.mouse.click(320, 20);
    await desk.page.keyboard.down("a");
    await until("it has run left", async () => (await placeOf(phone.scene, desk.player)).x < x - meter);
    await desk.page.keyboard.up("a");
  });

  await t.test("a shot lands, where the mouse aims", async () => {
    const aims = (holds: (x: number) => boolean): Promise<void> =>
      until("the server has the aim", async () => {
        const players = await phone.scene.evaluate(({ pawl }) => pawl.client?.confirmed?.players());
        return holds(players?.find(({ id }) => id === desk.player)?.aim.x ?? 0);
      });
    await desk.page.mouse.move(1, 256);
    await aims((x) => x < -0.99);
    await desk.page.mouse.move(630, 256);
    await aims((x) => x > 0.999);
    await until("it has scored a knockout", async () => {
      await desk.page.mouse.down();
      await desk.page.mouse.up();
      return (await phone.page.locator("#scores li", { hasText: name }).locator("b").textContent()) !== "0";
    });
  });

  await t.test("three fingers run, jump and build at once", async () => {
    const screen = await phone.page.context().newCDPSession(phone.page);
    const finger = async (selector: string, id: number, across = 0.5) => {
      const { x, y, width, height } = (await phone.page.locator(selector).boundingBox()) ?? assert.fail(selector);
      return { x: x + across * width, y: y + height / 2, id };
    };
    const fingers = [await finger("#stick", 0, 0.95), await finger("#jump", 1), await finger("#build", 2)];
    const deskSees = (control: number, buttons: number): Promise<void> =>
      until(`the desk sees the control at ${control} and the buttons ${buttons}`, async () => {
        const players = await desk.scene.evaluate(({ pawl }) => pawl.client?.confirmed?.players());
        return (
          players?.some((p) => p.id === phone.player && p.controls[0] === control && p.buttons === buttons) ?? false
        );
      });
    const { x } = await placeOf(desk.scene, phone.player);
    for (const count of [1, 2, 3]) {
      await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers.slice(0, count) });
    }
    await deskSees(1, 0b101);
    await until("it has run right", async () => (await placeOf(desk.scene, phone.player)).x > x + meter);
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: fingers.slice(1, 2) });
    await deskSees(1, 0b100);
    await screen.send("Input.dispatchTouchEvent", { type: "touchCancel", touchPoints: [] });
    await deskSees(0, 0);
  });

  await t.test("the canvas has the phone's own pixels, and the controls fit, either way up", async () => {
    for (const [width, height] of [
      [600, 320],
      [320, 600],
    ] as const) {
      await phone.page.setViewportSize({ width, height });
      const canvas = phone.page.locator(`canvas[width="${1.5 * width}"][height="${1.5 * height}"]`);
      assert.deepEqual(await canvas.boundingBox(), { x: 0, y: 0, width, height });
      const boxes = await phone.page
        .locator("#touch > *, header, aside")
        .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON() as DOMRect));
      for (const a of boxes) {
        assert.ok(a.left >= 0 && a.top >= 0 && a.right <= width && a.bottom <= height, JSON.stringify(a));
        const touched = boxes.filter(
          (b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom,
        );
        assert.deepEqual(touched, [a]);
      }
    }
  });

  await t.test("both have verified the same hashes", async () => {
    const hashes = await Promise.all(
      [desk, phone].map(({ scene }) =>
        scene.evaluateHandle(({ pawl }) => {
          const byTick: Record<number, string> = {};
          pawl.events.on("tick", ({ tick, hash }) => (byTick[tick] = hash));
          return byTick;
        }),
      ),
    );
    await until("they share 30 ticks", async () => {
      const [first = {}, second = {}] = await Promise.all(hashes.map((each) => each.jsonValue()));
      const shared = Object.keys(first)
        .map(Number)
        .filter((tick) => tick in second);
      for (const tick of shared) assert.equal(first[tick], second[tick]);
      return shared.length >= 30;
    });
    for (const { scene, faults } of [desk, phone]) {
      const status = await scene.evaluate(({ pawl }) => pawl.client?.status);
      assert.deepEqual([status?.phase, status?.desyncs, status?.rulesError, faults], ["live", 0, "", []]);
    }
  });

  await t.test("a tab whose name is taken says so", async () => {
    const { port, ticket } = (await (await fetch(new URL("join?name=Pip", url))).json()) as {
      port: number;
      ticket: string;
    };
    const rival = new Client(`127.0.0.1:${port}`, { ticket, feed: "none" });
    await rival.ready();
    rival.close();
    await phone.page.locator("#notice", { hasText: "Disconnected" }).getByText("Join again").waitFor();
    await phone.page.close();
  });

  await t.test("Ctrl-C stops everything, and the page says that it has lost the server", async () => {
    assert.equal(readdirSync(folder).length, 1, "the server has a temporary folder");
    const { status, output } = await pressCtrlC();
    assert.deepEqual(readdirSync(folder), []);
    assert.deepEqual([status, output.trim().split("\n").at(-1)], [0, "Stopped."]);
    assert.throws(() => process.kill(group, 0), /ESRCH/);
    await desk.page.locator("#notice", { hasText: /Reconnecting|Disconnected/ }).waitFor();
  });
});

test("only --lan listens beyond 127.0.0.1, and the game still needs a ticket", async (t) => {
  const joinAt = (url: URL): Promise<Response> => fetch(`http://127.0.0.2:${url.port}/join`);
  await assert.rejects(joinAt((await play(t)).url));
  const { port, ticket } = (await (await joinAt((await play(t, "--lan")).url)).json()) as {
    port: number;
    ticket: string;
  };
  await assert.rejects(new Client(`127.0.0.2:${port}`).ready(), /needs a ticket/);
  const client = new Client(`127.0.0.2:${port}`, { ticket });
  await client.ready();
  assert.equal(client.status.role, "player");
  client.close();
});

test("a busy port and bad flags are explained", async (t) => {
  const { url } = await play(t);
  for (const [flags, wanted, complaint] of [
    [["--port", url.port], 1, `Port ${url.port} is in use. Choose another with --port`],
    [["--port", "65536"], 2, "--port needs a number from 0 to 65535"],
    [["--port"], 2, "--port needs a number"],
    [["--wan"], 2, "There is no option '--wan'"],
  ] as const) {
    const { status, stderr } = spawnSync(command, flags, { encoding: "utf8", timeout: 90_000 });
    assert.equal(status, wanted, stderr);
    assert.ok(stderr.includes(complaint), stderr);
  }
});
