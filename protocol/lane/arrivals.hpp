// Which of the peer's datagrams have come, and when to tell it.
#pragma once

#include <algorithm>

#include "lane/datagram.hpp"
#include "lane/time.hpp"

namespace pawl::protocol::lane {

/// The longest that a receipt waits for a datagram that is going anyway.
inline constexpr Micros receiptDelay = 100 * millis;

class Arrivals {
public:
    /// False for a duplicate, and for one that is too old to tell.
    bool record(std::uint64_t number, Micros now) {
        if (number > newest_) {
            // The old newest takes bit `step` - 1, and those between are missing.
            const std::uint64_t step = std::min(number - newest_, receiptSpan + 1);
            missing_ = ((missing_ << step) | (bit(step - 1) - 1)) & (bit(receiptSpan) - 1);
            newest_ = number;
            newestAt_ = now;
            return true;
        }
        const std::uint64_t age = newest_ - number;
        if (age == 0 || age > receiptSpan || (missing_ & bit(age - 1)) == 0) return false;
        missing_ &= ~bit(age - 1);
        return true;
    }

    /// For a datagram that wants an answer.
    void owe(bool urgent, Micros now) {
        const bool soon = urgent || ++owed_ >= receiptSpan / 2;
        dueAt_ = std::min(dueAt_, soon ? std::max(now, toldAt_ + minSpacing) : now + receiptDelay);
    }
    [[nodiscard]] Micros dueAt() const { return dueAt_; }

    /// For a datagram that is being sent.
    Receipt tell(Micros now) {
        dueAt_ = never;
        toldAt_ = now;
        owed_ = 0;
        const auto held = static_cast<std::uint64_t>((now - newestAt_) / millis);
        return {newest_, std::min(held, maxHeldMillis), missing_};
    }

private:
    /// However fast the peer asks, it gets no more answers than this allows.
    static constexpr Micros minSpacing = 20 * millis;

    static constexpr std::uint64_t bit(std::uint64_t index) { return std::uint64_t{1} << index; }

    std::uint64_t newest_ = 0;
    std::uint64_t missing_ = 0;
    std::uint64_t owed_ = 0;
    Micros newestAt_ = longAgo;
    Micros toldAt_ = longAgo;
    Micros dueAt_ = never;
};

}  // namespace pawl::protocol::lane
