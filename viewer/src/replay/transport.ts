// The buttons, fields and keys that move a replay.
import { byId, onAction, onKeys } from "../ui/dom.js";
import { whole } from "../ui/format.js";
import { toast } from "../ui/widgets.js";
import { nextMark } from "./marks.js";
import type { Player } from "./player.js";
import { whyNotHeld } from "./statement.js";
import type { Timeline } from "./timeline.js";

export function bindTransport(player: Player, timeline: Timeline): void {
  const step = (ticks: number): void => {
    player.seek(player.wanted + ticks, Math.sign(ticks));
  };
  const toMark = (direction: number, startsOnly = false): void => {
    player.seek(nextMark(timeline.lanes, player.wanted, direction, startsOnly) ?? player.wanted, direction);
  };
  const moves = {
    play: () => {
      player.play(player.direction === 0 ? 1 : 0);
    },
    reverse: () => {
      player.play(player.direction < 0 ? 0 : -1);
    },
    back: () => {
      step(-1);
    },
    forward: () => {
      step(1);
    },
    previous: () => {
      toMark(-1);
    },
    next: () => {
      toMark(1);
    },
  };
  const toDesync = (): void => {
    const lane = timeline.lanes.filter(({ name }) => name === "desyncs");
    player.seek(nextMark(lane, player.wanted, 1) ?? nextMark(lane, -1, 1) ?? player.wanted, 1);
  };
  onAction("move", (name) => {
    moves[name as keyof typeof moves]();
  });
  const goTo = (tick: number): void => {
    const why = whyNotHeld(player.reel, tick);
    if (why) toast("warn", `There is no tick ${whole(tick)}`, why);
    player.seek(tick);
  };
  onAction("seek", (tick) => {
    goTo(Number(tick));
  });
  onKeys({
    " ": moves.play,
    r: moves.reverse,
    "[": moves.previous,
    "]": moves.next,
    "{": () => {
      toMark(-1, true);
    },
    "}": () => {
      toMark(1, true);
    },
    d: toDesync,
    arrowleft: (event) => {
      step(event.shiftKey ? -player.tickRate : -1);
    },
    arrowright: (event) => {
      step(event.shiftKey ? player.tickRate : 1);
    },
    home: () => {
      player.seek(player.reel.first);
    },
    end: () => {
      player.seek(player.reel.last);
    },
  });

  const speed = byId("speed", HTMLSelectElement);
  speed.addEventListener("change", () => {
    player.speed = Number(speed.value);
    speed.blur();
  });
  const field = byId("go-to", HTMLInputElement);
  field.addEventListener("change", () => {
    const tick = field.valueAsNumber;
    field.value = "";
    field.blur();
    if (Number.isFinite(tick)) goTo(tick);
  });
}
