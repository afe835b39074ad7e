#include "pawl/protocol/lane.hpp"

#include <algorithm>

#include "codec/bytes.hpp"

namespace pawl::protocol {

/// A datagram is an offset and the last bytes that were written.
class Lane::Ends {
public:
    std::uint64_t written = 0;
    std::uint64_t streamed = 0;
    std::uint64_t delivered = 0;
    Bytes recent{};
    bool due = false;
    bool up = false;
    bool reading = true;
    LaneStatistics counts{.packetBytes = defaultLanePacketBytes};

    ByteView take(std::uint64_t offset, ByteView bytes) {
        if (offset > delivered || delivered - offset >= bytes.size()) return {};
        bytes = bytes.subspan(static_cast<std::size_t>(delivered - offset));
        delivered += bytes.size();
        return bytes;
    }
};

Lane::Lane(std::uint64_t written, std::uint64_t read)
    : ends_(std::make_unique<Ends>(Ends{written, read, read})) {}
Lane::Lane(Lane&& other) noexcept = default;
Lane& Lane::operator=(Lane&& other) noexcept = default;
Lane::~Lane() = default;

void Lane::wrote(ByteView bytes, Micros /*now*/) {
    ends_->written += bytes.size();
    Bytes& recent = ends_->recent;
    recent.insert(recent.end(), bytes.begin(), bytes.end());
    const std::size_t kept = std::min(recent.size(), ends_->counts.packetBytes - 8);
    recent.erase(recent.begin(), recent.end() - static_cast<std::ptrdiff_t>(kept));
    ends_->due = ends_->due || !bytes.empty();
}

ByteView Lane::fromStream(ByteView bytes) {
    ends_->streamed += bytes.size();
    return ends_->take(ends_->streamed - bytes.size(), bytes);
}

ByteView Lane::fromDatagram(ByteView datagram, Micros /*now*/) {
    ++ends_->counts.datagramsReceived;
    ends_->counts.bytesReceived += datagram.size();
    if (datagram.size() < 8 || !ends_->reading) return {};
    if (ends_->delivered + datagram.size() > ends_->streamed + maxLaneLeadBytes) return {};
    const ByteView fresh = ends_->take(load<std::uint64_t>(datagram.data()), datagram.subspan(8));
    ends_->counts.bytesFirst += fresh.size();
    return fresh;
}

Optional<Bytes> Lane::nextDatagram(Micros /*now*/) {
    if (!ends_->up || !ends_->due) return std::nullopt;
    ends_->due = false;
    Bytes datagram(8);
    store(datagram.data(), ends_->written - ends_->recent.size());
    datagram.insert(datagram.end(), ends_->recent.begin(), ends_->recent.end());
    ++ends_->counts.datagramsSent;
    ends_->counts.bytesSent += datagram.size();
    return datagram;
}

Optional<Lane::Micros> Lane::nextWake() const {
    return std::nullopt;
}

void Lane::setPathUp(bool up) {
    ends_->up = up;
}

void Lane::setReading(bool reading) {
    ends_->reading = reading;
}

void Lane::setPacketBytes(std::size_t bytes) {
    ends_->counts.packetBytes = std::clamp(bytes, minLanePacketBytes, maxLanePacketBytes);
}

LaneState Lane::state() const {
    if (!ends_->up) return LaneState::down;
    return ends_->counts.datagramsReceived > 0 ? LaneState::active : LaneState::probing;
}

LaneStatistics Lane::statistics() const {
    return ends_->counts;
}

}  // namespace pawl::protocol
