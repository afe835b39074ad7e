// When to connect, when a silent connection is dead, and when to give up.
import type { CoreOptions } from "../core.js";

const firstPauseMillis = 100;
const maxPauseMillis = 2000;
/** Redirects in a row, with no welcome between them. It stops servers that redirect in a circle. */
const maxHops = 8;

export class Dialer {
  state: "waiting" | "opening" | "greeting" | "connected" | "closed" = "waiting";
  everConnected = false;
  heardAt = 0;
  readonly #options: CoreOptions;
  #silenceLimit = 0;
  #nextDial = -Infinity;
  #pause = firstPauseMillis;
  /** When it dialled or, once connected, when it was welcomed. */
  #since = 0;
  #hops = 0;
  #lostAt: number | undefined;

  constructor(options: CoreOptions) {
    this.#options = options;
  }

  get inUse(): boolean {
    return this.state !== "waiting" && this.state !== "closed";
  }

  /** True if it is time to open a connection. */
  dial(now: number): boolean {
    if (this.state !== "waiting" || now < this.#nextDial) return false;
    this.state = "opening";
    this.#since = now;
    return true;
  }

  welcomed(silenceLimit: number, now: number): void {
    this.state = "connected";
    this.everConnected = true;
    this.#silenceLimit = silenceLimit;
    this.#since = now;
    this.#lostAt = undefined;
    this.#hops = 0;
  }

  timedOut(now: number): boolean {
    if (this.state === "connected") return this.#silenceLimit > 0 && now - this.heardAt > this.#silenceLimit;
    return this.inUse && now - this.#since > this.#options.connectTimeoutMillis;
  }

  /** True if it will dial the new address, which it does at once. */
  redirected(): boolean {
    this.state = ++this.#hops <= maxHops ? "waiting" : "closed";
    this.#nextDial = -Infinity;
    this.#pause = firstPauseMillis;
    return this.state === "waiting";
  }

  /** True if it will dial again. */
  lost(worthRetrying: boolean, now: number): boolean {
    // A server that lets us in and drops us at once is not dialled any faster for it.
    if (this.state === "connected" && now - this.#since > maxPauseMillis) this.#pause = firstPauseMillis;
    this.#lostAt ??= now;
    const retrying = worthRetrying && now - this.#lostAt < this.#options.reconnectForMillis;
    this.state = retrying ? "waiting" : "closed";
    // At random within the pause, so that a restarted server is not met by everyone at once.
    this.#nextDial = now + (this.#pause * (1 + Math.random())) / 2;
    this.#pause = Math.min(2 * this.#pause, maxPauseMillis);
    return retrying;
  }
}
