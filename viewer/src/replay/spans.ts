// The ticks that a recording has, and those that it lacks.
import { clamp } from "../model/geometry.js";
import type { Reel, Run } from "./api.js";

export const countTicks = (runs: readonly Run[]): number =>
  runs.reduce((sum, [first, last]) => sum + last - first + 1, 0);

export function gapsOf({ spans }: Reel): Run[] {
  return spans
    .slice(1)
    .map(([next], index): Run => [(spans[index]?.[1] ?? next) + 1, next - 1])
    .filter(([first, last]) => first <= last);
}

/** From a gap it goes on in `direction`, or with 0 to the nearer side. */
export function nearestHeld(reel: Reel, wanted: number, direction = 0): number {
  const tick = clamp(Math.round(wanted), reel.first, reel.last);
  const gap = gapsOf(reel).find(([first, last]) => first <= tick && tick <= last);
  if (!gap) return tick;
  const [first, last] = gap;
  return (direction || tick - (first + last) / 2) > 0 ? last + 1 : first - 1;
}
