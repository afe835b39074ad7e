import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Client } from "@pawl/client";
import { Server, heard, idOf, patient, pawl, until } from "./server.js";

test("a replica in WebAssembly reaches the server's hash on every tick", patient, async (t) => {
  const server = await Server.start(t, "--pacing", "stepped");
  const client = server.connect({ feed: "replica", player: "ada" });
  const [ticks, changes, messages] = [heard(client, "tick"), heard(client, "change"), heard(client, "message")];
  await client.ready();
  const reply = client.submit([
    ...Array.from({ length: 60 }, (_, index) => ({
      op: "create_body" as const,
      settings: { position: { x: index % 6, y: 3 + index } },
      shapes: [{ type: "box" as const, halfExtents: { x: 0.6, y: 0.3 } }],
    })),
    { op: "destroy_joint", joint: "rope" },
    { op: "set_value", key: "score", value: Uint8Array.of(7) },
    { op: "post_message", channel: 4, data: Uint8Array.of(1, 2) },
  ]);
  while (client.status.queuedCommands > 0) await server.admin("POST", "/rooms/main/step");
  assert.equal((await reply).outcome.created.length, 60);
  const { tick, hash } = await server.admin("POST", "/rooms/main/step?ticks=300");
  await until(() => ticks.at(-1)?.tick === tick);

  assert.deepEqual(
    ticks.map((each) => each.tick),
    Array.from({ length: tick }, (_, index) => index + 1),
  );
  assert.deepEqual([ticks.at(-1)?.hash, client.status.hash, client.confirmed?.hash], [hash, hash, hash]);
  assert.equal(client.status.desyncs, 0);
  const { bodies, joints, values, players, poses } = client.scenery;
  assert.deepEqual([bodies.size, poses.length, joints.size, client.poses().length], [64, 64, 0, 64]);
  assert.deepEqual([values.get("score"), players.get(client.status.player)?.name], [Uint8Array.of(7), "ada"]);
  assert.equal(changes.find(({ change }) => change.removed)?.change.name, "rope");
  assert.deepEqual(messages[0]?.message, { player: client.status.player, channel: 4, data: Uint8Array.of(1, 2) });
});

test("a replica sends input and reads it back, with tags, data and neighbours", patient, async (t) => {
  const server = await Server.start(t);
  const client = server.connect({ feed: "replica", player: "ada" });
  await client.ready();
  const world = client.confirmed ?? assert.fail();
  const crate = idOf(client.scenery.bodies, "crate");
  assert.deepEqual(world.jointsOf("weight"), [idOf(client.scenery.joints, "rope")]);
  client.setAim({ x: 3, y: 4 });
  client.setInputData(Uint8Array.of(7));
  client.setButton(2, true);
  await client.submit([
    { op: "set_body", body: "crate", tag: "cargo", data: [{ key: "health", integer: 3 }] },
    { op: "destroy_joint", joint: "rope" },
  ]);
  await until(() => world.contactsOf("crate").length > 0);
  assert.ok((world.contactsOf("crate")[0]?.normal.y ?? 0) > 0.9);
  assert.deepEqual([world.tag(crate), world.datum(crate, "health")?.integer], ["cargo", 3]);
  assert.deepEqual(world.bodiesTagged("cargo"), [crate]);
  const { buttons, aim, inputData } = world.players()[0] ?? assert.fail();
  assert.deepEqual([buttons, aim, inputData], [4, { x: 3, y: 4 }, Uint8Array.of(7)]);
});

test("its world answers questions, and throws for what is not there", patient, async (t) => {
  const server = await Server.start(t, "--pacing", "stepped");
  await server.admin("POST", "/rooms/main/step?ticks=10");
  const engine = readFileSync(new URL(import.meta.resolve("@pawl/client/pawl.wasm")));
  const client = server.connect({ feed: "replica", engine });
  await client.ready();
  const world = client.confirmed ?? assert.fail();
  const [crate, floor] = ["crate", "floor"].map((name) => idOf(client.scenery.bodies, name));
  assert.deepEqual([world.tick, world.settings().tickRate, world.bodies().length], [10, 60, 4]);
  assert.deepEqual([world.body("wheel").type, world.body("wheel").spin, world.body("crate").mass], ["kinematic", 2, 4]);
  assert.ok(Math.abs(world.joint("rope").force - 10) < 0.1);
  assert.equal(client.scenery.jointLoads[0]?.force, world.joints()[0]?.force);
  const [above, down] = [
    { x: 0, y: 10 },
    { x: 0, y: -20 },
  ];
  assert.deepEqual(
    world.castRay(above, down).map((hit) => hit.body),
    [crate, floor],
  );
  const [hit] = world.castShape({ radius: 1 }, above, 0, down, { ignoreBody: crate });
  assert.deepEqual([hit?.body, hit?.normal.y, hit?.fraction.toFixed(2)], [floor, 1, "0.45"]);
  const slide = world.slideShape({ radius: 1 }, above, 0, down, { ignoreBody: crate }, { velocity: { x: 2, y: -3 } });
  assert.deepEqual([slide.position.y.toFixed(3), slide.velocity], ["1.005", { x: 2, y: 0 }]);
  assert.deepEqual([slide.touches[0]?.body, slide.touches[0]?.atEnd], [floor, true]);
  assert.deepEqual(world.overlapPoint({ x: 0, y: 1 }), [{ body: crate, shape: 0 }]);
  assert.equal(world.overlapShape({ radius: 1 }, { x: 0, y: 0 }, 0).length, 2);
  assert.equal(world.blueprint("crate").bodies.length, 1);
  assert.equal(world.buildRules(), undefined);
  assert.throws(() => world.body("nobody"), { code: "not_found", message: /nobody/ });
  await assert.rejects(client.submit([{ op: "apply_torque", body: "crate", torque: NaN }]), { code: "out_of_range" });

  const reply = client.submit([
    { op: "create_part", name: "a", type: "pulley", body: "wheel", radius: 1 },
    { op: "create_part", name: "b", type: "pulley", body: "weight", radius: 0.5 },
    { op: "create_link", name: "belt", type: "belt", partA: "a", partB: "b" },
  ]);
  while (client.status.queuedCommands > 0) await server.admin("POST", "/rooms/main/step");
  assert.equal((await reply).outcome.message, "");
  await until(() => client.scenery.links.size === 1);
  assert.deepEqual(
    world
      .beltPath("belt")
      .map((arc) => arc.radius)
      .sort(),
    [0.5, 1],
  );
});

