// The client's end of the datagram lane. It lasts as long as one connection.
#pragma once

#include "pawl/client/core.hpp"
#include "pawl/protocol/codec.hpp"

namespace pawl::client {

class LaneEnd {
public:
    /// Before the first byte of a connection.
    void open(wire::LaneKind kind);
    /// Feeds `frames` the bytes that are new, whichever way they came. True if there were any.
    bool receive(const Input& input, Micros now, protocol::FrameReader& frames);
    /// Takes up the first offer on a connection that asked for one.
    void offered(const wire::LaneOffer& offer, Output& out);
    /// Once for each Output, when its `send` is complete.
    void send(Output& out, Micros now);
    /// Instead of `send`, for a connection's last Output.
    void close(Output& out, Micros now);
    /// The lane works and the stream does not, as when the client's address has changed. The lane
    /// can run only so far ahead, so a new connection should be made before it stops too.
    [[nodiscard]] bool outlivedStream(Micros now) const;
    void report(Status& status) const;

private:
    Optional<protocol::Lane> lane_;
    bool offered_ = false;
    /// When the lane first brought bytes since the stream last did.
    Optional<Micros> aloneSince_;
};

}  // namespace pawl::client
