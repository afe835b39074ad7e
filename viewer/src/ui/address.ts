// The page's address, which follows the page so that a reload or a shared link shows the same.
import type { Cell } from "@pawl/client";
import { throttled } from "./dom.js";
import { toast } from "./toast.js";

type Key = "room" | "bundle" | "tick" | "select" | "cell";
/** A key that is given as undefined is taken out. */
export type AddressChanges = Partial<Record<Key, string | number | undefined>>;

/** Safari throws past 100 changes of the address in 30 s. */
const writeMillis = 350;
const maxQuoted = 60;

const query = new URLSearchParams(location.search);

function textOf(parameters: URLSearchParams): string {
  // Ids have a colon and cells a comma, which need no escape here.
  const text = parameters.toString().replaceAll("%3A", ":").replaceAll("%2C", ",");
  return location.pathname + (text && `?${text}`);
}

function changed(parameters: URLSearchParams, changes: AddressChanges): URLSearchParams {
  for (const [key, value] of Object.entries(changes)) {
    if (value === undefined) parameters.delete(key);
    else parameters.set(key, String(value));
  }
  return parameters;
}

const flush = throttled(writeMillis, () => {
  history.replaceState(null, "", textOf(query) + location.hash);
});

export function readAddress(key: Key): string | undefined {
  const text = query.get(key);
  return text === null || text === "" ? undefined : text;
}

/** Tells the user of a value that is no whole number, and gives undefined for it. */
export function readAddressNumber(key: "tick" | "bundle"): number | undefined {
  const text = readAddress(key);
  if (text === undefined) return undefined;
  if (/^\d{1,15}$/.test(text)) return Number(text);
  complainOfAddress(key, "It must be a whole number, 0 or more.");
  return undefined;
}

export function readAddressCell(): Cell | undefined {
  const text = readAddress("cell");
  const match = /^(\d{1,9}),(\d{1,9})$/.exec(text ?? "");
  if (match) return { x: Number(match[1]), y: Number(match[2]) };
  if (text !== undefined) complainOfAddress("cell", "It must be two whole numbers, such as 4,2.");
  return undefined;
}

/** Call it before writing a better value, since it quotes the present one. */
export function complainOfAddress(key: Key, why: string): void {
  const text = readAddress(key) ?? "";
  const quoted = text.length > maxQuoted ? `${text.slice(0, maxQuoted)}…` : text;
  toast("bad", `The address has ${key}=${quoted}`, why);
}

/** Cheap enough to call on every tick. It adds nothing to the browser's history. */
export function writeAddress(changes: AddressChanges): void {
  const before = query.toString();
  // A cell is of the map that was selected with it.
  if ("select" in changes) query.delete("cell");
  if (changed(query, changes).toString() !== before) flush();
}

/** For a link: the present address with these changes. */
export function addressWith(changes: AddressChanges): string {
  return textOf(changed(new URLSearchParams(query), changes));
}
