// Recordings for the debugger's tests, and ways to look at them.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";
import type { Viewer } from "../browser.js";
import { pawl, scene, scratchFolder, until } from "../programs.js";

export const snap = { op: "apply_impulse", body: "weight", impulse: [0, -200] };

/** The tests' scene with these fields. */
export async function sceneWith(t: TestContext, fields: object): Promise<string> {
  const file = join(await scratchFolder(t), "scene.json");
  await writeFile(
    file,
    JSON.stringify({ ...(JSON.parse(await readFile(scene, "utf8")) as object), ...fields }),
  );
  return file;
}

/** A folder with a keyframe every 30 ticks. */
export async function journalOf(t: TestContext, source: string, ticks: number): Promise<string> {
  const journal = join(await scratchFolder(t), "journal");
  await pawl("run", source, "--ticks", String(ticks), "--keyframe-every", "30", "--journal", journal);
  return journal;
}

export async function segmentsOf(journal: string): Promise<string[]> {
  const names = (await readdir(journal)).filter((name) => name.endsWith(".segment"));
  return names.sort().map((name) => join(journal, name));
}

export interface Viewing {
  url: string;
  port: number;
  /** Waits until the terminal has that. */
  says: (text: RegExp) => Promise<void>;
  stop: () => Promise<void>;
}

export async function view(t: TestContext, file: string, port = 0): Promise<Viewing> {
  const program = process.env["PROGRAM"] ?? "build/release/bin/pawl";
  const child = spawn(program, ["view", file, "--port", String(port), "--json"]);
  const exited = once(child, "exit");
  let terminal = "";
  child.stderr.on("data", (chunk) => (terminal += String(chunk)));
  const stop = async (): Promise<void> => {
    child.kill();
    await exited;
  };
  t.after(stop);
  const failed = exited.then(() => [terminal]);
  const [line] = await Promise.race([
    once(createInterface(child.stdout), "line") as Promise<string[]>,
    failed,
  ]);
  const { url, http_port: chosen } = JSON.parse(line ?? "") as { url: string; http_port: number };
  const says = (text: RegExp): Promise<void> =>
    until(`the terminal has ${String(text)}`, () => Promise.resolve(text.test(terminal)));
  return { url, port: chosen, says, stop };
}

export async function press(viewer: Viewer, key: string, tick: number): Promise<void> {
  await viewer.page.keyboard.press(key);
  await viewer.shows(tick);
}

export async function goTo(viewer: Viewer, tick: number, shown = tick): Promise<void> {
  await viewer.page.getByLabel("Go to tick").fill(String(tick));
  await press(viewer, "Enter", shown);
}

export async function hashAt(journal: string, tick: number): Promise<string> {
  const at = String(tick);
  return (JSON.parse(await pawl("replay", journal, "--from", at, "--to", at, "--json")) as { hash: string })
    .hash;
}
