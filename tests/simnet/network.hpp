// TCP as an application sees it: ordered bytes that come late, in any pieces, or not at all.
#pragma once

#include <algorithm>
#include <deque>

#include "pawl/client/types.hpp"
#include "pawl/protocol/codec.hpp"
#include "simnet/datagrams.hpp"

namespace pawl::simnet {

/// One direction of a connection.
class Pipe {
public:
    void write(protocol::ByteView bytes, const Route& route, Random& random, Micros now) {
        while (!bytes.empty()) {
            const std::size_t size =
                random.oneIn(8) ? random.between<std::size_t>(1, bytes.size()) : bytes.size();
            const Micros sent = now + (startsSegment(size, now) ? timeToResend(route, random) : 0);
            pieces_.push_back({sent + route.delay + random.between<Micros>(0, route.jitter),
                               Bytes(bytes.data(), bytes.data() + size)});
            unread_ += size;
            bytes = bytes.subspan(size);
        }
    }
    /// The reader learns of it after all that was written.
    void end(Micros when) { endsAt_ = std::min(endsAt_, when); }
    /// Loses what is on its way.
    void drop() {
        pieces_.clear();
        unread_ = 0;
    }

    [[nodiscard]] bool readable(Micros now) const {
        return !pieces_.empty() && pieces_.front().arrival <= now;
    }
    Bytes read(Micros now) {
        Bytes bytes;
        for (; readable(now); pieces_.pop_front()) {
            bytes.insert(bytes.end(), pieces_.front().bytes.begin(), pieces_.front().bytes.end());
        }
        unread_ -= bytes.size();
        return bytes;
    }
    [[nodiscard]] bool ended(Micros now) const { return endsAt_ <= now && pieces_.empty(); }
    [[nodiscard]] std::size_t unread() const { return unread_; }

private:
    /// What is written at one moment shares segments, and so their fate.
    bool startsSegment(std::size_t size, Micros now) {
        segmentBytes_ += size;
        if (std::exchange(wroteAt_, now) == now && segmentBytes_ <= 1400) return false;
        segmentBytes_ = size;
        return true;
    }

    /// With RACK (RFC 8985), TCP resends once a later segment is acknowledged and a quarter of a
    /// round trip has passed. If that copy is lost too, it waits for a timeout.
    static Micros timeToResend(const Route& route, Random& random) {
        if (!random.percent(route.lossPercent)) return 0;
        const Micros roundTrip = 2 * route.delay;
        const Micros noticed = seconds / 60 + roundTrip + roundTrip / 4;
        return noticed + (random.percent(route.lossPercent) ? roundTrip + 200 * millis : 0);
    }

    struct Piece {
        Micros arrival = 0;
        Bytes bytes;
    };
    std::deque<Piece> pieces_;
    std::size_t unread_ = 0;
    std::size_t segmentBytes_ = 0;
    Micros wroteAt_ = -1;
    Micros endsAt_ = std::numeric_limits<Micros>::max();
};

struct Connection {
    const Route* route = nullptr;
    /// Which run of the server accepted it.
    std::size_t serverRun = 0;
    Pipe up{};
    Pipe down{};
    /// The network has broken it, and nothing more gets through.
    bool broken = false;
    DatagramPipe datagramsUp{};
    DatagramPipe datagramsDown{};

    // The server's end.
    protocol::FrameReader frames{wire::maxClientFrameBytes};
    Bytes backlog{};
    bool admitted = false;
    Optional<Micros> closeBy{};
    protocol::Lane lane{};
};

}  // namespace pawl::simnet
