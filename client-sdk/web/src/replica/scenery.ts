// A replica's confirmed world in the form that a viewer has, so that one piece of code draws both.
import type { Pose, Scenery } from "../types.js";
import { applyTiles, inheritTiles } from "../viewer/tiles.js";
import type {
  BodyDef,
  Definitions,
  EntityType,
  Join,
  JointDef,
  JointLoad,
  LinkDef,
  PartDef,
} from "../wire/types.gen.js";
import type { Id } from "../wire/values.js";
import type { Engine } from "./engine.js";
import type { Result, Topic } from "./types.gen.js";

/** It keeps the definitions, and asks the engine for the rest when it is wanted. */
export class ReplicaScenery implements Scenery {
  readonly bodies = new Map<Id, BodyDef>();
  readonly joints = new Map<Id, JointDef>();
  readonly parts = new Map<Id, PartDef>();
  readonly links = new Map<Id, LinkDef>();
  readonly frame = undefined;
  posesTick = 0;
  readonly #engine: Engine;
  /** The answers for `posesTick`. Undefined while there is no world. */
  #answers: Map<Topic, Result> | undefined;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  get players(): Map<number, Join> {
    return new Map(this.#ask("game")?.game.players.map((player) => [player.player, player]));
  }

  get values(): Map<string, Uint8Array> {
    return new Map(this.#ask("game")?.game.values.map(({ key, value }) => [key, value]));
  }

  get poses(): Pose[] {
    return this.#ask("bodies")?.bodies ?? [];
  }

  get jointLoads(): JointLoad[] {
    return this.#ask("joints")?.joints ?? [];
  }

  remove(type: EntityType, id: Id): void {
    ({ body: this.bodies, joint: this.joints, part: this.parts, link: this.links })[type].delete(id);
  }

  /** Undefined says that the replica has no world. */
  update(definitions: Definitions | undefined): void {
    if (definitions?.tick !== this.posesTick) this.#answers = undefined;
    if (!definitions) return;
    this.#answers ??= new Map();
    this.posesTick = definitions.tick;
    inheritTiles(this.bodies, definitions);
    for (const list of ["bodies", "joints", "parts", "links"] as const) {
      const known: Map<Id, unknown> = this[list];
      for (const item of definitions[list]) known.set(item.id, item);
    }
    applyTiles(this.bodies, definitions);
  }

  #ask(topic: Topic): Result | undefined {
    if (this.#answers?.has(topic) === false) this.#answers.set(topic, this.#engine.ask({ kind: "query", topic }));
    return this.#answers?.get(topic);
  }
}
