// Written by scripts/make-web-schema. Do not edit.
import type { Hash, Id, Ref } from "./values.js";

/** A direction, a velocity or a point in a body's own frame. */
export interface Vec2 {
  x: number;
  y: number;
}

/** A point in the world. */
export interface Point {
  x: number;
  y: number;
}

export type ErrorCode =
  | "none"
  /** Malformed or contradictory. */
  | "invalid"
  /** A number is NaN or outside its range. */
  | "out_of_range"
  /** A stale or unknown id or name. */
  | "not_found"
  /** The id or name is in use, or was. */
  | "taken"
  /** A setting meant for another kind of joint. */
  | "misuse"
  /** Past a stated size, quota or rate. */
  | "limit"
  /** The player may not do this. */
  | "forbidden"
  /** A retry of a command that has already run. */
  | "duplicate"
  /** Refused by the game's rules. */
  | "vetoed"
  /** A protocol, format, message or enum value that this build does not know. */
  | "version"
  /** Stored or received data is damaged. */
  | "corrupt"
  /** The network or the disk failed. */
  | "io";

export type Role =
  | "spectator"
  | "player"
  | "admin";

export type EntityType =
  | "body"
  | "joint"
  | "part"
  | "link";

/** A named value that a game keeps on a body or joint. At most one of its values is present. With
 * none, it erases the key. */
export interface Datum {
  key: string;
  boolean?: boolean;
  integer?: number;
  /** Finite. */
  real?: number;
  text?: string;
  id?: Id;
}

export type Mix =
  | "geometric_mean"
  | "mean"
  | "smaller"
  | "larger"
  | "product";

export interface WorldSettings {
  /** [0, -10] */
  gravity?: Vec2;
  /** [60] Steps a second. Fixed once the world is made. */
  tickRate?: number;
  /** [4] */
  substeps?: number;
  /** [1] A slower impact makes no hit event. */
  hitSpeed?: number;
  /** [1] A slower impact does not bounce. */
  bounceSpeed?: number;
  /** [30] A player's controls return to neutral after this many ticks without a command. */
  controlTimeoutTicks?: number;
  /** [1000, 1000, 4000] What one player may own. */
  maxBodiesPerPlayer?: number;
  maxJointsPerPlayer?: number;
  maxShapesPerPlayer?: number;
  /** [true] */
  sleep?: boolean;
  /** Players may change these settings and the game state, and set off explosions. */
  playersEditWorld?: boolean;
  /** Players may act on what anyone owns. */
  playersEditOthers?: boolean;
  /** Players may act on what their team mates own. */
  playersEditTeam?: boolean;
  /** [geometric_mean, larger] How two shapes' values make that of their contact. */
  frictionMix?: Mix;
  restitutionMix?: Mix;
  /** [0.05, 0.5] An island may sleep once no point of it has gone faster than this for this long. */
  sleepSpeed?: number;
  sleepSeconds?: number;
  /** [0: from the quotas and substeps] What one player may cost in a tick. */
  maxWorkPerPlayer?: number;
  /** [0] Of the random numbers that shared rules draw. */
  seed?: number;
}

export type ShapeType =
  | "circle"
  | "box"
  | "polygon"
  | "capsule"
  | "segment"
  | "chain";

/** Its vectors are in its body's frame. */
export interface FluidDef {
  /** What is less dense floats. */
  density: number;
  /** Against each leading edge, by the square of its speed. */
  drag: number;
  /** Against every edge, by its speed. */
  damping: number;
  flow: Vec2;
}

/** Wind and local gravity. Its vectors are in its body's frame. */
export interface ForceAreaDef {
  /** [no air] The air's velocity. */
  wind?: Vec2;
  airDensity: number;
  /** Felt by each body whose centre of mass is inside, as is the attraction. */
  gravity: Vec2;
  /** An acceleration toward the center. Negative repels. */
  attraction: number;
  center: Vec2;
  /** Where the attraction is as given. With 0 it is the same everywhere. */
  surfaceRadius: number;
  /** The world's gravity does not act here. */
  replacesGravity: boolean;
}

/** A shape in its body's frame. A box reads back as a polygon. */
export interface ShapeDef {
  type: ShapeType;
  /** Circle and capsule; the rounding of a box or polygon. */
  radius: number;
  /** Circle and box. */
  center: Vec2;
  /** Box. */
  halfExtents: Vec2;
  angle: number;
  /** The ends of a capsule or segment. */
  a: Vec2;
  b: Vec2;
  /** Polygon (convex) and chain (solid from its left side). */
  vertices: Vec2[];
  /** Chain. */
  loop: boolean;
  density: number;
  /** A pair mixes these two as the world's settings say. */
  friction: number;
  /** Above 1, a bounce adds speed. */
  restitution: number;
  /** A conveyor. Positive carries what lies on top to the right. */
  surfaceSpeed: number;
  /** Reports overlaps and pushes nothing. */
  sensor: boolean;
  /** Two shapes collide when each one's category meets the other's mask... */
  category: number;
  mask: number;
  /** ...unless they share a group: then never if it is negative, and always if positive. */
  group: number;
  /** Chain: solid from its right side too. */
  twoSided: boolean;
  /** The torque against rolling, as a share of the normal force times the larger radius. */
  rollingResistance: number;
  /** Either makes it a sensor that acts on what is in it. Not for a segment or chain. */
  fluid?: FluidDef;
  forceArea?: ForceAreaDef;
  /** Solid only from its body's +y side. */
  oneWay: boolean;
}

