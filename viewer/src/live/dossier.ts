// What the room knows and the viewer feed does not carry: its players' input and cost, the errors in
// its rules, and what happened before this connection. It lasts as long as one connection.
import type { Id, Role, ServerMessage } from "@pawl/client";
import { decodeServerMessage } from "@pawl/client";
import { pause } from "../http.js";
import { origin, toWorld } from "../model/geometry.js";
import type { BreakRecord } from "../model/history.js";
import { render } from "../ui/dom.js";
import { whole } from "../ui/format.js";
import type { PlayerReport, RulesError } from "../ui/players.js";
import { note } from "../ui/widgets.js";
import type { Workbench } from "../ui/workbench.js";
import type { Access } from "./access.js";

interface Mishaps {
  readonly total: number;
  /** Each member is the bytes of one message of the viewer feed. */
  readonly latest: readonly Record<"events" | "definitions" | "poses", number[]>[];
}

interface RoomPast {
  readonly switches_on: readonly (readonly [number, number])[];
  readonly breaks: Mishaps;
  readonly disabled: Mishaps;
}

interface Glance {
  readonly tick: number;
  /** The tick at which the server opened the room. */
  readonly since: number;
  readonly budget: number;
  /** Of all players together. */
  /** By player, for those who cost any. The host, 0, stands for the shared budget. */
  readonly costs: Readonly<Record<number, number>>;
  readonly players: readonly {
    id: number;
    name: string;
    team: number;
    role: Role;
    present: boolean;
    controls: number[];
    buttons: number;
    aim: [number, number];
  }[];
  readonly rules_errors: readonly RulesError[];
  readonly past?: RoomPast;
}

const busyMillis = 250;
const idleMillis = 1000;

function recordsOf({ latest }: Mishaps): BreakRecord[] {
  return latest.flatMap((each) => {
    const [events, definitions, poses] = [each.events, each.definitions, each.poses].map((bytes) =>
      decodeServerMessage(Uint8Array.from(bytes)),
    );
    if (events?.kind !== "events" || definitions?.kind !== "definitions" || poses?.kind !== "poses")
      return [];
    const [[joint], [link], [pose]] = [definitions.joints, definitions.links, poses.bodies];
    const at = pose && toWorld(pose, joint?.settings.anchorB ?? origin);
    return events.events.map((event) => ({ tick: events.tick, event, joint, link, at }));
  });
}

function reportsOf({ players, budget, costs }: Glance): PlayerReport[] {
  return players.map(({ id, aim: [x, y], ...player }) => ({
    ...player,
    player: id,
    aim: { x, y },
    ...(player.role !== "admin" && { cost: costs[id] ?? 0, budget }),
  }));
}

export class Dossier {
  private isOpen = true;
  private wantsPast = true;
  /** It is held until the picture has caught up with it. */
  private early: { tick: number; past: RoomPast } | undefined;
  /** The tick at which the feed last told of each switch. */
  private readonly switched = new Map<Id, number>();

  constructor(
    private readonly room: string,
    private readonly access: Access,
    private readonly bench: Workbench,
  ) {
    void this.follow();
  }

  /** Call it after the bench has shown the message. */
  take(message: ServerMessage): void {
    if (message.kind === "poses") this.restoreIfDue();
    if (message.kind === "removed") for (const id of message.ids) this.switched.delete(id);
    if (message.kind !== "events") return;
    // A viewer that lags is spared the events of switches.
    this.wantsPast ||= message.skipped > 0;
    for (const { type, subject } of message.events) {
      if (type === "joint_break") this.wantsPast ||= !this.isExplained(subject);
      if (type === "switch_on" || type === "switch_off") this.switched.set(subject, message.tick);
    }
  }

  close(): void {
    this.isOpen = false;
  }

  /** The feed does not tell of a limit that was set in the tick of the break. */
  private isExplained(joint: Id): boolean {
    const broke = this.bench.history.breakOf(joint);
    const { breakForce = Infinity, breakTorque = Infinity } = broke?.joint?.settings ?? {};
    return broke !== undefined && (broke.event.force > breakForce || broke.event.torque > breakTorque);
  }

  private async follow(): Promise<void> {
    while (this.isOpen) await pause(await this.ask());
  }

  /** Gives how long to wait until the next time. */
  private async ask(): Promise<number> {
    const { wantsPast } = this;
    this.wantsPast = false;
    const path = `viewer/room?name=${encodeURIComponent(this.room)}&past=${wantsPast}`;
    const glance = await this.access.get<Glance>(path).catch(() => undefined);
    if (!this.isOpen) return 0;
    if (glance) this.show(glance);
    else this.showFeedAlone(wantsPast);
    return glance?.players.some(({ present }) => present) ? busyMillis : idleMillis;
  }

  private show(glance: Glance): void {
    const { tick, since, past, players, costs, budget } = glance;
    this.bench.showPlayers(reportsOf(glance));
    this.bench.showRulesErrors(glance.rules_errors);
    const work = Object.values(costs).reduce((sum, each) => sum + each, 0);
    const cost = `Together they cost ${whole(work)} a tick. Each but an admin has a budget of ${whole(budget)}.`;
    render("players-note", players.some(({ role }) => role !== "admin") && note(cost));
    if (!past) return;
    const known = `Breaks are known from tick ${whole(since)}, when the server opened this room.`;
    render("breaks-note", since > 0 && note(known));
    this.early = { tick, past };
    this.restoreIfDue();
  }

  /** As when a ticket has expired: the connection lasts, but the room answers no more questions. */
  private showFeedAlone(wantedPast: boolean): void {
    const present = [...(this.bench.picture?.scenery.players.values() ?? [])];
    this.bench.showPlayers(present.map((player) => ({ ...player, present: true })));
    render("players-note");
    if (!wantedPast) return;
    this.wantsPast = true;
    render("breaks-note", note("Breaks and switches are known only from when this page joined."));
  }

  private restoreIfDue(): void {
    const { history, picture } = this.bench;
    if (!this.early || !picture || picture.tick < this.early.tick) return;
    const { tick, past } = this.early;
    this.early = undefined;
    const isLater = (each: { tick: number }): boolean => each.tick > tick;
    const switchedLater = (id: Id): boolean => (this.switched.get(id) ?? 0) > tick;
    const laterBreaks = history.breaks.filter(isLater);
    history.restore({
      breaks: [...recordsOf(past.breaks), ...laterBreaks],
      breakTotal: past.breaks.total + laterBreaks.length,
      switchesOn: [
        ...past.switches_on.map((id) => id.join(":")).filter((id) => !switchedLater(id)),
        ...[...history.switchesOn].filter(switchedLater),
      ],
      takenOut: [...recordsOf(past.disabled), ...[...history.takenOut.values()].filter(isLater)],
    });
    this.bench.showHistory();
  }
}
