// The key to the drawing, made from the same colours and glyphs.
import type { JointType } from "@pawl/client";
import { loadColor, theme } from "../draw/theme.js";
import { element, html, render } from "./dom.js";
import { glyphIcon } from "./widgets.js";

const kinds: JointType[] = [
  "distance",
  "revolute",
  "prismatic",
  "weld",
  "wheel",
  "motor",
  "mouse",
  "filter",
  "gear",
  "pulley",
  "ratchet",
  "line",
];

function swatch(text: string, fill: string, stroke: string, borderStyle = "solid"): Node {
  const chip = html("i", { class: "swatch" });
  chip.style.background = fill;
  chip.style.borderColor = stroke;
  chip.style.borderStyle = borderStyle;
  return html("span", {}, chip, text);
}

export function showLegend(): void {
  const stops = Array.from({ length: 11 }, (_, step) => loadColor(step / 10));
  element("ramp").style.background = `linear-gradient(90deg, ${stops.join(", ")})`;
  const [rock, dirt] = theme.static.tints;
  render(
    "key",
    ...kinds.map((kind) => html("span", {}, glyphIcon(kind), kind)),
    html("span", {}, glyphIcon("drive"), "driven"),
    html("span", {}, glyphIcon("switch", theme.belt), "switch"),
    swatch("belt", theme.belt, theme.belt),
    ...(["dynamic", "asleep", "kinematic", "static", "character"] as const).map((kind) =>
      swatch(kind, theme[kind].fill, theme[kind].stroke),
    ),
    swatch(
      "tiles",
      `conic-gradient(${rock} 25%, ${dirt} 0 50%, ${rock} 0 75%, ${dirt} 0)`,
      theme.static.stroke,
    ),
    swatch("one-way", theme.static.fill, theme.oneWay, "solid none none"),
    swatch("sensor", "none", theme.static.line, "dashed"),
    swatch("water", `${theme.water}66`, theme.flow),
    swatch("force area", `${theme.force}22`, theme.force, "dashed"),
    swatch("disabled", theme.disabled.fill, theme.disabled.stroke, "dashed"),
    swatch("taken out", theme.takenOut.fill, theme.takenOut.stroke, "dashed"),
    swatch("no limit", theme.unbreakable, theme.unbreakable),
  );
}