export type BodyType =
  | "dynamic"
  | "static"
  | "kinematic";

export interface CharacterSettings {
  /** [5] Along the ground, at a `move` of 1. */
  speed?: number;
  /** [50] On the ground. Times its mass, it is also the force with which it pushes. */
  acceleration?: number;
  /** [0.4] The share of `acceleration` with which it steers in the air. */
  airControl?: number;
  /** [0] The share with which it slows in the air, while it is not steered. */
  airBraking?: number;
  /** [5] */
  jumpSpeed?: number;
  /** [0.87] In radians. Anything steeper is a wall. */
  maxSlope?: number;
  /** [0.3] */
  stepHeight?: number;
  /** [0.1] It can still jump for this many seconds after it has lost the ground. */
  coyoteTime?: number;
  /** [0.1] A press in the air counts if it lands within this many seconds. */
  jumpBuffer?: number;
  /** [0] On ground with less friction than this, `acceleration` shrinks in proportion. */
  slipperyFriction?: number;
  /** [0: nobody] The player whose input drives it. */
  player?: number;
  /** [0] */
  moveChannel?: number;
  /** [0] */
  jumpButton?: number;
  /** [1] */
  dropButton?: number;
  /** [true] False makes it a plain body again. */
  enabled?: boolean;
  /** [0] The share of a jump's remaining speed that is lost as its player lets the button go. */
  jumpCut?: number;
  /** [0: it cannot swim] Of a stroke up or down, while it is at least half under a fluid. */
  swimSpeed?: number;
}

export interface BodySettings {
  /** [dynamic] */
  type?: BodyType;
  /** Of the body's origin. */
  position?: Point;
  /** Never wraps. */
  angle?: number;
  /** Of the centre of mass. */
  velocity?: Vec2;
  spin?: number;
  /** [from the shapes] The inertia scales with it. */
  mass?: number;
  /** [from the shapes] About the centre of mass. */
  inertia?: number;
  /** [from the shapes] */
  centerOfMass?: Vec2;
  linearDamping?: number;
  angularDamping?: number;
  /** [1] */
  gravityScale?: number;
  fixedRotation?: boolean;
  /** Never passes through moving bodies either. */
  bullet?: boolean;
  /** [true] */
  awake?: boolean;
  /** [true] A disabled body stays where it is and touches nothing. Its joints hold to it. */
  enabled?: boolean;
  /** Makes it a character, or retunes it. */
  character?: CharacterSettings;
}

/** What all tiles with one number are. */
export interface TileKind {
  /** In metres from the tile's lower left corner. They may reach one tile past its edges. */
  shapes: ShapeDef[];
  tag: string;
  data: Datum[];
  /** The ASCII character that stands for it in `rows`. */
  symbol: string;
}

/** A grid of tiles, whose lower left corner is its body's origin. */
export interface TileMapDef {
  /** [1, 1] */
  tileSize?: Vec2;
  /** In tiles. With `rows`, 0 means as many as those have. */
  width: number;
  height: number;
  kinds: TileKind[];
  /** Row by row from the lower left: 0 for none, and k for kinds[k - 1]. If absent, all are 0. */
  tiles: number[];
  /** In place of `tiles`, a picture with its top row first. A space or a dot is no tile. */
  rows: string[];
}

/** As an operation, it creates the body. So do the other definitions. */
export interface BodyDef {
  /** [the creator's next] */
  id: Id;
  /** Optional, and unique among bodies. */
  name: string;
  /** [the creator] */
  owner?: number;
  settings: BodySettings;
  shapes: ShapeDef[];
  /** What it is to the game, such as "bullet". Many may share one. */
  tag: string;
  data: Datum[];
  /** Its body is static unless it is made kinematic, and cannot be dynamic. */
  tileMap?: TileMapDef;
}

export type SolverChoice =
  | "auto"
  | "exact"
  | "cheap";

export type JointType =
  | "distance"
  | "revolute"
  | "prismatic"
  | "weld"
  | "wheel"
  | "motor"
  | "mouse"
  | "filter"
  | "gear"
  | "pulley"
  | "ratchet"
  | "line";

