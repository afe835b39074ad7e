// A tile layer becomes one body with a tile map.
#include <algorithm>
#include <unordered_map>

#include "tiled/building.hpp"
#include "tiled/library.hpp"

namespace pawl::tiled {
namespace {

constexpr Range cellRange{-1e9, 1e9};
constexpr Range sideRange{1, limits::tileMapSide};

/// In cells, with y down.
struct Area {
    std::int64_t x = 0;
    std::int64_t y = 0;
    std::int64_t width = 0;
    std::int64_t height = 0;
};

Area readChunkArea(const Element& chunk) {
    return {chunk.whole("x", cellRange), chunk.whole("y", cellRange),
            chunk.whole("width", sideRange), chunk.whole("height", sideRange)};
}

Area around(const Area& a, const Area& b) {
    const std::int64_t x = std::min(a.x, b.x);
    const std::int64_t y = std::min(a.y, b.y);
    return {x, y, std::max(a.x + a.width, b.x + b.width) - x,
            std::max(a.y + a.height, b.y + b.height) - y};
}

class TileLayerBuilder {
public:
    TileLayerBuilder(const Layer& layer, Site& site) : layer_(&layer), site_(&site) {}

    BodyDef build() {
        const Element& at = layer_->at;
        body_ = readTraits(layer_->properties, layer_->className, at, *site_).body;
        body_.name = fittedText(at, at.text("name"));
        measure();
        addKindsWithAClass();
        if (at.has("chunks")) {
            at.forEach("chunks", "chunk",
                       [&](const Element& chunk) { fill(chunk, readChunkArea(chunk)); });
        } else if (!isEmptyAndInfinite()) {
            fill(at, area_);
        }
        body_.tileMap = std::move(map_);
        return std::move(body_);
    }

private:
    [[nodiscard]] bool isEmptyAndInfinite() const {
        const Node* data = layer_->at.find("data");
        return site_->isInfinite && (data == nullptr || (data->type == Node::Type::text &&
                                                         trimmed(layer_->at.text("data")).empty()));
    }

    void measure() {
        const Element& at = layer_->at;
        Optional<Area> chunks;
        at.forEach("chunks", "chunk", [&](const Element& chunk) {
            const Area each = readChunkArea(chunk);
            chunks = around(chunks.value_or(each), each);
        });
        area_ = chunks.value_or(Area{0, 0, std::max<std::int64_t>(site_->size.x, 1),
                                     std::max<std::int64_t>(site_->size.y, 1)});
        if (!site_->isInfinite && !chunks && at.has("width")) {
            area_ = {at.whole("x", cellRange), at.whole("y", cellRange),
                     at.whole("width", sideRange), at.whole("height", sideRange)};
        }
        if (std::max(area_.width, area_.height) > limits::tileMapSide ||
            std::cmp_greater(area_.width * area_.height, limits::tilesPerMap.value)) {
            at.fail(ErrorCode::limit, "this spans " + toJson(area_.width) + " by " +
                                          toJson(area_.height) + " tiles, and the limit is " +
                                          toJson(limits::tilesPerMap.value) + ", with " +
                                          toJson(limits::tileMapSide) + " to a side");
        }
        site_->tallies.tiles.add(area_.width * area_.height, at);
        const Point cell = site_->cellSize;
        const Point metres{cell.x / site_->pixelsPerMetre, cell.y / site_->pixelsPerMetre};
        if (!ranges::tileSize.contains(metres.x) || !ranges::tileSize.contains(metres.y)) {
            at.fail(ErrorCode::outOfRange,
                    "at " + toJson(site_->pixelsPerMetre) + " pixels to the metre a tile is " +
                        toJson(metres.x) + " by " + toJson(metres.y) + " m, but must be " +
                        describeRange(ranges::tileSize));
        }
        map_.tileSize = Vec2{static_cast<float>(metres.x), static_cast<float>(metres.y)};
        map_.width = static_cast<std::uint32_t>(area_.width);
        map_.height = static_cast<std::uint32_t>(area_.height);
        map_.tiles.resize(std::size_t{map_.width} * map_.height);
        body_.settings.position = site_->inWorld(
            {layer_->offset.x + static_cast<double>(area_.x) * cell.x,
             layer_->offset.y + static_cast<double>(area_.y + area_.height) * cell.y});
    }

    /// Used or not, and first, so that rules can place them by numbers that painting leaves alone.
    void addKindsWithAClass() {
        for (const auto& [first, tileset] : site_->tilesets) {
            site_->tallies.tilesetTiles.add(1 + tileset->tiles.size(), layer_->at);
            for (const auto& [id, tile] : tileset->tiles) {
                const bool isReachable = findTile(site_->tilesets, first + id).tileset == tileset;
                if (!tile.className.empty() && isReachable) kindOf(first + id, layer_->at, {});
            }
        }
    }

