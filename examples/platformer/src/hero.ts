// A hero's looks. The plug-in places the container, and this moves the parts within it.
import Phaser from "phaser";
import type { Point } from "@pawl/client";
import { FONT, INK, METER, SPRITE_SCALE, colorOf, hueOf, sprite } from "./art.js";
import { HEALTH } from "./rules.js";

export interface HeroState {
  name: string;
  isMe: boolean;
  /** With y down. */
  aim: Point;
  /** In metres a second. */
  velocity: Point;
  grounded: boolean;
  health: number;
}

const { Clamp } = Phaser.Math;
const SOLE = 0.8;

export class Hero extends Phaser.GameObjects.Container {
  readonly #hue: number;
  readonly #feet = [0, 1].map(() => sprite(this.scene, "puff"));
  readonly #face = sprite(this.scene, "smile");
  readonly #pupils = sprite(this.scene, "pupils");
  readonly #hearts = Array.from({ length: HEALTH }, (_, at) => sprite(this.scene, "heart", (at - 2) * 0.27, -1.2));
  readonly #figure: Phaser.GameObjects.Container;
  readonly #blaster: Phaser.GameObjects.Image;
  readonly #arrow: Phaser.GameObjects.Image;
  readonly #label: Phaser.GameObjects.Text;
  #age = Math.random() * 3000;
  #squash = 0;
  #hurtMillis = 0;

  constructor(
    scene: Phaser.Scene,
    readonly player: number,
  ) {
    super(scene);
    this.#hue = hueOf(player);
    for (const foot of this.#feet) foot.setTexture(`foot${this.#hue}`);
    // Its origin is at the feet, so that a squash keeps them on the ground.
    const body = sprite(scene, `body${this.#hue}`, 0, -SOLE);
    this.#figure = scene.add.container(0, SOLE * METER, [body, ...this.#feet, this.#face, this.#pupils]);
    this.#blaster = sprite(scene, `blaster${this.#hue}`);
    this.#arrow = sprite(scene, `arrow${this.#hue}`);
    const style = { font: `700 21px ${FONT}`, color: colorOf(player), stroke: INK, strokeThickness: 5 };
    this.#label = scene.add.text(0, -1.33 * METER, "", style).setOrigin(0.5, 1);
    this.add([this.#figure, this.#blaster, ...this.#hearts, this.#label, this.#arrow]);
    scene.add.existing(this);
  }

  squash(landingSpeed: number): void {
    this.#squash = Math.min(landingSpeed * 0.035, 0.35);
  }

  wince(): void {
    this.#hurtMillis = 400;
    this.#squash = 0.2;
  }

  animate(delta: number, { name, isMe, aim, velocity, grounded, health }: HeroState): void {
    this.#age += delta;
    this.#hurtMillis -= delta;
    this.#squash *= Math.exp(-delta / 110);
    const angle = Math.atan2(aim.y, aim.x);
    const [lookX, lookY] = [Math.cos(angle), Math.sin(angle)];

    const stretch = (grounded ? 0.015 * Math.sin(this.#age / 260) : Math.abs(velocity.y) * 0.012) - this.#squash;
    this.#figure.setScale(1 - Clamp(stretch, -0.3, 0.15), 1 + Clamp(stretch, -0.3, 0.15));
    this.#figure.setRotation(Clamp(velocity.x * 0.02, -0.2, 0.2));
    const stride = grounded ? Math.min(Math.abs(velocity.x) / 4, 1) : 0;
    for (const [side, foot] of this.#feet.entries()) {
      const phase = (this.#age / 55) * Math.sign(velocity.x) + side * Math.PI;
      const x = (side - 0.5) * (0.42 - 0.2 * stride) + 0.2 * stride * Math.cos(phase);
      foot.setPosition(x * METER, (-0.08 + 0.14 * stride * Math.min(Math.sin(phase), 0)) * METER);
      foot.setFlipX(lookX < 0).setRotation(grounded ? 0 : (side - 0.5) * 1.2);
    }

    const isBlinking = this.#age % 3200 < 120;
    const mood = this.#hurtMillis > 0 ? "ouch" : isBlinking ? "blink" : grounded ? "smile" : "gasp";
    this.#face.setTexture(mood).setPosition(0.08 * lookX * METER, (0.04 * lookY - 1.1) * METER);
    this.#pupils.setVisible(mood === "smile" || mood === "gasp");
    this.#pupils.setPosition(this.#face.x + 0.045 * lookX * METER, this.#face.y + 0.05 * lookY * METER);
    this.#blaster
      .setPosition(0.5 * lookX * METER, (0.14 + 0.4 * lookY) * METER)
      .setRotation(angle)
      .setFlipY(lookX < 0);

    for (const [at, heart] of this.#hearts.entries()) heart.setTexture(at < health ? "heart" : "lostHeart");
    const { zoom, worldView } = this.scene.cameras.main;
    if (this.#label.style.resolution !== zoom) this.#label.setResolution(zoom);
    this.#label.setText(isMe ? `${name} (you)` : name);
    this.setDepth(isMe ? 3 : 2);

    // An arrow at the screen's edge points to a hero who is out of sight.
    const away = Clamp(this.x, worldView.left + 0.4 * METER, worldView.right - 0.4 * METER) - this.x;
    this.#arrow
      .setVisible(Math.abs(away) > 0.8 * METER)
      .setX(away)
      .setScale(1.3 * SPRITE_SCALE)
      .setFlipX(away > 0);
  }
}
