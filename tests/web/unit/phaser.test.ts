// The parts of the Phaser plug-in that need no browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PawlError, byName } from "@pawl/client";
import type { BodyDef, Event, Notices, Phase, Pose, ShapeDef } from "@pawl/client";
import { Bindings } from "../../../client-sdk/web/src/phaser/bindings.js";
import type { Follower, Source } from "../../../client-sdk/web/src/phaser/bindings.js";
import { Effects, maxEffectAgeMillis, maxWaitingEffects } from "../../../client-sdk/web/src/phaser/effects.js";
import { Units } from "../../../client-sdk/web/src/phaser/units.js";

test("points and angles convert both ways, with y and the sense of turning flipped", () => {
  for (const scale of [0.5, 1, 32, 1000]) {
    const units = new Units(scale);
    assert.deepEqual(units.toPixels({ x: 2, y: 3 }), { x: 2 * scale, y: -3 * scale });
    assert.deepEqual(units.toMeters({ x: -scale, y: 4 * scale }), { x: -1, y: -4 });
    assert.deepEqual(units.toPixels({ x: 0, y: 0 }), { x: 0, y: 0 });
    const tip = units.toPixels({ x: Math.cos(1), y: Math.sin(1) });
    assert.ok(Math.abs(Math.atan2(tip.y, tip.x) - units.toRotation(1)) < 1e-12);
    assert.equal(units.toAngle(units.toRotation(7.5)), 7.5);
  }
  for (const scale of [0, -1, NaN, Infinity]) assert.throws(() => new Units(scale), /pixelsPerMeter/);
});

test("a body's bounds take in all its shapes and their rounding", () => {
  const boundsOf = (...shapes: Partial<ShapeDef>[]) => new Units(10).boundsOf({ shapes: shapes as ShapeDef[] });
  const circle = { type: "circle", center: { x: 5, y: 0 }, radius: 1 } as const;
  const capsule = { type: "capsule", a: { x: 0, y: 0 }, b: { x: 0, y: 3 }, radius: 0.5 } as const;
  const vertices = [
    { x: -1, y: -2 },
    { x: 3, y: -2 },
    { x: 0, y: 1 },
  ];
  assert.deepEqual(boundsOf(circle), { x: 40, y: -10, width: 20, height: 20 });
  assert.deepEqual(boundsOf(capsule), { x: -5, y: -35, width: 10, height: 40 });
  assert.deepEqual(boundsOf({ type: "polygon", vertices, radius: 0 }), { x: -10, y: -10, width: 40, height: 30 });
  assert.deepEqual(boundsOf(circle, capsule), { x: -5, y: -35, width: 65, height: 45 });
  assert.deepEqual(boundsOf(), { x: 0, y: 0, width: 0, height: 0 });
});

function notice(value: number, certainty: Notices["event"]["certainty"], prediction: number): Notices["event"] {
  return { tick: 1, event: { value } as Event, certainty, prediction };
}

test("an effect comes once, when it is first heard of", () => {
  const effects = new Effects();
  effects.hear(notice(1, "predicted", 1), 0);
  effects.hear(notice(2, "predicted", 2), 0);
  effects.hear(notice(1, "confirmed", 1), 0);
  effects.hear(notice(2, "cancelled", 2), 0);
  effects.hear(notice(3, "confirmed", 0), 0);
  assert.deepEqual(effects.take(0), [{ value: 1 }, { value: 2 }, { value: 3 }]);
  assert.deepEqual(effects.take(0), []);
});

test("effects that wait for a frame are bounded in number and age", () => {
  const effects = new Effects();
  for (const extra of [0, 1, 5000]) {
    for (let value = 0; value < maxWaitingEffects + extra; ++value) effects.hear(notice(value, "confirmed", 0), 0);
    const taken = effects.take(0);
    assert.deepEqual([taken.length, taken[0]?.value], [maxWaitingEffects, extra]);
  }
  effects.hear(notice(1, "confirmed", 0), 0);
  effects.hear(notice(2, "confirmed", 0), 1);
  assert.deepEqual(effects.take(maxEffectAgeMillis + 1), [{ value: 2 }]);
});

