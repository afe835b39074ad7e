// The game's one scene. All that it does with Pawl is here.
import Phaser from "phaser";
import type { Event } from "@pawl/client";
import type { PawlPlugin } from "@pawl/client/phaser";
import { METER, hueOf, paintSprites, sprite } from "./art.js";
import { FollowCamera } from "./camera.js";
import { Hero } from "./hero.js";
import { showConnection, showScores } from "./hud.js";
import { drawBackdrop, drawSlab } from "./landscape.js";
import { Particles } from "./particles.js";
import { BUILD, FIRE, JUMP, RUN } from "./rules.js";
import { addTouchControls } from "./touch.js";

export class Arena extends Phaser.Scene {
  declare pawl: PawlPlugin;
  #particles!: Particles;
  #camera!: FollowCamera;
  #me: Hero | undefined;

  constructor(
    private readonly address: string,
    private readonly ticket: string,
  ) {
    super("arena");
  }

  create(): void {
    const { pawl } = this;
    paintSprites(this);
    drawBackdrop(this);
    this.#particles = new Particles(this);
    this.#camera = new FollowCamera(this);

    pawl.connect(this.address, {
      ticket: this.ticket,
      engine: "pawl.wasm",
      pixelsPerMeter: METER,
      aimFractionBits: 10,
      reconnectForMillis: 20_000,
    });
    showConnection(this, pawl);
    showScores(this, pawl);

    pawl.spawn("", (body) => drawSlab(this, body.id, pawl.units.boundsOf(body)));
    pawl.spawn("hero", ({ owner = 0 }) => new Hero(this, owner));
    pawl.spawn("block", ({ owner = 0 }) => sprite(this, `block${hueOf(owner)}`).setDepth(1));
    pawl.spawn("bullet", ({ owner = 0, settings: { velocity = { x: 1, y: 0 } } }) => {
      const { x, y } = pawl.units.toPixels(velocity);
      return this.add.container(0, 0, sprite(this, `bullet${hueOf(owner)}`).setRotation(Math.atan2(y, x))).setDepth(4);
    });

    pawl.input
      .mapControl(RUN, ["A", "LEFT"], ["D", "RIGHT"])
      .mapButton(JUMP, ["W", "UP", "SPACE"])
      .mapButton(FIRE, ["POINTER_LEFT", "F"])
      .mapButton(BUILD, ["POINTER_RIGHT", "E"])
      .aimAtPointer(() => this.#me);
    addTouchControls(this, pawl.input);

    pawl.events.on("effect", this.#play, this);
    pawl.events.on("despawn", (object, { tag, owner = 0 }) => {
      if (tag !== "") this.#particles.sparks(object, owner, tag === "bullet" ? 5 : 14);
    });
  }

  override update(_time: number, delta: number): void {
    const { client } = this.pawl;
    const world = client?.predicted;
    if (world) {
      const players = world.players();
      this.#me = undefined;
      for (const id of world.bodiesTagged("hero")) {
        const hero = this.pawl.objectOf(id);
        if (!(hero instanceof Hero)) continue;
        const player = players.find((each) => each.id === hero.player);
        const isMe = hero.player === client.status.player;
        if (isMe) this.#me = hero;
        hero.animate(delta, {
          isMe,
          name: player?.name ?? "",
          aim: this.pawl.units.toPixels(player?.aim ?? { x: 1, y: 0 }),
          velocity: world.body(id).velocity,
          grounded: world.character(id)?.grounded ?? false,
          health: world.datum(id, "health")?.integer ?? 0,
        });
      }
    }
    this.#camera.follow(this.#me, delta);
  }

  #play({ type, name, subject, player, point, speed, value }: Event): void {
    const object = this.pawl.objectOf(subject);
    const hero = object instanceof Hero ? object : undefined;
    if (type === "jump") {
      this.#particles.dust(this.pawl.units.toPixels(point), 6);
    } else if (type === "land" && speed > 2) {
      this.#particles.dust(this.pawl.units.toPixels(point), Math.min(speed, 16));
      hero?.squash(speed);
    } else if (type === "spawn" && object) {
      this.#particles.sparks(object, player, hero ? 20 : 3);
    } else if (type === "signal" && name === "hit" && hero) {
      const isKnockout = value === 0;
      hero.wince();
      this.#particles.sparks(hero, hero.player, isKnockout ? 50 : 16);
      this.#particles.shout(hero, isKnockout ? "K.O.!" : "−1", player);
      if (hero === this.#me) this.#camera.shake();
    }
  }
}
