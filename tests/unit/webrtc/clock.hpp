#pragma once

#include <chrono>

namespace pawl::server {

/// All data channels of a process share their timers, so all tests share this clock.
inline std::chrono::nanoseconds& testClock() {
    static std::chrono::nanoseconds now{};
    return now;
}

}  // namespace pawl::server
