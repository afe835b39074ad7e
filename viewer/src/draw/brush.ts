// Paints outlines, on a context whose coordinates are metres.
import type { Box } from "../model/geometry.js";
import type { Outline } from "./outline.js";
import { layers } from "./outline.js";
import type { Look } from "./theme.js";
import { theme } from "./theme.js";

export interface Highlight {
  readonly color: string;
  readonly width: number;
  readonly dash?: readonly number[];
}

/** Areas are painted after the matter of every body, so that water lies over what is in it. */
export type Pass = "matter" | "areas";

export class Brush {
  constructor(
    private readonly context: CanvasRenderingContext2D,
    /** In metres. */
    private readonly pixel: number,
  ) {}

  fill(path: Path2D | undefined, color: string, alpha = 1): void {
    if (!path) return;
    const { context } = this;
    const before = context.globalAlpha;
    context.globalAlpha = before * alpha;
    context.fillStyle = color;
    context.fill(path);
    context.globalAlpha = before;
  }

  stroke(path: Path2D | undefined, { color, width, dash = [] }: Highlight, alpha = 1): void {
    if (!path) return;
    const { context, pixel } = this;
    const before = context.globalAlpha;
    context.globalAlpha = before * alpha;
    context.strokeStyle = color;
    context.lineWidth = width * pixel;
    context.setLineDash(dash.map((pixels) => pixels * pixel));
    context.stroke(path);
    context.globalAlpha = before;
  }

  matter({ solid, ghost, sensor, thin, ledge, tops }: Outline, look: Look, width = 1.3): void {
    const edge = { color: look.stroke, width, dash: look.dash ?? [] };
    for (const [path, alpha] of [
      [ghost, 0.45],
      [ledge, 0.45],
      [solid, 0.85],
    ] as const) {
      this.fill(path, look.fill, alpha);
      this.stroke(path, edge, alpha + 0.15);
    }
    this.stroke(thin, { ...edge, color: look.line ?? look.stroke, width: 1.8 });
    this.stroke(tops, { color: theme.oneWay, width: 2.2 }, look.dash ? 0.3 : 1);
    this.fill(sensor, look.fill, 0.2);
    this.stroke(sensor, { color: look.line ?? look.stroke, width: 1, dash: [3, 4] });
  }

  /** From now on, nothing is painted on this path, which lies inside the box. */
  spare(path: Path2D, { lower, upper }: Box): void {
    const rest = new Path2D(path);
    rest.rect(lower.x, lower.y, upper.x - lower.x, upper.y - lower.y);
    this.context.clip(rest, "evenodd");
  }

  areas({ fluid, force }: Outline): void {
    this.fill(force, theme.force, 0.07);
    this.fill(fluid, theme.water, 0.3);
  }

  shore(path: Path2D | undefined): void {
    this.stroke(path, { color: theme.flow, width: 1.2 }, 0.6);
  }

  around(outline: Outline, look: Highlight): void {
    for (const layer of layers) {
      if (layer !== "tops") this.stroke(outline[layer], look);
    }
  }
}