class Sprite implements Follower {
  x = NaN;
  y = NaN;
  rotation = NaN;
  visible = true;
  isDestroyed = false;
  setPosition = (x: number, y: number): unknown => Object.assign(this, { x, y });
  setRotation = (rotation: number): unknown => (this.rotation = rotation);
  setVisible = (visible: boolean): unknown => (this.visible = visible);
  destroy(): void {
    this.isDestroyed = true;
  }
}

/** A client whose worlds the test writes. */
class Stage {
  phase: Phase = "live";
  drawn: string[] = [];
  leavesAt = "";
  scenery = { bodies: new Map<string, BodyDef>() };
  readonly predicted = new Map<string, BodyDef>();
  readonly told: string[] = [];
  readonly bindings = new Bindings((what, _, { tag, id }) => {
    this.told.push(`${what} ${tag} ${id}`);
    if (what === this.leavesAt) this.bindings.leave();
  });

  constructor() {
    for (const tag of ["bullet", "block"]) this.bindings.factories.set(tag, () => new Sprite());
  }

  /** Returns what it was told in the frame. */
  frame(): string[] {
    const bodyDef = (id: string): BodyDef => {
      const found = this.predicted.get(id);
      if (!found) throw new PawlError("not_found", id);
      return found;
    };
    const poses = (): Pose[] => this.drawn.map((id) => ({ id, position: { x: 1, y: 2 }, angle: 0.5, awake: true }));
    const source = { poses, status: { phase: this.phase }, scenery: this.scenery, predicted: { bodyDef } };
    this.bindings.update(source as unknown as Source, new Units(10));
    return this.told.splice(0);
  }

  predict(id: string, tag: string, name = ""): void {
    this.predicted.set(id, { id, tag, name, shapes: [], settings: {}, data: [] });
    if (!this.drawn.includes(id)) this.drawn.push(id);
  }

  confirm(id: string, tag: string, name = ""): void {
    this.predict(id, tag, name);
    this.scenery.bodies.set(id, structuredClone(this.predicted.get(id) as BodyDef));
  }
}

test("a predicted spawn keeps its object when it is confirmed, and loses it when it is gone", () => {
  const stage = new Stage();
  stage.predict("1:1", "bullet");
  assert.deepEqual(stage.frame(), ["spawn bullet 1:1"]);
  const sprite = stage.bindings.objectOf("1:1") as Sprite;
  assert.deepEqual([sprite.x, sprite.y, sprite.rotation], [10, -20, -0.5]);
  stage.confirm("1:1", "bullet");
  assert.deepEqual(stage.frame(), []);
  stage.predicted.clear();
  assert.deepEqual(stage.frame(), []);
  stage.drawn = [];
  assert.deepEqual(stage.frame(), ["despawn bullet 1:1"]);
  assert.ok(sprite.isDestroyed);
});

test("a spawn that was predicted as the wrong thing is made again", () => {
  const stage = new Stage();
  stage.predict("1:1", "bullet");
  stage.frame();
  stage.confirm("1:1", "block");
  assert.deepEqual(stage.frame(), ["despawn bullet 1:1", "spawn block 1:1"]);
});

test("a pose whose body the prediction has lost takes the confirmed definition, or waits for one", () => {
  const stage = new Stage();
  stage.confirm("1:1", "block");
  stage.predict("1:2", "bullet");
  stage.predicted.clear();
  assert.deepEqual(stage.frame(), ["spawn block 1:1"]);
  stage.predict("1:2", "bullet");
  assert.deepEqual(stage.frame(), ["spawn bullet 1:2"]);
});

