// The state of parts and links. All kinds share these records, and use the fields that they name.
#pragma once

#include "containers/slot_set.hpp"
#include "pawl/definitions.hpp"
#include "state/stored.hpp"

namespace pawl {

/// The range of an enum that is stored as wide as its neighbours.
template <class Enum>
inline constexpr Range choicesOf{0, static_cast<double>(namesOf(Enum{}).size() - 1)};

struct Part {
    Id id;
    std::uint32_t kind = 0;
    Slot body = noSlot;
    float radius = 0;
    std::int32_t layer = 0;
    /// Held down by command.
    Flag pressed;
    /// Pressed, or touched as the last step ended.
    Flag on;

    [[nodiscard]] PartType type() const { return static_cast<PartType>(kind); }

    static constexpr auto fields() {
        using S = Part;
        return fieldList(field(0, "id", &S::id), field(1, "type", &S::kind, choicesOf<PartType>),
                         field(2, "body", &S::body), field(3, "radius", &S::radius, ranges::size),
                         field(4, "layer", &S::layer), field(5, "pressed", &S::pressed),
                         field(6, "on", &S::on));
    }
};

struct Link {
    Id id;
    std::uint32_t kind = 0;
    Slot partA = noSlot;
    Slot partB = noSlot;
    Slot joint = noSlot;
    Flag crossed;
    float maxDrift = 0;
    /// Between the bodies of its two parts, when they were linked.
    float length = 0;

    [[nodiscard]] LinkType type() const { return static_cast<LinkType>(kind); }
    [[nodiscard]] Slot other(Slot part) const { return part == partA ? partB : partA; }

    static constexpr auto fields() {
        using S = Link;
        return fieldList(field(0, "id", &S::id), field(1, "type", &S::kind, choicesOf<LinkType>),
                         field(2, "part_a", &S::partA), field(3, "part_b", &S::partB),
                         field(4, "joint", &S::joint), field(5, "crossed", &S::crossed),
                         field(6, "max_drift", &S::maxDrift, ranges::maxLength),
                         field(7, "length", &S::length, Range{0, 2e9}));
    }
};

/// How a belt passes one pulley. Only pulleys that are on a belt have one.
struct Wrap {
    Slot previous = noSlot;
    Slot next = noSlot;
    Flag clockwise;
    /// The hidden joint to the next pulley. One pulley of each belt has none.
    Slot span = noSlot;
    /// At each end of an open chain: the distance to the other end, when the route was found.
    float closingLength = 0;

    static constexpr auto fields() {
        using S = Wrap;
        return fieldList(field(0, "previous", &S::previous), field(1, "next", &S::next),
                         field(2, "clockwise", &S::clockwise), field(3, "span", &S::span),
                         field(4, "closing_length", &S::closingLength, Range{0, 2e9}));
    }
};

}  // namespace pawl
