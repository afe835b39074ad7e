import assert from "node:assert/strict";
import { test } from "node:test";
import { digitsToTellApart, exact, quantity } from "../../../../viewer/src/ui/format.js";

test("a load has three digits, and as many more as show that it passed its limit", () => {
  const texts = [0, 0.012345, 9.996, 815.4, 999.4, 999.6, 10_492, -2712, Infinity].map((each) =>
    quantity(each, "N"),
  );
  assert.equal(texts.join("|"), "0 N|12.3 mN|10 N|815 N|999 N|1 kN|10.5 kN|−2.71 kN|∞ N");
  const pair = (load: number, limit: number): string[] =>
    [load, limit].map((each) => quantity(each, "N", digitsToTellApart(load, limit)));
  assert.deepEqual(pair(10_492, 10_450), ["10.49 kN", "10.45 kN"]);
  assert.deepEqual(pair(2712, 400), ["2.71 kN", "400 N"]);
  for (let limit = 2 ** -20; limit < 1e12; limit = Math.fround(limit * 1.7)) {
    const load = Math.fround(limit * (1 + 2 ** -23));
    assert.equal(new Set(pair(load, limit)).size, 2);
    assert.equal(Math.fround(parseFloat(exact(load, "N").replaceAll(",", ""))), load);
  }
  assert.equal(exact(Math.fround(0.1), "N"), "0.1 N");
  assert.equal(exact(10_450, "N"), "10,450 N");
});
