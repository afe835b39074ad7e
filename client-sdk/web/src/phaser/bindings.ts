// Keeps game objects on the bodies that a client draws.
import type { Client } from "../client.js";
import { PawlError } from "../error.js";
import type { Scenery } from "../types.js";
import type { BodyDef } from "../wire/types.gen.js";
import { byName } from "../wire/values.js";
import type { Id, Ref } from "../wire/values.js";
import type { Units } from "./units.js";

/** What the plug-in needs of a game object. Sprites, images, shapes and containers all have it. */
export interface Follower {
  readonly x: number;
  readonly y: number;
  readonly isDestroyed?: boolean;
  setPosition(x: number, y: number): unknown;
  setRotation(radians: number): unknown;
  setVisible(visible: boolean): unknown;
  destroy(): void;
}

/** Makes the game object of a body, or none. It need not place it. */
export type Factory = (body: BodyDef) => Follower | undefined;

export type Source = Pick<Client, "poses" | "status" | "scenery" | "predicted">;

interface Drawn {
  body: BodyDef;
  /** The scenery's definition when `body` was read. The scenery replaces it at each change. */
  confirmed: BodyDef | undefined;
  factory?: Factory | undefined;
  object?: Follower | undefined;
}

const followerMethods = ["setPosition", "setRotation", "setVisible", "destroy"] as const;

function checkFollower(object: Follower | undefined, what: string): void {
  const missing = followerMethods.find((method) => typeof object?.[method] !== "function");
  if (missing) throw new PawlError("invalid", `${what} has no ${missing}; use a sprite, a shape or a container`);
}

/** The game may have destroyed it, as at the end of an explosion. */
const liveObjectOf = (drawn?: Drawn): Follower | undefined => (drawn?.object?.isDestroyed ? undefined : drawn?.object);

const looksOf = ({ name, tag, owner, shapes }: BodyDef): string => JSON.stringify([name, tag, owner, shapes]);

/** Poses lag the predicted world by up to a tick, so it may have lost a body that they still have. */
function definitionOf(source: Source, id: Id): BodyDef | undefined {
  try {
    return source.predicted?.bodyDef(id) ?? source.scenery.bodies.get(id);
  } catch (error) {
    if (error instanceof PawlError && error.code === "not_found") return source.scenery.bodies.get(id);
    throw error;
  }
}

export class Bindings {
  readonly factories = new Map<string, Factory>();
  /** The game's own objects, each with the name or id of its body. */
  readonly bound = new Map<Follower, { body: Ref; hasBody: boolean }>();
  readonly #drawn = new Map<Id, Drawn>();
  #scenery: Scenery | undefined;

  constructor(private readonly tell: (what: "spawn" | "despawn", object: Follower, body: BodyDef) => void) {}

  bind(body: Ref, object: Follower): void {
    checkFollower(object, "the second argument of bind");
    this.bound.set(object, { body, hasBody: false });
    object.setVisible(false);
  }

  objectOf(id: Id): Follower | undefined {
    return liveObjectOf(this.#drawn.get(id));
  }

  update(source: Source, units: Units): void {
    const poses = source.poses();
    // The last picture stays up while the client reconnects or loads.
    if (source.status.phase !== "live") return;
    const { scenery } = source;
    const isReloaded = scenery !== this.#scenery;
    this.#scenery = scenery;
    if (isReloaded) this.#despawnAll();
    // Any factory or listener may disconnect.
    const hasLeft = (): boolean => this.#scenery !== scenery;

    const present = new Set(poses.map((pose) => pose.id));
    for (const id of this.#drawn.keys()) if (!present.has(id)) this.#forget(id);

    const places = new Map<Ref, (object: Follower) => void>();
    for (const { id, position, angle } of poses) {
      const drawn = hasLeft() ? undefined : this.#track(source, id);
      if (!drawn || hasLeft()) continue;
      const place = (object: Follower): void => {
        const { x, y } = units.toPixels(position);
        object.setPosition(x, y);
        object.setRotation(units.toRotation(angle));
      };
      this.#follow(id, drawn, place);
      if (this.bound.size > 0) places.set(id, place).set(byName(drawn.body.name) || id, place);
    }
    if (!hasLeft()) this.#placeBound(places);
  }

  /** There are no bodies any more: destroys the spawned objects, and hides the bound ones. */
  leave(): void {
    this.#scenery = undefined;
    this.#despawnAll();
    this.#placeBound(new Map());
  }

  #placeBound(places: Map<Ref, (object: Follower) => void>): void {
    for (const [object, binding] of this.bound) {
      const place = places.get(binding.body);
      const hasBody = place !== undefined;
      // Only on a change, so that the game can still hide it.
      if (hasBody !== binding.hasBody) object.setVisible(hasBody);
      binding.hasBody = hasBody;
      place?.(object);
    }
  }

  #despawnAll(): void {
    for (const id of this.#drawn.keys()) this.#forget(id);
  }

  /** A predicted spawn has the id that the server will give it, so its object outlives the confirmation. */
  #track(source: Source, id: Id): Drawn | undefined {
    const confirmed = source.scenery.bodies.get(id);
    const known = this.#drawn.get(id);
    if (known && known.confirmed === confirmed) return known;
    const body = definitionOf(source, id);
    if (!body) return known;
    if (known && looksOf(known.body) === looksOf(body)) return Object.assign(known, { body, confirmed });
    this.#forget(id);
    const drawn = { body, confirmed };
    this.#drawn.set(id, drawn);
    return drawn;
  }

  #follow(id: Id, drawn: Drawn, place: (object: Follower) => void): void {
    const factory = this.factories.get(drawn.body.tag);
    const isNew = factory !== drawn.factory;
    if (isNew) {
      this.#despawn(drawn);
      drawn.factory = factory;
      const made = factory?.(drawn.body);
      if (made) checkFollower(made, `what the factory of "${drawn.body.tag}" made`);
      if (this.#drawn.has(id)) drawn.object = made;
      else made?.destroy();
    }
    const object = liveObjectOf(drawn);
    if (!object) return;
    place(object);
    if (isNew) this.tell("spawn", object, drawn.body);
  }

  #forget(id: Id): void {
    const drawn = this.#drawn.get(id);
    this.#drawn.delete(id);
    if (drawn) this.#despawn(drawn);
  }

  #despawn(drawn: Drawn): void {
    const object = liveObjectOf(drawn);
    drawn.object = undefined;
    if (!object) return;
    this.tell("despawn", object, drawn.body);
    object.destroy();
  }
}
