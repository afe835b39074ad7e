import Phaser from "phaser";
import type { Point } from "@pawl/client";
import { METER } from "./art.js";
import { ARENA_HALF_WIDTH } from "./rules.js";

/** What the shorter side of the screen shows. */
const MIN_VIEW_METERS = 11.25;
/** But a small screen shows less, to keep this many CSS pixels to the metre. */
const MIN_SCALE = 40;
const MAX_VIEW_WIDTH = 32;

export class FollowCamera {
  #center: Phaser.Math.Vector2 | undefined;

  constructor(private readonly scene: Phaser.Scene) {}

  follow(hero: Point | undefined, delta: number): void {
    const camera = this.scene.cameras.main;
    const fitting = Math.min(camera.width, camera.height) / MIN_VIEW_METERS;
    camera.setZoom(Math.max(fitting, MIN_SCALE * devicePixelRatio, camera.width / MAX_VIEW_WIDTH) / METER);
    const [width, height] = [camera.width / camera.zoom, camera.height / camera.zoom];

    // The ground stays put unless the hero climbs high. Thumbs need more room below it than a hint does.
    const groundShare = document.body.classList.contains("touch") ? 0.7 : 0.8;
    const restingY = (0.5 - groundShare) * height;
    const reach = (ARENA_HALF_WIDTH + 1.2) * METER - width / 2;
    const goal = new Phaser.Math.Vector2(
      Phaser.Math.Clamp(hero?.x ?? 0, -reach, reach),
      Math.min(restingY, (hero?.y ?? 0) + 0.25 * height),
    );
    if (hero) this.#center = this.#center?.lerp(goal, 1 - Math.exp(-delta / 160)) ?? goal;
    const { x, y } = this.#center ?? goal;
    camera.centerOn(x, y);
  }

  shake(): void {
    const camera = this.scene.cameras.main;
    if (!matchMedia("(prefers-reduced-motion)").matches) camera.shake(140, 0.005 / camera.zoom ** 2);
  }
}
