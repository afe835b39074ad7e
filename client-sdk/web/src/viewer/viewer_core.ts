// One client's dealings with one room, over as many connections as it takes, for the feeds that
// need no engine. It must behave as pawl::client::Core does, which tests/conversations checks.
import { firstStatus } from "../core.js";
import type { Core, CoreOptions, Input, Output } from "../core.js";
import { PawlError } from "../error.js";
import type { Disconnected, Phase, Pose, Scenery } from "../types.js";
import {
  FrameReader,
  closeReasons,
  decodeServerMessage,
  encodeClientMessage,
  eventTypes,
  protocolVersion,
} from "../wire/frames.js";
import type {
  ClientMessage,
  CloseReason,
  ErrorCode,
  Goodbye,
  Operation,
  Point,
  ServerMessage,
  View,
  Welcome,
} from "../wire/types.gen.js";
import type { Id, Init } from "../wire/values.js";
import { Dialer } from "./dialer.js";
import { HeldInput } from "./held_input.js";
import { Outbox } from "./outbox.js";
import { Pinger } from "./pinger.js";
import { Playback } from "./playback.js";
import { SceneryBuilder } from "./scenery.js";

const codes: Partial<Record<CloseReason, ErrorCode>> = {
  version: "version",
  malformed: "invalid",
  unauthorized: "forbidden",
  no_such_room: "not_found",
  desync: "corrupt",
  refused: "forbidden",
  kicked: "forbidden",
  banned: "forbidden",
  finished: "none",
};

const viewerKinds = ["definitions", "events", "removed", "poses"] as const;
type ViewerMessage = Extract<ServerMessage, { kind: (typeof viewerKinds)[number] }>;

function isOfViewerFeed(message: ServerMessage): message is ViewerMessage {
  return viewerKinds.some((kind) => kind === message.kind);
}

function noOutput(): Output {
  return { send: [], close: false, address: "", open: false, busy: false, notices: [] };
}

export class ViewerCore implements Core {
  readonly status = firstStatus();
  readonly #options: CoreOptions;
  readonly #dialer: Dialer;
  readonly #outbox = new Outbox();
  readonly #held = new HeldInput();
  readonly #pinger = new Pinger();
  readonly #builder = new SceneryBuilder();
  #playback = new Playback();
  #frames = new FrameReader();
  #out = noOutput();
  #now = 0;
  #leaving = false;
  #viewChanged = false;
  /** The first tick whose input is not finished, and the same as the server last heard it. */
  #inputOpen: number;
  #inputOpenSent = 0;

  constructor(options: CoreOptions) {
    this.#options = { ...options };
    this.#dialer = new Dialer(options);
    // With no ticks to pace itself by, it must not hold a lockstep room up.
    this.#inputOpen = options.autoFinishInput ? Number.MAX_SAFE_INTEGER : 0;
  }

  get scenery(): Scenery {
    return this.#builder.scenery;
  }

