#include "net/lane/ice_lite.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "net/lane/random_bytes.hpp"

namespace pawl::server {
namespace {

constexpr std::size_t icePasswordBytes = 16;
using LaneIdBytes = std::array<std::uint8_t, sizeof(LaneId)>;

std::string toIceText(protocol::ByteView bytes) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text;
    for (const std::uint8_t byte : bytes) text += {digits[byte >> 4], digits[byte & 15]};
    return text;
}

Optional<LaneIdBytes> idInFragment(std::string_view fragment) {
    LaneIdBytes id{};
    if (fragment.size() != 2 * id.size()) return std::nullopt;
    for (std::size_t at = 0; at < id.size(); ++at) {
        const char* pair = &fragment[2 * at];
        if (std::from_chars(pair, pair + 2, id.at(at), 16).ptr != pair + 2) return std::nullopt;
    }
    return id;
}

}  // namespace

IceLite::IceLite(wire::LaneOffer& offer, PathHost& host) : host_(host), id_(offer.id) {
    id_.resize(sizeof(LaneId));
    offer.iceUfrag = toIceText(id_);
    offer.icePassword = password_ = toIceText(secureRandomBytes(icePasswordBytes));
}

Optional<LaneId> IceLite::laneOf(protocol::ByteView packet) {
    const auto message = stun::parse(packet);
    if (!message) return std::nullopt;
    if (message->type != stun::Type::request)
        return laneIdOf(protocol::ByteView(message->transaction).first(sizeof(LaneId)));
    const auto id = idInFragment(message->receiver());
    return id ? Optional<LaneId>(laneIdOf(*id)) : std::nullopt;
}

void IceLite::receive(const Route& from, protocol::ByteView packet) {
    const auto message = stun::parse(packet);
    if (!message) return;
    const auto known = std::ranges::find(candidates_, from, &Candidate::route);
    Candidate* candidate = known == candidates_.end() ? nullptr : &*known;
    if (message->type != stun::Type::request) {
        if (candidate == nullptr || message->transaction != candidate->challenge) return;
        if (!std::exchange(candidate->real, true)) answer(*candidate);
        return;
    }
    if (!message->isSignedWith(password_)) return;
    if (candidate == nullptr) candidate = &add(from);
    candidate->lastCheck = message->transaction;
    if (candidate->real) {
        answer(*candidate);
    } else {
        host_.sendPacket(from, stun::Writer(stun::Type::request, candidate->challenge).finish());
    }
}

bool IceLite::isReal(const Route& route) const {
    const auto known = std::ranges::find(candidates_, route, &Candidate::route);
    return known != candidates_.end() && known->real;
}

IceLite::Candidate& IceLite::add(const Route& route) {
    // The id leads the refusal back here. That leaves 32 bits to guess, as TCP's handshake does.
    Candidate candidate{route};
    std::ranges::copy(secureRandomBytes(candidate.challenge.size()), candidate.challenge.begin());
    std::ranges::copy(id_, candidate.challenge.begin());
    if (candidates_.size() == maxRoutes) {
        // Checks that are replayed from false addresses must not push out a real route.
        const auto unproven = std::ranges::find(candidates_, false, &Candidate::real);
        candidates_.erase(unproven == candidates_.end() ? candidates_.begin() : unproven);
    }
    return candidates_.emplace_back(candidate);
}

void IceLite::answer(const Candidate& candidate) {
    const Route& route = candidate.route;
    const auto address =
        protocol::ByteView(route.peer).subspan(isIpv4(route.peer) ? mappedPrefixBytes : 0);
    host_.claim(route);
    host_.sendPacket(route, stun::Writer(stun::Type::success, candidate.lastCheck)
                                .mappedAddress(address, route.peerPort)
                                .sign(password_)
                                .finish());
}

}  // namespace pawl::server