/** The settings of all kinds of joint. docs/joints.md says which kind takes which. */
export interface JointSettings {
  /** Mouse, in the world. */
  target?: Point;
  /** Pulley, in the world. */
  groundA?: Point;
  groundB?: Point;
  /** Motor: B's pose in A's frame. */
  linearOffset?: Point;
  angularOffset?: number;
  /** [as created] The angle of B against A that counts as zero. */
  referenceAngle?: number;
  /** Ratchet: the angle of one tooth's edge, and of a tooth, whose sign is the free direction. */
  phase?: number;
  tooth?: number;
  /** Gear and pulley. */
  ratio?: number;
  /** [as created] Distance. */
  length?: number;
  /** In each body's own frame, which for the fixed world is the world's. */
  anchorA?: Point;
  anchorB?: Point;
  /** In A's frame, of any length. */
  axis?: Vec2;
  /** [never] The joint breaks when its load is greater. */
  breakForce?: number;
  breakTorque?: number;
  minLength?: number;
  maxLength?: number;
  springHertz?: number;
  springDampingRatio?: number;
  motorSpeed?: number;
  /** A torque on revolute and wheel joints, a force on prismatic ones. */
  maxMotorEffort?: number;
  lower?: number;
  upper?: number;
  /** [0: rigid] */
  constraintHertz?: number;
  constraintDampingRatio?: number;
  /** Weld. */
  linearSpringHertz?: number;
  linearSpringDampingRatio?: number;
  angularSpringHertz?: number;
  angularSpringDampingRatio?: number;
  /** Motor and mouse. */
  maxForce?: number;
  maxTorque?: number;
  /** The two bodies collide. */
  connectedCollision?: boolean;
  enableSpring?: boolean;
  enableMotor?: boolean;
  enableLimit?: boolean;
  /** Pulley: the rope only pulls. */
  slack?: boolean;
  /** Revolute and wheel: the angle or travel at which the spring rests. */
  springOffset?: number;
  /** [as created] Pulley: length A + ratio * length B. */
  totalLength?: number;
  /** [auto] How the joint's whole rig is solved. If its joints differ, exact wins. */
  solver?: SolverChoice;
  /** It ties two assemblies together, as a seat or a tow rope does, and is part of neither. */
  attachment?: boolean;
}

export interface JointDef {
  id: Id;
  name: string;
  owner?: number;
  type: JointType;
  /** [the fixed world] */
  bodyA: Ref;
  bodyB: Ref;
  /** One world point, in place of both anchors. */
  anchor?: Point;
  settings: JointSettings;
  tag: string;
  data: Datum[];
}

export type PartType =
  | "pulley"
  | "switch";

/** Something on a body that links can join. */
export interface PartDef {
  id: Id;
  name: string;
  type: PartType;
  body: Ref;
  /** Pulley, centred on the body's origin. Only pulleys on one layer link. */
  radius: number;
  layer: number;
  /** Switch: held down by command. */
  pressed: boolean;
}

export type LinkType =
  | "belt"
  | "switch_to_motor";

export interface LinkDef {
  id: Id;
  name: string;
  type: LinkType;
  partA: Ref;
  /** Belt. */
  partB: Ref;
  /** Switch to motor. */
  joint: Ref;
  /** For a belt of two pulleys. */
  crossed: boolean;
  /** The belt breaks once two neighbouring pulleys have shifted by more than this. */
  maxDrift: number;
}

/** Its joints and parts go with it. */
export interface DestroyBody {
  body: Ref;
}

/** Setting the position or the angle teleports the body. */
export interface SetBody {
  body: Ref;
  settings: BodySettings;
  name?: string;
  /** If present, replaces all of its shapes. */
  shapes?: ShapeDef[];
  tag?: string;
  /** Merged into what it has. */
  data: Datum[];
}

export interface AddShape {
  body: Ref;
  shape: ShapeDef;
}

/** Shapes are numbered from 0 as they are added, and keep their numbers. */
export interface RemoveShape {
  body: Ref;
  shape: number;
}

export interface ApplyImpulse {
  body: Ref;
  impulse: Vec2;
  /** [the centre of mass] In the world. */
  point?: Point;
}

export interface ApplyAngularImpulse {
  body: Ref;
  impulse: number;
}

/** Acts through the coming step. */
export interface ApplyForce {
  body: Ref;
  force: Vec2;
  /** [the centre of mass] In the world. */
  point?: Point;
}

/** Acts through the coming step. */
export interface ApplyTorque {
  body: Ref;
  torque: number;
}

/** Pushes each shape within `radius` by the width that it shows to the centre. The push fades to
 * nothing over a further `falloff`, and a negative one pulls. */
export interface Explode {
  center: Point;
  radius: number;
  falloff: number;
  impulsePerMeter: number;
  mask: number;
}

export interface DestroyJoint {
  joint: Ref;
}

/** A setting meant for another kind of joint is refused as misuse. */
export interface SetJoint {
  joint: Ref;
  settings: JointSettings;
  tag?: string;
  /** Merged into what it has. */
  data: Datum[];
}

export interface DestroyPart {
  part: Ref;
}

export interface PressSwitch {
  part: Ref;
  pressed: boolean;
}

export interface DestroyLink {
  link: Ref;
}

export interface SetWorld {
  settings: WorldSettings;
}

/** From the host: a player enters, or returns. */
export interface Join {
  player: number;
  name: string;
  team: number;
  role: Role;
}

