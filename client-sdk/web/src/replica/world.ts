import type {
  Blueprint,
  BodyDef,
  BuildRules,
  Datum,
  JointDef,
  Point,
  ShapeDef,
  TileKind,
  TileMapDef,
  Vec2,
  WorldSettings,
} from "../wire/types.gen.js";
import type { Hash, Id, Init, Ref } from "../wire/values.js";
import type { Engine } from "./engine.js";
import type {
  BeltArc,
  BodyContact,
  BodyState,
  CastHit,
  CharacterState,
  JointState,
  PlayerState,
  Query,
  QueryFilter,
  Result,
  ShapeRef,
  Slide,
  SlideOptions,
  TileState,
} from "./types.gen.js";

/**
 * Reads a replica's world as it is at each call. Asking for what does not exist throws PawlError.
 * Hits are ordered by fraction, then by body id and shape number.
 */
export interface World {
  readonly tick: number;
  readonly hash: Hash;
  settings(): WorldSettings;
  /** Undefined if players may build anything. */
  buildRules(): BuildRules | undefined;
  body(body: Ref): BodyState;
  bodies(): BodyState[];
  /** Undefined if the body is not a character. */
  character(body: Ref): CharacterState | undefined;
  joint(joint: Ref): JointState;
  joints(): JointState[];
  /** With names and shapes, as in `scenery`, which lacks what is only predicted. */
  bodyDef(body: Ref): BodyDef;
  jointDef(joint: Ref): JointDef;
  /** The route of the belt that a link is part of. */
  beltPath(link: Ref): BeltArc[];
  /** The assembly around a body, with that body at the origin. */
  blueprint(body: Ref): Blueprint;
  /** With their input. Those who have left are kept, until they are forgotten. */
  players(): PlayerState[];
  /** A value of the game state. A key that is not set has no bytes. */
  value(key: string): Uint8Array;
  /** Of a body or joint, or "". It also knows what the last tick removed. */
  tag(id: Id): string;
  /** The values on a body or joint, by key. */
  data(id: Id): Datum[];
  datum(id: Id, key: string): Datum | undefined;
  /** By the other body's id, then by shape numbers. */
  contactsOf(body: Ref): BodyContact[];
  /** These two are ordered by id. */
  jointsOf(body: Ref): Id[];
  bodiesTagged(tag: string): Id[];
  /** A body's map with no `tiles`, if it has one. `scenery` has those of the confirmed world. */
  tileMap(body: Ref): TileMapDef | undefined;
  /** These two are undefined outside the map. */
  tile(body: Ref, x: number, y: number): TileState | undefined;
  tileAt(body: Ref, point: Point): TileState | undefined;
  tileKind(body: Ref, tile: number): TileKind;
  castRay(from: Point, translation: Vec2, filter?: Init<QueryFilter>): CastHit[];
  castShape(
    shape: Init<ShapeDef>,
    from: Point,
    angle: number,
    translation: Vec2,
    filter?: Init<QueryFilter>,
  ): CastHit[];
  /** Where a shape that is no chain gets to, if it slides along what it meets. */
  slideShape(
    shape: Init<ShapeDef>,
    from: Point,
    angle: number,
    translation: Vec2,
    filter?: Init<QueryFilter>,
    options?: Init<SlideOptions>,
  ): Slide;
  overlapPoint(point: Point, filter?: Init<QueryFilter>): ShapeRef[];
  overlapShape(shape: Init<ShapeDef>, position: Point, angle: number, filter?: Init<QueryFilter>): ShapeRef[];
}

const pastEveryMap = 0xffffffff;
const placeInMap = (place: number): number => (place < 0 ? pastEveryMap : Math.min(place, pastEveryMap));

export function worldIn(engine: Pick<Engine, "ask">, predicted: boolean): World {
  const ask = (query: Init<Query>): Result => engine.ask({ kind: "query", predicted, ...query });
  return {
    get tick() {
      return ask({ topic: "checkpoint" }).checkpoint.tick;
    },
    get hash() {
      return ask({ topic: "checkpoint" }).checkpoint.hash;
    },
    settings: () => ask({ topic: "settings" }).settings,
    buildRules: () => ask({ topic: "settings" }).buildRules,
    body: (subject) => ask({ topic: "body", subject }).bodies[0] as BodyState,
    bodies: () => ask({ topic: "bodies" }).bodies,
    character: (subject) => ask({ topic: "character", subject }).characters[0],
    joint: (subject) => ask({ topic: "joint", subject }).joints[0] as JointState,
    joints: () => ask({ topic: "joints" }).joints,
    bodyDef: (subject) => ask({ topic: "body_def", subject }).game.bodies[0] as BodyDef,
    jointDef: (subject) => ask({ topic: "joint_def", subject }).game.joints[0] as JointDef,
    beltPath: (subject) => ask({ topic: "belt_path", subject }).arcs,
    blueprint: (subject) => ask({ topic: "blueprint", subject }).blueprint,
    players: () => ask({ topic: "players" }).players,
    value: (key) => ask({ topic: "value", key }).value,
    tag: (id) => ask({ topic: "game_data", id }).tag,
    data: (id) => ask({ topic: "game_data", id }).data,
    datum: (id, key) => ask({ topic: "game_data", id }).data.find((each) => each.key === key),
    contactsOf: (subject) => ask({ topic: "contacts_of", subject }).contacts,
    jointsOf: (subject) => ask({ topic: "joints_of", subject }).ids,
    bodiesTagged: (tag) => ask({ topic: "bodies_tagged", tag }).ids,
    tileMap: (subject) => ask({ topic: "tile_map", subject }).tileMap,
    tile: (subject, x, y) => ask({ topic: "tile_at", subject, cell: { x: placeInMap(x), y: placeInMap(y) } }).tile,
    tileAt: (subject, position) => ask({ topic: "tile_at", subject, position }).tile,
    tileKind: (subject, tile) => ask({ topic: "tile_kind", subject, tile }).tileKind,
    castRay: (position, translation, filter) => ask({ topic: "cast_ray", position, translation, filter }).hits,
    castShape: (shape, position, angle, translation, filter) =>
      ask({ topic: "cast_shape", shape, position, angle, translation, filter }).hits,
    slideShape: (shape, position, angle, translation, filter, sliding) =>
      ask({ topic: "slide_shape", shape, position, angle, translation, filter, sliding }).slide,
    overlapPoint: (position, filter) => ask({ topic: "overlap_point", position, filter }).shapes,
    overlapShape: (shape, position, angle, filter) =>
      ask({ topic: "overlap_shape", shape, position, angle, filter }).shapes,
  };
}
