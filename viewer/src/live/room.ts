// One open room: its connections, and what the page says about them.
import type { Client, Disconnected, Init, ReplicaStatus, ServerMessage, View } from "@pawl/client";
import { element, html, render, throttled } from "../ui/dom.js";
import { note, showNotice, toast } from "../ui/widgets.js";
import type { Workbench } from "../ui/workbench.js";
import type { Access } from "./access.js";
import { Hand } from "./hand.js";
import { clockButtons, replicaList, statePill } from "./panels.js";
import { Verifier } from "./verifier.js";

/** Every event but those of contacts, sensors and hits. */
const eventMask = 0b11_1111_1000_0011;
/** Bodies and joints that the page decodes in a second. A larger world comes less often. */
const itemsPerSecond = 60_000;
/** A larger world is verified only on request. */
const maxItemsToVerify = 3000;
const panelMillis = 200;

function viewOf(bench: Workbench, rateHertz: number): Init<View> {
  const poses = { precision: 1e-4, anglePrecision: 1e-4 };
  return {
    rateHertz,
    poses,
    eventMask,
    jointLoads: true,
    belts: true,
    replicas: true,
    inspect: bench.inspected,
  };
}

export class Room {
  private readonly hand: Hand;
  readonly verifier: Verifier;
  private replicas: readonly ReplicaStatus[] = [];
  private rateHertz = 60;
  private joined = false;
  private closed = false;
  private readonly refresh = throttled(panelMillis, () => {
    this.renderPanels();
  });

  static async open(name: string, access: Access, bench: Workbench): Promise<Room> {
    const client = await access.connect(name, { feed: "viewer", role: "spectator", view: viewOf(bench, 60) });
    return new Room(name, access, bench, client);
  }

  private constructor(
    readonly name: string,
    private readonly access: Access,
    private readonly bench: Workbench,
    private readonly client: Client,
  ) {
    const engine = new URL("viewer/pawl.wasm", location.href);
    this.hand = new Hand(() => access.connect(name, { feed: "none" }));
    this.verifier = new Verifier(() =>
      access.connect(name, { feed: "replica", role: "spectator", player: "viewer", engine }),
    );
    client.on("received", ({ message }) => {
      if (!this.closed) this.receive(message);
    });
    client.on("disconnected", (why) => {
      if (!this.closed) this.explain(why);
    });
    this.refresh();
  }

  /** It was open, and the connection is lost for good. */
  get hasEnded(): boolean {
    return this.joined && this.client.status.phase === "closed";
  }

  takeHand(): Hand {
    const { roomState, pacing } = this.client.status;
    if (roomState !== "running" || pacing === "stepped") {
      toast("warn", "The room is standing still", "What you do takes effect when it next steps.");
    }
    return this.hand;
  }

  updateView(): void {
    this.client.setView(viewOf(this.bench, this.rateHertz));
  }

  close(): void {
    this.closed = true;
    this.client.close();
    this.hand.close();
    this.verifier.close();
  }

  private receive(message: ServerMessage): void {
    this.bench.feed.take(message);
    if (message.kind === "status") {
      this.replicas = message.replicas;
      // A room may have stopped between two poses. A new view brings those of its last tick.
      if (message.state === "paused" && message.tick !== this.bench.picture?.tick) this.updateView();
    }
    if (message.kind === "welcome") showNotice();
    if (message.kind === "poses") {
      this.bench.show();
      this.suitToSize();
    }
    this.refresh();
  }

  private suitToSize(): void {
    const { bodies, joints } = this.client.scenery;
    const items = bodies.size + joints.size;
    const rateHertz = [60, 30, 10, 4].find((rate) => rate * items <= itemsPerSecond) ?? 1;
    if (rateHertz !== this.rateHertz) {
      this.rateHertz = rateHertz;
      this.updateView();
    }
    if (!this.joined && this.access.config.has_engine && items <= maxItemsToVerify) this.verifier.toggle();
    this.joined = true;
  }

  private explain({ reason, message, retrying }: Disconnected): void {
    this.refresh();
    if (reason === "unauthorized") {
      this.access.askToSignIn(message);
    } else if (retrying) {
      showNotice("Reconnecting…", message);
    } else if (reason === undefined && !this.joined) {
      this.access.askForPort();
    } else {
      const retry = html("button", { class: "primary", "data-room": this.name }, "Try again");
      showNotice("Disconnected", message, retry);
    }
  }

  private renderPanels(): void {
    if (this.closed) return;
    const { status } = this.client;
    const { has_engine: hasEngine } = this.access.config;
    render("state", statePill(status));
    element("state").title = status.roomMessage;
    render("controls", ...(this.access.mayListRooms ? clockButtons(status) : []));
    render("verdict", this.verifier.badge());
    const unbuilt = note("With the WebAssembly build, this page verifies hashes too.");
    render("replicas", ...replicaList(this.replicas), hasEngine ? this.verifier.summary() : unbuilt);
  }
}
