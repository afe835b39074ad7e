// Joins what the two carriers bring into one stream, in which each byte comes once and in order.
#pragma once

#include <map>

#include "lane/datagram.hpp"

namespace pawl::protocol::lane {

class Reassembly {
public:
    explicit Reassembly(std::uint64_t read) : streamed_(read), delivered_(read) {}

    /// Both give the bytes that are new.
    ByteView fromStream(ByteView bytes);
    ByteView fromRanges(std::span<const StreamRange> ranges);

    [[nodiscard]] std::uint64_t delivered() const { return delivered_; }
    /// How many bytes it has given out before the stream brought them.
    [[nodiscard]] std::uint64_t bytesFirst() const { return bytesFirst_; }
    [[nodiscard]] bool hasGap() const { return !held_.empty(); }

private:
    /// What waits behind a gap. More is dropped, since the stream brings it anyway.
    static constexpr std::size_t maxHeldBytes = 32 << 10;
    static constexpr std::size_t maxHeldRanges = 128;

    /// The part that is new, of a range that leaves no gap. It then counts as delivered.
    ByteView advance(const StreamRange& range);
    void deliver(const StreamRange& range);
    void hold(const StreamRange& range);
    void releaseHeld();

    std::uint64_t streamed_;
    std::uint64_t delivered_;
    std::uint64_t bytesFirst_ = 0;
    std::multimap<std::uint64_t, Bytes> held_;
    std::size_t heldBytes_ = 0;
    Bytes fresh_;
};

}  // namespace pawl::protocol::lane
