#include "game/building/stored_rules.hpp"

#include "commands/operations.hpp"
#include "world/prices.hpp"

namespace pawl {
namespace {

template <class Enum>
ChoiceSet choiceSetOf(const std::vector<Enum>& values) {
    ChoiceSet set = 0;
    for (const Enum value : values) set |= 1U << static_cast<unsigned>(value);
    return set;
}

template <class Enum>
ChoiceSet choiceSetOf(const Optional<std::vector<Enum>>& values) {
    return values ? choiceSetOf(*values) : everyChoice;
}

template <class Enum>
void readChoices(ChoiceSet set, std::vector<Enum>& values) {
    for (std::size_t index = 0; index < namesOf(Enum{}).size(); ++index) {
        // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): each value has a name.
        const auto value = static_cast<Enum>(index);
        if (hasChoice(set, value)) values.push_back(value);
    }
}

template <class Enum>
void readChoices(ChoiceSet set, Optional<std::vector<Enum>>& values) {
    if (set != everyChoice) readChoices(set, values.emplace());
}

void checkBoundsAgree(const BuildBounds& bounds) {
    const auto check = [](float least, float most, const std::string& what) {
        if (least <= most) return;
        throw Error(ErrorCode::invalid, "\"min_" + what + "\" is above \"max_" + what + '"');
    };
    check(bounds.minShapeSize, bounds.maxShapeSize, "shape_size");
    check(bounds.minDensity, bounds.maxDensity, "density");
    check(bounds.minMass, bounds.maxMass, "mass");
}

void checkCorners(Point lower, Point upper, std::size_t index) {
    if (lower.x <= upper.x && lower.y <= upper.y) return;
    throw Error(ErrorCode::invalid, "regions[" + std::to_string(index) +
                                        R"(]: "lower" is above or to the right of "upper")");
}

StoredBuildRules storedFormOf(const BuildRules& rules) {
    StoredBuildRules stored{choiceSetOf(rules.bodyTypes),  choiceSetOf(rules.shapeTypes),
                            choiceSetOf(rules.jointTypes), choiceSetOf(rules.partTypes),
                            choiceSetOf(rules.linkTypes),  choiceSetOf(rules.powers)};
    overlay(stored.bounds, rules.limits);
    checkBoundsAgree(stored.bounds);
    for (std::size_t index = 0; index < rules.regions.size(); ++index)
        checkCorners(rules.regions[index].lower, rules.regions[index].upper, index);
    return stored;
}

}  // namespace

void checkLoadedBuildRules(const State& state) {
    try {
        if (state.buildRules.contains(onlySlot)) {
            checkBoundsAgree(state.buildRules[onlySlot].bounds);
        } else if (state.buildRegions.size() != 0) {
            throw Error(ErrorCode::corrupt, "there are regions and no rules");
        }
        state.buildRegions.slots().forEach([&](Slot slot) {
            checkCorners(state.buildRegions[slot].lower, state.buildRegions[slot].upper, slot);
        });
    } catch (const Error& flaw) {
        throw Error(ErrorCode::corrupt, std::string("snapshot: build rules: ") + flaw.what());
    }
}

void apply(const Request& request, const SetBuildRules& op) {
    State& state = request.sim.state;
    const StoredBuildRules stored = op.rules ? storedFormOf(*op.rules) : StoredBuildRules{};
    if (state.buildRules.contains(onlySlot)) state.buildRules.remove(onlySlot);
    state.buildRegions.slots().forEach([&](Slot slot) { state.buildRegions.remove(slot); });
    if (!op.rules) return;
    state.buildRules.add(stored);
    for (const BuildRegion& region : op.rules->regions)
        state.buildRegions.add({region.lower, region.upper, region.team});
    request.sim.meter.edits += price::visit * op.rules->regions.size();
}

Optional<BuildRules> World::buildRules() const {
    const State& state = sim_->state;
    if (!state.buildRules.contains(onlySlot)) return std::nullopt;
    const StoredBuildRules& stored = state.buildRules[onlySlot];
    BuildRules rules;
    readChoices(stored.bodyTypes, rules.bodyTypes);
    readChoices(stored.shapeTypes, rules.shapeTypes);
    readChoices(stored.jointTypes, rules.jointTypes);
    readChoices(stored.partTypes, rules.partTypes);
    readChoices(stored.linkTypes, rules.linkTypes);
    readChoices(stored.powers, rules.powers);
    const BuildBounds none = StoredBuildRules::noBounds();
    forEachSetting<BuildBounds, BuildLimits>([&](const auto& bound, const auto& limit) {
        const float value = stored.bounds.*bound.member;
        if (value != none.*bound.member) rules.limits.*limit.member = value;
    });
    state.buildRegions.slots().forEach([&](Slot slot) {
        const StoredRegion& region = state.buildRegions[slot];
        rules.regions.push_back(
            {region.lower, region.upper, static_cast<std::uint32_t>(region.team)});
    });
    return rules;
}

}  // namespace pawl
