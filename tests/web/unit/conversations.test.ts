// The core for viewers against the conversations that the C++ client must hold too.
// tests/conversations has them, and its README gives their format. Run it from the repository's root.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Input, Output } from "../../../client-sdk/web/src/core.js";
import { PawlError } from "../../../client-sdk/web/src/error.js";
import type { Options } from "../../../client-sdk/web/src/index.js";
import { checkedOptions } from "../../../client-sdk/web/src/options.js";
import type { Notice, Scenery } from "../../../client-sdk/web/src/types.js";
import { ViewerCore } from "../../../client-sdk/web/src/viewer/viewer_core.js";
import { decode } from "../../../client-sdk/web/src/wire/decode.js";
import { prefixBytes } from "../../../client-sdk/web/src/wire/frames.js";
import * as tables from "../../../client-sdk/web/src/wire/tables.gen.js";
import type { Submit, View } from "../../../client-sdk/web/src/wire/types.gen.js";
import { buildWithFlatc, printWithFlatc, snake } from "./flatc.js";

type Fields = Record<string, unknown>;

interface Step {
  wait?: number;
  user?: Fields[];
  server?: Fields[];
}

interface Script {
  name: string;
  options?: Fields;
  steps: Step[];
}

const folder = "tests/conversations";

const camel = (name: string): string => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
const onlyEntry = (item: Fields): [string, unknown] => Object.entries(item)[0] ?? assert.fail("an empty item");

function renamed(fields: object, rename: (name: string) => string): Fields {
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [rename(name), value]));
}

function argument(table: "Submit" | "View", fields: unknown): unknown {
  return decode(tables[table], buildWithFlatc(table, fields).subarray(prefixBytes));
}

function report(notice: Notice): Fields[] {
  switch (notice.kind) {
    case "tick":
    case "received":
      // C++ has no such notices: a game there reads the status and the scenery after each poll.
      return [];
    case "disconnected":
      return [{ disconnected: { reason: null, ...notice } }];
    case "reply":
      return [{ reply: { ...notice, ...notice.outcome } }];
    case "event":
      return [{ event: { ...notice, ...notice.event } }];
    case "message":
      return [{ message: { ...notice, ...notice.message } }];
    case "change":
      return [{ change: { ...notice, ...notice.change } }];
    default:
      return [{ [notice.kind]: notice }];
  }
}

function describe(scenery: Scenery): Fields {
  const lists = (["bodies", "joints", "players", "values"] as const).map((list) => [list, [...scenery[list].keys()]]);
  const poses = scenery.poses.map(({ id, position }) => ({ id, ...position }));
  return { ...(Object.fromEntries(lists) as Fields), poses, poses_tick: scenery.posesTick };
}

/** `seen`, without the fields that `wanted` leaves out. */
function narrowed(seen: unknown, wanted: unknown): unknown {
  if (typeof seen !== "object" || typeof wanted !== "object" || !seen || !wanted) return seen;
  if (Array.isArray(seen)) return seen.map((item, index) => narrowed(item, (wanted as unknown[])[index]));
  const fields = Object.entries(wanted);
  if (!fields.every(([key]) => key in seen)) return seen;
  return Object.fromEntries(fields.map(([key, value]) => [key, narrowed((seen as Fields)[key], value)]));
}

class Conversation {
  readonly #core: ViewerCore;
  readonly #hearsPings: boolean;
  #now = 0;

  constructor({ pings, ...options }: Fields) {
    this.#core = new ViewerCore(checkedOptions({ feed: "none", ...(renamed(options, camel) as Options) }));
    this.#hearsPings = pings === true;
  }

  /** Returns all that came of the step. */
  play({ wait = 0, user = [], server = [] }: Step): Fields {
    this.#now += wait;
    const returns: unknown[] = [];
    const throws: string[] = [];
    for (const [name, fields] of user.map(onlyEntry)) {
      try {
        this.#call(name, fields as Fields, returns);
      } catch (error) {
        if (!(error instanceof PawlError)) throw error;
        throws.push(error.code);
      }
    }
    const out = this.#exchange(server);
    const messages = out.send.map((frame) => printWithFlatc("ClientMessage", frame) as Fields);
    return {
      sends: messages
        .filter((message) => message.value_type !== "Ping" || this.#hearsPings)
        .map((message) => ({ [String(message.value_type)]: message.value })),
      link: [out.close && "close", out.address, out.open && "open"].filter(Boolean),
      reports: out.notices.flatMap(report),
      throws,
      returns,
      status: renamed(this.#core.status, snake),
      scenery: describe(this.#core.scenery),
    };
  }

  #call(name: string, fields: Fields, returns: unknown[]): void {
    const core = this.#core;
    if (name === "submit") {
      returns.push(core.submit((argument("Submit", fields) as Submit).operations, fields.tick as number | undefined));
    } else if (name === "new_id") {
      returns.push(core.newId());
    } else if (name === "set_control") {
      core.setControl(Number(fields.channel), Number(fields.value));
    } else if (name === "set_button") {
      core.setButton(Number(fields.button), fields.down === true);
    } else if (name === "set_aim") {
      core.setAim({ x: Number(fields.x), y: Number(fields.y) });
    } else if (name === "set_input_data") {
      core.setInputData(Uint8Array.from(fields.data as number[]));
    } else if (name === "finish_input") {
      core.finishInput(Number(fields.tick));
    } else if (name === "set_view") {
      core.setView(argument("View", fields) as View);
    } else if (name === "set_ticket") {
      core.setTicket(String(fields.ticket));
    } else {
      assert.equal(name, "close");
      core.close();
    }
  }

  #exchange(fromServer: Fields[]): Output {
    const input: Input = { opened: false, received: [] };
    for (const [kind, value] of fromServer.map(onlyEntry)) {
      if (kind === "accept") input.opened = true;
      else if (kind === "hang_up") input.closed = String(value);
      else if (kind === "bytes") input.received.push(Buffer.from(String(value), "hex"));
      else input.received.push(buildWithFlatc("ServerMessage", { value_type: kind, value }));
    }
    return this.#core.exchange(input, this.#now);
  }
}

const scripts = readdirSync(folder)
  .filter((file) => file.endsWith(".json"))
  .flatMap((file) => JSON.parse(readFileSync(join(folder, file), "utf8")) as Script[]);
assert.ok(scripts.length > 0);

for (const { name, options = {}, steps } of scripts) {
  test(name, () => {
    const conversation = new Conversation(options);
    for (const [index, { wait = 0, user = [], server = [], ...results }] of steps.entries()) {
      const wanted = { sends: [], link: [], reports: [], throws: [], ...results };
      const seen = narrowed(conversation.play({ wait, user, server }), wanted);
      assert.deepEqual({ step: index + 1, ...(seen as Fields) }, { step: index + 1, ...wanted });
    }
  });
}
