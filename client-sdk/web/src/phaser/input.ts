// Turns a scene's keys and pointer into a player's controls, buttons and aim.
import Phaser from "phaser";
import type { Client } from "../client.js";
import { PawlError } from "../error.js";
import { checkButton, checkControl, checkedAim } from "../options.js";
import type { Point } from "../wire/types.gen.js";
import type { Units } from "./units.js";

const { KeyCodes } = Phaser.Input.Keyboard;
/** By their bits in `Pointer.buttons`. A touch counts as the left button. */
const pointerButtons = { POINTER_LEFT: 1, POINTER_RIGHT: 2, POINTER_MIDDLE: 4 };

/** Phaser's name for a key, such as "A", "LEFT" or "SPACE", or a button of the pointer. */
export type Trigger = keyof typeof KeyCodes | keyof typeof pointerButtons;

const keyCodeOf = (trigger: Trigger): number => (KeyCodes as Partial<Record<Trigger, number>>)[trigger] ?? -1;
const pointerBitOf = (trigger: Trigger): number => (pointerButtons as Partial<Record<Trigger, number>>)[trigger] ?? 0;

function checkTriggers(triggers: readonly Trigger[]): void {
  // A lone name would pass below, since each of its letters is a key.
  const isList: boolean = Array.isArray(triggers);
  if (!isList) throw new PawlError("invalid", 'keys go in a list, such as ["A", "LEFT"]');
  for (const trigger of triggers) {
    if (Object.hasOwn(KeyCodes, trigger) || Object.hasOwn(pointerButtons, trigger)) continue;
    throw new PawlError("invalid", `there is no key "${trigger}"; use a name such as "A", "LEFT" or "POINTER_LEFT"`);
  }
}

// eslint-disable-next-line @typescript-eslint/no-deprecated -- Phaser's key codes are these.
const codeOf = (event: KeyboardEvent): number => event.keyCode;

function isTyping({ target }: KeyboardEvent): boolean {
  return target instanceof HTMLElement && (target.isContentEditable || target.matches("input, textarea, select"));
}

export class PawlInput {
  readonly #controls = new Map<number, { negative: readonly Trigger[]; positive: readonly Trigger[] }>();
  readonly #buttons = new Map<number, readonly Trigger[]>();
  readonly #keysDown = new Set<number>();
  /** For the mouse and each finger, the buttons that were pressed in this scene. */
  readonly #pointersDown = new Map<Phaser.Input.Pointer, number>();
  /** What the game holds through `setControl` and `setButton`. */
  readonly #heldControls = new Map<number, number>();
  readonly #heldButtons = new Map<number, boolean>();
  #wasLive = false;
  #aimOrigin: (() => Point | undefined) | undefined;
  #aimsAtPointer = false;
  /** The last that was used over the game, until `setAim` takes over. */
  #pointer: Phaser.Input.Pointer | undefined;

  /** @internal */
  constructor(
    private readonly scene: Phaser.Scene,
    private readonly host: { readonly client: Client | undefined; readonly units: Units },
  ) {}

  /** The control is -1 or 1 while only keys of that side are down. */
  mapControl(channel: number, negative: readonly Trigger[], positive: readonly Trigger[]): this {
    checkControl(channel, 0);
    checkTriggers(negative);
    checkTriggers(positive);
    this.#controls.set(channel, { negative, positive });
    return this;
  }

  /** The button is held while any of these is down. A tap between two frames counts too. */
  mapButton(button: number, triggers: readonly Trigger[]): this {
    checkButton(button, false);
    checkTriggers(triggers);
    this.#buttons.set(button, triggers);
    return this;
  }

  /**
   * The aim is the point under the pointer, by the main camera. With `from`, which gives a place in
   * pixels such as the player's sprite, it is the direction from there, of length 1.
   */
  aimAtPointer(from?: () => Point | undefined): this {
    this.#aimsAtPointer = true;
    this.#aimOrigin = from;
    return this;
  }

  /** For an on-screen stick or a gamepad. It adds to the control's keys. */
  setControl(channel: number, value: number): void {
    checkControl(channel, value);
    this.#heldControls.set(channel, value);
    this.send();
  }

  setButton(button: number, down: boolean): void {
    checkButton(button, down);
    this.#heldButtons.set(button, down);
    this.send();
  }

  /** In Pawl's axes, with y up. It stands until the pointer is next used. */
  setAim(aim: Point): void {
    const checked = checkedAim(aim, 0);
    this.#pointer = undefined;
    this.host.client?.setAim(checked);
  }

