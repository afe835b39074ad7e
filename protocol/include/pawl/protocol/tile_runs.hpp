// The tiles of a map, for viewers. They come as runs after the map's definition, and then change
// by edits, so that neither a large map nor a dig makes a large message.
#pragma once

#include "pawl/commands.hpp"

namespace pawl::wire {

struct TileRuns {
    Id body{};
    /// The index in `tiles` at which the first run starts.
    std::uint32_t first = 0;
    /// For each run, its length and then its tile, both in LEB128.
    Bytes runs{};
    static constexpr auto fields() {
        using S = TileRuns;
        return fieldList(field(0, "body", &S::body), field(1, "first", &S::first),
                         field(2, "runs", &S::runs));
    }
};

/// In parts of about 32 KiB.
std::vector<TileRuns> packTiles(Id body, std::span<const std::uint16_t> tiles);

// These keep a viewer's copy of a map. They throw Error for what does not fit it.
/// For a definition that has just come: the tiles of the one that it replaces, or else none yet.
void inheritTiles(TileMapDef& map, Optional<TileMapDef> replaced);
void applyTiles(TileMapDef& map, const TileRuns& runs);
void applyTiles(TileMapDef& map, const SetTiles& edit);

}  // namespace pawl::wire
