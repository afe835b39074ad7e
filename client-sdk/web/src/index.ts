export { Client } from "./client.js";
export { PawlError } from "./error.js";
export { SceneryBuilder } from "./viewer/scenery.js";
export { decodeServerMessage, encodeClientMessage } from "./wire/frames.js";
export { byName } from "./wire/values.js";
export type { Hash, Id, Init, Ref } from "./wire/values.js";
export type {
  BeltArc,
  BodyContact,
  BodyState,
  CastHit,
  Cell,
  CharacterState,
  JointState,
  PlayerState,
  QueryFilter,
  ShapeRef,
  Slide,
  SlideOptions,
  SlideTouch,
  TileState,
} from "./replica/types.gen.js";
export type { Game, Rules } from "./replica/rules.js";
export type { World } from "./replica/world.js";
export * from "./types.js";
export * from "./wire/types.gen.js";
// The wire has a message of this name too.
export type { Status } from "./types.js";
