// Follows docs/phaser.md in an empty folder. PACKAGE names the packed web package.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import type { AddressInfo } from "node:net";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { scratchFolder, until } from "../viewer/programs.js";
import { newTab, placeOf, playerOf, sceneOf, slowFrames } from "./tab.js";

async function freePorts(count: number): Promise<string[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => String((server.address() as AddressInfo).port));
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

test("the guide leads from an empty folder to two players moving", async (t) => {
  const [gamePort = "", pagePort = "", httpPort = ""] = await freePorts(3);
  const guide = readFileSync("docs/phaser.md", "utf8")
    .replace(/\b(7400|8000)\b/g, (port) => (port === "7400" ? gamePort : pagePort))
    .replace(/PATH\/TO\/\S+/, () => process.env["PACKAGE"] ?? assert.fail("PACKAGE is not set"));
  const blocks = [...guide.matchAll(/^```\w+\n(.*?)^```$/gms)].map((match) => match[1]);
  const [setUp = "", rules = "", game = "", commands = ""] = blocks;
  assert.equal(blocks.length, 4);

  const cwd = await scratchFolder(t);
  const env = {
    ...process.env,
    PATH: `${resolve("build/release/bin")}:${process.env["PATH"] ?? ""}`,
    PAWL_HTTP_PORT: httpPort,
  };
  execFileSync("bash", ["-ec", setUp], { cwd, env });
  writeFileSync(join(cwd, "rules.lua"), rules);
  writeFileSync(join(cwd, "game.ts"), game);
  const strictly = "--noEmit --strict --skipLibCheck --target es2022 --module preserve game.ts".split(" ");
  execFileSync(resolve("node_modules/.bin/tsc"), strictly, { cwd, stdio: ["ignore", "inherit", "inherit"] });

  for (const command of commands.trim().split("\n")) {
    const { pid } = spawn("bash", ["-c", command], { cwd, env, detached: true, stdio: ["pipe", "ignore", "ignore"] });
    t.after(() => pid && process.kill(-pid));
  }
  const address = /Open <(.+?)>/.exec(guide)?.[1] ?? "";
  for (const url of [address, `http://127.0.0.1:${httpPort}/readyz`]) {
    await until(`${url} answers`, () =>
      fetch(url).then(
        ({ ok }) => ok,
        () => false,
      ),
    );
  }

  const players = [];
  for (const [key, direction] of [
    ["ArrowLeft", -1],
    ["ArrowRight", 1],
  ] as const) {
    const tab = await newTab(t);
    await slowFrames(tab.page);
    await tab.page.goto(address);
    const scene = await sceneOf(tab.page);
    players.push({ ...tab, key, direction, scene, player: await playerOf(scene) });
  }
  for (const [index, { page, key, direction, scene, player }] of players.entries()) {
    const other = players[1 - index]?.scene ?? assert.fail();
    const { x } = await placeOf(scene, player);
    await page.keyboard.down(key);
    await until("the other sees the run", async () => ((await placeOf(other, player)).x - x) * direction > 50);
    await page.keyboard.up(key);
    await until("the other sees a jump", async () => {
      await page.keyboard.press("ArrowUp", { delay: 100 });
      return (await placeOf(other, player)).y < -60;
    });
  }
  for (const { faults } of players) assert.deepEqual(faults, []);
});
