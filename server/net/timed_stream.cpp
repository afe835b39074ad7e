#include "net/timed_stream.hpp"

#include <future>

#include "pawl/protocol/json.hpp"

namespace pawl::server {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t pieceBytes = 16 << 10;
constexpr Time earnedPerByte = Time(1s) / (64 << 10);
/// An operation always gets this long, so that a request that ran out of time is still answered.
constexpr Time waitSlice = 100ms;

}  // namespace

TimedStream::TimedStream(std::shared_ptr<Stream> stream, Strand strand, Time allowance,
                         const std::atomic<bool>& stopping)
    : stream_(std::move(stream)),
      strand_(std::move(strand)),
      allowance_(allowance),
      left_(allowance),
      stopping_(stopping),
      incoming_(std::make_shared<Bytes>(pieceBytes)) {}

Optional<std::size_t> TimedStream::perform(Operation operation) {
    auto promise = std::make_shared<std::promise<Optional<std::size_t>>>();
    std::future<Optional<std::size_t>> future = promise->get_future();
    strand_.post([stream = stream_, strand = strand_, promise, operation = std::move(operation)] {
        // Holding `operation` keeps its buffer alive for as long as the stream uses it.
        operation(*stream, strand, [stream, promise, operation](Optional<std::size_t> moved) {
            promise->set_value(moved);
        });
    });
    const Time deadline = steadyNow() + left_;
    while (future.wait_for(waitSlice) != std::future_status::ready) {
        if (!stopping_ && steadyNow() < deadline) continue;
        left_ = {};
        incoming_.reset();
        return std::nullopt;
    }
    const Optional<std::size_t> moved = future.get();
    const Time earned = earnedPerByte * static_cast<Time::rep>(moved.value_or(0));
    left_ = std::clamp(deadline - steadyNow() + earned, Time{}, allowance_);
    return moved;
}

bool TimedStream::open() {
    writable_ = perform(&Stream::open).has_value();
    return writable_;
}

std::string_view TimedStream::read() {
    if (left_ <= Time{} || stopping_) incoming_.reset();
    if (!incoming_) return {};
    const Optional<std::size_t> got =
        perform([into = incoming_](Stream& stream, const Strand& strand, Stream::Done done) {
            stream.readSome(*into, strand, std::move(done));
        });
    return got ? protocol::asText(*incoming_).substr(0, *got) : std::string_view();
}

bool TimedStream::write(std::string_view bytes) {
    while (writable_ && !bytes.empty()) {
        const std::string_view piece = bytes.substr(0, pieceBytes);
        bytes.remove_prefix(piece.size());
        const auto copy = std::make_shared<const Bytes>(piece.begin(), piece.end());
        writable_ = perform([copy](Stream& stream, const Strand& strand, Stream::Done done) {
                        stream.writeAll(*copy, strand, std::move(done));
                    }).has_value();
    }
    return writable_;
}

void TimedStream::close() {
    // Unread bytes, such as a refused upload, would make the close a reset that loses the response.
    strand_.post([stream = stream_] { stream->endWriting(); });
    for (const Time end = steadyNow() + std::min<Time>(left_, 1s); steadyNow() < end;) {
        left_ = end - steadyNow();
        if (read().empty()) break;
    }
    strand_.post([stream = stream_] { stream->close(); });
}

}  // namespace pawl::server
