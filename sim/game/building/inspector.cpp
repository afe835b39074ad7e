#include "game/building/inspector.hpp"

#include <cstdio>

#include "world/prices.hpp"

namespace pawl {
namespace {

/// Sizes, masses and speeds are measured from floats. One that is meant to be at a limit passes.
constexpr double roundingShare = 1e-4;
/// The same for a region's edge, in metres.
constexpr double regionMargin = 1e-4;

std::string withDigits(int count, double value) {
    if (std::abs(value) == endless) return "unbounded";
    std::array<char, 32> digits{};
    const int size = std::snprintf(digits.data(), digits.size(), "%.*g", count, value);
    return {digits.data(), static_cast<std::size_t>(size)};
}

std::string spellBox(const Bounds& box) {
    if (box.lower == box.upper) return Inspector::spell(box.lower);
    return Inspector::spell(box.lower) + " to " + Inspector::spell(box.upper);
}

/// How far the box sticks out of the region. It is negative if there is room to spare.
double overhangOf(const Bounds& box, const StoredRegion& region) {
    return std::max({region.lower.x - box.lower.x, region.lower.y - box.lower.y,
                     box.upper.x - region.upper.x, box.upper.y - region.upper.y});
}

}  // namespace

std::string Inspector::spell(double value) {
    return withDigits(6, value);
}

std::string Inspector::spell(Point point) {
    return '[' + withDigits(9, point.x) + ", " + withDigits(9, point.y) + ']';
}

void Inspector::atLeast(Bound bound, std::string_view what, double value) const {
    if (value < rules_.bounds.*bound * (1 - roundingShare)) refuseBound(bound, what, value);
}

void Inspector::atMost(Bound bound, std::string_view what, double value) const {
    if (std::abs(value) > rules_.bounds.*bound * (1 + roundingShare))
        refuseBound(bound, what, value);
}

void Inspector::needs(BuildPower power, std::string_view deed) const {
    if (hasChoice(rules_.powers, power)) return;
    refuse(ErrorCode::forbidden,
           std::string(deed) + R"(, and the build rules' "powers" lack )" + quoted(nameOf(power)));
}

void Inspector::needsUnless(BuildPower power, std::string_view what, double value,
                            double neutral) const {
    if (value != neutral) needs(power, std::string(what) + " is " + spell(value));
}

void Inspector::inRegion(std::string_view what, const Bounds& box) const {
    const Table<StoredRegion>& regions = world_.state.buildRegions;
    if (regions.size() == 0) return;
    world_.meter.edits += price::visit * regions.size();
    const StoredRegion* nearest = nullptr;
    regions.slots().forEach([&](Slot slot) {
        const StoredRegion& region = regions[slot];
        if (region.team != 0 && region.team != team_) return;
        if (nearest == nullptr || overhangOf(box, region) < overhangOf(box, *nearest))
            nearest = &region;
    });
    if (nearest != nullptr && overhangOf(box, *nearest) <= regionMargin) return;
    refuse(ErrorCode::forbidden,
           std::string(what) + " is at " + spellBox(box) + ", and " +
               (nearest == nullptr
                    ? R"(none of the build rules' "regions" is for team )" + std::to_string(team_)
                    : R"(the nearest of the build rules' "regions" is )" +
                          spellBox({nearest->lower, nearest->upper})));
}

void Inspector::gameData(std::string_view tag, const GameData& data) const {
    if (!tag.empty()) needs(BuildPower::tags, R"("tag" is )" + quoted(tag));
    if (!data.empty()) needs(BuildPower::data, R"("data" has )" + quoted(data.front().key));
}

void Inspector::refuseUnvetted(std::string_view name) const {
    refuse(ErrorCode::forbidden, "build rules cannot allow " + quoted(name));
}

void Inspector::refuse(ErrorCode code, const std::string& complaint) const {
    throw Error(code, item_ + ": " + complaint);
}

void Inspector::refuseBound(Bound bound, std::string_view what, double value) const {
    std::string_view name;
    forEachField<BuildBounds>([&](const auto& each) {
        if (each.member == bound) name = each.name;
    });
    refuse(ErrorCode::limit, std::string(what) + " is " + spell(value) + ", and the build rules' " +
                                 quoted(name) + " is " + spell(rules_.bounds.*bound));
}

void Inspector::refuseType(ChoiceSet allowed, std::string_view list, std::string_view type,
                           std::span<const std::string_view> names) const {
    std::string listed;
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (((allowed >> index) & 1) != 0)
            listed += (listed.empty() ? "" : ", ") + quoted(names[index]);
    }
    refuse(ErrorCode::forbidden, R"("type" is )" + quoted(type) + ", and the build rules' " +
                                     quoted(list) + " are [" + listed + ']');
}

}  // namespace pawl
