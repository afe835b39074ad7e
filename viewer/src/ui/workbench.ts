// What a live room and a replay have in common: the stage, the selection and their panels.
import type { Id } from "@pawl/client";
import type { Pen } from "../draw/pen.js";
import { drawBreaks, drawWorld, highlight, showingBreaks } from "../draw/world.js";
import { overlaps } from "../model/geometry.js";
import { Feed } from "../model/feed.js";
import type { Break } from "../model/history.js";
import type { Probe } from "../model/picking.js";
import { everythingAt, placeOf } from "../model/picking.js";
import type { Entity, Picture } from "../model/picture.js";
import { census, findByName, jointList, recentBreaks, recentRuleEvents, searchResults } from "./contents.js";
import { byId, element, onAction, onKeys, render, throttled } from "./dom.js";
import { clock, whole } from "./format.js";
import { inspectorFields, inspectorTitle } from "./inspector.js";
import { showLegend } from "./legend.js";
import { drawPlot, seriesOf } from "./plot.js";
import type { PlayerReport, RulesError } from "./players.js";
import { playerList, rulesErrorList } from "./players.js";
import type { Tool } from "./pointer.js";
import { watchPointer } from "./pointer.js";
import { Stage } from "./stage.js";
import { iconButton } from "./widgets.js";

const panelMillis = 120;
const maxInspected = 32;
const zoomStep = 1.4;

export class Workbench {
  readonly feed = new Feed();
  readonly history = this.feed.history;
  readonly stage: Stage;
  /** Clicks select, and each further click at one place takes the next thing there. */
  readonly selectTool: Tool = {
    click: (probe) => {
      const found = this.under(probe);
      this.select(found[(found.indexOf(this.selected?.def.id ?? "") + 1) % found.length]);
    },
    hover: (probe) => {
      this.hover(probe && this.under(probe)[0]);
    },
  };
  tool = this.selectTool;
  picture: Picture | undefined;
  /** Drawn over the world. */
  overlay: ((pen: Pen, picture: Picture) => void) | undefined;
  onSelect: (() => void) | undefined;

  /** As it last was, since a joint is at its most interesting once it has broken. */
  private selected: Entity | undefined;
  private hovered: Id | undefined;
  private nameToSelect = new URLSearchParams(location.search).get("select");
  private hadBreaks = false;
  private readonly search = byId("search", HTMLInputElement);
  private readonly refresh = throttled(panelMillis, () => {
    this.renderPanels();
  });

  constructor() {
    const canvas = byId("world", HTMLCanvasElement);
    this.stage = new Stage(
      canvas,
      () => this.picture,
      (pen, picture) => {
        this.paint(pen, picture);
      },
    );
    watchPointer(this.stage, () => this.tool);
    showLegend();
    this.bindControls();
  }

  /** The ids whose readings the panels need. */
  get inspected(): Id[] {
    if (!this.selected) return [];
    const { id } = this.selected.def;
    const joints = this.picture?.jointsOf(id).map((joint) => joint.id) ?? [];
    return [id, ...joints].slice(0, maxInspected);
  }

  /** The break of what is selected, if that has broken. */
  get selectedBreak(): Break | undefined {
    return this.selected && this.history.breakOf(this.selected.def.id);
  }

  /** For another world altogether. */
  reset(): void {
    this.picture = undefined;
    this.select(undefined);
    this.stage.fit();
  }

  /** Shows the world as the feed now has it. */
  show(): void {
    const { picture, redefined } = this.feed.develop();
    if (!picture) return;
    const before = this.picture;
    this.picture = picture;
    this.selected &&= picture.entity(this.selected.def.id) ?? this.selected;
    if (this.nameToSelect) this.select(findByName(picture, this.nameToSelect)?.def.id);
    this.nameToSelect = null;
    if (redefined || this.hadBreaks || !before || !picture.looksLike(before)) this.stage.redraw();
    this.hadBreaks = showingBreaks(picture, this.history).length > 0;
    this.refresh();
  }

