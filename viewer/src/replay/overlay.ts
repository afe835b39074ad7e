// Points at where the replica's world differs from the server's.
import type { Id } from "@pawl/client";
import type { Pen } from "../draw/pen.js";
import { theme } from "../draw/theme.js";
import { placeOf } from "../model/picking.js";
import type { Picture } from "../model/picture.js";
import type { Difference } from "./api.js";

const maxRings = 3;

/** A difference of one bit moves nothing that can be seen, so it is pointed at. */
export function ringDifferences(pen: Pen, picture: Picture, differences: readonly Difference[]): void {
  const firstFields = new Map<Id, Difference>();
  for (const each of differences) {
    if (picture.entity(each.id) && !firstFields.has(each.id)) firstFields.set(each.id, each);
  }
  for (const { id, field } of [...firstFields.values()].slice(0, maxRings)) {
    const place = placeOf(picture, id);
    if (!place) continue;
    pen.ring(place, 16, theme.replica, 2);
    pen.label(place, `${picture.label(id)} · ${field}`, theme.replica);
  }
}
