// pawl::client::Core, in WebAssembly.
import { firstStatus } from "../core.js";
import type { Core, CoreOptions, Input, Output } from "../core.js";
import { hasWebRtc } from "../lane.js";
import type { Notice, Pose } from "../types.js";
import type { Checkpoint, Operation, Point } from "../wire/types.gen.js";
import type { Id, Init } from "../wire/values.js";
import { Engine } from "./engine.js";
import { runRules } from "./rules.js";
import { ReplicaScenery } from "./scenery.js";
import type { Notice as EngineNotice } from "./types.gen.js";
import { worldIn } from "./world.js";
import type { World } from "./world.js";

/** A century, for a time that is given as Infinity. */
const maxMicros = 2 ** 52;

function toMicros(millis: number): number {
  return Math.min(Math.floor(millis * 1000), maxMicros);
}

function joined(pieces: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}

function translate(notice: EngineNotice): Notice {
  switch (notice.kind) {
    case "command_reply":
      return { ...notice, kind: "reply" };
    case "event_notice":
      return { ...notice, kind: "event" };
    case "message_notice":
      return { ...notice, kind: "message" };
    case "change_notice": {
      const { tick, type, id, removed, name, tag } = notice;
      return { kind: "change", tick, change: { type, id, removed, name, ...(tag && { tag }) } };
    }
    default:
      return notice;
  }
}

/** Puts each verified tick after the notices of that tick, as a viewer has them. */
function interleave(notices: Notice[], verified: Checkpoint[]): Notice[] {
  const ticks = verified.map((each) => ({ kind: "tick" as const, ...each }));
  const all: Notice[] = [];
  for (const notice of notices) {
    const isAhead = notice.kind === "reply" || (notice.kind === "event" && notice.certainty !== "confirmed");
    const tick = notice.kind === "disconnected" ? Infinity : "tick" in notice && !isAhead ? notice.tick : 0;
    while (ticks[0] && ticks[0].tick < tick) all.push(...ticks.splice(0, 1));
    all.push(notice);
  }
  return [...all, ...ticks];
}

export class ReplicaCore implements Core {
  status = firstStatus();
  scenery: ReplicaScenery;
  worlds: { confirmed: World; predicted: World } | undefined;
  readonly #engine: Engine;

  private constructor(engine: Engine) {
    this.#engine = engine;
    this.scenery = new ReplicaScenery(engine);
  }

  static async load(options: CoreOptions): Promise<ReplicaCore> {
    const { room, ticket, role, player, team, session, corrupt } = options;
    const { rules, ...prediction } = options.prediction ?? {};
    const lane = options.lane && hasWebRtc() ? "webrtc" : "none";
    const engine = await Engine.load(options.engine, (caller) => {
      if (rules) runRules(rules, caller);
    });
    engine.ask({
      kind: "start",
      hello: { room, ticket, role, player, team, session, batchIdleTicks: options.batchIdleTicks, lane },
      predicts: options.prediction !== undefined,
      hasRules: rules !== undefined,
      prediction,
      finishInputOnPoll: options.autoFinishInput,
      reconnectForMicros: toMicros(options.reconnectForMillis),
      connectTimeoutMicros: toMicros(options.connectTimeoutMillis),
      corrupt,
    });
    return new ReplicaCore(engine);
  }

  exchange({ opened, received, closed = "", datagrams = [], laneUp = false }: Input, nowMillis: number): Output {
    const answer = this.#engine.exchange({
      opened,
      received: joined(received),
      closed,
      nowMicros: toMicros(nowMillis),
      datagrams: datagrams.map((bytes) => ({ bytes })),
      laneUp,
    });
    const { send, close, address, open, busy, hasWorld, laneOffer } = answer;
    const notices = interleave(answer.notices.map(translate), answer.verified);
    for (const notice of notices) {
      if (notice.kind === "loaded") this.scenery = new ReplicaScenery(this.#engine);
      if (notice.kind === "change" && notice.change.removed) this.scenery.remove(notice.change.type, notice.change.id);
    }
    this.scenery.update(hasWorld ? answer.definitions : undefined);
    if (hasWorld) this.worlds ??= { confirmed: worldIn(this.#engine, false), predicted: worldIn(this.#engine, true) };
    else this.worlds = undefined;
    const { roundTripMicros, ...status } = answer.status;
    this.status = { ...status, hash: hasWorld ? answer.hash : "", roundTripMillis: roundTripMicros / 1000 };
    return {
      send: send.length > 0 ? [new Uint8Array(send)] : [],
      close,
      address,
      open,
      busy,
      notices,
      datagrams: answer.datagrams.map(({ bytes }) => new Uint8Array(bytes)),
      laneOffer,
    };
  }

  submit(operations: readonly Init<Operation>[], tick: number | undefined): number {
    const { command } = this.#engine.ask({ kind: "send", operations, tick });
    // The engine tells its status only at the next exchange.
    ++this.status.queuedCommands;
    return command;
  }

  newId(): Id {
    return this.#engine.ask({ kind: "act", action: "new_id" }).id;
  }

  setControl(channel: number, value: number): void {
    this.#engine.ask({ kind: "set_control", channel, value });
  }

  setButton(button: number, down: boolean): void {
    this.#engine.ask({ kind: "set_button", button, down });
  }

  setAim(aim: Point): void {
    this.#engine.ask({ kind: "set_input", aim });
  }

  setInputData(data: Uint8Array): void {
    this.#engine.ask({ kind: "set_input", data });
  }

  finishInput(tick: number): void {
    this.#engine.ask({ kind: "input_done", tick });
  }

  setTicket(ticket: string): void {
    this.#engine.ask({ kind: "set_ticket", ticket });
  }

  close(): void {
    this.#engine.ask({ kind: "act", action: "close" });
  }

  poses(): Pose[] {
    return this.#engine.ask({ kind: "act", action: "poses" }).poses;
  }
}
