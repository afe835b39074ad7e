#include "core/goodbye.hpp"

namespace pawl::server {
namespace {

bool isWorthRetrying(wire::CloseReason reason) {
    using enum wire::CloseReason;
    return reason == full || reason == timeout || reason == tooSlow || reason == unavailable ||
           reason == moved;
}

}  // namespace

std::string cutText(std::string text, std::size_t maxBytes) {
    if (text.size() > maxBytes) {
        while (maxBytes > 0 && (text[maxBytes] & 0xC0) == 0x80) --maxBytes;
        text.resize(maxBytes);
    }
    return text;
}

wire::Goodbye makeGoodbye(wire::CloseReason reason, std::string message) {
    constexpr std::size_t maxMessageBytes = 1024;
    return {.reason = reason,
            .message = cutText(std::move(message), maxMessageBytes),
            .retry = isWorthRetrying(reason)};
}

}  // namespace pawl::server
