// A world at one tick, whether it came from a live room or from a replay.
import type { BodyDef, Id, JointDef, JointLoad, LinkDef, PartDef, Pose, Poses, Scenery } from "@pawl/client";
import type { Placement } from "./geometry.js";
import { origin } from "./geometry.js";

export type Entity =
  | { readonly kind: "body"; readonly def: BodyDef }
  | { readonly kind: "joint"; readonly def: JointDef }
  | { readonly kind: "part"; readonly def: PartDef }
  | { readonly kind: "link"; readonly def: LinkDef };

const fixedWorld: Placement = { position: origin, angle: 0 };

export class Picture {
  readonly poses: ReadonlyMap<Id, Pose>;
  readonly loads: ReadonlyMap<Id, JointLoad>;

  constructor(
    readonly scenery: Scenery,
    readonly frame: Poses,
    readonly tickRate: number,
  ) {
    this.poses = new Map(scenery.poses.map((pose) => [pose.id, pose]));
    this.loads = new Map(frame.joints.map((load) => [load.id, load]));
  }

  get tick(): number {
    return this.frame.tick;
  }

  /** A body may be defined a few ticks before its first pose comes. */
  placement(body: Id): Placement {
    const pose = this.poses.get(body);
    if (pose) return pose;
    const settings = this.scenery.bodies.get(body)?.settings;
    return settings ? { position: settings.position ?? origin, angle: settings.angle ?? 0 } : fixedWorld;
  }

  entity(id: Id): Entity | undefined {
    const { bodies, joints, parts, links } = this.scenery;
    const [body, joint, part, link] = [bodies.get(id), joints.get(id), parts.get(id), links.get(id)];
    if (body) return { kind: "body", def: body };
    if (joint) return { kind: "joint", def: joint };
    if (part) return { kind: "part", def: part };
    return link && { kind: "link", def: link };
  }

  label(id: Id): string {
    const entity = this.entity(id);
    return entity ? labelOf(entity) : id;
  }

  jointsOf(body: Id): JointDef[] {
    return [...this.scenery.joints.values()].filter((joint) => joint.bodyA === body || joint.bodyB === body);
  }

  /** Its load as a share of the nearer break limit; undefined if it has no limit. */
  strain(joint: JointDef): number | undefined {
    const { breakForce = Infinity, breakTorque = Infinity } = joint.settings;
    if (breakForce === Infinity && breakTorque === Infinity) return undefined;
    const { force = 0, torque = 0 } = this.loads.get(joint.id) ?? {};
    return Math.max(force / breakForce || 0, torque / breakTorque || 0);
  }

  /** No pose or load differs, so only a change of definitions could call for drawing again. */
  looksLike(other: Picture): boolean {
    const samePose = (pose: Pose): boolean => {
      const old = other.poses.get(pose.id);
      return (
        old?.awake === pose.awake &&
        old.angle === pose.angle &&
        old.position.x === pose.position.x &&
        old.position.y === pose.position.y
      );
    };
    const sameLoad = ({ id, force, torque }: JointLoad): boolean => {
      const old = other.loads.get(id);
      return old?.force === force && old.torque === torque;
    };
    return (
      this.poses.size === other.poses.size &&
      this.frame.belts.length === other.frame.belts.length &&
      this.scenery.poses.every(samePose) &&
      this.frame.joints.every(sameLoad)
    );
  }
}

export function typeOf(entity: Entity): string {
  return entity.kind === "body" ? (entity.def.settings.type ?? "dynamic") : entity.def.type;
}

export function labelOf(entity: Entity): string {
  return entity.def.name || `${entity.kind === "body" ? "body" : entity.def.type} ${entity.def.id}`;
}

/** An order that is the same however the page came to a tick, as that of the scenery's maps is not. */
export function compareIds(a: Id, b: Id): number {
  return a.length - b.length || Number(a > b) - Number(a < b);
}
