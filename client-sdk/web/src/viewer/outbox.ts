// A client's commands, from being submitted until they are durable. Each keeps its sequence number
// however often it is sent, which is what lets the server run it only once.
import { maxQueuedCommands } from "../core.js";
import type { Output } from "../core.js";
import { PawlError } from "../error.js";
import { decode } from "../wire/decode.js";
import { encodeFrame } from "../wire/encode.js";
import { encodeClientMessage, maxClientFrameBytes, prefixBytes } from "../wire/frames.js";
import * as tables from "../wire/tables.gen.js";
import type { Operation, Outcome, Reply, Submit, Welcome } from "../wire/types.gen.js";
import { makeId, parseId } from "../wire/values.js";
import type { Id, Init } from "../wire/values.js";
import { unnamedIds } from "./unnamed_ids.js";

const maxOperations = 4096;
const maxQueuedBytes = 8 << 20;
const maxQuietCommands = 128;
/** These two are well inside a server's limits, so that commands which arrive in a bunch are not refused. */
const maxBytesInFlight = 2 * maxClientFrameBytes;
const burstMillis = 250;
/** Room for the message round the command, and its sequence number. */
const stampBytes = 64;

interface Entry {
  /** 0 for a command of the SDK's own, whose reply nobody hears. */
  number: number;
  /** The sequence number is 0 until it is first sent. */
  submit: Submit;
  bytes: number;
  answeredAt?: number;
}

function sumBytes(entries: Entry[]): number {
  return entries.reduce((sum, entry) => sum + entry.bytes, 0);
}

export class Outbox {
  /** Unanswered, in order. The first `#inFlight` were sent on this connection. */
  #waiting: Entry[] = [];
  #inFlight = 0;
  #quiet = 0;
  #waitingBytes = 0;
  /** Accepted, but a power cut on the server could still undo them. */
  #kept: Entry[] = [];
  #keptBytes = 0;
  #welcome: Welcome | undefined;
  #lastNumber = 0;
  #lastSequence = 0;
  /** Before the first welcome, how many ids the queued commands will use. */
  #lastCounter = 0;
  /** The earliest time at which the server's rate limit allows the next command. */
  #rateClock = -Infinity;

  get unanswered(): number {
    return this.#waiting.length - this.#quiet;
  }

  get bytes(): number {
    return this.#waitingBytes + this.#keptBytes;
  }

  submit(operations: readonly Init<Operation>[], tick = 0): number {
    const entry = this.#prepare(operations, tick);
    if (this.unanswered >= maxQueuedCommands || this.#waitingBytes + entry.bytes > maxQueuedBytes) {
      throw new PawlError("limit", "the command queue is full; wait until replies have come");
    }
    for (const operation of entry.submit.operations) this.#countIds(operation);
    entry.number = ++this.#lastNumber;
    this.#push(entry);
    return entry.number;
  }

