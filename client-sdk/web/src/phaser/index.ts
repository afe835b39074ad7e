// @pawl/client/phaser. Nothing outside this folder imports Phaser.
export { PawlPlugin, pawlPlugin } from "./plugin.js";
export { Units } from "./units.js";
export type { Factory, Follower } from "./bindings.js";
export type { PawlInput, Trigger } from "./input.js";
export type { ConnectOptions, PawlEmitter, PawlEvents } from "./plugin.js";