  exchange(input: Input, now: number): Output {
    this.#now = now;
    this.#out = noOutput();
    this.#held.controls.sample();
    if (input.opened && this.#dialer.state === "opening") this.#greet();
    if (this.#dialer.inUse && !this.#leaving) this.#read(input.received);
    if (this.#dialer.inUse) this.#checkConnection(input.closed);
    if (this.#connected) this.#speak();
    if (this.#leaving && this.#dialer.state !== "closed") {
      if (this.#connected) this.#send({ kind: "goodbye" });
      this.#disconnect({ reason: "leaving", code: "none", message: "closed by this client", retrying: false });
    }
    this.#out.open = this.#dialer.dial(now);
    this.#outbox.release(this.status.durableTick);
    this.#playback.advance(now);
    this.#updateStatus();
    return this.#out;
  }

  submit(operations: readonly Init<Operation>[], tick: number | undefined): number {
    const command = this.#outbox.submit(operations, tick);
    this.status.queuedCommands = this.#outbox.unanswered;
    return command;
  }

  newId(): Id {
    return this.#outbox.newId();
  }

  setControl(channel: number, value: number): void {
    this.#held.controls.set(channel, value);
  }

  setButton(button: number, down: boolean): void {
    this.#held.buttons.set(button, down);
  }

  setAim(aim: Point): void {
    this.#held.buttons.setAim(aim);
  }

  setInputData(data: Uint8Array): void {
    this.#held.buttons.setData(data);
  }

  finishInput(tick: number): void {
    this.#inputOpen = Math.max(this.#inputOpen, tick + 1);
  }

  setView(view: Init<View>): void {
    this.#options.view = view;
    this.#viewChanged = true;
  }

  setTicket(ticket: string): void {
    this.#options.ticket = ticket;
  }

  close(): void {
    this.#leaving = true;
  }

  poses(): Pose[] {
    return this.#playback.sample();
  }

  get #connected(): boolean {
    return this.#dialer.state === "connected";
  }

  #send(message: Init<ClientMessage>): void {
    this.#out.send.push(encodeClientMessage(message));
  }

  #greet(): void {
    const { feed, room, ticket, role, player, team, session, view } = this.#options;
    this.#dialer.state = "greeting";
    this.#viewChanged = false;
    const identity = { ticket, role, player, team, session };
    this.#send({ kind: "hello", protocol: protocolVersion, feed, room, ...identity, view, eventTypes, closeReasons });
  }

  #read(received: Uint8Array[]): void {
    for (const bytes of received) {
      this.#frames.feed(bytes);
      this.#dialer.heardAt = this.#now;
      this.status.receivedBytes += bytes.length;
    }
    try {
      for (let frame = this.#frames.next(); frame; frame = this.#frames.next()) {
        this.#handle(decodeServerMessage(frame));
      }
    } catch (error) {
      if (!(error instanceof PawlError)) throw error;
      const lead = this.#connected
        ? "cannot follow the server"
        : "the answer is not a Pawl server's (check the port, and TLS)";
      const message = `${lead}: ${error.message}`;
      this.#send({ kind: "goodbye", reason: "malformed", message });
      this.#disconnect({ code: "io", message, retrying: false });
    }
  }

  #handle(message: ServerMessage): void {
    const mayComeFirst = ["goodbye", "unknown"].includes(message.kind);
    if (!mayComeFirst && (message.kind === "welcome") === this.#connected) {
      throw new PawlError("corrupt", "its welcome is not the first message, or the only");
    }
    const status = this.status;
    if (message.kind === "welcome") {
      this.#welcome(message);
    } else if (message.kind === "goodbye") {
      this.#goodbye(message);
    } else if (message.kind === "replies") {
      for (const reply of message.replies) this.#outbox.reply(reply, this.#out);
    } else if (message.kind === "status") {
      if (message.state !== status.roomState) {
        this.#playback.restartClock();
        this.#pinger.restart();
      }
      status.roomState = message.state;
      status.roomMessage = message.message;
      status.durableTick = message.durableTick;
      status.roomTick = Math.max(status.roomTick, message.tick);
    } else if (message.kind === "pong") {
      this.#pinger.pong(message.sentMicros, this.#now);
      status.roundTripMillis = this.#pinger.roundTripMillis;
      status.roomTick = Math.max(status.roomTick, message.tick);
    } else if (this.#options.feed === "viewer" && isOfViewerFeed(message)) {
      this.#watch(message);
    }
    this.#out.notices.push({ kind: "received", message });
  }

