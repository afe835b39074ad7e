#include "world/game_data.hpp"

#include <cstring>

#include "world/prices.hpp"

namespace pawl {
namespace {

bool takesData(Entity entity) {
    return entity.slot != noSlot &&
           (entity.type == EntityType::body || entity.type == EntityType::joint);
}

/// noSlot, whose list is always empty, for what takes no data.
Slot dataListOf(Entity entity) {
    return takesData(entity) ? 2 * entity.slot + (entity.type == EntityType::joint ? 1 : 0)
                             : noSlot;
}

Slot findDatum(const Memory& world, Slot list, std::string_view key) {
    Slot found = noSlot;
    world.cache.game.dataOf.any(list, [&](Slot slot) {
        if (world.state.data[slot].key.view() == key) found = slot;
        return found != noSlot;
    });
    return found;
}

/// By their bytes, as the hash sees them, so that 0 and -0 differ.
bool areSame(const StoredDatum& a, const StoredDatum& b) {
    return a.type.value == b.type.value && a.bits == b.bits && a.text.bytes == b.text.bytes;
}

void removeDatum(Memory& world, Slot list, Slot slot) {
    world.cache.game.dataOf.detach(slot, 0, list);
    world.state.data.remove(slot);
}

/// The change in the number of the entity's values.
std::int64_t growthOf(const Memory& world, Slot list, const GameData& data) {
    std::int64_t growth = 0;
    for (const Datum& datum : data) {
        growth +=
            (datum.hasValue() ? 1 : 0) - (findDatum(world, list, datum.key) != noSlot ? 1 : 0);
    }
    return growth;
}

std::uint64_t hashOfTag(std::string_view tag) {
    return hashOfText(tag, 0);
}

void indexTag(Memory& world, Slot slot) {
    GameCache& cache = world.cache.game;
    const Tag& tag = world.state.tags[slot];
    cache.tagOfId.insert(GameCache::keyOf(tag.id), slot);
    if (findEntity(world, tag.id).type != EntityType::body) return;
    const std::uint64_t hash = hashOfTag(tag.text.view());
    Slot group = cache.tagGroupOfHash.find(hash);
    if (group == noSlot) {
        group = cache.tagGroups.add(hash);
        cache.tagGroupOfHash.insert(hash, group);
    }
    cache.tagsOfGroup.attach(slot, 0, group);
}

void removeTag(Memory& world, Id id) {
    GameCache& cache = world.cache.game;
    const Slot slot = cache.tagOfId.find(GameCache::keyOf(id));
    if (slot == noSlot) return;
    if (findEntity(world, id).type == EntityType::body) {
        const std::uint64_t hash = hashOfTag(world.state.tags[slot].text.view());
        const Slot group = cache.tagGroupOfHash.find(hash);
        cache.tagsOfGroup.detach(slot, 0, group);
        if (cache.tagsOfGroup.count(group) == 0) {
            cache.tagGroupOfHash.erase(hash);
            cache.tagGroups.remove(group);
        }
    }
    cache.tagOfId.erase(GameCache::keyOf(id));
    world.state.tags.remove(slot);
}

}  // namespace

StoredDatum storedFrom(Id owner, const Datum& datum) {
    const auto stored = [&](DatumType type, std::uint64_t bits, std::string_view text = {}) {
        return StoredDatum{owner, Text(datum.key), type, bits, Text(text)};
    };
    if (datum.integer)
        return stored(DatumType::integer, static_cast<std::uint64_t>(*datum.integer));
    if (datum.real) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, &*datum.real, sizeof bits);
        return stored(DatumType::real, bits);
    }
    if (datum.text) return stored(DatumType::text, 0, *datum.text);
    if (datum.id) return stored(DatumType::id, GameCache::keyOf(*datum.id));
    return stored(DatumType::boolean, datum.boolean.value_or(false) ? 1 : 0);
}

Datum datumFrom(const StoredDatum& record) {
    return readDatum(record.key.view(), record.type, record.bits, record.text.view());
}

void checkStoredDatum(const StoredDatum& record) {
    const Datum value = datumFrom(record);
    validate(SetJoint{.data = {value}});
    if (!areSame(record, storedFrom(record.id, value))) {
        throw Error(ErrorCode::corrupt, "its value does not fit its type");
    }
}

Datum readDatum(std::string_view key, DatumType type, std::uint64_t bits, std::string_view text) {
    Datum datum{std::string(key)};
    if (type == DatumType::boolean) datum.boolean = bits != 0;
    if (type == DatumType::integer) datum.integer = static_cast<std::int64_t>(bits);
    if (type == DatumType::real) std::memcpy(&datum.real.emplace(), &bits, sizeof bits);
    if (type == DatumType::text) datum.text = text;
    if (type == DatumType::id)
        datum.id = Id{static_cast<PlayerId>(bits >> 32), static_cast<std::uint32_t>(bits)};
    return datum;
}

std::string_view tagOf(const Memory& world, Id id) {
    const Slot slot = world.cache.game.tagOfId.find(GameCache::keyOf(id));
    return slot == noSlot ? std::string_view{} : world.state.tags[slot].text.view();
}

