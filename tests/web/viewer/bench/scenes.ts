// Small worlds for these tests, in the debugger or in a room that steps when it is told to.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { TestContext } from "node:test";
import type { Running } from "../programs.js";
import { admin, listen, scratchFolder } from "../programs.js";

export const box = { type: "box", half_extents: [0.4, 0.4] };

/** Weights of 1 kg, each of which hangs from its own rope with a load of 10 N. */
export function weights(
  count: number,
  breakForce: (index: number) => number,
): { bodies: object[]; joints: object[] } {
  const indices = [...Array(count).keys()];
  return {
    bodies: indices.map((at) => ({ name: `weight${at}`, position: [at, 0], mass: 1, shapes: [box] })),
    joints: indices.map((at) => ({
      name: `rope${at}`,
      type: "distance",
      body_b: `weight${at}`,
      anchor_a: [at, 3],
      anchor_b: [0, 0],
      break_force: breakForce(at),
    })),
  };
}

export async function sceneFile(t: TestContext, scene: object): Promise<string> {
  const file = join(await scratchFolder(t), "scene.json");
  await writeFile(file, JSON.stringify({ tick_rate: 20, ...scene }));
  return file;
}

export async function debug(t: TestContext, scene: object, ticks = 40): Promise<string> {
  return (await listen(t, "view", await sceneFile(t, scene), "--ticks", String(ticks))).url;
}

export async function steppedRoom(
  t: TestContext,
  scene: object,
): Promise<Running & { step: (ticks: number, ...commands: object[]) => Promise<unknown> }> {
  const server = await listen(t, "serve", "--scene", await sceneFile(t, scene), "--pacing", "stepped");
  const step = (ticks: number, ...commands: object[]): Promise<unknown> =>
    admin(
      server,
      "POST",
      `rooms/main/step?ticks=${ticks}`,
      commands.map((each) => JSON.stringify(each)).join("\n"),
    );
  return { ...server, step };
}
