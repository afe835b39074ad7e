// The routes of `pawl view`; viewer/routes/routes.cpp is their other side.
import type { EventType, Id, Role, ServerMessage, WorkKind } from "@pawl/client";
import { decodeServerMessage } from "@pawl/client";
import { request, requestJson } from "../http.js";
import type { Feed } from "../model/feed.js";

/** The most ticks to ask for at once. Further than this, it is quicker to start from a keyframe. */
export const maxStride = 600;

export type Run = readonly [first: number, last: number];

export interface Divergence {
  readonly tick: number;
  readonly state_tick: number;
  readonly verdict: string;
  readonly note: string;
  readonly sides: readonly {
    name: string;
    build: string;
    reproduced: boolean;
    revision: number;
    commands: string;
  }[];
  readonly touching: readonly string[];
}

export interface Opened {
  /** Another one means that the program has started again, or that its file was replaced. */
  readonly id: string;
  readonly path: string;
  readonly bundles: number;
}

export interface Reel {
  readonly path: string;
  readonly kind: "journal" | "bundle" | "snapshot" | "scene";
  readonly first: number;
  readonly last: number;
  readonly last_recorded: number;
  /** The ticks that can be shown. */
  readonly spans: readonly Run[];
  readonly damage: readonly string[];
  readonly torn_tail: string;
  /** This build's simulation revision. */
  readonly revision: number;
  readonly other_revisions: readonly number[];
  readonly sides: number;
  readonly commands: readonly Run[];
  readonly breaks: readonly Run[];
  readonly disabled: readonly Run[];
  readonly resyncs: readonly Run[];
  /** The ticks of the desync bundles beside a journal. */
  readonly bundles: readonly number[];
  readonly divergence?: Divergence;
  /** Only a journal has these three. */
  readonly audit?: Audit;
  readonly growing?: boolean;
  readonly unreadable?: string;
}

export interface Audit {
  readonly done: boolean;
  readonly failure: string;
  /** How many of the reel's ticks have the hash that this build gets. */
  readonly matched: number;
  readonly mismatches: readonly number[];
  readonly rules_errors: readonly { tick: number; message: string }[];
}

export interface ListedEvent {
  readonly tick: number;
  /** Of its subject. */
  readonly name: string;
  /** What is at its default is left out, and a number that is not finite is text. */
  readonly event: Partial<
    Record<"subject" | "body_a" | "body_b", readonly [player: number, counter: number]> &
      Record<"force" | "torque" | "value", number | string> & {
        type: EventType;
        point: readonly [number, number];
        player: number;
        cause: WorkKind;
        name: string;
      }
  >;
}

interface EventList {
  readonly total: number;
  readonly latest: readonly ListedEvent[];
}

/** What the world's definitions and poses do not tell of a tick. */
export interface Moment {
  readonly breaks: EventList;
  readonly disabled: EventList;
  readonly rule_events: EventList;
  readonly budget: number;
  readonly players: readonly {
    id: number;
    name: string;
    team: number;
    role: Role;
    present: boolean;
    controls: readonly number[];
    buttons: number;
    pressed: number;
    aim: readonly [number, number];
  }[];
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
  /** By player, for those whose share of the step is known. */
  readonly costs?: Readonly<Record<number, number>>;
  readonly differences: readonly Difference[];
}

export interface Stretch {
  readonly from: number;
  readonly to: number;
  readonly fresh: boolean;
}

export const whatIsOpen = (): Promise<Opened> => requestJson("replay/opened");

export function feedAll(feed: Feed, messages: readonly ServerMessage[]): void {
  for (const message of messages) {
    if (message.kind === "poses" && message !== messages.at(-1)) feed.takeGlimpse(message);
    else feed.take(message);
  }
}

export class ReplayApi {
  private readonly which: string;

  /** `bundle` counts from 1 among a journal's; 0 is what was opened. */
  constructor(
    readonly opened: Opened,
    readonly bundle: number,
  ) {
    this.which = `id=${opened.id}&bundle=${bundle}`;
  }

  reel(): Promise<Reel> {
    return requestJson(`replay?${this.which}`);
  }

  moment(tick: number): Promise<Moment> {
    return requestJson(`replay/moment?${this.which}&tick=${tick}`);
  }

  details(tick: number): Promise<TickDetails> {
    return requestJson(`replay/tick?${this.which}&tick=${tick}`);
  }

  async frames(side: number, { from, to, fresh }: Stretch, inspect: readonly Id[]): Promise<ServerMessage[]> {
    const query = `${this.which}&side=${side}&from=${from}&to=${to}&fresh=${Number(fresh)}`;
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
