#include "rules_rerun.hpp"

#include "pawl/protocol/snapshot.hpp"

namespace pawl::viewer {

RulesRerun::RulesRerun(const protocol::Keyframe& keyframe)
    : rules_(keyframe.rules),
      world_(protocol::decodeSnapshot(keyframe.snapshot)),
      events_(keyframe.events) {}

Optional<std::string> RulesRerun::step(const protocol::TickRecord& record) {
    if (parted_) return std::nullopt;
    const std::span<const Command> all = record.sealed.commands;
    const std::size_t others = all.size() - std::min<std::size_t>(record.ruledCommands, all.size());
    const rules::Turn turn = rules::advance(world_, all.first(others), rules_, events_);
    parted_ = world_.hash() != record.sealed.hash;
    return parted_ ? std::nullopt : turn.failure;
}

}  // namespace pawl::viewer
