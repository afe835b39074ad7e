// Written by scripts/make-web-schema. Do not edit.
import type { Hash, Id, Ref } from "../wire/values.js";
import type * as wire from "../wire/types.gen.js";

export interface BodyState {
  id: Id;
  position: wire.Point;
  angle: number;
  velocity: wire.Vec2;
  spin: number;
  awake: boolean;
  type: wire.BodyType;
  owner: number;
  /** As in use, whether given or worked out from the shapes. */
  mass: number;
  inertia: number;
  centerOfMass: wire.Vec2;
  /** The share of its area that is in a fluid. */
  submerged: number;
}

export interface JointState {
  id: Id;
  /** Magnitudes, as the mean over the last step. A pulley's force is the tension on side A. */
  force: number;
  torque: number;
  /** How far the joint is from what it holds. */
  linearSeparation: number;
  angularSeparation: number;
  /** On B over the last step: along and across the joint's axis, or else in the world's axes. */
  impulse: wire.Vec2;
}

/** A belt's way around one pulley: an arc from `arrive` to `depart`, then straight to the next. */
export interface BeltArc {
  part: Id;
  center: wire.Point;
  radius: number;
  clockwise: boolean;
  arrive: wire.Point;
  depart: wire.Point;
}

export interface QueryFilter {
  /** Meets each shape's category. */
  mask: number;
  sensors: boolean;
  ignoreBody: Id;
  /** Whether one-way shapes count. */
  oneWay: boolean;
}

/** A place in a tile map, counted from its lower left. */
export interface Cell {
  x: number;
  y: number;
}

export interface TileState {
  cell: Cell;
  /** 0 for none, and k for the map's kinds[k - 1]. */
  tile: number;
  /** Of the cell, in the world. */
  center: wire.Point;
}

export interface ShapeRef {
  body: Id;
  shape: number;
  /** Where the shape is a tile. */
  cell?: Cell;
}

export interface CastHit {
  body: Id;
  shape: number;
  /** How much of the translation was travelled. */
  fraction: number;
  point: wire.Point;
  /** Out of the shape that was hit. */
  normal: wire.Vec2;
  /** Where the shape is a tile. */
  cell?: Cell;
}

/** Two shapes that touched in the last step, as one of their bodies sees them. */
export interface SlideOptions {
  /** Is given back without what goes into the surfaces that ended the move. */
  velocity: wire.Vec2;
  /** The gap that the shape keeps from what it meets, from 0.002 to 1. */
  skin: number;
  /** From 1 to 32. */
  maxPasses: number;
}

export interface SlideTouch {
  body: Id;
  shape: number;
  point: wire.Point;
  /** Out of the surface. */
  normal: wire.Vec2;
  /** The shape is still against it where the slide ends. */
  atEnd: boolean;
}

export interface Slide {
  position: wire.Point;
  velocity: wire.Vec2;
  /** In the order in which they were met. */
  touches: SlideTouch[];
  passes: number;
  /** It found no room, and still overlaps something. */
  stuck: boolean;
}

export interface BodyContact {
  other: Id;
  shape: number;
  otherShape: number;
  sensor: boolean;
  /** In the world, pointing at this body. */
  normal: wire.Vec2;
  point: wire.Point;
  /** Now. Negative for an overlap. */
  separation: number;
  /** Along the normal, over a step. */
  impulse: number;
  /** Where the other shape is a tile. */
  cell?: Cell;
}

/** A character, as the last step left it. */
export interface CharacterState {
  grounded: boolean;
  /** A weld or a prismatic joint holds it in a vehicle, so it neither runs nor jumps. */
  seated: boolean;
  /** These five tell of the ground that it stands on, or last stood on. */
  ground: Id;
  groundShape: number;
  normal: wire.Vec2;
  /** From its origin to where it touches. */
  foot: wire.Vec2;
  groundVelocity: wire.Vec2;
  move: number;
  /** Since it was last grounded. */
  airTicks: number;
}

export interface PlayerState {
  id: number;
  name: string;
  team: number;
  role: wire.Role;
  present: boolean;
  controls: number[];
  /** A bit for each button that is held. */
  buttons: number;
  /** A bit for each button with a press in this tick. */
  pressed: number;
  aim: wire.Point;
  inputData: Uint8Array;
}

export interface Prediction {
  rollbackTicks: number;
  minInputDelayTicks: number;
  maxInputDelayTicks: number;
  maxTicks: number;
  smoothingTicks: number;
  snapMeters: number;
  roomRules: boolean;
}

export interface Start {
  hello: wire.Hello;
  predicts: boolean;
  prediction: Prediction;
  finishInputOnPoll: boolean;
  reconnectForMicros: number;
  connectTimeoutMicros: number;
  corrupt: string;
  /** The engine calls its import `pawlBeforeStep` before each predicted step. */
  hasRules: boolean;
}

export interface Datagram {
  bytes: Uint8Array;
}

export interface Exchange {
  opened: boolean;
  received: Uint8Array;
  /** Empty while the connection is open. */
  closed: string;
  nowMicros: number;
  datagrams: Datagram[];
  laneUp: boolean;
}

export interface Send {
  operations: wire.Operation[];
  tick?: number;
}

export interface SetTicket {
  ticket: string;
}

export interface SetButton {
  button: number;
  down: boolean;
}

export type Action =
  | "new_id"
  | "close"
  | "poses";

export interface Act {
  action: Action;
}

