// What a live room and a replay have in common: the stage, the selection and their panels.
import type { Cell, Id } from "@pawl/client";
import type { Pen } from "../draw/pen.js";
import { theme } from "../draw/theme.js";
import { drawBreaks, drawWorld, highlight, showingBreaks } from "../draw/world.js";
import { overlaps } from "../model/geometry.js";
import { Feed } from "../model/feed.js";
import type { Break } from "../model/history.js";
import type { Probe } from "../model/picking.js";
import { cellAt, everythingAt, placeOf } from "../model/picking.js";
import type { Picture } from "../model/picture.js";
import { Selection } from "../model/selection.js";
import { readAddress, readAddressCell, writeAddress } from "./address.js";
import { breakList } from "./breaks.js";
import { census, jointList, ruleEventList, takenOutList } from "./contents.js";
import { byId, element, onAction, onKeys, render, throttled } from "./dom.js";
import { clock, whole } from "./format.js";
import { stateList } from "./game_state.js";
import { renderInspector, scrollToInspector } from "./inspector.js";
import { showLegend } from "./legend.js";
import { scrollPanel, watchLists } from "./lists.js";
import type { PlayerReport, RulesError } from "./players.js";
import { playerList, presentPlayers, rulesErrorList } from "./players.js";
import type { Tool } from "./pointer.js";
import { watchPointer } from "./pointer.js";
import { Search } from "./search.js";
import { Stage } from "./stage.js";
import { watchToasts } from "./toast.js";
import { iconButton } from "./widgets.js";

const panelMillis = 120;
const maxInspected = 32;
const zoomStep = 1.4;

function selectionInAddress(): Selection | undefined {
  const text = readAddress("select");
  if (text === undefined) return undefined;
  const selection = new Selection(text);
  selection.cell = readAddressCell();
  return selection;
}

const cellText = (cell: Cell | undefined): string | undefined => cell && `${cell.x},${cell.y}`;

export class Workbench {
  readonly feed = new Feed();
  readonly history = this.feed.history;
  readonly stage: Stage;
  /** Clicks select, and each further click at one place takes the next thing there. */
  readonly selectTool: Tool = {
    click: (probe) => {
      const found = this.under(probe);
      const { id = "", cell } = this.selection ?? {};
      const isSameCell = cellText(this.cellOf(id, probe)) === cellText(cell);
      const next = found[isSameCell ? (found.indexOf(id) + 1) % found.length : 0];
      this.select(next, this.cellOf(next, probe));
    },
    hover: (probe) => {
      const id = probe && this.under(probe)[0];
      this.hover(id, probe && this.cellOf(id, probe));
    },
  };
  tool = this.selectTool;
  picture: Picture | undefined;
  /** Drawn over the world. */
  overlay: ((pen: Pen, picture: Picture) => void) | undefined;
  onSelect: (() => void) | undefined;

