#include <charconv>

#include "tiled/library.hpp"

namespace pawl::tiled {
namespace {

constexpr Range tileIdRange{0, gidNumberBits};
constexpr Range imageRange{0, pixelRange.max};

Point readAlignment(const Element& tileset) {
    const std::string_view name = tileset.text("objectalignment");
    constexpr auto names = nameList("topleft", "top", "topright", "left", "center", "right",
                                    "bottomleft", "bottom", "bottomright");
    for (std::size_t row = 0; row < 3; ++row) {
        for (std::size_t column = 0; column < 3; ++column) {
            if (names.at(3 * row + column) == name) {
                return {static_cast<double>(column) / 2, static_cast<double>(row) / 2};
            }
        }
    }
    if (!name.empty() && name != "unspecified") {
        tileset.fail(ErrorCode::invalid, "unknown objectalignment " + quote(name));
    }
    return {0, 1};
}

/// Before Tiled 1.2, JSON had tiles and their properties in objects, with their ids as keys.
void forEachById(const Element& tileset, std::string_view key,
                 const std::function<void(std::uint32_t, const Element&)>& visit) {
    const Optional<Element> all = tileset.child(key);
    if (!all) return;
    for (const Node& member : all->node()) {
        const std::string_view digits = tileset.document().key(member);
        std::uint32_t id = 0;
        const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), id);
        if (error != std::errc{} || end != digits.data() + digits.size() || id > gidNumberBits) {
            tileset.failOn(member.line, ErrorCode::invalid, quote(digits) + " is no tile's id");
        }
        visit(id, all->inner(member, "tile " + toJson(id)));
    }
}

}  // namespace

void Library::addTileset(const Element& entry, Tilesets& into) {
    const auto first = static_cast<Gid>(entry.whole("firstgid", {1, gidNumberBits}));
    const Tileset& tileset =
        tilesetOf(entry.has("source") ? files_.open(entry, "source", "tileset") : entry);
    // An empty tileset has the same first gid as the next, which then wins.
    into.insert_or_assign(first, &tileset);
}

const Tileset& Library::tilesetOf(const Element& at) {
    if (const auto known = tilesets_.find(&at.node()); known != tilesets_.end())
        return known->second;
    at.require("tilewidth");
    at.require("tileheight");
    Tileset tileset{
        .at = at,
        .tileSize = {at.number("tilewidth", imageRange), at.number("tileheight", imageRange)},
        .alignment = readAlignment(at),
        .fitsGrid = at.text("tilerendersize") == "grid",
        .keepsAspect = at.text("fillmode") == "preserve-aspect-fit",
        .count = static_cast<std::uint32_t>(at.whole("tilecount", tileIdRange)),
        .properties = readProperties(at)};
    if (const Optional<Element> offset = at.child("tileoffset")) {
        tileset.offset = offset->point("x", "y");
    }
    const auto add = [&](std::uint32_t id, const Element& tile) {
        tileset.isCollection = tileset.isCollection || (tile.has("image") && !at.has("image"));
        if (!tileset.tiles.emplace(id, readTile(tile)).second) {
            tile.fail(ErrorCode::invalid, "another tile has this id");
        }
    };
    if (const Node* tiles = at.find("tiles");
        tiles != nullptr && tiles->type == Node::Type::object) {
        forEachById(at, "tiles", add);
    } else {
        at.forEach("tiles", "tile", [&](const Element& tile) {
            tile.require("id");
            add(static_cast<std::uint32_t>(tile.whole("id", tileIdRange)), tile);
        });
    }
    forEachById(at, "tileproperties", [&](std::uint32_t id, const Element& members) {
        tileset.tiles[id].properties = readMembers(members);
    });
    return tilesets_.emplace(&at.node(), std::move(tileset)).first->second;
}

Tile Library::readTile(const Element& at) {
    Tile tile{.className = at.className(), .properties = readProperties(at)};
    const Point size{at.number("width", imageRange, at.number("imagewidth", imageRange)),
                     at.number("height", imageRange, at.number("imageheight", imageRange))};
    if (size.x > 0 && size.y > 0) tile.size = size;
    if (const Optional<Element> group = at.child("objectgroup")) {
        group->forEach("objects", "object", [&](const Element& each) {
            Object object = readObject(each, nullptr);
            if (object.figure.type == Figure::Type::point ||
                object.figure.type == Figure::Type::text) {
                each.warn("points and texts among a tile's collision shapes are left out");
            } else {
                tile.objects.push_back(std::move(object));
            }
        });
    }
    return tile;
}

TileRef findTile(const Tilesets& tilesets, Gid gid) {
    const Gid number = gid & gidNumberBits;
    const auto after = tilesets.upper_bound(number);
    if (after == tilesets.begin()) return {};
    const auto [first, tileset] = *std::prev(after);
    const std::uint32_t id = number - first;
    const bool isBlank = !tileset->isCollection && (tileset->count == 0 || id < tileset->count);
    if (!isBlank && !tileset->tiles.contains(id)) return {};
    return {tileset, id, gid & (flippedInX | flippedInY | flippedDiagonally)};
}

}  // namespace pawl::tiled
