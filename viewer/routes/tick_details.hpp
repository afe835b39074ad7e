// What the page shows of one tick beside its picture.
#pragma once

#include "reel.hpp"

namespace pawl::viewer {

/// The members that are cheap enough for every tick that is played: the past, and the players.
void writeMoment(protocol::JsonWriter& json, Reel& reel, Tick tick);
/// Those that take a step again or compare two worlds: commands, costs and differences.
void writeDetails(protocol::JsonWriter& json, Reel& reel, Tick tick);

}  // namespace pawl::viewer
