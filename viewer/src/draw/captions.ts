// Small words on the world: who drives each character, what a budget took out, and tags.
import type { BodyDef, Id, Point } from "@pawl/client";
import { distance, middleOf, origin, spanOf, subtract } from "../model/geometry.js";
import type { History } from "../model/history.js";
import type { Picture } from "../model/picture.js";
import { centerOf, distanceToShape, localBox, worldBox } from "../model/shapes.js";
import { driverOf, isDisabled } from "../model/traits.js";
import type { Pen } from "./pen.js";
import { font, theme } from "./theme.js";

const maxCaptions = 40;
const maxOfOneText = 4;
const maxWidth = 140;
const lineHeight = 13;
/** A smaller body has no words over it. */
const leastPixels = 5;

/** Each is left out if it would crowd an earlier one. */
class Captions {
  private readonly taken: { x: number; y: number; width: number }[] = [];
  private readonly counts = new Map<string, number>();

  constructor(private readonly pen: Pen) {}

  write({ x, y }: Point, text: string, color: string, room = Infinity): void {
    const { context, camera } = this.pen;
    const count = this.counts.get(text) ?? 0;
    if (this.taken.length >= maxCaptions || count >= maxOfOneText) return;
    if (x < 0 || y < 0 || x > camera.width || y > camera.height) return;
    const width = Math.min(context.measureText(text).width, maxWidth);
    const crowds = this.taken.some(
      (other) => Math.abs(other.x - x) < (other.width + width) / 2 + 6 && Math.abs(other.y - y) < lineHeight,
    );
    if (width > room || crowds) return;
    this.taken.push({ x, y, width });
    this.counts.set(text, count + 1);
    context.strokeText(text, x, y, maxWidth);
    context.fillStyle = color;
    context.fillText(text, x, y, maxWidth);
  }
}

/** A tag in the hollow of a body, or of a map, would seem to name something else. */
function canHoldTag(body: BodyDef, scale: number): boolean {
  const box = localBox(body);
  const size = subtract(box.upper, box.lower);
  if (Math.min(size.x, size.y) * scale < lineHeight) return false;
  return body.shapes.some((shape) => distanceToShape(shape, middleOf(box)) === 0);
}

/** The bodies that have a joint's badge where a tag would go, as a wheel has. */
function pinnedAtMiddle({ scenery }: Picture, scale: number): Set<Id> {
  const pinned = new Set<Id>();
  for (const { bodyB, settings } of scenery.joints.values()) {
    const body = scenery.bodies.get(bodyB);
    const gap = body ? distance(settings.anchorB ?? origin, middleOf(localBox(body))) : Infinity;
    if (gap * scale < lineHeight) pinned.add(bodyB);
  }
  return pinned;
}

export function drawCaptions(pen: Pen, picture: Picture, history: History, bodies: readonly BodyDef[]): void {
  const { context, camera } = pen;
  const captions = new Captions(pen);
  const large = bodies.filter((body) => spanOf(localBox(body)) * camera.scale >= leastPixels);
  const writeOver = (body: BodyDef, text: string, color: string): void => {
    const box = worldBox(body, picture.placement(body.id));
    const { x, y } = camera.toScreen({ x: middleOf(box).x, y: box.upper.y });
    captions.write({ x, y: y - 9 }, text, color);
  };
  context.save();
  context.font = `500 10px ${font}`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  context.strokeStyle = theme.halo;
  context.lineWidth = 3;
  for (const body of large) {
    const driver = driverOf(picture, body);
    const cause = isDisabled(body) && history.takenOut.get(body.id)?.event.cause;
    if (cause) writeOver(body, `taken out: ${cause}`, theme.takenOut.stroke);
    else if (driver) writeOver(body, driver, theme.character.stroke);
  }
  const tagged = large.filter((body) => body.tag && canHoldTag(body, camera.scale));
  const pinned = tagged.length > 0 ? pinnedAtMiddle(picture, camera.scale) : undefined;
  for (const body of tagged.filter(({ id }) => !pinned?.has(id))) {
    const placement = picture.placement(body.id);
    const { lower, upper } = worldBox(body, placement);
    const room = (upper.x - lower.x) * camera.scale - 4;
    captions.write(camera.toScreen(centerOf(body, placement)), body.tag, theme.tag, room);
  }
  context.restore();
}
