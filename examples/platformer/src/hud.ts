// The connection's state and the scoreboard, in HTML over the canvas. Names go in only as text.
import type Phaser from "phaser";
import type { Status } from "@pawl/client";
import type { PawlPlugin } from "@pawl/client/phaser";
import { colorOf } from "./art.js";

const MAX_ROWS = 8;
const REFRESH_MILLIS = 250;

export const element = (selector: string): HTMLElement => document.querySelector(selector) as HTMLElement;

function write(selector: string, text: string): void {
  if (element(selector).textContent !== text) element(selector).textContent = text;
}

function show(phase: Status["phase"], title: string, detail = ""): void {
  element("#status").dataset.phase = phase;
  element("#notice").hidden = phase === "live";
  element("#notice a").hidden = phase !== "closed";
  write("#status", title);
  write("#notice h2", title);
  write("#notice p", detail);
}

export function showFailure(error: unknown): void {
  show("closed", "Disconnected", error instanceof Error ? error.message : String(error));
}

export function showConnection(scene: Phaser.Scene, pawl: PawlPlugin): void {
  let lostBecause = "";
  const refresh = (): void => {
    if (!pawl.client) return;
    const { phase, progress, roomState, roomMessage, roundTripMillis } = pawl.client.status;
    if (phase === "connecting") show(phase, lostBecause ? "Reconnecting…" : "Connecting…", lostBecause);
    else if (phase === "loading" || phase === "catching_up") show(phase, "Joining…", `${Math.round(100 * progress)}%`);
    else if (phase === "live" && roomState !== "running") show("loading", "The game is paused", roomMessage);
    else if (phase === "live") show(phase, `Live · ${Math.round(roundTripMillis)} ms`);
  };
  scene.time.addEvent({ delay: REFRESH_MILLIS, loop: true, callback: refresh });
  pawl.events.on("error", showFailure).on("disconnected", ({ message }) => {
    lostBecause = message;
    refresh();
  });
}

export function showScores(scene: Phaser.Scene, pawl: PawlPlugin): void {
  const refresh = (): void => {
    if (!pawl.client) return;
    const { scenery, status } = pawl.client;
    const { players, values } = scenery;
    const ranking = [...players.values()]
      .map(({ player, name }) => ({
        player,
        name,
        score: Number(new TextDecoder().decode(values.get(`score/${player}`))),
      }))
      .sort((a, b) => b.score - a.score)
      .filter(({ player }, rank) => rank < MAX_ROWS || player === status.player);
    const rows = ranking.map(({ player, name, score }) => {
      const row = document.createElement("li");
      row.style.setProperty("--color", colorOf(player));
      if (player === status.player) row.setAttribute("aria-current", "true");
      row.appendChild(document.createElement("bdi")).textContent = name;
      row.appendChild(document.createElement("b")).textContent = String(score);
      return row;
    });
    element("#scores").replaceChildren(...rows);
  };
  scene.time.addEvent({ delay: REFRESH_MILLIS, loop: true, callback: refresh });
}
