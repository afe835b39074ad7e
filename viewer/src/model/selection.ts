// What is selected. It is a name or an id, so it outlasts the ticks at which nothing answers to it.
import type { Cell, Id } from "@pawl/client";
import type { History } from "./history.js";
import { brokenEntity } from "./history.js";
import type { Entity, Picture } from "./picture.js";

/** All that can be selected: what is in the world, and then what has broken, the latest first. */
export function* selectable({ scenery }: Picture, history: History): Generator<Entity> {
  for (const def of scenery.bodies.values()) yield { kind: "body", def };
  for (const def of scenery.joints.values()) yield { kind: "joint", def };
  for (const def of scenery.parts.values()) yield { kind: "part", def };
  for (const def of scenery.links.values()) yield { kind: "link", def };
  yield* [...history.breaks].reverse().flatMap((each) => brokenEntity(each) ?? []);
}

function withId(picture: Picture, history: History, id: Id): Entity | undefined {
  const broke = history.breakOf(id);
  return picture.entity(id) ?? (broke && brokenEntity(broke));
}

/** Things of two kinds may share a name, and "joint:NAME" tells them apart. */
const qualifiedName = ({ kind, def }: Entity): string => `${kind}:${def.name}`;

function lookUp(picture: Picture, history: History, text: string): Entity | undefined {
  const found = withId(picture, history, text);
  if (found) return found;
  for (const entity of selectable(picture, history)) {
    const { name } = entity.def;
    if (name && (name === text || (text.endsWith(name) && qualifiedName(entity) === text))) return entity;
  }
  return undefined;
}

export class Selection {
  /** As it is at this tick, or was when it broke. */
  entity: Entity | undefined;
  /** Of a tile map. */
  cell: Cell | undefined;

  /** `text` is what the page's address holds, and `id` is what last answered to it. */
  constructor(
    public text: string,
    public id?: Id,
  ) {}

  resolve(picture: Picture, history: History): void {
    const before = this.entity;
    const last = this.id ?? "";
    // A break may be listed before its definition is known, and a namesake must not take its place.
    const remains = picture.entity(last) ?? history.breakOf(last);
    const entity = remains ? withId(picture, history, last) : lookUp(picture, history, this.text);
    this.entity = entity;
    if (!entity) return;
    const { id, name } = entity.def;
    this.id = id;
    if (entity.def === before?.def && picture.entity(id)) return;
    const names = name ? [name, qualifiedName(entity)] : [];
    this.text = names.find((text) => lookUp(picture, history, text)?.def.id === id) ?? id;
  }
}
