#include "tiled/figures.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "pawl/outline.hpp"
#include "pawl/turn.hpp"

namespace pawl::tiled {
namespace {

/// A little over the engine's shortest edge and smallest radius.
constexpr double smallestSize = 0.00051;
constexpr int cornersOfAnEllipse = 16;

double lengthOf(Point p) {
    return std::sqrt(p.x * p.x + p.y * p.y);
}

bool coincide(Vec2 a, Vec2 b) {
    return lengthOf({double{a.x} - b.x, double{a.y} - b.y}) < smallestSize;
}

/// Whether two directions are as long as each other and square, to well under a pixel in a tile.
bool makeACircle(Point a, Point b) {
    const double slack = 1e-4 * lengthOf(a);
    return std::abs(lengthOf(a) - lengthOf(b)) <= slack &&
           std::abs(a.x * b.x + a.y * b.y) <= slack * lengthOf(b);
}

class ShapeMaker {
public:
    ShapeMaker(const Frame& toBody, const ShapeDef& material, const Element& at, Tallies& tallies,
               std::vector<ShapeDef>& shapes)
        : toBody_(toBody), material_(&material), at_(&at), tallies_(&tallies), shapes_(&shapes) {}

    void rectangle(Point size) {
        const Point across = toBody_.direction({size.x, 0});
        const Point down = toBody_.direction({0, size.y});
        const bool isUpright = (across.y == 0 && down.x == 0) || (across.x == 0 && down.y == 0);
        const Point half{std::abs(across.x + down.x) / 2, std::abs(across.y + down.y) / 2};
        const std::array<Point, 4> corners{{{0, 0}, {size.x, 0}, size, {0, size.y}}};
        if (!isUpright || std::min(half.x, half.y) < smallestSize) return polygon(corners);
        static_cast<void>(placed(corners));
        ShapeDef& box = add(ShapeType::box);
        box.center = placed({size.x / 2, size.y / 2});
        box.halfExtents = {static_cast<float>(half.x), static_cast<float>(half.y)};
    }

    /// The two halves of an ellipse with these radii, pulled apart to fill `size`.
    void rounded(Point size, Point radii) {
        const Point far{size.x - radii.x, size.y - radii.y};
        const Point across = toBody_.direction({radii.x, 0});
        if (makeACircle(across, toBody_.direction({0, radii.y}))) {
            static_cast<void>(placed(std::array{Point{}, size}));
            return capsule(placed(radii), placed(far), lengthOf(across));
        }
        std::vector<Point> outline;
        constexpr int quarter = cornersOfAnEllipse / 4;
        const std::array<Point, 4> centres{{far, {radii.x, far.y}, radii, {far.x, radii.y}}};
        for (int side = 0; side < 4; ++side) {
            for (int step = 0; step <= quarter; ++step) {
                const Point way = turnedFrame({}, 90.0 * side + 90.0 * step / quarter).x;
                const Point centre = centres.at(side);
                outline.push_back({centre.x + way.x * radii.x, centre.y + way.y * radii.y});
            }
        }
        polygon(outline);
    }

    void polygon(std::span<const Point> points) {
        std::vector<Vec2> outline = placed(points);
        while (outline.size() > 1 && coincide(outline.front(), outline.back())) outline.pop_back();
        if (outline.size() < 3) return path(std::move(outline), false);
        const std::vector<std::vector<Vec2>> pieces = piecesOf(outline);
        for (const std::vector<Vec2>& piece : pieces) add(ShapeType::polygon).vertices = piece;
        if (pieces.empty()) {
            at_->warn("a polygon that is flat, touches itself or has over " +
                      toJson(maxSplitVertices) + " corners is hollow: only its outline collides");
            path(std::move(outline), true);
        }
    }

    void polyline(std::span<const Point> points) {
        std::vector<Vec2> line = placed(points);
        const bool closed = line.size() > 3 && coincide(line.front(), line.back());
        while (closed && line.size() > 1 && coincide(line.front(), line.back())) line.pop_back();
        path(std::move(line), closed);
    }

private:
    ShapeDef& add(ShapeType type) {
        ShapeDef& shape = shapes_->emplace_back(*material_);
        shape.type = type;
        return shape;
    }

    [[nodiscard]] Vec2 placed(Point pixels) const {
        const Point p = toBody_(pixels);
        if (!ranges::local.contains(p.x) || !ranges::local.contains(p.y)) {
            at_->fail(ErrorCode::outOfRange, "this reaches more than " + toJson(ranges::local.max) +
                                                 " m from its body's origin");
        }
        // Adding zero turns -0 into 0.
        return {static_cast<float>(p.x) + 0.0F, static_cast<float>(p.y) + 0.0F};
    }

