import type Phaser from "phaser";
import type { Point } from "@pawl/client";
import { FONT, HUES, INK, METER, SPRITE_SCALE, colorOf, hueOf } from "./art.js";

export class Particles {
  readonly #dust: Phaser.GameObjects.Particles.ParticleEmitter;
  readonly #sparks: Phaser.GameObjects.Particles.ParticleEmitter[];

  constructor(private readonly scene: Phaser.Scene) {
    const burst = { emitting: false, maxAliveParticles: 200, lifespan: { min: 300, max: 650 } };
    this.#dust = scene.add.particles(0, 0, "puff", {
      ...burst,
      speedX: { min: -130, max: 130 },
      speedY: { min: -55, max: -5 },
      scale: { start: SPRITE_SCALE * 0.8, end: 0 },
      alpha: 0.8,
    });
    this.#sparks = HUES.map((_, hue) =>
      scene.add.particles(0, 0, `spark${hue}`, {
        ...burst,
        speed: { min: 120, max: 460 },
        rotate: { min: 0, max: 90 },
        gravityY: 420,
        scale: { start: SPRITE_SCALE, end: 0 },
      }),
    );
    for (const emitter of [this.#dust, ...this.#sparks]) emitter.setDepth(5);
  }

  dust({ x, y }: Point, count: number): void {
    this.#dust.explode(Math.round(count), x, y);
  }

  sparks({ x, y }: Point, player: number, count: number): void {
    this.#sparks[hueOf(player)]?.explode(count, x, y);
  }

  /** A word that floats up, in a player's colour. */
  shout({ x, y }: Point, word: string, player: number): void {
    const { add, cameras, tweens } = this.scene;
    const style = { font: `900 36px ${FONT}`, color: colorOf(player), stroke: INK, strokeThickness: 7 };
    const text = add.text(x, y - 2 * METER, word, { ...style, resolution: cameras.main.zoom });
    tweens.add({
      targets: text.setOrigin(0.5).setDepth(6),
      y: { value: y - 2.9 * METER, ease: "Cubic.easeOut" },
      alpha: { value: 0, ease: "Expo.easeIn" },
      duration: 800,
      onComplete: () => {
        text.destroy();
      },
    });
  }
}
