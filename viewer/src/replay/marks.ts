// The ticks worth stopping at.
import { theme } from "../draw/theme.js";
import { clamp } from "../model/geometry.js";
import type { Reel, Run } from "./api.js";
import { gapsOf } from "./spans.js";

export const gapColor = "#f5b84b";

export interface Lane {
  readonly name: string;
  readonly color: string;
  readonly runs: readonly Run[];
}

export interface Desync {
  readonly tick: number;
  readonly cause: string;
  /** The number of the bundle that tells more. */
  readonly bundle?: number;
}

export function desyncsOf(reel: Reel): Desync[] {
  if (reel.divergence) return [{ tick: reel.divergence.tick, cause: "first bad tick" }];
  return [
    ...reel.bundles.map((tick, index) => ({ tick, cause: "a replica desynced", bundle: index + 1 })),
    ...reel.resyncs.map(([tick]) => ({ tick, cause: "the world was replaced" })),
    ...(reel.audit?.mismatches ?? []).map((tick) => ({ tick, cause: "this build gets another hash" })),
  ].sort((a, b) => a.tick - b.tick);
}

const single = ({ tick }: { tick: number }): Run => [tick, tick];

export function lanesOf(reel: Reel): Lane[] {
  const rare = [
    { name: "taken out", color: theme.danger, runs: reel.disabled },
    { name: "errors", color: theme.danger, runs: reel.audit?.rules_errors.map(single) ?? [] },
    { name: "gaps", color: gapColor, runs: gapsOf(reel) },
  ];
  return [
    { name: "commands", color: theme.accent, runs: reel.commands },
    { name: "breaks", color: theme.danger, runs: reel.breaks },
    ...rare.filter(({ runs }) => runs.length > 0),
    { name: "desyncs", color: theme.replica, runs: desyncsOf(reel).map(single) },
  ];
}

/** The nearest marked tick that lies that way. With `startsOnly`, each run counts as its first tick. */
export function nextMark(
  lanes: readonly Lane[],
  tick: number,
  direction: number,
  startsOnly = false,
): number | undefined {
  const ahead = lanes
    .flatMap(({ runs }) => runs)
    .map(([first, last]) => direction * ((startsOnly ? first : clamp(tick + direction, first, last)) - tick))
    .filter((gap) => gap > 0);
  return ahead.length > 0 ? tick + direction * ahead.reduce((a, b) => Math.min(a, b)) : undefined;
}
