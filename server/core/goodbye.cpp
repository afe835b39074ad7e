#include "core/goodbye.hpp"

namespace pawl::server {
namespace {

bool isWorthRetrying(wire::CloseReason reason) {
    using enum wire::CloseReason;
    return reason == full || reason == timeout || reason == tooSlow || reason == unavailable ||
           reason == moved;
}

}  // namespace

wire::Goodbye makeGoodbye(wire::CloseReason reason, std::string message) {
    constexpr std::size_t maxMessageBytes = 1024;
    if (message.size() > maxMessageBytes) {
        // Cut between characters, since a FlatBuffers string must be UTF-8.
        std::size_t end = maxMessageBytes;
        while (end > 0 && (message[end] & 0xC0) == 0x80) --end;
        message.resize(end);
    }
    return {.reason = reason, .message = std::move(message), .retry = isWorthRetrying(reason)};
}

}  // namespace pawl::server
