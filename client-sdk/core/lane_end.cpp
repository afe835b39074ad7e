#include "lane_end.hpp"

namespace pawl::client {

void LaneEnd::open(wire::LaneKind kind) {
    if (kind != wire::LaneKind::none) lane_.emplace();
}

bool LaneEnd::receive(const Input& input, Micros now, protocol::FrameReader& frames) {
    const std::size_t before = frames.bufferedBytes();
    if (!input.received.empty()) {
        frames.feed(lane_ ? lane_->fromStream(input.received) : input.received);
        aloneSince_.reset();
    }
    if (lane_ && offered_) {
        lane_->setPathUp(input.laneUp);
        lane_->setPacketBytes(input.lanePacketBytes);
        for (const Bytes& datagram : input.datagrams) {
            const protocol::ByteView fresh = lane_->fromDatagram(datagram, now);
            if (fresh.empty()) continue;
            frames.feed(fresh);
            aloneSince_ = aloneSince_.value_or(now);
        }
    }
    return frames.bufferedBytes() > before;
}

void LaneEnd::offered(const wire::LaneOffer& offer, Output& out) {
    if (lane_ && !std::exchange(offered_, true)) out.laneOffer = offer;
}

void LaneEnd::send(Output& out, Micros now) {
    if (!lane_) return;
    lane_->wrote(out.send, now);
    while (auto datagram = lane_->nextDatagram(now)) out.datagrams.push_back(std::move(*datagram));
    out.laneWake = lane_->nextWake();
}

void LaneEnd::close(Output& out, Micros now) {
    send(out, now);
    out.laneOffer.reset();
    out.laneWake.reset();
    lane_.reset();
    offered_ = false;
    aloneSince_.reset();
}

bool LaneEnd::outlivedStream(Micros now) const {
    // Long enough for TCP to resend a segment several times.
    constexpr Micros patience = 3 * microsPerSecond;
    return aloneSince_ && now - *aloneSince_ > patience;
}

void LaneEnd::report(Status& status) const {
    status.lane = lane_ ? lane_->state() : protocol::LaneState::down;
    status.laneInUse = status.lane == protocol::LaneState::active;
    status.laneStatistics = lane_ ? lane_->statistics() : protocol::LaneStatistics{};
}

}  // namespace pawl::client
