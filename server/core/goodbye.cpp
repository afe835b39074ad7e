#include "core/goodbye.hpp"

namespace pawl::server {
namespace {

constexpr std::size_t maxMessageBytes = 1024;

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
    return {.reason = reason,
            .message = cutText(std::move(message), maxMessageBytes),
            .retry = isWorthRetrying(reason)};
}

wire::Goodbye readableBy(wire::Goodbye goodbye, std::uint32_t knownReasons) {
    using enum wire::CloseReason;
    if (goodbye.reason < refused || static_cast<std::uint32_t>(goodbye.reason) < knownReasons) {
        return goodbye;
    }
    if (goodbye.reason == finished) {
        goodbye.reason = roomClosed;
        goodbye.message = cutText(goodbye.message + ": " + goodbye.result, maxMessageBytes);
    } else {
        goodbye.message = std::string(nameOf(goodbye.reason)) + ": " + goodbye.message;
        goodbye.reason = unauthorized;
    }
    return goodbye;
}

}  // namespace pawl::server
