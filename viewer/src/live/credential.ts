// What the user has signed in with. It is kept for this tab alone.
import type { Role } from "@pawl/client";
import { addressWith, readAddress, writeAddress } from "../ui/address.js";
import { toast } from "../ui/widgets.js";

const key = "pawl.credential";

export interface Claims {
  readonly room: string;
  readonly role: Role;
}

/** What a ticket says of itself, unchecked; undefined for any other text. */
export function claimsOf(credential: string): Claims | undefined {
  try {
    const claims = credential.split(".")[1]?.replaceAll("-", "+").replaceAll("_", "/") ?? "";
    const { room, role = "player" } = JSON.parse(atob(claims)) as { room?: unknown; role?: Role };
    return typeof room === "string" ? { room, role } : undefined;
  } catch {
    return undefined;
  }
}

export const storedCredential = (): string => sessionStorage.getItem(key) ?? "";

export function signInWith(credential: string): void {
  sessionStorage.setItem(key, credential);
  const room = claimsOf(credential)?.room;
  if (room !== undefined) aimAddressAt(room);
  location.reload();
}

/** Signs in with a `#ticket=`, which is never sent to a server and leaves the address at once. */
export function takeLinkedTicket(): boolean {
  const linked = new URLSearchParams(location.hash.slice(1)).get("ticket");
  if (linked === null) return false;
  history.replaceState(null, "", location.pathname + location.search);
  const room = claimsOf(linked)?.room;
  if (room === undefined) {
    toast("bad", "The link's ticket is not a ticket", "It may have been cut short. Ask for the link again.");
    return false;
  }
  sessionStorage.setItem(key, linked);
  aimAddressAt(room);
  return true;
}

/** At once, since a reload may follow. A selection in another room would mean nothing here. */
function aimAddressAt(room: string): void {
  const changes = (readAddress("room") ?? room) === room ? { room } : { room, select: undefined };
  writeAddress(changes);
  history.replaceState(null, "", addressWith(changes));
}
