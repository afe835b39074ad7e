// What happened up to a tick, whichever ticks the user has passed through. The journal lists the
// breaks; what broke, where and under what load comes from running the ticks before each again.
import type { Event, Id } from "@pawl/client";
import { Feed } from "../model/feed.js";
import type { BreakRecord, History, PastEvent } from "../model/history.js";
import { brokenEntity } from "../model/history.js";
import type { Picture } from "../model/picture.js";
import type { ListedEvent, Moment, ReplayApi } from "./api.js";
import { feedAll, maxStride } from "./api.js";

const maxRemembered = 2000;

type Findings = Pick<BreakRecord, "joint" | "link" | "at" | "plot">;

const keyOf = ({ tick, event }: PastEvent): string => `${tick} ${event.subject}`;

/** No id is "", as in the SDK. */
const idOf = ([player, counter]: readonly [number, number] = [0, 0]): Id =>
  counter === 0 ? "" : `${player}:${counter}`;

function eventOf({ tick, event: given }: ListedEvent): PastEvent {
  const [subject, bodyA, bodyB] = [idOf(given.subject), idOf(given.body_a), idOf(given.body_b)];
  const {
    type = "joint_break",
    force = 0,
    torque = 0,
    player = 0,
    cause = "none",
    value = 0,
    name = "",
  } = given;
  const [x, y] = given.point ?? [0, 0];
  const ofTouches = { shapeA: 0, shapeB: 0, speed: 0, normal: { x: 0, y: 0 } };
  const numbers = { force: Number(force), torque: Number(torque), value: Number(value) };
  const event: Event = {
    ...ofTouches,
    ...numbers,
    type,
    subject,
    bodyA,
    bodyB,
    point: { x, y },
    player,
    cause,
    name,
  };
  return { tick, event };
}

export class Past {
  private readonly findings = new Map<string, Findings>();
  private moment: Moment | undefined;

  constructor(
    private readonly api: ReplayApi,
    private readonly history: History,
  ) {}

  /** Call it after the feed has reached that moment's tick. */
  show(moment: Moment): void {
    this.moment = moment;
    this.history.restore({ ruleEvents: moment.rule_events.latest.map(eventOf) });
    this.showBreaks();
  }

  /** Those that were disabled for their cost, and still are in that picture. */
  showTakenOut(picture: Picture | undefined): void {
    const isOut = ({ event }: PastEvent): boolean =>
      picture?.scenery.bodies.get(event.subject)?.settings.enabled === false;
    this.history.restore({ takenOut: this.moment?.disabled.latest.map(eventOf).filter(isOut) ?? [] });
  }

  /** Looks into the latest breaks that it knows nothing of. False if there are none. */
  async findBreaks(): Promise<boolean> {
    const unknown = this.history.breaks.filter((each) => !this.findings.has(keyOf(each)));
    const to = unknown.at(-1)?.tick;
    if (to === undefined) return false;
    const near = unknown.filter(({ tick }) => to - tick < maxStride);
    const seen = await this.run((near[0]?.tick ?? to) - 1, to, []);
    for (const each of near) {
      const found = seen.breakOf(each.event.subject);
      // One of the last tick that did not come again never will, as under another revision.
      if (found || each.tick === to)
        this.remember(each, { joint: found?.joint, link: found?.link, at: found?.at });
    }
    this.showBreaks();
    return true;
  }

  /** Gets the loads of the ticks that led to a break. False if it has them already. */
  async findPlot(broke: PastEvent, ticks: number): Promise<boolean> {
    if (this.findings.get(keyOf(broke))?.plot) return false;
    const { subject } = broke.event;
    const seen = await this.run(Math.max(broke.tick - ticks, 0), broke.tick, [subject]);
    const { joint, link, at, plot = [] } = seen.breakOf(subject) ?? {};
    this.remember(broke, { joint, link, at, plot });
    this.showBreaks();
    return true;
  }

  private async run(from: number, to: number, inspect: readonly Id[]): Promise<History> {
    const feed = new Feed();
    feedAll(feed, await this.api.frames(0, { from, to, fresh: true }, inspect));
    return feed.history;
  }

  private remember(broke: PastEvent, findings: Findings): void {
    this.findings.set(keyOf(broke), findings);
    const [oldest] = this.findings.keys();
    if (oldest && this.findings.size > maxRemembered) this.findings.delete(oldest);
  }

  private showBreaks(): void {
    const { history } = this;
    const { latest = [], total = 0 } = this.moment?.breaks ?? {};
    const breaks = latest.map(eventOf).map((each) => ({ ...each, ...this.findings.get(keyOf(each)) }));
    history.restore({ breaks, breakTotal: total });
    // The journal's name stands in until the definition is known.
    history.breaks = history.breaks.map((each, index) => {
      const name = latest[index]?.name;
      return name && !brokenEntity(each) ? { ...each, label: name } : each;
    });
  }
}