/** From the host. The player's controls and buttons go neutral and what they own stays. */
export interface Leave {
  player: number;
  /** For good: what they own passes to the host. */
  forget: boolean;
}

/** Holds one of the sender's controls at a value from -1 to 1. */
export interface SetControl {
  channel: number;
  value: number;
  /** If the control has already moved in this tick, a change of its sign waits for a later tick. */
  inTurn: boolean;
}

/** The sender's buttons and aim, for the game's rules to read. */
export interface SetInput {
  /** A bit for each of the 16 buttons that is held. */
  buttons: number;
  /** A bit for each button that was pressed since the last SetInput, whether or not it is still
   * held. Two presses of one button take two operations. */
  presses: number;
  /** [as it was] */
  aim?: Point;
  /** [as it was] At most 16 opaque bytes. */
  data?: Uint8Array;
}

/** Runs a joint's motor at `scale` times a control of the joint's owner. A scale of 0 unbinds it. */
export interface BindControl {
  joint: Ref;
  channel: number;
  scale: number;
}

/** An opaque game message, ordered and journaled with the physics. */
export interface PostMessage {
  channel: number;
  data: Uint8Array;
}

/** Writes the game state. An empty value erases the key. */
export interface SetValue {
  key: string;
  value: Uint8Array;
}

/** An assembly, apart from any world. Its ids only tie its own items together. */
export interface Blueprint {
  bodies: BodyDef[];
  joints: JointDef[];
  parts: PartDef[];
  links: LinkDef[];
  controls: BindControl[];
}

export interface PlaceBlueprint {
  blueprint: Blueprint;
  position: Point;
  angle: number;
  /** Goes before each name in the blueprint. With none, the copies are nameless. */
  namePrefix: string;
  /** [the creator] */
  owner?: number;
}

/** An assembly is a body with all the moving bodies that joints and links tie to it. It stops at
 * attachments. */
export interface TransferAssembly {
  body: Ref;
  owner: number;
}

export interface DestroyAssembly {
  body: Ref;
}

/** From the host or an admin: makes a `signal` event, for a sound or an effect. It changes nothing. */
export interface Signal {
  name: string;
  /** It need not exist any more, if it is given by its id. */
  body: Ref;
  player: number;
  point: Point;
  value: number;
}

/** Fills a rectangle of a body's tile map, from the cell at its lower left. */
export interface SetTiles {
  body: Ref;
  x: number;
  y: number;
  width: number;
  height: number;
  /** 0 digs, and k places the map's kinds[k - 1]. */
  tile: number;
}

export interface MoveCharacter {
  body: Ref;
  /** [as it was] From -1 to 1. Held until the next. */
  move?: number;
  /** Presses. */
  jump: boolean;
  drop: boolean;
}

/** Lets a body fall through the one-way shapes that it rests on. */
export interface DropThrough {
  body: Ref;
}

/** What build rules keep from players, unless they list it. docs/building.md explains each. */
export type BuildPower =
  | "bullet"
  | "sensor"
  | "gravity_scale"
  | "extra_bounce"
  | "conveyor"
  | "filter"
  | "tags"
  | "data"
  | "fixed_rotation"
  | "center_of_mass"
  | "no_area"
  | "freeze"
  | "teleport"
  | "push"
  | "fixed_world"
  | "rerig"
  | "edit_world"
  | "one_way"
  | "fluid"
  | "force_area"
  | "tiles"
  | "characters";

/** One that is absent bounds nothing. */
export interface BuildLimits {
  /** Across a shape, at its thinnest and at its longest. */
  minShapeSize?: number;
  maxShapeSize?: number;
  /** From a body's origin to any point of it. */
  maxBodyRadius?: number;
  maxJointReach?: number;
  /** Of each solid shape, and of a body's mass over its area. */
  minDensity?: number;
  maxDensity?: number;
  minMass?: number;
  maxMass?: number;
  maxFriction?: number;
  maxDamping?: number;
  maxSpeed?: number;
  maxSpin?: number;
  maxMotorSpeed?: number;
  maxMotorEffort?: number;
  maxSpringHertz?: number;
  /** Of a gear or pulley joint, either way round. */
  maxRatio?: number;
  maxBreakForce?: number;
  maxBreakTorque?: number;
  /** These four bound the sum of a player's pushes in one tick. */
  maxImpulse?: number;
  maxAngularImpulse?: number;
  maxForce?: number;
  maxTorque?: number;
}

/** A box in the world. */
export interface BuildRegion {
  lower: Point;
  upper: Point;
  /** 0: it is for every player. */
  team: number;
}

export interface BuildRules {
  /** These five list the types that players may make. One that is absent allows all. */
  bodyTypes?: BodyType[];
  shapeTypes?: ShapeType[];
  jointTypes?: JointType[];
  partTypes?: PartType[];
  linkTypes?: LinkType[];
  powers: BuildPower[];
  limits: BuildLimits;
  /** With none, players may build anywhere. */
  regions: BuildRegion[];
}

