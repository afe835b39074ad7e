// The fields of what is selected, under the names that scenes and commands use.
import type { BodyDef, Datum, Id, JointDef, JointSettings, LinkDef, PartDef, Point } from "@pawl/client";
import { loadColor } from "../draw/theme.js";
import type { Break } from "../model/history.js";
import type { Entity, Picture } from "../model/picture.js";
import { labelOf, typeOf } from "../model/picture.js";
import type { Child } from "./dom.js";
import { html } from "./dom.js";
import { counted, decimal, percent, quantity, whole } from "./format.js";
import { aside, fieldTable, glyphIcon, icon, iconButton, pill, rows, userText } from "./widgets.js";

type Field = readonly [string, Child];

const maxRelatives = 12;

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

function fieldsOf(values: object): Field[] {
  return Object.entries(values).flatMap(([key, value]): Field[] => {
    if (value === undefined) return [];
    const name = key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    const unit = units[name];
    return [[name, html("span", {}, valueText(value), unit && html("small", {}, ` ${unit}`))]];
  });
}

function reference(picture: Picture, id: Id): Node {
  if (!id) return aside("the fixed world");
  return html("button", { class: "link", "data-select": id }, userText(picture.label(id)));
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
    ["shapes", body.shapes.length === 1 ? shape?.type : counted(body.shapes.length, "shape")],
    ...fieldsOf({ density, friction, restitution }).map(([name, value]): Field => [
      body.shapes.length > 1 ? `shapes[0].${name}` : name,
      value,
    ]),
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

function partFields(picture: Picture, { body, type, radius, layer, pressed }: PartDef): Field[] {
  return [
    ["body", reference(picture, body)],
    ...fieldsOf(type === "pulley" ? { radius, layer } : { pressed }),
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

function gameFields(picture: Picture, { tag, data }: BodyDef | JointDef): Field[] {
  const values = data.map((datum): Field => [`data.${datum.key}`, datumValue(picture, datum)]);
  return tag ? [["tag", userText(tag)], ...values] : values;
}

function allFields(picture: Picture, entity: Entity): Field[] {
  if (entity.kind === "part") return partFields(picture, entity.def);
  if (entity.kind === "link") return linkFields(picture, entity.def);
  const { owner = 0 } = entity.def;
  const name = picture.scenery.players.get(owner)?.name ?? "~";
  const who = owner === 0 ? "the host" : name.startsWith("~") ? `player ${owner}` : userText(name);
  const own = entity.kind === "body" ? bodyFields(picture, entity.def) : jointFields(picture, entity.def);
  return [...gameFields(picture, entity.def), ...own, ["owner", who]];
}

function relativesOf(picture: Picture, { kind, def: { id } }: Entity): Entity[] {
  const { parts, links } = picture.scenery;
  const related = [
    ...(kind === "body" ? picture.jointsOf(id) : []),
    ...[...parts.values()].filter((part) => part.body === id),
    ...[...links.values()].filter((link) => [link.partA, link.partB, link.joint].includes(id)),
  ];
  return related.slice(0, maxRelatives).flatMap((each) => picture.entity(each.id) ?? []);
}

function entityIcon(picture: Picture, entity: Entity): Node {
  if (entity.kind === "joint") return glyphIcon(entity.def.type, loadColor(picture.strain(entity.def)));
  if (entity.kind === "part") return glyphIcon(entity.def.type);
  return icon(entity.kind === "body" ? "body" : "belt");
}

function loadText(picture: Picture, joint: JointDef): string {
  const strain = picture.strain(joint);
  const { force = 0, torque = 0 } = picture.loads.get(joint.id) ?? {};
  const load = force === 0 && torque > 0 ? quantity(torque, "N·m") : quantity(force, "N");
  return strain === undefined ? load : `${load} · ${percent(strain)}`;
}

/** A row that selects it. */
export function entityRow(picture: Picture, entity: Entity): Node {
  return html(
    "button",
    { class: "row", "data-select": entity.def.id },
    entityIcon(picture, entity),
    userText(labelOf(entity)),
    aside(entity.kind === "joint" ? loadText(picture, entity.def) : typeOf(entity)),
  );
}

export function inspectorTitle(picture: Picture, entity: Entity, following: boolean, broke?: Break): Child[] {
  const gone = !picture.entity(entity.def.id);
  const strain = entity.kind === "joint" && !gone ? picture.strain(entity.def) : undefined;
  const fate = broke ? pill("bad", `broke at tick ${whole(broke.tick)}`) : pill("plain", "not in the world");
  return [
    html(
      "div",
      { class: "title" },
      entityIcon(picture, entity),
      html("h3", {}, userText(labelOf(entity))),
      iconButton("follow", "Follow it (L)", ["do", "follow"], following),
      iconButton("close", "Deselect (Esc)", ["select", ""]),
    ),
    html(
      "div",
      { class: "subtitle" },
      `${typeOf(entity)} ${entity.kind} · id ${entity.def.id}`,
      gone && fate,
      strain !== undefined &&
        pill(strain > 0.75 ? "bad" : strain > 0.4 ? "warn" : "good", `${percent(strain)} of its limit`),
    ),
  ];
}

export function inspectorFields(picture: Picture, entity: Entity): Child[] {
  const relatives = relativesOf(picture, entity).map((each) => entityRow(picture, each));
  return [fieldTable(allFields(picture, entity)), relatives.length > 0 && rows(...relatives)];
}
