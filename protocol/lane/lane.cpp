// Puts the lane's parts together, and decides when the path counts as working.
#include "pawl/protocol/lane.hpp"

#include "lane/arrivals.hpp"
#include "lane/congestion.hpp"
#include "lane/packet_size.hpp"
#include "lane/reassembly.hpp"
#include "lane/send_window.hpp"

namespace pawl::protocol {

class Lane::Ends {
public:
    Ends(std::uint64_t written, std::uint64_t read) : window_(written), reassembly_(read) {}

private:
    friend class Lane;
    using Level = lane::Congestion::Level;

    /// While the peer does not answer, the pause between probes doubles between these.
    static constexpr Micros firstProbePause = 200 * lane::millis;
    static constexpr Micros longestProbePause = 4 * lane::seconds;
    static constexpr Micros congestedProbePause = 1 * lane::seconds;
    /// It goes quiet after this many pauses with no answer.
    static constexpr Micros pausesToSilence = 5;

    [[nodiscard]] bool carries() const {
        return up_ && answered_ && congestion_.level() != Level::probesOnly;
    }

    [[nodiscard]] Micros probePause() const {
        if (!answered_) return searchPause_;
        // An answer is overdue by then, even from a peer that polls once a frame.
        const Micros overdue = congestion_.roundTrip() + lane::receiptDelay + 50 * lane::millis;
        return carries() ? overdue : std::max(overdue, congestedProbePause);
    }

    /// Probes find a path, reveal a lost tail, and tell when the stream has brought what was
    /// skipped.
    [[nodiscard]] Micros probeAt() const {
        if (!carries()) return probedAt_ + probePause();
        if (askedAt_ != lane::never) return std::max(askedAt_, probedAt_) + probePause();
        return window_.allAcknowledged() ? lane::never : lastAskedAt_ + probePause();
    }

    [[nodiscard]] Micros dueAt() const {
        return up_ ? std::min({probeAt(), arrivals_.dueAt(), window_.dueAt()}) : lane::never;
    }

    void startSearch() {
        answered_ = false;
        searchPause_ = firstProbePause / 2;
        probedAt_ = lane::longAgo;
        window_.skip(0);
    }

    void takeReceipt(const lane::Receipt& receipt) {
        // A receipt from before an outage does not show that it is over.
        if (!answered_ && receipt.heldMillis == lane::maxHeldMillis) return;
        newestAnswered_ = receipt.newest;
        askedAt_ = receipt.newest >= lastAsked_ ? lane::never : now_;
        // What an outage lost says nothing of congestion or of size.
        if (!std::exchange(answered_, true)) departures_.forgetBefore(receipt.newest);
        if (const auto roundTrip = departures_.roundTrip(receipt, now_)) {
            congestion_.observeRoundTrip(*roundTrip, now_);
        }
        while (const auto fate = departures_.settle(receipt)) {
            counts_.datagramsLost += fate->arrived ? 0 : 1;
            congestion_.observe(*fate);
            if (packetSize_.observe(*fate, now_)) congestion_.acquit(now_);
        }
        counts_.backoffs += congestion_.judge(now_) ? 1 : 0;
        if (congestion_.level() == Level::clear) window_.repair(receipt);
        if (!carries()) window_.skip(0);
    }

    Bytes compose() {
        const lane::Header header{probeAt() <= now_, departures_.nextNumber(), arrivals_.tell(now_),
                                  reassembly_.delivered()};
        Bytes datagram;
        lane::appendHeader(datagram, header);
        const std::size_t headerBytes = datagram.size();
        if (header.probe) {
            // It goes bare, to get through a path that drops large datagrams.
            probedAt_ = now_;
            searchPause_ = std::min(2 * searchPause_, longestProbePause);
        } else {
            const bool repeat = congestion_.level() == Level::clear && !congestion_.lossless();
            window_.fill(datagram, packetSize_.bytes(), header.number, repeat, now_);
        }
        if (header.probe || datagram.size() > headerBytes) {
            askedAt_ = std::min(askedAt_, now_);
            lastAskedAt_ = now_;
            lastAsked_ = header.number;
        }
        departures_.record(datagram.size(), now_);
        ++counts_.datagramsSent;
        counts_.bytesSent += datagram.size();
        return datagram;
    }

