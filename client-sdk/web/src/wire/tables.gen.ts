// Written by scripts/make-web-schema. Do not edit.
import type { Type } from "./layout.js";

export const Vec2: Type = "vec2";

export const Point: Type = "point";

export const ErrorCode: Type = { kind: "enum", names: [
  "none",
  "invalid",
  "out_of_range",
  "not_found",
  "taken",
  "misuse",
  "limit",
  "forbidden",
  "duplicate",
  "vetoed",
  "version",
  "corrupt",
  "io",
] };

export const Role: Type = { kind: "enum", names: [
  "spectator",
  "player",
  "admin",
] };

export const EntityType: Type = { kind: "enum", names: [
  "body",
  "joint",
  "part",
  "link",
] };

export const Datum: Type = { kind: "table", fields: [
  ["key", "string"],
  ["boolean", "bool", null],
  ["integer", "long", null],
  ["real", "double", null],
  ["text", "string", null],
  ["id", "id", null],
] };

export const Mix: Type = { kind: "enum", names: [
  "geometric_mean",
  "mean",
  "smaller",
  "larger",
  "product",
] };

export const WorldSettings: Type = { kind: "table", fields: [
  ["gravity", Vec2, null],
  ["tickRate", "uint", null],
  ["substeps", "uint", null],
  ["hitSpeed", "float", null],
  ["bounceSpeed", "float", null],
  ["controlTimeoutTicks", "uint", null],
  ["maxBodiesPerPlayer", "uint", null],
  ["maxJointsPerPlayer", "uint", null],
  ["maxShapesPerPlayer", "uint", null],
  ["sleep", "bool", null],
  ["playersEditWorld", "bool", null],
  ["playersEditOthers", "bool", null],
  ["playersEditTeam", "bool", null],
  ["frictionMix", Mix, null],
  ["restitutionMix", Mix, null],
  ["sleepSpeed", "float", null],
  ["sleepSeconds", "float", null],
  ["maxWorkPerPlayer", "ulong", null],
  ["seed", "ulong", null],
] };

export const ShapeType: Type = { kind: "enum", names: [
  "circle",
  "box",
  "polygon",
  "capsule",
  "segment",
  "chain",
] };

export const FluidDef: Type = { kind: "table", fields: [
  ["density", "float", 1],
  ["drag", "float", 1],
  ["damping", "float", 1],
  ["flow", Vec2],
] };

export const ForceAreaDef: Type = { kind: "table", fields: [
  ["wind", Vec2, null],
  ["airDensity", "float", 0.1],
  ["gravity", Vec2],
  ["attraction", "float"],
  ["center", Vec2],
  ["surfaceRadius", "float"],
  ["replacesGravity", "bool"],
] };

export const ShapeDef: Type = { kind: "table", fields: [
  ["type", ShapeType],
  ["radius", "float"],
  ["center", Vec2],
  ["halfExtents", Vec2],
  ["angle", "float"],
  ["a", Vec2],
  ["b", Vec2],
  ["vertices", { kind: "list", item: Vec2 }],
  ["loop", "bool"],
  ["density", "float", 1],
  ["friction", "float", 0.6],
  ["restitution", "float"],
  ["surfaceSpeed", "float"],
  ["sensor", "bool"],
  ["category", "uint", 1],
  ["mask", "uint", 0xFFFFFFFF],
  ["group", "int"],
  ["twoSided", "bool"],
  ["rollingResistance", "float"],
  ["fluid", FluidDef, null],
  ["forceArea", ForceAreaDef, null],
  ["oneWay", "bool"],
] };

export const BodyType: Type = { kind: "enum", names: [
  "dynamic",
  "static",
  "kinematic",
] };

export const CharacterSettings: Type = { kind: "table", fields: [
  ["speed", "float", null],
  ["acceleration", "float", null],
  ["airControl", "float", null],
  ["airBraking", "float", null],
  ["jumpSpeed", "float", null],
  ["maxSlope", "float", null],
  ["stepHeight", "float", null],
  ["coyoteTime", "float", null],
  ["jumpBuffer", "float", null],
  ["slipperyFriction", "float", null],
  ["player", "uint", null],
  ["moveChannel", "uint", null],
  ["jumpButton", "uint", null],
  ["dropButton", "uint", null],
  ["enabled", "bool", null],
  ["jumpCut", "float", null],
  ["swimSpeed", "float", null],
] };

