// The last few seconds of a load, against its break limit.
import type { Id, JointLoad } from "@pawl/client";
import { roundUp } from "../draw/grid.js";
import { prepare } from "../draw/pen.js";
import { font, loadColor, theme } from "../draw/theme.js";
import type { History, Sample } from "../model/history.js";
import { plotSeconds } from "../model/history.js";
import type { Entity, Picture } from "../model/picture.js";
import { digitsToTellApart, quantity } from "./format.js";

export interface Series {
  readonly title: string;
  /** It ends at a break, and not at the tick on show. */
  readonly broke?: boolean;
  readonly unit: string;
  readonly limit: number;
  readonly points: readonly (readonly [tick: number, value: number])[];
}

const units = { force: "N", torque: "N·m" } as const;

function pointsOf(history: History, read: (sample: Sample) => number | undefined): [number, number][] {
  return history.samples.flatMap((sample): [number, number][] => {
    const value = read(sample);
    return value === undefined ? [] : [[sample.tick, value]];
  });
}

function largestForce(loads: readonly JointLoad[], ids: ReadonlySet<Id>): number | undefined {
  const own = loads.filter((load) => ids.has(load.id));
  return own.length > 0 ? own.reduce((most, load) => Math.max(most, load.force), 0) : undefined;
}

/** A joint's force and torque; for a body, the largest force in its joints, and its speed. */
export function seriesOf(entity: Entity, picture: Picture, history: History): Series[] {
  const { id } = entity.def;
  if (entity.kind === "joint") {
    const { breakForce = Infinity, breakTorque = Infinity } = entity.def.settings;
    const broke = history.breakOf(id);
    const before = broke?.plot ?? history.loadsOf([id]).get(id) ?? [];
    const loads = broke
      ? [...before.filter(({ tick }) => tick < broke.tick), { ...broke.event, tick: broke.tick }]
      : before;
    const both = (["force", "torque"] as const).map((kind): Series => ({
      title: kind,
      broke: broke !== undefined,
      unit: units[kind],
      limit: kind === "force" ? breakForce : breakTorque,
      points: loads.map((load) => [load.tick, load[kind]]),
    }));
    const telling = both.filter(
      (each) => each.limit < Infinity || each.points.some(([, value]) => value > 0),
    );
    return telling.length > 0 ? telling : both.slice(0, 1);
  }
  if (entity.kind !== "body") return [];
  const joints = new Set(picture.jointsOf(id).map((joint) => joint.id));
  const load = pointsOf(history, ({ loads }) => largestForce(loads, joints));
  const speed = pointsOf(history, ({ bodies }) => {
    const velocity = bodies.find((body) => body.id === id)?.settings.velocity;
    return velocity && Math.hypot(velocity.x, velocity.y);
  });
  return [
    { title: "largest joint force", unit: units.force, limit: Infinity, points: load },
    {
      title: "speed",
      unit: "m/s",
      limit: Infinity,
      points: entity.def.settings.type === "static" ? [] : speed,
    },
  ].filter((each) => each.points.length > 0);
}

function drawSeries(
  context: CanvasRenderingContext2D,
  series: Series,
  width: number,
  tickRate: number,
): void {
  const [top, bottom] = [22, 78];
  const [last = 0, latest = 0] = series.points.at(-1) ?? [];
  const span = plotSeconds * tickRate;
  const points = series.points.filter(([tick]) => tick >= last - span);
  const peak = Math.max(...points.map(([, value]) => value), 1e-6);
  // A limit far above the load would flatten the curve.
  const showsLimit = series.limit < 8 * peak;
  const ceiling = showsLimit ? 1.05 * Math.max(series.limit, peak) : roundUp(peak);
  const xOf = (tick: number): number => width * (1 - (last - tick) / span);
  const yOf = (value: number): number => bottom - ((bottom - top) * value) / ceiling;
  const color = series.limit < Infinity ? loadColor(latest / series.limit) : theme.accent;

  context.fillStyle = theme.background;
  context.fillRect(0, top - 2, width, bottom - top + 3);
  context.fillStyle = theme.gridMajor;
  for (let second = 1; second < plotSeconds; second++) {
    context.fillRect(Math.round((width * second) / plotSeconds), top - 2, 1, bottom - top + 3);
  }
  context.beginPath();
  for (const [tick, value] of points) context.lineTo(xOf(tick), yOf(value));
  context.strokeStyle = context.fillStyle = color;
  context.lineWidth = 2;
  context.stroke();
  context.lineTo(width, bottom);
  context.lineTo(xOf(points[0]?.[0] ?? last), bottom);
  context.globalAlpha = 0.14;
  context.fill();
  context.globalAlpha = 1;

  const digits = digitsToTellApart(latest, series.limit);
  const period = series.broke ? `${plotSeconds} s up to the break` : `last ${plotSeconds} s`;
  context.font = `600 12px ${font}`;
  context.textAlign = "right";
  context.fillText(quantity(latest, series.unit, digits), width, 13);
  context.font = `11px ${font}`;
  context.textAlign = "left";
  context.fillStyle = theme.muted;
  context.fillText(`${series.title}, ${period}`, 0, 13);
  const level = showsLimit ? series.limit : ceiling;
  if (showsLimit) {
    context.fillStyle = theme.danger;
    for (let x = 0; x < width; x += 7) context.fillRect(x, Math.round(yOf(level)), 4, 1);
  }
  context.fillText(
    (showsLimit ? "breaks at " : "") + quantity(level, series.unit, digits),
    5,
    yOf(level) + (yOf(level) < bottom - 17 ? 13 : -5),
  );
}

const seriesPixels = 86;

export function drawPlot(canvas: HTMLCanvasElement, series: readonly Series[], tickRate: number): void {
  canvas.hidden = series.length === 0;
  canvas.style.height = `${series.length * seriesPixels}px`;
  if (canvas.hidden) return;
  const context = prepare(canvas);
  for (const each of series) {
    drawSeries(context, each, canvas.clientWidth, tickRate);
    context.translate(0, seriesPixels);
  }
}
