import assert from "node:assert/strict";
import { test } from "node:test";
import { Viewer } from "../browser.js";
import { launch, listen, scene } from "../programs.js";
import { debug, steppedRoom, weights } from "./scenes.js";

test("the most loaded joints hold still under the pointer and under the focus", async (t) => {
  const room = await steppedRoom(
    t,
    weights(17, (at) => 1000 + at),
  );
  const weigh = (at: number, mass: number): Promise<unknown> =>
    room.step(10, { op: "set_body", body: `weight${at}`, mass });
  await Viewer.visit(t, room.url, async (viewer) => {
    const { page } = viewer;
    const rows = page.locator("#joints .row");
    const names = (): Promise<string[]> => rows.locator(".name").allTextContents();
    await viewer.shows(0);
    await weigh(3, 2);
    await viewer.shows(10);
    await viewer.sees("#joints", /^Most loaded jointsrope3.*Show 9 more$/);

    await rows.nth(1).hover();
    const [before, place] = [await names(), await rows.nth(1).boundingBox()];
    await weigh(16, 5);
    // A replica and a break each add to what is above the list.
    launch(t, "watch", room.address, "--ticks", "1000000");
    await viewer.sees("#rooms", /[2-9] clients/);
    await room.step(10, { op: "apply_impulse", body: "weight15", impulse: [0, -500] });
    await viewer.shows(30);
    await viewer.sees("#breaks", "rope15");
    assert.deepEqual((await names()).slice(0, before.length), before);
    assert(place && Math.abs(((await rows.nth(1).boundingBox())?.y ?? 0) - place.y) < 1);
    await page.mouse.move(0, 0);
    await viewer.sees("#joints", /^Jointsrope0/);

    await room.step(1, { op: "create_joint", type: "filter", body_a: "weight0", body_b: "weight1" });
    await viewer.sees("#joints", /^Most loaded jointsrope16/);
    await rows.first().focus();
    await weigh(9, 20);
    await viewer.shows(41);
    await page.keyboard.press("Enter");
    await viewer.sees("#selection", "rope16");
    await page.getByLabel("Find").focus();
    await viewer.sees("#joints", /^Most loaded jointsrope9/);
  });
});

test("search is a combobox: the arrows move through its matches, and Enter selects one", async (t) => {
  await Viewer.visit(
    t,
    await debug(
      t,
      weights(41, () => 100),
      1,
    ),
    async (viewer) => {
      const { page } = viewer;
      const input = page.getByRole("combobox", { name: "Find" });
      const isActive = async (name: string): Promise<void> => {
        const option = page.getByRole("listbox").getByRole("option", { selected: true });
        assert.equal(await option.locator(".name").textContent(), name);
        assert.equal(await input.getAttribute("aria-activedescendant"), await option.getAttribute("id"));
      };
      await viewer.shows(0);
      await page.keyboard.press("/");
      await page.keyboard.type("rope");
      await viewer.sees("#results .more", "Show 1 more");
      await isActive("rope0");
      for (const [key, name] of [
        ["ArrowUp", "rope39"],
        ["ArrowDown", "rope0"],
        ["ArrowDown", "rope1"],
      ] as const) {
        await page.keyboard.press(key);
        await isActive(name);
      }
      await page.keyboard.press("Enter");
      await viewer.sees("#selection h3", /^rope1$/);
      await page.keyboard.press("Escape");
      assert.deepEqual([await input.inputValue(), await input.getAttribute("aria-expanded")], ["", "false"]);
    },
  );
});

test("a later message does not hide a refusal", async (t) => {
  await Viewer.visit(t, (await listen(t, "serve", "--scene", scene)).url, async (viewer) => {
    const { page } = viewer;
    await viewer.sees("#census", "6 bodies");
    await page.keyboard.press("b");
    await viewer.clickAt(-3, 3.4);
    await viewer.clickAt(0, 3.3);
    await viewer.wasTold("Cannot link");
    await page.keyboard.press("Escape");
    await viewer.clickAt(-6, 3.3);
    await viewer.clickAt(-3, 3.4);
    await viewer.wasTold(/Cannot link.*Linked engine_pulley/);
  });
});
