// What the operations on bodies need for tile maps. Both throw Error.
#pragma once

#include "commands/operations.hpp"
#include "tiles/maps.hpp"

namespace pawl {

/// If it is sound, and the world has room for it.
MapDraft draftMap(const Request& request, const TileMapDef& def);
void checkTypeOfMap(Optional<BodyType> type);

}  // namespace pawl
