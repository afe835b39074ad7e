#include <algorithm>
#include <cmath>

#include "pawl/outline.hpp"
#include "rube/entities.hpp"

namespace pawl::protocol::rube {
namespace {

/// A little over the engine's shortest edge and smallest radius.
constexpr double smallest = 0.00051;

constexpr std::string_view ghostWarning =
    "ghost vertices are left out, except those that close a loop";
constexpr std::string_view tinyWarning = "a fixture under 0.5 mm across is left out";

double squaredDistance(Vec2 a, Vec2 b) {
    const Point apart{double{a.x} - b.x, double{a.y} - b.y};
    return apart.x * apart.x + apart.y * apart.y;
}

bool coincide(Vec2 a, Vec2 b) {
    return squaredDistance(a, b) < smallest * smallest;
}

double areaOf(std::span<const Vec2> outline) {
    const auto at = [&](std::size_t i) {
        return Point{double{outline[i].x} - outline[0].x, double{outline[i].y} - outline[0].y};
    };
    double doubled = 0;
    for (std::size_t i = 2; i < outline.size(); ++i) {
        doubled += at(i - 1).x * at(i).y - at(i - 1).y * at(i).x;
    }
    return std::abs(doubled) / 2;
}

/// Loaders differ in whether they write a filter's bits with a sign.
std::uint32_t readBits(Item& fixture, std::string_view key, std::uint32_t absent) {
    return static_cast<std::uint32_t>(fixture.whole(key, INT32_MIN, UINT32_MAX, absent));
}

ShapeDef readMaterial(Item& fixture) {
    ShapeDef shape;
    shape.density = fixture.clamped("density", ranges::density);
    shape.friction = fixture.clamped("friction", ranges::coefficient);
    shape.restitution = fixture.clamped("restitution", ranges::restitution);
    shape.sensor = fixture.flag("sensor");
    shape.category = readBits(fixture, "filter-categoryBits", shape.category);
    shape.mask = readBits(fixture, "filter-maskBits", shape.mask);
    shape.group =
        static_cast<std::int32_t>(fixture.whole("filter-groupIndex", INT32_MIN, INT32_MAX));
    return shape;
}

/// Adds the shapes of one fixture, which share its material.
class ShapeMaker {
public:
    ShapeMaker(ShapeDef material, std::vector<ShapeDef>& shapes)
        : material_(std::move(material)), shapes_(&shapes) {}

    void circle(Item& item) {
        const float radius = item.number("radius", ranges::size);
        const Vec2 center = item.vector("center", ranges::local);
        if (radius < smallest) {
            return item.warn(tinyWarning);
        }
        ShapeDef& shape = add(ShapeType::circle);
        shape.radius = radius;
        shape.center = center;
    }

    /// As in Box2D, it is the convex hull of its vertices.
    void polygon(Item& item) {
        const std::vector<Vec2> vertices = item.points("vertices");
        if (vertices.size() > maxPolygonVertices) {
            item.fail(ErrorCode::limit, "a polygon has at most " +
                                            std::to_string(maxPolygonVertices) + " vertices, not " +
                                            std::to_string(vertices.size()));
        }
        const std::vector<std::vector<Vec2>> pieces = piecesOf(item, vertices);
        for (const std::vector<Vec2>& piece : pieces) {
            addPolygon(piece);
        }
        if (pieces.empty()) {
            flatPolygon(item, vertices);
        }
    }

    void edge(Item& item) {
        path(item, {item.vector("vertex1", ranges::local), item.vector("vertex2", ranges::local)},
             false);
        item.ignore({"vertex0", "vertex3", "hasVertex3"});
        if (item.flag("hasVertex0") || item.flag("hasVertex3")) {
            item.warn(ghostWarning);
        }
    }

    /// The editor writes a loop as a chain that ends where it starts.
    void chain(Item& item) {
        const std::vector<Vec2> vertices = item.points("vertices");
        const bool closed = vertices.size() > 3 && coincide(vertices.front(), vertices.back());
        path(item, vertices, closed);
        item.ignore({"prevVertex", "nextVertex", "hasPrevVertex", "hasNextVertex"});
        if (!closed && (item.flag("hasPrevVertex") || item.flag("hasNextVertex"))) {
            item.warn(ghostWarning);
        }
    }

