// Who plays, what they press and what they cost; and what went wrong in the game's rules.
import type { Point, Role } from "@pawl/client";
import type { Child } from "./dom.js";
import { html } from "./dom.js";
import { decimal, percent, whole } from "./format.js";
import { aside, heading, note, rows, userText } from "./widgets.js";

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

const maxErrors = 5;
const buttonCount = 16;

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

function playerRow(report: PlayerReport): Node {
  const { player, name, team, present, role } = report;
  const facts = [role === "admin" && role, team > 0 && `team ${team}`, present ? "present" : "away"];
  return html(
    "div",
    { class: "row" },
    html("i", { class: `dot ${present ? "good" : "plain"}` }),
    userText(name === "" || name.startsWith("~") ? `player ${player}` : name),
    aside(facts.filter(Boolean).join(" · ")),
    ...[inputText(report), costText(report)].map((text) => text !== "" && html("small", {}, text)),
  );
}

export function playerList(reports: readonly PlayerReport[]): Child[] {
  if (reports.length === 0) return [];
  return [heading("Players", aside(whole(reports.length))), rows(...reports.map(playerRow))];
}

export function rulesErrorList(errors: readonly RulesError[], total: number): Child[] {
  const latest = errors.slice(-maxErrors).reverse();
  if (total === 0) return [];
  return [
    heading("Errors in the rules", aside(whole(total))),
    ...latest.map(({ tick, message }) =>
      html("pre", { class: "bad" }, tick !== undefined && `tick ${whole(tick)}: `, message),
    ),
    total > latest.length && note(`${whole(total - latest.length)} earlier are not shown.`),
  ];
}
