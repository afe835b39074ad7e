// Plays frames of poses late enough for the next one to have come, on a clock that eases toward
// the stream's, and never guesses past the last.
import type { Pose } from "../types.js";

const maxFrames = 32;
/** A frame that is later than the median by more than this met a stall, not jitter. */
const maxJitterMillis = 100;
/** Nobody notices time running this much fast or slow. */
const maxSlew = 0.05;
/** Easing over a larger error would take too long. */
const jumpMillis = 150;

interface Frame {
  /** Its tick, in the room's milliseconds. */
  time: number;
  poses: readonly Pose[];
}

export class Playback {
  #frames: Frame[] = [];
  /** For each recent frame, its time of arrival minus its time in the room. */
  #delays: number[] = [];
  #gap = 0;
  #wantedLag = 0;
  #lag = Infinity;
  #now = 0;

  /** The room's clock has jumped, as after a pause. */
  restartClock(): void {
    this.#delays = [];
    this.#lag = Infinity;
  }

  add(time: number, poses: readonly Pose[], now: number): void {
    const last = this.#frames.at(-1);
    if (last && time > last.time && this.#delays.length > 0) {
      this.#gap += (time - last.time - this.#gap) / Math.min(8, this.#delays.length);
    }
    this.#frames = [...this.#frames.filter((frame) => frame.time < time), { time, poses }].slice(-maxFrames);
    this.#delays = [...this.#delays, now - time].slice(-maxFrames);
    const sorted = [...this.#delays].sort((a, b) => a - b);
    const limit = (sorted[sorted.length >> 1] ?? 0) + maxJitterMillis;
    this.#wantedLag = Math.max(...sorted.filter((delay) => delay <= limit)) + this.#gap;
  }

  advance(now: number): void {
    const error = this.#wantedLag - this.#lag;
    const most = maxSlew * (now - this.#now);
    this.#lag = Math.abs(error) > jumpMillis ? this.#wantedLag : this.#lag + Math.max(-most, Math.min(most, error));
    this.#now = now;
    while ((this.#frames[1]?.time ?? Infinity) <= now - this.#lag) this.#frames.shift();
  }

  sample(): Pose[] {
    const [from, to] = this.#frames;
    if (!from) return [];
    const share = to ? (this.#now - this.#lag - from.time) / (to.time - from.time) : 0;
    if (!to || share <= 0) return [...from.poses];
    // Angles never wrap, so they blend like any other number, however fast a body spins.
    const blend = (a: number, b: number): number => a + share * (b - a);
    let byId: Map<string, Pose> | undefined;
    return from.poses.map((pose, place) => {
      let next = to.poses[place];
      if (next?.id !== pose.id) next = (byId ??= new Map(to.poses.map((each) => [each.id, each]))).get(pose.id);
      if (!next) return pose;
      const position = { x: blend(pose.position.x, next.position.x), y: blend(pose.position.y, next.position.y) };
      return { id: pose.id, position, angle: blend(pose.angle, next.angle), awake: pose.awake };
    });
  }
}
