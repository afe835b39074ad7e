#include "tiled/map.hpp"

#include <algorithm>
#include <set>

#include "importing/names.hpp"
#include "tiled/building.hpp"
#include "tiled/library.hpp"

namespace pawl::tiled {
namespace {

constexpr auto scaleNames = nameList("pixels_per_metre", "pixels_per_meter");

bool marksSolid(const Properties& properties) {
    return readProperty<bool>(properties, "collides") == true;
}

bool saysWhatIsSolid(const Tileset& tileset) {
    return marksSolid(tileset.properties) ||
           std::ranges::any_of(tileset.tiles, [](const auto& each) {
               return !each.second.objects.empty() || marksSolid(each.second.properties);
           });
}

/// An object or, with none, a tile layer.
struct Source {
    const Layer* layer = nullptr;
    const Object* object = nullptr;

    [[nodiscard]] const Element& at() const { return object != nullptr ? object->at : layer->at; }
};

template <class Definition>
void giveUniqueNames(std::vector<Definition>& definitions, std::span<const Source> sources) {
    std::vector<std::string*> names;
    names.reserve(definitions.size());
    for (Definition& definition : definitions) {
        const Object* object = sources[names.size()].object;
        if (definition.name.empty() && object != nullptr && object->id != 0) {
            definition.name = "object" + toJson(object->id);
        }
        names.push_back(&definition.name);
    }
    makeNamesUnique(names, Definition::op.substr(Definition::op.find('_') + 1));
}

class MapReader {
public:
    MapReader(const Document& document, const Options& options)
        : map_{.at = {document, document.root(), "", warnings_}},
          library_(options.readFile, warnings_, site_.tallies),
          scene_{.source = document.source},
          pixelsPerMetre_(options.pixelsPerMetre) {}

    Scene read() {
        const Element& at = map_.at;
        requireOrthogonalMap();
        readGrid();
        at.forEach("tilesets", "tileset",
                   [&](const Element& entry) { library_.addTileset(entry, site_.tilesets); });
        readMapProperties();
        readLayers({.at = at, .collides = map_.collides});
        settleWhichTilesCollide();
        listSources();
        build();
        scene_.warnings = warnings_.lines(scene_.source);
        return std::move(scene_);
    }

private:
    void requireOrthogonalMap() const {
        const Element& at = map_.at;
        if (const std::string_view type = at.text("type"); !type.empty() && type != "map") {
            at.fail(ErrorCode::invalid,
                    "this is a " + quote(type) + ", and a Tiled map (.tmx or .tmj) is needed");
        }
        const std::string_view orientation = at.text("orientation");
        if (!orientation.empty() && orientation != "orthogonal") {
            at.fail(ErrorCode::invalid, "the map's orientation is " + quote(orientation) +
                                            ", and only orthogonal maps can be read");
        }
        at.require("layers");
    }

    void readGrid() {
        const Element& at = map_.at;
        constexpr Range positive{1, 1e6};
        site_.isInfinite = at.flag("infinite");
        const Range sides = site_.isInfinite ? Range{0, positive.max} : positive;
        site_.size = {at.whole("width", sides), at.whole("height", sides)};
        site_.cellSize = {static_cast<double>(at.whole("tilewidth", positive)),
                          static_cast<double>(at.whole("tileheight", positive))};
    }

    /// What is not the importer's or the world's stays in `map_`, for a body to hold.
    void readMapProperties() {
        const Properties all = readProperties(map_.at);
        for (const std::string_view name : scaleNames) {
            if (!pixelsPerMetre_)
                pixelsPerMetre_ = readProperty<double>(all, name, pixelsPerMetreRange);
        }
        site_.pixelsPerMetre = pixelsPerMetre_.value_or(site_.cellSize.x);
        map_.collides = readProperty<bool>(all, "collides");
        map_.className = map_.at.text("class");
        for (const auto& property : all) {
            const auto isIt = [&](std::string_view name) {
                return isSameName(property->name, name);
            };
            if (!isIt("collides") && std::ranges::none_of(scaleNames, isIt) &&
                !setField(scene_.settings, *property)) {
                map_.properties.push_back(property);
            }
        }
    }

