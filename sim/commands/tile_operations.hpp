// What the operations on bodies need for tile maps.
#pragma once

#include "commands/operations.hpp"
#include "tiles/maps.hpp"

namespace pawl {

/// If it is sound, and the world has room for it. These two throw Error.
MapDraft draftMap(const Request& request, const TileMapDef& def);
void checkTypeOfMap(Optional<BodyType> type);

/// Its `width` and `height`, or else those of its `rows`.
Cell tilesAlongSides(const TileMapDef& def);

}  // namespace pawl
