// Draws things of the world at a fixed size on the screen.
import type { Point } from "@pawl/client";
import type { Placement } from "../model/geometry.js";
import { clamp } from "../model/geometry.js";
import type { Badge, Figure, Line, LineStyle } from "../model/joint_figures.js";
import { Brush } from "./brush.js";
import type { Camera } from "./camera.js";
import { glyphs } from "./glyphs.js";
import { font, theme } from "./theme.js";

const lineStyles: Record<LineStyle, { width: number; dash: number[]; alpha: number }> = {
  rod: { width: 0.42, dash: [], alpha: 1 },
  rope: { width: 0.22, dash: [], alpha: 1 },
  dashed: { width: 0.2, dash: [5, 5], alpha: 0.85 },
  faint: { width: 0.1, dash: [], alpha: 0.3 },
};

const paths = new Map<string, Path2D>();

function pathOf(text: string): Path2D {
  const path = paths.get(text) ?? new Path2D(text);
  paths.set(text, path);
  return path;
}

export function contextOf(
  canvas: HTMLCanvasElement,
  settings?: CanvasRenderingContext2DSettings,
): CanvasRenderingContext2D {
  const context = canvas.getContext("2d", settings);
  if (!context) throw new Error("this browser cannot draw on a canvas");
  return context;
}

/** Sizes a canvas's pixels to its box and the screen, and gives a context in CSS pixels. */
export function prepare(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width) canvas.width = width;
  if (canvas.height !== height) canvas.height = height;
  const context = contextOf(canvas);
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  context.lineCap = context.lineJoin = "round";
  context.font = `11px ${font}`;
  return context;
}

export class Pen {
  /** Areas may be heaped without limit, and their marks may not. */
  marksLeft = 3000;
  private readonly plates: DOMRect[] = [];

  constructor(
    readonly context: CanvasRenderingContext2D,
    readonly camera: Camera,
  ) {}

  /** A badge's radius in metres. */
  get unit(): number {
    return this.camera.badgePixels / this.camera.scale;
  }

  /** Runs `draw` with metres in a body's frame as the coordinates. */
  inFrame({ position, angle }: Placement, draw: () => void): void {
    this.transformed(position, angle, this.camera.scale, -this.camera.scale, draw);
  }

  /** Lends a brush that paints in a body's frame. */
  paint(placement: Placement, use: (brush: Brush) => void): void {
    this.inFrame(placement, () => {
      use(new Brush(this.context, 1 / this.camera.scale));
    });
  }

  /** Strokes a path that is given in pixels about a point. */
  mark(path: Path2D, at: Point, angle: number, color: string): void {
    if (this.marksLeft-- <= 0) return;
    this.transformed(at, angle, 1, 1, () => {
      new Brush(this.context, 1).stroke(path, { color, width: 1.4 });
    });
  }

  stroke(points: readonly Point[], color: string, width: number, dash: number[] = []): void {
    const { context } = this;
    context.beginPath();
    for (const point of points) {
      const { x, y } = this.camera.toScreen(point);
      context.lineTo(x, y);
    }
    this.strokePath(color, width, dash);
  }

  ring(center: Point, pixels: number, color: string, width: number, dash: number[] = []): void {
    const { x, y } = this.camera.toScreen(center);
    this.context.beginPath();
    this.context.arc(x, y, pixels, 0, 2 * Math.PI);
    this.strokePath(color, width, dash);
  }

  faded(alpha: number, draw: () => void): void {
    const before = this.context.globalAlpha;
    this.context.globalAlpha = before * alpha;
    draw();
    this.context.globalAlpha = before;
  }

  line({ style, points }: Line, color: string): void {
    const { width, dash, alpha } = lineStyles[style];
    const pixels = Math.max(width * this.camera.badgePixels, 1);
    this.faded(alpha, () => {
      this.stroke(points, color, pixels, dash);
    });
  }

  badge({ glyph, at, angle = 0, mirrored = false, size: share = 1 }: Badge, color: string): void {
    const { context } = this;
    const { outline, strokes, solid } = glyphs[glyph];
    const size = share * this.camera.badgePixels;
    this.transformed(at, angle, mirrored ? -size : size, size, () => {
      // These only qualify a joint's own badge, and from afar would smother it.
      if (glyph === "ground" || glyph === "drive") context.globalAlpha *= clamp((size - 3) / 5, 0, 0.7);
      context.lineWidth = Math.max(0.22, 1.2 / size);
      context.strokeStyle = color;
      context.fillStyle = theme.plate;
      if (outline) context.fill(pathOf(outline));
      context.stroke(pathOf((outline ?? "") + (strokes ?? "")));
      context.fillStyle = color;
      if (solid) context.fill(pathOf(solid));
    });
  }

  figure({ lines, badges }: Figure, color: string): void {
    for (const line of lines) this.line(line, color);
    for (const badge of badges) this.badge(badge, color);
  }

  /** On a plate above a point, unless that is out of sight or would hide an earlier label. */
  label(at: Point, text: string, color: string): void {
    const { context, camera } = this;
    const { x, y } = camera.toScreen(at);
    if (x < 0 || y < 0 || x > camera.width || y > camera.height) return;
    context.font = `500 12px ${font}`;
    const width = Math.min(context.measureText(text).width, 320) + 14;
    const plate = new DOMRect(clamp(x - width / 2, 4, camera.width - width - 4), y - 42, width, 22);
    const hides = (other: DOMRect): boolean =>
      other.left < plate.right && plate.left < other.right && Math.abs(other.y - plate.y) < 24;
    if (this.plates.some(hides)) return;
    this.plates.push(plate);
    context.beginPath();
    context.roundRect(plate.x, plate.y, width, plate.height, 6);
    context.fillStyle = theme.plate;
    context.fill();
    this.faded(0.45, () => {
      this.strokePath(color, 1, []);
    });
    context.fillStyle = color;
    context.fillText(text, plate.x + 7, plate.y + 15, width - 14);
  }

  private strokePath(color: string, width: number, dash: number[]): void {
    const { context } = this;
    context.strokeStyle = color;
    context.lineWidth = width;
    context.setLineDash(dash);
    context.stroke();
    context.setLineDash([]);
  }

  private transformed(at: Point, angle: number, sx: number, sy: number, draw: () => void): void {
    const { context } = this;
    const { x, y } = this.camera.toScreen(at);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    context.save();
    context.transform(sx * cos, -sx * sin, sy * sin, sy * cos, x, y);
    draw();
    context.restore();
  }
}
