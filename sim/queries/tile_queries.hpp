// What casts and overlap tests find in tile maps.
#pragma once

#include "simulation.hpp"

namespace pawl {

struct PieceHit {
    CastHit hit;
    /// These settle a tie between the segments of a chain, or between tiles.
    std::uint32_t pieceNumber = 0;
    std::size_t probeNumber = 0;
};

/// Appends some hits, among which is the first on each kind of each map.
void castAtTiles(const Simulation& sim, Geometry probe, const Transform& start, Point travel,
                 const QueryFilter& filter, std::vector<PieceHit>& found);
/// Appends each tile that the probe overlaps, while the list is shorter than `most`.
void overlapTiles(const Simulation& sim, Geometry probe, const Transform& pose,
                  const QueryFilter& filter, std::size_t most, std::vector<ShapeRef>& found);

}  // namespace pawl
