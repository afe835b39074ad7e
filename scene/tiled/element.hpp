// One object of a Tiled file, with its place for messages. A number or a flag may be given as text,
// as all are in XML. What is absent is zero, false or empty, and unknown members are passed over.
#pragma once

#include <functional>

#include "importing/warnings.hpp"
#include "json/document.hpp"
#include "pawl/protocol/json.hpp"

namespace pawl::tiled {

using namespace protocol;

/// Of every position and size in a file.
inline constexpr Range pixelRange{-1e9, 1e9};

class Element {
public:
    /// Throws Error if it is no object.
    Element(const Document& document, const Node& node, std::string place, Warnings& warnings);

    /// Null if it is absent or null. Throws Error if it is there twice.
    [[nodiscard]] const Node* find(std::string_view key) const;
    [[nodiscard]] bool has(std::string_view key) const { return find(key) != nullptr; }
    void require(std::string_view key) const;

    [[nodiscard]] bool flag(std::string_view key) const;
    [[nodiscard]] std::string_view text(std::string_view key) const;
    [[nodiscard]] double number(std::string_view key, Range range = pixelRange,
                                double absent = 0) const;
    [[nodiscard]] std::int64_t whole(std::string_view key, Range range) const;
    [[nodiscard]] Point point(std::string_view x, std::string_view y) const;
    /// Tiled has called it both "class" and "type".
    [[nodiscard]] std::string_view className() const;

    /// These read a node that is somewhere inside, and call it `name`.
    [[nodiscard]] bool toFlag(const Node& node, std::string_view name) const;
    [[nodiscard]] double toNumber(const Node& node, std::string_view name, Range range) const;
    [[nodiscard]] std::int64_t toWhole(const Node& node, std::string_view name, Range range) const;

    /// With `part` added to the place.
    [[nodiscard]] Element inner(const Node& node, const std::string& part = {}) const;
    [[nodiscard]] Optional<Element> child(std::string_view key) const;
    /// An item's place is `noun` and its name or id, or with no noun that of this.
    void forEach(std::string_view key, std::string_view noun,
                 const std::function<void(const Element&)>& visit) const;

    void warn(std::string_view text) const;
    [[noreturn]] void fail(ErrorCode code, const std::string& cause) const;
    [[noreturn]] void failOn(std::uint32_t line, ErrorCode code, const std::string& cause) const;
    [[noreturn]] void mismatch(const Node& node, std::string_view name,
                               const std::string& wanted) const;

    [[nodiscard]] const Document& document() const { return *document_; }
    [[nodiscard]] const Node& node() const { return *node_; }

private:
    [[nodiscard]] std::string label(const Node& item, std::string_view noun) const;

    const Document* document_;
    const Node* node_;
    std::string place_;
    Warnings* warnings_;
};

/// Bounds something that a whole import makes or does.
class Tally {
public:
    Tally(std::uint64_t limit, std::string_view noun) : limit_(limit), noun_(noun) {}
    /// Throws Error past the limit.
    void add(std::uint64_t count, const Element& at);

private:
    std::uint64_t limit_;
    std::string_view noun_;
    std::uint64_t used_ = 0;
};

/// Templates, tiles and compression let a small file stand for a lot, so all of that is counted.
struct Tallies {
    Tally tiles{4 * limits::tilesPerMap.value, "tiles in all layers"};
    Tally chunkTiles{4 * limits::tilesPerMap.value, "tiles in all chunks"};
    Tally tilesetTiles{4 * limits::tilesPerMap.value, "tiles of tilesets, counted for each layer"};
    Tally kinds{16 * limits::tileKinds.value, "kinds of tile in all layers"};
    Tally objects{limits::bodies, "layers and objects"};
    Tally shapes{limits::shapes, "shapes and corners"};
    Tally splitting{200'000'000, "for the sum of the squares of each polygon's corners"};
    Tally properties{limits::data, "properties, counted wherever they apply"};
};

std::string_view trimmed(std::string_view text);
/// "from 0 to 1"
std::string describeRange(Range range);

}  // namespace pawl::tiled
