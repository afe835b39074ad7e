#include "net/websocket.hpp"

#include "net/websocket_framer.hpp"
#include "pawl/protocol/json.hpp"

namespace pawl::server {
namespace {

/// As a size prefix this is far past the limit for a Hello, so no other client starts with it.
constexpr std::string_view httpStart = "GET ";
/// A larger buffer is not kept for the next write.
constexpr std::size_t maxSpareBytes = 256 << 10;

using Buffer = std::span<std::uint8_t>;
using OnRefusal = std::function<void(const std::string&)>;

/// A read completes only after its answers, such as pongs, have been written. So no write is under
/// way when a connection moves to its room's strand, and a peer that pings without reading stalls.
class WebSocket : public std::enable_shared_from_this<WebSocket> {
public:
    WebSocket(std::shared_ptr<Stream> stream, Strand strand, const Origins& origins,
              OnRefusal onRefusal)
        : stream_(std::move(stream)),
          strand_(std::move(strand)),
          origins_(origins),
          onRefusal_(std::move(onRefusal)) {}

    void read(Buffer into, const Strand& strand, Stream::Done done) {
        strand_ = strand;
        stream_->readSome(
            into, strand,
            [self = shared_from_this(), into, done = std::move(done)](Optional<std::size_t> got) {
                got ? self->take(into, *got, done) : done(std::nullopt);
            });
    }

    /// Replaces the first `count` bytes of `into` with their payload.
    void take(Buffer into, std::size_t count, const Stream::Done& done) {
        const std::size_t queued = queued_.size();
        protocol::ByteView bytes = into.first(count);
        if (state_ == State::handshake) bytes = shakeHands(bytes);
        std::size_t payload = 0;
        if (state_ == State::open) {
            payload = framer_.receive(bytes, into, steadyNow());
            if (framer_.closed()) state_ = State::finished;
        }
        auto goOn = [self = shared_from_this(), into, payload, done](bool healthy) {
            if (!healthy) {
                done(std::nullopt);
            } else if (payload > 0) {
                done(payload);
            } else {
                self->read(into, self->strand_, done);
            }
        };
        queued_.size() > queued ? flush(std::move(goOn)) : goOn(true);
    }

    void write(protocol::ByteView frames, const Strand& strand, Stream::Done done) {
        strand_ = strand;
        // Only a Goodbye for taking too long can come before the handshake is over.
        if (state_ == State::handshake) answer(handshakeTimeout());
        if (state_ == State::open) framer_.send(frames);
        flush([size = frames.size(), done = std::move(done)](bool healthy) {
            done(healthy ? Optional<std::size_t>(size) : std::nullopt);
        });
    }

    void endWriting() {
        if (state_ == State::open) framer_.close();
        state_ = State::finished;
        flush([](bool /*healthy*/) {});
    }

private:
    enum class State : std::uint8_t { handshake, open, finished };
    using Then = std::function<void(bool healthy)>;

    /// Returns the bytes that follow the request.
    protocol::ByteView shakeHands(protocol::ByteView bytes) {
        const std::size_t before = request_.size();
        request_ += protocol::asText(bytes);
        const Optional<HandshakeAnswer> verdict = answerHandshake(request_, origins_);
        if (!verdict) return {};
        request_ = std::string();
        answer(*verdict);
        if (state_ == State::open) return bytes.subspan(verdict->requestBytes - before);
        onRefusal_(verdict->refusal);
        return {};
    }

    void answer(const HandshakeAnswer& verdict) {
        queued_.insert(queued_.end(), verdict.response.begin(), verdict.response.end());
        state_ = verdict.refusal.empty() ? State::open : State::finished;
    }

    /// Calls `then` once all that is queued has been written, and never from within this call.
    void flush(Then then) {
        waiting_.push_back(std::move(then));
        if (!writing_) writeQueued();
    }

    void writeQueued() {
        writing_ = true;
        std::swap(sending_, queued_);
        auto written = [self = shared_from_this(),
                        waiting = std::exchange(waiting_, {})](Optional<std::size_t> sent) {
            self->finishWrite();
            for (const Then& then : waiting) then(sent.has_value());
        };
        if (sending_.empty()) {
            strand_.post([written = std::move(written)] { written(0); });
        } else {
            stream_->writeAll(sending_, strand_, std::move(written));
        }
    }

    void finishWrite() {
        writing_ = false;
        sending_.clear();
        if (sending_.capacity() > maxSpareBytes) sending_.shrink_to_fit();
        if (!waiting_.empty()) {
            writeQueued();
        } else if (state_ == State::finished) {
            stream_->endWriting();
        }
    }

    std::shared_ptr<Stream> stream_;
    Strand strand_;
    const Origins& origins_;
    OnRefusal onRefusal_;
    /// Once finished it reads on to the end, so that no reset overtakes its last bytes.
    State state_ = State::handshake;
    std::string request_;

    Bytes queued_;
    WebSocketFramer framer_{queued_};
    std::vector<Then> waiting_;
    Bytes sending_;
    bool writing_ = false;
};

class EitherStream final : public Stream {
public:
    EitherStream(std::unique_ptr<Stream> stream, const Origins& origins, OnRefusal onRefusal)
        : stream_(std::move(stream)), origins_(origins), onRefusal_(std::move(onRefusal)) {}

    void open(const Strand& strand, Done done) override { stream_->open(strand, std::move(done)); }

    void readSome(Buffer into, const Strand& strand, Done done) override {
        if (plain_) {
            stream_->readSome(into, strand, std::move(done));
        } else if (webSocket_) {
            webSocket_->read(into, strand, std::move(done));
        } else {
            readStart(into, 0, strand, std::move(done));
        }
    }

    void writeAll(protocol::ByteView bytes, const Strand& strand, Done done) override {
        if (webSocket_) {
            webSocket_->write(bytes, strand, std::move(done));
        } else {
            plain_ = true;
            stream_->writeAll(bytes, strand, std::move(done));
        }
    }

    std::size_t writeNow(protocol::ByteView bytes) override {
        return plain_ ? stream_->writeNow(bytes) : 0;
    }

    void endWriting() override { webSocket_ ? webSocket_->endWriting() : stream_->endWriting(); }
    void close() override { stream_->close(); }

private:
    /// `done` keeps this alive, through the connection that owns it.
    void readStart(Buffer into, std::size_t have, const Strand& strand, Done done) {
        auto look = [this, into, have, strand, done = std::move(done)](Optional<std::size_t> got) {
            if (!got) {
                done(std::nullopt);
                return;
            }
            const std::size_t count = have + *got;
            const auto start = protocol::asText(into.first(std::min(count, httpStart.size())));
            plain_ = plain_ || !httpStart.starts_with(start);
            if (plain_) {
                done(count);
            } else if (start != httpStart) {
                readStart(into, count, strand, done);
            } else {
                webSocket_ =
                    std::make_shared<WebSocket>(stream_, strand, origins_, std::move(onRefusal_));
                webSocket_->take(into, count, done);
            }
        };
        stream_->readSome(into.subspan(have), strand, std::move(look));
    }

    std::shared_ptr<Stream> stream_;
    const Origins& origins_;
    OnRefusal onRefusal_;
    bool plain_ = false;
    std::shared_ptr<WebSocket> webSocket_;
};

}  // namespace

std::unique_ptr<Stream> allowWebSocket(std::unique_ptr<Stream> stream, const Origins& origins,
                                       OnRefusal onRefusal) {
    return std::make_unique<EitherStream>(std::move(stream), origins, std::move(onRefusal));
}

}  // namespace pawl::server
