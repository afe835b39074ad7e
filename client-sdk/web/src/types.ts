// What a game tells the SDK, and what it hears back. Brackets in a comment give a default.
import type { Rules } from "./replica/rules.js";
import type {
  BodyDef,
  BodyPose,
  CloseReason,
  Desync,
  EntityType,
  ErrorCode,
  Event,
  Feed,
  GameMessage,
  Join,
  JointDef,
  JointLoad,
  LinkDef,
  Outcome,
  Pacing,
  PartDef,
  Poses,
  Role,
  RoomState,
  ServerMessage,
  SnapshotCause,
  View,
} from "./wire/types.gen.js";
import type { Hash, Id, Init } from "./wire/values.js";

export type Pose = Pick<BodyPose, "id" | "position" | "angle" | "awake">;

/**
 * The round trip is hidden by rolling back up to `rollbackTicks`, then by delaying input up to
 * `maxInputDelayTicks`, and then by rolling back further.
 */
export interface PredictionOptions {
  /** [8] */
  rollbackTicks?: number;
  /** [0] */
  minInputDelayTicks?: number;
  /** [4] */
  maxInputDelayTicks?: number;
  /** [60] The predicted world waits when it is this far past the confirmed one. */
  maxTicks?: number;
  /** [4] `poses` hides a correction, and lets it fade by two thirds in about this long. 0 shows it at once. */
  smoothingTicks?: number;
  /** [3] A correction of more than this shows at once. */
  snapMeters?: number;
  /** [the room's Lua rules, if it has any] They run on each predicted tick. */
  rules?: Rules | undefined;
  /** [true] If false, the room's Lua rules are neither fetched nor run. */
  roomRules?: boolean;
}

/** pawl.wasm: where to fetch it, its bytes, or the compiled module. */
export type EngineSource = string | URL | Uint8Array<ArrayBuffer> | ArrayBuffer | WebAssembly.Module;

export interface Options {
  /** [viewer] A viewer is sent poses. A replica runs the engine and verifies every tick. */
  feed?: Feed | undefined;
  /** [the ticket's, else "main"] */
  room?: string | undefined;
  ticket?: string | undefined;
  /** [the highest allowed] */
  role?: Role | undefined;
  /** [a guest] A ticket overrides this and `team`. */
  player?: string | undefined;
  team?: number | undefined;
  /** For a viewer. `packed` is on unless you turn it off. */
  view?: Init<View> | undefined;
  /** [off] For a replica. */
  prediction?: PredictionOptions | undefined;
  /** [the package's own] For a replica. */
  engine?: EngineSource | undefined;
  /** To test desync handling: the name of a body in which a replica flips a bit, after five ticks. */
  corrupt?: string | undefined;
  /** [true] In a lockstep room, input ends by itself. When this is off, only `finishInput` ends it. */
  autoFinishInput?: boolean | undefined;
  /** [0, which leaves it exact] From 1 to 20: `setAim` rounds to this many binary places, to save bytes. */
  aimFractionBits?: number | undefined;
  /** [true] After a second with no commands, a replica's ticks come in batches, 15 times a second. */
  batchIdleTicks?: boolean | undefined;
  /** [60,000] How long to keep trying after a connection is lost. 0 never reconnects. */
  reconnectForMillis?: number | undefined;
  /** [10,000] From dialling to the server's welcome. */
  connectTimeoutMillis?: number | undefined;
  /** [true] A replica opens a datagram lane beside its WebSocket, where there is WebRTC. */
  lane?: boolean | undefined;
}

export type Phase = "connecting" | "loading" | "catching_up" | "live" | "closed";

