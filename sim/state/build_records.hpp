// The state of a room's build rules.
#pragma once

#include "pawl/build_rules.hpp"
#include "state/stored.hpp"

namespace pawl {

using BuildBounds = BasicBuildLimits<Stored>;

/// A bit for each value of an enumeration.
using ChoiceSet = std::uint32_t;
/// For a list that was not given.
inline constexpr ChoiceSet everyChoice = ~ChoiceSet{0};

template <class Enum>
constexpr bool hasChoice(ChoiceSet set, Enum value) {
    static_assert(namesOf(Enum{}).size() < limits::buildChoices.value);
    return ((set >> static_cast<unsigned>(value)) & 1) != 0;
}

/// There is one while the room has build rules.
struct StoredBuildRules {
    ChoiceSet bodyTypes = everyChoice;
    ChoiceSet shapeTypes = everyChoice;
    ChoiceSet jointTypes = everyChoice;
    ChoiceSet partTypes = everyChoice;
    ChoiceSet linkTypes = everyChoice;
    ChoiceSet powers = 0;
    BuildBounds bounds = noBounds();

    static BuildBounds noBounds() {
        BuildBounds none;
        forEachField<BuildBounds>(
            [&](const auto& each) { none.*each.member = each.range.orInfinite ? infinity : 0; });
        return none;
    }
    [[nodiscard]] static std::string label() { return "build rules"; }
    static constexpr auto fields() {
        using S = StoredBuildRules;
        return fieldList(
            field(0, "body_types", &S::bodyTypes), field(1, "shape_types", &S::shapeTypes),
            field(2, "joint_types", &S::jointTypes), field(3, "part_types", &S::partTypes),
            field(4, "link_types", &S::linkTypes), field(5, "powers", &S::powers),
            field(6, "bounds", &S::bounds, Flatten{}));
    }
};

struct StoredRegion {
    Point lower;
    Point upper;
    /// As wide as its neighbours.
    std::uint64_t team = 0;

    [[nodiscard]] static std::string label() { return "build region"; }
    static constexpr auto fields() {
        using S = StoredRegion;
        return fieldList(
            field(0, "lower", &S::lower, ranges::position),
            field(1, "upper", &S::upper, ranges::position),
            field(2, "team", &S::team, Range{0, std::numeric_limits<std::uint32_t>::max()}));
    }
};

/// The sizes of one player's pushes in this tick, added up. It is scratch.
struct PushTally {
    double impulse = 0;
    double angularImpulse = 0;
    double force = 0;
    double torque = 0;
};

}  // namespace pawl
