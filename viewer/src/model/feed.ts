// Follows the messages of the viewer feed, from a room or from a replay.
import type { Poses, ServerMessage } from "@pawl/client";
import { SceneryBuilder } from "@pawl/client";
import { History } from "./history.js";
import { Picture } from "./picture.js";

export class Feed {
  readonly history = new History();
  private readonly builder = new SceneryBuilder();
  private tickRate = 60;
  private redefined = false;

  take(message: ServerMessage): void {
    const { builder, history } = this;
    if (message.kind === "welcome") {
      this.tickRate = message.tickRate;
      builder.restart();
      history.clear();
    }
    for (const notice of builder.receive(message)) {
      if (notice.kind === "event") history.addEvent(notice.tick, notice.event, builder.scenery);
      if (notice.kind === "change") history.addChange(notice.change, builder.scenery);
      if (notice.kind !== "tick" && notice.kind !== "message") this.redefined = true;
    }
    if (message.kind === "poses") {
      history.addFrame(message);
      history.placeBreaks(builder.scenery.poses);
    }
  }

  /** For poses that tell of only a few things, as a replay's do for the ticks that it passes. */
  takeGlimpse(poses: Poses): void {
    this.history.addFrame(poses);
    this.history.placeBreaks(poses.bodies);
  }

  /** `redefined` says that more than poses and loads may have changed since the last call. */
  develop(): { picture: Picture | undefined; redefined: boolean } {
    const { scenery } = this.builder;
    const { redefined } = this;
    this.redefined = false;
    return { picture: scenery.frame && new Picture(scenery, scenery.frame, this.tickRate), redefined };
  }
}
