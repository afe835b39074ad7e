// The game that plugin.ts drives. Its scene draws nothing, and keeps a list of what the plug-in tells it.
import Phaser from "phaser";
import { pawlPlugin } from "@pawl/client/phaser";
import type { ConnectOptions, PawlPlugin } from "@pawl/client/phaser";

class BareScene extends Phaser.Scene {
  declare pawl: PawlPlugin;
  readonly heard: string[] = [];

  create({ address, options }: { address?: string; options?: ConnectOptions }): void {
    if (!address) return;
    const { pawl, heard } = this;
    pawl.connect(address, { engine: "/pawl.wasm", pixelsPerMeter: 10, ...options });
    for (const tag of ["hero", "bullet", "block", "crate"]) pawl.spawn(tag, () => this.add.rectangle());
    pawl.input.mapControl(0, ["A"], ["D", "RIGHT"]).mapButton(1, ["F", "POINTER_LEFT"]);
    pawl.input.mapButton(2, ["POINTER_RIGHT"]).aimAtPointer();
    pawl.events
      .on("spawn", (_, { id, tag }) =>
        heard.push(`${pawl.client?.scenery.bodies.has(id) ? "confirmed" : "predicted"} ${tag}`),
      )
      .on("despawn", (_, { tag }) => heard.push(`despawn ${tag}`))
      .on("effect", ({ type }) => heard.push(`effect ${type}`))
      .on("event", ({ event, certainty }) => heard.push(`event ${event.type} ${certainty}`))
      .on("loaded", ({ cause }) => heard.push(`loaded ${cause}`))
      .on("error", ({ code, message }) => heard.push(`error ${code}: ${message}`));
  }
}

export const game = new Phaser.Game({
  type: Phaser.CANVAS,
  width: 200,
  height: 200,
  scene: BareScene,
  plugins: { scene: [pawlPlugin] },
  input: { activePointers: 2 },
  disableContextMenu: true,
});
