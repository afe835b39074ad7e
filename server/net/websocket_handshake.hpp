// The HTTP request that opens a WebSocket, and which pages may send one.
#pragma once

#include <atomic>

#include "pawl/server/server.hpp"

namespace pawl::server {

/// A browser lets any page open a WebSocket to any server, and only says which page it was.
class Origins {
public:
    /// Throws Error if an entry of `allowedOrigins` is not an origin.
    explicit Origins(const ServerOptions& options);

    /// Where the server's own page is served.
    void setPagePort(std::uint16_t port) { pagePort_ = port; }
    /// Takes the values of the Origin and Host headers.
    [[nodiscard]] bool allows(const std::string& origin, const std::string& host) const;

private:
    std::vector<std::string> listed_;
    std::string boundHost_;
    /// The Host must be one that DNS cannot rebind. A public server with a secret needs no such
    /// guard: it is reached by a name of its own, and asks for a ticket.
    bool guardsNames_;
    std::atomic<std::uint16_t> pagePort_ = 0;
};

struct HandshakeAnswer {
    std::string response{};
    /// For the log. Empty if the WebSocket is now open, after `requestBytes`.
    std::string refusal{};
    std::size_t requestBytes = 0;
};

/// Nothing while the request is unfinished, and within its limit.
Optional<HandshakeAnswer> answerHandshake(std::string_view request, const Origins& origins);
HandshakeAnswer handshakeTimeout();

}  // namespace pawl::server
