// The client against a scripted server, for what a real one would never say.
#include <gtest/gtest.h>

#include <cmath>

#include "pawl/client/client.hpp"
#include "pawl/protocol/codec.hpp"
#include "pawl/protocol/packed.hpp"
#include "pawl/protocol/snapshot.hpp"
#include "simnet/scenes.hpp"

namespace pawl::client {
namespace {

wire::Welcome welcome() {
    return {.protocol = wire::protocolVersion,
            .revision = simulationRevision,
            .player = 3,
            .role = Role::player,
            .tickRate = 60,
            .lastSequence = 40,
            .lastCounter = 7,
            .timeoutMillis = 5000,
            .maxTicksAhead = 600,
            .maxPendingCommands = 100};
}

class Scripted {
public:
    explicit Scripted(Options options = {}) : core(std::move(options)) {
        EXPECT_TRUE(core.exchange({}, 0).open);
        exchange({.opened = true});
    }

    Output exchange(const Input& input) {
        Output out = core.exchange(input, now += 1000);
        frames_.feed(out.send);
        while (const auto frame = frames_.next()) {
            sent_.push_back(protocol::decode<wire::ClientMessage>(*frame));
        }
        for (const Notice& notice : out.notices) {
            if (const auto* each = std::get_if<Disconnected>(&notice)) lost = *each;
        }
        return out;
    }
    Output tell(const std::vector<wire::ServerMessage>& messages) {
        Bytes bytes;
        for (const auto& message : messages) {
            const Bytes frame = protocol::encodeFrame(message);
            bytes.insert(bytes.end(), frame.begin(), frame.end());
        }
        return exchange({.received = bytes});
    }
    [[nodiscard]] wire::SnapshotChunk snapshot() const {
        const Bytes data = protocol::encodeSnapshot(world.image());
        return {world.tick(), world.hash(), data.size(), 0, data};
    }
    wire::TickUpdate step() {
        world.advance();
        return {world.tick(), world.hash()};
    }
    template <class T>
    [[nodiscard]] std::vector<T> sent() const {
        std::vector<T> found;
        for (const auto& message : sent_) {
            if (const T* each = std::get_if<T>(&message)) found.push_back(*each);
        }
        return found;
    }
    void expectClosedWith(const std::string& words) const {
        EXPECT_EQ(core.status().phase, Phase::closed);
        EXPECT_NE(lost.message.find(words), std::string::npos) << lost.message;
    }

