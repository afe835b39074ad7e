#include "characters/steps.hpp"

#include "characters/harness.hpp"
#include "world/traction.hpp"

namespace pawl {
namespace {

/// An edge that is rounded by more is a hill.
constexpr float roundestEdge = 0.05F;
/// The cosine between a face's normal and that of a touch on that face.
constexpr float sameAsFace = 0.99999F;
/// How far beside an edge the treads are looked for.
constexpr float besideEdge = 0.01F;
/// A bevelled step's top is looked for at so many places.
constexpr int treadSamples = 4;

/// The height of walkable ground under a point, if it is within `depth`.
std::optional<float> treadUnder(const Surroundings& around, const Character& character, Vec2 point,
                                float depth) {
    const std::optional<Touch> touch = around.plumb(point, depth);
    if (!touch || !isWalkable(character, touch->normal)) return std::nullopt;
    return dot(touch->point, character.up);
}

/// A rounded foot meets a step at its edge, too steeply to stand on. It may stand there all the
/// same if there is a tread on each side, and they are a step apart. `offset` is where it would be.
bool isOnStair(const Surroundings& around, const Character& character, float stepHeight,
               Vec2 offset, const Touch& touch) {
    const Vec2 up = character.up;
    if (stepHeight == 0 || dot(touch.normal, up) <= 0) return false;
    const Vec2 inward = dot(touch.normal, rightOf(up)) > 0 ? leftOf(up) : rightOf(up);
    const float reach = stepHeight + besideEdge + stepTolerance;
    std::optional<float> lower =
        treadUnder(around, character, touch.point + besideEdge * (up - inward), reach);
    if (!lower)
        lower = treadUnder(around, character, offset + around.sole() + besideEdge * up, reach);
    if (!lower) return false;

    const float height = dot(touch.point, up);
    const float headroom = *lower + stepHeight + stepTolerance - height;
    for (int i = 0; i < treadSamples && headroom > 0; ++i) {
        const float inset = besideEdge + stepHeight * static_cast<float>(i) / (treadSamples - 1);
        const std::optional<Touch> top =
            around.plumb(touch.point + inset * inward + headroom * up, headroom + besideEdge);
        if (!top || top->normal == Vec2{}) return false;
        if (isWalkable(character, top->normal)) return true;
    }
    return false;
}

/// Drops it from `offset` by up to `depth`, and moves it there if it can stand.
std::optional<Touch> setDown(Simulation& sim, Slot body, const Surroundings& around, Vec2 offset,
                             float depth, float highest) {
    const Character& character = sim.state.characters[body];
    std::optional<Touch> touch = around.sweep(offset, -character.up, depth);
    if (!touch || dot(touch->point, character.up) > highest) return std::nullopt;
    offset -= touch->distance * character.up;
    const float stepHeight = sim.state.characterTunings[body].stepHeight;
    if (!isWalkable(character, touch->normal) &&
        !isOnStair(around, character, stepHeight, offset, *touch))
        return std::nullopt;
    if (offset != Vec2{}) shiftCharacter(sim, body, offset);
    touch->point -= offset;
    return touch;
}

}  // namespace

Vec2 surfaceNormal(const Simulation& sim, Slot body, const Touch& touch) {
    if (touch.onFace) return touch.normal;
    const Character& character = sim.state.characters[body];
    const Geometry geometry = sim.geometry(touch.collider);
    if (geometry.piece.count < 2 || geometry.piece.radius > roundestEdge) return touch.normal;
    const Rotation axes = sim.cache.frames[sim.state.colliders[touch.collider].body].pose.rotation;
    Vec2 best = touch.normal;
    float nearest = 0;
    for (const Vec2 local : std::span(geometry.detail.normals).first(geometry.piece.count)) {
        const Vec2 face = rotate(axes, local);
        const float alike = dot(face, touch.normal);
        if (alike > sameAsFace) return face;
        if (alike <= nearest || !isWalkable(character, face)) continue;
        best = face;
        nearest = alike;
    }
    return best;
}

std::optional<Touch> stepDown(Simulation& sim, Slot body, float speed) {
    const Character& character = sim.state.characters[body];
    const float cosine = character.leastUprightness;
    const float travel = magnitude(speed) / static_cast<float>(sim.state.settings().tickRate);
    // Over a crest between two of its steepest slopes, it rises and the ground falls.
    const float overCrest = 2 * travel * squareRoot(1 - cosine * cosine);
    const float stepHeight = sim.state.characterTunings[body].stepHeight;
    const float depth = maxOf(stepHeight, overCrest) + 2 * stepTolerance;
    const Surroundings around(sim, body, depth + stepHeight);
    if (const std::optional<Touch> below = setDown(sim, body, around, {}, depth, infinity))
        return below;
    // At a dip it may have sunk into the slope beyond, with which it has no contact yet.
    const float sunk = minOf(overCrest, sim.cache.bulks[body].innerRadius / 2);
    return setDown(sim, body, around, sunk * character.up, sunk, infinity);
}

std::optional<Touch> stepUp(Simulation& sim, Slot body, float travel) {
    const Character& character = sim.state.characters[body];
    const Vec2 up = character.up;
    const float rise = sim.state.characterTunings[body].stepHeight + stepTolerance;
    const Surroundings around(sim, body, 2 * rise + magnitude(travel));
    const auto room = [&](Vec2 from, Vec2 direction, float wanted) {
        const std::optional<Touch> met = around.sweep(from, direction, wanted);
        return met ? met->distance : wanted;
    };
    const float lift = room({}, up, rise);
    const Vec2 forward = travel > 0 ? rightOf(up) : leftOf(up);
    const float advance = room(lift * up, forward, magnitude(travel));
    if (advance < magnitude(travel) / 4) return std::nullopt;
    // Under a ceiling it does not start on a step that it could not finish.
    const float highest = lift < rise ? dot(around.sole(), up) + lift + stepTolerance
                                      : dot(character.foot, up) + rise;
    return setDown(sim, body, around, lift * up + advance * forward, lift, highest);
}

}  // namespace pawl
