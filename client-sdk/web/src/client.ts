// Puts a core on a socket and a clock, and turns its notices into events and promises.
import { firstStatus, maxQueuedCommands } from "./core.js";
import type { Core, Input, Output } from "./core.js";
import { PawlError, messageOf } from "./error.js";
import { LanePath } from "./lane.js";
import { openLink, parseAddress } from "./link.js";
import type { Link } from "./link.js";
import {
  checkButton,
  checkControl,
  checkedAim,
  checkedInputData,
  checkedOptions,
  checkedView,
  checkTick,
  checkTicket,
} from "./options.js";
import { ReplicaCore } from "./replica/replica_core.js";
import type { World } from "./replica/world.js";
import type { CommandReply, Notice, Notices, Options, Pose, Scenery, Status } from "./types.js";
import { SceneryBuilder } from "./viewer/scenery.js";
import { ViewerCore } from "./viewer/viewer_core.js";
import type { LaneOffer, Operation, Point, View } from "./wire/types.gen.js";
import type { Id, Init } from "./wire/values.js";

const exchangeMillis = 16;
/** Each way. A WebSocket cannot be told to wait, so past this the connection is dropped. */
const maxBacklogBytes = 256 << 20;

interface Waiter<Value> {
  resolve: (value: Value) => void;
  reject: (error: unknown) => void;
}

/** A connection to one room. It joins, follows and reconnects by itself until it is closed. */
export class Client {
  #url: URL;
  /** Undefined while the engine loads. */
  readonly #aimFractionBits: number;
  #core: Core | undefined;
  #untilLoaded: ((core: Core) => void)[] = [];
  #link: Link | undefined;
  #lane: LanePath | undefined;
  #input: Input = { opened: false, received: [] };
  #timer: ReturnType<typeof setTimeout> | undefined;
  #exchangeIsDue = false;
  /** Rules run within an exchange, and might call the client. */
  #isExchanging = false;
  #leaving = false;
  /** Why it has closed for good. */
  #end: PawlError | undefined;
  readonly #listeners = new Map<keyof Notices, Set<(notice: never) => void>>();
  readonly #unanswered = new Map<number, Waiter<CommandReply>>();
  #waitingForLive: Waiter<undefined>[] = [];

  /** `address` is the server's game port, as in "ws://127.0.0.1:7400". Throws PawlError. */
  constructor(address: string | URL, options: Options = {}) {
    this.#url = parseAddress(address);
    const checked = checkedOptions(options);
    this.#aimFractionBits = checked.aimFractionBits ?? 0;
    if (checked.feed !== "replica") {
      this.#start(new ViewerCore(checked));
      return;
    }
    ReplicaCore.load(checked)
      .then((core) => {
        this.#start(core);
      })
      .catch((error: unknown) => {
        this.#fail(error);
      });
  }

