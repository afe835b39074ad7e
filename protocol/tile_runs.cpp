#include "pawl/protocol/tile_runs.hpp"

#include <algorithm>

namespace pawl::wire {
namespace {

constexpr std::size_t bytesPerPart = 32 << 10;

void requireFit(bool fits) {
    if (!fits) throw Error(ErrorCode::corrupt, "the server sent tiles that do not fit their map");
}

void appendLeb(Bytes& bytes, std::size_t number) {
    for (; number >= 0x80; number >>= 7U)
        bytes.push_back(static_cast<std::uint8_t>(number | 0x80U));
    bytes.push_back(static_cast<std::uint8_t>(number));
}

std::size_t takeLeb(const Bytes& bytes, std::size_t& at) {
    std::size_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        requireFit(at < bytes.size() && shift < 28);
        const std::size_t byte = bytes[at++];
        number |= (byte & 0x7FU) << shift;
        if (byte < 0x80) return number;
    }
}

void fillRun(TileMapDef& map, std::uint64_t first, std::uint64_t count, std::size_t tile) {
    requireFit(first + count <= map.tiles.size() && tile <= map.kinds.size());
    std::fill_n(map.tiles.begin() + static_cast<std::ptrdiff_t>(first), count,
                static_cast<std::uint16_t>(tile));
}

}  // namespace

std::vector<TileRuns> packTiles(Id body, std::span<const std::uint16_t> tiles) {
    std::vector<TileRuns> parts;
    for (std::size_t first = 0, end = 0; first < tiles.size(); first = end) {
        while (end < tiles.size() && tiles[end] == tiles[first]) ++end;
        if (parts.empty() || parts.back().runs.size() >= bytesPerPart)
            parts.push_back({body, static_cast<std::uint32_t>(first)});
        appendLeb(parts.back().runs, end - first);
        appendLeb(parts.back().runs, tiles[first]);
    }
    return parts;
}

void inheritTiles(TileMapDef& map, Optional<TileMapDef> replaced) {
    const std::uint64_t count = std::uint64_t{map.width} * map.height;
    requireFit(count <= limits::tilesPerMap.value);
    if (replaced) map.tiles = std::move(replaced->tiles);
    map.tiles.resize(static_cast<std::size_t>(count));
}

void applyTiles(TileMapDef& map, const TileRuns& runs) {
    std::uint64_t next = runs.first;
    for (std::size_t at = 0; at < runs.runs.size();) {
        const std::size_t count = takeLeb(runs.runs, at);
        fillRun(map, next, count, takeLeb(runs.runs, at));
        next += count;
    }
}

void applyTiles(TileMapDef& map, const SetTiles& edit) {
    requireFit(std::uint64_t{edit.x} + edit.width <= map.width &&
               std::uint64_t{edit.y} + edit.height <= map.height && edit.width > 0);
    for (std::uint32_t y = edit.y; y < edit.y + edit.height; ++y)
        fillRun(map, std::uint64_t{y} * map.width + edit.x, edit.width, edit.tile);
}

}  // namespace pawl::wire
