// The datagrams that were sent, until the peer's receipts tell what became of each.
#pragma once

#include <deque>

#include "lane/datagram.hpp"
#include "lane/time.hpp"

namespace pawl::protocol::lane {

struct Fate {
    Micros sentAt = 0;
    std::size_t bytes = 0;
    bool arrived = false;
};

/// False too if the receipt does not reach to it.
inline bool isMissing(const Receipt& receipt, std::uint64_t number) {
    if (number >= receipt.newest || receipt.newest - number > receiptSpan) return false;
    return ((receipt.missing >> (receipt.newest - number - 1)) & 1U) != 0;
}

class Departures {
public:
    [[nodiscard]] std::uint64_t nextNumber() const { return first_ + open_.size(); }

    void record(std::size_t bytes, Micros now) {
        if (open_.size() == maxOpen) close();
        open_.push_back({now, bytes});
    }

    /// These two take a receipt for a datagram that was sent.
    [[nodiscard]] Optional<Micros> roundTrip(const Receipt& receipt, Micros now) const {
        if (receipt.newest < first_ || receipt.heldMillis == maxHeldMillis) return {};
        const Micros held = static_cast<Micros>(receipt.heldMillis) * millis;
        return std::max<Micros>(1, now - sentAt(receipt.newest) - held);
    }

    /// The next fate that it settles, in the order of sending.
    Optional<Fate> settle(const Receipt& receipt) {
        while (first_ + receiptSpan < receipt.newest) close();
        if (first_ > receipt.newest) return {};
        Fate fate = open_.front();
        fate.arrived = !isMissing(receipt, first_);
        const bool mayYetCome = sentAt(receipt.newest) - fate.sentAt < reorderingTime &&
                                receipt.newest - first_ < receiptSpan / 2;
        if (!fate.arrived && mayYetCome) return {};
        close();
        return fate;
    }

    /// Leaves those before `number` unsettled for good.
    void forgetBefore(std::uint64_t number) {
        while (first_ < number) close();
    }

private:
    static constexpr std::size_t maxOpen = 512;
    /// A datagram that is overtaken by no more than this is not yet lost.
    static constexpr Micros reorderingTime = 80 * millis;

    [[nodiscard]] Micros sentAt(std::uint64_t number) const {
        return open_[static_cast<std::size_t>(number - first_)].sentAt;
    }
    void close() {
        open_.pop_front();
        ++first_;
    }

    std::deque<Fate> open_;
    std::uint64_t first_ = 1;
};

}  // namespace pawl::protocol::lane
