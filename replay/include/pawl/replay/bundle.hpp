// Replays and explains a desync bundle, which a server writes when a replica's hash is wrong.
#pragma once

#include "pawl/replay/diff.hpp"

namespace pawl::replay {

/// Side A is the server, and side B the replica. Throws Error if a snapshot in it is damaged.
Divergence explainBundle(const protocol::DesyncBundle& bundle);

/// A replay of `bundle.server` or `bundle.replica`, from the agreed snapshot. The server's ticks
/// stand in for any that the replica did not send. `bundle` must outlive it.
Replayer replaySide(const protocol::DesyncBundle& bundle, const protocol::DesyncSide& side);
/// The same from another world, such as the state that the side reported.
Replayer replaySide(const protocol::DesyncBundle& bundle, const protocol::DesyncSide& side,
                    World start);

}  // namespace pawl::replay
