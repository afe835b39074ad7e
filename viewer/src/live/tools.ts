// The toolbar of a live room.
import { toLocal } from "../model/geometry.js";
import { bodiesAt } from "../model/picking.js";
import type { Child } from "../ui/dom.js";
import { html, onAction, onKeys, render } from "../ui/dom.js";
import type { Tool } from "../ui/pointer.js";
import { icon } from "../ui/widgets.js";
import type { Workbench } from "../ui/workbench.js";
import { BeltTool } from "./belt_tool.js";
import type { Hand } from "./hand.js";

function dragTool(bench: Workbench, hand: () => Hand | undefined): Tool {
  return {
    ...bench.selectTool,
    press(probe) {
      const { picture } = bench;
      const body = picture && bodiesAt(picture, probe).find((each) => each.settings.type === "dynamic");
      if (!body) return undefined;
      const anchor = toLocal(picture.placement(body.id), probe.at);
      return () => hand()?.grab(body.id, anchor, picture.label(body.id));
    },
  };
}

export class Toolbar {
  private readonly drag: Tool;
  private readonly belts: BeltTool;

  /** `hand` is called each time that a tool is about to change the room. */
  constructor(
    private readonly bench: Workbench,
    hand: () => Hand | undefined,
  ) {
    this.drag = dragTool(bench, hand);
    this.belts = new BeltTool(bench, hand);
    onAction("tool", (name) => {
      this.choose(name === "belts");
    });
    onAction("crossed", () => {
      this.belts.crossed = !this.belts.crossed;
      this.refresh();
    });
    onKeys({
      v: () => {
        this.choose(false);
      },
      b: () => {
        this.choose(true);
      },
      escape: () => {
        if (bench.tool === this.belts) this.belts.start();
      },
    });
    this.choose(false);
  }

  /** The hint depends on the world. */
  refresh(): void {
    const isBelts = this.bench.tool === this.belts;
    const button = (
      action: Record<string, string>,
      pressed: boolean,
      title: string,
      ...face: Child[]
    ): Node => html("button", { ...action, "aria-pressed": String(pressed), title }, ...face);
    render(
      "tools",
      button(
        { "data-tool": "drag" },
        !isBelts,
        "Select things, and drag bodies (V)",
        icon("pointer"),
        "Drag",
      ),
      button({ "data-tool": "belts" }, isBelts, "Link and unlink pulleys (B)", icon("belt"), "Belts"),
      isBelts && button({ "data-crossed": "" }, this.belts.crossed, "Cross each new belt (Shift)", "Crossed"),
    );
    if (isBelts) this.belts.showHint();
    else render("hint", "Drag a body to pull it, or the background to pan. Click to inspect.");
  }

  private choose(isBelts: boolean): void {
    const { bench, belts } = this;
    bench.tool = isBelts ? belts : this.drag;
    bench.overlay = isBelts
      ? (pen, picture) => {
          belts.paint(pen, picture);
        }
      : undefined;
    belts.start();
    this.refresh();
  }
}
