#include "net/lane/webrtc_path.hpp"

#include <gtest/gtest.h>

#include "clock.hpp"
#include "dtls_session.hpp"
#include "net/lane/data_channel.hpp"
#include "net/lane/ice_lite.hpp"
#include "pawl/protocol/lane.hpp"

namespace pawl::server {
namespace {

Route routeFrom(std::size_t port) {
    return {.peer = {0x20, 0x01, 0x0d, 0xb8}, .peerPort = static_cast<std::uint16_t>(port)};
}

/// Keeps all that it is asked to send, with none of a real host's limits.
struct RecordingHost final : PathHost {
    void sendPacket(const Route& to, protocol::ByteView packet) override {
        sent.emplace_back(to, Bytes(packet.begin(), packet.end()));
    }
    void prove(const Route& route) override { proven = route; }
    void claim(const Route& route) override { claimed = route; }
    void deliver(protocol::ByteView datagram) override {
        delivered.emplace_back(datagram.begin(), datagram.end());
    }

    std::vector<std::pair<Route, Bytes>> sent;
    Optional<Route> proven;
    Optional<Route> claimed;
    std::vector<Bytes> delivered;
};

/// Plays the browser.
struct WebRtc : testing::Test {
    [[nodiscard]] Bytes check(std::string_view password) const {
        return stun::Writer(stun::Type::request, {1, 2, 3})
            .username(offer.iceUfrag + ":page")
            .sign(password)
            .finish();
    }

    /// What the server sends back, or nothing.
    Bytes ask(const Route& from, const Bytes& packet) {
        host.sent.clear();
        path->receive(from, packet, testClock());
        EXPECT_LE(host.sent.size(), 1U);
        if (host.sent.empty()) return {};
        EXPECT_EQ(host.sent[0].first, from);
        return std::exchange(host.sent, {})[0].second;
    }

    static Bytes refusalOf(const Bytes& challenge) {
        const auto transaction = stun::parse(challenge).value_or(stun::Message{}).transaction;
        return stun::Writer(stun::Type::error, transaction).finish();
    }

    Bytes passChecks(const Route& from) {
        return ask(from, refusalOf(ask(from, check(offer.icePassword))));
    }

    void talk(const Route& from) {
        for (int round = 0; round < 8; ++round) {
            for (const Bytes& packet : channel.takePackets(testClock())) session.send(packet);
            for (const Bytes& packet : session.takePackets()) {
                lastPacket = packet;
                path->receive(from, packet, testClock());
            }
            for (const auto& [to, packet] : std::exchange(host.sent, {})) {
                EXPECT_LE(packet.size(), dtls::maxPacketBytes);
                if (to == from) hear(packet);
            }
        }
    }

    void hear(const Bytes& packet) {
        for (const Bytes& record : session.receive(packet)) {
            for (Bytes& message : channel.receive(record)) heard.push_back(std::move(message));
        }
    }

    void say(const Route& from, const Bytes& message) {
        EXPECT_TRUE(channel.send(message));
        talk(from);
    }

    void connect() {
        passChecks(home);
        session.start();
        talk(home);
    }

