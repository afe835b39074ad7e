// A native client and a server, with a relay between them that loses, blocks and counts.
#include <gtest/gtest.h>
#include <sys/socket.h>

#include <thread>

#include "pawl/client/client.hpp"
#include "pawl/server/server.hpp"
#include "pawl/server/ticket.hpp"
#include "relay.hpp"
#include "support/server_process.hpp"

namespace pawl::test {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view ballScene =
    R"({"bodies": [{"name": "ball", "shapes": [{"type": "circle", "radius": 1}]}]})";
/// The mark and the lane's id.
constexpr std::ptrdiff_t headerBytes = 9;

bool nothing(const Bytes& /*packet*/) {
    return false;
}
bool everything(const Bytes& /*packet*/) {
    return true;
}

class NativeLane : public testing::Test {
protected:
    void serve(const std::string& host = "127.0.0.1") {
        server = std::make_unique<server::Server>(options);
        relay.aimAt(host, server->port(), server->lanePort());
    }

    void join(std::uint16_t port) {
        const auto expiry = std::chrono::system_clock::now() + 1h;
        wishes.ticket = server::signTicket({"main", {"ada", 0, role}, expiry}, options.secret);
        client = std::make_unique<client::Client>("127.0.0.1:" + std::to_string(port), wishes);
        ASSERT_TRUE(until([&] { return status().phase == client::Phase::live; }));
    }

    void joinWithLane() {
        serve();
        join(relay.port());
        ASSERT_TRUE(awaitLane());
    }

    bool until(const std::function<bool()>& done) {
        const auto deadline = std::chrono::steady_clock::now() + 40s;
        while (!done()) {
            const auto now = std::chrono::steady_clock::now();
            if (now > deadline) return false;
            if (now > releaseAt) relay.holdsStream = false;
            relay.pump();
            for (client::Notice& notice : client->poll()) {
                if (auto* reply = std::get_if<client::Reply>(&notice)) replies.push_back(*reply);
                disconnects += std::holds_alternative<client::Disconnected>(notice) ? 1 : 0;
            }
            std::this_thread::sleep_for(1ms);
        }
        return true;
    }

    bool awaitLane() {
        return until([&] { return status().laneInUse; });
    }

    /// Sends a command on each of some ticks, and expects each to run once and in order.
    void play(std::size_t ticks, std::size_t operations = 1) {
        replies.clear();
        std::vector<client::CommandNumber> sent;
        for (std::size_t count = 0; count < ticks; ++count) {
            const SetValue note{"note", Bytes(200, static_cast<std::uint8_t>(count))};
            sent.push_back(client->submit(std::vector<Operation>(operations, note)).command);
            const Tick tick = status().tick;
            ASSERT_TRUE(until([&] { return status().tick > tick; }));
        }
        ASSERT_TRUE(until([&] { return replies.size() >= ticks; }));
        std::vector<client::CommandNumber> answered;
        for (const client::Reply& reply : replies) {
            answered.push_back(reply.command);
            EXPECT_EQ(reply.outcome.ok(), role == Role::admin) << reply.outcome.message;
        }
        EXPECT_EQ(answered, sent);
        EXPECT_EQ(status().desyncs, 0U);
        EXPECT_EQ(disconnects, 0);
    }

    /// A lane leaves bytes to the stream while it starts, and after a stall of this machine. So
    /// `until` lets the stream through when it must, and one of a few tries has to do without that.
    void playByLaneAlone(std::size_t ticks = 30, std::size_t operations = 1) {
        for (int attempt = 0; attempt < 6; ++attempt) {
            relay.holdsStream = true;
            // After 3 s, the client would give up on its stream.
            releaseAt = std::chrono::steady_clock::now() + 2s;
            play(ticks, operations);
            if (std::exchange(relay.holdsStream, false)) return;
            play(30);
        }
        ADD_FAILURE() << "every try needed the stream";
    }

    /// Or the server would wait for the connection to end.
    void TearDown() override { relay.breakStream(); }

    [[nodiscard]] const client::Status& status() const { return client->status(); }

