// The strip of ticks: drag to scrub, and turn the wheel or pinch to zoom.
import { roundUp } from "../draw/grid.js";
import { prepare } from "../draw/pen.js";
import { theme } from "../draw/theme.js";
import { clamp } from "../model/geometry.js";
import { whole } from "../ui/format.js";
import { wheelZoom } from "../ui/pointer.js";
import type { Lane } from "./marks.js";
import { gapColor } from "./marks.js";
import type { Player } from "./player.js";
import { gapsOf } from "./spans.js";

const margin = { left: 78, right: 16, top: 20, bottom: 3 };
const snapPixels = { mouse: 5, finger: 12 };
const minSpan = 20;

export class Timeline {
  lanes: readonly Lane[] = [];
  private start = 0;
  private span = 1;
  /** Until then it shows the whole recording, also as that grows. */
  private zoomed = false;
  private followed: number | undefined;
  private pending = false;
  /** Where each pointer that is down was last, along the strip. */
  private readonly pointers = new Map<number, number>();
  private pinched = false;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly player: Player,
  ) {
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, event.offsetX);
      this.pinched = this.pointers.size > 1;
      // A finger may be the first of a pinch.
      if (event.pointerType !== "touch") this.scrub(event);
    });
    canvas.addEventListener("pointermove", (event) => {
      this.drag(event);
    });
    canvas.addEventListener("pointerup", (event) => {
      if (event.pointerType === "touch" && !this.pinched) this.scrub(event);
    });
    canvas.addEventListener("lostpointercapture", (event) => this.pointers.delete(event.pointerId));
    canvas.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        this.zoom(wheelZoom(event), event.offsetX, event.offsetX);
      },
      { passive: false },
    );
    new ResizeObserver(() => {
      this.redraw();
    }).observe(canvas);
  }

  /** Takes in the player's tick and reel. A zoomed strip moves only for a new tick that is off it. */
  update(): void {
    const { canvas } = this;
    const { wanted, reel } = this.player;
    const moved =
      wanted !== this.followed && Math.abs(wanted - this.start - this.span / 2) > (this.span + 1) / 2;
    this.followed = wanted;
    this.look(
      moved ? clamp(this.start, wanted - this.span, wanted) : this.start,
      this.zoomed ? this.span : Infinity,
    );
    canvas.ariaValueMin = String(reel.first);
    canvas.ariaValueMax = String(reel.last);
    canvas.ariaValueNow = String(wanted);
    canvas.ariaBusy = String(this.player.busy);
    canvas.style.setProperty("--lanes", String(this.lanes.length));
  }

  private look(start: number, span: number): void {
    const { first, last } = this.player.reel;
    const all = Math.max(last - first, 1);
    this.zoomed = span < all;
    this.span = Math.min(span, all);
    this.start = Math.max(Math.min(start, last - this.span), first);
    this.redraw();
  }

  private redraw(): void {
    if (this.pending) return;
    this.pending = true;
    requestAnimationFrame(() => {
      this.pending = false;
      this.draw();
    });
  }

  private get lanePixels(): number {
    return (this.canvas.clientHeight - margin.top - margin.bottom) / this.lanes.length;
  }

  private get width(): number {
    return Math.max(this.canvas.clientWidth - margin.left - margin.right, 1);
  }

  private xOf(tick: number): number {
    return margin.left + (this.width * (tick - this.start)) / this.span;
  }

  private tickAt(x: number): number {
    return this.start + (this.span * (x - margin.left)) / this.width;
  }

  /** The pointer snaps to the marks of the lane that it is over. */
  private markAt({ offsetX, offsetY, pointerType }: PointerEvent): number | undefined {
    const runs = this.lanes[Math.floor((offsetY - margin.top) / this.lanePixels)]?.runs ?? [];
    const reach = pointerType === "touch" ? snapPixels.finger : snapPixels.mouse;
    const tick = this.tickAt(offsetX);
    return runs
      .map(([first, last]) => clamp(tick, first, last))
      .filter((mark) => Math.abs(this.xOf(mark) - offsetX) <= reach)
      .sort((a, b) => Math.abs(a - tick) - Math.abs(b - tick))[0];
  }

  /** Only a drag goes past an end of a zoomed strip, and so moves it. */
  private scrub(event: PointerEvent): void {
    const tick = this.markAt(event) ?? this.tickAt(event.offsetX);
    this.player.seek(event.type === "pointermove" ? tick : clamp(tick, this.start, this.start + this.span));
  }

  private drag(event: PointerEvent): void {
    const { pointerId, offsetX } = event;
    const before = this.pointers.get(pointerId);
    if (before === undefined || before === offsetX) return;
    this.pointers.set(pointerId, offsetX);
    const [, other] = [...this.pointers].find(([id]) => id !== pointerId) ?? [];
    if (!this.pinched) this.scrub(event);
    if (other === undefined) return;
    const apart = (x: number): number => Math.max(Math.abs(x - other), snapPixels.finger);
    this.zoom(apart(offsetX) / apart(before), (before + other) / 2, (offsetX + other) / 2);
  }

  /** The tick that was at `fromX` comes to be at `toX`. */
  private zoom(factor: number, fromX: number, toX: number): void {
    const span = Math.max(this.span / factor, minSpan);
    this.look(this.tickAt(fromX) - (span * (toX - margin.left)) / this.width, span);
  }

  private draw(): void {
    const context = prepare(this.canvas);
    const { reel, wanted } = this.player;
    const { lanePixels } = this;
    const [left, right] = [margin.left, margin.left + this.width];
    const bottom = margin.top + this.lanes.length * lanePixels;
    const step = Math.max(roundUp((this.span * 70) / this.width), 1);
    context.textAlign = "center";
    context.fillStyle = theme.muted;
    for (let tick = Math.ceil(this.start / step) * step; tick <= this.start + this.span; tick += step) {
      const text = whole(tick);
      context.fillText(
        text,
        Math.min(this.xOf(tick), right + margin.right - 2 - context.measureText(text).width / 2),
        11,
      );
      context.fillRect(Math.round(this.xOf(tick)), 14, 1, 4);
    }
    context.textAlign = "left";
    this.lanes.forEach(({ name, color, runs }, index) => {
      const top = margin.top + index * lanePixels;
      const recorded = clamp(this.xOf(reel.last_recorded), left, right);
      context.fillStyle = theme.gridMajor;
      context.fillRect(left, top + 1, recorded - left, lanePixels - 2);
      for (let x = recorded + 3; x < right - 2; x += 6) context.fillRect(x, top + 1, 3, lanePixels - 2);
      context.fillStyle = runs.length > 0 ? color : theme.muted;
      context.fillText(name, 10, top + lanePixels / 2 + 3.5);
      for (const [first, last] of runs) {
        const [from, to] = [Math.max(this.xOf(first), left), Math.min(this.xOf(last), right)];
        if (from <= to) context.fillRect(from - 1.5, top + 2, to - from + 3, lanePixels - 4);
      }
    });
    for (const [first, last] of gapsOf(reel)) {
      const [from, to] = [Math.max(this.xOf(first - 0.5), left), Math.min(this.xOf(last + 0.5), right)];
      context.fillStyle = `${gapColor}30`;
      if (from < to) context.fillRect(from, margin.top + 1, to - from, bottom - margin.top - 2);
    }
    const x = this.xOf(wanted);
    if (wanted < this.start - 0.5 || wanted > this.start + this.span + 0.5) return;
    context.fillStyle = theme.selection;
    context.fillRect(x - 0.5, 14, 1, bottom - 12);
    context.fill(new Path2D(`M${x - 5} 13h10l-5 7z`));
  }
}
