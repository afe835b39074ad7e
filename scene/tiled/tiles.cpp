// Whether a tile collides, and where its shapes are once it is scaled, flipped and offset.
#include <algorithm>

#include "tiled/building.hpp"

namespace pawl::tiled {
namespace {

/// From a tile's image to the box that it is drawn in, as Tiled draws it.
Frame imageFrame(const TileRef& tile, Point box) {
    const Point image = imageSize(tile);
    Point scale{box.x / image.x, box.y / image.y};
    if (tile.tileset->keepsAspect) scale.x = scale.y = std::min(scale.x, scale.y);
    Frame frame{{box.x / 2, box.y / 2}, {scale.x, 0}, {0, scale.y}};
    if ((tile.flips & flippedDiagonally) != 0) {
        // The sides swap, and the lower left corner stays.
        frame = {{box.y / 2, box.y - box.x / 2}, {0, scale.x}, {scale.y, 0}};
    }
    const Frame mirror{{},
                       {(tile.flips & flippedInX) != 0 ? -1.0 : 1.0, 0},
                       {0, (tile.flips & flippedInY) != 0 ? -1.0 : 1.0}};
    const Point offset = tile.tileset->offset;
    frame = {{frame.origin.x + offset.x * scale.x, frame.origin.y + offset.y * scale.y},
             mirror.direction(frame.x),
             mirror.direction(frame.y)};
    return frame * Frame{{-image.x / 2, -image.y / 2}};
}

/// Whoever gives a tile a friction or makes it dynamic means it to have a shape.
bool setsPhysics(const Properties& properties) {
    return std::ranges::any_of(properties, [](const auto& property) {
        Traits scratch;
        const bool isSet =
            setField(scratch.material, *property) || setField(scratch.body, *property);
        const auto* flag = std::get_if<bool>(&property->value);
        return isSet && (flag == nullptr || *flag);
    });
}

/// Nothing if no property says.
Optional<bool> tileCollides(const TileUse& use, const Properties& ofTile) {
    if (const Optional<bool> own = readProperty<bool>(use.own, "collides")) return own;
    if (use.layerCollides == false) return false;
    if (const Optional<bool> said = readProperty<bool>(ofTile, "collides")) return said;
    return use.layerCollides;
}

}  // namespace

Point imageSize(const TileRef& tile) {
    const Point size = tile.tileset->tile(tile.id).size.value_or(tile.tileset->tileSize);
    if (size.x < 1 || size.y < 1) {
        tile.tileset->at.fail(ErrorCode::invalid, "its tile " + toJson(tile.id) + " has no size");
    }
    return size;
}

Properties propertiesOf(const TileRef& tile) {
    return joined(tile.tileset->properties, tile.tileset->tile(tile.id).properties);
}

std::vector<ShapeDef> shapesOfTile(const TileUse& use, const Element& at, Site& site) {
    const Properties ofTile = propertiesOf(use.tile);
    const Optional<bool> collides = tileCollides(use, ofTile);
    std::vector<ShapeDef> shapes;
    if (collides == false) return shapes;
    const Frame toBody = use.toBody * imageFrame(use.tile, use.size);
    const std::vector<Object>& objects = use.tile.tileset->tile(use.tile.id).objects;
    for (const Object& object : objects) {
        site.tallies.properties.add(object.properties.size(), at);
        ShapeDef material = use.material;
        for (const auto& property : object.properties) {
            if (!setField(material, *property)) {
                object.at.warn(
                    "a collision shape's properties are left out, unless they are a shape's "
                    "fields");
            }
        }
        appendShapes(object.figure, toBody * turnedFrame(object.position, object.rotation),
                     material, object.at, site.tallies, shapes);
    }
    if (!objects.empty()) return shapes;
    if (collides == true || site.allTilesCollide || setsPhysics(ofTile) || setsPhysics(use.own)) {
        appendShapes({.size = imageSize(use.tile)}, toBody, use.material, at, site.tallies, shapes);
    } else {
        at.warn(
            "tiles with no collision shape are scenery, as others here are solid; "
            "set \"collides\" on them or their layer to choose");
    }
    return shapes;
}

}  // namespace pawl::tiled
