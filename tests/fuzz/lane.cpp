// Datagrams from a peer that says anything, into a lane that is in use. An input is a list of
// steps: a byte that says what else happens, a size in one byte, and a datagram of that size.
#include <algorithm>

#include "fuzz/support/target.hpp"
#include "lane/datagram.hpp"

namespace pawl::fuzz {
namespace {

namespace lane = protocol::lane;

struct Step {
    std::uint8_t action = 0;
    Bytes datagram{};
};

std::vector<Step> stepsOf(ByteView input) {
    std::vector<Step> steps;
    while (input.size() >= 2) {
        const ByteView datagram =
            input.subspan(2, std::min<std::size_t>(input[1], input.size() - 2));
        steps.push_back({input[0], Bytes(datagram.begin(), datagram.end())});
        input = input.subspan(2 + datagram.size());
    }
    return steps;
}

Bytes inputOf(const std::vector<Step>& steps) {
    Bytes input;
    for (const Step& step : steps) {
        const auto size = static_cast<std::uint8_t>(step.datagram.size());
        input.insert(input.end(), {step.action, size});
        input.insert(input.end(), step.datagram.begin(), step.datagram.begin() + size);
    }
    return input;
}

Bytes encoded(const lane::Datagram& datagram) {
    Bytes bytes;
    appendHeader(bytes, datagram.header);
    for (const lane::StreamRange& range : datagram.ranges) appendRange(bytes, range);
    return bytes;
}

std::uint8_t byteAt(std::uint64_t offset) {
    return static_cast<std::uint8_t>(offset % 251);
}

Bytes bytesAt(std::uint64_t offset, std::size_t size) {
    Bytes bytes(size);
    for (std::uint8_t& byte : bytes) byte = byteAt(offset++);
    return bytes;
}

/// Gives a sound datagram the bytes that belong at its offsets, so that order can be checked.
Bytes withTrueBytes(Bytes bytes) {
    const auto parsed = lane::parseDatagram(bytes).value_or(lane::Datagram{});
    for (const lane::StreamRange& range : parsed.ranges) {
        std::ranges::copy(bytesAt(range.offset, range.bytes.size()),
                          bytes.begin() + (range.bytes.data() - bytes.data()));
    }
    return bytes;
}

class Victim {
public:
    Victim() { lane_.setPathUp(true); }

    void take(const Step& step) {
        act(step.action & 7U, step.action >> 3U);
        send();
        const Bytes datagram = withTrueBytes(step.datagram);
        const ByteView fresh = lane_.fromDatagram(datagram, now_);
        require(reading_ || fresh.empty(), "it reads nothing while it is told not to");
        check(fresh);
        send();
    }

    [[nodiscard]] lane::Header honestHeader() const {
        const std::uint64_t sent = lane_.statistics().datagramsSent;
        return {.number = sent + 1, .receipt = {sent}, .acknowledged = written_};
    }

private:
    void act(unsigned kind, std::size_t amount) {
        const std::size_t size = amount * amount * 10;
        now_ += static_cast<protocol::Lane::Micros>(kind == 0 ? size * 500 : 10'000);
        if (kind == 1) {
            const Bytes bytes = bytesAt(std::exchange(streamed_, streamed_ + size), size);
            check(lane_.fromStream(bytes));
        } else if (kind == 2) {
            reading_ = amount % 4 != 0;
            lane_.setReading(reading_);
        } else if (kind == 3) {
            lane_.setPathUp(amount != 0);
            lane_.setPacketBytes(amount * 50);
        } else if (kind > 3) {
            lane_.wrote(bytesAt(std::exchange(written_, written_ + size), size), now_);
        }
    }

    void check(ByteView fresh) {
        for (const std::uint8_t byte : fresh)
            require(byte == byteAt(read_++), "bytes come once and in order");
        require(read_ >= streamed_, "it withholds nothing that the stream brought");
        require(read_ <= streamed_ + protocol::maxLaneLeadBytes, "it stays near the stream");
    }

    void send() {
        while (const auto datagram = lane_.nextDatagram(now_)) {
            require(datagram->size() <= lane_.statistics().packetBytes, "it keeps to its size");
            const auto parsed = lane::parseDatagram(*datagram).value_or(lane::Datagram{});
            require(encoded(parsed) == *datagram, "what it sends reads back");
            require(withTrueBytes(*datagram) == *datagram, "it sends what was written");
            for (const lane::StreamRange& range : parsed.ranges) sent_ += range.bytes.size();
            require(sent_ <= 4 * written_, "it sends a byte at most four times");
        }
        require(lane_.nextWake().value_or(now_ + 1) > now_, "it does not wake for nothing");
    }

    protocol::Lane lane_;
    protocol::Lane::Micros now_ = 0;
    std::uint64_t written_ = 0;
    std::uint64_t sent_ = 0;
    std::uint64_t streamed_ = 0;
    std::uint64_t read_ = 0;
    bool reading_ = true;
};

}  // namespace

std::vector<Bytes> makeSeeds() {
    std::vector<Bytes> seeds;
    const Bytes payload(20);
    // Peers that lag by more or less, and that miss none, some or most of what they are sent.
    for (const std::uint64_t missing : {0U, 0x22U, 0xFFFFFFEU}) {
        for (const std::uint64_t lag : {0U, 3000U}) {
            Victim victim;
            std::vector<Step> steps;
            for (std::uint64_t index = 0; index < 60; ++index) {
                lane::Header header = victim.honestHeader();
                header.receipt.missing = missing;
                header.acknowledged -= std::min(header.acknowledged, lag);
                const std::uint8_t action = index % 8 == 7 ? 0x19 : 0x54;
                steps.push_back({action, encoded({header, {{(index ^ 1U) * 20, payload}}})});
                victim.take(steps.back());
            }
            seeds.push_back(inputOf(steps));
        }
    }
    return seeds;
}

void mutate(Bytes& input, Mutator& mutator) {
    std::vector<Step> steps = stepsOf(input);
    if (steps.empty()) steps.emplace_back();
    Step& step = mutator.oneOf(steps);
    auto parsed = lane::parseDatagram(step.datagram);
    if (parsed && mutator.percent(40)) {
        lane::Header& header = parsed->header;
        std::vector<std::uint64_t*> numbers{&header.number, &header.receipt.newest,
                                            &header.receipt.heldMillis, &header.receipt.missing,
                                            &header.acknowledged};
        for (lane::StreamRange& range : parsed->ranges) numbers.push_back(&range.offset);
        mutator.changeInteger(mutator.oneOf(numbers), sizeof(std::uint64_t));
        step.datagram = encoded(*parsed);
    } else if (mutator.percent(40)) {
        step.action = static_cast<std::uint8_t>(mutator.below(256));
    } else if (mutator.percent(50)) {
        mutator.scramble(step.datagram);
    } else {
        mutator.shuffle(steps);
    }
    input = inputOf(steps);
}

void run(ByteView input) {
    Victim victim;
    for (const Step& step : stepsOf(input)) victim.take(step);
}

}  // namespace pawl::fuzz
