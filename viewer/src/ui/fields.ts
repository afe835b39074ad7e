// The fields of what is selected, under the names that scenes and commands use.
import type {
  BodyDef,
  Cell,
  Datum,
  Id,
  JointDef,
  JointSettings,
  LinkDef,
  PartDef,
  Point,
  ShapeDef,
  TileKind,
  TileMapDef,
} from "@pawl/client";
import type { Break, History } from "../model/history.js";
import type { Entity, Picture } from "../model/picture.js";
import { kindAt } from "../model/tiles.js";
import { isCharacter } from "../model/traits.js";
import { breakFields } from "./breaks.js";
import type { Child } from "./dom.js";
import { html } from "./dom.js";
import { counted, decimal, quantity, whole } from "./format.js";
import { ownerName } from "./players.js";
import type { Field } from "./widgets.js";
import { aside, userText } from "./widgets.js";

const maxSpecialShapes = 4;
const maxTileKinds = 12;

const units: Record<string, string> = {
  position: "m",
  angle: "rad",
  velocity: "m/s",
  spin: "rad/s",
  mass: "kg",
  inertia: "kg·m²",
  center_of_mass: "m",
  radius: "m",
  max_drift: "m",
  length: "m",
  min_length: "m",
  max_length: "m",
  total_length: "m",
  break_force: "N",
  max_force: "N",
  break_torque: "N·m",
  max_torque: "N·m",
  reference_angle: "rad",
  spring_hertz: "Hz",
  anchor_a: "m",
  anchor_b: "m",
  target: "m",
  tile_size: "m",
  flow: "m/s",
  wind: "m/s",
  speed: "m/s",
  jump_speed: "m/s",
  swim_speed: "m/s",
  step_height: "m",
  max_slope: "rad",
  coyote_time: "s",
  jump_buffer: "s",
};

/** Settings that mean nothing while their switch is off. */
const groups: [keyof JointSettings, RegExp][] = [
  ["enableMotor", /^(motorSpeed|maxMotorEffort)$/],
  ["enableLimit", /^(lower|upper)$/],
  ["enableSpring", /^spring/],
  ["constraintHertz", /^constraintDampingRatio$/],
];

function valueText(value: unknown): string {
  if (typeof value === "number") return decimal(value);
  if (typeof value !== "object" || value === null) return String(value);
  const { x, y } = value as Point;
  // What is left of a zero after rounding would only distract.
  return [x, y].map((each) => decimal(Math.abs(each) < 1e-5 * Math.hypot(x, y) ? 0 : each)).join(", ");
}

function fieldsOf(values: object, prefix = ""): Field[] {
  return Object.entries(values).flatMap(([key, value]): Field[] => {
    if (value === undefined) return [];
    const name = key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    const unit = units[name];
    return [[prefix + name, html("span", {}, valueText(value), unit && html("small", {}, ` ${unit}`))]];
  });
}

function reference(picture: Picture, id: Id): Node {
  if (!id) return aside("the fixed world");
  return html("button", { class: "link", "data-select": id }, userText(picture.label(id)));
}

function specialShapeFields(shapes: readonly ShapeDef[]): Field[] {
  const special = [...shapes.entries()].filter(
    ([, { oneWay, fluid, forceArea }]) => fluid ?? forceArea ?? oneWay,
  );
  const fields = special.slice(0, maxSpecialShapes).flatMap(([index, { oneWay, fluid, forceArea }]) => {
    const prefix = shapes.length > 1 ? `shapes[${index}].` : "";
    return [
      ...fieldsOf(oneWay ? { oneWay } : {}, prefix),
      ...fieldsOf(fluid ?? {}, `${prefix}fluid.`),
      ...fieldsOf(forceArea ?? {}, `${prefix}force_area.`),
    ];
  });
  return [...fields, ...leftOut(special.length - maxSpecialShapes, "such shape")];
}

function leftOut(count: number, what: string): Field[] {
  return count > 0 ? [["…", aside(`and ${counted(count, `more ${what}`)}`)]] : [];
}

function kindFields(picture: Picture, kind: TileKind, name: string): Field[] {
  const shapes = kind.shapes.map(shapeText).join(", ") || "no shape";
  return [
    [name, userText(kind.symbol ? `${kind.symbol} ${shapes}` : shapes)],
    ...gameFields(picture, kind).map(([key, value]): Field => [`${name}.${key}`, value]),
  ];
}

export function cellFields(picture: Picture, entity: Entity, cell: Cell | undefined): Field[] {
  const map = entity.kind === "body" ? entity.def.tileMap : undefined;
  if (!map || !cell) return [];
  const kind = kindAt(map, cell);
  const none: Field = ["tile", aside(cell.x < map.width && cell.y < map.height ? "none" : "outside the map")];
  return [["cell", `${cell.x}, ${cell.y}`], ...(kind ? kindFields(picture, kind, "tile") : [none])];
}

function tileFields(picture: Picture, { width, height, tileSize, kinds }: TileMapDef): Field[] {
  return [
    ["tile_map", `${whole(width)} × ${whole(height)} tiles`],
    ...fieldsOf({ tileSize }),
    ...kinds.slice(0, maxTileKinds).flatMap((kind, index) => kindFields(picture, kind, `kinds[${index}]`)),
    ...leftOut(kinds.length - maxTileKinds, "kind"),
  ];
}

