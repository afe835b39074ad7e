// Keeps Agones' counter of rooms true, though two parties change it. An allocation adds one before
// its room exists, so the server cannot just write its own count: that would free a promised place.
// The counter should be the rooms, plus the allocations whose rooms are still to come.
#pragma once

#include <algorithm>
#include <deque>

#include "core/host.hpp"

namespace pawl::server {

class RoomLedger {
public:
    /// An allocation that brings no room within `patience` is given back.
    explicit RoomLedger(Time patience) : patience_(patience) {}

    /// Whatever the count has gained, other than through `changed`, is allocations.
    void counted(std::int64_t count, Time now) {
        if (count > count_) claims_.push_back({count - count_, now + patience_});
        count_ = count;
    }
    void changed(std::int64_t difference) { count_ += difference; }

    /// Each room created since the last call settles the oldest allocation, if there is one.
    void settle(std::uint64_t createdSoFar, Time now) {
        while (!claims_.empty() && claims_.front().expires <= now) claims_.pop_front();
        for (; created_ < createdSoFar; ++created_) {
            if (!claims_.empty() && --claims_.front().rooms == 0) claims_.pop_front();
        }
    }
    void dropClaims() { claims_.clear(); }

    [[nodiscard]] std::int64_t count() const { return count_; }
    [[nodiscard]] std::int64_t claimed() const {
        std::int64_t rooms = 0;
        for (const Claim& claim : claims_) rooms += claim.rooms;
        return rooms;
    }

private:
    struct Claim {
        std::int64_t rooms = 0;
        Time expires{};
    };

    Time patience_;
    /// As the sidecar has it.
    std::int64_t count_ = 0;
    std::uint64_t created_ = 0;
    std::deque<Claim> claims_;
};

}  // namespace pawl::server
