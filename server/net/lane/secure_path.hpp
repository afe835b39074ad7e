// What carries a lane's datagrams to one client, encrypted and to a proven address: DTLS with the
// offer's key for a native client, or a WebRTC data channel for a browser.
#pragma once

#include "core/host.hpp"
#include "net/lane/route.hpp"
#include "pawl/protocol/codec.hpp"

namespace pawl::server {

/// Random, and known only to the client that was offered the lane.
using LaneId = std::uint64_t;

/// From the 8 bytes of LaneOffer::id, of which the first is the most significant.
constexpr LaneId laneIdOf(protocol::ByteView bytes) {
    LaneId id = 0;
    for (const std::uint8_t byte : bytes) id = (id << 8U) | byte;
    return id;
}

/// What a path may do. None of these calls back into the path.
class PathHost {
public:
    PathHost() = default;
    PathHost(const PathHost&) = delete;
    PathHost(PathHost&&) = delete;
    PathHost& operator=(const PathHost&) = delete;
    PathHost& operator=(PathHost&&) = delete;
    virtual ~PathHost() = default;

    /// Drops a packet that would give an unproven route more bytes than have come from it.
    virtual void sendPacket(const Route& to, protocol::ByteView packet) = 0;
    /// The client has shown that it receives what is sent there. It replaces the last such route.
    virtual void prove(const Route& route) = 0;
    /// Bare DTLS names no lane, so it reaches this path only from the last four routes claimed.
    virtual void claim(const Route& route) = 0;
    /// One of the lane's datagrams, which the client is known to have sent.
    virtual void deliver(protocol::ByteView datagram) = 0;
};

/// Every call is on the connection's strand. After each, the host asks `isUp` and `nextWake` again.
class SecurePath {
public:
    SecurePath() = default;
    SecurePath(const SecurePath&) = delete;
    SecurePath(SecurePath&&) = delete;
    SecurePath& operator=(const SecurePath&) = delete;
    SecurePath& operator=(SecurePath&&) = delete;
    virtual ~SecurePath() = default;

    /// A whole UDP payload, which anyone may have sent.
    virtual void receive(const Route& from, protocol::ByteView packet, Time now) = 0;
    /// One of the lane's datagrams. It may be lost.
    virtual void send(protocol::ByteView datagram, Time now) = 0;
    [[nodiscard]] virtual bool isUp() const = 0;
    [[nodiscard]] virtual Optional<Time> nextWake(Time now) const = 0;
    /// It may come early.
    virtual void wake(Time now) = 0;
};

/// One for each kind of client, shared by all its lanes. Any thread may call it.
class PathKind {
public:
    PathKind() = default;
    PathKind(const PathKind&) = delete;
    PathKind(PathKind&&) = delete;
    PathKind& operator=(const PathKind&) = delete;
    PathKind& operator=(PathKind&&) = delete;
    virtual ~PathKind() = default;

    /// The lane that a packet names, if it is of this kind by its first byte (RFC 7983). It runs
    /// for every packet on the port's one thread, so it must be cheap.
    [[nodiscard]] virtual Optional<LaneId> laneOf(protocol::ByteView packet) const = 0;
    /// Null if the Hello does not ask for this kind. The offer comes with its host, port, id
    /// and key, and this adds the rest. `host` outlives the path.
    virtual std::unique_ptr<SecurePath> open(const wire::Hello& hello, wire::LaneOffer& offer,
                                             PathHost& host) = 0;
};

}  // namespace pawl::server