    const Route home = routeFrom(1);
    const Route away = routeFrom(2);
    RecordingHost host;
    wire::LaneOffer offer{.id = {1, 2, 3, 4, 5, 6, 7, 0xfe}, .key = Bytes(32, 9)};
    std::unique_ptr<PathKind> kind = makeWebRtcPathKind();
    std::unique_ptr<SecurePath> path = kind->open({.lane = wire::LaneKind::webrtc}, offer, host);
    dtls::Session session{dtls::makeContext(), dtls::Side::client};
    DataChannel channel{1163};
    std::vector<Bytes> heard;
    Bytes lastPacket;
};

TEST_F(WebRtc, IsOfferedOnlyToThoseWhoAskAndWithANewPassword) {
    wire::LaneOffer other{.id = offer.id};
    EXPECT_FALSE(kind->open({.lane = wire::LaneKind::dtls}, other, host));
    EXPECT_TRUE(kind->open({.lane = wire::LaneKind::webrtc}, other, host));
    EXPECT_NE(other.icePassword, offer.icePassword);
}

TEST_F(WebRtc, ChecksAndRefusalsNameTheirLane) {
    const Bytes request = check(offer.icePassword);
    EXPECT_EQ(kind->laneOf(request), laneIdOf(offer.id));
    EXPECT_EQ(kind->laneOf(refusalOf(ask(home, request))), laneIdOf(offer.id));
    for (const char* name : {"", "01020304050607f:a", "01020304050607fe0:a", "01020304050607fg:a"})
        EXPECT_FALSE(kind->laneOf(stun::Writer(stun::Type::request, {}).username(name).finish()));
}

TEST_F(WebRtc, AnUnprovenAddressGetsLessThanItSent) {
    EXPECT_TRUE(ask(home, check("a wrong password")).empty());
    const Bytes least = stun::Writer(stun::Type::request, {}).sign(offer.icePassword).finish();
    const Bytes challenge = ask(home, least);
    EXPECT_FALSE(challenge.empty());
    EXPECT_LT(challenge.size(), least.size());

    EXPECT_TRUE(ask(away, refusalOf(challenge)).empty());
    EXPECT_TRUE(ask(home, refusalOf(least)).empty());
    session.start();
    for (const Bytes& hello : session.takePackets()) EXPECT_TRUE(ask(home, hello).empty());
    EXPECT_FALSE(host.claimed);
    EXPECT_FALSE(host.proven);

    const Bytes answer = ask(home, refusalOf(challenge));
    const stun::Message success = stun::parse(answer).value_or(stun::Message{});
    EXPECT_EQ(success.type, stun::Type::success);
    EXPECT_TRUE(success.isSignedWith(offer.icePassword));
    EXPECT_EQ(host.claimed, home);
}

TEST_F(WebRtc, ShowsTheOfferedCertificate) {
    connect();
    ASSERT_TRUE(session.established());
    Bytes digest(32);
    X509_digest(SSL_get0_peer_certificate(session.native()), EVP_sha256(), digest.data(), nullptr);
    EXPECT_EQ(digest, offer.fingerprint);
}

TEST_F(WebRtc, CarriesNothingUntilItHasTheKey) {
    connect();
    say(home, Bytes(offer.key.size()));
    say(home, Bytes(offer.key.begin(), offer.key.end() - 1));
    path->send(Bytes{1}, testClock());
    EXPECT_FALSE(path->isUp());

    say(home, offer.key);
    say(home, offer.key);
    EXPECT_TRUE(path->isUp());
    const Bytes largest(protocol::defaultLanePacketBytes, 2);
    path->send(largest, testClock());
    say(home, Bytes{3});
    EXPECT_EQ(heard, std::vector<Bytes>{largest});
    EXPECT_EQ(host.delivered, std::vector<Bytes>{Bytes{3}});
}

TEST_F(WebRtc, MovesOnlyForANewRecordFromARealAddress) {
    connect();
    say(home, offer.key);
    say(away, Bytes{1});
    EXPECT_EQ(host.proven, home);
    say(home, Bytes{2});
    passChecks(away);
    EXPECT_TRUE(ask(away, lastPacket).empty());
    EXPECT_EQ(host.proven, home);

    say(away, Bytes{3});
    EXPECT_EQ(host.proven, away);
    path->send(Bytes{4}, testClock());
    talk(away);
    EXPECT_EQ(heard, std::vector<Bytes>{Bytes{4}});
    EXPECT_EQ(host.delivered, (std::vector{Bytes{2}, Bytes{3}}));
}

TEST_F(WebRtc, ChecksFromFalseAddressesDoNotPushOutARealOne) {
    connect();
    for (std::size_t port = 10; port < 10 + 3 * IceLite::maxRoutes; ++port)
        ask(routeFrom(port), check(offer.icePassword));
    say(home, offer.key);
    EXPECT_TRUE(path->isUp());
}

}  // namespace
}  // namespace pawl::server
