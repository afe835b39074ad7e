// A journal has the rules' file and what they issued, but not their errors. Running them again
// beside the recording finds those.
#pragma once

#include "pawl/protocol/journal.hpp"
#include "pawl/rules/lua_rules.hpp"

namespace pawl::viewer {

class RulesRerun {
public:
    /// Throws Error if the keyframe's rules do not load.
    explicit RulesRerun(const protocol::Keyframe& keyframe);

    /// What the rules threw in that tick. Nothing either once they have parted from the recording.
    Optional<std::string> step(const protocol::TickRecord& record);

private:
    rules::LuaRules rules_;
    World world_;
    std::vector<Event> events_;
    bool parted_ = false;
};

}  // namespace pawl::viewer
