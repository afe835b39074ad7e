// Why a room cannot be shown, in the user's words, and whether waiting can mend it.
import type { Disconnected } from "@pawl/client";
import { HttpError } from "../http.js";
import { html } from "../ui/dom.js";
import { messageOf } from "../ui/format.js";
import { showNotice } from "../ui/widgets.js";
import type { Access } from "./access.js";

export interface Trouble {
  readonly kind: "outage" | "port" | "sign-in" | "gone" | "missing" | "refused";
  readonly title: string;
  readonly detail: string;
  /** Undefined if only the user can mend it. */
  readonly retryMillis?: number;
}

const soon = 1000;
/** The server logs each client that it turns away. */
const later = 4000;
const patience = "This page will come back by itself.";

const outage = (title: string, detail = patience): Trouble => ({
  kind: "outage",
  title,
  detail,
  retryMillis: soon,
});

export const lostConnection = outage("Reconnecting…", "The connection was lost.");
export const blockedPort: Trouble = { kind: "port", title: "", detail: "", retryMillis: later };

const sentence = (text: string): string =>
  `${text.charAt(0).toUpperCase()}${text.slice(1)}`.replace(/\.?$/, ".");

export function troubleOfError(error: unknown): Trouble {
  const status = error instanceof HttpError ? error.status : undefined;
  if (status === 401) return { kind: "sign-in", title: "", detail: "" };
  // A proxy answers for a server that is down.
  if (status === 0 || status === 502 || status === 504) return outage("The server is down");
  if (status === 503) return outage("The server is not ready");
  return { kind: "refused", title: "Cannot open the room", detail: sentence(messageOf(error)) };
}

/** Undefined if the server has not said why. */
export function troubleOfGoodbye({ reason, message, address, result }: Disconnected): Trouble | undefined {
  const detail = sentence(message);
  const gone = (title: string, text: string): Trouble => ({
    kind: "gone",
    title,
    detail: text,
    retryMillis: later,
  });
  switch (reason) {
    case undefined:
    case "timeout":
      return undefined;
    case "unauthorized":
      return { kind: "sign-in", title: "", detail };
    case "moved":
      return gone("The room has moved", `It is now on the server at ${address}. Open that server's page.`);
    case "finished":
      return gone("The match has finished", result);
    case "room_closed":
      return gone("The room has been closed", "It will show here if it is made again.");
    case "no_such_room":
      return { kind: "missing", title: "No such room", detail, retryMillis: later };
    case "room_failed":
    case "full":
      return { kind: "refused", title: "Cannot open the room", detail, retryMillis: later };
    case "unavailable":
    case "too_slow":
      return outage("Reconnecting…", detail);
    default:
      return { kind: "refused", title: "Disconnected", detail };
  }
}

/** With nothing, it takes the last one away. */
export function showTrouble(access: Access, trouble?: Trouble): void {
  access.askForPort(trouble?.kind === "port");
  if (trouble?.kind === "sign-in") access.askToSignIn(trouble.detail || undefined);
  if (!trouble?.title) {
    showNotice();
    return;
  }
  showNotice(
    trouble.title,
    trouble.detail,
    html("button", { class: "primary", "data-retry": "" }, "Try again"),
  );
}
