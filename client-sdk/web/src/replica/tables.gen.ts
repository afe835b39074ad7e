// Written by scripts/make-web-schema. Do not edit.
import type { Type } from "../wire/layout.js";
import * as wire from "../wire/tables.gen.js";

export const BodyState: Type = { kind: "table", fields: [
  ["id", "id"],
  ["position", wire.Point],
  ["angle", "double"],
  ["velocity", wire.Vec2],
  ["spin", "float"],
  ["awake", "bool"],
  ["type", wire.BodyType],
  ["owner", "uint"],
  ["mass", "float"],
  ["inertia", "float"],
  ["centerOfMass", wire.Vec2],
  ["submerged", "float"],
] };

export const JointState: Type = { kind: "table", fields: [
  ["id", "id"],
  ["force", "float"],
  ["torque", "float"],
  ["linearSeparation", "float"],
  ["angularSeparation", "float"],
  ["impulse", wire.Vec2],
] };

export const BeltArc: Type = { kind: "table", fields: [
  ["part", "id"],
  ["center", wire.Point],
  ["radius", "float"],
  ["clockwise", "bool"],
  ["arrive", wire.Point],
  ["depart", wire.Point],
] };

export const QueryFilter: Type = { kind: "table", fields: [
  ["mask", "uint", 0xFFFFFFFF],
  ["sensors", "bool"],
  ["ignoreBody", "id"],
  ["oneWay", "bool", true],
] };

export const Cell: Type = { kind: "table", fields: [
  ["x", "uint"],
  ["y", "uint"],
] };

export const TileState: Type = { kind: "table", fields: [
  ["cell", Cell],
  ["tile", "uint"],
  ["center", wire.Point],
] };

export const ShapeRef: Type = { kind: "table", fields: [
  ["body", "id"],
  ["shape", "uint"],
  ["cell", Cell, null],
] };

export const CastHit: Type = { kind: "table", fields: [
  ["body", "id"],
  ["shape", "uint"],
  ["fraction", "float"],
  ["point", wire.Point],
  ["normal", wire.Vec2],
  ["cell", Cell, null],
] };

export const SlideOptions: Type = { kind: "table", fields: [
  ["velocity", wire.Vec2],
  ["skin", "float", 0.005],
  ["maxPasses", "uint", 8],
] };

export const SlideTouch: Type = { kind: "table", fields: [
  ["body", "id"],
  ["shape", "uint"],
  ["point", wire.Point],
  ["normal", wire.Vec2],
  ["atEnd", "bool"],
] };

export const Slide: Type = { kind: "table", fields: [
  ["position", wire.Point],
  ["velocity", wire.Vec2],
  ["touches", { kind: "list", item: SlideTouch }],
  ["passes", "uint"],
  ["stuck", "bool"],
] };

export const BodyContact: Type = { kind: "table", fields: [
  ["other", "id"],
  ["shape", "uint"],
  ["otherShape", "uint"],
  ["sensor", "bool"],
  ["normal", wire.Vec2],
  ["point", wire.Point],
  ["separation", "float"],
  ["impulse", "float"],
  ["cell", Cell, null],
] };

export const CharacterState: Type = { kind: "table", fields: [
  ["grounded", "bool"],
  ["seated", "bool"],
  ["ground", "id"],
  ["groundShape", "uint"],
  ["normal", wire.Vec2],
  ["foot", wire.Vec2],
  ["groundVelocity", wire.Vec2],
  ["move", "float"],
  ["airTicks", "uint"],
] };

export const PlayerState: Type = { kind: "table", fields: [
  ["id", "uint"],
  ["name", "string"],
  ["team", "uint"],
  ["role", wire.Role, "player"],
  ["present", "bool"],
  ["controls", { kind: "list", item: "float" }],
  ["buttons", "uint"],
  ["pressed", "uint"],
  ["aim", wire.Point],
  ["inputData", "bytes"],
] };

export const Prediction: Type = { kind: "table", fields: [
  ["rollbackTicks", "uint", 8],
  ["minInputDelayTicks", "uint"],
  ["maxInputDelayTicks", "uint", 4],
  ["maxTicks", "uint", 60],
  ["smoothingTicks", "float", 4],
  ["snapMeters", "float", 3],
  ["roomRules", "bool", true],
] };

