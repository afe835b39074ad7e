// The canvas's colours. Bodies are cool and quiet, which leaves green to red for loads alone.
import { clamp } from "../model/geometry.js";

export interface Look {
  readonly fill: string;
  readonly stroke: string;
  /** [the stroke] For shapes that have no fill to help them stand out. */
  readonly line?: string;
  /** [the fill] The fills of a map's materials, in turn. */
  readonly tints?: readonly string[];
  readonly dash?: readonly number[];
}

export const theme = {
  background: "#0e1219",
  gridMinor: "#141923",
  gridMajor: "#1b2230",
  hatching: "#39435a",
  text: "#e8ecf4",
  muted: "#8d99ae",
  plate: "#0b0e14e6",
  unbreakable: "#c3ccdc",
  belt: "#d9b382",
  selection: "#ffffff",
  accent: "#6cb6ff",
  danger: "#ff5d5d",
  replica: "#ff6ad5",
  good: "#3ddc97",
  dynamic: { fill: "#24466e", stroke: "#6cb6ff" },
  asleep: { fill: "#22324a", stroke: "#5f80ab" },
  kinematic: {
    fill: "#3a3168",
    stroke: "#a594f9",
    tints: ["#433979", "#5a3a73", "#34407f", "#584f8f", "#66406a", "#312a5c"],
  },
  static: {
    fill: "#212835",
    stroke: "#566179",
    line: "#8d99ae",
    tints: ["#2e384b", "#4a3d33", "#2f473f", "#473548", "#4b4a34", "#46505f"],
  },
  character: { fill: "#8a4a1c", stroke: "#ffab66" },
  disabled: { fill: "#1c1d20", stroke: "#85878c", dash: [4, 4] },
  takenOut: { fill: "#3a1c22", stroke: "#f0808a", dash: [4, 4] },
  oneWay: "#f0dc96",
  water: "#1e9bd7",
  flow: "#8fdcff",
  force: "#b5d98a",
  tag: "#c9d3e4",
  halo: "#0b0e1499",
} as const;

export const font = "Inter, system-ui, -apple-system, 'Segoe UI', Roboto, sans-serif";

const [idle, half, full] = [
  [61, 220, 151],
  [250, 215, 70],
  [255, 77, 77],
];

/** From green when idle to red at the break limit, and grey for a joint that has no limit. */
export function loadColor(strain: number | undefined): string {
  if (strain === undefined) return theme.unbreakable;
  const share = clamp(strain, 0, 1);
  const [from, to, along] = share < 0.5 ? [idle, half, 2 * share] : [half, full, 2 * share - 1];
  const channels = from.map((value, index) => Math.round(value + along * ((to[index] ?? 0) - value)));
  return `rgb(${channels.join(" ")})`;
}