  #watch(message: ViewerMessage): void {
    this.status.tick = message.tick;
    this.status.roomTick = Math.max(this.status.roomTick, message.tick);
    for (const notice of this.#builder.receive(message)) {
      if (notice.kind === "loaded") this.#playback = new Playback();
      if (notice.kind === "tick") {
        // A room that has no clock shows each frame as it comes.
        if (this.status.roomState !== "running" || this.status.pacing === "stepped") this.#playback = new Playback();
        this.#playback.add((notice.tick * 1000) / this.status.tickRate, this.scenery.poses, this.#now);
        this.status.hash = notice.hash;
      }
      this.#out.notices.push(notice);
    }
  }

  #welcome(welcome: Welcome): void {
    const { protocol, player, role, tickRate, pacing } = welcome;
    if (protocol !== protocolVersion) {
      const message = `the server has protocol ${protocol}, and this client protocol ${protocolVersion}`;
      this.#disconnect({ reason: "version", code: "version", message, retrying: false });
      return;
    }
    if (tickRate === 0) throw new PawlError("corrupt", "its tick rate is 0");
    this.#builder.restart();
    this.#dialer.welcomed(welcome.timeoutMillis, this.#now);
    this.#out.notices.push({ kind: "connected", player, resumed: false });
    this.#outbox.welcome(welcome, this.#out);
    this.#held.welcome();
    this.#pinger.restart();
    this.#inputOpenSent = 0;
    Object.assign(this.status, { player, role, tickRate, pacing, roomState: "running", roomTick: welcome.tick });
  }

  #goodbye({ reason, message, retry, address, result }: Goodbye): void {
    this.#disconnect(
      { reason, code: codes[reason] ?? "io", message, retrying: retry },
      reason === "moved" ? address : "",
      result,
    );
  }

  #checkConnection(closed: string | undefined): void {
    // A first attempt that fails is more likely a wrong address than a passing fault.
    const retrying = this.#dialer.everConnected;
    if (closed !== undefined) {
      this.#disconnect({ code: "io", message: closed, retrying });
    } else if (this.#dialer.timedOut(this.#now)) {
      const message = this.#connected ? "the server has gone silent" : "the server did not answer in time";
      this.#disconnect({ reason: "timeout", code: "io", message, retrying });
    }
  }

  #disconnect(why: Omit<Disconnected, "address" | "result">, address = "", result = ""): void {
    const retrying = address ? this.#dialer.redirected() : this.#dialer.lost(why.retrying && !this.#leaving, this.#now);
    this.#out.close = true;
    this.#out.address = address;
    this.#frames = new FrameReader();
    if (!retrying) this.#outbox.abandon(this.#out);
    this.#out.notices.push({ kind: "disconnected", ...why, retrying, address, result });
  }

  #speak(): void {
    const sentMicros = this.#pinger.ping(this.#now);
    if (sentMicros !== undefined) this.#send({ kind: "ping", sentMicros });
    if (this.#viewChanged) this.#send({ kind: "view", ...this.#options.view });
    this.#viewChanged = false;
    const plays = this.status.role !== "spectator";
    if (plays) this.#held.update(this.#outbox, 1000 / this.status.tickRate, this.#now);
    this.#outbox.flush(this.#now, this.#out);
    const unsent = this.#options.autoFinishInput ? undefined : this.#outbox.firstUnsentTick;
    const open = Math.min(this.#inputOpen, unsent ?? Infinity);
    if (plays && this.status.pacing === "lockstep" && open > this.#inputOpenSent) {
      this.#inputOpenSent = open;
      this.#send({ kind: "input_done", tick: open - 1 });
    }
  }

  #phase(): Phase {
    if (this.#dialer.state === "closed") return "closed";
    if (!this.#connected) return "connecting";
    return this.#options.feed === "viewer" && this.#builder.loading ? "loading" : "live";
  }

  #updateStatus(): void {
    const status = this.status;
    status.phase = this.#phase();
    status.progress = status.phase === "live" ? 1 : 0;
    if (this.#options.feed === "none") status.tick = status.roomTick;
    const ticking = status.roomState === "running" && status.pacing !== "stepped";
    status.inputTick = status.roomTick + (ticking ? Math.ceil((status.roundTripMillis * status.tickRate) / 1000) : 0);
    status.inputDelayTicks = Math.max(0, status.inputTick - status.tick);
    status.queuedCommands = this.#outbox.unanswered;
    status.queuedBytes = this.#outbox.bytes + this.#frames.bufferedBytes;
  }
}
