// How the page gets in: with nothing on an open server, and otherwise with the admin token or a ticket.
import type { Options } from "@pawl/client";
import { Client } from "@pawl/client";
import { requestJson } from "../http.js";
import { byId, element, render } from "../ui/dom.js";
import type { Claims } from "./credential.js";
import { claimsOf, signInWith, storedCredential, takeLinkedTicket } from "./credential.js";

export interface LiveConfig {
  readonly mode: "live";
  readonly port: number;
  readonly needs_ticket: boolean;
  readonly needs_token: boolean;
  readonly has_engine: boolean;
}

const portKey = "pawl.port";
/** A server that is frozen, or a network that drops packets, would leave a request open for minutes. */
const patienceMillis = 15_000;

export class Access {
  private readonly credential: string;
  /** Only on a server that takes tickets. */
  readonly ticket: Claims | undefined;

  constructor(public config: LiveConfig) {
    takeLinkedTicket();
    addEventListener("hashchange", () => {
      if (takeLinkedTicket()) location.reload();
    });
    this.credential = storedCredential();
    this.ticket = config.needs_ticket ? claimsOf(this.credential) : undefined;
    element("sign-out").hidden = !this.credential || !config.needs_token;
    element("sign-out").addEventListener("click", () => {
      signInWith("");
    });
    onSubmit("sign-in", "credential", signInWith);
    onSubmit("port-form", "port", (port) => {
      sessionStorage.setItem(portKey, port);
      location.reload();
    });
  }

  get mayListRooms(): boolean {
    return !this.config.needs_token || (this.credential !== "" && !this.ticket);
  }

  get mayEdit(): boolean {
    return this.ticket ? this.ticket.role !== "spectator" : this.mayListRooms;
  }

  private get port(): number {
    return Number(sessionStorage.getItem(portKey)) || this.config.port;
  }

  /** Throws HttpError if the server is down. One that has started again may be set up otherwise. */
  async checkServer(): Promise<void> {
    const [before, config] = [this.config, await this.get<LiveConfig>("viewer/config")];
    if (config.needs_ticket !== before.needs_ticket || config.needs_token !== before.needs_token) {
      location.reload();
    }
    this.config = config;
  }

  get<T>(path: string): Promise<T> {
    return requestJson<T>(path, { headers: this.headers, signal: AbortSignal.timeout(patienceMillis) });
  }

  post<T>(path: string, body?: string): Promise<T> {
    return requestJson<T>(path, { method: "POST", headers: this.headers, body: body ?? null });
  }

  /** The client ends with its first connection, since only the page can tell why that was lost. */
  async connect(room: string, options: Options): Promise<Client> {
    const ticket = await this.ticketFor(room, options.role !== "spectator");
    const scheme = location.protocol === "https:" ? "wss" : "ws";
    const address = `${scheme}://${location.hostname}:${this.port}`;
    return new Client(address, { reconnectForMillis: 0, ...options, room, ticket });
  }

  /** `refusal` is the server's reason for refusing a ticket. */
  askToSignIn(refusal?: string): void {
    const { needs_ticket: takesTickets } = this.config;
    const wrong = takesTickets
      ? "That is neither the admin token nor a ticket."
      : "That is not the admin token. This server has no secret, so it takes no tickets.";
    render("complaint", refusal ?? (this.credential && wrong));
    if (!takesTickets) {
      render("sign-in-help", "This server asks for its admin token.");
      byId("credential", HTMLInputElement).placeholder = element("credential").ariaLabel = "Admin token";
    }
    element("sign-in").hidden = false;
    element("credential").focus();
  }

  askForPort(isAsked: boolean): void {
    byId("port", HTMLInputElement).placeholder = String(this.port);
    element("port-form").hidden = !isAsked;
  }

  private get headers(): HeadersInit {
    // A header holds bytes, so a token beyond ASCII goes as its UTF-8.
    const token = String.fromCharCode(...new TextEncoder().encode(this.credential));
    return this.config.needs_token ? { Authorization: `Bearer ${token}` } : {};
  }

  /** An admin edits as a guest, so that two pages are two players and neither is remembered. */
  private async ticketFor(room: string, edits: boolean): Promise<string | undefined> {
    if (!this.config.needs_ticket) return undefined;
    if (this.ticket) return this.credential;
    return (await this.post<{ ticket: string }>(`viewer/ticket?guest=${edits}`, room)).ticket;
  }
}

function onSubmit(form: string, input: string, take: (value: string) => void): void {
  element(form).addEventListener("submit", (event) => {
    event.preventDefault();
    take(byId(input, HTMLInputElement).value.trim());
  });
}
