// Turns the mouse, a pen or fingers into clicks, drags, panning and zooming.
import type { Point } from "@pawl/client";
import { distance, mix } from "../model/geometry.js";
import type { Probe } from "../model/picking.js";
import type { Stage } from "./stage.js";

export interface Drag {
  move(to: Point): void;
  end(): void;
}

export interface Tool {
  click(probe: Probe, shift: boolean): void;
  /** Undefined when the pointer has left. */
  hover(probe: Probe | undefined): void;
  /** As the button goes down, while the thing is still under the pointer. It gives what to do if
   * that turns into a drag; with nothing, the drag pans. */
  press?(probe: Probe): (() => Drag | undefined) | undefined;
}

interface Press {
  readonly pixel: Point;
  readonly probe: Probe;
  readonly grab: (() => Drag | undefined) | undefined;
  moved: boolean;
  drag?: Drag | undefined;
}

/** A finger rolls a little as it taps. */
const clickPixels = matchMedia("(pointer: coarse)").matches ? 10 : 4;

export function watchPointer(stage: Stage, tool: () => Tool): void {
  const { canvas, camera } = stage;
  const fingers = new Map<number, Point>();
  let press: Press | undefined;

  const pixelOf = (event: MouseEvent): Point => {
    const { left, top } = canvas.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };
  const release = (): void => {
    press?.drag?.end();
    press = undefined;
    canvas.classList.remove("dragging");
  };
  const pinch = (other: Point, from: Point, to: Point): void => {
    const middle = camera.toWorld(mix(other, from, 0.5));
    stage.zoom(distance(other, to) / (distance(other, from) || 1));
    stage.pin(middle, mix(other, to, 0.5));
  };
  const drag = (held: Press, pixel: Point): void => {
    if (!held.moved) {
      if (distance(pixel, held.pixel) < clickPixels) return;
      held.moved = true;
      stage.mode = "manual";
      held.drag = held.grab?.();
      tool().hover(undefined);
      canvas.classList.add("dragging");
    }
    if (held.drag) held.drag.move(camera.toWorld(pixel));
    else stage.pin(held.probe.at, pixel);
  };

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button > 1) return;
    release();
    const pixel = pixelOf(event);
    fingers.set(event.pointerId, pixel);
    canvas.setPointerCapture(event.pointerId);
    if (fingers.size > 1) return;
    const probe = stage.probe(pixel);
    press = { pixel, probe, grab: event.button === 0 ? tool().press?.(probe) : undefined, moved: false };
  });
  canvas.addEventListener("pointermove", (event) => {
    const pixel = pixelOf(event);
    const before = fingers.get(event.pointerId);
    const other = [...fingers].find(([id]) => id !== event.pointerId)?.[1];
    if (before) fingers.set(event.pointerId, pixel);
    if (before && other) pinch(other, before, pixel);
    else if (press) drag(press, pixel);
    else tool().hover(stage.probe(pixel));
  });
  canvas.addEventListener("pointerup", (event) => {
    if (press && !press.moved && event.button === 0) tool().click(press.probe, event.shiftKey);
  });
  canvas.addEventListener("lostpointercapture", (event) => {
    fingers.delete(event.pointerId);
    release();
  });
  canvas.addEventListener("pointerleave", () => {
    tool().hover(undefined);
  });
  addEventListener("blur", release);
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      stage.zoom(wheelZoom(event), pixelOf(event));
    },
    { passive: false },
  );
}

/** A pinch on a touchpad comes as small steps of the wheel, with Ctrl. */
export function wheelZoom(event: WheelEvent): number {
  const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
  return Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.0018));
}
