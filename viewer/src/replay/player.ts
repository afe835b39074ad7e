// Keeps the page at the tick that the user wants. One request is under way at a time, and ticks
// that were wanted meanwhile are passed over, so a heavy world scrubs coarsely and never lags.
import { Feed } from "../model/feed.js";
import { plotSeconds } from "../model/history.js";
import type { Picture } from "../model/picture.js";
import { messageOf, whole } from "../ui/format.js";
import { toast } from "../ui/widgets.js";
import type { Workbench } from "../ui/workbench.js";
import type { Moment, Reel, ReplayApi, Stretch, TickDetails } from "./api.js";
import { feedAll, maxStride } from "./api.js";
import { Past } from "./past.js";
import { nearestHeld } from "./spans.js";
import { isOutage } from "./watch.js";

/** After a jump, so that a break just before it shows at once. */
const leadTicks = 20;

export class Player {
  wanted: number;
  /** 1 plays, −1 plays backward and 0 is paused. */
  direction = 0;
  speed = 1;
  /** It is still fetching something of the tick. */
  busy = false;
  /** The replica's world, in a bundle. */
  ghost: Picture | undefined;
  moment: Moment | undefined;
  /** Of the tick on show, once it has stood still. */
  details: TickDetails | undefined;
  onChange: (() => void) | undefined;

  private readonly ghostFeed = new Feed();
  private shown: number | undefined;
  private readonly past: Past;
  /** The tick and the inspected ids, if what is on show owes nothing to the ticks shown before. */
  private settled: string | undefined;
  /** The last request failed, and is not made again until the user or the reel moves. */
  private failed = false;
  private clock: number | undefined;

  constructor(
    private readonly api: ReplayApi,
    public reel: Reel,
    private readonly bench: Workbench,
  ) {
    this.wanted = reel.first;
    this.past = new Past(api, bench.history);
  }

  get tickRate(): number {
    return this.bench.picture?.tickRate ?? 60;
  }

  /** From a gap it goes on in `direction`, or with 0 to the nearer side. */
  seek(tick: number, direction = 0): void {
    this.stop();
    this.want(tick, direction);
  }

  play(direction: number): void {
    const { first, last } = this.reel;
    this.stop();
    this.direction = direction;
    this.want(direction !== 0 && this.atEnd ? first + last - this.wanted : this.wanted);
    if (direction !== 0) this.runClock(undefined, 0);
  }

  /** For a later state of the same recording. */
  takeReel(reel: Reel): void {
    const { wanted } = this;
    if (reel === this.reel && this.shown === wanted) return;
    const resynced = String(reel.resyncs.at(-1)) !== String(this.reel.resyncs.at(-1));
    if (resynced) this.shown = this.details = undefined;
    this.reel = reel;
    if (nearestHeld(reel, wanted) !== wanted) {
      toast(
        "warn",
        `The journal no longer has tick ${whole(wanted)}`,
        `It now starts at tick ${whole(reel.first)}.`,
      );
      this.want(wanted);
    } else if (this.failed) {
      this.onChange?.();
    } else {
      this.catchUp();
    }
  }

  /** Fetches whatever the page lacks, as after a change of selection. */
  catchUp(): void {
    this.failed = false;
    void this.pump();
  }

  /** Playing waits at the end of a journal that is still being written. */
  private get atEnd(): boolean {
    const { first, last, growing } = this.reel;
    return this.direction > 0 ? this.wanted === last && !growing : this.wanted === first;
  }

  private get plotTicks(): number {
    return Math.min(plotSeconds * this.tickRate, maxStride);
  }

  private stop(): void {
    this.direction = 0;
    if (this.clock !== undefined) cancelAnimationFrame(this.clock);
  }

  private runClock(before: number | undefined, owed: number): void {
    this.clock = requestAnimationFrame((now) => {
      const rate = this.tickRate * this.speed;
      const due = Math.min(owed + (rate * (now - (before ?? now))) / 1000, Math.max(rate / 4, 1));
      const ticks = this.busy ? 0 : Math.floor(due);
      if (ticks > 0) this.want(this.wanted + this.direction * ticks, this.direction);
      if (this.atEnd) this.play(0);
      else this.runClock(now, due - ticks);
    });
  }

  private want(tick: number, direction = 0): void {
    this.wanted = nearestHeld(this.reel, tick, direction);
    this.catchUp();
    this.onChange?.();
  }

  private async pump(): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    try {
      // A turn later, so that a pause and a seek together cost one request.
      await Promise.resolve();
      while (await this.takeOneStep()) this.onChange?.();
    } catch (error) {
      await this.recover(error);
    }
    this.busy = false;
    this.onChange?.();
  }

  private async recover(error: unknown): Promise<void> {
    this.shown = undefined;
    this.stop();
    if (isOutage(error)) return;
    // If retention took the tick, `takeReel` will say so and move on.
    const reel = await this.api.reel().catch(() => this.reel);
    this.failed = nearestHeld(reel, this.wanted) === this.wanted;
    if (this.failed) toast("bad", "Cannot show that tick", messageOf(error));
  }

  /** False once there is nothing to do. */
  private async takeOneStep(): Promise<boolean> {
    const { wanted: to, shown, bench } = this;
    if (shown !== to) {
      const follows = shown !== undefined && shown < to && to - shown <= maxStride;
      await (follows ? this.load({ from: shown, to, fresh: false }) : this.jump(leadTicks));
      return true;
    }
    if (this.direction !== 0) return false;
    const broke = bench.selectedBreak;
    if (this.details?.tick !== to) {
      this.details = await this.api.details(to);
    } else if (
      (broke && (await this.past.findPlot(broke, this.plotTicks))) ||
      (await this.past.findBreaks())
    ) {
      bench.showHistory();
    } else if (this.settled !== this.situation) {
      await this.jump(this.leadToSettle);
    } else {
      return this.wanted !== to;
    }
    return true;
  }

  private get situation(): string {
    return `${this.wanted} ${this.bench.inspected.join()}`;
  }

  private get leadToSettle(): number {
    return this.bench.inspected.length > 0 ? this.plotTicks : leadTicks;
  }

  private async jump(lead: number): Promise<void> {
    const { wanted: to, situation, leadToSettle } = this;
    await this.load({ from: Math.max(to - lead, 0), to, fresh: true });
    if (lead === leadToSettle) this.settled = situation;
  }

  private async load(stretch: Stretch): Promise<void> {
    const { api, bench } = this;
    const [own, other] = await Promise.all([
      api.frames(0, stretch, bench.inspected),
      this.reel.sides > 1 ? api.frames(1, stretch, []) : [],
    ]);
    // Afterwards, when the program's world already stands at that tick.
    const moment = await api.moment(stretch.to);
    feedAll(bench.feed, own);
    feedAll(this.ghostFeed, other);
    this.moment = moment;
    this.settled = undefined;
    this.ghost = this.ghostFeed.develop().picture;
    this.shown = stretch.to;
    if (this.details?.tick !== stretch.to) this.details = undefined;
    this.past.show(moment);
    bench.show();
    this.past.showTakenOut(bench.picture);
    bench.showHistory();
  }
}