  /** False if there is no room for it. */
  submitQuietly(operations: readonly Init<Operation>[]): boolean {
    if (this.#quiet >= maxQuietCommands) return false;
    this.#push(this.#prepare(operations, 0));
    return true;
  }

  newId(): Id {
    if (!this.#welcome) throw new PawlError("invalid", "an id needs the player's number; wait for ready()");
    return makeId(this.#welcome.player, ++this.#lastCounter);
  }

  welcome(welcome: Welcome, out: Output): void {
    const stranger = this.#welcome !== undefined && this.#welcome.player !== welcome.player;
    const survives = (entry: Entry): boolean => !stranger && entry.submit.sequence <= welcome.lastSequence;
    const again = [...this.#kept.filter((entry) => !survives(entry)), ...this.#waiting];
    this.#kept = this.#kept.filter(survives);
    this.#keptBytes = sumBytes(this.#kept);
    this.#waiting = [];
    this.#waitingBytes = this.#quiet = this.#inFlight = 0;
    for (const entry of again) this.#push(entry);
    // Under a new player number the server could not tell a retry from a new command.
    while (stranger && this.#waiting[0]?.submit.sequence) {
      this.#fail("the room has forgotten this player, so the command may or may not have run", out);
    }
    this.#lastSequence = Math.max(this.#lastSequence, welcome.lastSequence);
    this.#lastCounter = this.#welcome
      ? Math.max(this.#lastCounter, welcome.lastCounter)
      : this.#lastCounter + welcome.lastCounter;
    this.#welcome = welcome;
  }

  /** Sends what the server's limits allow. */
  flush(now: number, out: Output): void {
    if (!this.#welcome || this.#inFlight === this.#waiting.length) return;
    const { maxPendingCommands, commandsPerSecond } = this.#welcome;
    let bytes = sumBytes(this.#waiting.slice(0, this.#inFlight));
    this.#rateClock = Math.max(this.#rateClock, now - burstMillis);
    for (const entry of this.#waiting.slice(this.#inFlight, Math.max(1, maxPendingCommands))) {
      bytes += entry.bytes;
      if (bytes > maxBytesInFlight || this.#rateClock > now) return;
      entry.submit.sequence ||= ++this.#lastSequence;
      out.send.push(encodeClientMessage({ kind: "submit", ...entry.submit }));
      ++this.#inFlight;
      if (commandsPerSecond > 0) this.#rateClock += 1000 / commandsPerSecond;
    }
  }

  /** The tick named by the first command that has yet to be sent. */
  get firstUnsentTick(): number | undefined {
    return this.#waiting[this.#inFlight]?.submit.tick;
  }

  reply({ sequence, tick, outcome }: Reply, out: Output): void {
    // The server may still answer, unasked, what an earlier connection sent.
    const entry = this.#waiting[0];
    if (entry?.submit.sequence !== sequence || sequence === 0) return;
    this.#answerFirst(tick, outcome, out);
    if (outcome.code !== "none") return;
    entry.answeredAt = tick;
    this.#kept.push(entry);
    this.#keptBytes += entry.bytes;
    while (this.#kept.length > maxQueuedCommands || this.#keptBytes > maxQueuedBytes) this.#dropOldestKept();
  }

  release(durableTick: number): void {
    while ((this.#kept[0]?.answeredAt ?? Infinity) < durableTick) this.#dropOldestKept();
  }

  abandon(out: Output): void {
    while (this.#waiting[0]) {
      this.#fail(
        this.#waiting[0].submit.sequence > 0
          ? "the connection closed before the answer, so the command may or may not have run"
          : "the connection closed before the command was sent",
        out,
      );
    }
  }

  /** Going through the codec checks the operations, and copies them out of the caller's reach. */
  #prepare(operations: readonly Init<Operation>[], tick: number): Entry {
    const frame = encodeFrame(tables.Submit, { tick, operations });
    if (operations.length > maxOperations) {
      throw new PawlError("limit", `a command may have at most ${maxOperations} operations; split it`);
    }
    const submit = decode(tables.Submit, frame.subarray(prefixBytes)) as Submit;
    const bytes = encodeFrame(tables.Submit, submit).length + stampBytes;
    if (bytes > maxClientFrameBytes) {
      throw new PawlError(
        "limit",
        `the command takes ${bytes} bytes, and the most is ${maxClientFrameBytes}; split it`,
      );
    }
    return { number: 0, submit, bytes };
  }

  /** Keeps `newId` clear of the ids that this operation uses. */
  #countIds(operation: Operation): void {
    if (!("id" in operation)) {
      this.#lastCounter += unnamedIds(operation);
    } else {
      if (!operation.id) ++this.#lastCounter;
      if (!this.#welcome) return;
      operation.id ||= makeId(this.#welcome.player, this.#lastCounter);
      const id = parseId(operation.id);
      if (id?.player === this.#welcome.player) this.#lastCounter = Math.max(this.#lastCounter, id.counter);
    }
  }

  #push(entry: Entry): void {
    this.#waiting.push(entry);
    this.#waitingBytes += entry.bytes;
    if (entry.number === 0) ++this.#quiet;
  }

  #answerFirst(tick: number, outcome: Outcome, out: Output): void {
    const entry = this.#waiting.shift();
    if (!entry) return;
    this.#waitingBytes -= entry.bytes;
    this.#inFlight = Math.max(0, this.#inFlight - 1);
    if (entry.number === 0) --this.#quiet;
    else out.notices.push({ kind: "reply", command: entry.number, tick, outcome, revised: "answeredAt" in entry });
  }

  #fail(message: string, out: Output): void {
    this.#answerFirst(0, { code: "io", message, operation: 0, created: [] }, out);
  }

  #dropOldestKept(): void {
    this.#keptBytes -= this.#kept.shift()?.bytes ?? 0;
  }
}
