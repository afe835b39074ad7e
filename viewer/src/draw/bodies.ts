import type { BodyDef } from "@pawl/client";
import type { Placement } from "../model/geometry.js";
import { clamp, grow, overlaps, spanOf } from "../model/geometry.js";
import type { History } from "../model/history.js";
import type { Picture } from "../model/picture.js";
import { centerOf, hasExtent, isArea, localBox, worldBox } from "../model/shapes.js";
import { isCharacter, isDisabled } from "../model/traits.js";
import type { Highlight } from "./brush.js";
import { drawCurrents, hasCurrent } from "./currents.js";
import { hatchChain } from "./hatching.js";
import { outlineOf } from "./outline.js";
import type { Pen } from "./pen.js";
import type { Look } from "./theme.js";
import { theme } from "./theme.js";
import { frameTiles, TileView } from "./tiles.js";

/** A smaller body is drawn as a dot, which is many times quicker. */
const speckPixels = 3;

interface Sight {
  readonly body: BodyDef;
  readonly placement: Placement;
  readonly look: Look;
  readonly pixels: number;
  readonly tiles: TileView | undefined;
}

function lookOf(picture: Picture, history: History, body: BodyDef): Look {
  if (isDisabled(body)) return history.takenOut.has(body.id) ? theme.takenOut : theme.disabled;
  if (isCharacter(body)) return theme.character;
  const type = body.settings.type ?? "dynamic";
  return theme[type === "dynamic" && picture.poses.get(body.id)?.awake === false ? "asleep" : type];
}

/** They show how far a disc has turned. */
function spokesOf(body: BodyDef): Path2D | undefined {
  if (body.settings.type === "static" || isCharacter(body)) return undefined;
  let spokes: Path2D | undefined;
  for (const shape of body.shapes) {
    if (shape.type !== "circle" || isArea(shape)) continue;
    spokes ??= new Path2D();
    spokes.moveTo(shape.center.x, shape.center.y);
    spokes.lineTo(shape.center.x + shape.radius, shape.center.y);
  }
  return spokes;
}

function drawMatter(pen: Pen, { body, placement, look, pixels, tiles }: Sight): void {
  if (pixels < speckPixels) {
    const { x, y } = pen.camera.toScreen(centerOf(body, placement));
    const side = Math.max(0.8 * pixels, 1);
    pen.context.fillStyle = look.stroke;
    pen.context.fillRect(x - side / 2, y - side / 2, side, side);
    return;
  }
  tiles?.draw("matter", look);
  const outline = outlineOf(body.shapes);
  for (const shape of outline.thin && body.settings.type === "static" ? body.shapes : []) {
    if (shape.type === "chain" && !shape.twoSided && !shape.oneWay) hatchChain(pen, placement, shape);
  }
  const width = clamp(pixels / 8, 0.5, 1.3);
  pen.paint(placement, (brush) => {
    brush.matter(outline, look, width);
    brush.stroke(spokesOf(body), { color: look.stroke, width }, 0.45);
  });
}

function drawAreas(pen: Pen, { body, placement, look, pixels, tiles }: Sight): void {
  const outline = outlineOf(body.shapes);
  if (pixels < speckPixels || !(tiles ?? outline.fluid ?? outline.force)) return;
  pen.faded(isDisabled(body) ? 0.3 : 1, () => {
    tiles?.draw("areas", look);
    pen.paint(placement, (brush) => {
      // A planet is not under its own ocean.
      if (outline.solid) brush.spare(outline.solid, grow(localBox(body), 2 / pen.camera.scale));
      brush.areas(outline);
      brush.shore(outline.fluid);
      brush.stroke(outline.force, { color: theme.force, width: 1, dash: [6, 5] }, 0.55);
    });
  });
  if (isDisabled(body)) return;
  tiles?.drawCurrents();
  for (const shape of body.shapes.filter(hasCurrent)) drawCurrents(pen, placement, shape);
}

export function visibleBodies(pen: Pen, picture: Picture): BodyDef[] {
  const { visible } = pen.camera;
  return [...picture.scenery.bodies.values()].filter(
    (body) => hasExtent(body) && overlaps(visible, worldBox(body, picture.placement(body.id))),
  );
}

/** Terrain first, and then from large to small, so that nothing is hidden whole. */
export function drawBodies(pen: Pen, picture: Picture, history: History, bodies: readonly BodyDef[]): void {
  const isTerrain = ({ body }: Sight): number => Number(body.settings.type === "static");
  const sights = bodies
    .map((body): Sight => {
      const placement = picture.placement(body.id);
      const pixels = spanOf(localBox(body)) * pen.camera.scale;
      const tiles = body.tileMap && new TileView(pen, body.tileMap, placement);
      return { body, placement, pixels, tiles, look: lookOf(picture, history, body) };
    })
    .sort((a, b) => isTerrain(b) - isTerrain(a) || b.pixels - a.pixels);
  for (const sight of sights) drawMatter(pen, sight);
  for (const sight of sights) drawAreas(pen, sight);
}

export function outlineBody(pen: Pen, body: BodyDef, placement: Placement, look: Highlight): void {
  if (body.tileMap) frameTiles(pen, body.tileMap, placement, look);
  pen.paint(placement, (brush) => {
    brush.around(outlineOf(body.shapes), look);
  });
}
