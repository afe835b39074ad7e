// Where the UDP port's thread and the lanes meet: it sorts packets into inboxes here, and they send
// through it from their own strands.
#pragma once

#include <map>
#include <mutex>
#include <shared_mutex>

#include "core/token_bucket.hpp"
#include "net/lane/lane_counters.hpp"
#include "net/lane/secure_path.hpp"
#include "net/lane/udp_socket.hpp"

namespace pawl::server {

/// Any thread may use it.
class LaneTable {
public:
    struct Arrival {
        Route route;
        Bytes bytes;
    };

    static constexpr std::size_t maxWaitingPackets = 128;
    static constexpr std::size_t maxClaims = 4;
    /// A second, for each lane. A burst may have as many.
    static constexpr double provenPacketRate = 2000;
    static constexpr double unprovenPacketRate = 100;

    void setSocket(std::shared_ptr<UdpSocket> socket);
    LaneCounters& counters() { return counters_; }

    /// `onArrival` is called under a lock, when the lane's inbox is no longer empty.
    void add(LaneId lane, std::function<void()> onArrival);
    void remove(LaneId lane);
    void prove(LaneId lane, const Route& route);
    void claim(LaneId lane, const Route& route);

    /// With no `lane`, it goes to the one that has claimed its route.
    void sort(Optional<LaneId> lane, const UdpSocket::Packet& packet, Time now);
    std::vector<Arrival> take(LaneId lane);
    void send(const Route& to, protocol::ByteView packet);

private:
    struct Inbox {
        std::function<void()> onArrival{};
        std::vector<Arrival> waiting{};
        Optional<Route> proven{};
        std::vector<Route> claims{};
        /// Apart, so that a flood from elsewhere cannot starve the client.
        TokenBucket provenPackets{provenPacketRate, provenPacketRate};
        TokenBucket unprovenPackets{unprovenPacketRate, unprovenPacketRate};
    };

    void unclaim(LaneId lane, const Route& route);

    LaneCounters counters_;
    std::shared_mutex socketMutex_;
    std::shared_ptr<UdpSocket> socket_;
    std::mutex mutex_;
    std::map<LaneId, Inbox> inboxes_;
    std::map<Route, LaneId> claimed_;
};

}  // namespace pawl::server