function shapeText({ type, oneWay, fluid, forceArea, sensor }: ShapeDef): string {
  const sense = fluid ? "fluid" : forceArea ? "force area" : sensor && "sensor";
  return [oneWay && "one-way", sense, type].filter(Boolean).join(" ");
}

function characterFields(picture: Picture, body: BodyDef): Field[] {
  if (!isCharacter(body)) return [];
  const { player, ...settings } = body.settings.character ?? {};
  return [
    ["character.player", player ? userText(ownerName(picture, player)) : aside("nobody")],
    ...fieldsOf({ ...settings, enabled: undefined }, "character."),
  ];
}

function bodyFields(picture: Picture, body: BodyDef): Field[] {
  const reading = picture.frame.bodyReadings.find((each) => each.id === body.id)?.settings;
  const { position, angle } = picture.placement(body.id);
  const { linearDamping, angularDamping, gravityScale, fixedRotation, bullet } = body.settings;
  const { velocity, spin, mass, inertia, centerOfMass } = reading ?? {};
  const awake = picture.poses.get(body.id)?.awake;
  const motion = { velocity, spin, awake, mass, inertia, centerOfMass };
  const tuning = { linearDamping, angularDamping, gravityScale, fixedRotation, bullet };
  const [shape] = body.shapes;
  const { density, friction, restitution } = shape ?? {};
  return [
    ...fieldsOf({ position, angle, ...(body.settings.type !== "static" && { ...motion, ...tuning }) }),
    ...fieldsOf({ enabled: body.settings.enabled === false ? false : undefined }),
    ["shapes", shape && body.shapes.length === 1 ? shapeText(shape) : counted(body.shapes.length, "shape")],
    ...fieldsOf({ density, friction, restitution }, body.shapes.length > 1 ? "shapes[0]." : ""),
    ...specialShapeFields(body.shapes),
    ...characterFields(picture, body),
    ...(body.tileMap ? tileFields(picture, body.tileMap) : []),
  ];
}

function jointFields(picture: Picture, joint: JointDef): Field[] {
  const reading = picture.frame.jointReadings.find((each) => each.id === joint.id);
  const settings = reading?.settings ?? joint.settings;
  const { breakForce, breakTorque } = settings;
  const matters = ([key]: [string, unknown]): boolean =>
    !groups.some(([flag, members]) => Number(settings[flag]) === 0 && members.test(key));
  const readings: Field[] = reading
    ? [
        ["force", quantity(reading.force, "N")],
        ["torque", quantity(reading.torque, "N·m")],
        ["linear_separation", quantity(reading.linearSeparation, "m")],
        ["angular_separation", quantity(reading.angularSeparation, "rad")],
      ]
    : [];
  return [
    ["body_a", reference(picture, joint.bodyA)],
    ["body_b", reference(picture, joint.bodyB)],
    ...readings,
    ...fieldsOf({ breakForce, breakTorque, ...Object.fromEntries(Object.entries(settings).filter(matters)) }),
  ];
}

function partFields(picture: Picture, history: History, part: PartDef): Field[] {
  const { id, body, type, radius, layer, pressed } = part;
  return [
    ["body", reference(picture, body)],
    ...fieldsOf(type === "pulley" ? { radius, layer } : { on: history.switchesOn.has(id), pressed }),
  ];
}

function linkFields(picture: Picture, link: LinkDef): Field[] {
  const first: Field = ["part_a", reference(picture, link.partA)];
  if (link.type !== "belt") return [first, ["joint", reference(picture, link.joint)]];
  const { crossed, maxDrift } = link;
  return [first, ["part_b", reference(picture, link.partB)], ...fieldsOf({ crossed, maxDrift })];
}

function datumValue(picture: Picture, { boolean, integer, real, text, id }: Datum): Child {
  if (text !== undefined) return userText(text);
  if (id !== undefined) return id ? reference(picture, id) : aside("nothing");
  return String(boolean ?? integer ?? real);
}

function gameFields(picture: Picture, { tag, data }: BodyDef | JointDef | TileKind): Field[] {
  const values = data.map((datum): Field => [`data.${datum.key}`, datumValue(picture, datum)]);
  return tag ? [["tag", userText(tag)], ...values] : values;
}

export function entityFields(picture: Picture, history: History, entity: Entity): Field[] {
  if (entity.kind === "part") return partFields(picture, history, entity.def);
  if (entity.kind === "link") return linkFields(picture, entity.def);
  const own = entity.kind === "body" ? bodyFields(picture, entity.def) : jointFields(picture, entity.def);
  const owner: Field = ["owner", userText(ownerName(picture, entity.def.owner ?? 0))];
  return [...gameFields(picture, entity.def), owner, ...own];
}

/** What was true at the break, and nothing that would pass for its present state. */
export function brokenFields(picture: Picture, broke: Break): Field[] {
  const { bodyA, bodyB } = broke.joint ?? broke.event;
  return [
    ...breakFields(broke),
    ...fieldsOf({ maxDrift: broke.link?.maxDrift }),
    ["body_a", reference(picture, bodyA)],
    ["body_b", reference(picture, bodyB)],
  ];
}