/** From the host or an admin. It replaces the build rules, and changes nothing that is built. */
export interface SetBuildRules {
  /** With none, players may build anything again. */
  rules?: BuildRules;
}

/** A table round the union, since not every language has vectors of unions. */
export type Operation =
  | ({ op: "create_body" } & BodyDef)
  | ({ op: "destroy_body" } & DestroyBody)
  | ({ op: "set_body" } & SetBody)
  | ({ op: "add_shape" } & AddShape)
  | ({ op: "remove_shape" } & RemoveShape)
  | ({ op: "apply_impulse" } & ApplyImpulse)
  | ({ op: "apply_angular_impulse" } & ApplyAngularImpulse)
  | ({ op: "apply_force" } & ApplyForce)
  | ({ op: "apply_torque" } & ApplyTorque)
  | ({ op: "explode" } & Explode)
  | ({ op: "create_joint" } & JointDef)
  | ({ op: "destroy_joint" } & DestroyJoint)
  | ({ op: "set_joint" } & SetJoint)
  | ({ op: "create_part" } & PartDef)
  | ({ op: "destroy_part" } & DestroyPart)
  | ({ op: "press_switch" } & PressSwitch)
  | ({ op: "create_link" } & LinkDef)
  | ({ op: "destroy_link" } & DestroyLink)
  | ({ op: "set_world" } & SetWorld)
  | ({ op: "join" } & Join)
  | ({ op: "leave" } & Leave)
  | ({ op: "set_control" } & SetControl)
  | ({ op: "bind_control" } & BindControl)
  | ({ op: "post_message" } & PostMessage)
  | ({ op: "set_value" } & SetValue)
  | ({ op: "place_blueprint" } & PlaceBlueprint)
  | ({ op: "transfer_assembly" } & TransferAssembly)
  | ({ op: "destroy_assembly" } & DestroyAssembly)
  | ({ op: "signal" } & Signal)
  | ({ op: "set_input" } & SetInput)
  | ({ op: "set_tiles" } & SetTiles)
  | ({ op: "move_character" } & MoveCharacter)
  | ({ op: "drop_through" } & DropThrough)
  | ({ op: "set_build_rules" } & SetBuildRules);

/** Operations that apply whole or not at all. */
export interface Command {
  operations: Operation[];
  /** 0 is the host. */
  player: number;
  /** Counts up for each player; a number that has been passed is a duplicate. 0 is never checked. */
  sequence: number;
}

/** The answer to one command. */
export interface Outcome {
  code: ErrorCode;
  message: string;
  /** Which of the command's operations was refused. */
  operation: number;
  /** In the order of creation. */
  created: Id[];
}

export type EventType =
  /** `subject` is the joint; with both bodies, `force` and `torque`. */
  | "joint_break"
  /** `subject` is the link that drifted; with the bodies of its pulleys. */
  | "belt_break"
  /** These and those down to `hit` have both bodies and shapes. */
  | "contact_begin"
  | "contact_end"
  /** A is the sensor. */
  | "sensor_begin"
  | "sensor_end"
  /** With `point`, `normal` (from A to B) and the approach `speed`. */
  | "hit"
  /** `subject` is the part. */
  | "switch_on"
  | "switch_off"
  /** With `player`. */
  | "player_join"
  | "player_leave"
  /** `subject` is the body that cost too much; with its owner as `player`, and the `cause`. */
  | "body_disabled"
  /** `subject` is what the host created with one of the spawn ids of `player`. */
  | "spawn"
  /** With `name`, `player`, `point` and `value`. `subject` is its body. */
  | "signal"
  /** `subject` is the character, `body_a` and `shape_a` its ground; with `point`, `normal` and `speed`. */
  | "jump"
  | "land";

/** What a body costs the simulation. */
export type WorkKind =
  | "none"
  /** Shapes whose bounding boxes overlap, whether or not they collide. */
  | "overlaps"
  | "contacts"
  /** Bodies and their joints. */
  | "rigs"
  /** Continuous collision. */
  | "sweeps";

export interface Event {
  type: EventType;
  subject: Id;
  bodyA: Id;
  bodyB: Id;
  shapeA: number;
  shapeB: number;
  force: number;
  torque: number;
  speed: number;
  point: Point;
  normal: Vec2;
  player: number;
  cause: WorkKind;
  value: number;
  name: string;
}

export interface GameMessage {
  player: number;
  channel: number;
  data: Uint8Array;
}

/** All that a replica needs to take one step and check it. */
export interface SealedTick {
  /** The tick that the step produced: the commands apply to the world at `tick - 1`. */
  tick: number;
  commands: Command[];
  /** Of the world after the step. */
  hash: Hash;
}

/** A room's shared rules, as the text of a Lua file. With no text, there are none. */
export interface RulesFile {
  /** For messages. */
  name: string;
  /** At most 256 KiB. */
  text: string;
}

/** A command of a scene's script. */
export interface ScriptedCommand {
  /** It applies to the world at this tick. */
  tick: number;
  command: Command;
  /** In the scene's file. */
  line: number;
}

