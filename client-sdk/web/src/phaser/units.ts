import { PawlError } from "../error.js";
import type { Point } from "../wire/types.gen.js";

/**
 * Pawl has metres, y up and anticlockwise angles. Phaser has pixels, y down and clockwise ones.
 * Their origins coincide, so velocities and other vectors convert as points do.
 */
export class Units {
  constructor(readonly pixelsPerMeter: number) {
    if (!Number.isFinite(pixelsPerMeter) || pixelsPerMeter <= 0) {
      throw new PawlError("out_of_range", "pixelsPerMeter must be a finite number above 0");
    }
  }

  // Each subtracts from zero, since negating would give -0.
  toPixels({ x, y }: Point): Point {
    return { x: x * this.pixelsPerMeter, y: 0 - y * this.pixelsPerMeter };
  }

  toMeters({ x, y }: Point): Point {
    return { x: x / this.pixelsPerMeter, y: 0 - y / this.pixelsPerMeter };
  }

  /** From a body's `angle` to a game object's `rotation`. Both are in radians. */
  toRotation(angle: number): number {
    return 0 - angle;
  }

  toAngle(rotation: number): number {
    return 0 - rotation;
  }
}