export interface Status {
  phase: Phase;
  /** From 0 to 1 while loading a snapshot, and again while catching up. */
  progress: number;
  /** These four are known from the first `connected` on. A spectator's player is 0. */
  player: number;
  role: Role;
  tickRate: number;
  pacing: Pacing;
  roomState: RoomState;
  /** Why the room is not running. */
  roomMessage: string;
  /** The last tick that a replica verified or a viewer saw. */
  tick: number;
  /** A replica's own hash of `tick`, or the server's of a viewer's latest poses. "" until then. */
  hash: Hash;
  /** The latest that the server has mentioned. */
  roomTick: number;
  /** This tick and those before it will outlast a power cut on the server. */
  durableTick: number;
  /** Where a command submitted now is expected to apply. */
  inputTick: number;
  /** How far that is past the tick of the world that is drawn. */
  inputDelayTicks: number;
  roundTripMillis: number;
  /** Submitted and not yet answered. */
  queuedCommands: number;
  /** All that the client holds for sending, resending and decoding. */
  queuedBytes: number;
  receivedBytes: number;
  rollbacks: number;
  desyncs: number;
  /** How the shared rules last failed in prediction, or "". */
  rulesError: string;
  /** Datagrams carry ticks and input too, so a lost packet holds up nothing. */
  laneInUse: boolean;
}

/** The codes `duplicate` and `io` mean that the answer was lost: it ran once or not at all. */
export interface CommandReply {
  /** Counts this client's commands from 1. */
  command: number;
  /** It was applied to the world at this tick, so it shows in the next. */
  tick: number;
  outcome: Outcome;
  /** This replaces an earlier answer, whose tick the server lost before it was durable. */
  revised: boolean;
}

export interface Disconnected {
  /** The server's reason, if it gave one. */
  reason?: CloseReason;
  code: ErrorCode;
  message: string;
  /** If not, the client is closed for good. */
  retrying: boolean;
  /** With the reason `moved`: the HOST:PORT that it connects to from now on. Otherwise "". */
  address: string;
  /** With the reason `finished`: the match's result, as JSON text. Otherwise "". */
  result: string;
}

export interface Change {
  type: EntityType;
  id: Id;
  removed: boolean;
  /** The name that it had, if it was removed. */
  name: string;
  /** The tag that it had, if it was removed and had one. */
  tag?: string;
}

/** What `Client.on` can listen for. */
export interface Notices {
  /** The server has let the client in. `resumed` says that a replica misses nothing. */
  connected: { player: number; resumed: boolean };
  disconnected: Disconnected;
  /** The scenery is new: rebuild whatever mirrors it. The events of skipped ticks do not come. */
  loaded: { tick: number; cause: SnapshotCause };
  /** A viewer has new poses, or a replica has verified a tick. */
  tick: { tick: number; hash: Hash };
  reply: CommandReply;
  /** A predicted event comes once more, confirmed or cancelled, with the same `prediction`. */
  event: {
    tick: number;
    event: Event;
    certainty: "predicted" | "confirmed" | "cancelled";
    /** 0 for a confirmed event that was not predicted. */
    prediction: number;
  };
  message: { tick: number; message: GameMessage };
  /** Something was created, redefined or removed, and that is confirmed. */
  change: { tick: number; change: Change };
  /** The replica's hash was wrong. `loaded` follows, or `disconnected` if the server has given up. */
  desync: Desync;
  /** For tools: each message that a viewer or a client with no feed has taken in. */
  received: { message: ServerMessage };
}

export type Notice = { [Kind in keyof Notices]: { kind: Kind } & Notices[Kind] }[keyof Notices];

/** What the room holds, as last confirmed. */
export interface Scenery {
  /** A body's `settings` are as it was last defined: `poses` says where it is now. */
  readonly bodies: ReadonlyMap<Id, BodyDef>;
  readonly joints: ReadonlyMap<Id, JointDef>;
  readonly parts: ReadonlyMap<Id, PartDef>;
  readonly links: ReadonlyMap<Id, LinkDef>;
  /** Those who are present. */
  readonly players: ReadonlyMap<number, Join>;
  readonly values: ReadonlyMap<string, Uint8Array>;
  /** The latest, not interpolated. */
  readonly poses: readonly Pose[];
  readonly posesTick: number;
  /** A viewer has these if its view asks for them. */
  readonly jointLoads: readonly JointLoad[];
  /** The message that brought a viewer its poses. */
  readonly frame: Poses | undefined;
}