export type Topic =
  | "checkpoint"
  | "settings"
  | "game"
  | "body"
  | "bodies"
  | "joint"
  | "joints"
  | "belt_path"
  | "blueprint"
  | "cast_ray"
  | "cast_shape"
  | "overlap_point"
  | "overlap_shape"
  | "players"
  | "game_data"
  | "contacts_of"
  | "joints_of"
  | "bodies_tagged"
  | "value"
  | "body_def"
  | "joint_def"
  | "character"
  | "tile_map"
  | "tile_at"
  | "tile_kind"
  | "slide_shape";

export interface Query {
  topic: Topic;
  predicted: boolean;
  subject: Ref;
  position: wire.Point;
  angle: number;
  translation: wire.Vec2;
  shape: wire.ShapeDef;
  filter: QueryFilter;
  id: Id;
  tag: string;
  key: string;
  /** In place of `position`. */
  cell?: Cell;
  tile: number;
  sliding: SlideOptions;
}

export type Move =
  | "look"
  | "issue"
  | "new_id"
  | "random"
  | "fail";

/** What rules in TypeScript ask of their game, within `beforeStep`. */
export interface Play {
  move: Move;
  operations: wire.Operation[];
  owner: number;
  failure: string;
}

export type Call =
  | ({ kind: "start" } & Start)
  | ({ kind: "exchange" } & Exchange)
  | ({ kind: "send" } & Send)
  | ({ kind: "set_control" } & wire.SetControl)
  | ({ kind: "input_done" } & wire.InputDone)
  | ({ kind: "set_ticket" } & SetTicket)
  | ({ kind: "act" } & Act)
  | ({ kind: "query" } & Query)
  | ({ kind: "set_button" } & SetButton)
  | ({ kind: "set_input" } & wire.SetInput)
  | ({ kind: "play" } & Play);

export interface Connected {
  player: number;
  resumed: boolean;
}

export interface Disconnected {
  reason?: wire.CloseReason;
  code: wire.ErrorCode;
  message: string;
  retrying: boolean;
  address: string;
  result: string;
}

export interface Loaded {
  tick: number;
  cause: wire.SnapshotCause;
}

export interface CommandReply {
  command: number;
  tick: number;
  outcome: wire.Outcome;
  revised: boolean;
}

export type Certainty =
  | "predicted"
  | "confirmed"
  | "cancelled";

export interface EventNotice {
  tick: number;
  event: wire.Event;
  certainty: Certainty;
  prediction: number;
}

export interface MessageNotice {
  tick: number;
  message: wire.GameMessage;
}

export interface ChangeNotice {
  tick: number;
  type: wire.EntityType;
  id: Id;
  removed: boolean;
  name: string;
  tag: string;
}

export type Notice =
  | ({ kind: "connected" } & Connected)
  | ({ kind: "disconnected" } & Disconnected)
  | ({ kind: "loaded" } & Loaded)
  | ({ kind: "command_reply" } & CommandReply)
  | ({ kind: "event_notice" } & EventNotice)
  | ({ kind: "message_notice" } & MessageNotice)
  | ({ kind: "change_notice" } & ChangeNotice)
  | ({ kind: "desync" } & wire.Desync);

export type Phase =
  | "connecting"
  | "loading"
  | "catching_up"
  | "live"
  | "closed";

export interface ClientStatus {
  phase: Phase;
  progress: number;
  player: number;
  role: wire.Role;
  tickRate: number;
  pacing: wire.Pacing;
  roomState: wire.RoomState;
  roomMessage: string;
  tick: number;
  roomTick: number;
  durableTick: number;
  inputTick: number;
  inputDelayTicks: number;
  roundTripMicros: number;
  queuedCommands: number;
  queuedBytes: number;
  receivedBytes: number;
  rollbacks: number;
  desyncs: number;
  rulesError: string;
  laneInUse: boolean;
}

export interface Failure {
  code: wire.ErrorCode;
  message: string;
}

export interface Exchanged {
  send: Uint8Array;
  close: boolean;
  address: string;
  open: boolean;
  busy: boolean;
  notices: Notice[];
  verified: wire.Checkpoint[];
  status: ClientStatus;
  hasWorld: boolean;
  /** Of the confirmed world. */
  hash: Hash;
  /** All that exists after a Loaded, and otherwise what the notices say has changed. */
  definitions: wire.Definitions;
  datagrams: Datagram[];
  laneOffer?: wire.LaneOffer;
}

/** Each call fills in what it has to say. */
export interface Result {
  command: number;
  id: Id;
  poses: wire.BodyPose[];
  checkpoint: wire.Checkpoint;
  settings: wire.WorldSettings;
  game: wire.Definitions;
  bodies: BodyState[];
  joints: JointState[];
  arcs: BeltArc[];
  blueprint: wire.Blueprint;
  hits: CastHit[];
  shapes: ShapeRef[];
  players: PlayerState[];
  tag: string;
  data: wire.Datum[];
  contacts: BodyContact[];
  ids: Id[];
  value: Uint8Array;
  tick: number;
  events: wire.Event[];
  messages: wire.GameMessage[];
  outcome: wire.Outcome;
  random: number;
  characters: CharacterState[];
  buildRules?: wire.BuildRules;
  tileMap?: wire.TileMapDef;
  tile?: TileState;
  tileKind: wire.TileKind;
  slide: Slide;
}

export type Answer =
  | ({ kind: "failure" } & Failure)
  | ({ kind: "exchanged" } & Exchanged)
  | ({ kind: "result" } & Result);