    TemporaryFolder folder;
    std::mutex logMutex;
    std::string logged;
    server::ServerOptions options{.port = 0,
                                  .httpPort = 0,
                                  .dataFolder = folder.path(),
                                  .mainScene = protocol::readScene(ballScene, "ball"),
                                  .secret = std::string(32, 's'),
                                  .log = [this](server::LogLevel /*level*/, std::string_view line) {
                                      const std::scoped_lock lock(logMutex);
                                      logged.append(line) += '\n';
                                  }};
    Relay relay;
    std::unique_ptr<server::Server> server;
    client::Options wishes;
    Role role = Role::admin;
    std::unique_ptr<client::Client> client;
    std::vector<client::Reply> replies;
    int disconnects = 0;
    std::chrono::steady_clock::time_point releaseAt;
};

TEST_F(NativeLane, StartsByItselfAndVerifiesARoomWhileTheStreamIsHeldBack) {
    joinWithLane();
    playByLaneAlone(45);
    EXPECT_GT(status().laneStatistics.bytesFirst, 0U);
    // The stream now brings all of it again, and nothing may run twice.
    play(10);
    EXPECT_EQ(server->room("main").counters.commands, replies.back().command);
}

TEST_F(NativeLane, KeepsLargeFramesUnderThePacketSize) {
    joinWithLane();
    playByLaneAlone(3, 8);
    EXPECT_GT(relay.largestPacket, 1000U);
    EXPECT_LE(relay.largestPacket, 1200U);
}

TEST_F(NativeLane, AppliesPermissionsAsTheStreamDoes) {
    role = Role::player;
    joinWithLane();
    playByLaneAlone(5);
    EXPECT_EQ(replies.back().outcome.code, ErrorCode::forbidden);
}

TEST_F(NativeLane, ShakesHandsAndPlaysThroughLoss) {
    // Two packets of the handshake are lost each way, and later every twentieth.
    const auto lossy = [count = 0](const Bytes& /*packet*/) mutable {
        ++count;
        return count != 1 && count != 4 && count % 20 != 0;
    };
    relay.toServer = relay.toClient = lossy;
    joinWithLane();
    playByLaneAlone();
}

TEST_F(NativeLane, FallsBackWhereUdpIsBlockedAndStartsOnceItIsNot) {
    relay.toServer = nothing;
    serve();
    join(relay.port());
    play(30);
    EXPECT_FALSE(status().laneInUse);
    EXPECT_FALSE(relay.clientPorts.empty());

    relay.toServer = everything;
    ASSERT_TRUE(awaitLane());
    playByLaneAlone();
}

TEST_F(NativeLane, TriesANewSocketAfterASilence) {
    joinWithLane();
    const std::size_t sockets = relay.clientPorts.size();
    relay.toServer = relay.toClient = nothing;
    play(30);
    ASSERT_TRUE(until([&] { return relay.clientPorts.size() > sockets && !status().laneInUse; }));

    relay.toServer = relay.toClient = everything;
    ASSERT_TRUE(awaitLane());
    playByLaneAlone();
}

TEST_F(NativeLane, FollowsAChangeOfAddress) {
    joinWithLane();
    for (int change = 0; change < 10; ++change) {
        relay.changeAddress();
        playByLaneAlone(5);
    }
}

TEST_F(NativeLane, SendsAnUnprovenAddressNoMoreThanCameFromItInTheHandshake) {
    relay.toServer = [first = true](const Bytes& /*packet*/) mutable {
        return std::exchange(first, false);
    };
    relay.toClient = nothing;
    serve();
    join(relay.port());
    // Long enough for the server to want to repeat its flight four times.
    play(250);
    const Relay::Outlet& outlet = relay.outlets.back();
    EXPECT_GT(outlet.bytesFromServer, 0U);
    EXPECT_LE(outlet.bytesFromServer, outlet.bytesToServer);
}

TEST_F(NativeLane, StaysWithItsAddressUntilANewOneAnswers) {
    joinWithLane();
    const Relay::Outlet& proven = relay.outlets.back();
    const Relay::Outlet& deaf = relay.changeAddress();
    relay.toClient = nothing;
    relay.pump();
    const std::size_t before = proven.bytesFromServer;
    play(30);
    EXPECT_GT(proven.bytesFromServer, before);
    EXPECT_GT(deaf.bytesFromServer, 0U);
    EXPECT_LE(deaf.bytesFromServer, deaf.bytesToServer);
}

TEST_F(NativeLane, IgnoresRepeatedAndDamagedPackets) {
    joinWithLane();
    const Bytes genuine = relay.lastFromClient;
    playByLaneAlone(5);
    const auto elsewhere = LoopbackSocket::to(SOCK_DGRAM, "127.0.0.1", server->lanePort());
    std::vector<Bytes> packets{genuine, {}, Bytes(1, 4), Bytes(1500, 4), Bytes(3000, 23)};
    for (std::size_t index = 0; index < genuine.size(); ++index) {
        packets.push_back(genuine);
        packets.back()[index] ^= 0x40U;
    }
    // Records with a fresh number, of each length about that of the cipher's tag.
    for (std::uint8_t length = 0; length < 40; ++length) {
        Bytes& packet = packets.emplace_back(genuine.begin(), genuine.begin() + headerBytes);
        packet.insert(packet.end(), {23, 0xfe, 0xfd, 0, 1, 0, 0, 1, 0, 0, length, 0, length});
        packet.resize(packet.size() + length, 7);
    }
    for (const Bytes& packet : packets) {
        elsewhere.send(packet);
        relay.outlets.back().socket.send(packet);
        std::this_thread::sleep_for(1ms);
    }
    playByLaneAlone();
    EXPECT_FALSE(elsewhere.receive());
}

TEST_F(NativeLane, EndsWithItsConnectionAndComesBackWithTheNext) {
    joinWithLane();
    const Bytes old(relay.lastFromClient.begin(), relay.lastFromClient.begin() + headerBytes);
    relay.breakStream();
    ASSERT_TRUE(until([&] { return disconnects == 1; }));
    EXPECT_FALSE(status().laneInUse);
    disconnects = 0;
    ASSERT_TRUE(awaitLane());
    EXPECT_FALSE(std::equal(old.begin(), old.end(), relay.lastFromClient.begin()));
    playByLaneAlone();
}

TEST_F(NativeLane, AnswersFromTheAddressThatWasWrittenTo) {
    options.host = "0.0.0.0";
    // The relay's socket is connected, so it would not hear an answer from 127.0.0.1.
    serve("127.0.0.2");
    join(relay.port());
    ASSERT_TRUE(awaitLane());
    playByLaneAlone();
}

TEST_F(NativeLane, GoesWhereTheServerAdvertises) {
    options.lane.publicPort = relay.port();
    options.lane.port = 0;
    options.lane.publicHost = "127.0.0.1";
    serve();
    join(server->port());
    ASSERT_TRUE(awaitLane());
    EXPECT_GT(relay.outlets.back().bytesFromServer, 0U);
}

TEST_F(NativeLane, FindsAPortOfItsOwn) {
    options.lane.port = 0;
    serve();
    join(server->port());
    EXPECT_TRUE(awaitLane());
}

TEST_F(NativeLane, IsNotUsedByAClientThatDeclines) {
    wishes.lane = wire::LaneKind::none;
    serve();
    join(relay.port());
    play(20);
    EXPECT_TRUE(relay.clientPorts.empty());
}

TEST_F(NativeLane, IsNotOfferedByAServerThatDeclines) {
    options.lane.enabled = false;
    serve();
    join(relay.port());
    play(20);
    EXPECT_EQ(server->lanePort(), 0);
    EXPECT_TRUE(relay.clientPorts.empty());
}

TEST_F(NativeLane, DoesWithoutATakenPortUnlessItWasAskedFor) {
    // A relay's port is one that was free for both TCP and UDP.
    const std::uint16_t port = Relay().port();
    const LoopbackSocket taken = LoopbackSocket::udp(port);
    options.lane.port = port;
    EXPECT_THROW(serve(), Error);

    options.lane.port.reset();
    options.port = port;
    serve();
    EXPECT_EQ(server->lanePort(), 0);
    join(relay.port());
    play(5);
    relay.breakStream();
    server.reset();
    EXPECT_NE(logged.find("no datagram lane"), std::string::npos) << logged;
}

TEST_F(NativeLane, RefusesAPublicHostThatIsNotOne) {
    for (const std::string& host : {std::string("a.example:7400"), std::string("[::1]"),
                                    std::string("a b"), std::string(254, 'a')}) {
        options.lane.publicHost = host;
        EXPECT_THROW(serve(), Error) << host;
    }
    options.lane.publicHost = std::string(253, 'a');
    EXPECT_NO_THROW(serve());
}

}  // namespace
}  // namespace pawl::test
