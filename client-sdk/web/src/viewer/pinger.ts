// When to ping, and the round trip that the pongs show.

/** The first few come quickly, so that the round trip is known soon after joining. */
const quickPings = 6;
const quickPingMillis = 50;
const pingMillis = 250;
const pingWindow = 16;
const longestRoundTripMillis = 3_600_000;

export class Pinger {
  #pings = 0;
  #lastPing = 0;
  #roundTrips: number[] = [];

  /** The median of the last few. */
  get roundTripMillis(): number {
    return [...this.#roundTrips].sort((a, b) => a - b)[this.#roundTrips.length >> 1] ?? 0;
  }

  restart(): void {
    this.#pings = 0;
  }

  /** The stamp for a ping, in microseconds, if one is due. */
  ping(now: number): number | undefined {
    const pause = this.#pings < quickPings ? quickPingMillis : pingMillis;
    if (this.#pings > 0 && now - this.#lastPing < pause) return undefined;
    ++this.#pings;
    this.#lastPing = now;
    return Math.floor(now * 1000);
  }

  pong(sentMicros: number, now: number): void {
    const roundTrip = now - sentMicros / 1000;
    if (roundTrip < 0 || roundTrip > longestRoundTripMillis) return;
    this.#roundTrips = [...this.#roundTrips, roundTrip].slice(-pingWindow);
  }
}
