#include "collision/top_side.hpp"

namespace pawl {
namespace {

/// Whether the normal leans to an end of a chain's segment at which the floor goes on.
bool leansToBend(Geometry segment, Vec2 normal) {
    const Piece& piece = segment.piece;
    if (!isOfChain(piece.kind)) return false;
    const bool toEnd = dot(normal, piece.vertices[1] - piece.vertices[0]) > 0;
    const Vec2 beyond = segment.detail.normals[toEnd ? 3 : 2];
    return (toEnd ? piece.hasNext : piece.hasPrevious) &&
           facesUp(segment.detail.normals[1].y < 0 ? -beyond : beyond);
}

}  // namespace

Edge nearestTop(const AnyHull& piece, const AnyHull& mover, Vec2 up) {
    Edge best{};
    float bestGap = -infinity;
    anyTop(piece, up, [&](const Edge& top) {
        const float gap = gapAlong(top.normal, piece, mover);
        if (gap > bestGap) {
            best = top;
            bestGap = gap;
        }
        return false;
    });
    return best;
}

bool comesFromAbove(Geometry oneWay, const Encounter& before, const Encounter& now, Vec2 move,
                    Vec2 normal) {
    const auto wasAbove = [&](Vec2 axis) { return before.isAbove(axis) || now.isAbove(axis); };
    if (!facesUp(normal) || !wasAbove(normal)) return false;
    const bool closing = dot(move, normal) <= 0;
    if (closing && leansToBend(oneWay, normal)) return true;
    return anyTop(now.piece, localUp, [&](const Edge& top) {
        if (wasAbove(top.normal)) return true;
        // It meets a corner from below the top, which counts if it falls more than it moves in.
        const Vec2 inward =
            cross(top.normal, normal) > 0 ? rightOf(top.normal) : leftOf(top.normal);
        return closing && dot(move, inward) <= -dot(move, top.normal);
    });
}

bool shareTop(Geometry a, Geometry b, const Transform& bInA) {
    constexpr float sharpestBend = 0.85F;
    const Encounter both(a, b, bInA);
    return anyTop(both.piece, localUp, [&](const Edge& first) {
        return anyTop(both.mover, rotate(bInA.rotation, localUp), [&](const Edge& second) {
            const auto isLevel = [&](Vec2 end) {
                const Vec2 offset = end + second.radius * second.normal - first.from;
                return magnitude(dot(first.normal, offset) - first.radius) <= linearSlop;
            };
            return dot(first.normal, second.normal) > sharpestBend &&
                   (isLevel(second.from) || isLevel(second.to));
        });
    });
}

}  // namespace pawl
