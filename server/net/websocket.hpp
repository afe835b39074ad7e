// WebSocket (RFC 6455) on the game port, told from plain frames by a connection's first bytes.
#pragma once

#include "net/network.hpp"
#include "net/websocket_handshake.hpp"

namespace pawl::server {

/// Gives a stream of Pawl's frames, whichever way the peer speaks. Each write must hold whole
/// frames. `origins` must outlive it. `onRefusal` hears why a handshake was refused.
std::unique_ptr<Stream> allowWebSocket(std::unique_ptr<Stream> stream, const Origins& origins,
                                       std::function<void(const std::string&)> onRefusal);

}  // namespace pawl::server
