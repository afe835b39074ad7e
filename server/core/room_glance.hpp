// A copy of what the page shows of a room beside its picture.
#pragma once

#include "core/chronicle.hpp"

namespace pawl::server {

struct RoomGlance {
    Tick tick = 0;
    std::uint64_t budget = 0;
    std::vector<PlayerState> players{};
    /// Without `withPast`, this and the lists of mishaps are empty.
    std::vector<Id> switchesOn{};
    Chronicle::Record chronicle{};
};

RoomGlance glanceAt(const World& world, const Chronicle::Record& chronicle, bool withPast);

}  // namespace pawl::server
