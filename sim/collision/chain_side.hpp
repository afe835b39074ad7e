// A segment of a two-sided chain collides as a one-sided one that faces whatever it meets.
#pragma once

#include "collision/geometry.hpp"

namespace pawl {

/// A one-sided chain catches what has sunk no deeper than this, whichever side it came from.
inline constexpr float chainCatchDepth = 0.03F;

class FacingSegment {
public:
    /// `point` is in the chain's frame.
    FacingSegment(Geometry segment, Point point);

    [[nodiscard]] Geometry geometry() const { return {piece_, detail_}; }

private:
    Piece piece_;
    PieceDetail detail_;
};

}  // namespace pawl