export const BodySettings: Type = { kind: "table", fields: [
  ["type", BodyType, null],
  ["position", Point, null],
  ["angle", "double", null],
  ["velocity", Vec2, null],
  ["spin", "float", null],
  ["mass", "float", null],
  ["inertia", "float", null],
  ["centerOfMass", Vec2, null],
  ["linearDamping", "float", null],
  ["angularDamping", "float", null],
  ["gravityScale", "float", null],
  ["fixedRotation", "bool", null],
  ["bullet", "bool", null],
  ["awake", "bool", null],
  ["enabled", "bool", null],
  ["character", CharacterSettings, null],
] };

export const TileKind: Type = { kind: "table", fields: [
  ["shapes", { kind: "list", item: ShapeDef }],
  ["tag", "string"],
  ["data", { kind: "list", item: Datum }],
  ["symbol", "string"],
] };

export const TileMapDef: Type = { kind: "table", fields: [
  ["tileSize", Vec2, null],
  ["width", "uint"],
  ["height", "uint"],
  ["kinds", { kind: "list", item: TileKind }],
  ["tiles", { kind: "list", item: "ushort" }],
  ["rows", { kind: "list", item: "string" }],
] };

export const BodyDef: Type = { kind: "table", fields: [
  ["id", "id"],
  ["name", "string"],
  ["owner", "uint", null],
  ["settings", BodySettings],
  ["shapes", { kind: "list", item: ShapeDef }],
  ["tag", "string"],
  ["data", { kind: "list", item: Datum }],
  ["tileMap", TileMapDef, null],
] };

export const SolverChoice: Type = { kind: "enum", names: [
  "auto",
  "exact",
  "cheap",
] };

export const JointType: Type = { kind: "enum", names: [
  "distance",
  "revolute",
  "prismatic",
  "weld",
  "wheel",
  "motor",
  "mouse",
  "filter",
  "gear",
  "pulley",
  "ratchet",
  "line",
] };

export const JointSettings: Type = { kind: "table", fields: [
  ["target", Point, null],
  ["groundA", Point, null],
  ["groundB", Point, null],
  ["linearOffset", Point, null],
  ["angularOffset", "double", null],
  ["referenceAngle", "double", null],
  ["phase", "double", null],
  ["tooth", "double", null],
  ["ratio", "double", null],
  ["length", "double", null],
  ["anchorA", Point, null],
  ["anchorB", Point, null],
  ["axis", Vec2, null],
  ["breakForce", "float", null],
  ["breakTorque", "float", null],
  ["minLength", "float", null],
  ["maxLength", "float", null],
  ["springHertz", "float", null],
  ["springDampingRatio", "float", null],
  ["motorSpeed", "float", null],
  ["maxMotorEffort", "float", null],
  ["lower", "float", null],
  ["upper", "float", null],
  ["constraintHertz", "float", null],
  ["constraintDampingRatio", "float", null],
  ["linearSpringHertz", "float", null],
  ["linearSpringDampingRatio", "float", null],
  ["angularSpringHertz", "float", null],
  ["angularSpringDampingRatio", "float", null],
  ["maxForce", "float", null],
  ["maxTorque", "float", null],
  ["connectedCollision", "bool", null],
  ["enableSpring", "bool", null],
  ["enableMotor", "bool", null],
  ["enableLimit", "bool", null],
  ["slack", "bool", null],
  ["springOffset", "float", null],
  ["totalLength", "double", null],
  ["solver", SolverChoice, null],
  ["attachment", "bool", null],
] };

export const JointDef: Type = { kind: "table", fields: [
  ["id", "id"],
  ["name", "string"],
  ["owner", "uint", null],
  ["type", JointType],
  ["bodyA", "ref"],
  ["bodyB", "ref"],
  ["anchor", Point, null],
  ["settings", JointSettings],
  ["tag", "string"],
  ["data", { kind: "list", item: Datum }],
] };

export const PartType: Type = { kind: "enum", names: [
  "pulley",
  "switch",
] };

