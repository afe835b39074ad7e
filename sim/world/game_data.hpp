// The tags and named values that a game keeps on bodies and joints. They have tables of their own,
// which no step reads.
#pragma once

#include "world/entities.hpp"

namespace pawl {

/// Empty if it has none.
std::string_view tagOf(const Memory& world, Id id);
std::uint32_t countData(const Memory& world, Entity entity);
/// How many more values the entity would have after a merge, or 0. `id` is zero for a new one.
std::uint32_t dataGained(const Memory& world, Id id, const GameData& data);

/// Throws Error if a merge would pass the entity's limit or the world's.
void checkRoomForData(const Memory& world, Id id, const GameData& data);
/// These say whether anything changed. They cannot fail.
bool setTag(Simulation& sim, Id id, std::string_view tag);
bool mergeData(Simulation& sim, Id id, const GameData& data);
/// For an entity that is about to go.
void dropTagAndData(Simulation& sim, Id id);

/// For loaded state. These throw Error.
void loadTag(Memory& world, Slot tag);
void loadDatum(Memory& world, Slot datum);

/// The datum has a value.
StoredDatum storedFrom(Id owner, const Datum& datum);
Datum datumFrom(const StoredDatum& record);
/// For a record from a file. Throws Error.
void checkStoredDatum(const StoredDatum& record);

}  // namespace pawl
