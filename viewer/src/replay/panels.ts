// The panels that only a replay has.
import { addressWith } from "../ui/address.js";
import type { Child } from "../ui/dom.js";
import { html } from "../ui/dom.js";
import { whole } from "../ui/format.js";
import type { PlayerReport } from "../ui/players.js";
import { aside, heading, iconButton, note, rows, userText } from "../ui/widgets.js";
import type { Difference, Divergence, Moment, Reel, TickDetails } from "./api.js";
import type { Desync } from "./marks.js";

const maxDesyncs = 50;

function verdictOf({ verdict, sides: [server, replica] }: Divergence): string {
  if (verdict === "inputs_differed") return "The two were given different commands.";
  const cause =
    verdict === "revisions_differed"
      ? `The server ran simulation revision ${server?.revision ?? 0}, and the replica revision ${replica?.revision ?? 0}.`
      : "The same commands gave different results.";
  const agreeing = [server?.reproduced && "the server", replica?.reproduced && "the replica"].filter(Boolean);
  return `${cause} This build agrees with ${agreeing.join(" and ") || "neither"}.`;
}

function differenceRow({ entity, id, field, a, b, a_bits: aBits, b_bits: bBits }: Difference): Node {
  const value = (side: string, text: string, bits: string): Node =>
    html("span", { class: `value ${side}` }, html("bdi", {}, text), html("small", {}, bits));
  return html(
    "button",
    { class: "difference", "data-select": id },
    html("span", {}, userText(entity), " ", html("code", {}, field)),
    value("server", a, aBits),
    value("replica", b, bBits),
  );
}

export function divergencePanel(
  found: Divergence,
  reel: Reel,
  details: TickDetails | undefined,
  inJournal: boolean,
): Child[] {
  const jump = (tick: number, text: string): Node =>
    html("button", { class: "link", "data-seek": String(tick) }, text);
  const sides = found.sides.map(({ name, build }, index) =>
    html(
      "div",
      { class: "row", title: build },
      html("i", { class: `dot ${index ? "replica" : "server"}` }),
      userText(name),
      aside(index ? "outlined" : "filled"),
    ),
  );
  const { tick = 0, differences = [] } = details ?? {};
  const journal = addressWith({ bundle: undefined, tick: found.tick });
  const inputs = found.sides.flatMap(({ commands }, index) => [
    heading(index ? "The replica applied" : "The server applied"),
    html("pre", {}, commands === "[]" ? "nothing" : commands),
  ]);
  return [
    heading("Desync", inJournal && html("a", { href: journal }, "Back to the journal")),
    note("The first bad tick is ", jump(found.tick, whole(found.tick)), ". ", verdictOf(found)),
    found.state_tick !== found.tick &&
      note("The replica's own state is known at tick ", jump(found.state_tick, whole(found.state_tick)), "."),
    found.note !== "" && note(`Note: ${found.note}.`),
    rows(...sides),
    ...(found.verdict === "inputs_differed" ? inputs : []),
    heading(
      details ? `Fields that differ at tick ${whole(tick)}` : "Fields that differ",
      details && aside(differences.length < 100 ? whole(differences.length) : "the first 100"),
    ),
    tick > reel.last_recorded && note("The bundle has ended: both worlds run on with no commands."),
    differences.length > 0
      ? rows(...differences.map(differenceRow))
      : note(details ? "None." : "Pause to compare."),
    found.touching.length > 0 && heading("Last commands to touch it"),
    ...found.touching.map((text) => html("pre", {}, text)),
  ];
}

export function desyncList(desyncs: readonly Desync[]): Child[] {
  const list = desyncs
    .slice(-maxDesyncs)
    .map(({ tick, cause, bundle }) =>
      html(
        "div",
        { class: "row" },
        html("i", { class: "dot replica" }),
        html("button", { class: "link", "data-seek": String(tick) }, `tick ${whole(tick)}`),
        html("span", { class: "name" }, cause),
        bundle !== undefined &&
          html("a", { class: "aside", href: addressWith({ bundle, tick: undefined }) }, "Compare"),
      ),
    );
  const count = `${list.length < desyncs.length ? `the last ${maxDesyncs} of ` : ""}${whole(desyncs.length)}`;
  return list.length > 0 ? [heading("Desyncs", aside(count)), rows(...list)] : [];
}

export function commandList(details: TickDetails | undefined): Child[] {
  const { commands = [], command_count: count = 0 } = details ?? {};
  if (commands.length === 0) return [];
  return [
    heading("Commands that made this tick", aside(whole(count))),
    ...commands.map(({ text, refusal }) =>
      html("pre", {}, text, refusal && html("span", { class: "bad" }, `\nrefused: ${refusal}`)),
    ),
  ];
}

export function playerReports({ players, budget }: Moment, details: TickDetails | undefined): PlayerReport[] {
  return players.map(({ id, buttons, pressed, aim: [x, y], ...rest }) => ({
    ...rest,
    player: id,
    // A tap within one tick is never held.
    buttons: buttons | pressed,
    aim: { x, y },
    cost: details?.costs && (details.costs[id] ?? 0),
    budget,
  }));
}

export function transportButtons(direction: number): Node[] {
  return [
    iconButton("previous", "Previous mark ([)", ["move", "previous"]),
    iconButton("back", "Step back (←)", ["move", "back"]),
    iconButton("reverse", "Play backward (R)", ["move", "reverse"], direction < 0),
    direction === 0
      ? iconButton("play", "Play (Space)", ["move", "play"])
      : iconButton("pause", "Pause (Space)", ["move", "play"]),
    iconButton("forward", "Step forward (→)", ["move", "forward"]),
    iconButton("next", "Next mark (])", ["move", "next"]),
  ];
}
