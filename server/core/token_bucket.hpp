#pragma once

#include <algorithm>

#include "core/host.hpp"

namespace pawl::server {

/// Allows a burst, and a steady rate after it. It starts full.
class TokenBucket {
public:
    TokenBucket(double perSecond, double burst) : perSecond_(perSecond), burst_(burst) {}

    bool take(Time now) {
        if (spent_ > 0) {
            const double seconds = std::chrono::duration<double>(now - last_).count();
            spent_ = std::max(0.0, spent_ - seconds * perSecond_);
        }
        last_ = now;
        if (spent_ + 1 > burst_) return false;
        spent_ += 1;
        return true;
    }

private:
    double perSecond_;
    double burst_;
    double spent_ = 0;
    Time last_{};
};

}  // namespace pawl::server
