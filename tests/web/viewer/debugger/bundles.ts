// Bundles that no server writes by itself. Each is a desync.pawl of tests/golden/formats with another
// replica: one that missed the command of tick 5, and one of revision 2 against a server of revision 1.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Viewer } from "../browser.js";
import { pawl } from "../programs.js";
import { press, view } from "./recordings.js";

test("a bundle whose inputs differ shows what each side applied", async (t) => {
  await Viewer.visit(t, (await view(t, "tests/golden/bundles/inputs.desync")).url, async (viewer) => {
    await viewer.shows(6);
    await viewer.sees(
      "#desync",
      /different commands.*server applied.*apply_impulse.*replica applied\s*nothing/,
    );
    await viewer.sees(".difference", /crate velocity\.y/);
    await press(viewer, "ArrowLeft", 5);
    await viewer.sees("#desync", "Fields that differ at tick 50None.");
  });
});

test("a bundle whose revisions differ names both", async (t) => {
  const bundle = "tests/golden/bundles/revisions.desync";
  assert.match(await pawl("diff", bundle), /verdict: .*a ran simulation revision 1 and b revision 2/);
  await Viewer.visit(t, (await view(t, bundle)).url, async (viewer) => {
    await viewer.shows(6);
    await viewer.sees("#desync", "The server ran simulation revision 1, and the replica revision 2.");
    await viewer.sees("#recording", /Simulation revision 1.*may not be what happened/);
    await viewer.sees(".difference", /crate position\.y/);
  });
});

test("a bundle of an earlier revision says why this build agrees with neither side", async (t) => {
  const bundle = "tests/golden/formats/1/desync.pawl";
  assert.match(await pawl("diff", bundle), /verdict: .*both ran simulation revision 1, and this build has/);
  assert.equal(
    (JSON.parse(await pawl("diff", bundle, "--json")) as { a: { revision: number } }).a.revision,
    1,
  );
  await Viewer.visit(t, (await view(t, bundle)).url, async (viewer) => {
    await viewer.sees("#recording", "Simulation revision 1 recorded");
    await viewer.sees(".difference", /crate velocity\.x/);
  });
});
