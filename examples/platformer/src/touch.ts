// On-screen controls. Each follows its own finger, so any of them can be held together.
import Phaser from "phaser";
import type { PawlInput } from "@pawl/client/phaser";
import { element } from "./hud.js";
import { BUILD, FIRE, JUMP, RUN } from "./rules.js";

const DEAD_ZONE = 0.25;
const EIGHTH_TURN = Math.PI / 4;

export function addTouchControls(scene: Phaser.Scene, input: PawlInput): void {
  const stop = new AbortController();
  const { signal } = stop;
  scene.events.once("shutdown", () => {
    stop.abort();
  });

  // They show on a phone, and on a laptop once its screen is touched.
  document.body.classList.toggle("touch", matchMedia("(pointer: coarse)").matches);
  addEventListener("pointerdown", (event) => document.body.classList.toggle("touch", event.pointerType === "touch"), {
    signal,
  });

  /** `hear` gets each event of the finger that is on the control, and then undefined. */
  const track = (control: HTMLElement, hear: (event?: PointerEvent) => void): void => {
    let finger: number | undefined;
    const onEvent = (event: PointerEvent): void => {
      if (event.type === "pointerdown") finger ??= event.pointerId;
      if (event.pointerId !== finger) return;
      event.preventDefault();
      if (event.type === "pointerup" || event.type === "pointercancel") finger = undefined;
      control.classList.toggle("held", finger !== undefined);
      hear(finger === undefined ? undefined : event);
    };
    for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"] as const) {
      control.addEventListener(type, onEvent, { signal });
    }
    // A long press would open a menu.
    control.oncontextmenu = () => false;
  };

  for (const [selector, button] of Object.entries({ "#jump": JUMP, "#fire": FIRE, "#build": BUILD })) {
    track(element(selector), (event) => {
      input.setButton(button, event !== undefined);
    });
  }

  const stick = element("#stick");
  track(stick, (event) => {
    const { left, top, width } = stick.getBoundingClientRect();
    const tilt = new Phaser.Math.Vector2();
    if (event)
      tilt
        .set(event.clientX - left - width / 2, event.clientY - top - width / 2)
        .scale(3 / width)
        .limit(1);
    element("#stick i").style.translate = `${(tilt.x * width) / 3}px ${(tilt.y * width) / 3}px`;
    input.setControl(RUN, Math.abs(tilt.x) < DEAD_ZONE ? 0 : Phaser.Math.Clamp(1.5 * tilt.x, -1, 1));
    if (tilt.length() < DEAD_ZONE) return;
    // A thumb cannot hold an exact level, so the aim snaps to eight directions.
    const angle = Phaser.Math.Snap.To(tilt.angle(), EIGHTH_TURN);
    input.setAim({ x: Math.cos(angle), y: -Math.sin(angle) });
  });
}
