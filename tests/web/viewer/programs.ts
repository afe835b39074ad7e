// The `pawl` program, for the page to talk to. PROGRAM names it, and tests run from the repository's root.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

export const scene = "tests/web/viewer/scene.json";
export const patienceMillis = 90_000;
const program = process.env["PROGRAM"] ?? "build/release/bin/pawl";

export interface Running {
  url: string;
  /** The game port, as HOST:PORT. */
  address: string;
}

export interface RoomState {
  tick: number;
  hash: string;
  joints: number;
  players: unknown[];
}

export async function until(what: string, holds: () => Promise<boolean>): Promise<void> {
  const deadline = Date.now() + patienceMillis;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`gave up waiting until ${what}`);
    await sleep(150);
  }
}

export async function scratchFolder(t: TestContext): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "pawl-viewer-"));
  t.after(() => rm(folder, { recursive: true, maxRetries: 10 }));
  return folder;
}

/** What it prints. Status 1 is a finding, such as a desync, and no failure. */
export function pawl(...args: string[]): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(program, args, { timeout: patienceMillis }, (error, output, complaint) => {
      if (error && error.code !== 1) reject(new Error(`pawl ${args.join(" ")}: ${complaint}`));
      else resolve(output);
    });
  });
}

/** Until the test ends, or `stop`. */
export function launch(
  t: TestContext,
  ...args: string[]
): { firstLine: Promise<string>; stop: () => Promise<void>; kill: () => Promise<void> } {
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "ignore"] });
  const exited = once(child, "exit");
  const end = async (signal: NodeJS.Signals): Promise<void> => {
    child.kill(signal);
    await exited;
  };
  const [stop, kill] = [() => end("SIGTERM"), () => end("SIGKILL")];
  t.after(stop);
  const line = once(createInterface(child.stdout), "line");
  return { firstLine: Promise.race([line, exited]).then(([first]) => String(first)), stop, kill };
}

/** `pawl serve` or `pawl view`, on free ports of loopback. */
export async function listen(
  t: TestContext,
  ...args: string[]
): Promise<Running & { lanePort: number; stop: () => Promise<void>; kill: () => Promise<void> }> {
  const { firstLine, stop, kill } = launch(t, ...args, "--port", "0", "--json");
  const ports = JSON.parse(await firstLine) as { port?: number; lane_port?: number; http_port: number };
  return {
    url: `http://127.0.0.1:${ports.http_port}/`,
    address: `127.0.0.1:${ports.port ?? 0}`,
    lanePort: ports.lane_port ?? 0,
    stop,
    kill,
  };
}

/** Another `pawl serve`, on the ports of one that has ended. */
export async function serveAgain(t: TestContext, ended: Running, ...args: string[]): Promise<void> {
  const ports = ["--port", ended.address.split(":")[1] ?? "", "--http-port", new URL(ended.url).port];
  const line = await launch(t, "serve", ...args, ...ports, "--json").firstLine;
  if (!line.startsWith("{")) throw new Error(`the server has not started again, with status ${line}`);
}

export async function admin<T = RoomState>(
  { url }: Running,
  method: string,
  path: string,
  body?: string,
): Promise<T> {
  const response = await fetch(url + path, { method, body: body ?? null });
  if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
  return (await response.json()) as T;
}
