import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import type { TestContext } from "node:test";
import { Client } from "@pawl/client";
import type { Game, Notices, PredictionOptions, Rules } from "@pawl/client";
import { Server, heard, patient, until } from "./server.js";

/** A press fires a shot, which rings on the next tick. A message is echoed, and each tick rolls a die. */
const shooting = `return {before_step = function(game)
  game:command{op = "signal", name = "roll", value = math.random(1000)}
  for _, player in ipairs(game:players()) do
    if game:pressed(player.id, 0) then
      game:command{op = "create_body", owner = player.id, tag = "shot", type = "static", position = {20, 20}}
    end
  end
  for _, event in ipairs(game:events("spawn")) do
    game:command{op = "signal", name = "ring", body = event.subject, value = 2.5}
  end
  for _, message in ipairs(game:messages()) do
    game:command{op = "signal", name = "echo", value = message.channel}
  end
end}`;

function shoot(game: Game): void {
  game.issue([{ op: "signal", name: "roll", value: 1 + Math.floor(1000 * game.random()) }]);
  for (const { id, pressed } of game.world.players()) {
    if (!(pressed & 1)) continue;
    game.issue([{ op: "create_body", owner: id, tag: "shot", settings: { type: "static", position: { x: 20, y: 20 } } }]);
  }
  for (const { type, subject } of game.events) {
    if (type === "spawn") game.issue([{ op: "signal", name: "ring", body: subject, value: 2.5 }]);
  }
  for (const { channel } of game.messages) game.issue([{ op: "signal", name: "echo", value: channel }]);
}

async function serve(t: TestContext, lua: string): Promise<Server> {
  const folder = mkdtempSync(join(tmpdir(), "pawl-rules-"));
  t.after(() => {
    rmSync(folder, { recursive: true });
  });
  writeFileSync(join(folder, "game.lua"), lua);
  return Server.start(t, "--rules", join(folder, "game.lua"));
}

async function predicting(server: Server, prediction: PredictionOptions = {}): Promise<Client> {
  const client = server.connect({ feed: "replica", prediction: { maxInputDelayTicks: 0, ...prediction } });
  await client.ready();
  return client;
}

async function waitTicks(client: Client, count: number): Promise<void> {
  const { tick } = client.status;
  await until(() => client.status.tick >= tick + count);
}

/** A busy machine can deliver the server's word first, so this tries until it has been ahead of it. */
async function repeatUntil(client: Client, act: () => unknown, holds: () => unknown): Promise<void> {
  for (let round = 0; !holds(); ++round) {
    assert.ok(round < 300, `gave up on ${holds.toString()}`);
    await act();
    await waitTicks(client, 4);
  }
}

function tap(client: Client): void {
  client.setButton(0, true);
  client.setButton(0, false);
}

/** Each prediction of this type or name that the server confirmed, and its confirmation. */
function foreseen(events: Notices["event"][], what: string): Notices["event"][][] {
  return events
    .filter(({ event, certainty, prediction }) => {
      return [event.type, event.name].includes(what) && certainty === "confirmed" && prediction > 0;
    })
    .map((confirmed) => events.filter((each) => each.prediction === confirmed.prediction));
}

for (const [language, rules] of [
  ["the room's Lua rules", undefined],
  ["rules in TypeScript", { beforeStep: shoot }],
] as const) {
  test(`${language} foresee the server's spawns, signals and random numbers`, patient, async (t) => {
    const server = await serve(t, shooting);
    const client = await predicting(server, { rules });
    const events = heard(client, "event");
    await repeatUntil(
      client,
      () => {
        tap(client);
        return client.submit([{ op: "post_message", channel: 7 }]);
      },
      () => ["spawn", "ring", "echo", "roll"].every((what) => foreseen(events, what).length > 0),
    );
    const [guess, spawn] = foreseen(events, "spawn")[0] ?? assert.fail();
    const shot = spawn?.event.subject ?? assert.fail();
    const [owner, counter = 0] = shot.split(":").map(Number);
    assert.deepEqual([guess?.certainty, guess?.event.subject, owner], ["predicted", shot, client.status.player]);
    assert.ok(counter > 2 ** 31);
    assert.equal(client.confirmed?.tag(shot), "shot");
    assert.equal(foreseen(events, "ring")[0]?.[0]?.event.value, 2.5);
    assert.equal(foreseen(events, "echo")[0]?.[0]?.event.value, 7);

    const rolls = (certainty: string): Map<number, number> =>
      new Map(
        events
          .filter((each) => each.event.name === "roll" && each.certainty === certainty)
          .map((each) => [each.tick, each.event.value]),
      );
    const shared = (): [number, number][] => [...rolls("predicted")].filter(([tick]) => rolls("confirmed").has(tick));
    await until(() => shared().length > 20);
    for (const [tick, value] of shared()) assert.equal(value, rolls("confirmed").get(tick));
    assert.deepEqual([client.status.rulesError, client.status.desyncs], ["", 0]);
  });
}

test("a client can do without the room's rules", patient, async (t) => {
  const client = await predicting(await serve(t, shooting), { roomRules: false, smoothingTicks: 0, snapMeters: 1 });
  const events = heard(client, "event");
  await until(() => events.filter(({ event }) => event.name === "roll").length > 30);
  assert.ok(events.every(({ event, certainty }) => event.type !== "signal" || certainty === "confirmed"));
  assert.equal(client.status.desyncs, 0);
});

