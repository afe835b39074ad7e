// ICE-lite (RFC 8445): the server answers a browser's checks, and gathers no candidates.
#pragma once

#include <deque>

#include "net/lane/secure_path.hpp"
#include "net/lane/stun.hpp"

namespace pawl::server {

/// A check shows that its sender has the password, but not that its address is true. So the first
/// answer to a new route is a small, unsigned request, which STUN requires the browser to refuse.
/// The refusal repeats the request's random transaction, and so shows that the route is real.
class IceLite {
public:
    static constexpr std::size_t maxRoutes = 8;

    /// Puts new credentials into the offer, which has its id. Throws Error.
    IceLite(wire::LaneOffer& offer, PathHost& host);

    /// The id that a check's username starts with, or a refusal's transaction.
    static Optional<LaneId> laneOf(protocol::ByteView packet);

    void receive(const Route& from, protocol::ByteView packet);
    [[nodiscard]] bool isReal(const Route& route) const;

private:
    struct Candidate {
        Route route;
        stun::Transaction challenge{};
        stun::Transaction lastCheck{};
        bool real = false;
    };

    Candidate& add(const Route& route);
    void answer(const Candidate& candidate);

    PathHost& host_;
    Bytes id_;
    std::string password_;
    /// The oldest is first.
    std::deque<Candidate> candidates_;
};

}  // namespace pawl::server
