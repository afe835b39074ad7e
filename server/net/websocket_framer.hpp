// WebSocket's frames, through wslay, with no I/O. It holds no message: payload is passed on as it
// comes, so the limits on Pawl's own frames bound what a peer can make the server keep.
#pragma once

#include "core/token_bucket.hpp"
#include "pawl/protocol/codec.hpp"

struct wslay_event_context;

namespace pawl::server {

class WebSocketFramer {
public:
    /// Whatever must go to the peer is appended to `output`.
    explicit WebSocketFramer(Bytes& output);
    WebSocketFramer(const WebSocketFramer&) = delete;
    WebSocketFramer(WebSocketFramer&&) = delete;
    WebSocketFramer& operator=(const WebSocketFramer&) = delete;
    WebSocketFramer& operator=(WebSocketFramer&&) = delete;
    ~WebSocketFramer();

    /// Puts the payload of `bytes` into `payload`, which may start at or before them in the same
    /// buffer, and returns its size. It answers pings, and closes on a close or a fault.
    std::size_t receive(protocol::ByteView bytes, std::span<std::uint8_t> payload, Time now);
    /// Makes a binary message of each of Pawl's frames, size prefix included.
    void send(protocol::ByteView frames);
    void close();
    [[nodiscard]] bool closed() const;

private:
    struct Callbacks;

    void refuse(std::uint16_t code, std::string_view reason);

    wslay_event_context* context_ = nullptr;
    Bytes& output_;
    protocol::ByteView input_;
    std::span<std::uint8_t> room_;
    Time now_{};
    bool inData_ = false;
    /// Limits control frames and empty frames, which never reach a room and its limits.
    TokenBucket idleFrames_{100, 1000};
};

}  // namespace pawl::server