  /** A copy, as of now. */
  get status(): Status {
    const status = { ...(this.#core?.status ?? firstStatus()) };
    if (this.#end) status.phase = "closed";
    return status;
  }

  /** It changes in place, and is replaced at each `loaded`. */
  get scenery(): Scenery {
    return (this.#core ?? new SceneryBuilder()).scenery;
  }

  /** A replica's world at `status.tick`. Undefined until `loaded`, and from a desync to the next. */
  get confirmed(): World | undefined {
    return this.#core?.worlds?.confirmed;
  }

  /** The same some ticks on, with this client's own commands. Without prediction, no further. */
  get predicted(): World | undefined {
    return this.#core?.worlds?.predicted;
  }

  /** For drawing: interpolated to now, and predicted if prediction is on. */
  poses(): Pose[] {
    this.#exchange();
    return this.#core?.poses() ?? [];
  }

  /** Returns a function that stops the listening. No listener runs inside a call to the client. */
  on<Kind extends keyof Notices>(kind: Kind, listener: (notice: Notices[Kind]) => void): () => void {
    const listeners = this.#listeners.get(kind) ?? new Set();
    this.#listeners.set(kind, listeners.add(listener));
    return () => listeners.delete(listener);
  }

  /** Resolves once the client is live, and rejects with a PawlError if it closes first. */
  ready(): Promise<undefined> {
    if (this.#end) return Promise.reject(this.#end);
    if (this.status.phase === "live") return Promise.resolve(undefined);
    return new Promise((resolve, reject) => this.#waitingForLive.push({ resolve, reject }));
  }

  /**
   * Queues operations that apply whole or not at all, and at most once. `tick` is where to apply
   * them, if not as soon as can be. A refusal is a reply too, so check `outcome.code`. It rejects
   * only if nothing was queued.
   */
  submit(operations: readonly Init<Operation>[], tick?: number): Promise<CommandReply> {
    return new Promise((resolve, reject) => {
      const waiter: Waiter<CommandReply> = { resolve, reject };
      if (this.#leaving || this.#end) throw new PawlError("io", "the client is closed");
      const kept = this.#core ? operations : structuredClone(operations);
      this.#tell((core) => {
        try {
          this.#unanswered.set(core.submit(kept, tick), waiter);
        } catch (error) {
          waiter.reject(error);
        }
      });
      if (!this.#core) this.ready().catch(reject);
    });
  }

  /** For a definition that others refer to before it is answered. Use ids in the order made. */
  newId(): Id {
    if (!this.#core) throw new PawlError("invalid", "an id needs the player's number; wait for ready()");
    return this.#core.newId();
  }

  /** Holds a control at a value from -1 to 1, until it is set again, across reconnects too. */
  setControl(channel: number, value: number): void {
    checkControl(channel, value);
    this.#tell((core) => {
      core.setControl(channel, value);
    });
  }

  /** Holds or releases one of 16 buttons. Going down is a press, which the room counts once. */
  setButton(button: number, down: boolean): void {
    checkButton(button, down);
    this.#tell((core) => {
      core.setButton(button, down);
    });
  }

  /** It stays until it is set again. */
  setAim(aim: Point): void {
    const checked = checkedAim(aim, this.#aimFractionBits);
    this.#tell((core) => {
      core.setAim(checked);
    });
  }

  /** At most 16 bytes for the game's rules, which stay until they are set again. */
  setInputData(data: Uint8Array): void {
    const checked = checkedInputData(data);
    this.#tell((core) => {
      core.setInputData(checked);
    });
  }

