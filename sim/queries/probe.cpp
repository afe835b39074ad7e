#include "queries/probe.hpp"

#include "collision/top_side.hpp"
#include "math/trig.hpp"

namespace pawl {
namespace {

void checkPoint(const char* name, Point value, Range range, const char* bound) {
    if (range.contains(value.x) && range.contains(value.y)) return;
    throw Error(ErrorCode::outOfRange,
                std::string(name) + ": must be between -" + bound + " and " + bound);
}

}  // namespace

Transform checkedPose(const char* name, Point position, double angle) {
    checkPoint(name, position, ranges::position, "1e15");
    checkPoint("angle", {angle, 0}, ranges::angle, "1e12");
    return {position, bodyRotation(angle)};
}

Point checkedTranslation(Vec2 translation) {
    const Point travel = convert<double>(translation);
    checkPoint("translation", travel, ranges::offset, "1e9");
    return travel;
}

std::vector<Piece> checkedPieces(const ShapeDef& shape) {
    validate(AddShape{Id{hostPlayer, 1}, shape});
    std::vector<Piece> pieces;
    appendPieces(shape, pieces);
    return pieces;
}

bool meetsTop(Geometry oneWay, Geometry probe, const Transform& start, Point travel, double share,
              Point normal) {
    // What runs along the top is not leaving it for a rounding error.
    if (dot(travel, normal) > 1e-4 * length(travel)) return false;
    const Transform there{start.position + share * travel, start.rotation};
    return comesFromAbove(oneWay, {oneWay, probe, start}, {oneWay, probe, there},
                          convert<float>(travel), convert<float>(normal));
}

}  // namespace pawl