test("objects stay while the world loads, and are then all made again in one frame", () => {
  const stage = new Stage();
  stage.confirm("1:1", "block");
  stage.frame();
  Object.assign(stage, { phase: "loading", drawn: [], scenery: { bodies: new Map() } });
  assert.deepEqual(stage.frame(), []);
  stage.phase = "live";
  stage.confirm("1:1", "block");
  assert.deepEqual(stage.frame(), ["despawn block 1:1", "spawn block 1:1"]);
});

test("a factory that comes late serves the bodies that exist, and may decline one", () => {
  const stage = new Stage();
  stage.confirm("1:1", "coin");
  stage.confirm("1:2", "coin");
  assert.deepEqual(stage.frame(), []);
  let calls = 0;
  stage.bindings.factories.set("coin", () => (++calls === 1 ? undefined : new Sprite()));
  assert.deepEqual([stage.frame(), stage.frame(), calls], [["spawn coin 1:2"], [], 2]);
});

test("a bound object follows its body by name or id, and is hidden but kept without one", () => {
  const stage = new Stage();
  const sprites = ["crate", "1:1", byName("1:1")].map((body) => {
    const sprite = new Sprite();
    stage.bindings.bind(body, sprite);
    return sprite;
  });
  const shown = (): boolean[] => sprites.map((sprite) => sprite.visible && sprite.y === -20);
  stage.confirm("1:1", "", "crate");
  stage.frame();
  assert.deepEqual(shown(), [true, true, false]);
  sprites[0]?.setVisible(false);
  stage.frame();
  assert.deepEqual(shown(), [false, true, false]);
  stage.drawn = [];
  stage.confirm("1:2", "", "1:1");
  stage.frame();
  assert.deepEqual(shown(), [false, false, true]);
  assert.ok(!sprites.some((sprite) => sprite.isDestroyed));
});

test("an object that the game has destroyed is left alone", () => {
  const stage = new Stage();
  stage.confirm("1:1", "block");
  stage.frame();
  const sprite = stage.bindings.objectOf("1:1") as Sprite;
  sprite.destroy();
  sprite.x = 0;
  assert.equal(stage.bindings.objectOf("1:1"), undefined);
  assert.deepEqual([stage.frame(), sprite.x], [[], 0]);
  stage.drawn = [];
  assert.deepEqual(stage.frame(), []);
});

test("leaving from a factory or a listener leaves no object behind", () => {
  const changes: Record<string, (stage: Stage) => unknown> = {
    removal: (stage) => stage.drawn.shift(),
    reload: (stage) => (stage.scenery = { ...stage.scenery }),
    rename: (stage) => {
      stage.confirm("1:1", "block", "renamed");
    },
  };
  for (const moment of ["factory", "spawn", "despawn"]) {
    for (const [name, change] of Object.entries(changes)) {
      const stage = new Stage();
      const made: Sprite[] = [];
      stage.bindings.factories.set("block", () => {
        if (stage.leavesAt === "factory") stage.bindings.leave();
        made.push(new Sprite());
        return made.at(-1);
      });
      const label = new Sprite();
      stage.bindings.bind("1:2", label);
      for (const id of ["1:1", "1:2"]) stage.confirm(id, "block");
      stage.frame();
      assert.ok(label.visible);
      for (const id of ["1:3", "1:4"]) stage.confirm(id, "block");
      stage.leavesAt = moment;
      change(stage);
      stage.frame();
      const left = made.filter((sprite) => !sprite.isDestroyed);
      assert.deepEqual([left.length, label.visible], [0, false], `${moment}, after a ${name}`);
    }
  }
});

test("what cannot follow a body is refused by name", () => {
  const stage = new Stage();
  assert.throws(() => {
    stage.bindings.bind("crate", "crate" as unknown as Follower);
  }, /the second argument of bind has no setPosition/);
  assert.equal(stage.bindings.bound.size, 0);
  stage.bindings.factories.set("block", () => ({}) as Follower);
  stage.confirm("1:1", "block");
  assert.throws(() => stage.frame(), /the factory of "block" made has no setPosition/);
  assert.deepEqual(stage.frame(), []);
});
