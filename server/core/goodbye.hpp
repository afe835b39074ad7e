#pragma once

#include "pawl/protocol/wire.hpp"

namespace pawl::server {

/// Cuts the message to 1 KiB, and tells the client whether to try again.
wire::Goodbye makeGoodbye(wire::CloseReason reason, std::string message);

}  // namespace pawl::server
