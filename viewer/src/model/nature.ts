// What sets a body apart, in the words that the census counts and search finds.
import type { BodyDef } from "@pawl/client";
import type { Entity } from "./picture.js";
import { typeOf } from "./picture.js";
import { isCharacter, isDisabled } from "./traits.js";

const tests = {
  character: isCharacter,
  "tile map": ({ tileMap }) => tileMap !== undefined,
  "one-way": (body) => shapesOf(body).some((shape) => shape.oneWay),
  fluid: (body) => shapesOf(body).some((shape) => shape.fluid),
  "force area": (body) => shapesOf(body).some((shape) => shape.forceArea),
  disabled: isDisabled,
} satisfies Record<string, (body: BodyDef) => boolean>;

export type Trait = keyof typeof tests;
export const traits = Object.keys(tests) as Trait[];

/** A definition is replaced and never edited, and a large world is counted several times a second. */
const known = new WeakMap<BodyDef, Trait[]>();

function shapesOf({ shapes, tileMap }: BodyDef): BodyDef["shapes"] {
  return tileMap ? [...shapes, ...tileMap.kinds.flatMap((kind) => kind.shapes)] : shapes;
}

export function traitsOf(body: BodyDef): readonly Trait[] {
  const found = known.get(body) ?? traits.filter((trait) => tests[trait](body));
  known.set(body, found);
  return found;
}

/** In a word or two. */
export function natureOf(entity: Entity): string {
  return (entity.kind === "body" && traitsOf(entity.def).join(", ")) || typeOf(entity);
}