    /// Without repeats.
    [[nodiscard]] std::vector<Vec2> placed(std::span<const Point> points) const {
        tallies_->shapes.add(points.size(), *at_);
        std::vector<Vec2> all;
        for (const Point each : points) {
            const Vec2 next = placed(each);
            if (all.empty() || !coincide(all.back(), next)) all.push_back(next);
        }
        return all;
    }

    [[nodiscard]] std::vector<std::vector<Vec2>> piecesOf(std::span<const Vec2> outline) const {
        if (outline.size() > maxSplitVertices) return {};
        tallies_->splitting.add(outline.size() * outline.size(), *at_);
        try {
            return splitOutline(outline);
        } catch (const Error&) {
            return {};
        }
    }

    void capsule(Vec2 a, Vec2 b, double radius) {
        if (radius < smallestSize) return leaveOut();
        ShapeDef& shape = add(coincide(a, b) ? ShapeType::circle : ShapeType::capsule);
        shape.radius = static_cast<float>(radius);
        if (shape.type == ShapeType::circle) {
            shape.center = a;
        } else {
            shape.a = a;
            shape.b = b;
        }
    }

    void path(std::vector<Vec2> vertices, bool closed) {
        if (vertices.size() < 2) return leaveOut();
        if (vertices.size() == 2) {
            ShapeDef& segment = add(ShapeType::segment);
            segment.a = vertices[0];
            segment.b = vertices[1];
            return;
        }
        ShapeDef& chain = add(ShapeType::chain);
        chain.vertices = std::move(vertices);
        chain.loop = closed;
        chain.twoSided = true;
    }

    void leaveOut() const { at_->warn("a shape under 0.5 mm across is left out"); }

    Frame toBody_;
    const ShapeDef* material_;
    const Element* at_;
    Tallies* tallies_;
    std::vector<ShapeDef>* shapes_;
};

}  // namespace

Point Frame::direction(Point p) const {
    return {p.x * x.x + p.y * y.x, p.x * x.y + p.y * y.y};
}

Point Frame::operator()(Point p) const {
    const Point way = direction(p);
    return {origin.x + way.x, origin.y + way.y};
}

Frame Frame::operator*(const Frame& inner) const {
    return {(*this)(inner.origin), direction(inner.x), direction(inner.y)};
}

Frame turnedFrame(Point origin, double degrees) {
    Point x = turned({1, 0}, degrees * (std::numbers::pi / 180));
    if (std::fmod(degrees, 90) == 0) x = {std::round(x.x), std::round(x.y)};
    return {origin, x, {-x.y, x.x}};
}

Frame metresFrame(double pixelsPerMetre) {
    return {{}, {1 / pixelsPerMetre, 0}, {0, -1 / pixelsPerMetre}};
}

void appendShapes(const Figure& figure, const Frame& toBody, const ShapeDef& material,
                  const Element& at, Tallies& tallies, std::vector<ShapeDef>& shapes) {
    ShapeMaker maker(toBody, material, at, tallies, shapes);
    const Point size = figure.size;
    const double radius = std::min(size.x, size.y) / 2;
    switch (figure.type) {
        case Figure::Type::rectangle:
            return maker.rectangle(size);
        case Figure::Type::ellipse:
            return maker.rounded(size, {size.x / 2, size.y / 2});
        case Figure::Type::capsule:
            return maker.rounded(size, {radius, radius});
        case Figure::Type::polygon:
            return maker.polygon(*figure.points);
        case Figure::Type::polyline:
            return maker.polyline(*figure.points);
        case Figure::Type::point:
        case Figure::Type::text:
            return tallies.shapes.add(1, at);
    }
}

Bounds boundsOf(const ShapeDef& shape) {
    std::vector<Vec2> points = shape.vertices;
    if (shape.type == ShapeType::capsule || shape.type == ShapeType::segment) {
        points = {shape.a, shape.b};
    } else if (points.empty()) {
        points = {shape.center};
    }
    const auto [left, right] = std::ranges::minmax(points, {}, &Vec2::x);
    const auto [bottom, top] = std::ranges::minmax(points, {}, &Vec2::y);
    const Point margin{double{shape.radius} + shape.halfExtents.x,
                       double{shape.radius} + shape.halfExtents.y};
    return {{left.x - margin.x, bottom.y - margin.y}, {right.x + margin.x, top.y + margin.y}};
}

}  // namespace pawl::tiled
