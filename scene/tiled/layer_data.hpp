// The tiles of a layer or a chunk, in any of Tiled's encodings.
#pragma once

#include "tiled/element.hpp"

namespace pawl::tiled {

/// A tile's number among all of a map's tilesets, with its flips in the highest bits. 0 is none.
using Gid = std::uint32_t;
inline constexpr Range gidRange{0, 0xFFFFFFFF};
inline constexpr Gid flippedInX = 0x80000000;
inline constexpr Gid flippedInY = 0x40000000;
inline constexpr Gid flippedDiagonally = 0x20000000;
/// Only hexagonal maps use it, but others may still have it set.
inline constexpr Gid turnedOnHexagons = 0x10000000;
inline constexpr Gid gidNumberBits = 0x0FFFFFFF;

/// Exactly `count`, row by row from the top left. `holder` is the layer or one of its chunks.
std::vector<Gid> readGids(const Element& layer, const Element& holder, std::size_t count);

}  // namespace pawl::tiled
