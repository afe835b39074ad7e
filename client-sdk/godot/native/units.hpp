// Pawl has metres, y up and counter-clockwise angles. Godot has pixels, y down and clockwise ones.
#pragma once

#include <pawl/pawl.h>

#include <cmath>

#include "binding/variant.hpp"

namespace pawl::godot {

/// The project's setting. It is written once, before any client or room exists.
inline double pixelsPerMeter = 1;

/// A length, a speed or a force.
inline double toPixels(double meters) {
    return meters * pixelsPerMeter;
}

/// An inertia or a torque.
inline double toSquarePixels(double squareMeters) {
    return squareMeters * pixelsPerMeter * pixelsPerMeter;
}

inline Vector2 toPixels(pawl_point point) {
    return {static_cast<float>(toPixels(point.x)), static_cast<float>(-toPixels(point.y))};
}

inline Vector2 toPixels(pawl_vec2 vector) {
    return toPixels(pawl_point{vector.x, vector.y});
}

/// A unit vector stays one.
inline Vector2 toDirection(pawl_vec2 normal) {
    return {normal.x, -normal.y};
}

inline Transform2D toTransform(pawl_point position, double angle) {
    const auto cosine = static_cast<float>(std::cos(angle));
    const auto sine = static_cast<float>(std::sin(-angle));
    return {{cosine, sine}, {-sine, cosine}, toPixels(position)};
}

inline pawl_point toPoint(Vector2 pixels) {
    return {pixels.x / pixelsPerMeter, -pixels.y / pixelsPerMeter};
}

inline pawl_vec2 toVector(Vector2 pixels) {
    const pawl_point point = toPoint(pixels);
    return {static_cast<float>(point.x), static_cast<float>(point.y)};
}

/// An id is one integer, the same as in Lua rules.
inline std::int64_t packId(pawl_id id) {
    return static_cast<std::int64_t>(std::uint64_t{id.player} << 32U | id.counter);
}

inline pawl_id unpackId(std::int64_t packed) {
    const auto bits = static_cast<std::uint64_t>(packed);
    return {static_cast<std::uint32_t>(bits >> 32U), static_cast<std::uint32_t>(bits)};
}

}  // namespace pawl::godot
