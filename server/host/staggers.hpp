// Spreads rooms' ticks evenly over a period, so that one seldom waits for another.
#pragma once

#include <cmath>
#include <cstdint>
#include <mutex>
#include <numbers>
#include <set>

namespace pawl::server {

/// The first multiples of the golden ratio are evenly spread, however many there are. A new room
/// takes the lowest multiple that is free, so that holds as rooms come and go. For any thread.
class Staggers {
public:
    /// A room's place, which is free again once this is destroyed.
    class Place {
    public:
        explicit Place(Staggers& all) : all_(all) {
            const std::scoped_lock lock(all_.mutex_);
            if (all_.free_.empty()) all_.free_.insert(all_.made_++);
            index_ = all_.free_.extract(all_.free_.begin()).value();
        }
        Place(const Place&) = delete;
        Place(Place&&) = delete;
        Place& operator=(const Place&) = delete;
        Place& operator=(Place&&) = delete;
        ~Place() {
            const std::scoped_lock lock(all_.mutex_);
            all_.free_.insert(index_);
        }

        /// For RoomSetup::stagger.
        [[nodiscard]] double phase() const { return std::fmod(index_ * std::numbers::phi, 1.0); }

    private:
        Staggers& all_;
        std::uint32_t index_ = 0;
    };

private:
    std::mutex mutex_;
    std::uint32_t made_ = 0;
    std::set<std::uint32_t> free_;
};

}  // namespace pawl::server