test("a viewer sees spawn ids and signals, and can name them in a command", patient, async (t) => {
  const server = await serve(t, shooting);
  for (const packed of [true, false]) {
    const viewer = server.connect({ view: { packed } });
    const events = heard(viewer, "event");
    await viewer.ready();
    tap(viewer);
    await until(() => events.some(({ event }) => event.name === "ring"));
    const shot = `${viewer.status.player}:${2 ** 31 + 1}`;
    assert.equal(events.find(({ event }) => event.type === "spawn")?.event.subject, shot);
    assert.equal(events.find(({ event }) => event.name === "ring")?.event.subject, shot);
    await until(() => viewer.poses().some(({ id, position }) => id === shot && Math.round(position.x) === 20));
    assert.equal(viewer.scenery.bodies.get(shot)?.tag, "shot");
    assert.equal(viewer.newId(), `${viewer.status.player}:1`);
    assert.equal((await viewer.submit([{ op: "destroy_body", body: shot }])).outcome.code, "none");
    await until(() => !viewer.scenery.bodies.has(shot));
  }
});

/** The server vetoes every message, so only a prediction ever runs the fault that one names. */
const faulty = `local nested = ${"(".repeat(180)}1${")".repeat(180)}
local faults = {}
function faults.loop() while true do pcall(function() while true do end end) end end
function faults.recursion() return nested + faults.recursion() end
function faults.callbacks() return (string.gsub("a", "a", faults.callbacks)) end
function faults.sorting() table.sort({1, 2}, faults.sorting) end
function faults.catching() error(select(2, pcall(faults.catching)), 0) end
function faults.memory() local all = {} for i = 1, 1e6 do all[i] = {i, i, i, i, i, i, i, i} end end
function faults.pattern() string.find(("a"):rep(4000), ("a*"):rep(20) .. "b") end
function faults.tables(game) local t = {} for _ = 1, 5000 do t = {t} end game:set("deep", t) end
return {
  before_step = function(game)
    for _, message in ipairs(game:messages()) do faults[message.data](game) end
    game:command{op = "signal", name = "alive"}
  end,
  veto = function() return "no" end,
}`;

test("Lua that runs away, or too deep, only sets the error", patient, async (t) => {
  const server = await serve(t, faulty);
  const client = await predicting(server);
  const errors = Object.entries({
    loop: /instructions/,
    recursion: /nested calls/,
    callbacks: /nested calls|stack overflow/,
    sorting: /nested calls|stack overflow/,
    catching: /nested calls|stack overflow/,
    memory: /memory|instructions/,
    pattern: /one pattern/,
    tables: /deep|nest/,
  });
  for (const [index, [fault, error]] of errors.entries()) {
    await repeatUntil(
      client,
      () => client.submit([{ op: "post_message", data: new TextEncoder().encode(fault) }]),
      () => client.status.rulesError.startsWith(`game.lua:${index + 3}:`),
    );
    assert.match(client.status.rulesError, error);
  }
  const events = heard(client, "event");
  await until(() => events.some(({ event, certainty }) => event.name === "alive" && certainty === "predicted"));
  assert.deepEqual([client.status.phase, client.status.roomState, client.status.desyncs], ["live", "running", 0]);
});

test("rules in TypeScript see their own commands, and their faults only set the error", patient, async (t) => {
  let beforeStep: (game: Game) => unknown = () => undefined;
  const client = await predicting(await Server.start(t), { rules: { beforeStep: (game) => beforeStep(game) } });
  const fails = async (fault: typeof beforeStep, error: RegExp): Promise<void> => {
    beforeStep = fault;
    await until(() => error.test(client.status.rulesError));
  };

  let kept: Game | undefined;
  let seen: unknown[] = [];
  beforeStep = (game) => {
    kept = game;
    const id = game.newId();
    const { created } = game.issue([
      { op: "create_body", id, tag: "ghost", shapes: [{ radius: 2 }] },
      { op: "set_value", key: "score", value: Uint8Array.of(3) },
    ]);
    seen = [
      game.tick === game.world.tick,
      created[0] === id && game.world.bodiesTagged("ghost").includes(id),
      game.world.value("score"),
      [game.world.bodyDef(id).shapes[0]?.radius, game.world.jointDef("rope").settings.breakForce],
      game.issue([{ op: "destroy_body", body: "nobody" }]).code,
      game.issue([{ op: "apply_torque", body: "crate", torque: NaN }]).code,
    ];
  };
  await until(() => seen.length > 0);
  assert.deepEqual(seen, [true, true, Uint8Array.of(3), [2, 100], "not_found", "out_of_range"]);
  assert.equal(client.status.rulesError, "");
  assert.throws(() => kept?.random(), { code: "misuse" });
  assert.throws(() => kept?.world.bodies(), { code: "misuse" });

  const erasures = (count: number): Parameters<Game["issue"]>[0] =>
    Array.from({ length: count }, () => ({ op: "set_value", key: "k" }));
  await fails((game) => game.world.body("nobody"), /nobody/);
  await fails(() => client.poses(), /through its game/);
  await fails(() => Promise.resolve(), /cannot be async/);
  await fails(() => assert.fail("half a pair: \ud800"), /half a pair/);
  let tooMany = "";
  beforeStep = (game) => (tooMany = game.issue(erasures(4097)).code);
  await until(() => tooMany === "limit");
  await fails(function recurse(game): unknown {
    return [recurse(game)];
  }, /call stack/);
  beforeStep = () => undefined;
  await waitTicks(client, 10);
  assert.deepEqual([client.confirmed?.bodiesTagged("ghost"), client.status.desyncs], [[], 0]);
});

test("bad prediction options are refused", patient, async () => {
  const open = (prediction: PredictionOptions): Client => new Client("127.0.0.1:1", { feed: "replica", prediction });
  assert.throws(() => open({ rules: {} as Rules }), { code: "invalid" });
  await assert.rejects(open({ smoothingTicks: -1 }).ready(), /smoothingTicks must be from 0/);
  await assert.rejects(open({ snapMeters: -1 }).ready(), /snapMeters/);
});
