// A tab of headless Chromium with a Phaser game in it. CHROMIUM names it, if it is not `chromium` on the PATH.
import { execFileSync } from "node:child_process";
import { after } from "node:test";
import type { TestContext } from "node:test";
import type { PawlPlugin } from "@pawl/client/phaser";
import type Phaser from "phaser";
import { chromium } from "playwright-core";
import type { BrowserContextOptions, JSHandle, Page } from "playwright-core";
import { patienceMillis, until } from "../viewer/programs.js";

export type Scene = Phaser.Scene & { pawl: PawlPlugin };

const browser = await chromium.launch({
  executablePath: process.env["CHROMIUM"] ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic", "--enable-unsafe-swiftshader"],
  timeout: 2 * patienceMillis,
});
after(() => browser.close());

export interface Tab {
  page: Page;
  /** Errors in the console, exceptions and dialogs. */
  faults: string[];
}

export async function newTab(t: TestContext, options: BrowserContextOptions = {}): Promise<Tab> {
  const context = await browser.newContext({ viewport: { width: 640, height: 360 }, ...options });
  t.after(() => context.close());
  context.setDefaultTimeout(patienceMillis);
  const page = await context.newPage();
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`));
  page.on("console", (message) => {
    if (message.type() === "error") faults.push(message.text());
  });
  return { page, faults };
}

/** WebGL in software takes every processor that it can get, and would starve the other tab. */
export async function slowFrames(page: Page): Promise<void> {
  await page.addInitScript(() => {
    const request = window.requestAnimationFrame.bind(window);
    window.requestAnimationFrame = (callback) => window.setTimeout(() => request(callback), 250);
  });
}

/** The first scene of the `game` that the page's game.js exports, once it runs. */
export async function sceneOf(page: Page): Promise<JSHandle<Scene>> {
  const game = await page.evaluateHandle(
    async (path) => ((await import(path)) as { game: Phaser.Game }).game,
    "/game.js",
  );
  await until("the scene runs", () => game.evaluate(({ scene }) => scene.getScenes().length > 0));
  return game.evaluateHandle(({ scene }) => scene.getScenes()[0] as Scene);
}

/** Where the scene draws a player's hero, in pixels. It is NaN until then. */
export function placeOf(scene: JSHandle<Scene>, player: number): Promise<{ x: number; y: number }> {
  return scene.evaluate(({ pawl }, name) => {
    const hero = [...(pawl.client?.scenery.bodies.values() ?? [])].find((body) => body.name === name);
    const { x = NaN, y = NaN } = pawl.objectOf(hero?.id ?? "") ?? {};
    return { x, y };
  }, `hero/${player}`);
}

/** Waits until the scene draws its own hero, and gives the player's number. */
export async function playerOf(scene: JSHandle<Scene>): Promise<number> {
  const player = (): Promise<number> => scene.evaluate(({ pawl }) => pawl.client?.status.player ?? 0);
  await until("the hero is drawn", async () => !Number.isNaN((await placeOf(scene, await player())).x));
  return player();
}
