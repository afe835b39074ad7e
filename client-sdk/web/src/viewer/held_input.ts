// Decides when a game's controls and buttons are sent. They go together, as one command of the
// outbox, whose sequence number is what makes each press run once.
import { HeldButtons } from "./held_buttons.js";
import { HeldControls } from "./held_controls.js";
import type { Outbox } from "./outbox.js";

/** A third of the default control timeout, which only a replica can look up. */
const refreshTicks = 10;

export class HeldInput {
  readonly controls = new HeldControls();
  readonly buttons = new HeldButtons();
  #lastSent = -Infinity;

  /** The room let go of everything when the last connection ended. */
  welcome(): void {
    this.buttons.forgetSent();
    this.#lastSent = -Infinity;
  }

  /**
   * Sends a press at once, and other changes about once a tick at most. The room lets go for a
   * silent player, so what is held is sent again every `refreshTicks`.
   */
  update(outbox: Outbox, tickMillis: number, now: number): void {
    const { controls, buttons } = this;
    const wait = tickMillis * (controls.changed || buttons.changed ? 0.75 : refreshTicks);
    if (!buttons.hasPresses && now - this.#lastSent < wait) return;
    const operations = [...controls.describe(), ...buttons.describe()];
    if (operations.length === 0 || !outbox.submitQuietly(operations)) return;
    controls.markSent();
    buttons.markSent();
    this.#lastSent = now;
  }
}
