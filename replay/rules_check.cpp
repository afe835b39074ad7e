#include "pawl/replay/rules_check.hpp"

#include <algorithm>

#include "pawl/protocol/reflect.hpp"

namespace pawl::replay {
namespace {

Optional<Command> commandAt(std::span<const Command> commands, std::size_t index) {
    return index < commands.size() ? Optional<Command>(commands[index]) : std::nullopt;
}

Optional<RulesDifference> checkTick(World& world, const protocol::TickRecord& record,
                                    rules::SharedRules& rules, std::vector<Event>& events,
                                    bool& finished) {
    const std::span<const Command> all = record.sealed.commands;
    const std::span recorded = all.last(std::min<std::size_t>(record.ruledCommands, all.size()));
    const Tick tick = world.tick();
    const rules::Turn turn =
        rules::advance(world, all.first(all.size() - recorded.size()), rules, events);
    finished = turn.result.has_value();
    const auto [ours, theirs] = std::ranges::mismatch(
        turn.commands, recorded,
        [](const Command& a, const Command& b) { return protocol::identical(a, b); });
    if (ours == turn.commands.end() && theirs == recorded.end() && !turn.failure) return {};
    const auto index = static_cast<std::size_t>(ours - turn.commands.begin());
    return RulesDifference{tick, index, commandAt(recorded, index), commandAt(turn.commands, index),
                           turn.failure};
}

}  // namespace

Optional<RulesDifference> checkRules(Replayer& replayer, rules::SharedRules& rules, Tick to) {
    // The rules act within a tick, so they need a world of their own.
    World world(replayer.world().image());
    std::vector<Event> events;
    bool finished = false;
    do {
        if (const protocol::TickRecord* record = replayer.record()) {
            if (finished) {
                return RulesDifference{.tick = world.tick() - 1,
                                       .failure = "they finish the match, but the journal goes on"};
            }
            if (auto difference = checkTick(world, *record, rules, events, finished))
                return difference;
        } else if (replayer.anchored()) {
            world = World(replayer.world().image());
            events = replayer.keyframe()->events;
        }
    } while (replayer.world().tick() < to && replayer.next());
    return std::nullopt;
}

}  // namespace pawl::replay
