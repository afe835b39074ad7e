// The core for viewers, against a scripted server and clock.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import type { Input, Output } from "../../../client-sdk/web/src/core.js";
import type { ClientMessage, Init, Options, ServerMessage } from "../../../client-sdk/web/src/index.js";
import { checkedAim, checkedOptions } from "../../../client-sdk/web/src/options.js";
import { PoseDecoder } from "../../../client-sdk/web/src/viewer/pose_decoder.js";
import { ViewerCore } from "../../../client-sdk/web/src/viewer/viewer_core.js";
import { decode } from "../../../client-sdk/web/src/wire/decode.js";
import { encodeFrame } from "../../../client-sdk/web/src/wire/encode.js";
import * as tables from "../../../client-sdk/web/src/wire/tables.gen.js";

const welcome = {
  kind: "welcome",
  protocol: 1,
  player: 1,
  role: "player",
  tickRate: 50,
  timeoutMillis: 10_000,
  maxPendingCommands: 2,
} as const;

class Script {
  readonly core: ViewerCore;
  now = 0;
  readonly notices: Output["notices"] = [];
  sent: ClientMessage[] = [];

  constructor(options: Options = {}) {
    this.core = new ViewerCore(checkedOptions(options));
  }

  step(input: Partial<Input> = {}): Output {
    const out = this.core.exchange({ opened: false, received: [], ...input }, this.now);
    this.sent.push(...out.send.map((frame) => decode(tables.ClientMessage, frame.subarray(4)) as ClientMessage));
    this.notices.push(...out.notices);
    return out;
  }

  hear(...messages: Init<ServerMessage>[]): Output {
    return this.step({ received: messages.map((message) => encodeFrame(tables.ServerMessage, message)) });
  }

  /** Waits for it to dial, and answers. */
  connect(answer: Init<ServerMessage> = welcome): Output {
    for (const deadline = this.now + 2001; !this.step().open; ++this.now) assert.ok(this.now < deadline);
    this.step({ opened: true });
    return this.hear(answer);
  }

  /** The sequence numbers sent since the last call. */
  submitted(): number[] {
    return this.sent.splice(0).flatMap((message) => (message.kind === "submit" ? [message.sequence] : []));
  }

  replies(): string[] {
    return this.notices.flatMap((each) =>
      each.kind === "reply" ? [`${each.command} ${each.outcome.code}${each.revised ? " revised" : ""}`] : [],
    );
  }
}

test("commands keep to the server's window, and are sent again under their old numbers", () => {
  const script = new Script();
  for (let count = 0; count < 3; ++count) script.core.submit([], undefined);
  script.connect({ ...welcome, lastSequence: 40 });
  assert.deepEqual(script.submitted(), [41, 42]);
  script.hear({ kind: "replies", replies: [{ sequence: 41 }] });
  assert.deepEqual(script.submitted(), [43]);
  script.step({ closed: "lost" });
  script.connect({ ...welcome, lastSequence: 42 });
  assert.deepEqual(script.submitted(), [42, 43]);
  script.hear({ kind: "replies", replies: [{ sequence: 42 }, { sequence: 42 }, { sequence: 43 }] });
  assert.deepEqual(script.replies(), ["1 none", "2 none", "3 none"]);
});

test("a command that a power cut lost is sent again, unless it was durable", () => {
  const script = new Script();
  script.connect();
  for (let count = 0; count < 2; ++count) script.core.submit([], undefined);
  script.step();
  script.hear(
    {
      kind: "replies",
      replies: [
        { sequence: 1, tick: 5 },
        { sequence: 2, tick: 6 },
      ],
    },
    { kind: "status", durableTick: 6 },
  );
  script.step({ closed: "lost" });
  script.submitted();
  script.connect();
  assert.deepEqual(script.submitted(), [2]);
  script.hear({ kind: "replies", replies: [{ sequence: 2, tick: 9 }] });
  assert.deepEqual(script.replies(), ["1 none", "2 none", "2 none revised"]);
});

test("a guest who returns as another player does not send again what may have run", () => {
  const script = new Script();
  script.connect();
  script.core.submit([], undefined);
  script.step();
  script.step({ closed: "lost" });
  script.core.submit([], undefined);
  script.submitted();
  script.connect({ ...welcome, player: 2 });
  assert.deepEqual([script.replies(), script.submitted()], [["1 io"], [2]]);
});

test("it keeps to the server's rate, and its queue is bounded", () => {
  const script = new Script();
  script.connect({ ...welcome, maxPendingCommands: 5000, commandsPerSecond: 100 });
  for (let count = 0; count < 4096; ++count) script.core.submit([], undefined);
  assert.throws(() => script.core.submit([], undefined), { code: "limit" });
  for (script.now = 0; script.now <= 1000; script.now += 10) script.step();
  assert.equal(script.submitted().length, 126);
  const huge = [{ op: "post_message", data: new Uint8Array(1 << 20) }] as const;
  assert.throws(() => new Script().core.submit(huge, undefined), /split it/);
});