export const PartDef: Type = { kind: "table", fields: [
  ["id", "id"],
  ["name", "string"],
  ["type", PartType],
  ["body", "ref"],
  ["radius", "float"],
  ["layer", "int"],
  ["pressed", "bool"],
] };

export const LinkType: Type = { kind: "enum", names: [
  "belt",
  "switch_to_motor",
] };

export const LinkDef: Type = { kind: "table", fields: [
  ["id", "id"],
  ["name", "string"],
  ["type", LinkType],
  ["partA", "ref"],
  ["partB", "ref"],
  ["joint", "ref"],
  ["crossed", "bool"],
  ["maxDrift", "float", 0.5],
] };

export const DestroyBody: Type = { kind: "table", fields: [
  ["body", "ref"],
] };

export const SetBody: Type = { kind: "table", fields: [
  ["body", "ref"],
  ["settings", BodySettings],
  ["name", "string", null],
  ["shapes", { kind: "list", item: ShapeDef }, null],
  ["tag", "string", null],
  ["data", { kind: "list", item: Datum }],
] };

export const AddShape: Type = { kind: "table", fields: [
  ["body", "ref"],
  ["shape", ShapeDef],
] };

export const RemoveShape: Type = { kind: "table", fields: [
  ["body", "ref"],
  ["shape", "uint"],
] };

export const ApplyImpulse: Type = { kind: "table", fields: [
  ["body", "ref"],
  ["impulse", Vec2],
  ["point", Point, null],
] };

export const ApplyAngularImpulse: Type = { kind: "table", fields: [
  ["body", "ref"],
  ["impulse", "float"],
] };

export const ApplyForce: Type = { kind: "table", fields: [
  ["body", "ref"],
  ["force", Vec2],
  ["point", Point, null],
] };

export const ApplyTorque: Type = { kind: "table", fields: [
  ["body", "ref"],
  ["torque", "float"],
] };

export const Explode: Type = { kind: "table", fields: [
  ["center", Point],
  ["radius", "float"],
  ["falloff", "float"],
  ["impulsePerMeter", "float"],
  ["mask", "uint", 0xFFFFFFFF],
] };

export const DestroyJoint: Type = { kind: "table", fields: [
  ["joint", "ref"],
] };

export const SetJoint: Type = { kind: "table", fields: [
  ["joint", "ref"],
  ["settings", JointSettings],
  ["tag", "string", null],
  ["data", { kind: "list", item: Datum }],
] };

export const DestroyPart: Type = { kind: "table", fields: [
  ["part", "ref"],
] };

export const PressSwitch: Type = { kind: "table", fields: [
  ["part", "ref"],
  ["pressed", "bool", true],
] };

export const DestroyLink: Type = { kind: "table", fields: [
  ["link", "ref"],
] };

export const SetWorld: Type = { kind: "table", fields: [
  ["settings", WorldSettings],
] };

export const Join: Type = { kind: "table", fields: [
  ["player", "uint"],
  ["name", "string"],
  ["team", "uint"],
  ["role", Role, "player"],
] };

export const Leave: Type = { kind: "table", fields: [
  ["player", "uint"],
  ["forget", "bool"],
] };

export const SetControl: Type = { kind: "table", fields: [
  ["channel", "uint"],
  ["value", "float"],
  ["inTurn", "bool"],
] };

export const SetInput: Type = { kind: "table", fields: [
  ["buttons", "uint"],
  ["presses", "uint"],
  ["aim", Point, null],
  ["data", "bytes", null],
] };

export const BindControl: Type = { kind: "table", fields: [
  ["joint", "ref"],
  ["channel", "uint"],
  ["scale", "float"],
] };

export const PostMessage: Type = { kind: "table", fields: [
  ["channel", "uint"],
  ["data", "bytes"],
] };

export const SetValue: Type = { kind: "table", fields: [
  ["key", "string"],
  ["value", "bytes"],
] };

export const Blueprint: Type = { kind: "table", fields: [
  ["bodies", { kind: "list", item: BodyDef }],
  ["joints", { kind: "list", item: JointDef }],
  ["parts", { kind: "list", item: PartDef }],
  ["links", { kind: "list", item: LinkDef }],
  ["controls", { kind: "list", item: BindControl }],
] };

