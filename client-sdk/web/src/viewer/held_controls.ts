// The controls that a game holds. Their changes go out about once a tick, so each change of sign
// that an exchange has seen is kept until then, or a tap of one frame would be lost.
import { controlChannels } from "../core.js";
import type { Operation } from "../wire/types.gen.js";
import type { Init } from "../wire/values.js";

/** With a present value for each control, they fit the room's queue. */
const maxPassed = 16;

function changesSign(before: number, after: number): boolean {
  return Math.sign(before) !== Math.sign(after);
}

function setControl(channel: number, value: number): Init<Operation> {
  return { op: "set_control", channel, value, inTurn: true };
}

export class HeldControls {
  readonly #wanted = new Float32Array(controlChannels);
  readonly #sampled = new Float32Array(controlChannels);
  /** The last value of each that was sent, or is in `#passed`. */
  readonly #committed = new Float32Array(controlChannels);
  #passed: Init<Operation>[] = [];

  get changed(): boolean {
    return this.#passed.length > 0 || this.#sampled.some((value, channel) => value !== this.#committed[channel]);
  }

  set(channel: number, value: number): void {
    this.#wanted[channel] = value;
  }

  /** Once an exchange. A value that was set and undone between two never counted. */
  sample(): void {
    for (const [channel, before] of this.#sampled.entries()) {
      const unsent = changesSign(this.#committed[channel] ?? 0, before);
      if (!unsent || !changesSign(before, this.#wanted[channel] ?? 0) || this.#passed.length === maxPassed) continue;
      this.#passed.push(setControl(channel, before));
      this.#committed[channel] = before;
    }
    this.#sampled.set(this.#wanted);
  }

  /** The values that have come and gone, and then all that is held or has been let go. */
  describe(): Init<Operation>[] {
    const present = [...this.#sampled.entries()]
      .filter(([channel, value]) => value !== 0 || this.#committed[channel] !== 0)
      .map(([channel, value]) => setControl(channel, value));
    return [...this.#passed, ...present];
  }

  markSent(): void {
    this.#passed = [];
    this.#committed.set(this.#sampled);
  }
}
