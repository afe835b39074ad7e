#include "net/websocket_framer.hpp"

#include <wslay/wslay.h>

#include <cstring>

namespace pawl::server {
namespace {

/// With the server's arguments, wslay fails only for want of memory.
void check(int result) {
    if (result != 0) throw std::bad_alloc();
}

}  // namespace

struct WebSocketFramer::Callbacks {
    static WebSocketFramer& of(void* user) { return *static_cast<WebSocketFramer*>(user); }

    static ssize_t read(wslay_event_context* context, std::uint8_t* into, std::size_t size,
                        int /*flags*/, void* user) {
        protocol::ByteView& input = of(user).input_;
        if (input.empty()) {
            wslay_event_set_error(context, WSLAY_ERR_WOULDBLOCK);
            return -1;
        }
        size = std::min(size, input.size());
        std::memcpy(into, input.data(), size);
        input = input.subspan(size);
        return static_cast<ssize_t>(size);
    }

    static ssize_t write(wslay_event_context* /*context*/, const std::uint8_t* bytes,
                         std::size_t size, int /*flags*/, void* user) {
        Bytes& output = of(user).output_;
        output.insert(output.end(), bytes, bytes + size);
        return static_cast<ssize_t>(size);
    }

    static void startFrame(wslay_event_context* /*context*/,
                           const wslay_event_on_frame_recv_start_arg* frame, void* user) {
        WebSocketFramer& self = of(user);
        self.inData_ =
            frame->opcode == WSLAY_BINARY_FRAME || frame->opcode == WSLAY_CONTINUATION_FRAME;
        const bool idle = !self.inData_ || frame->payload_length == 0;
        if (frame->opcode == WSLAY_TEXT_FRAME) {
            self.refuse(WSLAY_CODE_UNSUPPORTED_DATA, "Pawl's messages are binary, not text");
        } else if (idle && !self.idleFrames_.take(self.now_)) {
            self.refuse(WSLAY_CODE_POLICY_VIOLATION, "too many frames with no data");
        }
    }

    static void takeChunk(wslay_event_context* /*context*/,
                          const wslay_event_on_frame_recv_chunk_arg* chunk, void* user) {
        WebSocketFramer& self = of(user);
        if (!self.inData_ || chunk->data_length == 0) return;
        std::memcpy(self.room_.data(), chunk->data, chunk->data_length);
        self.room_ = self.room_.subspan(chunk->data_length);
    }
};

WebSocketFramer::WebSocketFramer(Bytes& output) : output_(output) {
    wslay_event_callbacks callbacks{};
    callbacks.recv_callback = &Callbacks::read;
    callbacks.send_callback = &Callbacks::write;
    callbacks.on_frame_recv_start_callback = &Callbacks::startFrame;
    callbacks.on_frame_recv_chunk_callback = &Callbacks::takeChunk;
    check(wslay_event_context_server_init(&context_, &callbacks, this));
    wslay_event_config_set_no_buffering(context_, 1);
}

WebSocketFramer::~WebSocketFramer() {
    wslay_event_context_free(context_);
}

std::size_t WebSocketFramer::receive(protocol::ByteView bytes, std::span<std::uint8_t> payload,
                                     Time now) {
    input_ = bytes;
    room_ = payload;
    now_ = now;
    if (wslay_event_recv(context_) != 0) refuse(WSLAY_CODE_PROTOCOL_ERROR, "a frame is malformed");
    check(wslay_event_send(context_));
    return payload.size() - room_.size();
}

void WebSocketFramer::send(protocol::ByteView frames) {
    while (!frames.empty()) {
        std::uint32_t size = 0;
        std::memcpy(&size, frames.data(), sizeof size);
        const wslay_event_msg message{WSLAY_BINARY_FRAME, frames.data(), sizeof size + size};
        check(wslay_event_queue_msg(context_, &message));
        check(wslay_event_send(context_));
        frames = frames.subspan(message.msg_length);
    }
}

void WebSocketFramer::close() {
    refuse(WSLAY_CODE_NORMAL_CLOSURE, "");
    check(wslay_event_send(context_));
}

bool WebSocketFramer::closed() const {
    return wslay_event_get_close_sent(context_) != 0;
}

void WebSocketFramer::refuse(std::uint16_t code, std::string_view reason) {
    wslay_event_shutdown_read(context_);
    // It does nothing if wslay has queued a close of its own.
    wslay_event_queue_close(context_, code, reinterpret_cast<const std::uint8_t*>(reason.data()),
                            reason.size());
}

}  // namespace pawl::server
