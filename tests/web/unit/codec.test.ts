// The codec against FlatBuffers' own compiler, in both directions. Run it from the repository's root.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { PawlError } from "../../../client-sdk/web/src/error.js";
import { decode } from "../../../client-sdk/web/src/wire/decode.js";
import { encodeFrame } from "../../../client-sdk/web/src/wire/encode.js";
import { FrameReader, decodeServerMessage, encodeClientMessage } from "../../../client-sdk/web/src/wire/frames.js";
import type { Type } from "../../../client-sdk/web/src/wire/layout.js";
import * as tables from "../../../client-sdk/web/src/wire/tables.gen.js";
import { buildWithFlatc, printWithFlatc, snake } from "./flatc.js";

const tableName = (type: Type): string => Object.entries(tables).find(([, each]) => each === type)?.[0] ?? "";

/** A value with a different number in every field: as the SDK spells it, and as flatc does. */
function sample(type: Type, next: () => number): [unknown, unknown] {
  const number = next();
  if (type === "bool") return [true, true];
  if (type === "string") return [`é${number}`, `é${number}`];
  if (type === "bytes") return [Uint8Array.of(1, number % 256), [1, number % 256]];
  if (type === "hash") return [number.toString(16).padStart(16, "0"), number];
  if (type === "id") return [`7:${number}`, { player: 7, counter: number }];
  if (type === "ref")
    return number % 2 ? [`7:${number}`, { id: { player: 7, counter: number } }] : ["crate", { name: "crate" }];
  if (type === "vec2" || type === "point")
    return [
      { x: number, y: -0.5 },
      { x: number, y: -0.5 },
    ];
  if (typeof type === "string") return type === "int" ? [-number, -number] : [number, number];
  if (type.kind === "enum") return [type.names.at(-1), type.names.at(-1)];
  if (type.kind === "table") {
    const fields = type.fields.map(([name, each]) => [name, sample(each, next)] as const);
    return [
      Object.fromEntries(fields.map(([name, [own]]) => [name, own])),
      Object.fromEntries(fields.map(([name, [, theirs]]) => [snake(name), theirs])),
    ];
  }
  const all = everyKind(type.kind === "list" ? type.item : type, next);
  return type.kind === "list" ? [all.map(([own]) => own), all.map(([, theirs]) => theirs)] : (all[0] ?? assert.fail());
}

function everyKind(type: Type, next: () => number): [unknown, unknown][] {
  if (typeof type === "string" || type.kind !== "union") return [sample(type, next), sample(type, next)];
  return type.members.map(([name, member]) => {
    const [own, value] = sample(member, next);
    return [
      { [type.key]: name, ...(own as object) },
      { value_type: tableName(member), value },
    ];
  });
}

for (const root of ["ClientMessage", "ServerMessage"] as const) {
  test(`flatc and the codec agree on every field of every ${root}`, () => {
    let count = 100;
    for (const [own, theirs] of everyKind(tables[root], () => ++count)) {
      assert.deepEqual(printWithFlatc(root, encodeFrame(tables[root], own)), theirs);
      assert.deepEqual(decode(tables[root], buildWithFlatc(root, theirs).subarray(4)), own);
    }
  });
}

const roundTrip = (type: Type, value: unknown): unknown => decode(type, encodeFrame(type, value).subarray(4));

test("what is left out has its default or stays out, and -0 survives", () => {
  assert.deepEqual(roundTrip(tables.SetBody, { settings: { angle: -0, spin: 0 } }), {
    body: "",
    settings: { angle: -0, spin: 0 },
    data: [],
  });
  assert.deepEqual(roundTrip(tables.Explode, { radius: -0 }), {
    center: { x: 0, y: 0 },
    radius: -0,
    falloff: 0,
    impulsePerMeter: 0,
    mask: 0xffffffff,
  });
  assert.deepEqual(roundTrip(tables.Checkpoint, { tick: 2 ** 53 - 1, hash: "fedcba9876543210" }), {
    tick: 2 ** 53 - 1,
    hash: "fedcba9876543210",
  });
});

