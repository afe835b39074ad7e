import assert from "node:assert/strict";
import { test } from "node:test";
import { Viewer } from "../browser.js";
import { box, debug, steppedRoom, weights } from "./scenes.js";

const hanging = weights(1, () => 100);
const wheel = (name: string, x: number): object => ({
  name,
  position: [x, 3],
  gravity_scale: 0,
  shapes: [box],
});
const scene = {
  bodies: [...hanging.bodies, wheel("", 3), wheel("twin", 5), wheel("a&b=c #1", 7), wheel("doomed", 9)],
  joints: [...hanging.joints, { name: "twin", type: "revolute", body_b: "twin", anchor: [5, 3] }],
  parts: ["twin", "a&b=c #1"].map((body, at) => ({ name: `pulley${at}`, type: "pulley", body, radius: 0.4 })),
  links: [{ type: "belt", part_a: "pulley0", part_b: "pulley1" }],
  script: [
    { tick: 5, op: "apply_impulse", body: "weight0", impulse: [0, -50] },
    { tick: 10, op: "destroy_body", body: "doomed" },
    { tick: 10, op: "create_body", ...wheel("late", 11) },
  ],
};

const holds = (viewer: Viewer, value: RegExp | null): Promise<void> =>
  viewer.page.waitForURL(({ searchParams }) => {
    const text = searchParams.get("select");
    return value && text !== null ? value.test(text) : text === value;
  });

test("the address holds the selection, of any kind and with or without a name", async (t) => {
  const room = await steppedRoom(t, scene);
  await Viewer.visit(t, room.url, async (viewer) => {
    const { page } = viewer;
    const cases: [query: string, address: RegExp, title: RegExp][] = [
      ["body 0:2", /^0:2$/, /^body 0:2dynamic body/],
      ["twin dynamic", /^twin$/, /^twindynamic body/],
      ["twin revolute", /^joint:twin$/, /^twinrevolute joint/],
      ["a&b", /^a&b=c #1$/, /^a&b=c #1dynamic body/],
      ["pulley1", /^pulley1$/, /^pulley1pulley part/],
      ["belt", /^0:\d+$/, /belt link/],
    ];
    for (const [query, address, title] of cases) {
      await viewer.shows(0);
      await page.getByLabel("Find").fill(query);
      await page.keyboard.press("Enter");
      await holds(viewer, address);
      await page.reload();
      await viewer.sees("#selection", title);
    }
    await page.keyboard.press("Escape");
    await holds(viewer, null);

    await page.goto(`${room.url}?select=nonsense&cell=up`);
    await viewer.sees("#selection", /nonsense.*Nothing has this name or id at tick 0/);
    await viewer.wasTold("cell=up");
  });
});

test("a link selects a joint at the tick of its break, and the joint again a tick before", async (t) => {
  await Viewer.visit(t, `${await debug(t, scene)}?tick=6&select=rope0`, async (viewer) => {
    await viewer.sees("#selection", /rope0.*broke at tick 6/);
    await viewer.page.keyboard.press("ArrowLeft");
    await viewer.sees("#selection", /rope0.*10% of its limit/);
  });
});

test("a jump past a joint's break does not select another of its name", async (t) => {
  const pull = { op: "apply_impulse", body: "weight0", impulse: [0, -50] };
  const script = [
    { tick: 5, ...pull },
    { tick: 10, op: "set_body", body: "weight0", position: [0, 0], velocity: [0, 0] },
    { tick: 10, op: "create_joint", ...hanging.joints[0] },
    { tick: 700, ...pull },
  ];
  const url = await debug(t, { ...hanging, script }, 1400);
  await Viewer.visit(t, `${url}?tick=11&select=rope0`, async (viewer) => {
    await viewer.sees("#selection", /id 0:3.*of its limit/);
    await viewer.sees("#breaks", "over 100 N");
    await viewer.page.keyboard.press("End");
    await viewer.sees("#selection", /id 0:3.*broke at tick 701/);
    await holds(viewer, /^rope0$/);
  });
});

test("a body that is gone or yet to come says so, however the page came to that tick", async (t) => {
  const url = await debug(t, scene);
  await Viewer.visit(t, url, async (viewer) => {
    const { page } = viewer;
    for (const [name, there, key, absent] of [
      ["doomed", 10, "ArrowRight", 11],
      ["late", 11, "ArrowLeft", 10],
    ] as const) {
      await page.goto(`${url}?tick=${absent}&select=${name}`);
      await viewer.sees("#selection", "not in the world");
      const byLink = await viewer.text("#inspector");
      await page.goto(`${url}?tick=${there}&select=${name}`);
      await viewer.sees("#fields", /position(9|11), 3 m/);
      await page.keyboard.press(key);
      await viewer.shows(absent);
      assert.equal(await viewer.text("#inspector"), byLink);
      assert.equal(await viewer.text("#fields"), "");
    }
    await page.keyboard.press("ArrowRight");
    await viewer.sees("#fields", "position11, 3 m");
  });
});
