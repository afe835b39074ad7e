// The buttons, aim and opaque input that a game holds, and the presses that have yet to be sent.
import { buttonCount } from "../core.js";
import type { Operation, Point } from "../wire/types.gen.js";
import type { Init } from "../wire/values.js";

/** Of one button, as in the room. */
const maxWaitingPresses = 255;

interface Held {
  buttons: number;
  aim?: Point;
  data?: Uint8Array;
}

export class HeldButtons {
  readonly #wanted: Held = { buttons: 0 };
  #sent: Held = { buttons: 0 };
  readonly #presses = new Uint8Array(buttonCount);

  get hasPresses(): boolean {
    return this.#presses.some((count) => count > 0);
  }

  get changed(): boolean {
    const [wanted, sent] = [this.#wanted, this.#sent];
    const aimMoved = wanted.aim?.x !== sent.aim?.x || wanted.aim?.y !== sent.aim?.y;
    return wanted.buttons !== sent.buttons || aimMoved || wanted.data?.join() !== sent.data?.join();
  }

  set(button: number, down: boolean): void {
    const bit = 1 << button;
    const { buttons } = this.#wanted;
    if (down && (buttons & bit) === 0) {
      this.#presses[button] = Math.min((this.#presses[button] ?? 0) + 1, maxWaitingPresses);
    }
    this.#wanted.buttons = down ? buttons | bit : buttons & ~bit;
  }

  setAim(aim: Point): void {
    this.#wanted.aim = aim;
  }

  setData(data: Uint8Array): void {
    this.#wanted.data = data;
  }

  /** An operation holds one press of each button, so more presses take more operations. */
  describe(): Init<Operation>[] {
    const { buttons } = this.#wanted;
    if (buttons === 0 && !this.changed && !this.hasPresses) return [];
    return Array.from({ length: Math.max(1, ...this.#presses) }, (_, round): Init<Operation> => {
      const presses = this.#presses.reduce((mask, count, button) => (count > round ? mask | (1 << button) : mask), 0);
      return { op: "set_input", ...(round === 0 ? this.#wanted : { buttons }), presses };
    });
  }

  markSent(): void {
    this.#presses.fill(0);
    this.#sent = { ...this.#wanted };
  }

  /** A room that has forgotten the player must hear the aim and the bytes again. */
  forgetSent(): void {
    this.#sent = { buttons: this.#sent.buttons };
  }
}