/** What a client wants to hear, beyond the replies to its commands. */
export type Feed =
  | "none"
  | "replica"
  | "viewer";

export type Pacing =
  /** By the clock, waiting for nobody. */
  | "real_time"
  /** By the clock, but a tick also waits for each player's InputDone, up to a timeout. */
  | "lockstep"
  /** When an admin asks. */
  | "stepped";

export type RoomState =
  | "running"
  /** By an admin, or for passing the work limit. */
  | "paused"
  /** The journal cannot be written. The room goes on by itself once it can. */
  | "disk_failed"
  /** Stopped for good by a fault. */
  | "failed";

/** A state that both sides may know. */
export interface Checkpoint {
  tick: number;
  hash: Hash;
}

export interface PoseView {
  /** The grid of packed positions in metres, and of packed angles in radians. */
  precision: number;
  anglePrecision: number;
  /** [everywhere] Poses cover the bodies whose origin is in this box, and all static ones. */
  lower?: Point;
  upper: Point;
}

/** What a viewer sees. It is part of Hello, and can be sent again at any time. */
export interface View {
  /** Poses a second, up to the tick rate. 0 asks for none. */
  rateHertz: number;
  poses: PoseView;
  /** Poses come quantised and as deltas, in the layout of docs/poses.md. */
  packed: boolean;
  /** Bit N asks for the EventType numbered N. */
  eventMask: number;
  jointLoads: boolean;
  /** Poses carry the route of each belt. */
  belts: boolean;
  /** Poses carry a reading of each of these bodies and joints that exists. At most 32. */
  inspect: Id[];
  /** Status lists the room's replicas. */
  replicas: boolean;
}

/** What carries a datagram lane, beside the connection. See docs/datagrams.md. */
export type LaneKind =
  | "none"
  | "dtls"
  | "webrtc";

/** The first message. It and `protocol` keep their places in every version. */
export interface Hello {
  /** 1. */
  protocol: number;
  /** A replica's simulation revision, which must be the server's. */
  revision: number;
  feed: Feed;
  /** [the ticket's, else "main"] */
  room: string;
  /** Needed if the server has a secret. It then settles the player, the team and the top role. */
  ticket: string;
  /** [the highest allowed] A spectator sends no commands, and leaves no trace in the world. */
  role?: Role;
  /** With no name here or in a ticket the client is a guest, who is forgotten on leaving. */
  player: string;
  team: number;
  /** Random text, the same each time that one client reconnects. It lets a guest return as the
   * same player, and closes the client's old connection. */
  session: string;
  /** A replica's last confirmed state. If the room still has the ticks since, it sends only them. */
  resume?: Checkpoint;
  view: View;
  /** For desync bundles. */
  build: string;
  platform: string;
  /** A replica takes a CompressedTick in place of each large TickUpdate. */
  compressedTicks: boolean;
  /** [11, those before body_disabled] How many event types a viewer knows. It is sent no others. */
  eventTypes: number;
  /** A replica that predicts is sent the room's Lua rules. */
  wantsRules: boolean;
  /** [15, those before refused] How many close reasons it knows. It is sent no others. */
  closeReasons: number;
  /** Asks for a LaneOffer. A server that has no such lane sends none. */
  lane: LaneKind;
  /** It takes a PackedUpdate in place of TickUpdates and Replies. */
  packedUpdates: boolean;
  /** With that: after a second with no commands, ticks may wait to come 15 times a second. */
  batchIdleTicks: boolean;
}

/** A command. After a reconnect, send every unanswered one again, in order and under its old
 * number: none runs twice. */
export interface Submit {
  /** Counts up from Welcome.last_sequence. With 0, a retry cannot be told from a new command. */
  sequence: number;
  /** It applies to the world at this tick, before the step that makes the next. A tick that has
   * passed, such as 0, means the next open one. It never runs before an earlier command. */
  tick: number;
  /** They apply whole or not at all. */
  operations: Operation[];
}

/** In lockstep: the player has sent all its commands for this tick and those before. */
export interface InputDone {
  tick: number;
}

/** A replica's own hash of a confirmed tick. */
export interface HashReport {
  tick: number;
  hash: Hash;
}

/** For clock sync, and the heartbeat of a client with nothing else to say. */
export interface Ping {
  /** Any number; it comes back in the Pong. */
  sentMicros: number;
}

export type SnapshotCause =
  | "join"
  /** The room no longer has the ticks that the client lacks. */
  | "behind"
  /** The client's checkpoint is not in the room's past, as after a power cut. */
  | "ahead"
  | "desync";

/** A piece of a portable snapshot. Pieces come in order, and offset 0 abandons any unfinished one. */
export interface SnapshotChunk {
  tick: number;
  hash: Hash;
  totalBytes: number;
  offset: number;
  /** At most 64 KiB. */
  data: Uint8Array;
  cause: SnapshotCause;
}