    void loop(Item& item) { path(item, item.points("vertices"), true); }

private:
    /// Splitting a polygon takes time quadratic in its vertices. Box2D itself takes 8.
    static constexpr std::size_t maxPolygonVertices = 256;

    ShapeDef& add(ShapeType type) {
        ShapeDef& shape = shapes_->emplace_back(material_);
        shape.type = type;
        return shape;
    }

    /// None if the vertices enclose no area.
    static std::vector<std::vector<Vec2>> piecesOf(const Item& item,
                                                   std::span<const Vec2> vertices) {
        try {
            const std::vector<Vec2> hull = convexHull(vertices);
            if (areaOf(vertices) < 0.99 * areaOf(hull)) {
                item.warn("a polygon that is not convex becomes its convex hull, as in Box2D");
            }
            return hull.size() > limits::polygonVertices ? splitOutline(hull)
                                                         : std::vector<std::vector<Vec2>>{hull};
        } catch (const Error&) {
            return {};
        }
    }

    void addPolygon(const std::vector<Vec2>& corners) {
        const Vec2 half{-corners[0].x, -corners[0].y};
        const std::vector<Vec2> box{corners[0], {half.x, -half.y}, half, {-half.x, half.y}};
        if (corners == box && half.x > 0 && half.y > 0) {
            add(ShapeType::box).halfExtents = half;
        } else {
            add(ShapeType::polygon).vertices = corners;
        }
    }

    /// Box2D gives a polygon a skin, so a flat one still collides, as a line does.
    void flatPolygon(const Item& item, std::span<const Vec2> vertices) {
        if (vertices.empty()) {
            return item.warn(tinyWarning);
        }
        const auto farthestFrom = [&](Vec2 from) {
            return *std::max_element(vertices.begin(), vertices.end(), [from](Vec2 a, Vec2 b) {
                return squaredDistance(from, a) < squaredDistance(from, b);
            });
        };
        const Vec2 end = farthestFrom(vertices.front());
        path(item, {farthestFrom(end), end}, false);
    }

    void path(const Item& item, std::vector<Vec2> vertices, bool closed) {
        vertices.erase(std::unique(vertices.begin(), vertices.end(), coincide), vertices.end());
        while (closed && vertices.size() > 1 && coincide(vertices.front(), vertices.back())) {
            vertices.pop_back();
        }
        if (vertices.size() < 2) {
            item.warn(tinyWarning);
        } else if (vertices.size() == 2) {
            ShapeDef& segment = add(ShapeType::segment);
            segment.a = vertices[0];
            segment.b = vertices[1];
        } else {
            ShapeDef& shape = add(ShapeType::chain);
            shape.vertices = std::move(vertices);
            shape.loop = closed;
            shape.twoSided = true;
        }
    }

    ShapeDef material_;
    std::vector<ShapeDef>* shapes_;
};

/// The editor calls each new one "fixture" and a number.
bool wasNamedByItsAuthor(std::string_view name) {
    constexpr std::string_view stock = "fixture";
    name.remove_prefix(name.starts_with(stock) ? stock.size() : 0);
    return name.find_first_not_of("0123456789") != std::string_view::npos;
}

}  // namespace

void appendShapes(Item& fixture, std::vector<ShapeDef>& shapes) {
    using Read = void (ShapeMaker::*)(Item&);
    constexpr std::array<std::pair<std::string_view, Read>, 5> kinds{{
        {"circle", &ShapeMaker::circle},
        {"edge", &ShapeMaker::edge},
        {"loop", &ShapeMaker::loop},
        {"chain", &ShapeMaker::chain},
        {"polygon", &ShapeMaker::polygon},
    }};
    if (wasNamedByItsAuthor(fixture.text("name"))) {
        fixture.warn("the names of fixtures are left out; Pawl numbers a body's shapes");
    }
    ShapeMaker maker(readMaterial(fixture), shapes);
    bool found = false;
    for (const auto& [key, read] : kinds) {
        if (fixture.has(key)) {
            Item shape = fixture.child(key);
            (maker.*read)(shape);
            shape.finish();
            found = true;
        }
    }
    if (!found) {
        fixture.warn("a fixture with no circle, polygon, chain or edge is left out");
    }
}

}  // namespace pawl::protocol::rube
