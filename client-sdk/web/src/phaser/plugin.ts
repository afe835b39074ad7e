// Ties a client to the life cycle of a Phaser scene.
import Phaser from "phaser";
import { Client } from "../client.js";
import { PawlError } from "../error.js";
import type { Notices, Options } from "../types.js";
import type { BodyDef, Event } from "../wire/types.gen.js";
import type { Id, Ref } from "../wire/values.js";
import { Bindings } from "./bindings.js";
import type { Factory, Follower } from "./bindings.js";
import { Effects } from "./effects.js";
import { PawlInput } from "./input.js";
import { Units } from "./units.js";

const defaultPixelsPerMeter = 50;
const forwarded = [
  "connected",
  "disconnected",
  "loaded",
  "tick",
  "event",
  "message",
  "change",
  "reply",
  "desync",
] as const;

/** A client's options. Here the defaults make a player with a predicting replica. */
export interface ConnectOptions extends Options {
  /** [50] */
  pixelsPerMeter?: number;
}

/** The client's notices come at once, even in a hidden tab. The last three here come within a frame. */
export type PawlEvents = { [Kind in (typeof forwarded)[number]]: [notice: Notices[Kind]] } & {
  /** The client has closed for good, and not at the game's wish. With no listener it goes to the console. */
  error: [error: PawlError];
  /** An event to show or play. It comes once, as early as it is known, and not again when it is confirmed. */
  effect: [event: Event];
  /** An object from a factory has been made and placed, or is about to be destroyed. */
  spawn: [object: Follower, body: BodyDef];
  despawn: [object: Follower, body: BodyDef];
};

type Listen = <Kind extends keyof PawlEvents>(
  kind: Kind,
  listener: (...values: PawlEvents[Kind]) => void,
  context?: unknown,
) => PawlEmitter;

/** A `Phaser.Events.EventEmitter`, with types. */
export interface PawlEmitter {
  on: Listen;
  once: Listen;
  /** With no listener, it removes all of that kind. */
  off: Listen & ((kind: keyof PawlEvents) => PawlEmitter);
}

/** A scene's shutdown disconnects it and drops all that was set up, so set it up in `create`. */
export class PawlPlugin extends Phaser.Plugins.ScenePlugin {
  readonly input: PawlInput;
  readonly #emitter = new Phaser.Events.EventEmitter();
  readonly #bindings = new Bindings((what, object, body) => this.#emitter.emit(what, object, body));
  #effects = new Effects();
  #units = new Units(defaultPixelsPerMeter);
  #client: Client | undefined;
  #stopListening: (() => void)[] = [];

  constructor(scene: Phaser.Scene, manager: Phaser.Plugins.PluginManager, key: string) {
    super(scene, manager, key);
    this.input = new PawlInput(scene, this);
  }

  get events(): PawlEmitter {
    return this.#emitter;
  }

  get units(): Units {
    return this.#units;
  }

  /** From `connect` until `disconnect`. It has the status, the worlds and `submit`. */
  get client(): Client | undefined {
    return this.#client;
  }

  /** Replaces any earlier connection. It throws PawlError for a bad address or option. */
  connect(address: string | URL, options: ConnectOptions = {}): Client {
    const { pixelsPerMeter = defaultPixelsPerMeter, feed = "replica", role = "player", ...others } = options;
    const units = new Units(pixelsPerMeter);
    const prediction = feed === "replica" ? {} : undefined;
    const client = new Client(address, { feed, role, prediction, ...others });
    this.disconnect();
    this.#units = units;
    this.#client = client;
    this.#stopListening = [
      ...forwarded.map((kind) => client.on(kind, (notice) => this.#emitter.emit(kind, notice))),
      client.on("event", (notice) => {
        this.#effects.hear(notice, performance.now());
      }),
      client.on("disconnected", ({ retrying, reason, code, message }) => {
        if (retrying || reason === "leaving") return;
        const error = new PawlError(code === "none" ? "io" : code, message);
        if (!this.#emitter.emit("error", error)) console.error(error);
      }),
    ];
    return client;
  }

  /** Leaves the room, destroys the objects that factories made, and hides the bound ones. */
  disconnect(): void {
    for (const stop of this.#stopListening.splice(0)) stop();
    this.#client?.close();
    this.#client = undefined;
    this.#effects = new Effects();
    this.#bindings.leave();
  }

  /** Each body with this tag gets an object from the factory, for as long as it exists. "" is for those with none. */
  spawn(tag: string, factory: Factory): this {
    if (typeof factory !== "function") {
      throw new PawlError("invalid", "spawn needs a tag, and a function that makes a game object");
    }
    this.#bindings.factories.set(tag, factory);
    return this;
  }

  /** An object of your own follows the body with this name or id, and is hidden while there is none. */
  bind(body: Ref, object: Follower): this {
    this.#bindings.bind(body, object);
    if (object instanceof Phaser.GameObjects.GameObject) object.once("destroy", () => this.unbind(object));
    return this;
  }

  unbind(object: Follower): this {
    this.#bindings.bound.delete(object);
    return this;
  }

  /** What a factory made for this body. */
  objectOf(body: Id): Follower | undefined {
    return this.#bindings.objectOf(body);
  }

  /** @internal */
  override boot(): void {
    const { events } = this.systems as Phaser.Scenes.Systems;
    events.on("start", this.#start).on("preupdate", this.#update).on("shutdown", this.#shutDown);
    events.on("pause", this.#release).on("sleep", this.#release).once("destroy", this.destroy.bind(this));
    this.game.events.on("blur", this.#release).on("hidden", this.#release);
    // A plug-in that the scene's loader installs has missed the start.
    if (this.scene?.sys.settings.status !== Phaser.Scenes.INIT) this.#start();
  }

  /** @internal */
  override destroy(): void {
    this.#shutDown();
    this.game.events.off("blur", this.#release).off("hidden", this.#release);
    super.destroy();
  }

  readonly #start = (): void => {
    this.input.listen();
  };

  /** Before the scene's `update`, which thus sees this frame's places. */
  readonly #update = (): void => {
    if (!this.#client) return;
    this.input.send();
    this.#bindings.update(this.#client, this.#units);
    for (const event of this.#effects.take(performance.now())) this.#emitter.emit("effect", event);
  };

  /** The page will not hear of a key that goes up elsewhere. */
  readonly #release = (): void => {
    this.input.release();
  };

  readonly #shutDown = (): void => {
    this.#emitter.removeAllListeners();
    this.disconnect();
    this.#bindings.factories.clear();
    this.#bindings.bound.clear();
    this.input.reset();
  };
}

/** For a game's `plugins.scene` list. Each scene then has the plug-in as `this.pawl`. */
export const pawlPlugin = { key: "pawl", plugin: PawlPlugin, mapping: "pawl" };
