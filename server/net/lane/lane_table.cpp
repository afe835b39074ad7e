#include "net/lane/lane_table.hpp"

namespace pawl::server {

void LaneTable::setSocket(std::shared_ptr<UdpSocket> socket) {
    const std::scoped_lock lock(socketMutex_);
    socket_ = std::move(socket);
}

void LaneTable::add(LaneId lane, std::function<void()> onArrival) {
    const std::scoped_lock lock(mutex_);
    inboxes_.emplace(lane, Inbox{std::move(onArrival)});
}

void LaneTable::remove(LaneId lane) {
    const std::scoped_lock lock(mutex_);
    if (const auto node = inboxes_.extract(lane)) {
        for (const Route& route : node.mapped().claims) unclaim(lane, route);
    }
}

void LaneTable::prove(LaneId lane, const Route& route) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = inboxes_.find(lane); found != inboxes_.end()) {
        found->second.proven = route;
    }
}

void LaneTable::claim(LaneId lane, const Route& route) {
    const std::scoped_lock lock(mutex_);
    const auto found = inboxes_.find(lane);
    if (found == inboxes_.end()) return;
    // Or a client could take another's packets, by forging that one's address.
    if (const auto holder = claimed_.find(route); holder != claimed_.end()) {
        if (inboxes_.at(holder->second).proven == route) return;
    }
    std::vector<Route>& claims = found->second.claims;
    std::erase(claims, route);
    if (claims.size() == maxClaims) {
        const auto oldest = claims.begin() + (claims.front() == found->second.proven ? 1 : 0);
        unclaim(lane, *oldest);
        claims.erase(oldest);
    }
    claims.push_back(route);
    claimed_[route] = lane;
}

void LaneTable::unclaim(LaneId lane, const Route& route) {
    const auto found = claimed_.find(route);
    if (found != claimed_.end() && found->second == lane) claimed_.erase(found);
}

void LaneTable::sort(Optional<LaneId> lane, const UdpSocket::Packet& packet, Time now) {
    ++counters_.packetsReceived;
    counters_.bytesReceived += packet.bytes.size();
    const std::scoped_lock lock(mutex_);
    if (!lane && !packet.bytes.empty()) {
        const auto claim = claimed_.find(packet.route);
        if (claim != claimed_.end()) lane = claim->second;
    }
    const auto found = lane ? inboxes_.find(*lane) : inboxes_.end();
    if (found == inboxes_.end()) {
        ++counters_.droppedUnknown;
        return;
    }
    Inbox& inbox = found->second;
    TokenBucket& allowance =
        inbox.proven == packet.route ? inbox.provenPackets : inbox.unprovenPackets;
    if (inbox.waiting.size() == maxWaitingPackets || !allowance.take(now)) {
        ++counters_.droppedOverLimit;
        return;
    }
    inbox.waiting.push_back({packet.route, Bytes(packet.bytes.begin(), packet.bytes.end())});
    if (inbox.waiting.size() == 1) inbox.onArrival();
}

std::vector<LaneTable::Arrival> LaneTable::take(LaneId lane) {
    const std::scoped_lock lock(mutex_);
    const auto found = inboxes_.find(lane);
    if (found == inboxes_.end()) return {};
    return std::exchange(found->second.waiting, {});
}

void LaneTable::send(const Route& to, protocol::ByteView packet) {
    const std::shared_lock lock(socketMutex_);
    if (socket_ && socket_->send(to, packet)) {
        ++counters_.packetsSent;
        counters_.bytesSent += packet.size();
    } else {
        ++counters_.droppedUnsent;
    }
}

}  // namespace pawl::server
