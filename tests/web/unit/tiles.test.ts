// A viewer's copy of a tile map.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Init, ServerMessage } from "../../../client-sdk/web/src/index.js";
import { SceneryBuilder } from "../../../client-sdk/web/src/viewer/scenery.js";
import { decode } from "../../../client-sdk/web/src/wire/decode.js";
import { encodeFrame } from "../../../client-sdk/web/src/wire/encode.js";
import * as tables from "../../../client-sdk/web/src/wire/tables.gen.js";

const body = "0:1";
const dig = { body, x: 20, y: 0, width: 2, height: 2, tile: 0 };
const level = { id: body, tileMap: { width: 100, height: 2, kinds: [{ tag: "rock" }, { tag: "ice" }] } };

function hear(builder: SceneryBuilder, message: Init<ServerMessage>): number {
  const frame = encodeFrame(tables.ServerMessage, message);
  return builder.receive(decode(tables.ServerMessage, frame.subarray(4)) as ServerMessage).length;
}

test("runs and edits fill a map, and a new definition keeps its tiles", () => {
  const builder = new SceneryBuilder();
  hear(builder, { kind: "definitions", more: true, bodies: [level] });
  hear(builder, { kind: "definitions", tileRuns: [{ body, first: 10, runs: Uint8Array.of(0x82, 1, 1, 3, 2) }] });
  assert.equal(hear(builder, { kind: "definitions", tileEdits: [dig] }), 1);
  hear(builder, { kind: "definitions", bodies: [{ ...level, tag: "cave" }] });

  const tileOf = (i: number): number => (i < 10 || i > 142 || i % 100 === 20 || i % 100 === 21 ? 0 : i < 140 ? 1 : 2);
  const expected = Array.from({ length: 200 }, (_, i) => tileOf(i));
  assert.deepEqual(builder.scenery.bodies.get(body)?.tileMap?.tiles, expected);
});

test("tiles that do not fit their map are refused", () => {
  const builder = new SceneryBuilder();
  hear(builder, { kind: "definitions", bodies: [level] });
  for (const runs of [Uint8Array.of(0xc9, 1, 1), Uint8Array.of(1, 3), Uint8Array.of(0x81)]) {
    assert.throws(() => hear(builder, { kind: "definitions", tileRuns: [{ body, runs }] }), /do not fit/);
  }
  assert.throws(() => hear(builder, { kind: "definitions", tileEdits: [{ ...dig, x: 99 }] }), /do not fit/);
  assert.throws(() => hear(builder, { kind: "definitions", tileEdits: [{ ...dig, body: "0:2" }] }), /do not fit/);
});
