// The recent past of a world: its loads for plotting, its breaks, and what its rules did.
import type { Event, Id, JointLoad, Point, Pose, Poses, Scenery } from "@pawl/client";
import { origin, toWorld } from "./geometry.js";
import { labelOf } from "./picture.js";

export const plotSeconds = 5;
const maxSamples = 600;
const maxLoads = 300_000;
const maxBreaks = 200;
const maxRuleEvents = 6;

export interface Sample {
  readonly tick: number;
  readonly loads: readonly JointLoad[];
  readonly bodies: Poses["bodyReadings"];
}

export interface Break {
  readonly tick: number;
  readonly event: Event;
  readonly label: string;
  readonly anchor: Point;
  /** Where it happened, from the first poses after it. */
  at?: Point;
}

export class History {
  samples: Sample[] = [];
  breaks: Break[] = [];
  /** The latest spawns and signals, the newest first. */
  ruleEvents: { tick: number; event: Event }[] = [];
  readonly switchesOn = new Set<Id>();

  clear(): void {
    this.samples = [];
    this.breaks = [];
    this.ruleEvents = [];
    this.switchesOn.clear();
  }

  addFrame(frame: Poses): void {
    const loads = frame.joints.length > 0 ? frame.joints : frame.jointReadings;
    if (this.samples.at(-1)?.tick === frame.tick) this.samples.pop();
    this.samples.push({ tick: frame.tick, loads, bodies: frame.bodyReadings });
    const keep = Math.min(maxSamples, Math.ceil(maxLoads / (loads.length + 1)));
    this.samples.splice(0, Math.max(this.samples.length - keep, 0));
  }

  /** Call it while the scenery still has what broke. */
  addEvent(tick: number, event: Event, scenery: Scenery): void {
    if (event.type === "switch_on") this.switchesOn.add(event.subject);
    if (event.type === "switch_off") this.switchesOn.delete(event.subject);
    if (event.type === "spawn" || event.type === "signal") {
      this.ruleEvents = [{ tick, event }, ...this.ruleEvents].slice(0, maxRuleEvents);
    }
    if (event.type !== "joint_break" && event.type !== "belt_break") return;
    const joint = scenery.joints.get(event.subject);
    const link = scenery.links.get(event.subject);
    const label = joint
      ? labelOf({ kind: "joint", def: joint })
      : link
        ? labelOf({ kind: "link", def: link })
        : event.subject;
    this.breaks.push({ tick, event, label, anchor: joint?.settings.anchorB ?? origin });
    if (this.breaks.length > maxBreaks) this.breaks.shift();
  }

  placeBreaks(poses: readonly Pose[]): void {
    for (const each of this.breaks) {
      const pose = each.at ? undefined : poses.find(({ id }) => id === each.event.bodyB);
      if (pose) each.at = toWorld(pose, each.anchor);
    }
  }

  breakOf(id: Id): Break | undefined {
    return this.breaks.find((each) => each.event.subject === id);
  }
}
