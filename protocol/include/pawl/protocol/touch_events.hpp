// Touches make events with no command, so a player's bodies can make thousands on every tick.
#pragma once

#include "pawl/results.hpp"

namespace pawl::protocol {

inline bool comesFromTouch(EventType type) {
    return type >= EventType::contactBegin && type <= EventType::switchOff;
}

}  // namespace pawl::protocol
