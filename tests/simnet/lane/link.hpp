// Two lanes, with a stream and a path for datagrams between them, and no room.
#pragma once

#include <gtest/gtest.h>

#include "simnet/network.hpp"

namespace pawl::simnet {

constexpr Micros tickTime = seconds / 60;
/// The link that the lane is measured on.
constexpr Route lossyRoute{.delay = 40 * millis, .lossPercent = 2};

/// The bytes that every test writes, so that any can be checked by its offset.
inline Bytes streamBytes(std::uint64_t offset, std::size_t size) {
    Bytes bytes(size);
    for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(Random(offset++).next());
    return bytes;
}

class Link {
public:
    struct End {
        protocol::Lane lane{};
        /// It writes this much on every tick.
        std::size_t bytesPerTick = 0;
        std::uint64_t written = 0;
        std::uint64_t read = 0;
        /// For each of its writes that the peer has read: how long that took, past the route's
        /// delay.
        std::vector<Micros> lateness{};
        std::size_t largestDatagram = 0;

        Pipe stream{};
        DatagramPipe datagrams{};
        /// Where each write that is on its way ends, and when it was made.
        std::deque<std::pair<std::uint64_t, Micros>> onTheWay{};

        [[nodiscard]] double latePercent() const {
            const auto late =
                std::ranges::count_if(lateness, [](Micros by) { return by > 2 * tickTime; });
            return 100 * static_cast<double>(late) / static_cast<double>(lateness.size());
        }
    };

    explicit Link(Route path, std::uint64_t seed = 1) : route(path), random(seed) {
        server.lane.setPathUp(true);
        client.lane.setPathUp(true);
    }

    void write(End& end, std::size_t size) {
        if (size == 0) return;
        const Bytes bytes = streamBytes(end.written, size);
        end.written += size;
        end.onTheWay.emplace_back(end.written, now);
        end.stream.write(bytes, route, random, now);
        end.lane.wrote(bytes, now);
    }

    void runFor(Micros duration) {
        for (const Micros end = now + duration; now < end;) {
            now += 2 * millis;
            if (now >= nextTick_) {
                nextTick_ += tickTime;
                write(server, server.bytesPerTick);
                write(client, client.bytesPerTick);
            }
            step(server, client);
            step(client, server);
        }
    }

    /// What the server's lane sends meanwhile.
    std::uint64_t bytesSentIn(Micros duration) {
        const std::uint64_t before = server.lane.statistics().bytesSent;
        runFor(duration);
        return server.lane.statistics().bytesSent - before;
    }

    Route route;
    Random random;
    Micros now = 0;
    bool streamStalled = false;
    End server;
    End client;

private:
    void step(End& end, End& peer) {
        if (!streamStalled && peer.stream.readable(now)) {
            take(end, peer, end.lane.fromStream(peer.stream.read(now)));
        }
        for (const Bytes& datagram : peer.datagrams.receive(now)) {
            take(end, peer, end.lane.fromDatagram(datagram, now));
        }
        // It is asked only when it says so, which checks `nextWake` too.
        if (end.lane.nextWake().value_or(now + 1) > now) return;
        while (const auto datagram = end.lane.nextDatagram(now)) {
            end.largestDatagram = std::max(end.largestDatagram, datagram->size());
            end.datagrams.send(*datagram, route, random, now);
        }
        ASSERT_GT(end.lane.nextWake().value_or(now + 1), now);
    }

    void take(End& end, End& peer, protocol::ByteView fresh) const {
        ASSERT_EQ(Bytes(fresh.begin(), fresh.end()), streamBytes(end.read, fresh.size()));
        end.read += fresh.size();
        for (; !peer.onTheWay.empty() && peer.onTheWay.front().first <= end.read;
             peer.onTheWay.pop_front()) {
            peer.lateness.push_back(now - peer.onTheWay.front().second - route.delay);
        }
    }

    Micros nextTick_ = 0;
};

}  // namespace pawl::simnet
