import type { Point } from "@pawl/client";
import type { Box, Placement } from "../model/geometry.js";
import { add, boxAround, clamp, cornersOf, middleOf, origin, subtract, toLocal } from "../model/geometry.js";

const minScale = 1e-3;
const maxScale = 1e5;

/** Maps the world to CSS pixels. It subtracts in doubles, so a far-off world stays sharp. */
export class Camera {
  center = origin;
  /** Pixels a metre. */
  scale = 40;
  width = 1;
  height = 1;

  /** A badge's radius in pixels: smaller from afar, so that a chain's joints do not merge. */
  get badgePixels(): number {
    return clamp(1.35 * this.scale ** 0.4, 2.5, 8);
  }

  get visible(): Box {
    return {
      lower: this.toWorld({ x: 0, y: this.height }),
      upper: this.toWorld({ x: this.width, y: 0 }),
    };
  }

  /** Around what is visible, in a body's frame. */
  visibleFrom(placement: Placement): Box {
    const { visible } = this;
    return boxAround(cornersOf(visible).map((corner) => toLocal(placement, corner))) ?? visible;
  }

  toScreen({ x, y }: Point): Point {
    return {
      x: this.width / 2 + (x - this.center.x) * this.scale,
      y: this.height / 2 - (y - this.center.y) * this.scale,
    };
  }

  toWorld({ x, y }: Point): Point {
    return {
      x: this.center.x + (x - this.width / 2) / this.scale,
      y: this.center.y - (y - this.height / 2) / this.scale,
    };
  }

  /** Moves so that a point of the world lies under a pixel. */
  pin(point: Point, pixel: Point): void {
    this.center = add(this.center, subtract(point, this.toWorld(pixel)));
  }

  zoom(factor: number, about: Point = { x: this.width / 2, y: this.height / 2 }): void {
    const point = this.toWorld(about);
    this.scale = clamp(this.scale * factor, minScale, maxScale);
    this.pin(point, about);
  }

  fit(box: Box): void {
    const size = subtract(box.upper, box.lower);
    const scale = Math.min((0.92 * this.width) / size.x, (0.78 * this.height) / size.y);
    this.center = middleOf(box);
    this.scale = clamp(scale, minScale, 2000);
  }
}
