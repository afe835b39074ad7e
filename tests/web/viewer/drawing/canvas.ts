// Reads the drawing at points of the world.
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { TestContext } from "node:test";
import type { Viewer } from "../browser.js";
import { scratchFolder, until } from "../programs.js";

export type Place = readonly [x: number, y: number];
/** Red, green, blue and alpha, from 0 to 255. */
export type Pixel = readonly number[];

export async function sceneFile(t: TestContext, scene: object): Promise<string> {
  const path = join(await scratchFolder(t), "scene.json");
  await writeFile(path, JSON.stringify(scene));
  return path;
}

export function box(halfWidth: number, halfHeight: number, fields: object = {}): object {
  return { type: "box", half_extents: [halfWidth, halfHeight], ...fields };
}

/** Whether a pixel is mostly paint of about this colour, given as "#rrggbb". */
export function matches(pixel: Pixel, color: string, tolerance = 8): boolean {
  const channels = (color.match(/\w\w/g) ?? []).map((text) => parseInt(text, 16));
  const isNear = (value: number, index: number): boolean =>
    Math.abs((pixel[index] ?? 0) - value) <= tolerance;
  return (pixel[3] ?? 0) > 40 && channels.every(isNear);
}

/** For each place, the pixels within `reach` of it. A place that is out of sight has none. */
export function pixelsAround(viewer: Viewer, places: readonly Place[], reach: number): Promise<Pixel[][]> {
  return viewer.page.locator("#world").evaluate(
    (canvas: HTMLCanvasElement, { places, reach }) => {
      const [centerX = 0, centerY = 0, scale = 0] = (canvas.dataset["view"] ?? "").split(" ").map(Number);
      const side = 2 * reach + 1;
      return places.map(([x, y]) => {
        const left = Math.floor(canvas.width / 2 + (x - centerX) * scale) - reach;
        const top = Math.floor(canvas.height / 2 - (y - centerY) * scale) - reach;
        if (left < 0 || top < 0 || left + side > canvas.width || top + side > canvas.height) return [];
        const data = canvas.getContext("2d")?.getImageData(left, top, side, side).data ?? [];
        return Array.from({ length: side * side }, (_, at) => [...data.slice(4 * at, 4 * at + 4)]);
      });
    },
    { places, reach },
  );
}

export async function hasColor(viewer: Viewer, place: Place, color: string, reach = 2): Promise<boolean> {
  const [pixels = []] = await pixelsAround(viewer, [place], reach);
  assert(pixels.length > 0, `${place.join()} is out of sight`);
  return pixels.some((pixel) => matches(pixel, color));
}

export function waitForColor(viewer: Viewer, place: Place, color: string, reach = 2): Promise<void> {
  return until(`${place.join()} is ${color}`, () => hasColor(viewer, place, color, reach));
}

/** Turns the wheel over a place until a metre is this many pixels. */
export async function zoomTo(viewer: Viewer, [x, y]: Place, scale: number): Promise<void> {
  await viewer.pointAt(x, y);
  await viewer.page.mouse.wheel(0, Math.log((await viewer.camera()).scale / scale) / 0.0018);
  await until("it has zoomed", async () => Math.abs((await viewer.camera()).scale / scale - 1) < 0.01);
  await pointAway(viewer);
}

/** So that nothing is highlighted. */
export async function pointAway({ page }: Viewer): Promise<void> {
  await page.mouse.move(1, 1);
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}

/** What the next drawing of the world calls on its context: the first argument of each call. */
export function nextDrawing({ page }: Viewer, method: "fillText" | "drawImage"): Promise<string[]> {
  return page.locator("#world").evaluate(async (canvas: HTMLCanvasElement, name) => {
    const context = canvas.getContext("2d") ?? {};
    const calls: string[] = [];
    Reflect.set(context, name, (first: string | object) =>
      calls.push(typeof first === "string" ? first : "image"),
    );
    const redraw = (): Promise<number> => {
      dispatchEvent(new Event("resize"));
      return new Promise(requestAnimationFrame);
    };
    await redraw();
    Reflect.deleteProperty(context, name);
    await redraw();
    return calls;
  }, method);
}