export const PlaceBlueprint: Type = { kind: "table", fields: [
  ["blueprint", Blueprint],
  ["position", Point],
  ["angle", "double"],
  ["namePrefix", "string"],
  ["owner", "uint", null],
] };

export const TransferAssembly: Type = { kind: "table", fields: [
  ["body", "ref"],
  ["owner", "uint"],
] };

export const DestroyAssembly: Type = { kind: "table", fields: [
  ["body", "ref"],
] };

export const Signal: Type = { kind: "table", fields: [
  ["name", "string"],
  ["body", "ref"],
  ["player", "uint"],
  ["point", Point],
  ["value", "float"],
] };

export const SetTiles: Type = { kind: "table", fields: [
  ["body", "ref"],
  ["x", "uint"],
  ["y", "uint"],
  ["width", "uint", 1],
  ["height", "uint", 1],
  ["tile", "uint"],
] };

export const MoveCharacter: Type = { kind: "table", fields: [
  ["body", "ref"],
  ["move", "float", null],
  ["jump", "bool"],
  ["drop", "bool"],
] };

export const DropThrough: Type = { kind: "table", fields: [
  ["body", "ref"],
] };

export const BuildPower: Type = { kind: "enum", names: [
  "bullet",
  "sensor",
  "gravity_scale",
  "extra_bounce",
  "conveyor",
  "filter",
  "tags",
  "data",
  "fixed_rotation",
  "center_of_mass",
  "no_area",
  "freeze",
  "teleport",
  "push",
  "fixed_world",
  "rerig",
  "edit_world",
  "one_way",
  "fluid",
  "force_area",
  "tiles",
  "characters",
] };

export const BuildLimits: Type = { kind: "table", fields: [
  ["minShapeSize", "float", null],
  ["maxShapeSize", "float", null],
  ["maxBodyRadius", "float", null],
  ["maxJointReach", "float", null],
  ["minDensity", "float", null],
  ["maxDensity", "float", null],
  ["minMass", "float", null],
  ["maxMass", "float", null],
  ["maxFriction", "float", null],
  ["maxDamping", "float", null],
  ["maxSpeed", "float", null],
  ["maxSpin", "float", null],
  ["maxMotorSpeed", "float", null],
  ["maxMotorEffort", "float", null],
  ["maxSpringHertz", "float", null],
  ["maxRatio", "float", null],
  ["maxBreakForce", "float", null],
  ["maxBreakTorque", "float", null],
  ["maxImpulse", "float", null],
  ["maxAngularImpulse", "float", null],
  ["maxForce", "float", null],
  ["maxTorque", "float", null],
] };

export const BuildRegion: Type = { kind: "table", fields: [
  ["lower", Point],
  ["upper", Point],
  ["team", "uint"],
] };

export const BuildRules: Type = { kind: "table", fields: [
  ["bodyTypes", { kind: "list", item: BodyType }, null],
  ["shapeTypes", { kind: "list", item: ShapeType }, null],
  ["jointTypes", { kind: "list", item: JointType }, null],
  ["partTypes", { kind: "list", item: PartType }, null],
  ["linkTypes", { kind: "list", item: LinkType }, null],
  ["powers", { kind: "list", item: BuildPower }],
  ["limits", BuildLimits],
  ["regions", { kind: "list", item: BuildRegion }],
] };

export const SetBuildRules: Type = { kind: "table", fields: [
  ["rules", BuildRules, null],
] };

export const Operation: Type = { kind: "union", key: "op", members: [
  ["create_body", BodyDef],
  ["destroy_body", DestroyBody],
  ["set_body", SetBody],
  ["add_shape", AddShape],
  ["remove_shape", RemoveShape],
  ["apply_impulse", ApplyImpulse],
  ["apply_angular_impulse", ApplyAngularImpulse],
  ["apply_force", ApplyForce],
  ["apply_torque", ApplyTorque],
  ["explode", Explode],
  ["create_joint", JointDef],
  ["destroy_joint", DestroyJoint],
  ["set_joint", SetJoint],
  ["create_part", PartDef],
  ["destroy_part", DestroyPart],
  ["press_switch", PressSwitch],
  ["create_link", LinkDef],
  ["destroy_link", DestroyLink],
  ["set_world", SetWorld],
  ["join", Join],
  ["leave", Leave],
  ["set_control", SetControl],
  ["bind_control", BindControl],
  ["post_message", PostMessage],
  ["set_value", SetValue],
  ["place_blueprint", PlaceBlueprint],
  ["transfer_assembly", TransferAssembly],
  ["destroy_assembly", DestroyAssembly],
  ["signal", Signal],
  ["set_input", SetInput],
  ["set_tiles", SetTiles],
  ["move_character", MoveCharacter],
  ["drop_through", DropThrough],
  ["set_build_rules", SetBuildRules],
] };

