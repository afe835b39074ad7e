// Checks what a game gives, so that a mistake is thrown at its caller and never ends a connection.
import { buttonCount, controlChannels } from "./core.js";
import type { CoreOptions } from "./core.js";
import { PawlError } from "./error.js";
import type { Options } from "./types.js";
import { encodeClientMessage } from "./wire/frames.js";
import type { Point, View } from "./wire/types.gen.js";
import type { Init } from "./wire/values.js";

function demand(holds: boolean, complaint: string): void {
  if (!holds) throw new PawlError("out_of_range", complaint);
}

function checkText(what: string, text: string | undefined, maxBytes: number): void {
  demand(new TextEncoder().encode(text).length <= maxBytes, `a ${what} may have at most ${maxBytes} bytes`);
}

export function checkTicket(ticket: string | undefined): void {
  checkText("ticket", ticket, 4096);
  encodeClientMessage({ kind: "hello", ticket });
}

export function checkControl(channel: number, value: number): void {
  encodeClientMessage({ kind: "submit", operations: [{ op: "set_control", channel, value }] });
  demand(channel < controlChannels, `a control's channel must be below ${controlChannels}`);
  demand(Math.abs(value) <= 1, "a control's value must be from -1 to 1");
}

export function checkButton(button: number, down: boolean): void {
  if (typeof down !== "boolean") throw new PawlError("invalid", "a button's `down` must be true or false");
  demand(
    Number.isInteger(button) && button >= 0 && button < buttonCount,
    `a button's number must be from 0 to ${buttonCount - 1}`,
  );
}

/** Rounds as Options.aimFractionBits says, with halves away from zero as the C++ SDK does. */
export function checkedAim(aim: Point, fractionBits: number): Point {
  encodeClientMessage({ kind: "submit", operations: [{ op: "set_input", aim }] });
  const { x, y } = aim;
  demand(Math.abs(x) <= 1e15 && Math.abs(y) <= 1e15, "an aim must be within 1e15");
  if (fractionBits === 0) return { x, y };
  const steps = 2 ** fractionBits;
  // Adding zero turns -0 into 0.
  const rounded = (value: number) => (Math.sign(value) * Math.round(Math.abs(value) * steps)) / steps + 0;
  return { x: rounded(x), y: rounded(y) };
}

export function checkedInputData(data: Uint8Array): Uint8Array {
  encodeClientMessage({ kind: "submit", operations: [{ op: "set_input", data }] });
  if (data.length > 16) throw new PawlError("limit", "input data may have at most 16 bytes");
  return new Uint8Array(data);
}

export function checkTick(tick: number): void {
  encodeClientMessage({ kind: "input_done", tick });
}

export function checkedView(view: Init<View> = {}): Init<View> {
  encodeClientMessage({ kind: "view", ...view });
  const { rateHertz = 0, poses: { precision = 1, anglePrecision = 1, lower, upper } = {} } = view;
  demand(rateHertz >= 0 && rateHertz <= 1000, "a view's rate must be from 0 to 1000");
  demand(
    [precision, anglePrecision].every((grid) => grid >= 1e-6 && grid <= 1e3),
    "a view's precision must be from 0.000001 to 1000",
  );
  for (const axis of ["x", "y"] as const) {
    const ends = [lower?.[axis] ?? -Infinity, upper?.[axis] ?? Infinity] as const;
    demand(ends[0] <= ends[1], "a view's lower corner must be left of and below its upper corner");
    demand(
      ends.every((end) => Math.abs(end) <= 1e15 || !Number.isFinite(end)),
      "a view's corners must be within 1e15, or infinite",
    );
  }
  return { ...structuredClone(view), packed: view.packed ?? true };
}

export function checkedOptions(options: Options): CoreOptions {
  const {
    feed = "viewer",
    room,
    ticket,
    role,
    player,
    team,
    view,
    prediction,
    engine,
    corrupt,
    aimFractionBits = 0,
    batchIdleTicks = true,
    autoFinishInput = true,
    reconnectForMillis = 60_000,
    connectTimeoutMillis = 10_000,
    lane = true,
    ...others
  } = options;
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) throw new PawlError("invalid", `there is no option "${unknown}"`);
  encodeClientMessage({ kind: "hello", feed, room, role, player, team, batchIdleTicks });
  if (typeof lane !== "boolean") throw new PawlError("invalid", "`lane` must be true or false");
  checkText("room", room, 64);
  checkText("player", player, 64);
  checkTicket(ticket);
  demand(
    Number.isInteger(aimFractionBits) && aimFractionBits >= 0 && aimFractionBits <= 20,
    "aimFractionBits must be from 0 to 20",
  );
  demand(feed === "replica" || !(prediction ?? corrupt), "only a replica can predict or be corrupted");
  if (prediction?.rules !== undefined && typeof prediction.rules.beforeStep !== "function") {
    throw new PawlError("invalid", "`rules` must be an object with a function `beforeStep`");
  }
  demand(reconnectForMillis >= 0 && connectTimeoutMillis >= 0, "a time must not be negative");
  const session = Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) => word.toString(16)).join("-");
  return {
    feed,
    room,
    ticket,
    role,
    player,
    team,
    view: checkedView(view),
    prediction,
    engine,
    corrupt,
    aimFractionBits,
    batchIdleTicks,
    autoFinishInput,
    reconnectForMillis,
    connectTimeoutMillis,
    lane,
    session,
  };
}
