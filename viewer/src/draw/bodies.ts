import type { BodyDef, ShapeDef } from "@pawl/client";
import type { Placement } from "../model/geometry.js";
import { add, angleOf, edgesOf, overlaps, spanOf, subtract } from "../model/geometry.js";
import type { Picture } from "../model/picture.js";
import { centerOf, isThin, localBox, pointsOf, worldBox } from "../model/shapes.js";
import { hatchChain } from "./hatching.js";
import type { Pen } from "./pen.js";
import { theme } from "./theme.js";

/** Solid shapes collide, ghosts meet nothing, and marks are the spokes that show a disc's turn. */
type Layer = "solid" | "ghost" | "sensor" | "thin" | "marks";
type Outline = Partial<Record<Layer, Path2D>>;

/** A smaller body is drawn as a dot, which is many times quicker. */
const speckPixels = 3;

const outlines = new WeakMap<BodyDef, Outline>();

function trace(shape: ShapeDef): Path2D {
  const path = new Path2D();
  const points = pointsOf(shape);
  if (shape.type === "circle") {
    path.arc(shape.center.x, shape.center.y, shape.radius, 0, 2 * Math.PI);
  } else if (shape.radius === 0 || isThin(shape)) {
    for (const { x, y } of points) path.lineTo(x, y);
  } else {
    for (const [[before, corner], [, after]] of edgesOf(edgesOf(points, true), true)) {
      const arrive = angleOf(subtract(corner, before)) - Math.PI / 2;
      const depart = angleOf(subtract(after, corner)) - Math.PI / 2;
      path.arc(corner.x, corner.y, shape.radius, arrive, depart);
    }
  }
  if (!isThin(shape) || shape.loop) path.closePath();
  return path;
}

function layerOf(body: BodyDef, shape: ShapeDef): Layer {
  if (shape.sensor) return "sensor";
  if (isThin(shape)) return "thin";
  return shape.mask === 0 || body.settings.enabled === false ? "ghost" : "solid";
}

function outlineOf(body: BodyDef): Outline {
  let outline = outlines.get(body);
  if (outline) return outline;
  outline = {};
  for (const shape of body.shapes) {
    (outline[layerOf(body, shape)] ??= new Path2D()).addPath(trace(shape));
    if (shape.type !== "circle" || body.settings.type === "static") continue;
    const rim = add(shape.center, { x: shape.radius, y: 0 });
    const marks = (outline.marks ??= new Path2D());
    marks.moveTo(shape.center.x, shape.center.y);
    marks.lineTo(rim.x, rim.y);
  }
  outlines.set(body, outline);
  return outline;
}

function drawBody(pen: Pen, picture: Picture, body: BodyDef): void {
  const { context } = pen;
  const type = body.settings.type ?? "dynamic";
  const asleep = type === "dynamic" && picture.poses.get(body.id)?.awake === false;
  const { fill, stroke } = theme[asleep ? "asleep" : type];
  const pixels = spanOf(localBox(body)) * pen.camera.scale;
  if (pixels < speckPixels && body.shapes.length > 0) {
    const { x, y } = pen.camera.toScreen(centerOf(body, picture.placement(body.id)));
    const side = Math.max(0.8 * pixels, 1);
    context.fillStyle = stroke;
    context.fillRect(x - side / 2, y - side / 2, side, side);
    return;
  }
  const { solid, ghost, sensor, thin, marks } = outlineOf(body);
  for (const shape of thin && type === "static" ? body.shapes : []) {
    if (shape.type === "chain" && !shape.twoSided) hatchChain(pen, picture.placement(body.id), shape);
  }
  const pixel = 1 / pen.camera.scale;
  pen.inFrame(picture.placement(body.id), () => {
    context.fillStyle = fill;
    context.strokeStyle = stroke;
    context.lineWidth = Math.min(1.3 * pixel, Math.max(spanOf(localBox(body)) / 8, pixel / 2));
    for (const [path, alpha] of [
      [ghost, 0.45],
      [solid, 0.85],
    ] as const) {
      if (!path) continue;
      pen.faded(alpha, () => {
        context.fill(path);
      });
      pen.faded(alpha + 0.15, () => {
        context.stroke(path);
      });
    }
    if (marks)
      pen.faded(0.45, () => {
        context.stroke(marks);
      });
    if (thin) {
      context.strokeStyle = type === "static" ? theme.muted : stroke;
      context.lineWidth = 1.8 * pixel;
      context.stroke(thin);
    }
    if (sensor) {
      pen.faded(0.2, () => {
        context.fill(sensor);
      });
      context.lineWidth = pixel;
      context.setLineDash([3 * pixel, 4 * pixel]);
      context.stroke(sensor);
    }
  });
}

export function visibleBodies(pen: Pen, picture: Picture): BodyDef[] {
  const { visible } = pen.camera;
  return [...picture.scenery.bodies.values()].filter((body) =>
    overlaps(visible, worldBox(body, picture.placement(body.id))),
  );
}

/** Terrain first, and then from large to small, so that nothing is hidden whole. */
export function drawBodies(pen: Pen, picture: Picture): void {
  const isTerrain = (body: BodyDef): number => Number(body.settings.type === "static");
  const bodies = visibleBodies(pen, picture).sort(
    (a, b) => isTerrain(b) - isTerrain(a) || spanOf(localBox(b)) - spanOf(localBox(a)),
  );
  for (const body of bodies) drawBody(pen, picture, body);
}

export interface Highlight {
  readonly color: string;
  readonly width: number;
  readonly dash?: number[];
}

export function outlineBody(pen: Pen, body: BodyDef, placement: Placement, look: Highlight): void {
  const { context } = pen;
  const { solid, ghost, sensor, thin } = outlineOf(body);
  pen.inFrame(placement, () => {
    context.strokeStyle = look.color;
    context.lineWidth = look.width / pen.camera.scale;
    context.setLineDash((look.dash ?? []).map((pixels) => pixels / pen.camera.scale));
    for (const path of [solid, ghost, sensor, thin]) {
      if (path) context.stroke(path);
    }
  });
}
