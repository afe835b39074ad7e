// The latest bytes of the stream that the peer has not acknowledged, and when each is next sent.
//
// A byte goes at most four times: once when it is written, once more a little later, and twice to
// fill a gap that the peer reports. What is too large or too old is left to the stream. The peer
// could not use anything after that, so the window then waits until the stream has brought it.
#pragma once

#include "lane/departures.hpp"

namespace pawl::protocol::lane {

class SendWindow {
public:
    explicit SendWindow(std::uint64_t written) : start_(written) {}

    void add(ByteView bytes, Micros now);
    /// Leaves all that it has to the stream, and this many bytes more.
    void skip(std::size_t bytes);
    void expire(Micros now);

    void acknowledge(std::uint64_t offset);
    /// Plans to send again what the peer lacks, though it has had later datagrams.
    void repair(const Receipt& receipt);

    /// When it next has bytes that are worth a datagram of their own.
    [[nodiscard]] Micros dueAt() const;
    /// Adds ranges to the datagram with this number, up to `maxBytes` in all. With `repeat`, bytes
    /// that go for the first time will go again.
    void fill(Bytes& datagram, std::size_t maxBytes, std::uint64_t number, bool repeat, Micros now);

    [[nodiscard]] std::uint64_t written() const { return start_ + bytes_.size(); }
    [[nodiscard]] bool allAcknowledged() const { return acknowledged_ == written(); }
    /// How many bytes it has let go of without sending them.
    [[nodiscard]] std::uint64_t skipped() const { return skipped_; }

private:
    enum class Need : std::uint8_t { first, repeat, repair, nothing };

    /// Bytes that have always been sent together. The pieces cover `bytes_`, in order.
    struct Piece {
        std::size_t size = 0;
        Micros writtenAt = 0;
        Need need = Need::first;
        unsigned repairs = 0;
        /// Of its last copy.
        Micros sentAt = 0;
        std::uint64_t datagram = 0;
    };

    void dropFront(std::size_t bytes);
    void split(std::size_t index, std::size_t size);
    [[nodiscard]] bool waitsForStream() const { return acknowledged_ < start_; }
    [[nodiscard]] static bool mayGo(const Piece& piece, Micros now);

    std::uint64_t start_;
    Bytes bytes_;
    std::vector<Piece> pieces_;
    std::uint64_t acknowledged_ = 0;
    std::uint64_t skipped_ = 0;

    Micros wroteAt_ = longAgo;
    /// Writes come about once a tick, so a repeat can ride with the next.
    bool steady_ = false;
    /// When all that was sent, and all that was written, would have left at the highest rate.
    Micros drainedAt_ = longAgo;
    Micros writesDrainedAt_ = longAgo;
};

}  // namespace pawl::protocol::lane
