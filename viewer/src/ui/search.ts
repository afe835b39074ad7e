// The search box, which is a combobox over all that can be selected.
import type { Id } from "@pawl/client";
import type { History } from "../model/history.js";
import type { Entity, Picture } from "../model/picture.js";
import { compareIds, labelOf, typeOf } from "../model/picture.js";
import { selectable } from "../model/selection.js";
import { traitsOf } from "../model/nature.js";
import { unlistedBreaksNote } from "./breaks.js";
import { byId, element, onAction, onKeys, render } from "./dom.js";
import { stateList } from "./game_state.js";
import { list } from "./lists.js";
import { ownerName } from "./players.js";
import { entityRow } from "./rows.js";
import { note } from "./widgets.js";

const shownMatches = 40;

function wordsFor(picture: Picture, history: History, entity: Entity): string {
  const { id } = entity.def;
  const words = [labelOf(entity), typeOf(entity), entity.kind, id];
  if (!picture.entity(id) && history.breakOf(id)) words.push("broken");
  if (entity.kind === "part" || entity.kind === "link") return words.join(" ");
  const tileKinds = entity.kind === "body" ? (entity.def.tileMap?.kinds ?? []) : [];
  for (const { tag, data } of [entity.def, ...tileKinds]) {
    words.push(tag, ...data.map(({ key, text = "" }) => `${key} ${text}`));
  }
  if (entity.def.owner) words.push(ownerName(picture, entity.def.owner));
  if (entity.kind === "body") words.push(...traitsOf(entity.def));
  return words.join(" ");
}

export class Search {
  private readonly input = byId("search", HTMLInputElement);
  /** The row that Enter takes. Until an arrow key is pressed, that is the first. */
  private active: Id | undefined;

  /** `refresh` must call `render` at once, so that a key never acts on stale rows. */
  constructor(
    private readonly refresh: () => void,
    private readonly choose: (id: Id) => void,
  ) {
    const { input } = this;
    input.addEventListener("input", () => {
      this.lookFor(input.value);
    });
    input.addEventListener("keydown", (event) => {
      if (!event.isComposing && this.press(event.key)) event.preventDefault();
    });
    onAction("find", (text) => {
      this.lookFor(text);
    });
    onKeys({
      "/": () => {
        input.focus();
        input.select();
      },
    });
  }

  render(picture: Picture | undefined, history: History): void {
    const query = this.input.value.trim().toLowerCase();
    const words = query.split(/\s+/);
    const matches = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
    if (picture && query) {
      const isExact = ({ def }: Entity): number =>
        Number(def.name.toLowerCase() === query || def.id === query);
      const found = list({
        name: "results",
        topic: query,
        items: [...selectable(picture, history)]
          .filter((entity) => matches(wordsFor(picture, history, entity)))
          .sort((a, b) => isExact(b) - isExact(a) || compareIds(a.def.id, b.def.id)),
        limit: shownMatches,
        attributes: { id: "matches", role: "listbox", "aria-label": "Matches", tabindex: "-1" },
        keyOf: ({ def }) => def.id,
        row: (entity) => option(entityRow(picture, history, entity), entity.def.id),
      });
      const all = [...found, ...stateList(picture, "matching-state", matches)];
      const none = [note("Nothing has that name, type, tag or owner."), unlistedBreaksNote(history)];
      render("results", ...(all.length > 0 ? all : none));
    } else {
      render("results");
    }
    this.markActive();
  }

  private get options(): HTMLElement[] {
    return [...element("results").querySelectorAll<HTMLElement>("[role=option]")];
  }

  private get activeOption(): HTMLElement | undefined {
    const { options } = this;
    return options.find((each) => each.dataset["select"] === this.active) ?? options[0];
  }

  private markActive(): void {
    const { activeOption, input } = this;
    for (const each of this.options) each.ariaSelected = String(each === activeOption);
    input.ariaExpanded = String(activeOption !== undefined);
    if (activeOption) input.setAttribute("aria-activedescendant", activeOption.id);
    else input.removeAttribute("aria-activedescendant");
  }

  private lookFor(text: string): void {
    if (this.input.value !== text) this.input.value = text;
    this.active = undefined;
    this.refresh();
  }

  /** False for a key that is not its own. */
  private press(key: string): boolean {
    const { options, activeOption } = this;
    if (key === "Escape") {
      if (this.input.value === "") this.input.blur();
      this.lookFor("");
    } else if (activeOption && key === "Enter") {
      this.choose(activeOption.dataset["select"] ?? "");
    } else if (activeOption && (key === "ArrowDown" || key === "ArrowUp")) {
      const next = options.at(
        (options.indexOf(activeOption) + (key === "ArrowUp" ? -1 : 1)) % options.length,
      );
      this.active = next?.dataset["select"];
      this.markActive();
      next?.scrollIntoView({ block: "nearest" });
    } else {
      return false;
    }
    return true;
  }
}

function option(row: HTMLElement, id: Id): HTMLElement {
  return Object.assign(row, { id: `match-${id}`, role: "option", tabIndex: -1 });
}
