import type { Notice, Pose, Scenery } from "../types.js";
import type {
  BodyDef,
  Definitions,
  EntityType,
  Events,
  Join,
  JointDef,
  JointLoad,
  LinkDef,
  PartDef,
  Poses,
  Removed,
  ServerMessage,
} from "../wire/types.gen.js";
import type { Id } from "../wire/values.js";
import { PoseDecoder } from "./pose_decoder.js";
import { applyTiles, inheritTiles } from "./tiles.js";

const lists = { body: "bodies", joint: "joints", part: "parts", link: "links" } as const;
const kinds = Object.entries(lists) as [EntityType, (typeof lists)[EntityType]][];

class Contents implements Scenery {
  readonly bodies = new Map<Id, BodyDef>();
  readonly joints = new Map<Id, JointDef>();
  readonly parts = new Map<Id, PartDef>();
  readonly links = new Map<Id, LinkDef>();
  readonly players = new Map<number, Join>();
  readonly values = new Map<string, Uint8Array>();
  poses: Pose[] = [];
  posesTick = 0;
  jointLoads: JointLoad[] = [];
  frame: Poses | undefined;
}

/** Follows the messages of the viewer feed, from a connection or from anywhere else. */
export class SceneryBuilder {
  #shown = new Contents();
  /** The first set of definitions, which is shown only once it is whole. */
  #arriving: Contents | undefined = new Contents();
  #decoder = new PoseDecoder();

  get scenery(): Scenery {
    return this.#shown;
  }

  get loading(): boolean {
    return this.#arriving !== undefined;
  }

  /** The next definitions describe the whole world, as they do on a new connection. */
  restart(): void {
    this.#arriving = new Contents();
    this.#decoder = new PoseDecoder();
  }

  /** Passes over a message that is not of the viewer feed. Throws PawlError for bad poses. */
  receive(message: ServerMessage): Notice[] {
    switch (message.kind) {
      case "definitions":
        return this.#define(message);
      case "events":
        return this.#hear(message);
      case "removed":
        return this.#remove(message);
      case "poses":
        return this.#move(message);
      default:
        return [];
    }
  }

  #define(definitions: Definitions): Notice[] {
    const { tick } = definitions;
    const contents = this.#arriving ?? this.#shown;
    const notices: Notice[] = [];
    inheritTiles(contents.bodies, definitions);
    for (const [type, list] of kinds) {
      const known: Map<Id, unknown> = contents[list];
      for (const item of definitions[list]) {
        known.set(item.id, item);
        notices.push({ kind: "change", tick, change: { type, id: item.id, removed: false, name: "" } });
      }
    }
    for (const id of applyTiles(contents.bodies, definitions)) {
      notices.push({ kind: "change", tick, change: { type: "body", id, removed: false, name: "" } });
    }
    for (const player of definitions.players) contents.players.set(player.player, player);
    for (const { key, value } of definitions.values) {
      if (value.length > 0) contents.values.set(key, value);
      else contents.values.delete(key);
    }
    if (!this.#arriving) return notices;
    if (definitions.more) return [];
    this.#shown = this.#arriving;
    this.#arriving = undefined;
    return [{ kind: "loaded", tick, cause: "join" }];
  }

  #hear({ tick, events, messages }: Events): Notice[] {
    const notices = messages.map((message): Notice => ({ kind: "message", tick, message }));
    // A player who leaves and returns within a tick must stay listed, so its last event decides.
    const gone = new Set<number>();
    for (const event of events) {
      if (event.type === "player_leave") gone.add(event.player);
      if (event.type === "player_join") gone.delete(event.player);
      notices.push({ kind: "event", tick, event, certainty: "confirmed", prediction: 0 });
    }
    for (const player of gone) (this.#arriving ?? this.#shown).players.delete(player);
    return notices;
  }

  #remove({ tick, ids }: Removed): Notice[] {
    const notices: Notice[] = [];
    for (const [type, list] of kinds) {
      const known = (this.#arriving ?? this.#shown)[list];
      for (const id of ids) {
        const item = known.get(id);
        if (!item) continue;
        const tag = "tag" in item ? item.tag : "";
        known.delete(id);
        notices.push({ kind: "change", tick, change: { type, id, removed: true, name: item.name, ...(tag && { tag }) } });
      }
    }
    return notices;
  }

  #move(frame: Poses): Notice[] {
    const contents = this.#shown;
    contents.poses = frame.packed.length > 0 ? this.#decoder.decode(frame.packed) : frame.bodies;
    contents.posesTick = frame.tick;
    contents.jointLoads = frame.joints;
    contents.frame = frame;
    return [{ kind: "tick", tick: frame.tick, hash: frame.hash }];
  }
}
