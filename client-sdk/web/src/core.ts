// A client with no socket or clock, as pawl::client::Core is. A replica's is that very class, in
// WebAssembly; the other feeds need no engine, and have one in TypeScript.
import type { World } from "./replica/world.js";
import type { Notice, Options, Pose, Scenery, Status } from "./types.js";
import type { LaneOffer, Operation, Point, View } from "./wire/types.gen.js";
import type { Id, Init } from "./wire/values.js";

/** What has happened on the connection since the last exchange, in this order. */
export interface Input {
  opened: boolean;
  received: Uint8Array[];
  /** Why it closed, or failed to open. */
  closed?: string;
  /** From the lane. They count as having come before `closed`. */
  datagrams?: Uint8Array[];
  laneUp?: boolean;
}

/** What to do about the connection, in this order, and what to tell the game. */
export interface Output {
  send: Uint8Array<ArrayBuffer>[];
  close: boolean;
  /** The room has moved to this HOST:PORT. */
  address: string;
  open: boolean;
  /** It has input left over, so exchange again soon. */
  busy: boolean;
  notices: Notice[];
  /** To send on the lane, along with `send`. `close` then ends the lane too. */
  datagrams?: Uint8Array<ArrayBuffer>[];
  /** Open a path to this. */
  laneOffer?: LaneOffer | undefined;
}

export interface Core {
  readonly status: Status;
  readonly scenery: Scenery;
  /** A replica's, while it has them. */
  readonly worlds?: { confirmed: World; predicted: World } | undefined;
  exchange(input: Input, nowMillis: number): Output;
  /** Returns the command's number. */
  submit(operations: readonly Init<Operation>[], tick: number | undefined): number;
  newId(): Id;
  setControl(channel: number, value: number): void;
  setButton(button: number, down: boolean): void;
  /** The core may keep these two. */
  setAim(aim: Point): void;
  setInputData(data: Uint8Array): void;
  finishInput(tick: number): void;
  setView?(view: Init<View>): void;
  setTicket(ticket: string): void;
  close(): void;
  poses(): Pose[];
}

export interface CoreOptions extends Options {
  /** Random text by which the server knows this client again. */
  session: string;
  autoFinishInput: boolean;
  lane: boolean;
  reconnectForMillis: number;
  connectTimeoutMillis: number;
}

export const maxQueuedCommands = 4096;
export const controlChannels = 16;
export const buttonCount = 16;

export function firstStatus(): Status {
  return {
    phase: "connecting",
    progress: 0,
    player: 0,
    role: "spectator",
    tickRate: 0,
    pacing: "real_time",
    roomState: "running",
    roomMessage: "",
    tick: 0,
    hash: "",
    roomTick: 0,
    durableTick: 0,
    inputTick: 0,
    inputDelayTicks: 0,
    roundTripMillis: 0,
    queuedCommands: 0,
    queuedBytes: 0,
    receivedBytes: 0,
    rollbacks: 0,
    desyncs: 0,
    rulesError: "",
    laneInUse: false,
  };
}
