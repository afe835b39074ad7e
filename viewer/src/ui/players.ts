// Who plays, what they press and what they cost; and what went wrong in the game's rules.
import type { Point, Role } from "@pawl/client";
import type { Picture } from "../model/picture.js";
import type { Child } from "./dom.js";
import { html } from "./dom.js";
import { decimal, percent, whole } from "./format.js";
import { list } from "./lists.js";
import { aside, heading, note, userText } from "./widgets.js";

/** What is not known is left out. */
export interface PlayerReport {
  readonly player: number;
  readonly name: string;
  readonly team: number;
  readonly present: boolean;
  readonly role?: Role | undefined;
  /** By channel. */
  readonly controls?: readonly number[] | undefined;
  /** A bit for each button that is held. */
  readonly buttons?: number | undefined;
  readonly aim?: Point | undefined;
  /** In units of work a tick. A budget of 0 is none. */
  readonly cost?: number | undefined;
  readonly budget?: number | undefined;
}

export interface RulesError {
  readonly message: string;
  readonly tick?: number | undefined;
}

const shownPlayers = 12;
const shownErrors = 3;
const buttonCount = 16;

/** The server gives a guest a name that starts with a tilde. */
function shownName(player: number, name: string): string {
  return name === "" || name.startsWith("~") ? `player ${player}` : name;
}

export function ownerName({ scenery }: Picture, player: number): string {
  return player === 0 ? "the host" : shownName(player, scenery.players.get(player)?.name ?? "");
}

/** All that the feed itself tells. */
export function presentPlayers({ scenery }: Picture): PlayerReport[] {
  return [...scenery.players.values()].map((join) => ({ ...join, present: true }));
}

function inputText({ controls, buttons, aim }: PlayerReport): string {
  if (!controls && buttons === undefined && !aim) return "";
  const moved = (controls ?? []).flatMap((value, channel) =>
    value === 0 ? [] : [`control ${channel}: ${decimal(value)}`],
  );
  const held = [...Array(buttonCount).keys()].filter((button) => ((buttons ?? 0) >> button) & 1);
  const aims = aim && (aim.x !== 0 || aim.y !== 0);
  const parts = [
    ...moved,
    held.length > 0 && `${held.length === 1 ? "button" : "buttons"} ${held.join(", ")}`,
    aims && `aim ${decimal(aim.x)}, ${decimal(aim.y)}`,
  ];
  return parts.filter(Boolean).join(" · ") || "no input";
}

function costText({ cost, budget }: PlayerReport): string {
  if (cost === undefined) return "";
  const share = budget ? ` of ${whole(budget)} (${percent(cost / budget)})` : "";
  return `costs ${whole(cost)}${share} a tick`;
}

function playerRow(report: PlayerReport): HTMLElement {
  const { player, name, team, present, role } = report;
  const facts = [role === "admin" && role, team > 0 && `team ${team}`, present ? "present" : "away"];
  return html(
    "div",
    { class: "row" },
    html("i", { class: `dot ${present ? "good" : "plain"}` }),
    userText(shownName(player, name)),
    aside(facts.filter(Boolean).join(" · ")),
    ...[inputText(report), costText(report)].map((text) => text !== "" && html("small", {}, text)),
  );
}

export function playerList(reports: readonly PlayerReport[]): Child[] {
  const items = [...reports].sort((a, b) => Number(b.present) - Number(a.present) || a.player - b.player);
  if (items.length === 0) return [];
  return [
    heading("Players", aside(whole(items.length))),
    ...list({
      name: "players",
      items,
      limit: shownPlayers,
      keyOf: ({ player }) => String(player),
      row: playerRow,
    }),
  ];
}

export function rulesErrorList(errors: readonly RulesError[], total: number): Child[] {
  if (total === 0) return [];
  return [
    heading("Errors in the rules", aside(whole(total))),
    ...list({
      name: "rules-errors",
      items: [...errors.entries()].reverse(),
      limit: shownErrors,
      keyOf: ([index]) => String(total - errors.length + index),
      row: ([, { tick, message }]) =>
        html("pre", { class: "bad" }, tick !== undefined && `tick ${whole(tick)}: `, message),
    }),
    total > errors.length && note(`${whole(total - errors.length)} more are not listed.`),
  ];
}
