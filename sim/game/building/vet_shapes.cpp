#include "game/building/vet_shapes.hpp"

#include "world/areas.hpp"
#include "world/prices.hpp"

namespace pawl {
namespace {

Point cornerOf(const Piece& piece, std::size_t index) {
    return convert<double>(piece.vertices[index % piece.count]);
}

double longestAcross(const Piece& piece) {
    double longest = 0;
    for (std::size_t i = 0; i < piece.count; ++i) {
        for (std::size_t j = 0; j < i; ++j)
            longest = maxOf(longest, length(cornerOf(piece, i) - cornerOf(piece, j)));
    }
    return longest + 2.0 * piece.radius;
}

/// A line has no thickness, so it goes by its length.
double thinnestAcross(const Piece& piece) {
    if (piece.count < 3) return piece.radius > 0 ? 2.0 * piece.radius : longestAcross(piece);
    double thinnest = endless;
    for (std::size_t i = 0; i < piece.count; ++i) {
        const Point edge = cornerOf(piece, i + 1) - cornerOf(piece, i);
        double farthest = 0;
        for (std::size_t j = 0; j < piece.count; ++j)
            farthest = maxOf(farthest, cross(edge, cornerOf(piece, j) - cornerOf(piece, i)));
        thinnest = minOf(thinnest, farthest / length(edge));
    }
    return thinnest + 2.0 * piece.radius;
}

/// Its diagonals are of one length, and halve each other.
bool isRectangle(const Piece& piece) {
    if (piece.kind != GeometryKind::polygon || piece.count != 4) return false;
    const Point a = cornerOf(piece, 0), b = cornerOf(piece, 1);
    const Point c = cornerOf(piece, 2), d = cornerOf(piece, 3);
    const double slack = 1e-4 * length(c - a);
    return std::abs(length(c - a) - length(d - b)) <= slack && length(a + c - b - d) <= slack;
}

/// A box reads back as a polygon, so a blueprint has it as one. Either name allows a rectangle.
void vetShapeType(const Inspector& inspector, ShapeType type, const Piece& piece) {
    const ChoiceSet allowed = inspector.rules().shapeTypes;
    if (type == ShapeType::box && hasChoice(allowed, ShapeType::polygon)) return;
    if (isRectangle(piece) && hasChoice(allowed, ShapeType::box)) return;
    inspector.typeIn(allowed, "shape_types", type);
}

void vetArea(const Inspector& inspector, const ShapeDef& shape) {
    if (const auto& fluid = shape.fluid) {
        inspector.needs(BuildPower::fluid, R"("fluid" is given)");
        inspector.nothingAfter("flow", *fluid);
        inspector.atMost(&BuildBounds::maxDensity, R"(the fluid's "density")", fluid->density);
        inspector.atMost(&BuildBounds::maxSpeed, R"(the size of "flow")",
                         length(convert<double>(fluid->flow)));
    }
    if (const auto& area = shape.forceArea) {
        inspector.needs(BuildPower::forceArea, R"("force_area" is given)");
        inspector.nothingAfter("replaces_gravity", *area);
        inspector.atMost(&BuildBounds::maxSpeed, R"(the size of "wind")",
                         length(convert<double>(area->wind.value_or(Vec2{}))));
        if (area->wind)
            inspector.atMost(&BuildBounds::maxDensity, R"("air_density")", area->airDensity);
    }
}

void vetMaterial(const Inspector& inspector, const ShapeDef& shape) {
    if (isArea(shape)) {
        vetArea(inspector, shape);
    } else if (shape.sensor) {
        inspector.needs(BuildPower::sensor, R"("sensor" is true)");
    } else {
        inspector.atLeast(&BuildBounds::minDensity, R"("density")", shape.density);
        inspector.atMost(&BuildBounds::maxDensity, R"("density")", shape.density);
    }
    inspector.atMost(&BuildBounds::maxFriction, R"("friction")", shape.friction);
    inspector.atMost(&BuildBounds::maxFriction, R"("rolling_resistance")", shape.rollingResistance);
    inspector.needsUnless(BuildPower::extraBounce, R"("restitution")",
                          maxOf(shape.restitution, 1.0F), 1);
    inspector.needsUnless(BuildPower::conveyor, R"("surface_speed")", shape.surfaceSpeed, 0);
    inspector.atMost(&BuildBounds::maxSpeed, R"("surface_speed")", shape.surfaceSpeed);
}

void vetFilter(const Inspector& inspector, const ShapeDef& shape) {
    const auto vet = [&](const char* what, std::int64_t value, std::int64_t usual) {
        if (value != usual)
            inspector.needs(BuildPower::filter, what + (" is " + std::to_string(value)));
    };
    const ShapeDef usual;
    vet(R"("category")", shape.category, usual.category);
    vet(R"("mask")", shape.mask, usual.mask);
    vet(R"("group")", shape.group, usual.group);
}

/// From the origin of its body to its farthest point.
double reachOf(const Piece& piece) {
    double farthest = 0;
    for (std::size_t i = 0; i < piece.count; ++i)
        farthest = maxOf(farthest, length(cornerOf(piece, i)));
    return farthest + piece.radius;
}

}  // namespace

void vetShape(const Inspector& inspector, const ShapeDef& shape, std::vector<WeighedPiece>& into) {
    inspector.world().meter.edits += price::vettedShape * countShapes({&shape, 1});
    inspector.nothingAfter("one_way", shape);
    if (shape.oneWay) inspector.needs(BuildPower::oneWay, R"("one_way" is true)");
    vetMaterial(inspector, shape);
    vetFilter(inspector, shape);

    std::vector<Piece> pieces;
    try {
        appendPieces(shape, pieces);
    } catch (const Error& flaw) {
        inspector.refuse(flaw.code(), flaw.what());
    }
    vetShapeType(inspector, shape.type, pieces.front());
    for (const Piece& piece : pieces) {
        inspector.atLeast(&BuildBounds::minShapeSize, "its least size", thinnestAcross(piece));
        inspector.atMost(&BuildBounds::maxShapeSize, "its greatest size", longestAcross(piece));
        inspector.atMost(&BuildBounds::maxBodyRadius, "its reach from the body's origin",
                         reachOf(piece));
        into.push_back({piece, shape.density, !shape.sensor && !isArea(shape)});
    }
}

void vetShapes(const Inspector& inspector, std::span<const ShapeDef> shapes,
               std::vector<WeighedPiece>& into) {
    for (std::size_t index = 0; index < shapes.size(); ++index)
        vetShape(inspector.within("shape " + std::to_string(index)), shapes[index], into);
}

}  // namespace pawl