export const Command: Type = { kind: "table", fields: [
  ["operations", { kind: "list", item: Operation }],
  ["player", "uint"],
  ["sequence", "ulong"],
] };

export const Outcome: Type = { kind: "table", fields: [
  ["code", ErrorCode],
  ["message", "string"],
  ["operation", "uint"],
  ["created", { kind: "list", item: "id" }],
] };

export const EventType: Type = { kind: "enum", names: [
  "joint_break",
  "belt_break",
  "contact_begin",
  "contact_end",
  "sensor_begin",
  "sensor_end",
  "hit",
  "switch_on",
  "switch_off",
  "player_join",
  "player_leave",
  "body_disabled",
  "spawn",
  "signal",
  "jump",
  "land",
] };

export const WorkKind: Type = { kind: "enum", names: [
  "none",
  "overlaps",
  "contacts",
  "rigs",
  "sweeps",
] };

export const Event: Type = { kind: "table", fields: [
  ["type", EventType],
  ["subject", "id"],
  ["bodyA", "id"],
  ["bodyB", "id"],
  ["shapeA", "uint"],
  ["shapeB", "uint"],
  ["force", "float"],
  ["torque", "float"],
  ["speed", "float"],
  ["point", Point],
  ["normal", Vec2],
  ["player", "uint"],
  ["cause", WorkKind],
  ["value", "float"],
  ["name", "string"],
] };

export const GameMessage: Type = { kind: "table", fields: [
  ["player", "uint"],
  ["channel", "uint"],
  ["data", "bytes"],
] };

export const SealedTick: Type = { kind: "table", fields: [
  ["tick", "ulong"],
  ["commands", { kind: "list", item: Command }],
  ["hash", "hash"],
] };

export const RulesFile: Type = { kind: "table", fields: [
  ["name", "string"],
  ["text", "string"],
] };

export const ScriptedCommand: Type = { kind: "table", fields: [
  ["tick", "ulong"],
  ["command", Command],
  ["line", "uint"],
] };

export const Feed: Type = { kind: "enum", names: [
  "none",
  "replica",
  "viewer",
] };

export const Pacing: Type = { kind: "enum", names: [
  "real_time",
  "lockstep",
  "stepped",
] };

export const RoomState: Type = { kind: "enum", names: [
  "running",
  "paused",
  "disk_failed",
  "failed",
] };

export const Checkpoint: Type = { kind: "table", fields: [
  ["tick", "ulong"],
  ["hash", "hash"],
] };

export const PoseView: Type = { kind: "table", fields: [
  ["precision", "double", 0.001],
  ["anglePrecision", "double", 0.001],
  ["lower", Point, null],
  ["upper", Point],
] };

export const View: Type = { kind: "table", fields: [
  ["rateHertz", "float", 20],
  ["poses", PoseView],
  ["packed", "bool"],
  ["eventMask", "uint", 4294967295],
  ["jointLoads", "bool"],
  ["belts", "bool"],
  ["inspect", { kind: "list", item: "id" }],
  ["replicas", "bool"],
] };

export const LaneKind: Type = { kind: "enum", names: [
  "none",
  "dtls",
  "webrtc",
] };

export const Hello: Type = { kind: "table", fields: [
  ["protocol", "uint"],
  ["revision", "uint"],
  ["feed", Feed],
  ["room", "string"],
  ["ticket", "string"],
  ["role", Role, null],
  ["player", "string"],
  ["team", "uint"],
  ["session", "string"],
  ["resume", Checkpoint, null],
  ["view", View],
  ["build", "string"],
  ["platform", "string"],
  ["compressedTicks", "bool"],
  ["eventTypes", "uint"],
  ["wantsRules", "bool"],
  ["closeReasons", "uint"],
  ["lane", LaneKind],
  ["packedUpdates", "bool"],
  ["batchIdleTicks", "bool"],
] };

