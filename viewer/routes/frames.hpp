// Encodes a range of ticks as a room's viewer feed would, so that the page reads both alike.
#pragma once

#include "pawl/replay/playback.hpp"

namespace pawl::viewer {

/// Both ticks are in one of the journal's spans.
struct FrameRequest {
    Tick from = 0;
    Tick to = 0;
    /// The page does not have the world at `from`.
    bool fresh = false;
    std::vector<Id> inspect{};
};

/// ServerMessage frames, end to end. A Welcome starts a world afresh. The last frame has every
/// pose. Earlier Poses hold only the readings, and the bodies on which something has just broken.
std::string writeFrames(replay::Playback& playback, const FrameRequest& request);

}  // namespace pawl::viewer
