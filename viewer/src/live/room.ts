// One open room: its connections, and what the page says about them.
import type { Init, ReplicaStatus, ServerMessage, View } from "@pawl/client";
import { element, render, throttled } from "../ui/dom.js";
import { note, toast } from "../ui/widgets.js";
import type { Workbench } from "../ui/workbench.js";
import type { Access } from "./access.js";
import { Dossier } from "./dossier.js";
import { Hand } from "./hand.js";
import { Lookout } from "./lookout.js";
import { clockButtons, haltBanner, replicaList, statePill } from "./panels.js";
import type { Trouble } from "./trouble.js";
import { showTrouble } from "./trouble.js";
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
  readonly lookout: Lookout;
  readonly verifier: Verifier;
  private readonly hand: Hand;
  /** From the first poses of a connection to its end. */
  private dossier: Dossier | undefined;
  private replicas: readonly ReplicaStatus[] = [];
  private rateHertz = 60;
  private trouble: Trouble | undefined;
  private wasGone = false;
  private closed = false;
  private readonly refresh = throttled(panelMillis, () => {
    this.renderPanels();
  });

  /** `onRefresh` is called when the world may have changed, a few times a second at most. */
  constructor(
    readonly name: string,
    private readonly access: Access,
    private readonly bench: Workbench,
    private readonly onRefresh: () => void,
  ) {
    const engine = new URL("viewer/pawl.wasm", location.href);
    this.hand = new Hand(() => access.connect(name, { feed: "none" }));
    this.verifier = new Verifier(
      () => access.connect(name, { feed: "replica", role: "spectator", player: "viewer", engine }),
      this.refresh,
    );
    this.lookout = new Lookout(name, access, {
      options: () => ({ feed: "viewer", role: "spectator", view: viewOf(bench, this.rateHertz) }),
      dialled: (client) => {
        client.on("received", ({ message }) => {
          if (client === this.lookout.client) this.receive(message);
        });
      },
      lost: (trouble) => {
        this.hangUp();
        this.trouble = trouble;
        this.wasGone ||= trouble.kind === "gone" || trouble.kind === "missing";
        showTrouble(access, trouble);
      },
    });
    this.lookout.dial();
    this.refresh();
  }

  takeHand(): Hand | undefined {
    const status = this.lookout.client?.status;
    if (status?.phase !== "live") {
      toast("bad", "Not connected", "Nothing can be changed until the room is back.");
      return undefined;
    }
    if (status.roomState !== "running" || status.pacing === "stepped") {
      toast("warn", "The room is standing still", "What you do takes effect when it next steps.");
    }
    return this.hand;
  }

  updateView(): void {
    this.lookout.client?.setView(viewOf(this.bench, this.rateHertz));
  }

  close(): void {
    this.closed = true;
    this.lookout.close();
    this.hangUp();
    for (const id of ["state", "controls", "verdict", "replicas", "banner", "breaks-note"]) render(id);
  }

  /** Ends all that depends on the spectator's connection, and takes back what it said of the present. */
  private hangUp(): void {
    this.hand.close();
    this.verifier.close();
    this.dossier?.close();
    this.dossier = undefined;
    this.replicas = [];
    this.bench.showPlayers([]);
    render("players-note");
    this.refresh();
  }

  private receive(message: ServerMessage): void {
    if (message.kind === "welcome") this.welcome(message.tick);
    this.bench.feed.take(message);
    if (message.kind === "status") {
      this.replicas = message.replicas;
      // A room may have stopped between two poses. A new view brings those of its last tick.
      if (message.state === "paused" && message.tick !== this.bench.picture?.tick) this.updateView();
    }
    if (message.kind === "poses") {
      this.bench.show();
      this.suitToSize();
      this.dossier ??= new Dossier(this.name, this.access, this.bench);
    }
    this.dossier?.take(message);
    this.refresh();
  }

  private welcome(tick: number): void {
    // Another world may have taken the room's name.
    if (this.wasGone || tick < (this.bench.picture?.tick ?? 0)) {
      this.bench.reset();
      this.verifier.forget();
    }
    this.wasGone = false;
    this.trouble = undefined;
    showTrouble(this.access);
  }

  private suitToSize(): void {
    const scenery = this.bench.picture?.scenery;
    const items = scenery ? scenery.bodies.size + scenery.joints.size : 0;
    const rateHertz = [60, 30, 10, 4].find((rate) => rate * items <= itemsPerSecond) ?? 1;
    if (rateHertz !== this.rateHertz) {
      this.rateHertz = rateHertz;
      this.updateView();
    }
    if (!this.dossier && this.access.config.has_engine) this.verifier.resume(items <= maxItemsToVerify);
  }

  private renderPanels(): void {
    if (this.closed) return;
    const status = this.trouble ? undefined : this.lookout.client?.status;
    const { has_engine: hasEngine } = this.access.config;
    render("state", statePill(status, this.trouble !== undefined));
    element("state").title = status?.roomMessage ?? "";
    render("banner", ...(status ? haltBanner(status) : []));
    render("controls", ...(status && this.access.mayListRooms ? clockButtons(status) : []));
    render("verdict", this.verifier.badge());
    const unbuilt = note("With the WebAssembly build, this page verifies hashes too.");
    const summary = hasEngine ? this.verifier.summary() : unbuilt;
    render("replicas", ...(this.dossier ? [...replicaList(this.replicas), summary] : []));
    this.onRefresh();
  }
}
