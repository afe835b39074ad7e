// Holds single values of one item against the build rules, and words the refusals.
#pragma once

#include "simulation.hpp"

namespace pawl {

/// In what follows, `what` names a value for the user, such as `"density"` or `its size`.
class Inspector {
public:
    using Bound = float BuildBounds::*;

    /// The world must have build rules. `item` starts each refusal, such as `body "crate"`.
    Inspector(const Simulation& world, std::uint32_t team, std::string item)
        : world_(world),
          rules_(world.state.buildRules[onlySlot]),
          team_(team),
          item_(std::move(item)) {}

    /// For a part of the item, such as "shape 2".
    [[nodiscard]] Inspector within(const std::string& part) const {
        return {world_, team_, item_ + ": " + part};
    }
    [[nodiscard]] const Simulation& world() const { return world_; }
    [[nodiscard]] const StoredBuildRules& rules() const { return rules_; }

    void atLeast(Bound bound, std::string_view what, double value) const;
    void atMost(Bound bound, std::string_view what, double value) const;
    /// `deed` is a clause, such as `"bullet" is true`.
    void needs(BuildPower power, std::string_view deed) const;
    /// The same, unless the value is the neutral one.
    void needsUnless(BuildPower power, std::string_view what, double value, double neutral) const;
    /// It must lie in one region that is open to the sender.
    void inRegion(std::string_view what, const Bounds& box) const;
    void inRegion(std::string_view what, Point point) const { inRegion(what, {point, point}); }
    void gameData(std::string_view tag, const GameData& data) const;

    /// `list` is the name of the rule.
    template <class Enum>
    void typeIn(ChoiceSet allowed, std::string_view list, Enum type) const {
        if (!hasChoice(allowed, type)) refuseType(allowed, list, nameOf(type), namesOf(type));
    }
    /// A field that is newer than its vetting is refused, rather than let through unseen.
    template <class T>
    void nothingAfter(std::string_view lastVetted, const T& given) const {
        const T blank{};
        bool vetted = true;
        forEachField<T>([&](const auto& each) {
            if (!vetted && given.*each.member != blank.*each.member) refuseUnvetted(each.name);
            vetted = vetted && each.name != lastVetted;
        });
    }
    [[noreturn]] void refuseUnvetted(std::string_view name) const;
    [[noreturn]] void refuse(ErrorCode code, const std::string& complaint) const;

    static std::string spell(double value);
    static std::string spell(Point point);
    static std::string quoted(std::string_view name) { return '"' + std::string(name) + '"'; }

private:
    [[noreturn]] void refuseBound(Bound bound, std::string_view what, double value) const;
    [[noreturn]] void refuseType(ChoiceSet allowed, std::string_view list, std::string_view type,
                                 std::span<const std::string_view> names) const;

    const Simulation& world_;
    const StoredBuildRules& rules_;
    std::uint32_t team_;
    std::string item_;
};

}  // namespace pawl