test("the frame in docs/protocol.md is a viewer's Hello", () => {
  const digits = /^```\n([0-9a-f \n]+)```/m.exec(readFileSync("docs/protocol.md", "utf8"))?.[1] ?? "";
  assert.equal(
    digits.replace(/\s/g, ""),
    Buffer.from(encodeClientMessage({ kind: "hello", protocol: 1, feed: "viewer" })).toString("hex"),
  );
});

test("a mistake is named with its place", () => {
  const mistakes: [object, RegExp][] = [
    [{ op: "jump" }, /^operations\[0\] needs as its "op" one of create_body, /],
    [
      { op: "create_body", shapes: [{ type: "square" }] },
      /^operations\[0\]\.shapes\[0\]\.type must be one of circle, /,
    ],
    [{ op: "create_body", settings: { position: [1, 2] } }, /settings\.position must be an object/],
    [{ op: "create_body", id: "4294967296:1" }, /id must be an id/],
    [{ op: "apply_impulse", impulse: { x: 1 } }, /impulse\.y must be a number/],
    [{ op: "remove_shape", shape: -1 }, /shape must be a whole number from 0 to 4294967295/],
    [{ op: "set_joint", settings: { break_force: 1 } }, /settings has no field "break_force"/],
    [{ op: "post_message", data: "text" }, /data must be a Uint8Array/],
  ];
  for (const [operation, message] of mistakes) {
    assert.throws(() => encodeFrame(tables.Submit, { operations: [operation] }), { code: "invalid", message });
  }
});

test("a later version's messages and values are unknown, and its fields are skipped", () => {
  const goodbye: Type = {
    kind: "table",
    fields: [["reason", "ubyte"], ...Array.from({ length: 9 }, (_, id): [string, Type] => [`f${id}`, "string"])],
  };
  const later: Type = {
    kind: "union",
    key: "kind",
    members: Array.from({ length: 99 }, (_, tag) => [`m${tag}`, goodbye]),
  };
  assert.deepEqual(decodeServerMessage(encodeFrame(later, { kind: "m98" })), { kind: "unknown" });
  assert.deepEqual(decodeServerMessage(encodeFrame(later, { kind: "m1", reason: 200, f0: "bye", f8: "new" })), {
    kind: "goodbye",
    reason: "unknown",
    message: "bye",
    retry: false,
    tick: 0,
    address: "",
    result: "",
  });
});

test("damage gives a PawlError or a message, and nothing else", () => {
  let count = 0;
  const frame = encodeFrame(tables.ServerMessage, {
    kind: "events",
    ...(sample(tables.Events, () => ++count)[0] as object),
  });
  let refused = 0;
  for (let at = 4; at < frame.length; ++at) {
    for (const damaged of [
      frame.slice(0, at),
      ...[0, 0x7f, 0xff].map((byte) => frame.slice().fill(byte, at, at + 1)),
    ]) {
      try {
        decodeServerMessage(damaged);
      } catch (error) {
        assert.ok(error instanceof PawlError && error.code === "corrupt");
        ++refused;
      }
    }
  }
  assert.ok(refused > frame.length);
});

test("frames are found however the stream is cut, and one too large is refused at its prefix", () => {
  const frames = [1, 100_000, 5].map((size) =>
    encodeClientMessage({ kind: "snapshot_chunk", data: new Uint8Array(size).fill(size) }),
  );
  const stream = Buffer.concat(frames);
  for (const piece of [1, 4093, stream.length]) {
    const reader = new FrameReader();
    const found: Uint8Array[] = [];
    for (let at = 0; at < stream.length; at += piece) {
      reader.feed(stream.subarray(at, at + piece));
      for (let frame = reader.next(); frame; frame = reader.next()) found.push(frame);
    }
    assert.deepEqual(found, frames);
    reader.feed(Uint8Array.of(1, 0, 0, 4));
    assert.throws(() => reader.next(), { code: "limit" });
  }
});
