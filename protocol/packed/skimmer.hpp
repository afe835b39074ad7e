// Reads PackedUpdates but for their commands, which `pawl load` has no use for.
#pragma once

#include <array>

#include "pawl/protocol/packed.hpp"

namespace pawl::wire {

/// Serves all the connections to one room. They are sent the same commands, so only the first to
/// get a tick has to parse them to find their end.
class PackedSkimmer {
public:
    /// What `unpack` gives, with no commands in its ticks. Throws Error.
    std::vector<ServerMessage> skim(const PackedUpdate& update);

private:
    /// By tick, modulo the size.
    std::array<Bytes, maxPackedTicks> seenCommands_;
};

}  // namespace pawl::wire
