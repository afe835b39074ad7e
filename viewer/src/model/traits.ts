// What a body is to the game.
import type { BodyDef } from "@pawl/client";
import type { Picture } from "./picture.js";

export const isDisabled = (body: BodyDef): boolean => body.settings.enabled === false;

export function isCharacter({ settings: { character } }: BodyDef): boolean {
  return character !== undefined && character.enabled !== false;
}

/** The name of the player who drives a character. They need not have joined. */
export function driverOf(picture: Picture, body: BodyDef): string | undefined {
  const player = isCharacter(body) ? body.settings.character?.player : undefined;
  if (!player) return undefined;
  return picture.scenery.players.get(player)?.name || `player ${player}`;
}
