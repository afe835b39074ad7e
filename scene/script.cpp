#include "pawl/protocol/script.hpp"

namespace pawl::protocol {

std::vector<Command> ScriptCursor::take(Tick tick) {
    std::vector<Command> commands;
    for (first_ = next_; next_ < scene_->script.size() && scene_->script[next_].tick <= tick;) {
        commands.push_back(scene_->script[next_++].command);
    }
    return commands;
}

std::vector<std::string> ScriptCursor::describeRefusals(const TickResult& result) const {
    std::vector<std::string> messages;
    for (std::size_t i = 0; i < next_ - first_; ++i) {
        if (const Outcome& outcome = result.outcomes.at(i); !outcome.ok()) {
            messages.push_back(
                scene_->source + ":" + std::to_string(scene_->script.at(first_ + i).line) +
                ": refused at tick " + std::to_string(result.tick - 1) + ": " + outcome.message);
        }
    }
    return messages;
}

}  // namespace pawl::protocol
