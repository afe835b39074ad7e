#include <algorithm>

#include "importing/names.hpp"
#include "pawl/protocol/json_writer.hpp"
#include "rube/entities.hpp"

namespace pawl::protocol::rube {
namespace {

constexpr std::size_t maxProperties = 1000;
constexpr Range finiteFloats{-std::numeric_limits<float>::max(), std::numeric_limits<float>::max()};

std::string fittedText(const Item& property, std::string_view text) {
    std::string kept = fitted(text, limits::nameBytes.value);
    if (kept != text) {
        property.warn("a custom property's name or text is cut to one line of " +
                      toJson(limits::nameBytes.value) + " bytes");
    }
    return kept;
}

/// As in CSS: "#rrggbbaa".
std::string colorText(const Bytes& channels) {
    std::string text = "#";
    for (const std::uint8_t channel : channels) {
        text += hashText(channel).substr(14);
    }
    return text;
}

/// A vector makes two values, and a property of an unknown type makes none.
GameData valuesOf(Item& property, const std::string& key) {
    if (property.has("int")) {
        return {{.key = key, .integer = property.whole("int", INT32_MIN, INT32_MAX)}};
    }
    if (property.has("float")) {
        return {{.key = key, .real = widen(property.clamped("float", finiteFloats))}};
    }
    if (property.has("bool")) {
        return {{.key = key, .boolean = property.flag("bool")}};
    }
    if (property.has("string")) {
        return {{.key = key, .text = fittedText(property, property.text("string"))}};
    }
    if (property.has("color")) {
        return {{.key = key, .text = colorText(property.bytes("color", 4))}};
    }
    if (!property.has("vec2")) {
        return {};
    }
    const Point value = widen(property.vector("vec2", finiteFloats));
    const std::string stem = fitted(key, limits::nameBytes.value - 2);
    return {{.key = stem + ".x", .real = value.x}, {.key = stem + ".y", .real = value.y}};
}

}  // namespace

void readProperties(Item& item, std::string& tag, GameData& data) {
    item.forEach("customProperties", maxProperties, [&](Item& property) {
        const std::string key = fittedText(property, property.text("name"));
        for (Datum& datum : valuesOf(property, key)) {
            const bool isTag = datum.key == "tag" && datum.text;
            const auto hasKey = [&](const Datum& other) { return other.key == datum.key; };
            if (key.empty() ||
                (isTag ? !tag.empty() : std::any_of(data.begin(), data.end(), hasKey))) {
                property.warn(
                    "a custom property with no name, or a name that is taken, is left out");
            } else if (isTag) {
                tag = datum.text.value_or("");
            } else if (data.size() == limits::dataPerEntity.value) {
                property.warn("custom properties past the first " + toJson(data.size()) +
                              " values are left out");
            } else {
                data.push_back(std::move(datum));
            }
        }
    });
}

}  // namespace pawl::protocol::rube