export const Start: Type = { kind: "table", fields: [
  ["hello", wire.Hello],
  ["predicts", "bool"],
  ["prediction", Prediction],
  ["finishInputOnPoll", "bool"],
  ["reconnectForMicros", "long"],
  ["connectTimeoutMicros", "long"],
  ["corrupt", "string"],
  ["hasRules", "bool"],
] };

export const Datagram: Type = { kind: "table", fields: [
  ["bytes", "bytes"],
] };

export const Exchange: Type = { kind: "table", fields: [
  ["opened", "bool"],
  ["received", "bytes"],
  ["closed", "string"],
  ["nowMicros", "long"],
  ["datagrams", { kind: "list", item: Datagram }],
  ["laneUp", "bool"],
] };

export const Send: Type = { kind: "table", fields: [
  ["operations", { kind: "list", item: wire.Operation }],
  ["tick", "ulong", null],
] };

export const SetTicket: Type = { kind: "table", fields: [
  ["ticket", "string"],
] };

export const SetButton: Type = { kind: "table", fields: [
  ["button", "uint"],
  ["down", "bool"],
] };

export const Action: Type = { kind: "enum", names: [
  "new_id",
  "close",
  "poses",
] };

export const Act: Type = { kind: "table", fields: [
  ["action", Action],
] };

export const Topic: Type = { kind: "enum", names: [
  "checkpoint",
  "settings",
  "game",
  "body",
  "bodies",
  "joint",
  "joints",
  "belt_path",
  "blueprint",
  "cast_ray",
  "cast_shape",
  "overlap_point",
  "overlap_shape",
  "players",
  "game_data",
  "contacts_of",
  "joints_of",
  "bodies_tagged",
  "value",
  "body_def",
  "joint_def",
  "character",
  "tile_map",
  "tile_at",
  "tile_kind",
  "slide_shape",
] };

export const Query: Type = { kind: "table", fields: [
  ["topic", Topic],
  ["predicted", "bool"],
  ["subject", "ref"],
  ["position", wire.Point],
  ["angle", "double"],
  ["translation", wire.Vec2],
  ["shape", wire.ShapeDef],
  ["filter", QueryFilter],
  ["id", "id"],
  ["tag", "string"],
  ["key", "string"],
  ["cell", Cell, null],
  ["tile", "uint"],
  ["sliding", SlideOptions],
] };

export const Move: Type = { kind: "enum", names: [
  "look",
  "issue",
  "new_id",
  "random",
  "fail",
] };

export const Play: Type = { kind: "table", fields: [
  ["move", Move],
  ["operations", { kind: "list", item: wire.Operation }],
  ["owner", "uint"],
  ["failure", "string"],
] };

export const Call: Type = { kind: "union", key: "kind", members: [
  ["start", Start],
  ["exchange", Exchange],
  ["send", Send],
  ["set_control", wire.SetControl],
  ["input_done", wire.InputDone],
  ["set_ticket", SetTicket],
  ["act", Act],
  ["query", Query],
  ["set_button", SetButton],
  ["set_input", wire.SetInput],
  ["play", Play],
] };

export const Connected: Type = { kind: "table", fields: [
  ["player", "uint"],
  ["resumed", "bool"],
] };

export const Disconnected: Type = { kind: "table", fields: [
  ["reason", wire.CloseReason, null],
  ["code", wire.ErrorCode, "io"],
  ["message", "string"],
  ["retrying", "bool"],
  ["address", "string"],
  ["result", "string"],
] };

export const Loaded: Type = { kind: "table", fields: [
  ["tick", "ulong"],
  ["cause", wire.SnapshotCause],
] };

export const CommandReply: Type = { kind: "table", fields: [
  ["command", "ulong"],
  ["tick", "ulong"],
  ["outcome", wire.Outcome],
  ["revised", "bool"],
] };

export const Certainty: Type = { kind: "enum", names: [
  "predicted",
  "confirmed",
  "cancelled",
] };