export type CloseReason =
  /** From a client that is done. */
  | "leaving"
  /** The protocol versions or simulation revisions differ. */
  | "version"
  | "malformed"
  /** The ticket is missing, forged, expired or for another room. */
  | "unauthorized"
  | "no_such_room"
  /** Too many connections or players. */
  | "full"
  /** No Hello, or no message, for too long. */
  | "timeout"
  /** The client does not read fast enough. */
  | "too_slow"
  /** The client sends too fast. */
  | "too_fast"
  /** The same player or session has connected again. */
  | "replaced"
  /** The replica has desynced too often. */
  | "desync"
  | "room_closed"
  | "room_failed"
  /** The server is stopping, or has not finished starting. */
  | "unavailable"
  /** The room has moved to Goodbye.address. */
  | "moved"
  /** The game's rules do not let this client in. */
  | "refused"
  /** By the rules or an admin. A new ticket may be let in. */
  | "kicked"
  /** By the rules or an admin, whatever the ticket. */
  | "banned"
  /** The match is over, with Goodbye.result. */
  | "finished";

/** The last message on a connection. It keeps its place in every version. */
export interface Goodbye {
  reason: CloseReason;
  message: string;
  /** Connecting again may help. */
  retry: boolean;
  /** The room's last tick. */
  tick: number;
  address: string;
  /** With `finished`: JSON text. */
  result: string;
}

export interface Welcome {
  protocol: number;
  revision: number;
  build: string;
  room: string;
  /** 0 for a spectator. Its Join may be in a tick that is still to come. */
  player: number;
  role: Role;
  team: number;
  /** The room's tick now, which a replica has to catch up with. */
  tick: number;
  tickRate: number;
  pacing: Pacing;
  /** The highest command number that the room has taken from this player. */
  lastSequence: number;
  /** The highest id counter that the player has used. */
  lastCounter: number;
  /** No snapshot comes: the ticks go on from Hello.resume. */
  resumed: boolean;
  /** A client that is silent for this long is dropped, and may think the same of the server. */
  timeoutMillis: number;
  /** A guest who is away for longer is forgotten, and must not resend its commands. */
  guestGraceMillis: number;
  /** Commands past these limits are refused. A rate of 0 is no limit. */
  maxTicksAhead: number;
  maxPendingCommands: number;
  commandsPerSecond: number;
  /** The server takes a PackedSubmit. */
  packedSubmits: boolean;
}

/** The answer to one Submit. */
export interface Reply {
  sequence: number;
  /** Where it was applied, as in Submit: it is in the TickUpdate for `tick` + 1. */
  tick: number;
  /** May be absent for a plain success. */
  outcome: Outcome;
  /** How many ticks before its named tick it arrived: negative if late, 0 if it named none. */
  marginTicks: number;
}

export interface Replies {
  replies: Reply[];
}

/** Advancing the world by `commands` makes `tick`, with `hash`. */
export interface TickUpdate {
  tick: number;
  hash: Hash;
  commands: Command[];
  /** Check this one by hashing every record afresh. */
  keyframe: boolean;
}

/** Stands for a large TickUpdate, if Hello.compressed_ticks is set. */
export interface CompressedTick {
  tick: number;
  hash: Hash;
  /** One zstd frame: the ServerMessage that holds the TickUpdate, without its size. */
  data: Uint8Array;
}

/** Stands for TickUpdates and then Replies, if Hello.packed_updates is set. */
export interface PackedUpdate {
  /** As docs/packed.md describes. At most 32 KiB. */
  data: Uint8Array;
}

/** Stands for a Submit of input, if Welcome.packed_submits is set. */
export interface PackedSubmit {
  /** As docs/packed.md describes. At most 4 KiB. */
  data: Uint8Array;
}

export type ReplicaState =
  /** No hash has come from it since it joined or was sent a snapshot. */
  | "loading"
  /** Its last hash was right. */
  | "verified"
  /** Its last hash was wrong, and the cause is being traced. */
  | "desynced";

export interface ReplicaStatus {
  /** As in the server's log. */
  connection: number;
  /** Empty for a guest or a nameless spectator. */
  name: string;
  role: Role;
  state: ReplicaState;
  /** The last tick whose hash it reported rightly. */
  verifiedTick: number;
  /** On this connection: how many, and the tick of the last. */
  desyncs: number;
  desyncTick: number;
}

/** The server's heartbeat. It also comes after the Welcome, and when `state` changes. */
export interface Status {
  tick: number;
  /** This tick and those before it will outlast a power cut. */
  durableTick: number;
  state: RoomState;
  /** Why it is not running. */
  message: string;
  /** If View.replicas is set. Absent from the Status that follows the Welcome. */
  replicas: ReplicaStatus[];
}

export interface Pong {
  sentMicros: number;
  /** The open tick: a command that arrived now would apply here. */
  tick: number;
  /** Until the clock closes that tick. 0 if the room is waiting for something else. */
  closesInMicros: number;
}

/** The replica's hash was wrong, and the server wants its state at that tick, in SnapshotChunks. */
export interface StateRequest {
  tick: number;
}

/** What the server found. It may come with no StateRequest before it. */
export interface Desync {
  tick: number;
  serverHash: Hash;
  replicaHash: Hash;
  /** The first difference; absent if the states were not compared. */
  entity: string;
  field: string;
}