  private selection = selectionInAddress();
  private scrolledTo: Selection | undefined;
  private hovered: Id | undefined;
  private hoveredCell: Cell | undefined;
  private hadBreaks = false;
  private players: readonly PlayerReport[] | undefined;
  private rulesErrors: { errors: readonly RulesError[]; total: number } = { errors: [], total: 0 };
  private readonly search = new Search(
    () => {
      this.search.render(this.picture, this.history);
    },
    (id) => {
      this.reveal(id);
    },
  );
  private readonly refresh = throttled(panelMillis, () => {
    this.renderPanels();
    if (!this.picture || this.scrolledTo === this.selection) return;
    this.scrolledTo = this.selection;
    if (this.selection) scrollPanel(scrollToInspector);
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
    watchLists(this.refresh);
    watchToasts();
    showLegend();
    this.bindControls();
  }

  /** The ids whose readings the panels need. */
  get inspected(): Id[] {
    const id = this.selection?.id;
    if (id === undefined) return [];
    const joints = this.picture?.jointsOf(id).map((joint) => joint.id) ?? [];
    return [id, ...joints].slice(0, maxInspected);
  }

  /** The break of what is selected, if that has broken. */
  get selectedBreak(): Break | undefined {
    return this.history.breakOf(this.selection?.id ?? "");
  }

  /** For another world altogether. What is selected in it comes from the address. */
  reset(): void {
    this.picture = undefined;
    this.selection = selectionInAddress();
    this.players = undefined;
    this.history.clear();
    this.showRulesErrors([]);
    this.stage.fit();
  }

  /** Shows the world as the feed now has it. */
  show(): void {
    const { picture, redefined } = this.feed.develop();
    if (!picture) return;
    const before = this.picture;
    this.picture = picture;
    this.resolveSelection();
    if (redefined || this.hadBreaks || !before || !picture.looksLike(before)) this.stage.redraw();
    else this.stage.keep(picture);
    this.hadBreaks = showingBreaks(picture, this.history).length > 0;
    this.refresh();
  }

  /** After `history.restore` or `history.setBreakPlot`, when no `show` follows. */
  showHistory(): void {
    this.resolveSelection();
    this.stage.redraw();
    this.refresh();
  }

  showPlayers(reports: readonly PlayerReport[]): void {
    this.players = reports;
    this.refresh();
  }

  /** The oldest first. They stay until the next call. */
  showRulesErrors(errors: readonly RulesError[], total = errors.length): void {
    this.rulesErrors = { errors, total };
    this.refresh();
  }

  select(id: Id | undefined, cell?: Cell): void {
    this.selection = id ? new Selection(id, id) : undefined;
    if (this.selection) this.selection.cell = cell;
    this.resolveSelection();
    this.writeSelection();
    if (typeof this.stage.mode === "object") this.stage.mode = "manual";
    this.onSelect?.();
    this.stage.redraw();
    this.refresh();
  }

  /** Selects it, and brings it into view if it is not. */
  reveal(id: Id): void {
    this.select(id);
    const place = (this.picture && placeOf(this.picture, id)) ?? this.selectedBreak?.at;
    const { camera } = this.stage;
    if (!place || overlaps({ lower: place, upper: place }, camera.visible)) return;
    this.stage.pin(place, { x: camera.width / 2, y: camera.height / 2 });
  }

  hover(id: Id | undefined, cell?: Cell): void {
    if (id === this.hovered && cellText(cell) === cellText(this.hoveredCell)) return;
    this.hovered = id;
    this.hoveredCell = cell;
    this.stage.canvas.classList.toggle("pointing", id !== undefined);
    this.stage.redraw();
  }

  private resolveSelection(): void {
    const { selection, picture } = this;
    if (!selection || !picture) return;
    const { id, text } = selection;
    selection.resolve(picture, this.history);
    if (selection.text !== text) this.writeSelection();
    if (selection.id !== id) this.onSelect?.();
  }

  private writeSelection(): void {
    writeAddress({ select: this.selection?.text, cell: cellText(this.selection?.cell) });
  }

  private cellOf(id: Id | undefined, probe: Probe): Cell | undefined {
    return id && this.picture ? cellAt(this.picture, id, probe) : undefined;
  }

  private under(probe: Probe): Id[] {
    return this.picture ? everythingAt(this.picture, probe) : [];
  }

  private toggleFollowing(): void {
    const { stage } = this;
    const follow = this.selection?.id;
    stage.mode = follow && typeof stage.mode !== "object" ? { follow } : "manual";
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
      escape: () => {
        this.select(undefined);
      },
    });
  }

  private paint(pen: Pen, picture: Picture): void {
    drawWorld(pen, picture, this.history);
    this.overlay?.(pen, picture);
    const { hovered, hoveredCell } = this;
    const { id: selected, cell } = this.selection ?? {};
    const scar = this.selectedBreak?.at;
    if (selected) highlight(pen, picture, selected, cell);
    if (scar) pen.ring(scar, 16, theme.selection, 2);
    drawBreaks(pen, picture, this.history);
    if (hovered && (hovered !== selected || cellText(hoveredCell) !== cellText(cell)))
      pen.faded(0.8, () => {
        highlight(pen, picture, hovered, hoveredCell);
      });
  }

  private renderPanels(): void {
    const { picture, selection, history, rulesErrors } = this;
    render("tick", picture ? whole(picture.tick) : "–");
    render("time", picture ? clock(picture.tick, picture.tickRate) : "–");
    render("hash", picture?.frame.hash ?? "–");
    render("census", ...(picture ? census(picture) : []));
    this.search.render(picture, history);
    render("rules-errors", ...rulesErrorList(rulesErrors.errors, rulesErrors.total));
    render("breaks", ...breakList(history));
    render("taken-out", ...(picture ? takenOutList(picture, history) : []));
    render("players", ...playerList(this.players ?? (picture ? presentPlayers(picture) : [])));
    render("game-state", ...(picture ? stateList(picture, "game-state") : []));
    render("rule-events", ...(picture ? ruleEventList(picture, history) : []));
    render("joints", ...(picture ? jointList(picture, history) : []));
    element("inspector").hidden = !picture || !selection;
    if (picture && selection)
      renderInspector(picture, history, selection, typeof this.stage.mode === "object");
  }
}