  /** Lets go of every control and button. */
  release(): void {
    this.#keysDown.clear();
    this.#pointersDown.clear();
    for (const channel of this.#heldControls.keys()) this.#heldControls.set(channel, 0);
    for (const button of this.#heldButtons.keys()) this.#heldButtons.set(button, false);
    this.send();
  }

  /** @internal Phaser drops its listeners when the scene shuts down, and `reset` drops the window's. */
  listen(): void {
    const { input } = this.scene;
    input.keyboard?.on("keydown", this.#hearKeyDown);
    // Phaser hides a release from a scene whose keyboard is off, or when another listener stops it.
    addEventListener("keyup", this.#hearKeyUp, { capture: true });
    input.on("pointerdown", this.#hearPointerDown);
    for (const type of ["pointermove", "pointerup", "pointerupoutside"]) input.on(type, this.#hearPointer);
  }

  /** @internal */
  reset(): void {
    removeEventListener("keyup", this.#hearKeyUp, { capture: true });
    for (const each of [this.#controls, this.#buttons, this.#heldControls, this.#heldButtons]) each.clear();
    this.#keysDown.clear();
    this.#pointersDown.clear();
    this.#aimsAtPointer = false;
    this.#aimOrigin = this.#pointer = undefined;
  }

  /** @internal The client passes on only what has changed. */
  send(): void {
    const { client } = this.host;
    const pointerBits = this.#pollPointers();
    if (!client) return;
    // A client keeps presses for its next connection, where they would all land at once.
    const isLive = client.status.phase === "live";
    if (!isLive && !this.#wasLive) return;
    this.#wasLive = isLive;
    const aim = this.#pointerAim();
    if (aim) client.setAim(aim);
    const isDown = (triggers: readonly Trigger[] = []): boolean =>
      triggers.some((each) => this.#keysDown.has(keyCodeOf(each)) || (pointerBits & pointerBitOf(each)) !== 0);
    for (const channel of new Set([...this.#controls.keys(), ...this.#heldControls.keys()])) {
      const keys = this.#controls.get(channel);
      const byKeys = Number(isDown(keys?.positive)) - Number(isDown(keys?.negative));
      const value = Phaser.Math.Clamp(byKeys + (this.#heldControls.get(channel) ?? 0), -1, 1);
      client.setControl(channel, isLive ? value : 0);
    }
    for (const button of new Set([...this.#buttons.keys(), ...this.#heldButtons.keys()])) {
      const isHeld = isDown(this.#buttons.get(button)) || this.#heldButtons.get(button) === true;
      client.setButton(button, isLive && isHeld);
    }
  }

  #pointerAim(): Point | undefined {
    if (!this.#aimsAtPointer || !this.#pointer) return undefined;
    const target = this.scene.cameras.main.getWorldPoint(this.#pointer.x, this.#pointer.y);
    if (!this.#aimOrigin) return this.host.units.toMeters(target);
    const from = this.#aimOrigin();
    if (!from || target.subtract(from).length() === 0) return undefined;
    target.normalize();
    return { x: target.x, y: 0 - target.y };
  }

  /** A scene gets no event for a release over an interactive object of a scene above it. */
  #pollPointers(): number {
    let bits = 0;
    for (const [pointer, pressed] of this.#pointersDown) {
      this.#pointersDown.set(pointer, pressed & pointer.buttons);
      bits |= pressed & pointer.buttons;
    }
    return bits;
  }

  readonly #hearKeyDown = (event: KeyboardEvent): void => {
    const sides = [...this.#controls.values()].flatMap(({ negative, positive }) => [negative, positive]);
    const triggers = [...sides, ...this.#buttons.values()].flat();
    const isShortcut = event.metaKey || (event.ctrlKey && !triggers.includes("CTRL"));
    if (isShortcut || isTyping(event) || !triggers.map(keyCodeOf).includes(codeOf(event))) return;
    // Or the arrows and the space bar would scroll the page.
    event.preventDefault();
    this.#keysDown.add(codeOf(event));
    this.send();
  };

  readonly #hearKeyUp = (event: KeyboardEvent): void => {
    if (this.#keysDown.delete(codeOf(event))) this.send();
  };

  /** Only this presses, so a drag that began elsewhere on the page does not. */
  readonly #hearPointerDown = (pointer: Phaser.Input.Pointer): void => {
    this.#pointersDown.set(pointer, pointer.buttons);
    this.#hearPointer(pointer);
  };

  readonly #hearPointer = (pointer: Phaser.Input.Pointer): void => {
    this.#pointer = pointer;
    if (!pointer.event.type.endsWith("move")) this.send();
  };
}