test("a corrupted replica is caught, told the field, and mended", patient, async (t) => {
  const server = await Server.start(t);
  const client = server.connect({ feed: "replica", role: "spectator", corrupt: "weight" });
  const [desyncs, loads] = [heard(client, "desync"), heard(client, "loaded")];
  await until(() => loads.length === 2);
  const [desync] = desyncs;
  assert.ok(desync);
  assert.deepEqual([desync.entity, desync.field, loads[1]?.cause], ["weight", "velocity.x", "desync"]);
  assert.notEqual(desync.replicaHash, desync.serverHash);
  await until(() => client.status.tick > (loads[1]?.tick ?? Infinity) + 10);
  assert.deepEqual([client.status.desyncs, (await server.admin("GET", "/rooms/main")).desyncs], [1, 1]);
});

test("prediction shows a break before the server does, and rolls back for another player", patient, async (t) => {
  const server = await Server.start(t);
  const client = server.connect({ feed: "replica", prediction: { maxInputDelayTicks: 0 } });
  const events = heard(client, "event");
  await client.ready();
  // A busy machine can deliver the server's word first, so it tries until it has been ahead of it.
  const breaks = (): typeof events => events.filter(({ event }) => event.type === "joint_break");
  for (let round = 0; !breaks().some((each) => each.certainty === "confirmed" && each.prediction > 0); ++round) {
    assert.ok(round < 500, "no break was ever predicted");
    await client.submit([
      {
        op: "create_body",
        name: `bob ${round}`,
        settings: { position: { x: 100 + 3 * round, y: 0 } },
        shapes: [{ radius: 1 }],
      },
      { op: "create_joint", type: "weld", bodyB: `bob ${round}`, settings: { breakForce: 1 } },
    ]);
  }
  const confirmed = breaks().findIndex((each) => each.certainty === "confirmed" && each.prediction > 0);
  const predicted = breaks().findIndex((each) => each.prediction === breaks()[confirmed]?.prediction);
  assert.ok(predicted < confirmed && breaks()[predicted]?.certainty === "predicted");
  await until(() => (client.predicted?.tick ?? 0) > (client.confirmed?.tick ?? Infinity));

  const other = server.connect({ feed: "none" });
  const { rollbacks } = client.status;
  while (client.status.rollbacks === rollbacks) await other.submit([{ op: "apply_torque", body: "crate", torque: 1 }]);
  assert.equal(client.status.desyncs, 0);
});

test("a replica resumes after a restart", patient, async (t) => {
  const server = await Server.start(t, "--pacing", "stepped");
  const client = server.connect({ feed: "replica", role: "spectator" });
  const connections = heard(client, "connected");
  const { tick } = await server.admin("POST", "/rooms/main/step?ticks=20");
  await until(() => client.status.tick === tick);
  await server.stop("SIGTERM");
  await server.resume();
  await until(() => connections.length === 2);
  const { hash } = await server.admin("POST", "/rooms/main/step?ticks=20");
  await until(() => client.status.hash === hash);
  assert.equal(connections[1]?.resumed, true);
});

test("a replica and a viewer follow their room to another server", patient, async (t) => {
  const [from, to] = await Promise.all([Server.start(t), Server.start(t, "--no-main")]);
  const [replica, viewer] = [from.connect({ feed: "replica", player: "ada" }), from.connect({ player: "bob" })];
  const drops = [heard(replica, "disconnected"), heard(viewer, "disconnected")];
  await Promise.all([replica.ready(), viewer.ready()]);
  pawl("room", "move", "main", `http://127.0.0.1:${to.httpPort}`, "--server", `http://127.0.0.1:${from.httpPort}`);
  await until(() => drops.every((each) => each.some((drop) => drop.address === `127.0.0.1:${to.port}`)));
  await from.stop("SIGKILL");
  assert.equal((await viewer.submit([{ op: "destroy_body", body: "crate" }])).outcome.code, "none");
  await until(() => replica.scenery.bodies.size === 3);
  assert.equal(replica.status.desyncs, 0);
});

test("an engine that does not load closes the client, and says why", patient, async () => {
  const client = new Client("127.0.0.1:1", { feed: "replica", engine: "missing.wasm" });
  await assert.rejects(client.submit([]), /cannot load the engine.*missing\.wasm/);
  assert.equal(client.status.phase, "closed");
});
