// The panel of what is selected, whether it is in the world, has broken or is not there at this tick.
import type { Cell } from "@pawl/client";
import { theme } from "../draw/theme.js";
import type { Break, History } from "../model/history.js";
import { brokenEntity } from "../model/history.js";
import type { Entity, Picture } from "../model/picture.js";
import { compareIds, labelOf, typeOf } from "../model/picture.js";
import type { Selection } from "../model/selection.js";
import { isDisabled } from "../model/traits.js";
import { causesOf, unlistedBreaksNote } from "./breaks.js";
import { whyTakenOut } from "./contents.js";
import type { Child } from "./dom.js";
import { byId, element, html, render } from "./dom.js";
import { brokenFields, cellFields, entityFields } from "./fields.js";
import { percent, whole } from "./format.js";
import { list } from "./lists.js";
import type { Series } from "./plot.js";
import { drawPlot, seriesOf } from "./plot.js";
import { entityIcon, entityRow } from "./rows.js";
import { fieldTable, glyphIcon, iconButton, note, pill, userText } from "./widgets.js";

const shownRelatives = 12;

interface Sheet {
  readonly head: Child[];
  readonly series: Series[];
  readonly body: Child[];
}

function title(label: string, mark?: Node, following?: boolean): Node {
  return html(
    "div",
    { class: "title" },
    mark,
    html("h3", {}, userText(label)),
    following !== undefined && iconButton("follow", "Follow it (L)", ["do", "follow"], following),
    iconButton("close", "Deselect (Esc)", ["select", ""]),
  );
}

const subtitle = (text: string, state: Child): Node => html("div", { class: "subtitle" }, text, state);
const identityOf = (entity: Entity): string => `${typeOf(entity)} ${entity.kind} · id ${entity.def.id}`;

function relativesOf(picture: Picture, history: History, { kind, def: { id } }: Entity): Entity[] {
  const { parts, links } = picture.scenery;
  const present = [
    ...(kind === "body" ? picture.jointsOf(id) : []),
    ...[...parts.values()].filter((part) => part.body === id),
    ...[...links.values()].filter((link) => [link.partA, link.partB, link.joint].includes(id)),
  ];
  const broken = history.breaks.filter(({ event }) => event.bodyA === id || event.bodyB === id);
  return [
    ...present.flatMap((each) => picture.entity(each.id) ?? []),
    ...broken.flatMap((each) => brokenEntity(each) ?? []),
  ].sort((a, b) => compareIds(a.def.id, b.def.id));
}

function stateOf(picture: Picture, entity: Entity): Child {
  if (entity.kind === "body") return isDisabled(entity.def) && pill("warn", "disabled");
  const strain = entity.kind === "joint" ? picture.strain(entity.def) : undefined;
  if (strain === undefined) return undefined;
  return pill(strain > 0.75 ? "bad" : strain > 0.4 ? "warn" : "good", `${percent(strain)} of its limit`);
}

function presentSheet(
  picture: Picture,
  history: History,
  entity: Entity,
  cell: Cell | undefined,
  following: boolean,
): Sheet {
  const out = history.takenOut.get(entity.def.id);
  return {
    head: [
      title(labelOf(entity), entityIcon(picture, entity), following),
      subtitle(identityOf(entity), stateOf(picture, entity)),
      out && note(`Taken out at tick ${whole(out.tick)}: it ${whyTakenOut(out)}.`),
    ],
    series: seriesOf(entity, picture, history),
    body: [
      fieldTable([...cellFields(picture, entity, cell), ...entityFields(picture, history, entity)]),
      ...list({
        name: "relatives",
        topic: entity.def.id,
        items: relativesOf(picture, history, entity),
        limit: shownRelatives,
        keyOf: ({ def }) => def.id,
        row: (each) => entityRow(picture, history, each),
      }),
    ],
  };
}

function brokenSheet(picture: Picture, history: History, broke: Break): Sheet {
  const entity = brokenEntity(broke);
  return {
    head: [
      title(broke.label, glyphIcon("broken", theme.danger)),
      subtitle(entity ? identityOf(entity) : "", pill("bad", `broke at tick ${whole(broke.tick)}`)),
      ...causesOf(broke).map((cause) => note(cause)),
    ],
    series: entity ? seriesOf(entity, picture, history) : [],
    body: [fieldTable(brokenFields(picture, broke))],
  };
}

/** It says nothing that the page only remembers, so a reload shows the same. */
function absentSheet({ tick }: Picture, history: History, text: string): Sheet {
  const why = "It has broken or been destroyed, does not exist yet, or is misspelt.";
  return {
    head: [
      title(text),
      subtitle("", pill("warn", "not in the world")),
      note(`Nothing has this name or id at tick ${whole(tick)}. ${why}`),
      unlistedBreaksNote(history),
    ],
    series: [],
    body: [],
  };
}

/** Unless its head is in sight already. On a phone it seldom is. */
export function scrollToInspector(): void {
  const [head, panel] = [
    element("selection").getBoundingClientRect(),
    element("side").getBoundingClientRect(),
  ];
  if (head.top < panel.top || head.bottom > panel.bottom) element("inspector").scrollIntoView();
}

export function renderInspector(
  picture: Picture,
  history: History,
  { text, id, cell, entity }: Selection,
  following: boolean,
): void {
  const broke = history.breakOf(id ?? text);
  const { head, series, body } = broke
    ? brokenSheet(picture, history, broke)
    : entity
      ? presentSheet(picture, history, entity, cell, following)
      : absentSheet(picture, history, text);
  render("selection", ...head);
  drawPlot(byId("plot", HTMLCanvasElement), series, picture.tickRate);
  render("fields", ...body);
}
