// The rectangles, ellipses and outlines that people draw in Tiled, and the shapes that they become.
#pragma once

#include <memory>

#include "tiled/element.hpp"

namespace pawl::tiled {

/// Takes a point p to `origin + p.x * x + p.y * y`.
struct Frame {
    Point origin{};
    Point x{1, 0};
    Point y{0, 1};

    [[nodiscard]] Point direction(Point p) const;
    [[nodiscard]] Point operator()(Point p) const;
    /// `inner`, and then this.
    [[nodiscard]] Frame operator*(const Frame& inner) const;
};

/// Clockwise on the screen, where y is down. Quarter turns are exact.
Frame turnedFrame(Point origin, double degrees);
/// From pixels with y down to metres with y up.
Frame metresFrame(double pixelsPerMetre);

/// In pixels, from its object's position.
struct Figure {
    enum class Type : std::uint8_t { rectangle, ellipse, capsule, polygon, polyline, point, text };
    Type type = Type::rectangle;
    Point size{};
    /// Shared, as a template's are by all its instances.
    std::shared_ptr<const std::vector<Point>> points{};
};

/// Adds shapes that have the material's other fields. A point and a text make none.
void appendShapes(const Figure& figure, const Frame& toBody, const ShapeDef& material,
                  const Element& at, Tallies& tallies, std::vector<ShapeDef>& shapes);

struct Bounds {
    Point lower;
    Point upper;
};
/// Of a shape that `appendShapes` made.
Bounds boundsOf(const ShapeDef& shape);

}  // namespace pawl::tiled
