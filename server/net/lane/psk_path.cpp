#include "net/lane/psk_path.hpp"

#include "net/lane/random_bytes.hpp"
#include "psk_session.hpp"

namespace pawl::server {
namespace {

class PskPath final : public SecurePath {
public:
    PskPath(PathHost& host, Bytes key) : host_(host), key_(std::move(key)) {}

    void receive(const Route& from, protocol::ByteView packet, Time now) override {
        if (packet.size() <= dtls::nativeHeaderBytes || packet[0] != dtls::nativeMark) return;
        packet = packet.subspan(dtls::nativeHeaderBytes);
        while (!packet.empty() && packet[0] == 0) packet = packet.subspan(1);
        // Only one is ever made, so packets can cause at most one key exchange for each offer.
        if (!session_) session_ = std::make_unique<dtls::PskSession>(dtls::Side::server, key_);
        const bool wasEstablished = session_->established();
        if (!wasEstablished) shakingHandsWith_ = from;
        const std::vector<Bytes> messages = session_->receive(packet);
        flushTo(from);
        for (const Bytes& message : messages) take(from, message);
        const bool authentic = !messages.empty() || (session_->established() && !wasEstablished);
        if (authentic && from != proven_) challenge(from, now);
    }

    void send(protocol::ByteView datagram, Time /*now*/) override {
        if (!proven_) return;
        session_->send(dtls::MessageKind::datagram, datagram);
        flushTo(*proven_);
    }

    [[nodiscard]] bool isUp() const override { return proven_ && session_->established(); }

    [[nodiscard]] Optional<Time> nextWake(Time now) const override {
        const auto left = session_ ? session_->timeout() : std::nullopt;
        return left ? Optional<Time>(now + *left) : std::nullopt;
    }

    void wake(Time /*now*/) override {
        if (!session_) return;
        session_->retransmit();
        flushTo(shakingHandsWith_);
    }

private:
    struct Challenge {
        Route route{};
        Bytes token{};
        Time repeatAt{};
    };

    static constexpr std::size_t tokenBytes = 8;
    static constexpr std::size_t maxChallenges = 4;
    static constexpr Time challengeInterval = std::chrono::milliseconds(50);

    void flushTo(const Route& route) {
        for (const Bytes& packet : session_->takePackets()) host_.sendPacket(route, packet);
    }

    void take(const Route& from, protocol::ByteView message) {
        const auto kind = static_cast<dtls::MessageKind>(message[0]);
        const protocol::ByteView body = message.subspan(1);
        if (kind == dtls::MessageKind::datagram) host_.deliver(body);
        if (kind != dtls::MessageKind::response) return;
        const auto asked = std::ranges::find(challenges_, from, &Challenge::route);
        if (asked == challenges_.end() || !std::ranges::equal(asked->token, body)) return;
        challenges_.clear();
        proven_ = from;
        host_.prove(from);
    }

    /// Even an authentic record may have a forged source, so the lane moves only once the client
    /// has shown that it receives there.
    void challenge(const Route& route, Time now) {
        auto asked = std::ranges::find(challenges_, route, &Challenge::route);
        if (asked == challenges_.end()) {
            if (challenges_.size() == maxChallenges) challenges_.erase(challenges_.begin());
            asked = challenges_.insert(challenges_.end(), {route, secureRandomBytes(tokenBytes)});
        }
        if (now < asked->repeatAt) return;
        asked->repeatAt = now + challengeInterval;
        session_->send(dtls::MessageKind::challenge, asked->token);
        flushTo(route);
    }

    PathHost& host_;
    Bytes key_;
    /// Null until the first packet, which never comes where UDP is blocked.
    std::unique_ptr<dtls::PskSession> session_;
    Route shakingHandsWith_;
    std::vector<Challenge> challenges_;
    Optional<Route> proven_;
};

class PskPathKind final : public PathKind {
public:
    [[nodiscard]] Optional<LaneId> laneOf(protocol::ByteView packet) const override {
        if (packet.size() <= dtls::nativeHeaderBytes || packet[0] != dtls::nativeMark) return {};
        return laneIdOf(packet.subspan(1, dtls::laneIdBytes));
    }

    std::unique_ptr<SecurePath> open(const wire::Hello& hello, wire::LaneOffer& offer,
                                     PathHost& host) override {
        if (hello.lane != wire::LaneKind::dtls) return nullptr;
        return std::make_unique<PskPath>(host, offer.key);
    }
};

}  // namespace

std::unique_ptr<PathKind> makePskPathKind() {
    return std::make_unique<PskPathKind>();
}

}  // namespace pawl::server