    void fill(const Element& holder, const Area& part) {
        // Chunks may overlap, so the layer's size does not bound their sum.
        if (&holder != &layer_->at) site_->tallies.chunkTiles.add(part.width * part.height, holder);
        const std::vector<Gid> gids = readGids(layer_->at, holder, part.width * part.height);
        Gid lastGid = 0;
        std::uint16_t kind = 0;
        for (std::int64_t y = 0; y < part.height; ++y) {
            const std::int64_t row = area_.y + area_.height - 1 - (part.y + y);
            for (std::int64_t x = 0; x < part.width; ++x) {
                const Gid gid = gids[y * part.width + x];
                if (gid != lastGid) kind = kindOf(gid, holder, {part.x + x, part.y + y});
                lastGid = gid;
                const std::int64_t column = part.x + x - area_.x;
                map_.tiles[row * area_.width + column] = kind;
                if (isOversized_[kind] != 0) addAsShapes(gid, column, row);
            }
        }
    }

    std::uint16_t kindOf(Gid gid, const Element& holder, Vector2<std::int64_t> cell) {
        if ((gid & gidNumberBits) == 0) return 0;
        gid &= ~turnedOnHexagons;
        if (const auto known = kinds_.find(gid); known != kinds_.end()) return known->second;
        const TileRef tile = findTile(site_->tilesets, gid);
        if (tile.tileset == nullptr) {
            holder.fail(ErrorCode::invalid, "no tileset has the tile " +
                                                toJson(gid & gidNumberBits) + ", in column " +
                                                toJson(cell.x) + " of row " + toJson(cell.y));
        }
        if (map_.kinds.size() == limits::tileKinds.value) {
            holder.fail(ErrorCode::limit, "this has more than the limit of " +
                                              toJson(limits::tileKinds.value) + " kinds of tile");
        }
        site_->tallies.kinds.add(1, holder);
        TileKind kind = makeKind(gid, tile);
        isOversized_.push_back(fitsATile(kind.shapes) ? 0 : 1);
        if (isOversized_.back() != 0) kind.shapes.clear();
        map_.kinds.push_back(std::move(kind));
        return kinds_[gid] = static_cast<std::uint16_t>(map_.kinds.size());
    }

    [[nodiscard]] TileKind makeKind(Gid gid, const TileRef& tile) const {
        const Element& at = layer_->at;
        TileKind kind{.shapes = shapesAt(tile, {}),
                      .tag = fittedText(at, tile.tileset->tile(tile.id).className),
                      .data = {{.key = "gid", .integer = gid}}};
        for (const auto& property : propertiesOf(tile)) {
            if (ShapeDef scratch;
                !setField(scratch, *property) && !isSameName(property->name, "collides")) {
                keepAsData(*property, {}, kind.tag, kind.data);
            }
        }
        return kind;
    }

    /// `corner` is the lower left of its cell, in metres.
    [[nodiscard]] std::vector<ShapeDef> shapesAt(const TileRef& tile, Point corner) const {
        const Properties all = joined(layer_->properties, propertiesOf(tile));
        site_->tallies.properties.add(all.size(), layer_->at);
        ShapeDef material;
        for (const auto& property : all) setField(material, *property);
        const Point size = tile.tileset->fitsGrid ? site_->cellSize : imageSize(tile);
        const Frame toBody =
            Frame{corner} * metresFrame(site_->pixelsPerMetre) * Frame{{0, -size.y}};
        return shapesOfTile({tile, toBody, size, material, layer_->collides}, layer_->at, *site_);
    }

    [[nodiscard]] bool fitsATile(std::span<const ShapeDef> shapes) const {
        const Point size{map_.sizeOfTile().x, map_.sizeOfTile().y};
        return countShapes(shapes) <= limits::shapesPerTile.value &&
               std::ranges::all_of(shapes, [size](const ShapeDef& shape) {
                   const auto [lower, upper] = boundsOf(shape);
                   // The slack is for rounding, and is less than the engine's own.
                   const double reach = 1.000002 * std::min(size.x, size.y);
                   return std::max({-lower.x, -lower.y, upper.x - size.x, upper.y - size.y}) <=
                          reach;
               });
    }

    void addAsShapes(Gid gid, std::int64_t column, std::int64_t row) {
        const Element& at = layer_->at;
        at.warn("a tile that reaches more than a cell past its own, or has over " +
                toJson(limits::shapesPerTile.value) +
                " shapes, becomes plain shapes that cannot be dug");
        const Point corner{static_cast<double>(column) * map_.sizeOfTile().x,
                           static_cast<double>(row) * map_.sizeOfTile().y};
        std::ranges::move(shapesAt(findTile(site_->tilesets, gid), corner),
                          std::back_inserter(body_.shapes));
        if (body_.shapes.size() > limits::shapesPerBody.value) {
            at.fail(ErrorCode::limit,
                    "tiles that are too large for their cells make more than the limit of " +
                        toJson(limits::shapesPerBody.value) + " shapes");
        }
    }

    const Layer* layer_;
    Site* site_;
    BodyDef body_;
    TileMapDef map_;
    Area area_;
    std::unordered_map<Gid, std::uint16_t> kinds_;
    /// By kind, from 0.
    std::vector<std::uint8_t> isOversized_{0};
};

}  // namespace

BodyDef buildTileLayer(const Layer& layer, Site& site) {
    return TileLayerBuilder(layer, site).build();
}

}  // namespace pawl::tiled
