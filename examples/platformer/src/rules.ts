// What this client knows of examples/rules/platformer.lua.
export const RUN = 0;
export const [JUMP, FIRE, BUILD] = [0, 1, 2];
export const HEALTH = 5;
export const ARENA_HALF_WIDTH = 20;
