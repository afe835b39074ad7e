// The past of a world: its loads for plotting, its breaks, and what its rules did.
import type {
  Change,
  Event,
  Id,
  JointDef,
  JointLoad,
  LinkDef,
  Point,
  Pose,
  Poses,
  Scenery,
} from "@pawl/client";
import { origin, toWorld } from "./geometry.js";
import type { Entity } from "./picture.js";
import { labelOf } from "./picture.js";

export const plotSeconds = 5;
export const maxBreaks = 200;
export const maxRuleEvents = 6;
const maxSamples = 600;
const maxLoads = 300_000;

export interface Sample {
  readonly tick: number;
  readonly loads: readonly JointLoad[];
  readonly bodies: Poses["bodyReadings"];
}

export interface LoadPoint {
  readonly tick: number;
  readonly force: number;
  readonly torque: number;
}

export interface PastEvent {
  readonly tick: number;
  readonly event: Event;
}

export interface BreakRecord extends PastEvent {
  /** What broke, as it last was. */
  readonly joint?: JointDef | undefined;
  readonly link?: LinkDef | undefined;
  /** Where it happened. If absent, the next poses give it. */
  at?: Point | undefined;
  /** The joint's loads before it, the oldest first. */
  plot?: readonly LoadPoint[] | undefined;
}

export interface Break extends BreakRecord {
  readonly label: string;
}

/** What happened up to the tick on show, from one who saw it all. Lists have the oldest first. */
export interface Past {
  readonly breaks?: readonly BreakRecord[];
  /** With those that `breaks` leaves out. */
  readonly breakTotal?: number;
  readonly switchesOn?: Iterable<Id>;
  /** Spawns and signals. */
  readonly ruleEvents?: readonly PastEvent[];
  /** The `body_disabled` event of each body that is still out. */
  readonly takenOut?: readonly PastEvent[];
}

export function brokenEntity({ joint, link }: BreakRecord): Entity | undefined {
  return joint ? { kind: "joint", def: joint } : link && { kind: "link", def: link };
}

export class History {
  samples: Sample[] = [];
  /** The latest, the oldest first. */
  breaks: Break[] = [];
  breakTotal = 0;
  /** The latest spawns and signals, the newest first. */
  ruleEvents: PastEvent[] = [];
  readonly switchesOn = new Set<Id>();
  /** The bodies that are disabled for their cost. */
  readonly takenOut = new Map<Id, PastEvent>();
  /** The joints that have broken since the last frame. */
  private unplotted: Id[] = [];

  clear(): void {
    this.samples = [];
    this.unplotted = [];
    this.restore({ breaks: [], switchesOn: [], ruleEvents: [], takenOut: [] });
  }

  /** Each member that is given replaces what the feed has told. */
  restore({ breaks, breakTotal = 0, switchesOn, ruleEvents, takenOut }: Past): void {
    if (breaks) {
      this.breaks = breaks.slice(-maxBreaks).map((record) => this.complete(record));
      this.breakTotal = Math.max(breakTotal, breaks.length);
    }
    if (switchesOn) {
      this.switchesOn.clear();
      for (const id of switchesOn) this.switchesOn.add(id);
    }
    if (ruleEvents) this.ruleEvents = ruleEvents.slice(-maxRuleEvents).reverse();
    if (takenOut) {
      this.takenOut.clear();
      for (const each of takenOut) this.takenOut.set(each.event.subject, each);
    }
  }

  /** The loads that led to the break of this joint, the oldest first. */
  setBreakPlot(joint: Id, plot: readonly LoadPoint[]): void {
    const broke = this.breakOf(joint);
    if (broke) broke.plot = plot.slice(-maxSamples);
  }

  addFrame(frame: Poses): void {
    // Before the samples that led to them are dropped.
    for (const [id, plot] of this.loadsOf(this.unplotted.splice(0))) {
      const broke = this.breakOf(id);
      if (broke) broke.plot ??= plot;
    }
    const loads = frame.joints.length > 0 ? frame.joints : frame.jointReadings;
    if (this.samples.at(-1)?.tick === frame.tick) this.samples.pop();
    this.samples.push({ tick: frame.tick, loads, bodies: frame.bodyReadings });
    const keep = Math.min(maxSamples, Math.ceil(maxLoads / (loads.length + 1)));
    this.samples.splice(0, Math.max(this.samples.length - keep, 0));
  }

  /** Call it while the scenery still has what broke. */
  addEvent(tick: number, event: Event, scenery: Scenery): void {
    const { type, subject } = event;
    if (type === "switch_on") this.switchesOn.add(subject);
    if (type === "switch_off") this.switchesOn.delete(subject);
    if (type === "body_disabled") this.takenOut.set(subject, { tick, event });
    if (type === "spawn" || type === "signal") {
      this.ruleEvents = [{ tick, event }, ...this.ruleEvents].slice(0, maxRuleEvents);
    }
    if ((type !== "joint_break" && type !== "belt_break") || this.breakOf(subject)) return;
    const [joint, link] = [scenery.joints.get(subject), scenery.links.get(subject)];
    this.breaks.push(this.complete({ tick, event, joint, link }));
    if (joint) this.unplotted = [...this.unplotted.slice(1 - maxBreaks), subject];
    this.breakTotal++;
    if (this.breaks.length > maxBreaks) this.breaks.shift();
  }

  /** Call it when something is removed or defined anew. */
  addChange({ id, removed }: Change, scenery: Scenery): void {
    if (removed) this.switchesOn.delete(id);
    if (scenery.bodies.get(id)?.settings.enabled !== false) this.takenOut.delete(id);
  }

  placeBreaks(poses: readonly Pose[]): void {
    for (const each of this.breaks) {
      const pose = each.at ? undefined : poses.find(({ id }) => id === each.event.bodyB);
      if (pose) each.at = toWorld(pose, each.joint?.settings.anchorB ?? origin);
    }
  }

  breakOf(id: Id): Break | undefined {
    return this.breaks.find((each) => each.event.subject === id);
  }

  /** In one pass, since a large world has many loads and many joints may break at once. */
  loadsOf(joints: readonly Id[]): Map<Id, LoadPoint[]> {
    const plots = new Map(joints.map((id): [Id, LoadPoint[]] => [id, []]));
    for (const { tick, loads } of plots.size > 0 ? this.samples : []) {
      for (const { id, force, torque } of loads) plots.get(id)?.push({ tick, force, torque });
    }
    return plots;
  }

  /** With its label, and with what the page already knew of it. */
  private complete(record: BreakRecord): Break {
    const known = this.breakOf(record.event.subject);
    const { joint = known?.joint, link = known?.link, at = known?.at, plot = known?.plot } = record;
    const whole = { ...record, joint, link, at, plot };
    const entity = brokenEntity(whole);
    return { ...whole, label: entity ? labelOf(entity) : record.event.subject };
  }
}
