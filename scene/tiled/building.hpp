// Makes bodies and joints of a map's parts.
#pragma once

#include "tiled/fields.hpp"
#include "tiled/parts.hpp"

namespace pawl::tiled {

/// What all that is built from one map shares.
struct Site {
    Tilesets tilesets{};
    /// In pixels.
    Point cellSize{};
    /// In cells.
    Vector2<std::int64_t> size{};
    bool isInfinite = false;
    double pixelsPerMetre = 1;
    /// Nothing in the map says which tiles collide, so all do.
    bool allTilesCollide = true;
    EntityIds ids{};
    Tallies tallies{};

    /// The map's lower left corner is the origin.
    [[nodiscard]] Point inWorld(Point pixels) const {
        return {pixels.x / pixelsPerMetre,
                (static_cast<double>(size.y) * cellSize.y - pixels.y) / pixelsPerMetre};
    }
};

/// What a list of properties says.
struct Traits {
    /// Static, unless they say otherwise or make it a character.
    BodyDef body{};
    ShapeDef material{};
};
/// `tag` holds unless a property gives another.
Traits readTraits(const Properties& properties, std::string_view tag, const Element& at,
                  Site& site);

/// Its size in pixels, unflipped.
Point imageSize(const TileRef& tile);
/// Those of its tileset, and then its own.
Properties propertiesOf(const TileRef& tile);

/// One use of a tile, in a layer or as an object.
struct TileUse {
    TileRef tile;
    /// From the top left of the box that it is drawn in, whose size is in pixels.
    Frame toBody;
    Point size;
    ShapeDef material;
    /// What the layer says, and what the object does.
    Optional<bool> layerCollides{};
    Properties own{};
};
std::vector<ShapeDef> shapesOfTile(const TileUse& use, const Element& at, Site& site);

BodyDef buildTileLayer(const Layer& layer, Site& site);
BodyDef buildBody(const Object& object, const Layer& layer, Site& site);

bool isJoint(const Object& object);
/// `bodies` are all of the map's, in the order of their ids and with their final names.
JointDef buildJoint(const Object& object, const Layer& layer, std::span<const BodyDef> bodies,
                    Site& site);

}  // namespace pawl::tiled
