#pragma once

#include "pawl/protocol/wire.hpp"

namespace pawl::server {

/// Cuts between characters, since a FlatBuffers string must be UTF-8.
std::string cutText(std::string text, std::size_t maxBytes);

/// Cuts the message to 1 KiB, and tells the client whether to try again.
wire::Goodbye makeGoodbye(wire::CloseReason reason, std::string message);

/// With the nearest reason that a client knows, which says how many it does. The first release
/// skips a Goodbye whose reason it does not know, and so would reconnect.
wire::Goodbye readableBy(wire::Goodbye goodbye, std::uint32_t knownReasons);

}  // namespace pawl::server