    Core core;
    World world = simnet::yard();
    Micros now = 0;
    Disconnected lost;

private:
    protocol::FrameReader frames_{wire::maxClientFrameBytes};
    std::vector<wire::ClientMessage> sent_;
};

TEST(Core, NumbersEarlyCommandsAndIdsAfterThoseThatThePlayerHasUsed) {
    Scripted test;
    EXPECT_THROW(test.core.newId(), Error);
    EXPECT_TRUE(test.core.submit({simnet::box("", {})}).ids.empty());
    test.tell({welcome()});
    EXPECT_EQ(test.core.submit({simnet::box("", {})}).ids, (std::vector{Id{3, 9}}));
    test.exchange({});
    const auto submits = test.sent<wire::Submit>();
    ASSERT_EQ(submits.size(), 2U);
    EXPECT_EQ(submits[0].sequence, 41U);
    EXPECT_EQ(submits[1].sequence, 42U);
}

TEST(Core, RefusesBadCommandsAndAFullQueueAndLosesNothing) {
    Scripted test({.maxQueuedCommands = 2});
    test.tell({welcome()});
    EXPECT_THROW(test.core.submit({simnet::box("", {}), ApplyTorque{"a", NAN}}), Error);
    EXPECT_THROW(test.core.submit(std::vector<Operation>(300, PostGameMessage{0, Bytes(4096)})),
                 Error);
    EXPECT_THROW(test.core.submit(std::vector<Operation>(4097, DestroyBody{"a"})), Error);
    EXPECT_THROW(test.core.setControl(16, 0), Error);
    EXPECT_THROW(test.core.setControl(0, 2), Error);
    EXPECT_THROW(test.core.setButton(16, true), Error);
    EXPECT_THROW(test.core.setAim({0, 2e15}), Error);
    EXPECT_THROW(test.core.setInputData(Bytes(17)), Error);
    EXPECT_EQ(test.core.submit({}).command, 1U);
    EXPECT_EQ(test.core.submit({}).command, 2U);
    EXPECT_THROW(test.core.submit({}), Error);
    test.exchange({});
    test.tell({wire::Replies{{{41}}}});
    const Submitted third = test.core.submit({simnet::box("", {})});
    EXPECT_EQ(third.command, 3U);
    EXPECT_EQ(third.ids.at(0).counter, 8U);
}

TEST(Core, RoundsAnAimOnlyIfAskedAndPacksItOnlyIfTheServerCanRead) {
    const auto sentAim = [](std::uint32_t fractionBits, bool packs) {
        Scripted test({.feed = wire::Feed::none, .aimFractionBits = fractionBits});
        wire::Welcome answer = welcome();
        answer.packedSubmits = packs;
        test.core.setAim({0.3, -0.1});
        test.tell({answer});
        const wire::Submit submit = packs ? wire::unpack(test.sent<wire::PackedSubmit>().at(0))
                                          : test.sent<wire::Submit>().at(0);
        return std::get<SetInput>(submit.operations.at(0)).aim;
    };
    EXPECT_EQ(sentAim(0, false), (Point{0.3, -0.1}));
    EXPECT_EQ(sentAim(0, true), (Point{0.3, -0.1}));
    EXPECT_EQ(sentAim(1, false), (Point{0.5, 0}));
    EXPECT_EQ(sentAim(10, true), (Point{307.0 / 1024, -102.0 / 1024}));
    EXPECT_EQ(sentAim(20, true), (Point{314573 * 0x1p-20, -104858 * 0x1p-20}));
    EXPECT_THROW(Core({.aimFractionBits = 21}), Error);
}

TEST(Core, ChecksEachTickOfAPackedUpdateWithinThePollsBound) {
    int verified = 0;
    Scripted test({.maxTicksPerPoll = 3, .onTick = [&](auto&&...) { ++verified; }});
    EXPECT_FALSE(test.sent<wire::Hello>().at(0).batchIdleTicks);
    test.tell({welcome(), test.snapshot()});
    std::vector<wire::PackedTick> ticks(6);
    for (wire::PackedTick& tick : ticks) tick.hash = test.step().hash;
    ticks[4].hash ^= 1;
    const Bytes frame = wire::encodePackedFrame(1, ticks, {});
    EXPECT_TRUE(test.exchange({.received = frame}).busy);
    EXPECT_EQ(verified, 3);
    test.exchange({});
    EXPECT_EQ(verified, 4);
    EXPECT_EQ(test.sent<wire::HashReport>().back().tick, 5U);

    test.tell({wire::PackedUpdate{{0}}});
    test.expectClosedWith("cannot follow the server");
}

TEST(Core, BoundsTheWorkOfOnePollAndReadsAllThatCameBeforeAHangUp) {
    Scripted test({.maxTicksPerPoll = 10});
    std::vector<wire::ServerMessage> messages{welcome(), test.snapshot()};
    for (int i = 0; i < 25; ++i) messages.emplace_back(test.step());
    EXPECT_TRUE(test.tell(messages).busy);
    EXPECT_EQ(test.core.status().tick, 10U);
    EXPECT_EQ(test.core.status().phase, Phase::catchingUp);
    EXPECT_FALSE(test.exchange({.closed = "gone"}).close);
    EXPECT_TRUE(test.exchange({}).close);
    EXPECT_EQ(test.core.confirmed()->hash(), test.world.hash());
    EXPECT_TRUE(test.lost.retrying);
}

TEST(Core, StopsAtAWrongHashAndComesBackForASnapshotIfTheServerHangsUp) {
    Scripted test;
    test.tell({welcome(), test.snapshot(), test.step()});
    wire::TickUpdate wrong = test.step();
    ++wrong.hash;
    test.tell({wrong, test.step()});
    EXPECT_EQ(test.core.confirmed(), nullptr);
    EXPECT_EQ(test.sent<wire::HashReport>().back().hash, wrong.hash - 1);

    test.tell({wire::StateRequest{2}, wire::StateRequest{2}});
    ASSERT_EQ(test.sent<wire::SnapshotChunk>().size(), 1U);
    EXPECT_EQ(std::get<wire::Desync>(test.exchange({.closed = "gone"}).notices.at(0)).tick, 2U);
    test.now += microsPerSecond;
    ASSERT_TRUE(test.exchange({}).open);
    test.exchange({.opened = true});
    EXPECT_FALSE(test.sent<wire::Hello>().at(1).resume);
}

TEST(Core, LosesNothingWhenTheGamesCallbackThrows) {
    Scripted test({.onTick = [](const World& world, const TickResult&) {
        if (world.tick() == 1) throw Error(ErrorCode::invalid, "the game's own");
    }});
    EXPECT_THROW(test.tell({welcome(), test.snapshot(), test.step(), test.step()}), Error);
    EXPECT_TRUE(std::holds_alternative<Connected>(test.exchange({}).notices.at(0)));
    EXPECT_EQ(test.core.status().tick, 2U);
}

TEST(Core, FollowsCompressedTicksAndRefusesSpoiltOnes) {
    const auto follow = [](Scripted& test, const auto& spoil) {
        test.tell({welcome(), test.snapshot()});
        const wire::TickUpdate update = test.step();
        auto compressed = wire::compressTick({update.tick, update.hash},
                                             protocol::encode(wire::ServerMessage(update)));
        spoil(compressed);
        test.tell({compressed});
    };
    Scripted whole;
    follow(whole, [](wire::CompressedTick&) {});
    EXPECT_TRUE(whole.sent<wire::Hello>().at(0).compressedTicks);
    EXPECT_EQ(whole.core.confirmed()->hash(), whole.world.hash());

    Scripted cut;
    follow(cut, [](wire::CompressedTick& tick) { tick.data.pop_back(); });
    cut.expectClosedWith("compressed tick 1 is damaged");

    Scripted mislabelled;
    follow(mislabelled, [](wire::CompressedTick& tick) { ++tick.hash; });
    mislabelled.expectClosedWith("compressed tick 1 holds something else");
}

TEST(Core, SaysWhyItCannotFollowAServer) {
    Scripted web;
    const std::string answer = "HTTP/1.1 400 Bad Request\r\n";
    web.exchange({.received = Bytes(answer.begin(), answer.end())});
    web.expectClosedWith("not a Pawl server");

    Scripted newer;
    wire::Welcome other = welcome();
    other.revision = 999;
    newer.tell({other});
    newer.expectClosedWith("revision 999");

    Scripted gap;
    gap.tell({welcome(), gap.snapshot(), wire::TickUpdate{5}});
    gap.expectClosedWith("tick 5 came after 0");

    Scripted pieces;
    pieces.tell({welcome(), wire::SnapshotChunk{0, 0, 10, 4, {1}}});
    pieces.expectClosedWith("do not fit");

    Scripted resumed;
    other = welcome();
    other.resumed = true;
    resumed.tell({other, wire::TickUpdate{1}});
    resumed.expectClosedWith("no world");

    Scripted mute;
    mute.now += 11 * microsPerSecond;
    mute.exchange({});
    mute.expectClosedWith("did not answer");
}

TEST(Client, RefusesBadAddressesAndOptions) {
    for (const char* address : {"", ":7400", "host:", "host:0", "host:65536", "host:74x", "::1",
                                "[::1", "[::1]7400", "http://host:1", "two words:1"}) {
        EXPECT_THROW(Client{address}, Error) << address;
    }
    for (const char* address : {"localhost", "127.0.0.1:1", "[::1]:65535", "[::1]"}) {
        EXPECT_NO_THROW(Client{address}) << address;
    }
    const std::string here = "127.0.0.1:1";
    EXPECT_THROW(Client(here, {.room = std::string(65, 'r')}), Error);
    EXPECT_THROW(Client(here, {.feed = wire::Feed::viewer, .prediction = PredictionOptions{}}),
                 Error);
    EXPECT_THROW(Client(here, {}, {.tls = TlsOptions{"no such file.pem"}}), Error);
}

TEST(Client, ReconnectsWithTheNewestTicket) {
    Scripted server({.ticket = "first"});
    server.tell({welcome()});
    server.core.setTicket("second");
    EXPECT_THROW(server.core.setTicket(std::string(4097, 'x')), Error);
    server.exchange({.closed = "reset"});
    server.now += microsPerSecond;
    ASSERT_TRUE(server.exchange({}).open);
    server.exchange({.opened = true});
    EXPECT_EQ(server.sent<wire::Hello>().at(0).ticket, "first");
    EXPECT_EQ(server.sent<wire::Hello>().at(1).ticket, "second");
}

}  // namespace
}  // namespace pawl::client