  /** In a lockstep room: no more commands will come for this tick or those before it. */
  finishInput(tick: number): void {
    checkTick(tick);
    this.#tell((core) => {
      core.finishInput(tick);
    });
  }

  /** Replaces a viewer's whole view. */
  setView(view: Init<View>): void {
    const checked = checkedView(view);
    this.#tell((core) => {
      core.setView?.(checked);
    });
  }

  /** For every later connection: renew a ticket before it expires. */
  setTicket(ticket: string): void {
    checkTicket(ticket);
    this.#tell((core) => {
      core.setTicket(ticket);
    });
  }

  /** Says goodbye. Commands that are still unanswered get the code `io`. */
  close(): void {
    this.#leaving = true;
    this.#tell((core) => {
      core.close();
    });
    this.#exchange();
  }

  #start(core: Core): void {
    this.#core = core;
    for (const call of this.#untilLoaded.splice(0)) call(core);
    this.#exchangeSoon();
  }

  #tell(call: (core: Core) => void): void {
    if (this.#end) return;
    if (this.#core) {
      call(this.#core);
      this.#exchangeSoon();
    } else if (this.#untilLoaded.length < maxQueuedCommands || this.#leaving) {
      this.#untilLoaded.push(call);
    } else {
      throw new PawlError("limit", "too much is queued while the engine loads; wait for ready()");
    }
  }

  /** Messages drive the client as well as the timer, which a browser slows in a hidden tab. */
  #exchangeSoon(): void {
    if (this.#exchangeIsDue) return;
    this.#exchangeIsDue = true;
    queueMicrotask(() => {
      this.#exchangeIsDue = false;
      this.#exchange();
    });
  }

  #exchange(): void {
    if (!this.#core || this.#end || this.#isExchanging) return;
    this.#isExchanging = true;
    this.#input.laneUp = this.#lane?.isUp ?? false;
    try {
      this.#carryOut(this.#core.exchange(this.#input, performance.now()));
    } catch (error) {
      this.#fail(error);
    } finally {
      this.#isExchanging = false;
    }
  }

  #carryOut(out: Output): void {
    this.#input = { opened: false, received: [] };
    for (const bytes of out.send) this.#link?.send(bytes);
    for (const datagram of out.datagrams ?? []) this.#lane?.send(datagram);
    if (out.close) this.#hangUp();
    if (out.laneOffer) this.#openLane(out.laneOffer);
    if (out.address) this.#url = parseAddress(out.address, this.#url);
    if (out.open) this.#dial();
    if (Math.max(this.#link?.unsentBytes ?? 0, this.status.queuedBytes) > maxBacklogBytes) {
      this.#hangUp();
      this.#input.closed = "the client has fallen too far behind";
    }
    clearTimeout(this.#timer);
    this.#timer = setTimeout(
      () => {
        this.#exchange();
      },
      out.busy ? 0 : exchangeMillis,
    );
    for (const notice of out.notices) this.#announce(notice);
    if (this.status.phase === "live") {
      for (const { resolve } of this.#waitingForLive.splice(0)) resolve(undefined);
    }
  }

  #dial(): void {
    const hear = (note: (input: Input) => void): void => {
      if (this.#link !== link) return;
      note(this.#input);
      this.#exchangeSoon();
    };
    let link: Link | undefined;
    try {
      this.#link = link = openLink(this.#url, {
        opened: () => {
          hear((input) => (input.opened = true));
        },
        received: (bytes) => {
          hear((input) => input.received.push(bytes));
        },
        closed: (why) => {
          hear((input) => (input.closed ??= why));
        },
      });
    } catch (error) {
      this.#input.closed = messageOf(error);
    }
  }

  #openLane(offer: LaneOffer): void {
    const lane = new LanePath(offer, this.#url, (datagram) => {
      if (this.#lane !== lane) return;
      (this.#input.datagrams ??= []).push(datagram);
      this.#exchangeSoon();
    });
    this.#lane = lane;
  }

  #hangUp(): void {
    this.#lane?.close();
    this.#lane = undefined;
    this.#link?.close();
    this.#link = undefined;
  }

  /** Ends a client whose core cannot go on, as when the engine has not loaded or is out of memory. */
  #fail(error: unknown): void {
    const code = error instanceof PawlError ? error.code : "io";
    this.#announce({ kind: "disconnected", code, message: messageOf(error), retrying: false, address: "", result: "" });
  }

  #announce(notice: Notice): void {
    if (this.#end) return;
    // Each in a task of its own, so that one that throws harms neither the client nor the others.
    const listeners = this.#listeners.get(notice.kind);
    for (const listener of listeners ?? []) {
      queueMicrotask(() => {
        if (listeners?.has(listener)) listener(notice as never);
      });
    }
    if (notice.kind === "reply") {
      this.#unanswered.get(notice.command)?.resolve(notice);
      this.#unanswered.delete(notice.command);
    } else if (notice.kind === "disconnected" && !notice.retrying) {
      const error = new PawlError(notice.code === "none" ? "io" : notice.code, notice.message);
      this.#end = error;
      this.#hangUp();
      clearTimeout(this.#timer);
      for (const { reject } of [...this.#waitingForLive.splice(0), ...this.#unanswered.values()]) reject(error);
      this.#unanswered.clear();
    }
  }
}
