// Links and unlinks pulleys by clicking. The server alone knows the rules, and its refusal is shown.
import type { Id, Init, LinkDef, Operation, Point } from "@pawl/client";
import { ringPart } from "../draw/machinery.js";
import type { Pen } from "../draw/pen.js";
import { theme } from "../draw/theme.js";
import { linkEnds, partPosition } from "../model/belts.js";
import type { Probe } from "../model/picking.js";
import { linksAt, pulleysAt } from "../model/picking.js";
import type { Picture } from "../model/picture.js";
import { render } from "../ui/dom.js";
import { messageOf } from "../ui/format.js";
import type { Tool } from "../ui/pointer.js";
import { toast } from "../ui/widgets.js";
import type { Workbench } from "../ui/workbench.js";
import type { Hand } from "./hand.js";

function beltBetween(picture: Picture, a: Id, b: Id | undefined): LinkDef | undefined {
  return [...picture.scenery.links.values()].find(
    ({ partA, partB }) => (partA === a && partB === b) || (partA === b && partB === a),
  );
}

export class BeltTool implements Tool {
  /** For those who have no Shift key. */
  crossed = false;
  private first: Id | undefined;
  private pointer: Point | undefined;
  private pointed: Id | undefined;

  constructor(
    private readonly bench: Workbench,
    private readonly hand: () => Hand | undefined,
  ) {}

  /** Waits for a first pulley again, or for the one after `first`. */
  start(first?: Id): void {
    this.first = first;
    this.showHint();
    this.bench.stage.redraw();
  }

  showHint(): void {
    const parts = this.bench.picture?.scenery.parts;
    if (!parts?.has(this.first ?? "")) this.first = undefined;
    const hasPulleys = [...(parts?.values() ?? [])].some((part) => part.type === "pulley");
    const hint = this.first
      ? "Now click another pulley to link or unlink the two, or the background to cancel."
      : "Click two pulleys to link them, or a dashed link to remove it.";
    const noPulleys = 'This world has no pulleys. A "pulley" part puts one on a body.';
    render("hint", parts && (hasPulleys ? hint : noPulleys));
  }

  hover(probe: Probe | undefined): void {
    this.pointer = probe?.at;
    this.pointed = probe && this.under(probe);
    this.bench.hover(this.pointed);
    if (this.first) this.bench.stage.redraw();
  }

  click(probe: Probe, shift: boolean): void {
    const {
      first,
      bench: { picture },
    } = this;
    const entity = picture?.entity(this.under(probe) ?? "");
    this.start(!first && entity?.kind === "part" ? entity.def.id : undefined);
    if (!picture || !entity) return;
    if (entity.kind === "link") {
      this.unlink(picture, entity.def);
    } else if (first && first !== entity.def.id) {
      const { id } = entity.def;
      const linked = beltBetween(picture, first, id);
      const names = `${picture.label(first)} and ${picture.label(id)}`;
      const crossed = shift || this.crossed;
      const create = { op: "create_link", type: "belt", partA: first, partB: id, crossed } as const;
      if (linked) this.unlink(picture, linked);
      else this.send(create, `Linked ${names}`, `Cannot link ${names}`);
    }
  }

  paint(pen: Pen, picture: Picture): void {
    const { parts, links } = picture.scenery;
    for (const link of links.values()) {
      if (link.type === "belt") pen.stroke(linkEnds(picture, link), theme.accent, 2, [6, 5]);
    }
    for (const part of parts.values()) {
      if (part.type === "pulley")
        ringPart(pen, picture, part, part.id === this.first ? theme.good : theme.accent);
    }
    const first = parts.get(this.first ?? "");
    if (!first || !this.pointer) return;
    const color = beltBetween(picture, first.id, this.pointed) ? theme.danger : theme.good;
    pen.stroke([partPosition(picture, first), this.pointer], color, 2);
  }

  private under(probe: Probe): Id | undefined {
    const { picture } = this.bench;
    if (!picture) return undefined;
    const isBelt = (id: Id): boolean => picture.scenery.links.get(id)?.type === "belt";
    return (
      pulleysAt(picture, probe)[0]?.id ?? (this.first ? undefined : linksAt(picture, probe).find(isBelt))
    );
  }

  private unlink(picture: Picture, link: LinkDef): void {
    const names = `${picture.label(link.partA)} and ${picture.label(link.partB)}`;
    this.send({ op: "destroy_link", link: link.id }, `Unlinked ${names}`, `Cannot unlink ${names}`);
  }

  private send(operation: Init<Operation>, done: string, refused: string): void {
    this.hand()
      ?.submit(operation)
      .then(
        ({ code, message }) => {
          if (code === "none") toast("good", done);
          else toast("bad", refused, message);
        },
        (error: unknown) => {
          toast("bad", refused, messageOf(error));
        },
      );
  }
}
