// The room returns the controls of a silent or absent player to neutral, so those that are held are
// sent again at intervals.
import { controlChannels } from "../core.js";
import type { Outbox } from "./outbox.js";

/** A third of the default control timeout, which only a replica can look up. */
const refreshTicks = 10;

export class HeldControls {
  readonly #wanted = new Float32Array(controlChannels);
  readonly #sent = new Float32Array(controlChannels);
  #lastSent = -Infinity;

  set(channel: number, value: number): void {
    this.#wanted[channel] = value;
  }

  /** Sends changes about once a tick at most, and what is held every `refreshTicks`. */
  update(outbox: Outbox, tickMillis: number, now: number): void {
    const changed = this.#wanted.some((value, channel) => value !== this.#sent[channel]);
    if (now - this.#lastSent < tickMillis * (changed ? 0.75 : refreshTicks)) return;
    const operations = [...this.#wanted.entries()]
      .filter(([channel, value]) => value !== 0 || this.#sent[channel] !== 0)
      .map(([channel, value]) => ({ op: "set_control", channel, value }) as const);
    if (operations.length === 0 || !outbox.submitQuietly(operations)) return;
    this.#sent.set(this.#wanted);
    this.#lastSent = now;
  }
}
