// The debugger says what a recording holds, and says "verified" only if all of it was checked.
import assert from "node:assert/strict";
import { readFile, stat, truncate, writeFile } from "node:fs/promises";
import { test } from "node:test";
import { gapColor } from "../../../../viewer/src/replay/marks.js";
import { Viewer } from "../browser.js";
import { pawl, scene, until } from "../programs.js";
import { goTo, hashAt, journalOf, press, segmentsOf, view } from "./recordings.js";

/** Overwrites 8 bytes of a file, so far from its end, or from its start if negative. */
async function spoil(file: string | undefined, fromEnd: number): Promise<void> {
  assert(file);
  const bytes = await readFile(file);
  const at = fromEnd < 0 ? -fromEnd : bytes.length - fromEnd;
  await writeFile(file, bytes.fill(0xaa, at, at + 8));
}

test("a whole journal is verified, and one that is cut short has a torn tail", async (t) => {
  const journal = await journalOf(t, scene, 80);
  const file = `${journal}.cut`;
  await pawl("cut", journal, file);
  const whole = await view(t, file);
  await whole.says(/holds 81 of the ticks 0 to 80/);
  await whole.says(/recorded hash at 81 of the 81 ticks/);
  await Viewer.visit(t, whole.url, async (viewer) => {
    await viewer.sees("#verdict", /^verified$/);
    await viewer.sees("#recording", "Ticks 0 to 80. Hashes match at all 81 ticks");
    await whole.stop();
    await viewer.sees("#banner", "pawl view has stopped");

    await truncate(file, (await stat(file)).size - 5);
    await (await view(t, file, whole.port)).says(/warning: .*after tick 79.*torn tail/);
    await viewer.sees("#verdict", /^torn tail$/);
    await viewer.sees("#recording", /Ticks 0 to 79\..*after tick 79 is lost/);
    assert.equal(await viewer.text("#banner"), "");
  });
});

test("damage is named for good, and it and a salvaged journal's gap are stepped over", async (t) => {
  const journal = await journalOf(t, scene, 100);
  await spoil((await segmentsOf(journal))[1], 300);
  const salvaged = `${journal}.salvaged`;
  await pawl("salvage", journal, salvaged);
  for (const [file, verdict] of [
    [journal, /^damaged$/],
    [salvaged, /^1 gap$/],
  ] as const) {
    const viewing = await view(t, file);
    await viewing.says(/warning: ticks \d+ to 59 are missing/);
    await Viewer.visit(t, viewing.url, async (viewer) => {
      await viewer.sees("#verdict", verdict);
      await viewer.sees("#recording", /Hashes match at all \d+ ticks.*It lacks \d+ ticks: \d+ to 59/);
      await viewer.sees("#recording", "What broke there is not listed or counted");
      const before = Number(/(\d+) to 59/.exec(await viewer.text("#recording"))?.[1]) - 1;
      assert(before > 30 && before < 58);
      await until("the gap is marked", async () =>
        (await viewer.columnsOf("#timeline", gapColor)).some((x) => x > 200),
      );
      await goTo(viewer, before);
      await press(viewer, "ArrowRight", 60);
      assert.equal(await viewer.text("#hash"), await hashAt(journal, 60));
      await press(viewer, "ArrowLeft", before);
      await viewer.page.getByLabel("Speed").selectOption("4");
      await press(viewer, "Space", 100);
      await goTo(viewer, 59, 60);
      await viewer.wasTold("a gap there");
      assert.equal(await viewer.text("#desync"), "");
    });
  }
});

test("the ticks of a damaged keyframe are left out, also if it is the first", async (t) => {
  const journal = await journalOf(t, scene, 100);
  const segments = await segmentsOf(journal);
  await spoil(segments[0], -100);
  await spoil(segments[2], -100);
  await Viewer.visit(t, (await view(t, journal)).url, async (viewer) => {
    await viewer.shows(30);
    await viewer.sees("#recording", /Ticks 30 to 100.*all 41 ticks.*damaged.*pawl salvage.*60 to 89/);
    await goTo(viewer, 59);
    await press(viewer, "ArrowRight", 90);
  });
});

test("a journal of one tick is spoken of as one", async (t) => {
  const journal = await journalOf(t, scene, 40);
  await pawl("cut", journal, `${journal}.cut`, "--from", "30", "--to", "30");
  await Viewer.visit(t, `${(await view(t, `${journal}.cut`)).url}?tick=5`, async (viewer) => {
    await viewer.sees("#recording", "Tick 30. Its hash matches.");
    await viewer.wasTold("The recording has only tick 30");
  });
});

test("a journal of another revision is not called verified", async (t) => {
  const viewing = await view(t, "tests/golden/revisions/1/room");
  await viewing.says(/warning: simulation revision 1/);
  await Viewer.visit(t, viewing.url, async (viewer) => {
    await viewer.sees("#verdict", "another revision");
    await viewer.sees("#recording", /match at 0 of the \d+ ticks.*Simulation revision 1 recorded/);
  });
});
