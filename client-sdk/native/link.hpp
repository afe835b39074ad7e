// A TCP or TLS connection and its lane, which are polled and can be opened again. It hides Asio.
#pragma once

#include "pawl/client/client.hpp"

namespace pawl::client {

struct Address {
    std::string host;
    std::uint16_t port = wire::defaultPort;
};

/// Throws Error.
Address parseAddress(const std::string& text);

class Link {
public:
    /// Throws Error if the certificates to trust cannot be read, or if this build has no TLS.
    Link(Address address, const Optional<TlsOptions>& tls);
    Link(const Link&) = delete;
    Link(Link&&) = delete;
    Link& operator=(const Link&) = delete;
    Link& operator=(Link&&) = delete;
    ~Link();

    /// For every later `open`. A name given for the certificate stays.
    void redirect(Address address);
    void open();
    /// Drops what the socket has not yet taken.
    void close();
    void send(const Bytes& bytes);
    /// The kind of lane that this build can open.
    static wire::LaneKind laneKind();
    /// For the present connection, with which it ends. If it cannot be opened, nothing changes.
    void openLane(const wire::LaneOffer& offer);
    void sendDatagrams(const std::vector<Bytes>& datagrams);
    /// What has happened since the last call; its bytes stand until the next. While it is not
    /// `reading`, the socket fills and the server sees the backlog.
    Input poll(bool reading);
    void wait(Micros timeoutMicros);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace pawl::client
