// Headless Chromium. CHROMIUM names it, if it is not `chromium` on the PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after } from "node:test";
import type { TestContext } from "node:test";
import { chromium } from "playwright-core";
import type { BrowserContextOptions, Page } from "playwright-core";
import { patienceMillis } from "./programs.js";

const browser = await chromium.launch({
  executablePath: process.env["CHROMIUM"] ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP game.test* 127.0.0.1"],
  timeout: 2 * patienceMillis,
});
after(() => browser.close());

export async function newPage(t: TestContext, options: BrowserContextOptions = {}): Promise<Page> {
  const context = await browser.newContext({ viewport: { width: 900, height: 560 }, ...options });
  t.after(() => context.close());
  context.setDefaultTimeout(patienceMillis);
  return context.newPage();
}

/** Options for a phone with a screen of this size. */
export function phone(width: number, height: number): BrowserContextOptions {
  return { viewport: { width, height }, hasTouch: true, isMobile: true };
}

export class Viewer {
  /** Requests to other hosts, script errors, dialogs and breaches of the page's policy. */
  readonly faults: string[] = [];

  private constructor(readonly page: Page) {
    const noteAddress = (url: string): void => {
      if (new URL(url).hostname !== "127.0.0.1") this.faults.push(`a request to ${url}`);
    };
    page.on("request", (request) => {
      noteAddress(request.url());
    });
    page.on("websocket", (socket) => {
      noteAddress(socket.url());
    });
    page.on("pageerror", (error) => this.faults.push(error.stack ?? error.message));
    page.on("dialog", (dialog) => this.faults.push(`a dialog: ${dialog.message()}`));
    page.on("console", (message) => {
      if (/Content.Security.Policy|Trusted/.test(message.text())) this.faults.push(message.text());
    });
  }

  /** Runs `visit` on the page, and then fails if the page did anything that it must not. */
  static async visit(
    t: TestContext,
    url: string,
    visit: (viewer: Viewer) => Promise<void>,
    options?: BrowserContextOptions,
  ): Promise<void> {
    const viewer = new Viewer(await newPage(t, options));
    await viewer.page.goto(url);
    await visit(viewer);
    assert.deepEqual(viewer.faults, []);
  }

  async sees(selector: string, text: string | RegExp): Promise<void> {
    await this.page.locator(selector).filter({ hasText: text }).first().waitFor();
  }

  /** The message may have faded by the time that a slow machine looks. */
  async wasTold(text: string | RegExp): Promise<void> {
    await this.page.locator("#toast").filter({ hasText: text }).waitFor({ state: "attached" });
  }

  async text(selector: string): Promise<string> {
    return (await this.page.locator(selector).textContent()) ?? "";
  }

  /** Waits until both the canvas and the header show this tick. */
  async shows(tick: number): Promise<void> {
    await this.page.locator(`#world[data-view$=" ${tick}"]`).waitFor();
    await this.sees("#tick", new RegExp(`^${tick.toLocaleString("en-US")}$`));
  }

  async camera(): Promise<{ x: number; y: number; scale: number }> {
    const view = (await this.page.locator("#world[data-view]").getAttribute("data-view")) ?? "";
    const [x = NaN, y = NaN, scale = NaN] = view.split(" ").map(Number);
    return { x, y, scale };
  }

  /** Puts the mouse over a point of the world. */
  async pointAt(x: number, y: number): Promise<void> {
    const camera = await this.camera();
    const box = await this.page.locator("#world").boundingBox();
    assert(box);
    const left = box.x + box.width / 2 + (x - camera.x) * camera.scale;
    await this.page.mouse.move(left, box.y + box.height / 2 - (y - camera.y) * camera.scale);
  }

  async clickAt(x: number, y: number): Promise<void> {
    await this.pointAt(x, y);
    await this.page.mouse.down();
    await this.page.mouse.up();
  }

  drawing(): Promise<string> {
    return this.page.locator("#world").evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  }

  /** The columns of a canvas that have a pixel of about this colour, given as "#rrggbb" or "rgb(r g b)". */
  columnsOf(selector: string, color: string): Promise<number[]> {
    const isHex = color.startsWith("#");
    const wanted = (color.match(isHex ? /\w\w/g : /\d+/g) ?? []).map((text) =>
      parseInt(text, isHex ? 16 : 10),
    );
    return this.page.locator(selector).evaluate((canvas: HTMLCanvasElement, channels) => {
      const data = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
      const columns = new Set<number>();
      for (let at = 0; at < data.length; at += 4) {
        if (
          data[at + 3] &&
          channels.every((value, index) => Math.abs((data[at + index] ?? 0) - value) < 12)
        ) {
          columns.add((at / 4) % canvas.width);
        }
      }
      return [...columns].sort((a, b) => a - b);
    }, wanted);
  }
}
