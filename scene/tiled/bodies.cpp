// An object becomes a body.
#include <numbers>

#include "tiled/building.hpp"

namespace pawl::tiled {
namespace {

/// Old files give a tile object no size.
Point sizeOf(const Object& object) {
    const bool takesTiles = object.tile.tileset != nullptr && object.figure.size == Point{};
    return takesTiles ? imageSize(object.tile) : object.figure.size;
}

/// The body's origin, from the object's position and before it is turned.
Point originOf(const Object& object) {
    const Point size = sizeOf(object);
    if (const Tileset* tileset = object.tile.tileset) {
        return {size.x * (0.5 - tileset->alignment.x), size.y * (0.5 - tileset->alignment.y)};
    }
    const Figure::Type type = object.figure.type;
    const bool hasBox = type == Figure::Type::rectangle || type == Figure::Type::ellipse ||
                        type == Figure::Type::capsule;
    return hasBox ? Point{size.x / 2, size.y / 2} : Point{};
}

std::vector<ShapeDef> shapesOf(const Object& object, const Layer& layer, const ShapeDef& material,
                               Site& site) {
    const Frame metres = metresFrame(site.pixelsPerMetre);
    if (object.tile.tileset != nullptr) {
        const Point size = sizeOf(object);
        return shapesOfTile({object.tile, metres * Frame{{-size.x / 2, -size.y / 2}}, size,
                             material, layer.collides, object.properties},
                            object.at, site);
    }
    std::vector<ShapeDef> shapes;
    if (readProperty<bool>(object.properties, "collides").value_or(layer.collides != false)) {
        const Point origin = originOf(object);
        appendShapes(object.figure, metres * Frame{{-origin.x, -origin.y}}, material, object.at,
                     site.tallies, shapes);
    }
    return shapes;
}

}  // namespace

Traits readTraits(const Properties& properties, std::string_view tag, const Element& at,
                  Site& site) {
    site.tallies.properties.add(properties.size(), at);
    Traits traits;
    BodyDef& body = traits.body;
    body.tag = fittedText(at, tag);
    for (const auto& property : properties) {
        if (!isSameName(property->name, "collides") && !setField(traits.material, *property) &&
            !setField(body, *property)) {
            keepAsData(*property, site.ids, body.tag, body.data);
        }
    }
    if (!body.settings.type && !body.settings.character) body.settings.type = BodyType::fixed;
    return traits;
}

BodyDef buildBody(const Object& object, const Layer& layer, Site& site) {
    Properties properties = layer.properties;
    std::string_view tag = layer.className;
    if (const Tileset* tileset = object.tile.tileset) {
        properties = joined(std::move(properties), propertiesOf(object.tile));
        const std::string_view ofTile = tileset->tile(object.tile.id).className;
        if (!ofTile.empty()) tag = ofTile;
    }
    if (!object.className.empty()) tag = object.className;
    auto [body, material] =
        readTraits(joined(std::move(properties), object.properties), tag, object.at, site);

    body.name = fittedText(object.at, object.name);
    const Frame toMap = Frame{layer.offset} * turnedFrame(object.position, object.rotation);
    body.settings.position = site.inWorld(toMap(originOf(object)));
    if (object.rotation != 0) body.settings.angle = -object.rotation * (std::numbers::pi / 180);
    body.shapes = shapesOf(object, layer, material, site);
    return std::move(body);
}

}  // namespace pawl::tiled
