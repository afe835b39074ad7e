// The options and the answer of World::slideShape.
#pragma once

#include "pawl/results.hpp"

namespace pawl {

struct SlideOptions {
    /// Is given back without what goes into the surfaces that ended the move.
    Vec2 velocity{};
    /// The gap that the shape keeps from what it meets, from 0.002 to 1.
    float skin = 0.005F;
    /// From 1 to 32. Each pass runs up to one surface. What is left after the last is not
    /// travelled.
    std::uint32_t maxPasses = 8;
};

/// A surface that a slide has met.
struct SlideTouch {
    Id body{};
    std::uint32_t shape = 0;
    Point point{};
    /// Out of the surface.
    Vec2 normal{};
    /// The shape is still against it where the slide ends.
    bool atEnd = false;

    bool operator==(const SlideTouch&) const = default;
};

struct Slide {
    Point position{};
    Vec2 velocity{};
    /// In the order in which they were met.
    std::vector<SlideTouch> touches{};
    std::uint32_t passes = 0;
    /// It found no room, and still overlaps something.
    bool stuck = false;

    bool operator==(const Slide&) const = default;
};

}  // namespace pawl
