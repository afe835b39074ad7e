#include "engine/load.hpp"

#include "engine/checks.hpp"
#include "engine/load_tiles.hpp"
#include "game/building/stored_rules.hpp"
#include "game/buttons.hpp"
#include "game/controls.hpp"
#include "game/ownership.hpp"
#include "game/players.hpp"
#include "game/values.hpp"
#include "joints/kinds.hpp"
#include "links/belt.hpp"
#include "links/links.hpp"
#include "world/bodies.hpp"
#include "world/contacts.hpp"
#include "world/entities.hpp"
#include "world/game_data.hpp"
#include "world/joints.hpp"
#include "world/passes.hpp"

namespace pawl {
namespace {

void checkTablesAgree(const State& state) {
    require(state.progress.size() == 1 && state.tuning.size() == 1 &&
                state.settings().tickRate > 0 && state.settings().substeps > 0,
            "snapshot: the world's settings or tick are missing");
    require(state.bodies.contains(groundSlot), "snapshot: the fixed world is missing");
    require(state.players.contains(hostSlot), "snapshot: the host is missing");
    require(state.bodies.slots().words() == state.motions.slots().words() &&
                state.contacts.slots().words() == state.contactImpulses.slots().words() &&
                state.characters.slots().words() == state.characterTunings.slots().words() &&
                state.joints.slots().words() == state.jointLoads.slots().words(),
            "snapshot: tables that belong together have different rows");
}

void loadPlayer(Simulation& sim, Slot slot, const Player& player) {
    require(slot == hostSlot ? player.id == hostPlayer && player.present &&
                                   player.role == Role::admin && player.team == 0
                             : player.id <= sim.state.progress[onlySlot].lastPlayer,
            "its id has not been given out, or the host has been altered");
    require(player.heardAt <= sim.state.tick(), "it was last heard in the future");
    require(!holdsControl(player) || (player.present && player.role != Role::spectator),
            "it holds a control, but is absent or a spectator");
    indexPlayer(sim, slot);
}

bool hasGivenOut(const Player& player, std::uint32_t counter) {
    return counter <= player.lastCounter ||
           (counter > spawnCounters && counter - spawnCounters <= player.spawns);
}

void loadEntity(Simulation& sim, Id id, Entity entity) {
    // A forgotten player's counter is gone, and so is their right to use it.
    const Slot creator = findPlayer(sim, id.player);
    require(creator != noSlot ? hasGivenOut(sim.state.players[creator], id.counter)
                              : id.player <= sim.state.progress[onlySlot].lastPlayer,
            "its id has not been given out");
    indexEntity(sim, id, entity);
}

void loadBody(Simulation& sim, Slot slot, const Body& body) {
    const Motion& motion = sim.state.motions[slot];
    require(!body.isStatic() || !motion.awake, "a static or disabled body is awake");
    if (slot == groundSlot) {
        require(!body.id && body.type == BodyType::fixed && motion.position == Point{} &&
                    motion.angle == 0,
                "the fixed world has been altered");
    } else {
        loadEntity(sim, body.id, {EntityType::body, slot});
    }
    indexBody(sim, slot);
}

void loadCollider(Simulation& sim, Slot slot, const Collider& collider) {
    require(sim.state.bodies.contains(collider.body) && collider.body != groundSlot,
            "its body is missing");
    require(
        isTile(collider) || collider.shapeNumber < sim.state.bodies[collider.body].nextShapeNumber,
        "its number has not been given out");
    checkPiece(collider.piece);
    indexCollider(sim, slot);
}

void checkShapesAreWhole(const Simulation& sim, Slot body) {
    const Collider* previous = nullptr;
    for (const Slot slot : collidersInOrder(sim, body)) {
        const Collider& collider = sim.state.colliders[slot];
        require(followsOn(previous, collider), "the pieces of one of its shapes do not follow on");
        previous = &collider;
    }
}

void checkOneIsland(const Simulation& sim, Slot bodyA, Slot bodyB) {
    require(sim.isStatic(bodyA) || sim.isStatic(bodyB) || sim.isAwake(bodyA) == sim.isAwake(bodyB),
            "one of its bodies is awake and the other asleep");
}

void loadJoint(Simulation& sim, Slot slot, const Joint& joint) {
    require(joint.kind < jointKindCount(), "its kind is unknown");
    require(sim.state.bodies.contains(joint.bodyA) && sim.state.bodies.contains(joint.bodyB) &&
                joint.bodyA != joint.bodyB && joint.bodyB != groundSlot,
            "its bodies are missing or the same");
    checkOneIsland(sim, joint.bodyA, joint.bodyB);
    JointDraft copy{joint, sim.state.jointLoads[slot]};
    jointKind(joint.kind).settle(sim, copy.joint, copy.load, {}, false);
    if (joint.kind == beltSpanKind) {
        require(!joint.id, "a belt span has an id");
    } else {
        loadEntity(sim, joint.id, {EntityType::joint, slot});
    }
    indexJoint(sim, slot);
}

void loadContact(Simulation& sim, Slot slot, const Contact& contact) {
    const auto& colliders = sim.state.colliders;
    require(colliders.contains(contact.colliderA) && colliders.contains(contact.colliderB),
            "one of its shapes is missing");
    const Collider& a = colliders[contact.colliderA];
    const Collider& b = colliders[contact.colliderB];
    require(a.body == contact.bodyA && b.body == contact.bodyB, "its shapes are on other bodies");
    require(!sim.state.bodies[a.body].disabled && !sim.state.bodies[b.body].disabled,
            "one of its bodies is disabled");
    require(mayTouch(sim, contact.colliderA, contact.colliderB) &&
                contact.isSensor() == (a.sensor || b.sensor),
            "its shapes cannot touch in that way");
    require(!haveContact(sim, {contact.colliderA, contact.colliderB, a.body, b.body}),
            "its shapes already have a contact");
    if (!contact.isSensor()) checkOneIsland(sim, a.body, b.body);
    indexContact(sim, slot);
}

void checkAreas(const State& state) {
    checkEach(state.areas, "area", [&](Slot slot, const Area& area) {
        require(state.colliders.contains(slot), "its shape is missing");
        checkAreaOn(state.colliders[slot], area);
    });
    checkEach(state.immersions, "immersion", [&](Slot slot, const Immersion&) {
        require(state.bodies.contains(slot) && !state.bodies[slot].isStatic(),
                "its body is missing or static");
    });
}

void loadGame(Simulation& sim) {
    const State& state = sim.state;
    checkEach(state.inputs, "input", [&](Slot slot, const Input&) { checkLoadedInput(sim, slot); });
    checkEach(state.controlQueues, "control queue", [&](Slot slot, const ControlQueue&) {
        require(state.players.contains(slot) && state.players[slot].present &&
                    state.players[slot].role != Role::spectator,
                "its player is missing, absent or a spectator");
    });
    checkEach(state.tags, "tag", [&](Slot slot, const Tag&) { loadTag(sim, slot); });
    checkEach(state.data, "datum", [&](Slot slot, const StoredDatum&) { loadDatum(sim, slot); });
    const auto count = [&](Slot, const auto& record) { countEntity(sim, record.id); };
    checkEach(state.bodies, "body", count);
    checkEach(state.joints, "joint", count);
    checkEach(state.parts, "part", count);
    checkEach(state.links, "link", count);
    checkEach(state.bindings, "binding",
              [&](Slot slot, const Binding&) { indexBinding(sim, slot); });
    checkEach(state.values, "value", [&](Slot slot, const GameValue&) { indexValue(sim, slot); });
    checkLoadedBuildRules(state);
}

}  // namespace

void indexLoadedState(Simulation& sim) {
    const State& state = sim.state;
    checkTablesAgree(state);
    checkEach(state.players, "player",
              [&](Slot slot, const Player& player) { loadPlayer(sim, slot, player); });
    checkEach(state.bodies, "body",
              [&](Slot slot, const Body& body) { loadBody(sim, slot, body); });
    checkEach(state.pushes, "force", [&](Slot slot, const Push&) {
        require(state.bodies.contains(slot), "its body is missing");
    });
    checkEach(state.characters, "character", [&](Slot slot, const Character&) {
        require(state.bodies.contains(slot) && slot != groundSlot, "its body is missing");
    });
    loadTileMaps(sim);
    checkEach(state.colliders, "shape",
              [&](Slot slot, const Collider& collider) { loadCollider(sim, slot, collider); });
    loadTilePieces(sim);
    checkEach(state.bodies, "body", [&](Slot slot, const Body&) {
        checkShapesAreWhole(sim, slot);
        measureBody(sim, slot);
    });
    checkAreas(state);
    checkEach(state.joints, "joint",
              [&](Slot slot, const Joint& joint) { loadJoint(sim, slot, joint); });
    checkEach(state.contacts, "contact",
              [&](Slot slot, const Contact& contact) { loadContact(sim, slot, contact); });
    checkEach(state.lastMoves, "last move", [&](Slot slot, const LastMove&) {
        require(state.bodies.contains(slot), "its body is missing");
    });
    checkEach(state.passes, "pass", [&](Slot slot, const Pass&) { loadPass(sim, slot); });
    checkEach(state.parts, "part", [&](Slot slot, const Part& part) {
        loadEntity(sim, part.id, {EntityType::part, slot});
        loadPart(sim, slot);
    });
    checkEach(state.links, "link", [&](Slot slot, const Link& link) {
        loadEntity(sim, link.id, {EntityType::link, slot});
        loadLink(sim, slot);
    });
    checkBelts(sim);
    checkEach(state.names, "name", [&](Slot slot, const Name&) { indexName(sim, slot); });
    loadGame(sim);
}

}  // namespace pawl