export const EventNotice: Type = { kind: "table", fields: [
  ["tick", "ulong"],
  ["event", wire.Event],
  ["certainty", Certainty, "confirmed"],
  ["prediction", "ulong"],
] };

export const MessageNotice: Type = { kind: "table", fields: [
  ["tick", "ulong"],
  ["message", wire.GameMessage],
] };

export const ChangeNotice: Type = { kind: "table", fields: [
  ["tick", "ulong"],
  ["type", wire.EntityType],
  ["id", "id"],
  ["removed", "bool"],
  ["name", "string"],
  ["tag", "string"],
] };

export const Notice: Type = { kind: "union", key: "kind", members: [
  ["connected", Connected],
  ["disconnected", Disconnected],
  ["loaded", Loaded],
  ["command_reply", CommandReply],
  ["event_notice", EventNotice],
  ["message_notice", MessageNotice],
  ["change_notice", ChangeNotice],
  ["desync", wire.Desync],
] };

export const Phase: Type = { kind: "enum", names: [
  "connecting",
  "loading",
  "catching_up",
  "live",
  "closed",
] };

export const ClientStatus: Type = { kind: "table", fields: [
  ["phase", Phase],
  ["progress", "double"],
  ["player", "uint"],
  ["role", wire.Role],
  ["tickRate", "uint"],
  ["pacing", wire.Pacing],
  ["roomState", wire.RoomState],
  ["roomMessage", "string"],
  ["tick", "ulong"],
  ["roomTick", "ulong"],
  ["durableTick", "ulong"],
  ["inputTick", "ulong"],
  ["inputDelayTicks", "uint"],
  ["roundTripMicros", "long"],
  ["queuedCommands", "uint"],
  ["queuedBytes", "uint"],
  ["receivedBytes", "ulong"],
  ["rollbacks", "ulong"],
  ["desyncs", "ulong"],
  ["rulesError", "string"],
  ["laneInUse", "bool"],
] };

export const Failure: Type = { kind: "table", fields: [
  ["code", wire.ErrorCode],
  ["message", "string"],
] };

export const Exchanged: Type = { kind: "table", fields: [
  ["send", "bytes"],
  ["close", "bool"],
  ["address", "string"],
  ["open", "bool"],
  ["busy", "bool"],
  ["notices", { kind: "list", item: Notice }],
  ["verified", { kind: "list", item: wire.Checkpoint }],
  ["status", ClientStatus],
  ["hasWorld", "bool"],
  ["hash", "hash"],
  ["definitions", wire.Definitions],
  ["datagrams", { kind: "list", item: Datagram }],
  ["laneOffer", wire.LaneOffer, null],
] };

export const Result: Type = { kind: "table", fields: [
  ["command", "ulong"],
  ["id", "id"],
  ["poses", { kind: "list", item: wire.BodyPose }],
  ["checkpoint", wire.Checkpoint],
  ["settings", wire.WorldSettings],
  ["game", wire.Definitions],
  ["bodies", { kind: "list", item: BodyState }],
  ["joints", { kind: "list", item: JointState }],
  ["arcs", { kind: "list", item: BeltArc }],
  ["blueprint", wire.Blueprint],
  ["hits", { kind: "list", item: CastHit }],
  ["shapes", { kind: "list", item: ShapeRef }],
  ["players", { kind: "list", item: PlayerState }],
  ["tag", "string"],
  ["data", { kind: "list", item: wire.Datum }],
  ["contacts", { kind: "list", item: BodyContact }],
  ["ids", { kind: "list", item: "id" }],
  ["value", "bytes"],
  ["tick", "ulong"],
  ["events", { kind: "list", item: wire.Event }],
  ["messages", { kind: "list", item: wire.GameMessage }],
  ["outcome", wire.Outcome],
  ["random", "double"],
  ["characters", { kind: "list", item: CharacterState }],
  ["buildRules", wire.BuildRules, null],
  ["tileMap", wire.TileMapDef, null],
  ["tile", TileState, null],
  ["tileKind", wire.TileKind],
  ["slide", Slide],
] };

export const Answer: Type = { kind: "union", key: "kind", members: [
  ["failure", Failure],
  ["exchanged", Exchanged],
  ["result", Result],
] };
