import { PawlError } from "../error.js";
import type { BodyDef, Point, ShapeDef } from "../wire/types.gen.js";

/** The points that its radius rounds. A world gives a box back as a polygon. */
function coreOf({ type, center, a, b, vertices }: ShapeDef): Point[] {
  if (type === "circle") return [center];
  return type === "capsule" || type === "segment" ? [a, b] : vertices;
}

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

  /** The box around a body's shapes before it turns, in pixels from its origin. `x` and `y` are its top left. */
  boundsOf({ shapes }: Pick<BodyDef, "shapes">): { x: number; y: number; width: number; height: number } {
    if (shapes.length === 0) return { x: 0, y: 0, width: 0, height: 0 };
    let [left, top, right, bottom] = [Infinity, -Infinity, -Infinity, Infinity];
    for (const shape of shapes) {
      for (const { x, y } of coreOf(shape)) {
        [left, right] = [Math.min(left, x - shape.radius), Math.max(right, x + shape.radius)];
        [bottom, top] = [Math.min(bottom, y - shape.radius), Math.max(top, y + shape.radius)];
      }
    }
    const scale = this.pixelsPerMeter;
    return { ...this.toPixels({ x: left, y: top }), width: (right - left) * scale, height: (top - bottom) * scale };
  }
}