  /** After `history.restore` or `history.setBreakPlot`, when no `show` follows. */
  showHistory(): void {
    this.stage.redraw();
    this.refresh();
  }

  showPlayers(reports: readonly PlayerReport[]): void {
    render("players", ...playerList(reports));
  }

  /** The oldest first. They stay until the next call. */
  showRulesErrors(errors: readonly RulesError[], total = errors.length): void {
    render("rules-errors", ...rulesErrorList(errors, total));
  }

  select(id: Id | undefined): void {
    this.selected = id ? this.picture?.entity(id) : undefined;
    if (typeof this.stage.mode === "object") this.stage.mode = "manual";
    this.onSelect?.();
    this.stage.redraw();
    this.refresh();
  }

  /** Selects it, and brings it into view if it is not. */
  reveal(id: Id): void {
    this.select(id);
    const place = this.picture && placeOf(this.picture, id);
    const { camera } = this.stage;
    if (!place || overlaps({ lower: place, upper: place }, camera.visible)) return;
    this.stage.pin(place, { x: camera.width / 2, y: camera.height / 2 });
  }

  hover(id: Id | undefined): void {
    if (id === this.hovered) return;
    this.hovered = id;
    this.stage.canvas.classList.toggle("pointing", id !== undefined);
    this.stage.redraw();
  }

  private under(probe: Probe): Id[] {
    return this.picture ? everythingAt(this.picture, probe) : [];
  }

  private toggleFollowing(): void {
    const { stage, selected } = this;
    stage.mode = selected && typeof stage.mode !== "object" ? { follow: selected.def.id } : "manual";
    stage.redraw();
    this.refresh();
  }

  private bindControls(): void {
    const { stage } = this;
    const actions = {
      in: () => {
        stage.zoom(zoomStep);
      },
      out: () => {
        stage.zoom(1 / zoomStep);
      },
      fit: () => {
        stage.fit();
      },
      follow: () => {
        this.toggleFollowing();
      },
    };
    render(
      "zoom",
      iconButton("plus", "Zoom in (+)", ["do", "in"]),
      iconButton("minus", "Zoom out (−)", ["do", "out"]),
      iconButton("fit", "Fit the world (F)", ["do", "fit"]),
    );
    onAction("do", (name) => {
      actions[name as keyof typeof actions]();
    });
    onAction("select", (id) => {
      this.reveal(id);
    });
    onKeys({
      "+": actions.in,
      "=": actions.in,
      "-": actions.out,
      f: actions.fit,
      l: actions.follow,
      "/": () => {
        this.search.focus();
      },
      escape: () => {
        this.select(undefined);
      },
    });
    this.search.addEventListener("input", this.refresh);
  }

  private paint(pen: Pen, picture: Picture): void {
    drawWorld(pen, picture, this.history);
    this.overlay?.(pen, picture);
    const { hovered, selected } = this;
    if (selected) highlight(pen, picture, selected.def.id);
    drawBreaks(pen, picture, this.history);
    if (hovered && hovered !== selected?.def.id)
      pen.faded(0.8, () => {
        highlight(pen, picture, hovered);
      });
  }

  private renderPanels(): void {
    const { picture, selected, history } = this;
    render("tick", picture ? whole(picture.tick) : "–");
    render("time", picture ? clock(picture.tick, picture.tickRate) : "–");
    render("hash", picture?.frame.hash ?? "–");
    render("census", picture && census(picture));
    render("results", ...(picture ? searchResults(picture, this.search.value) : []));
    render("joints", ...(picture ? jointList(picture) : []));
    render("breaks", ...recentBreaks(history));
    render("rule-events", ...(picture ? recentRuleEvents(picture, history) : []));
    element("inspector").hidden = !picture || !selected;
    if (!picture || !selected) return;
    const following = typeof this.stage.mode === "object";
    render("selection", ...inspectorTitle(picture, selected, following, history.breakOf(selected.def.id)));
    drawPlot(byId("plot", HTMLCanvasElement), seriesOf(selected, picture, history), picture.tickRate);
    render("fields", ...inspectorFields(picture, selected));
  }
}
