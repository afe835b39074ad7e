// Hands out a scene's script, a tick at a time.
#pragma once

#include "pawl/protocol/json.hpp"

namespace pawl::protocol {

class ScriptCursor {
public:
    /// `scene` must outlive it.
    explicit ScriptCursor(const Scene& scene) : scene_(&scene) {}

    /// The commands that apply to the world at `tick`, which must count up from 0.
    std::vector<Command> take(Tick tick);
    /// A message, with the file and line, for each command of the last `take` that was refused.
    [[nodiscard]] std::vector<std::string> describeRefusals(const TickResult& result) const;

private:
    const Scene* scene_;
    std::size_t first_ = 0;
    std::size_t next_ = 0;
};

}  // namespace pawl::protocol
