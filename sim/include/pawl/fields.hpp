// A field is declared once. Each definition, command, event and state record lists its fields in
// `fields()`; validation, JSON, the wire codec and snapshots are visitors over those lists.
#pragma once

#include <array>
#include <limits>
#include <string_view>
#include <tuple>

#include "pawl/types.hpp"

namespace pawl {

inline constexpr float infinity = std::numeric_limits<float>::infinity();

/// Bounds each number in a field. NaN is never inside.
struct Range {
    double min = -std::numeric_limits<double>::max();
    double max = std::numeric_limits<double>::max();
    /// Infinity stands for "no bound", on each side on which the range reaches past zero.
    bool orInfinite = false;

    [[nodiscard]] constexpr bool contains(double value) const {
        constexpr double endless = std::numeric_limits<double>::infinity();
        const bool open = (value == endless && max > 0) || (value == -endless && min < 0);
        return (value >= min && value <= max) || (orInfinite && open);
    }
};

/// Bounds the bytes in a string or the items in a list.
struct MaxSize {
    std::size_t value = 0;
};

/// A nested struct whose fields JSON writes beside those of its owner.
struct Flatten {};

template <class Owner, class Member>
struct Field {
    using Type = Member;
    /// Stable for good: it is the field's id in the FlatBuffers schema and in snapshots.
    std::uint16_t id = 0;
    std::string_view name;
    Member Owner::* member = nullptr;
    Range range{};
    std::size_t maxSize = 0;
    bool flatten = false;

    constexpr void set(Range value) { range = value; }
    constexpr void set(MaxSize size) { maxSize = size.value; }
    constexpr void set(Flatten /*tag*/) { flatten = true; }
};

template <class Owner, class Member, class... Options>
constexpr Field<Owner, Member> field(std::uint16_t id, std::string_view name,
                                     Member Owner::* member, Options... options) {
    Field<Owner, Member> result{id, name, member};
    (result.set(options), ...);
    return result;
}

/// Calling the list with a function passes it all the fields. A tuple would do as well, but takes
/// a second longer to compile in every file.
template <class... Fields>
constexpr auto fieldList(Fields... fields) {
    return [=](auto take) { return take(fields...); };
}

template <class T>
concept HasFields = requires { T::fields(); };

/// Calls `visit(field)` for each field of T, in order.
template <HasFields T, class Visit>
constexpr void forEachField(Visit visit) {
    constexpr auto list = T::fields();
    list([&](const auto&... each) { (visit(each), ...); });
}

// Each enum has a `namesOf` overload that spells its values, which count up from zero.
template <class... Text>
constexpr std::array<std::string_view, sizeof...(Text)> nameList(Text... names) {
    return {names...};
}

template <class Enum>
constexpr std::string_view nameOf(Enum value) {
    constexpr auto names = namesOf(Enum{});
    const auto index = static_cast<std::size_t>(value);
    return index < names.size() ? names[index] : "unknown";
}

constexpr auto namesOf(ErrorCode /*tag*/) {
    return nameList("none", "invalid", "out_of_range", "not_found", "taken", "misuse", "limit",
                    "forbidden", "duplicate", "vetoed", "version", "corrupt", "io");
}

/// The range of every number that a user can supply.
namespace ranges {
inline constexpr Range position{-1e15, 1e15};
inline constexpr Range angle{-1e12, 1e12};
/// Shapes and anchors lie this near their body's origin.
inline constexpr Range local{-1e5, 1e5};
inline constexpr Range size{0, 1e5};
inline constexpr Range length{0, 1e9};
inline constexpr Range maxLength{0, 1e9, true};
inline constexpr Range offset{-1e9, 1e9};
inline constexpr Range bound{-1e9, 1e9, true};
inline constexpr Range speed{-1e4, 1e4};
inline constexpr Range speedLimit{0, 1e4};
inline constexpr Range acceleration{-1e4, 1e4};
inline constexpr Range load{-1e15, 1e15};
inline constexpr Range budget{0, 1e15, true};
inline constexpr Range mass{0, 1e12};
inline constexpr Range inertia{0, 1e18};
inline constexpr Range density{0, 1e6};
inline constexpr Range coefficient{0, 1e3};
inline constexpr Range fraction{0, 1};
inline constexpr Range restitution{0, 100};
inline constexpr Range scale{-1e3, 1e3};
inline constexpr Range tileSize{0.01, 1e3};
inline constexpr Range hertz{0, 1e4};
/// A bit for each button.
inline constexpr Range buttons{0, 0xFFFF};
}  // namespace ranges

/// The bound on every size.
namespace limits {
inline constexpr MaxSize nameBytes{64};
inline constexpr MaxSize outlineVertices{100'000};
inline constexpr MaxSize shapesPerBody{16'384};
inline constexpr MaxSize operationsPerCommand{4096};
inline constexpr MaxSize blueprintItems{4096};
inline constexpr MaxSize messageBytes{4096};
inline constexpr MaxSize valueBytes{256};
inline constexpr MaxSize inputBytes{16};
/// The named values on one body or joint, and in one operation.
inline constexpr MaxSize dataPerEntity{32};
inline constexpr MaxSize tilesPerMap{4'194'304};
inline constexpr MaxSize tileKinds{16'384};
/// In one kind of tile. Each segment of a chain counts as one.
inline constexpr MaxSize shapesPerTile{64};
/// The tiles along one side of a map.
inline constexpr std::uint32_t tileMapSide = 65'536;
/// Tiles are stored, and counted against limits, in squares with this many to a side.
inline constexpr std::uint32_t tileChunkSide = 16;
inline constexpr std::uint32_t tileMaps = 256;
/// In all maps.
inline constexpr std::uint32_t tileChunks = 32'768;
/// The kinds of all maps, their shapes, and their data values: this many of each.
inline constexpr std::uint32_t tileKindItems = 262'144;
/// Once the chunks near bodies have this many pieces, no other becomes solid.
inline constexpr std::uint32_t tilePieces = 500'000;
inline constexpr std::uint32_t tilesPerOverlap = 16'384;
inline constexpr std::uint32_t polygonVertices = 8;
inline constexpr std::uint32_t bodies = 1'000'000;
inline constexpr std::uint32_t joints = 1'000'000;
/// Each segment of a chain counts as one.
inline constexpr std::uint32_t shapes = 2'000'000;
inline constexpr std::uint32_t contacts = 4'000'000;
inline constexpr std::uint32_t parts = 100'000;
inline constexpr std::uint32_t links = 100'000;
inline constexpr std::uint32_t players = 4096;
inline constexpr std::uint32_t controlChannels = 16;
inline constexpr std::uint32_t values = 4096;
inline constexpr std::uint32_t buttons = 16;
/// The presses of one button that can wait for later ticks.
inline constexpr std::uint32_t waitingPresses = 255;
/// The changes of all of a player's controls that can wait for later ticks.
inline constexpr std::uint32_t waitingControls = 32;
/// The named values on all bodies and joints.
inline constexpr std::uint32_t data = 2'000'000;
}  // namespace limits

}  // namespace pawl