export const Submit: Type = { kind: "table", fields: [
  ["sequence", "ulong"],
  ["tick", "ulong"],
  ["operations", { kind: "list", item: Operation }],
] };

export const InputDone: Type = { kind: "table", fields: [
  ["tick", "ulong"],
] };

export const HashReport: Type = { kind: "table", fields: [
  ["tick", "ulong"],
  ["hash", "hash"],
] };

export const Ping: Type = { kind: "table", fields: [
  ["sentMicros", "ulong"],
] };

export const SnapshotCause: Type = { kind: "enum", names: [
  "join",
  "behind",
  "ahead",
  "desync",
] };

export const SnapshotChunk: Type = { kind: "table", fields: [
  ["tick", "ulong"],
  ["hash", "hash"],
  ["totalBytes", "ulong"],
  ["offset", "ulong"],
  ["data", "bytes"],
  ["cause", SnapshotCause],
] };

export const CloseReason: Type = { kind: "enum", names: [
  "leaving",
  "version",
  "malformed",
  "unauthorized",
  "no_such_room",
  "full",
  "timeout",
  "too_slow",
  "too_fast",
  "replaced",
  "desync",
  "room_closed",
  "room_failed",
  "unavailable",
  "moved",
  "refused",
  "kicked",
  "banned",
  "finished",
] };

export const Goodbye: Type = { kind: "table", fields: [
  ["reason", CloseReason],
  ["message", "string"],
  ["retry", "bool"],
  ["tick", "ulong"],
  ["address", "string"],
  ["result", "string"],
] };

export const Welcome: Type = { kind: "table", fields: [
  ["protocol", "uint"],
  ["revision", "uint"],
  ["build", "string"],
  ["room", "string"],
  ["player", "uint"],
  ["role", Role],
  ["team", "uint"],
  ["tick", "ulong"],
  ["tickRate", "uint"],
  ["pacing", Pacing],
  ["lastSequence", "ulong"],
  ["lastCounter", "uint"],
  ["resumed", "bool"],
  ["timeoutMillis", "uint"],
  ["guestGraceMillis", "uint"],
  ["maxTicksAhead", "uint"],
  ["maxPendingCommands", "uint"],
  ["commandsPerSecond", "uint"],
  ["packedSubmits", "bool"],
] };

export const Reply: Type = { kind: "table", fields: [
  ["sequence", "ulong"],
  ["tick", "ulong"],
  ["outcome", Outcome],
  ["marginTicks", "int"],
] };

export const Replies: Type = { kind: "table", fields: [
  ["replies", { kind: "list", item: Reply }],
] };

export const TickUpdate: Type = { kind: "table", fields: [
  ["tick", "ulong"],
  ["hash", "hash"],
  ["commands", { kind: "list", item: Command }],
  ["keyframe", "bool"],
] };

export const CompressedTick: Type = { kind: "table", fields: [
  ["tick", "ulong"],
  ["hash", "hash"],
  ["data", "bytes"],
] };

export const PackedUpdate: Type = { kind: "table", fields: [
  ["data", "bytes"],
] };

export const PackedSubmit: Type = { kind: "table", fields: [
  ["data", "bytes"],
] };

export const ReplicaState: Type = { kind: "enum", names: [
  "loading",
  "verified",
  "desynced",
] };

export const ReplicaStatus: Type = { kind: "table", fields: [
  ["connection", "ulong"],
  ["name", "string"],
  ["role", Role],
  ["state", ReplicaState],
  ["verifiedTick", "ulong"],
  ["desyncs", "uint"],
  ["desyncTick", "ulong"],
] };

export const Status: Type = { kind: "table", fields: [
  ["tick", "ulong"],
  ["durableTick", "ulong"],
  ["state", RoomState],
  ["message", "string"],
  ["replicas", { kind: "list", item: ReplicaStatus }],
] };

export const Pong: Type = { kind: "table", fields: [
  ["sentMicros", "ulong"],
  ["tick", "ulong"],
  ["closesInMicros", "uint"],
] };

export const StateRequest: Type = { kind: "table", fields: [
  ["tick", "ulong"],
] };