test("it drops a silent server, and gives up when its time is over", () => {
  const script = new Script({ reconnectForMillis: 5000 });
  script.connect();
  script.now = 10_000;
  assert.equal(script.step().close, false);
  script.now = 10_001;
  assert.equal(script.step().close, true);
  let dials = 0;
  for (; script.core.status.phase !== "closed"; script.now += 10) {
    assert.ok(script.now < 18_000);
    if (script.step().open && script.step({ closed: "refused" }).close) ++dials;
  }
  assert.ok(script.now > 15_000 && dials >= 6 && dials <= 9, `${dials} dials by ${script.now}`);
});

test("it follows a room that has moved, but not round a loop", () => {
  const script = new Script({ reconnectForMillis: 0 });
  const moved = { kind: "goodbye", reason: "moved", retry: true, address: "127.0.0.1:9" } as const;
  let out = script.connect(moved);
  let hops = 0;
  for (; out.open; ++hops) {
    assert.ok(out.close && out.address === moved.address && hops < 20);
    script.step({ opened: true });
    out = script.hear(moved);
  }
  assert.deepEqual([hops, script.core.status.phase], [8, "closed"]);
});

test("what is not a Pawl server ends it for good", () => {
  const script = new Script();
  script.step();
  script.step({ opened: true, received: [new TextEncoder().encode("HTTP/1.1 400 Bad Request")] });
  assert.match(JSON.stringify(script.notices), /not a Pawl server's.*"retrying":false/);
});

test("poses glide between frames that come unevenly, and stop at the last", () => {
  const script = new Script();
  script.connect();
  script.hear({ kind: "definitions" });
  const xs: number[] = [];
  for (let frame = 0; script.now < 4300; ++script.now) {
    if (frame <= 40 && script.now === 100 * frame + (frame % 3) * 15) {
      script.hear({ kind: "poses", tick: 5 * frame, bodies: [{ id: "0:1", position: { x: 100 * frame++, y: 0 } }] });
    }
    script.step();
    xs.push(script.core.poses()[0]?.position.x ?? NaN);
  }
  for (let at = 3000; at < 4000; ++at)
    assert.ok(Math.abs((xs[at + 1] ?? NaN) - (xs[at] ?? NaN) - 1) <= 0.051, `at ${at}`);
  assert.equal(xs.at(-1), 4000);
});

test("the example of docs/poses.md decodes as it says", () => {
  const rows = [...readFileSync("docs/poses.md", "utf8").matchAll(/^\| \d \| `(\w+)` \| (.+) \|$/gm)];
  assert.equal(rows.length, 3);
  const decoder = new PoseDecoder();
  for (const [, bytes = "", wanted] of rows) {
    const poses = decoder.decode(Buffer.from(bytes, "hex"));
    const numbers = poses.flatMap(({ position, angle }) => [position.x, position.y, angle]);
    assert.equal(numbers.map((each) => Number(each.toFixed(9))).join(" | "), wanted);
  }
});

test("bad packed poses and bad options are refused", () => {
  assert.throws(() => new PoseDecoder().decode(Uint8Array.of(0, 0x7f, 0xff)), /does not follow the frame before/);
  assert.throws(() => new PoseDecoder().decode(Uint8Array.of(0x80, 0)), /the bits end too soon/);
  assert.throws(() => new PoseDecoder().decode(new Uint8Array(26).fill(0xff)), /precision is out of range/);
  assert.throws(() => checkedOptions({ prediction: {} }), /only a replica/);
  assert.throws(() => checkedOptions({ view: { rateHertz: -1 } }), /rate/);
  assert.throws(
    () => checkedOptions({ view: { poses: { lower: { x: 1, y: 1 }, upper: { x: 0, y: 2 } } } }),
    /lower corner/,
  );
  assert.throws(() => checkedOptions({ tiket: "x" } as Options), /no option "tiket"/);
});

test("an aim is rounded only if that is asked for", () => {
  const aim = { x: 0.3, y: -0.1 };
  assert.deepEqual(checkedAim(aim, 0), aim);
  assert.deepEqual(checkedAim(aim, 1), { x: 0.5, y: 0 });
  assert.deepEqual(checkedAim(aim, 10), { x: 307 / 1024, y: -102 / 1024 });
  assert.equal(checkedOptions({ aimFractionBits: 20 }).aimFractionBits, 20);
  assert.throws(() => checkedOptions({ aimFractionBits: 21 }), /from 0 to 20/);
});
