// Shared rules in TypeScript. docs/rules.md is the manual.
import { PawlError, messageOf } from "../error.js";
import type { Event, GameMessage, Operation, Outcome } from "../wire/types.gen.js";
import type { Id, Init } from "../wire/values.js";
import type { Engine } from "./engine.js";
import { worldIn } from "./world.js";
import type { World } from "./world.js";

const maxFailureLength = 1000;

/** What the rules are given. It is valid for one call. */
export interface Game {
  readonly tick: number;
  /** With this tick's input and other commands applied, and all that the rules have issued. */
  readonly world: World;
  /** Of the last step. */
  readonly events: readonly Event[];
  /** Posted in this tick, before the rules ran. */
  readonly messages: readonly GameMessage[];
  /**
   * Applies the operations at once, as the host, whole or not at all. Each definition that has no
   * id gets one from `newId`. A refusal is an outcome too, so check its `code`.
   */
  issue(operations: readonly Init<Operation>[]): Outcome;
  /** The owner's next spawn id, which is the same on the server. The default owner is the host. */
  newId(owner?: number): Id;
  /** From 0 up to 1. The stream follows from the world's `seed` and the tick. */
  random(): number;
}

/** They keep no state of their own, since a tick runs again after each correction. */
export interface Rules {
  /** It cannot be async. What it throws becomes `status.rulesError`. */
  beforeStep(game: Game): void;
}

/** Answers the engine's call for one tick. What it throws closes the client. */
export function runRules(rules: { beforeStep(game: Game): unknown }, engine: Engine): void {
  let isOver = false;
  const asker: Pick<Engine, "ask"> = {
    ask: (call) => {
      if (isOver) throw new PawlError("misuse", "a game and its world can be used only within beforeStep");
      return engine.ask(call);
    },
  };
  const { tick, events, messages } = engine.ask({ kind: "play", move: "look" });
  try {
    const result = rules.beforeStep({
      tick,
      events,
      messages,
      world: worldIn(asker, true),
      issue: (operations) => asker.ask({ kind: "play", move: "issue", operations }).outcome,
      newId: (owner) => asker.ask({ kind: "play", move: "new_id", owner }).id,
      random: () => asker.ask({ kind: "play", move: "random" }).random,
    });
    if (result instanceof Promise) {
      result.catch(() => undefined);
      throw new PawlError("misuse", "beforeStep cannot be async");
    }
  } catch (error) {
    // The engine itself has stopped, as when it is out of memory.
    if (error instanceof WebAssembly.RuntimeError) throw error;
    engine.ask({ kind: "play", move: "fail", failure: messageOf(error).slice(0, maxFailureLength) });
  } finally {
    isOver = true;
  }
}
