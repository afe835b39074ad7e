// Runs the room again in WebAssembly, as a replica, and so checks the hash of every tick.
import type { Client } from "@pawl/client";
import type { Child } from "../ui/dom.js";
import { html } from "../ui/dom.js";
import { counted, messageOf, whole } from "../ui/format.js";
import { note, pill } from "../ui/widgets.js";

export class Verifier {
  private client: Promise<Client> | undefined;
  /** What the user last asked for, which outlasts an outage. */
  private choice: boolean | undefined;
  private verified = 0;
  private desyncTick: number | undefined;
  private failure = "";

  constructor(
    private readonly connect: () => Promise<Client>,
    private readonly onChange: () => void,
  ) {}

  toggle(): void {
    this.choice = !this.client;
    if (this.choice) this.start();
    else this.close();
    this.onChange();
  }

  /** For each new connection to the room. */
  resume(byDefault: boolean): void {
    if (!this.client && (this.choice ?? byDefault)) this.start();
  }

  /** What it found was about another world. */
  forget(): void {
    this.desyncTick = undefined;
  }

  close(): void {
    this.client?.then((client) => {
      client.close();
    }, console.warn);
    this.client = undefined;
    this.failure = "";
  }

  badge(): Child {
    if (this.desyncTick !== undefined) return pill("bad", `desync at ${whole(this.desyncTick)}`);
    if (!this.client) return this.failure !== "" && pill("warn", "not verified");
    return this.verified > 0 ? pill("good", "verified") : pill("plain", "verifying");
  }

  summary(): Node {
    const text = this.client
      ? `This page has verified ${counted(this.verified, "hash", "hashes")} in WebAssembly.`
      : `This page is not verifying${this.failure && ": "}${this.failure}.`;
    return note(
      this.desyncTick !== undefined &&
        `This page's hash of tick ${whole(this.desyncTick)} was not the server's. `,
      text,
      " ",
      html("button", { class: "link", "data-verify": "" }, this.client ? "Stop" : "Start"),
    );
  }

  private start(): void {
    this.verified = 0;
    this.failure = "";
    const opening = (this.client = this.connect());
    const update = (change: () => void): void => {
      if (this.client !== opening) return;
      change();
      this.onChange();
    };
    const fail = (message: string): void => {
      update(() => {
        this.close();
        this.failure = message;
      });
    };
    opening.then(
      (client) => {
        client.on("tick", () => {
          update(() => this.verified++);
        });
        client.on("desync", ({ tick }) => {
          update(() => (this.desyncTick = tick));
        });
        client.on("disconnected", ({ reason, message }) => {
          // A browser starves a hidden tab, which says nothing about its hashes.
          const fellBehind = this.verified > 0 && (reason === "too_slow" || reason === "timeout");
          if (fellBehind && this.client === opening) this.start();
          else fail(message);
        });
      },
      (error: unknown) => {
        fail(messageOf(error));
      },
    );
  }
}
