import type { Notices } from "../types.js";
import type { Event } from "../wire/types.gen.js";

export const maxWaitingEffects = 1024;
export const maxEffectAgeMillis = 1000;

/** Holds each event for the next frame, once, whether it is first heard as predicted or as confirmed. */
export class Effects {
  #waiting: { event: Event; heardAt: number }[] = [];

  hear({ event, certainty, prediction }: Notices["event"], now: number): void {
    if (certainty !== "predicted" && prediction !== 0) return;
    if (this.#waiting.push({ event, heardAt: now }) > maxWaitingEffects) this.#waiting.shift();
  }

  /** A hidden tab has no frames, and must not play all that it missed when it is shown again. */
  take(now: number): Event[] {
    const fresh = this.#waiting.splice(0).filter(({ heardAt }) => now - heardAt <= maxEffectAgeMillis);
    return fresh.map(({ event }) => event);
  }
}
