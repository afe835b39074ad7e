// The canvas and its camera. It draws only when asked to, and at most once a display frame.
import type { Id, Point } from "@pawl/client";
import { Camera } from "../draw/camera.js";
import { drawGrid, drawScaleBar } from "../draw/grid.js";
import { Pen, prepare } from "../draw/pen.js";
import { actionBox, framingBox } from "../model/framing.js";
import { add, clamp, middleOf, spanOf, subtract } from "../model/geometry.js";
import type { Probe } from "../model/picking.js";
import { placeOf } from "../model/picking.js";
import type { Picture } from "../model/picture.js";

/** A finger is blunter than a mouse. */
const reachPixels = matchMedia("(pointer: coarse)").matches ? 14 : 6;

export class Stage {
  readonly camera = new Camera();
  /** Until the user takes the camera, it keeps a machine that drives off in sight. */
  mode: "unframed" | "automatic" | "manual" | { readonly follow: Id } = "unframed";
  private pending = false;

  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly picture: () => Picture | undefined,
    private readonly paint: (pen: Pen, picture: Picture) => void,
  ) {
    new ResizeObserver(() => {
      if (this.mode === "automatic") this.mode = "unframed";
      this.redraw();
    }).observe(canvas);
    // A move to a screen of another density resizes nothing.
    addEventListener("resize", () => {
      this.redraw();
    });
  }

  probe(pixel: Point): Probe {
    const { camera } = this;
    return {
      at: camera.toWorld(pixel),
      unit: camera.badgePixels / camera.scale,
      reach: reachPixels / camera.scale,
    };
  }

  fit(): void {
    this.mode = "unframed";
    this.redraw();
  }

  zoom(factor: number, about?: Point): void {
    const following = typeof this.mode === "object";
    if (!following) this.mode = "manual";
    this.camera.zoom(factor, following ? undefined : about);
    this.redraw();
  }

  pin(point: Point, pixel: Point): void {
    this.mode = "manual";
    this.camera.pin(point, pixel);
    this.redraw();
  }

  redraw(): void {
    if (this.pending) return;
    this.pending = true;
    requestAnimationFrame(() => {
      this.pending = false;
      this.draw();
    });
  }

  /** For a new picture that looks like the one that is drawn. */
  keep(picture: Picture): void {
    if (!this.pending) this.publish(picture);
  }

  /** For scripts that drive the page: the centre, the pixels a metre, and the tick on show. */
  private publish({ tick }: Picture): void {
    const { center, scale } = this.camera;
    this.canvas.dataset["view"] = [center.x, center.y, scale, tick].join(" ");
  }

  private draw(): void {
    const { camera, canvas } = this;
    camera.width = Math.max(canvas.clientWidth, 1);
    camera.height = Math.max(canvas.clientHeight, 1);
    const picture = this.picture();
    if (picture) this.aim(picture);
    const pen = new Pen(prepare(canvas), camera);
    drawGrid(pen);
    drawScaleBar(pen);
    if (!picture) return;
    this.paint(pen, picture);
    this.publish(picture);
  }

  private aim(picture: Picture): void {
    const { camera, mode } = this;
    if (typeof mode === "object") {
      camera.center = placeOf(picture, mode.follow) ?? camera.center;
    } else if (mode === "unframed") {
      camera.fit(framingBox(picture));
      if (picture.scenery.bodies.size > 0) this.mode = "automatic";
    } else if (mode === "automatic") {
      const action = actionBox(picture);
      if (!action || spanOf(action) * camera.scale > 0.6 * Math.min(camera.width, 1.5 * camera.height))
        return;
      const { x, y } = subtract(middleOf(action), camera.center);
      const [freeX, freeY] = [(0.2 * camera.width) / camera.scale, (0.35 * camera.height) / camera.scale];
      const stray = { x: x - clamp(x, -freeX, freeX), y: y - clamp(y, -freeY, freeY) };
      camera.center = add(camera.center, stray);
    }
  }
}
