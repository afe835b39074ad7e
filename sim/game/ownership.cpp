#include "game/ownership.hpp"

#include "game/character_input.hpp"
#include "game/controls.hpp"
#include "game/players.hpp"
#include "tiles/maps.hpp"
#include "world/game_data.hpp"

namespace pawl {
namespace {

void uncountEntity(GameCache& cache, Id id) {
    const Slot slot = cache.holdingOfId.find(GameCache::keyOf(id));
    if (slot == noSlot) return;
    const Holding& holding = cache.holdings[slot];
    Usage& usage = cache.usage.edit(holding.player);
    --usage[holding.type];
    usage.shapes -= holding.shapes;
    usage.data -= holding.data;
    cache.holdingsOf.detach(slot, 0, holding.player);
    cache.holdingOfId.erase(GameCache::keyOf(id));
    cache.holdings.remove(slot);
}

void assignAccount(Memory& world, Slot body) {
    GameCache& cache = world.cache.game;
    const Body& record = world.state.bodies[body];
    const Slot owner = playerSlot(world, record.owner);
    const Slot account = record.inherited ? hostSlot : hasBudget(world, owner) ? owner : noSlot;
    cache.accounts.edit(body) = account;
    if (account == noSlot) {
        cache.meteredBodies.erase(body);
    } else {
        cache.meteredBodies.insert(body);
    }
}

}  // namespace

PlayerId ownerOf(const Memory& world, Entity entity) {
    const State& state = world.state;
    if (entity.type == EntityType::joint) return state.joints[entity.slot].owner;
    if (entity.type == EntityType::body) return state.bodies[entity.slot].owner;
    const bool isLink = entity.type == EntityType::link;
    const Slot part = isLink ? state.links[entity.slot].partA : entity.slot;
    return state.bodies[state.parts[part].body].owner;
}

std::vector<Id> belongingsOf(const Memory& world, Slot player) {
    const GameCache& cache = world.cache.game;
    std::vector<Id> ids;
    cache.holdingsOf.forEach(player, [&](Slot slot) { ids.push_back(cache.holdings[slot].id); });
    std::sort(ids.begin(), ids.end());
    return ids;
}

void setOwner(Simulation& sim, std::span<const Id> entities, PlayerId owner, bool staysMetered) {
    const std::size_t first = sim.result.changes.size();
    for (const Id id : entities) {
        const Entity entity = findEntity(sim, id);
        if (entity.type == EntityType::body) {
            Body& body = sim.state.bodies.edit(entity.slot);
            handOverCharacter(sim, entity.slot, body.owner, owner);
            const bool changesHands = std::exchange(body.owner, owner) != owner;
            body.inherited = staysMetered && sim.cache.game.meteredBodies.contains(entity.slot) &&
                             (changesHands || body.inherited);
        }
        if (entity.type == EntityType::joint) sim.state.joints.edit(entity.slot).owner = owner;
        noteChange(sim, id);
    }
    followChanges(sim, first);
}

void startMetering(Memory& world, Slot body) {
    if (world.cache.game.accounts[body] != noSlot || world.state.bodies[body].isStatic()) return;
    world.state.bodies.edit(body).inherited = true;
    assignAccount(world, body);
}

void renewAccounts(Memory& world, Slot player) {
    world.cache.game.holdingsOf.forEach(player, [&](Slot slot) {
        const Entity entity = findEntity(world, world.cache.game.holdings[slot].id);
        if (entity.type == EntityType::body) assignAccount(world, entity.slot);
    });
}

void followChanges(Simulation& sim, std::size_t first) {
    const std::vector<Change>& changes = sim.result.changes;
    for (std::size_t index = first; index < changes.size(); ++index) {
        const Change& change = changes[index];
        uncountEntity(sim.cache.game, change.id);
        countEntity(sim, change.id);
        if (change.type == EntityType::joint) updateBinding(sim, change.id);
    }
}

void countEntity(Memory& world, Id id) {
    const Entity entity = findEntity(world, id);
    if (entity.slot == noSlot) return;
    const bool isBody = entity.type == EntityType::body;
    if (isBody) assignAccount(world, entity.slot);
    const PlayerId owner = ownerOf(world, entity);
    if (owner == hostPlayer) return;

    GameCache& cache = world.cache.game;
    const Holding holding{id, entity.type, playerSlot(world, owner),
                          isBody ? countOwnedShapes(world, entity.slot) : 0,
                          countData(world, entity)};
    const Slot slot = cache.holdings.add(holding);
    cache.holdingOfId.insert(GameCache::keyOf(id), slot);
    cache.holdingsOf.attach(slot, 0, holding.player);
    Usage& usage = cache.usage.edit(holding.player);
    ++usage[holding.type];
    usage.shapes += holding.shapes;
    usage.data += holding.data;
}

}  // namespace pawl
