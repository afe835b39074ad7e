// Pawl's messages as size-prefixed frames.
import { PawlError } from "../error.js";
import { decode } from "./decode.js";
import { encodeFrame } from "./encode.js";
import type { Enum } from "./layout.js";
import * as tables from "./tables.gen.js";
import type { ClientMessage, ServerMessage } from "./types.gen.js";
import type { Init } from "./values.js";

export const protocolVersion = 1;
/** How many this client can read. */
export const eventTypes = (tables.EventType as Enum).names.length;
export const closeReasons = (tables.CloseReason as Enum).names.length;
export const prefixBytes = 4;
export const maxClientFrameBytes = 1 << 20;
export const maxServerFrameBytes = 64 << 20;

export function encodeClientMessage(message: Init<ClientMessage>): Uint8Array<ArrayBuffer> {
  return encodeFrame(tables.ClientMessage, message);
}

/** `frame` starts with its size prefix, as a WebSocket message does. Throws PawlError. */
export function decodeServerMessage(frame: Uint8Array): ServerMessage {
  return decode(tables.ServerMessage, frame.subarray(prefixBytes)) as ServerMessage;
}

/** Cuts a stream of bytes into frames. */
export class FrameReader {
  #buffer = new Uint8Array();
  #start = 0;
  #end = 0;

  get bufferedBytes(): number {
    return this.#end - this.#start;
  }

  feed(bytes: Uint8Array): void {
    if (this.#end + bytes.length > this.#buffer.length) {
      const unread = this.#buffer.subarray(this.#start, this.#end);
      this.#buffer = new Uint8Array(Math.max(2 * unread.length + bytes.length, 1 << 16));
      this.#buffer.set(unread);
      this.#start = 0;
      this.#end = unread.length;
    }
    this.#buffer.set(bytes, this.#end);
    this.#end += bytes.length;
  }

  /** The next whole frame, with its prefix. Throws PawlError as soon as a prefix is too large. */
  next(): Uint8Array | undefined {
    if (this.bufferedBytes < prefixBytes) return undefined;
    const size = new DataView(this.#buffer.buffer).getUint32(this.#start, true);
    if (size > maxServerFrameBytes) {
      throw new PawlError("limit", `a frame of ${size} bytes is larger than the limit of ${maxServerFrameBytes}`);
    }
    if (this.bufferedBytes < prefixBytes + size) return undefined;
    const start = this.#start;
    this.#start += prefixBytes + size;
    return this.#buffer.subarray(start, this.#start);
  }
}
