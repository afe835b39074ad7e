#include "commands/operations.hpp"
#include "world/entities.hpp"

namespace pawl {

std::size_t countShapes(const TileMapDef& map) {
    std::size_t width = map.width;
    for (const std::string& row : map.rows) width = std::max(width, row.size());
    const std::size_t height = std::max<std::size_t>(map.height, map.rows.size());
    const auto chunks = [](std::size_t tiles) {
        return (tiles + limits::tileChunkSide - 1) / limits::tileChunkSide;
    };
    std::size_t count = chunks(width) * chunks(height) + map.kinds.size();
    for (const TileKind& kind : map.kinds) count += countShapes(kind.shapes);
    return count;
}

void apply(const Request& request, const SetTiles& op) {
    const Slot body = slotOf(request.sim, EntityType::body, op.body);
    throw Error(ErrorCode::invalid,
                describe(request.sim, request.sim.state.bodies[body].id) + " has no tile map");
}

}  // namespace pawl