std::uint32_t countData(const Memory& world, Entity entity) {
    return world.cache.game.dataOf.count(dataListOf(entity));
}

std::uint32_t dataGained(const Memory& world, Id id, const GameData& data) {
    if (data.empty()) return 0;
    const std::int64_t growth = growthOf(world, dataListOf(findEntity(world, id)), data);
    return static_cast<std::uint32_t>(std::max<std::int64_t>(growth, 0));
}

void checkRoomForData(const Memory& world, Id id, const GameData& data) {
    const std::uint32_t gained = dataGained(world, id, data);
    if (gained == 0) return;
    const auto check = [gained](std::size_t present, std::size_t limit, const char* where) {
        if (present + gained <= limit) return;
        throw Error(ErrorCode::limit,
                    "that passes the limit of " + std::to_string(limit) + " data values " + where);
    };
    check(countData(world, findEntity(world, id)), limits::dataPerEntity.value,
          "on a body or joint");
    check(world.state.data.size(), limits::data, "in a world");
}

bool setTag(Simulation& sim, Id id, std::string_view tag) {
    if (tagOf(sim, id) == tag) return false;
    sim.meter.edits += price::datum;
    removeTag(sim, id);
    if (!tag.empty()) indexTag(sim, sim.state.tags.add({id, Text(tag)}));
    return true;
}

bool mergeData(Simulation& sim, Id id, const GameData& data) {
    if (data.empty()) return false;
    const Slot list = dataListOf(findEntity(sim, id));
    sim.meter.edits +=
        (price::datum + price::visit * sim.cache.game.dataOf.count(list)) * data.size();
    bool changed = false;
    // Erasing comes first, so that no slot is past the table's capacity.
    for (const Datum& datum : data) {
        const Slot slot = datum.hasValue() ? noSlot : findDatum(sim, list, datum.key);
        if (slot == noSlot) continue;
        removeDatum(sim, list, slot);
        changed = true;
    }
    for (const Datum& datum : data) {
        if (!datum.hasValue()) continue;
        const StoredDatum record = storedFrom(id, datum);
        const Slot slot = findDatum(sim, list, datum.key);
        if (slot != noSlot && areSame(sim.state.data[slot], record)) continue;
        if (slot != noSlot) {
            sim.state.data.edit(slot) = record;
        } else {
            sim.cache.game.dataOf.attach(sim.state.data.add(record), 0, list);
        }
        changed = true;
    }
    return changed;
}

void dropTagAndData(Simulation& sim, Id id) {
    setTag(sim, id, {});
    const Slot list = dataListOf(findEntity(sim, id));
    for (const Slot slot : sim.cache.game.dataOf.sorted(list)) {
        sim.meter.edits += price::datum;
        removeDatum(sim, list, slot);
    }
}

void loadTag(Memory& world, Slot tag) {
    const Tag& record = world.state.tags[tag];
    if (!takesData(findEntity(world, record.id)) || record.text.view().empty() ||
        !tagOf(world, record.id).empty()) {
        throw Error(ErrorCode::corrupt, "it is empty, comes twice, or is on no body or joint");
    }
    indexTag(world, tag);
}

void loadDatum(Memory& world, Slot datum) {
    const StoredDatum& record = world.state.data[datum];
    const Slot list = dataListOf(findEntity(world, record.id));
    if (list == noSlot || findDatum(world, list, record.key.view()) != noSlot ||
        world.cache.game.dataOf.count(list) == limits::dataPerEntity.value) {
        throw Error(ErrorCode::corrupt,
                    "it comes twice, is one too many, or is on no body or joint");
    }
    checkStoredDatum(record);
    world.cache.game.dataOf.attach(datum, 0, list);
}

std::string World::tag(Id id) const {
    if (findEntity(*sim_, id).slot != noSlot) return std::string(tagOf(*sim_, id));
    for (const Change& change : sim_->result.changes) {
        if (change.removed && change.id == id) return change.tag;
    }
    return {};
}

GameData World::data(Id id) const {
    GameData all;
    sim_->cache.game.dataOf.forEach(dataListOf(findEntity(*sim_, id)), [&](Slot slot) {
        all.push_back(datumFrom(sim_->state.data[slot]));
    });
    std::sort(all.begin(), all.end(), [](const Datum& a, const Datum& b) { return a.key < b.key; });
    return all;
}

Datum World::datum(Id id, std::string_view key) const {
    const Slot slot = findDatum(*sim_, dataListOf(findEntity(*sim_, id)), key);
    return slot == noSlot ? Datum{std::string(key)} : datumFrom(sim_->state.data[slot]);
}

std::vector<Id> World::bodiesTagged(std::string_view tag) const {
    const GameCache& cache = sim_->cache.game;
    std::vector<Id> bodies;
    cache.tagsOfGroup.forEach(cache.tagGroupOfHash.find(hashOfTag(tag)), [&](Slot slot) {
        const Tag& record = sim_->state.tags[slot];
        // Two tags may share a hash.
        if (record.text.view() == tag) bodies.push_back(record.id);
    });
    std::sort(bodies.begin(), bodies.end());
    return bodies;
}

}  // namespace pawl
