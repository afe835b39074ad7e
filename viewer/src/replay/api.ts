// The routes of `pawl view`; viewer/routes/routes.cpp is their other side.
import type { Id, ServerMessage } from "@pawl/client";
import { decodeServerMessage } from "@pawl/client";
import { request, requestJson } from "../http.js";

export type Run = readonly [first: number, last: number];

export interface Divergence {
  readonly tick: number;
  readonly state_tick: number;
  readonly verdict: string;
  readonly note: string;
  readonly sides: readonly { name: string; build: string; reproduced: boolean }[];
  readonly touching: readonly string[];
}

export interface Reel {
  readonly path: string;
  readonly kind: "journal" | "bundle" | "snapshot" | "scene";
  readonly first: number;
  readonly last: number;
  readonly last_recorded: number;
  readonly fault: string;
  readonly sides: number;
  readonly commands: readonly Run[];
  readonly breaks: readonly Run[];
  readonly resyncs: readonly Run[];
  /** The ticks of the desync bundles beside a journal. */
  readonly bundles: readonly number[];
  readonly divergence?: Divergence;
}

export interface Audit {
  readonly done: boolean;
  readonly tick: number;
  readonly unchecked: boolean;
  readonly mismatches: readonly Run[];
}

export interface Difference {
  readonly entity: string;
  readonly id: Id;
  readonly field: string;
  readonly a: string;
  readonly b: string;
  readonly a_bits: string;
  readonly b_bits: string;
}

export interface TickDetails {
  readonly tick: number;
  readonly command_count?: number;
  readonly commands?: readonly { text: string; refusal: string }[];
  readonly differences: readonly Difference[];
}

export interface Stretch {
  readonly from: number;
  readonly to: number;
  readonly fresh: boolean;
}

export class ReplayApi {
  /** `bundle` counts from 1 among a journal's; 0 is what was opened. */
  constructor(readonly bundle: number) {}

  reel(): Promise<Reel> {
    return requestJson(`replay?bundle=${this.bundle}`);
  }

  audit(): Promise<Audit> {
    return requestJson("replay/audit");
  }

  details(tick: number): Promise<TickDetails> {
    return requestJson(`replay/tick?bundle=${this.bundle}&tick=${tick}`);
  }

  async frames(side: number, { from, to, fresh }: Stretch, inspect: readonly Id[]): Promise<ServerMessage[]> {
    const query = `bundle=${this.bundle}&side=${side}&from=${from}&to=${to}&fresh=${Number(fresh)}`;
    const response = await request(`replay/frames?${query}${inspect.map((id) => `&inspect=${id}`).join("")}`);
    const bytes = await response.arrayBuffer();
    const messages: ServerMessage[] = [];
    for (let at = 0; at < bytes.byteLength;) {
      const size = 4 + new DataView(bytes).getUint32(at, true);
      messages.push(decodeServerMessage(new Uint8Array(bytes, at, size)));
      at += size;
    }
    return messages;
  }
}