    lane::SendWindow window_;
    lane::Departures departures_;
    lane::Congestion congestion_;
    lane::PacketSize packetSize_;
    lane::Reassembly reassembly_;
    lane::Arrivals arrivals_;
    LaneStatistics counts_;

    Micros now_ = 0;
    bool up_ = false;
    bool reading_ = true;
    /// The peer has lately shown that datagrams get through both ways.
    bool answered_ = false;
    std::uint64_t newestAnswered_ = 0;
    /// Since when it has waited for an answer.
    Micros askedAt_ = lane::never;
    /// The last datagram that wants an answer, and when it went.
    std::uint64_t lastAsked_ = 0;
    Micros lastAskedAt_ = lane::longAgo;
    Micros probedAt_ = lane::longAgo;
    Micros searchPause_ = firstProbePause;
    /// Of the window's skipped bytes, those that were written with no path.
    std::uint64_t writtenWhileDown_ = 0;
};

Lane::Lane(std::uint64_t written, std::uint64_t read)
    : ends_(std::make_unique<Ends>(written, read)) {}
Lane::Lane(Lane&& other) noexcept = default;
Lane& Lane::operator=(Lane&& other) noexcept = default;
Lane::~Lane() = default;

void Lane::wrote(ByteView bytes, Micros now) {
    ends_->now_ = now;
    if (bytes.empty()) return;
    if (ends_->carries()) return ends_->window_.add(bytes, now);
    ends_->window_.skip(bytes.size());
    if (!ends_->up_) ends_->writtenWhileDown_ += bytes.size();
}

ByteView Lane::fromStream(ByteView bytes) {
    return ends_->reassembly_.fromStream(bytes);
}

ByteView Lane::fromDatagram(ByteView datagram, Micros now) {
    Ends& ends = *ends_;
    ends.now_ = now;
    ++ends.counts_.datagramsReceived;
    ends.counts_.bytesReceived += datagram.size();
    const auto parsed = lane::parseDatagram(datagram);
    if (!parsed || parsed->header.receipt.newest >= ends.departures_.nextNumber() ||
        parsed->header.acknowledged > ends.window_.written()) {
        ++ends.counts_.datagramsMalformed;
        return {};
    }
    const lane::Header& header = parsed->header;
    ends.window_.acknowledge(header.acknowledged);
    if (header.receipt.newest > ends.newestAnswered_) ends.takeReceipt(header.receipt);

    const ByteView fresh = ends.reading_ ? ends.reassembly_.fromRanges(parsed->ranges) : ByteView{};
    if (ends.arrivals_.record(header.number, now) && (header.probe || !parsed->ranges.empty())) {
        ends.arrivals_.owe(header.probe || ends.reassembly_.hasGap(), now);
    }
    return fresh;
}

Optional<Bytes> Lane::nextDatagram(Micros now) {
    Ends& ends = *ends_;
    ends.now_ = now;
    ends.window_.expire(now);
    if (ends.answered_ && now - ends.askedAt_ > Ends::pausesToSilence * ends.probePause()) {
        ends.startSearch();
    }
    if (ends.dueAt() > now) return std::nullopt;
    return ends.compose();
}

Optional<Lane::Micros> Lane::nextWake() const {
    const Micros due = ends_->dueAt();
    if (due >= lane::never) return std::nullopt;
    return std::max(due, ends_->now_);
}

void Lane::setPathUp(bool up) {
    if (std::exchange(ends_->up_, up) != up) ends_->startSearch();
}

void Lane::setReading(bool reading) {
    ends_->reading_ = reading;
}

void Lane::setPacketBytes(std::size_t bytes) {
    ends_->packetSize_.setLimit(bytes);
}

LaneState Lane::state() const {
    if (!ends_->up_) return LaneState::down;
    if (!ends_->answered_) return LaneState::probing;
    const bool clear = ends_->congestion_.level() == Ends::Level::clear;
    return clear ? LaneState::active : LaneState::congested;
}

LaneStatistics Lane::statistics() const {
    LaneStatistics counts = ends_->counts_;
    counts.bytesFirst = ends_->reassembly_.bytesFirst();
    counts.bytesSkipped = ends_->window_.skipped() - ends_->writtenWhileDown_;
    counts.roundTripMicros = ends_->congestion_.roundTrip();
    counts.packetBytes = ends_->packetSize_.bytes();
    return counts;
}

}  // namespace pawl::protocol