export const Desync: Type = { kind: "table", fields: [
  ["tick", "ulong"],
  ["serverHash", "hash"],
  ["replicaHash", "hash"],
  ["entity", "string"],
  ["field", "string"],
] };

export const TileRuns: Type = { kind: "table", fields: [
  ["body", "id"],
  ["first", "uint"],
  ["runs", "bytes"],
] };

export const Definitions: Type = { kind: "table", fields: [
  ["tick", "ulong"],
  ["more", "bool"],
  ["bodies", { kind: "list", item: BodyDef }],
  ["joints", { kind: "list", item: JointDef }],
  ["parts", { kind: "list", item: PartDef }],
  ["links", { kind: "list", item: LinkDef }],
  ["players", { kind: "list", item: Join }],
  ["values", { kind: "list", item: SetValue }],
  ["tileRuns", { kind: "list", item: TileRuns }, null],
  ["tileEdits", { kind: "list", item: SetTiles }, null],
] };

export const Events: Type = { kind: "table", fields: [
  ["tick", "ulong"],
  ["events", { kind: "list", item: Event }],
  ["messages", { kind: "list", item: GameMessage }],
  ["skipped", "uint"],
] };

export const Removed: Type = { kind: "table", fields: [
  ["tick", "ulong"],
  ["ids", { kind: "list", item: "id" }],
] };

export const BodyPose: Type = { kind: "table", fields: [
  ["id", "id"],
  ["position", Point],
  ["angle", "double"],
  ["awake", "bool"],
] };

export const JointLoad: Type = { kind: "table", fields: [
  ["id", "id"],
  ["force", "float"],
  ["torque", "float"],
] };

export const BeltWrap: Type = { kind: "table", fields: [
  ["part", "id"],
  ["clockwise", "bool"],
] };

export const Belt: Type = { kind: "table", fields: [
  ["pulleys", { kind: "list", item: BeltWrap }],
] };

export const BodyReading: Type = { kind: "table", fields: [
  ["id", "id"],
  ["settings", BodySettings],
] };

export const JointReading: Type = { kind: "table", fields: [
  ["id", "id"],
  ["force", "float"],
  ["torque", "float"],
  ["linearSeparation", "float"],
  ["angularSeparation", "float"],
  ["settings", JointSettings],
] };

export const Poses: Type = { kind: "table", fields: [
  ["tick", "ulong"],
  ["hash", "hash"],
  ["bodies", { kind: "list", item: BodyPose }],
  ["packed", "bytes"],
  ["joints", { kind: "list", item: JointLoad }],
  ["belts", { kind: "list", item: Belt }],
  ["bodyReadings", { kind: "list", item: BodyReading }],
  ["jointReadings", { kind: "list", item: JointReading }],
] };

export const LaneOffer: Type = { kind: "table", fields: [
  ["port", "uint"],
  ["host", "string"],
  ["id", "bytes"],
  ["key", "bytes"],
  ["iceUfrag", "string"],
  ["icePassword", "string"],
  ["fingerprint", "bytes"],
] };

export const ClientMessage: Type = { kind: "union", key: "kind", members: [
  ["hello", Hello],
  ["goodbye", Goodbye],
  ["submit", Submit],
  ["input_done", InputDone],
  ["hash_report", HashReport],
  ["ping", Ping],
  ["view", View],
  ["snapshot_chunk", SnapshotChunk],
  ["packed_submit", PackedSubmit],
] };

export const RoomRules: Type = { kind: "table", fields: [
  ["file", RulesFile],
] };

export const ServerMessage: Type = { kind: "union", key: "kind", members: [
  ["welcome", Welcome],
  ["goodbye", Goodbye],
  ["replies", Replies],
  ["tick_update", TickUpdate],
  ["status", Status],
  ["pong", Pong],
  ["snapshot_chunk", SnapshotChunk],
  ["state_request", StateRequest],
  ["desync", Desync],
  ["definitions", Definitions],
  ["events", Events],
  ["removed", Removed],
  ["poses", Poses],
  ["compressed_tick", CompressedTick],
  ["room_rules", RoomRules],
  ["lane_offer", LaneOffer],
  ["packed_update", PackedUpdate],
] };