/** Some of a map's `tiles`. */
export interface TileRuns {
  body: Id;
  /** The index at which the first run starts. */
  first: number;
  /** For each run, its length and then its tile, both in LEB128. */
  runs: Uint8Array;
}

/** What exists, for viewers: everything at first, over as many messages as it takes, and then what
 * each tick creates or redefines. An item replaces any with the same id. */
export interface Definitions {
  tick: number;
  /** More of the first set follows. */
  more: boolean;
  bodies: BodyDef[];
  joints: JointDef[];
  parts: PartDef[];
  links: LinkDef[];
  /** Those who have come in. A `player_leave` event tells of their going. */
  players: Join[];
  /** The game state. An empty value erases its key. */
  values: SetValue[];
  /** A map's definition has no `tiles`: it keeps those of the one that it replaces, or starts empty.
   * These two apply after `bodies`, in this order. */
  tileRuns?: TileRuns[];
  tileEdits?: SetTiles[];
}

export interface Events {
  tick: number;
  events: Event[];
  messages: GameMessage[];
  /** Events of contacts, sensors and switches that were left out, since the viewer lags. */
  skipped: number;
}

/** Comes after the tick's Events, which may still mention these. */
export interface Removed {
  tick: number;
  ids: Id[];
}

export interface BodyPose {
  id: Id;
  /** Of the body's origin. Like any struct, it is absent when it is all zeros. */
  position: Point;
  angle: number;
  awake: boolean;
}

export interface JointLoad {
  id: Id;
  force: number;
  torque: number;
}

export interface BeltWrap {
  part: Id;
  clockwise: boolean;
}

/** A belt runs round its pulleys in this order, and from the last back to the first. */
export interface Belt {
  pulleys: BeltWrap[];
}

export interface BodyReading {
  id: Id;
  /** Its type, pose, velocities and sleep now, and the mass, inertia and centre of mass in use. */
  settings: BodySettings;
}

export interface JointReading {
  id: Id;
  force: number;
  torque: number;
  linearSeparation: number;
  angularSeparation: number;
  /** As they are now, with what controls and switches have written. */
  settings: JointSettings;
}

/** The bodies in a viewer's region. */
export interface Poses {
  tick: number;
  hash: Hash;
  /** Unless View.packed is set. */
  bodies: BodyPose[];
  /** If it is: a delta on the Poses before it on this connection. */
  packed: Uint8Array;
  /** If View.joint_loads is set. */
  joints: JointLoad[];
  /** If View.belts is set. */
  belts: Belt[];
  /** Of View.inspect. */
  bodyReadings: BodyReading[];
  jointReadings: JointReading[];
}

/** How to open the lane that Hello.lane asked for. It comes at most once, after the Welcome, and
 * holds for this connection alone. */
export interface LaneOffer {
  /** [the one that the client dialled] A UDP port. */
  port: number;
  /** [the one that the client dialled] */
  host: string;
  /** 8 bytes that name the lane. */
  id: Uint8Array;
  /** The pre-shared key of DTLS. Over WebRTC, the client sends it as its first message. */
  key: Uint8Array;
  /** For WebRTC: the server's ICE credentials, and the SHA-256 of its certificate. */
  iceUfrag: string;
  icePassword: string;
  fingerprint: Uint8Array;
}

export type ClientMessage =
  | ({ kind: "hello" } & Hello)
  | ({ kind: "goodbye" } & Goodbye)
  | ({ kind: "submit" } & Submit)
  | ({ kind: "input_done" } & InputDone)
  | ({ kind: "hash_report" } & HashReport)
  | ({ kind: "ping" } & Ping)
  | ({ kind: "view" } & View)
  | ({ kind: "snapshot_chunk" } & SnapshotChunk)
  | ({ kind: "packed_submit" } & PackedSubmit);

/** A client skips a member that it does not know.
 * After the Welcome and whenever they are replaced, if Hello.wants_rules is set. */
export interface RoomRules {
  file: RulesFile;
}

export type ServerMessage =
  | ({ kind: "welcome" } & Welcome)
  | ({ kind: "goodbye" } & Goodbye)
  | ({ kind: "replies" } & Replies)
  | ({ kind: "tick_update" } & TickUpdate)
  | ({ kind: "status" } & Status)
  | ({ kind: "pong" } & Pong)
  | ({ kind: "snapshot_chunk" } & SnapshotChunk)
  | ({ kind: "state_request" } & StateRequest)
  | ({ kind: "desync" } & Desync)
  | ({ kind: "definitions" } & Definitions)
  | ({ kind: "events" } & Events)
  | ({ kind: "removed" } & Removed)
  | ({ kind: "poses" } & Poses)
  | ({ kind: "compressed_tick" } & CompressedTick)
  | ({ kind: "room_rules" } & RoomRules)
  | ({ kind: "lane_offer" } & LaneOffer)
  | ({ kind: "packed_update" } & PackedUpdate);
