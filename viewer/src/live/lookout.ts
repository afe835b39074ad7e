// Keeps a spectator's connection to one room, through outages of any length.
import type { Client, Disconnected, Options } from "@pawl/client";
import type { Access } from "./access.js";
import type { Trouble } from "./trouble.js";
import { blockedPort, lostConnection, troubleOfError, troubleOfGoodbye } from "./trouble.js";

export interface Watcher {
  options(): Options;
  /** Before the client has heard anything. */
  dialled(client: Client): void;
  lost(trouble: Trouble): void;
}

export class Lookout {
  /** Undefined between connections. */
  client: Client | undefined;
  private attempts = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private trouble: Trouble | undefined;
  /** In a row, while HTTP answered. */
  private failedDials = 0;

  constructor(
    private readonly room: string,
    private readonly access: Access,
    private readonly watcher: Watcher,
  ) {}

  /** Now, in place of any attempt that is under way or due. */
  dial(): void {
    this.close();
    const attempt = this.attempts;
    const isCurrent = (): boolean => attempt === this.attempts;
    void this.watch(isCurrent)
      .catch((error: unknown) => {
        this.failedDials = 0;
        return troubleOfError(error);
      })
      .then((trouble) => {
        if (trouble && isCurrent()) this.wait(trouble);
      });
  }

  close(): void {
    this.attempts++;
    clearTimeout(this.timer);
    this.client?.close();
    this.client = undefined;
  }

  /** Lasts as long as one connection, and gives the reason for its end. */
  private async watch(isCurrent: () => boolean): Promise<Trouble | undefined> {
    await this.access.checkServer();
    const client = await this.access.connect(this.room, this.watcher.options());
    if (!isCurrent()) {
      client.close();
      return undefined;
    }
    this.client = client;
    this.failedDials++;
    client.on("connected", () => {
      this.failedDials = 0;
      this.trouble = undefined;
    });
    this.watcher.dialled(client);
    const told = troubleOfGoodbye(await new Promise<Disconnected>((end) => client.on("disconnected", end)));
    if (told) this.failedDials = 0;
    if (told || this.failedDials === 0) return told ?? lostConnection;
    await this.access.checkServer();
    // Once may be a server that was just starting.
    return this.failedDials > 1
      ? blockedPort
      : { ...lostConnection, detail: "The game port does not answer." };
  }

  private wait(trouble: Trouble): void {
    this.close();
    // How a room ended says more than that it is not there.
    if (trouble.kind !== "missing" || this.trouble?.kind !== "gone") this.trouble = trouble;
    this.watcher.lost(this.trouble);
    if (trouble.retryMillis === undefined) return;
    this.timer = setTimeout(() => {
      this.dial();
    }, trouble.retryMillis);
  }
}
