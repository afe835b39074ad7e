import assert from "node:assert/strict";
import { test } from "node:test";
import type { Event, Poses, Scenery } from "@pawl/client";
import { loadColor } from "../../../../viewer/src/draw/theme.js";
import { History } from "../../../../viewer/src/model/history.js";
import { Viewer } from "../browser.js";
import { pawl, until } from "../programs.js";
import { box, debug, sceneFile, steppedRoom, weights } from "./scenes.js";

test("a break names the load that passed its limit, and gives it exactly on request", async (t) => {
  const arm = (name: string, y: number, limits: object): [object, object] => [
    { name: `${name}_arm`, position: [2, y], mass: 10, shapes: [box] },
    { name, type: "weld", body_b: `${name}_arm`, anchor: [0, y], ...limits },
  ];
  const arms = [
    arm("twisted", 6, { break_torque: 150 }),
    arm("torn", 9, { break_force: 50, break_torque: 1e6 }),
    arm("both", 12, { break_force: 50, break_torque: 50 }),
  ];
  const close = weights(1, () => 9.999);
  const wheels = ["left", "right"];
  const scene = {
    bodies: [
      ...arms.map(([body]) => body),
      ...close.bodies,
      ...wheels.map((name, at) => ({ name, position: [5 + 2 * at, 0], gravity_scale: at, shapes: [box] })),
    ],
    joints: [...arms.map(([, joint]) => joint), ...close.joints],
    parts: wheels.map((body) => ({ name: `${body}_pulley`, type: "pulley", body, radius: 0.4 })),
    links: [
      { name: "fan_belt", type: "belt", part_a: "left_pulley", part_b: "right_pulley", max_drift: 0.05 },
    ],
  };
  const record = await pawl("run", await sceneFile(t, scene), "--ticks", "18", "--json");
  const { events } = JSON.parse(record) as { events: { joint?: string; torque: number }[] };
  const torque = events.find(({ joint }) => joint === "twisted")?.torque ?? NaN;

  await Viewer.visit(t, `${await debug(t, scene)}?tick=18`, async (viewer) => {
    const { page } = viewer;
    await viewer.sees("#breaks .row", /^twistedtick \d+torque [\d.]+ N·m, over 150 N·m$/);
    await viewer.sees("#breaks .row", /^torntick \d+force [\d.]+ N, over 50 N$/);
    await viewer.sees("#breaks .row", /^bothtick \d+force .*, over 50 Ntorque .*, over 50 N·m$/);
    await viewer.sees("#breaks .row", /^rope0tick \d+force 10(\.\d+)? N, over 9\.999 N$/);
    await viewer.sees("#breaks .row", /^fan_belt.*drifted by over 50 mm$/);

    await page.locator("#breaks .row", { hasText: "twisted" }).press("Enter");
    await viewer.sees("#selection", /twisted.*weld joint.*broke at tick/);
    await viewer.sees("#fields", "body_athe fixed world");
    const shown = /torque at the break([\d.]+) N·m/.exec(await viewer.text("#fields"))?.[1];
    assert.equal(Math.fround(Number(shown)), Math.fround(torque));

    await page.getByLabel("Find").fill("broken belt");
    await viewer.sees("#results", /^fan_beltbroke at tick \d+$/);
  });
});

test("a joint that broke in the tick that made it is still fixed to the world", async (t) => {
  const { bodies, joints } = weights(1, () => 1);
  const script = [{ tick: 5, op: "create_joint", ...joints[0] }];
  await Viewer.visit(t, `${await debug(t, { bodies, script })}?tick=30`, async (viewer) => {
    await viewer.page.locator("#breaks .row").click();
    await viewer.sees("#fields", "body_athe fixed worldbody_bweight0");
  });
});

test("the list of breaks says how many it leaves out, and shows them", async (t) => {
  const room = await steppedRoom(
    t,
    weights(203, () => 100),
  );
  const pull = (from: number, to: number): Promise<unknown> =>
    room.step(1, {
      op: "batch",
      commands: [...Array(to).keys()]
        .slice(from)
        .map((at) => ({ op: "apply_impulse", body: `weight${at}`, impulse: [0, -50] })),
    });
  await Viewer.visit(t, room.url, async (viewer) => {
    const [rows, more] = [viewer.page.locator("#breaks .row"), viewer.page.locator("#breaks .more")];
    await viewer.shows(0);
    await pull(0, 6);
    await viewer.sees("#breaks h2", /^Breaks6$/);
    assert.deepEqual([await rows.count(), await more.count()], [6, 0]);
    await pull(6, 7);
    await viewer.sees("#breaks .more", "Show 1 more");
    await more.click();
    await rows.nth(6).waitFor();
    await viewer.page.mouse.move(0, 0);
    await pull(7, 203);
    await viewer.sees("#breaks", /^Breaks203.*3 earlier breaks are not listed/);
    assert.equal(await rows.count(), 200);

    await viewer.page.goto(`${room.url}?select=rope0`);
    await viewer.sees("#selection", /It has broken or.*does not know the names of 3 earlier breaks/);
    await viewer.page.getByLabel("Find").fill("rope0");
    await viewer.sees("#results", /^Nothing has that name.*3 earlier breaks/);
  });
});

test("a break's row shows the plot that led to it, which stays as the room goes on", async (t) => {
  const room = await steppedRoom(
    t,
    weights(2, () => 100),
  );
  await Viewer.visit(t, room.url, async (viewer) => {
    const plot = (): Promise<string> =>
      viewer.page.locator("#plot").evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
    await viewer.shows(0);
    for (let tick = 25; tick <= 100; tick += 25) {
      await room.step(25);
      await viewer.shows(tick);
    }
    await room.step(1, { op: "apply_impulse", body: "weight0", impulse: [0, -50] });
    await viewer.page.locator("#breaks .row").click();
    await until("it is plotted", async () => (await viewer.columnsOf("#plot", loadColor(1))).length > 150);
    const before = await plot();
    await room.step(700);
    await viewer.shows(801);
    assert.equal(await plot(), before);
  });
});

test("the loads before a break outlast the samples that they were taken from", () => {
  const history = new History();
  const addFrames = (from: number, to: number, ids: string[]): void => {
    for (let tick = from; tick < to; tick++) {
      history.addFrame({ tick, joints: ids.map((id) => ({ id, force: tick, torque: 0 })) } as Poses);
    }
  };
  const joints = new Map([["0:1", { id: "0:1", name: "rope" }]]);
  addFrames(0, 1000, ["0:1", "0:2"]);
  const scenery = { joints, links: new Map() } as unknown as Scenery;
  history.addEvent(1000, { type: "joint_break", subject: "0:1" } as Event, scenery);
  addFrames(1000, 2000, ["0:2"]);
  assert.equal(history.samples[0]?.tick, 1400);
  const forces = history.breakOf("0:1")?.plot?.map(({ force }) => force) ?? [];
  assert.deepEqual([forces.length, forces[0], forces.at(-1)], [600, 400, 999]);
});