    /// The parsers bound the depth.
    void readLayers(const Layer& group) {
        // A place names only the layer, and not its groups.
        map_.at.inner(group.at.node()).forEach("layers", "layer", [&](const Element& at) {
            Layer layer = within(group, at);
            const std::string_view type = at.text("type");
            if (type == "group") {
                readLayers(layer);
            } else if (type == "objectgroup") {
                at.forEach("objects", "object", [&](const Element& each) {
                    layer.objects.push_back(library_.readObject(each, &site_.tilesets));
                });
                layers_.push_back(std::move(layer));
            } else if (type == "tilelayer") {
                layer.hasTiles = true;
                if (layer.collides != false) layers_.push_back(std::move(layer));
            } else if (type == "imagelayer") {
                at.warn("image layers are left out");
            } else {
                at.require("type");
                at.warn("a layer of the unknown type " + quote(type) + " is left out");
            }
        });
    }

    Layer within(const Layer& group, const Element& at) {
        const Properties own = readProperties(at);
        const Point offset = at.point("offsetx", "offsety");
        Layer layer{.at = at,
                    .offset = {group.offset.x + offset.x, group.offset.y + offset.y},
                    .className = at.text("class").empty() ? group.className : at.text("class"),
                    .properties = joined(group.properties, own),
                    .collides = readProperty<bool>(own, "collides")};
        site_.tallies.objects.add(1, at);
        site_.tallies.properties.add(layer.properties.size(), at);
        const bool scrolls =
            at.number("parallaxx", {}, 1) != 1 || at.number("parallaxy", {}, 1) != 1;
        if (!layer.collides && scrolls && at.text("type") != "imagelayer") {
            at.warn("a layer with parallax does not collide, unless its \"collides\" is true");
            layer.collides = false;
        }
        if (!layer.collides) layer.collides = group.collides;
        return layer;
    }

    void settleWhichTilesCollide() {
        std::set<const Tileset*> tilesets;
        for (const auto& [first, tileset] : site_.tilesets) tilesets.insert(tileset);
        const auto isMarked = [](const Layer& layer) {
            return layer.hasTiles && layer.collides == true;
        };
        site_.allTilesCollide = std::ranges::none_of(layers_, isMarked) &&
                                std::ranges::none_of(tilesets, [](const Tileset* each) {
                                    return saysWhatIsSolid(*each);
                                });
    }

    /// Every id is known before anything is built, as a property may refer to a later object.
    void listSources() {
        for (const Layer& layer : layers_) {
            if (layer.hasTiles) bodySources_.push_back({&layer});
            for (const Object& object : layer.objects) {
                if (object.figure.type == Figure::Type::text) {
                    object.at.warn("text objects are left out");
                } else {
                    (isJoint(object) ? jointSources_ : bodySources_).push_back({&layer, &object});
                }
            }
        }
        if (!map_.properties.empty() || !map_.className.empty()) bodySources_.push_back({&map_});
        std::uint32_t counter = 0;
        for (const std::vector<Source>* sources : {&bodySources_, &jointSources_}) {
            for (const Source& source : *sources) {
                const Id id{hostPlayer, ++counter};
                scene_.setupLines.push_back(source.at().node().line);
                if (source.object == nullptr || source.object->id == 0) continue;
                if (!site_.ids.emplace(source.object->id, id).second) {
                    source.at().warn(
                        "another object has this id, and references to it mean the first");
                }
            }
        }
    }

    BodyDef bodyOf(const Source& source) {
        if (source.object != nullptr) return buildBody(*source.object, *source.layer, site_);
        if (source.layer->hasTiles) return buildTileLayer(*source.layer, site_);
        BodyDef body{.name = "map",
                     .settings = {.type = BodyType::fixed},
                     .tag = fittedText(map_.at, map_.className)};
        for (const auto& property : map_.properties)
            keepAsData(*property, site_.ids, body.tag, body.data);
        return body;
    }

    void build() {
        std::vector<BodyDef> bodies;
        bodies.reserve(bodySources_.size());
        for (const Source& source : bodySources_) bodies.push_back(bodyOf(source));
        giveUniqueNames(bodies, bodySources_);
        std::vector<JointDef> joints;
        joints.reserve(jointSources_.size());
        for (const Source& source : jointSources_) {
            joints.push_back(buildJoint(*source.object, *source.layer, bodies, site_));
        }
        giveUniqueNames(joints, jointSources_);
        scene_.setup.reserve(bodies.size() + joints.size());
        std::ranges::move(bodies, std::back_inserter(scene_.setup));
        std::ranges::move(joints, std::back_inserter(scene_.setup));
    }

    Warnings warnings_;
    Site site_;
    Layer map_;
    Library library_;
    Scene scene_;
    Optional<double> pixelsPerMetre_;
    std::vector<Layer> layers_;
    std::vector<Source> bodySources_;
    std::vector<Source> jointSources_;
};

}  // namespace

Scene readMap(const Document& document, const Options& options) {
    return MapReader(document, options).read();
}

}  // namespace pawl::tiled
