// The panels that only a live server has.
import type { Pacing, ReplicaStatus, RoomState, Status } from "@pawl/client";
import type { Child } from "../ui/dom.js";
import { html } from "../ui/dom.js";
import { counted, whole } from "../ui/format.js";
import type { Tone } from "../ui/widgets.js";
import { aside, heading, iconButton, note, pill, rows, userText } from "../ui/widgets.js";

export interface RoomSummary {
  readonly name: string;
  readonly state: RoomState;
  readonly pacing: Pacing;
  readonly bodies: number;
  readonly clients: number;
}

const stateTones: Record<RoomState, Tone> = {
  running: "good",
  paused: "warn",
  disk_failed: "bad",
  failed: "bad",
};

const dot = (tone: Tone, title: string): Node => html("i", { class: `dot ${tone}`, title });

/** A stale list is the last that the server gave, so it has only the names. */
export function roomList(rooms: readonly RoomSummary[], open: string | undefined, isStale: boolean): Child[] {
  const list = rooms.map(({ name, state, bodies, clients }) =>
    html(
      "button",
      { class: "row", "data-room": name, "aria-current": String(name === open) },
      isStale ? dot("plain", "unknown") : dot(stateTones[state], state),
      userText(name),
      !isStale && aside(`${counted(bodies, "body", "bodies")} · ${counted(clients, "client")}`),
    ),
  );
  return [heading("Rooms", aside(whole(rooms.length))), list.length > 0 ? rows(...list) : note("None yet.")];
}

function replicaRow({
  connection,
  name,
  role,
  state,
  verifiedTick,
  desyncs,
  desyncTick,
}: ReplicaStatus): Node {
  const tone = state === "desynced" ? "bad" : state === "loading" ? "plain" : desyncs > 0 ? "warn" : "good";
  const progress = {
    loading: "loading",
    verified: `verified to ${whole(verifiedTick)}`,
    desynced: "desynced",
  };
  return html(
    "div",
    { class: "row" },
    dot(tone, state),
    userText(`${name || (role === "spectator" ? role : "guest")} #${connection}`),
    aside(progress[state]),
    desyncs > 0 &&
      html("small", { class: tone }, `${counted(desyncs, "desync")}, the last at tick ${whole(desyncTick)}`),
  );
}

export function replicaList(replicas: readonly ReplicaStatus[]): Child[] {
  const empty = note("None. ", html("code", {}, "pawl watch"), " joins as one.");
  return [
    heading("Replicas", aside(whole(replicas.length))),
    replicas.length > 0 ? rows(...replicas.map(replicaRow)) : empty,
  ];
}

/** Why the room has stopped, unless someone asked it to. */
export function haltBanner({ roomState, roomMessage }: Status): Child[] {
  if (roomState === "running" || roomMessage === "" || roomMessage === "by an admin") return [];
  return [html("strong", { class: "bad" }, "The room has stopped:"), html("bdi", {}, roomMessage)];
}

/** There is no status between connections. */
export function statePill(status: Status | undefined, isOffline: boolean): Node {
  if (isOffline) return pill("bad", "offline");
  if (status?.phase !== "live") return pill("warn", status?.phase === "loading" ? "loading" : "connecting");
  const { roomState, pacing } = status;
  const running = pacing === "real_time" ? "live" : pacing;
  return pill(stateTones[roomState], roomState === "running" ? running : roomState.replace("_", " "));
}

export function clockButtons({ phase, roomState, pacing }: Status): Child[] {
  if (phase !== "live") return [];
  const step = iconButton("forward", "Step the room one tick", ["admin", "step"]);
  if (roomState === "paused") return [iconButton("play", "Resume the room", ["admin", "resume"]), step];
  return pacing === "stepped"
    ? [step]
    : [iconButton("pause", "Pause the room, for everyone", ["admin", "pause"])];
}
