#include "world/entities.hpp"

#include "world/game_data.hpp"

namespace pawl {
namespace {

/// The look-up by id keeps the type above the slot.
constexpr unsigned slotBits = 28;

std::uint64_t keyOf(Id id) {
    return std::uint64_t{id.player} << 32 | id.counter;
}

std::uint64_t keyOf(EntityType type, std::string_view name) {
    return hashOfText(name, static_cast<std::uint64_t>(type));
}

std::string quoted(EntityType type, std::string_view name) {
    return std::string(nameOf(type)) + " \"" + std::string(name) + '"';
}

void dropName(Memory& world, Id id) {
    const Slot name = world.cache.nameOfId.find(keyOf(id));
    if (name == noSlot) return;
    const EntityType type = findEntity(world, id).type;
    world.cache.nameOfText.erase(keyOf(type, world.state.names[name].text.view()));
    world.cache.nameOfId.erase(keyOf(id));
    world.state.names.remove(name);
}

}  // namespace

std::string toString(Id id) {
    return std::to_string(id.player) + ':' + std::to_string(id.counter);
}

Entity findEntity(const Memory& world, Id id) {
    const Slot packed = world.cache.entities.find(keyOf(id));
    if (packed == noSlot) return {};
    return {static_cast<EntityType>(packed >> slotBits), packed & ((1U << slotBits) - 1)};
}

Id findId(const Memory& world, EntityType type, const Ref& ref) {
    Id id = ref.id;
    if (!id) {
        const Slot name = world.cache.nameOfText.find(keyOf(type, ref.name));
        if (name == noSlot || world.state.names[name].text.view() != ref.name) return {};
        id = world.state.names[name].id;
    }
    const Entity entity = findEntity(world, id);
    return entity.slot != noSlot && entity.type == type ? id : Id{};
}

Slot slotOf(const Memory& world, EntityType type, const Ref& ref) {
    if (const Id id = findId(world, type, ref)) return findEntity(world, id).slot;
    const std::string noun(nameOf(type));
    if (ref.empty()) throw Error(ErrorCode::invalid, "no " + noun + " is given");
    throw Error(ErrorCode::notFound,
                "there is no " + (ref.id ? noun + ' ' + toString(ref.id) : quoted(type, ref.name)));
}

std::string_view nameOfEntity(const Memory& world, Id id) {
    const Slot name = world.cache.nameOfId.find(keyOf(id));
    return name == noSlot ? std::string_view{} : world.state.names[name].text.view();
}

std::string describe(const Memory& world, Id id) {
    if (!id) return "the fixed world";
    const EntityType type = findEntity(world, id).type;
    const std::string_view name = nameOfEntity(world, id);
    return name.empty() ? std::string(nameOf(type)) + ' ' + toString(id) : quoted(type, name);
}

void checkNameFree(const Memory& world, EntityType type, std::string_view name, Id self) {
    if (name.empty()) return;
    const Slot holder = world.cache.nameOfText.find(keyOf(type, name));
    if (holder == noSlot || world.state.names[holder].id == self) return;
    throw Error(ErrorCode::taken, "there is already a " + quoted(type, name));
}

void indexEntity(Memory& world, Id id, Entity entity) {
    if (!id || findEntity(world, id).slot != noSlot) {
        throw Error(ErrorCode::corrupt, "id " + toString(id) + " is zero or used twice");
    }
    world.cache.entities.insert(keyOf(id),
                                static_cast<Slot>(entity.type) << slotBits | entity.slot);
}

void indexName(Memory& world, Slot name) {
    const Name& record = world.state.names[name];
    const Entity entity = findEntity(world, record.id);
    const std::string_view text = record.text.view();
    if (entity.slot == noSlot || text.empty() || !nameOfEntity(world, record.id).empty()) {
        throw Error(ErrorCode::corrupt, "a name for " + toString(record.id) + " is out of place");
    }
    checkNameFree(world, entity.type, text);
    world.cache.nameOfId.insert(keyOf(record.id), name);
    world.cache.nameOfText.insert(keyOf(entity.type, text), name);
}

void registerEntity(Simulation& sim, Id id, Entity entity, std::string_view name) {
    indexEntity(sim, id, entity);
    rename(sim, id, name);
    noteChange(sim, id);
}

void rename(Simulation& sim, Id id, std::string_view name) {
    dropName(sim, id);
    if (!name.empty()) indexName(sim, sim.state.names.add({id, Text(name)}));
}

void noteChange(Simulation& sim, Id id) {
    sim.result.changes.push_back({.type = findEntity(sim, id).type, .id = id});
}

void unregisterEntity(Simulation& sim, Id id) {
    sim.result.changes.push_back({findEntity(sim, id).type, id, true,
                                  std::string(nameOfEntity(sim, id)), std::string(tagOf(sim, id))});
    dropTagAndData(sim, id);
    dropName(sim, id);
    sim.cache.entities.erase(keyOf(id));
}

}  // namespace pawl
