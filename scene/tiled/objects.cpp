#include "tiled/library.hpp"

namespace pawl::tiled {
namespace {

/// Leaves the figure as it is if the object does not say.
void readFigureType(const Element& at, Figure& figure) {
    using Type = Figure::Type;
    if (at.flag("ellipse")) figure.type = Type::ellipse;
    if (at.flag("capsule")) figure.type = Type::capsule;
    if (at.flag("point")) figure.type = Type::point;
    if (at.has("text")) figure.type = Type::text;
    for (const std::string_view key : {"polygon", "polyline"}) {
        if (!at.has(key)) continue;
        std::vector<Point> points;
        at.forEach(key, "", [&](const Element& point) {
            if (points.size() == limits::outlineVertices.value) {
                at.fail(ErrorCode::limit,
                        "this has more than the limit of " + toJson(points.size()) + " points");
            }
            point.require("x");
            point.require("y");
            points.push_back(point.point("x", "y"));
        });
        figure.type = key == "polygon" ? Type::polygon : Type::polyline;
        figure.points = std::make_shared<const std::vector<Point>>(std::move(points));
    }
}

}  // namespace

Object Library::readObject(const Element& at, const Tilesets* tilesets) {
    tallies_->objects.add(1, at);
    Object object = at.has("template") ? templateOf(at, tilesets != nullptr) : Object{at};
    overlay(object, at, tilesets);
    tallies_->properties.add(object.properties.size(), at);
    // Before Tiled had points, a rectangle with no size stood for one.
    Figure& figure = object.figure;
    const bool hasOutline =
        figure.type == Figure::Type::polygon || figure.type == Figure::Type::polyline;
    if (figure.size == Point{} && !hasOutline && figure.type != Figure::Type::text) {
        figure.type = Figure::Type::point;
    }
    return object;
}

const Object& Library::templateOf(const Element& instance, bool withTile) {
    const Element file = files_.open(instance, "template", "template");
    const std::pair key{&file.node(), withTile};
    if (const auto known = templates_.find(key); known != templates_.end()) return known->second;
    const Optional<Element> inner = file.child("object");
    if (!inner) file.fail(ErrorCode::invalid, "\"object\" is missing");
    // Not for a collision shape, or a tileset could name itself through its templates.
    Tilesets own;
    if (const Optional<Element> tileset = file.child("tileset"); tileset && withTile) {
        addTileset(*tileset, own);
    }
    Object object{*inner};
    overlay(object, *inner, withTile ? &own : nullptr);
    return templates_.emplace(key, std::move(object)).first->second;
}

void Library::overlay(Object& object, const Element& at, const Tilesets* tilesets) {
    constexpr Range sizes{0, pixelRange.max};
    object.at = at;
    object.id = static_cast<std::uint32_t>(at.whole("id", {0, UINT32_MAX}));
    object.position = at.point("x", "y");
    object.rotation = at.number("rotation", {-1e6, 1e6}, object.rotation);
    if (!at.text("name").empty()) object.name = at.text("name");
    if (!at.className().empty()) object.className = at.className();
    const Point size{at.number("width", sizes), at.number("height", sizes)};
    if (size != Point{}) object.figure.size = size;
    readFigureType(at, object.figure);
    object.properties = joined(std::move(object.properties), readProperties(at));

    const auto gid = static_cast<Gid>(at.whole("gid", gidRange));
    if (tilesets == nullptr || (gid & gidNumberBits) == 0) return;
    object.tile = findTile(*tilesets, gid);
    if (object.tile.tileset == nullptr) {
        at.fail(ErrorCode::invalid, "no tileset has the tile " + toJson(gid & gidNumberBits));
    }
}

}  // namespace pawl::tiled
