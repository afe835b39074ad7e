// Packed replicas hear what plain ones do, wherever they start.
#include <gtest/gtest.h>

#include "rig.hpp"

namespace pawl::server::test {
namespace {

using namespace std::chrono_literals;

wire::Hello packedReplica(Role role = Role::spectator) {
    return {
        .feed = wire::Feed::replica, .role = role, .compressedTicks = true, .packedUpdates = true};
}

void sayPacked(Rig& rig, const Peer& peer, std::uint64_t sequence) {
    const double along = static_cast<double>(sequence) / 64;
    const Bytes frame =
        wire::encodePackedFrame(wire::Submit{sequence, 0, {SetInput{.aim = Point{along, 1}}}});
    rig.say(peer, wire::decodeClientMessage(std::span(frame).subspan(4)));
}

TEST(PackedReplicas, JoinResumeAndCatchUpAtAnyTickBesideAPlainOne) {
    Rig rig;
    Peer& plain = rig.watch();
    const Peer& player = rig.play("ann");
    Peer& stalled = rig.connect(packedReplica());
    std::vector<Peer*> packed{&stalled};
    for (std::uint64_t sequence = 1; sequence <= 100; ++sequence) {
        stalled.reading = sequence < 5 || sequence > 95;
        sayPacked(rig, player, sequence);
        rig.tick();
        if (sequence == 10 || sequence == 31) packed.push_back(&rig.connect(packedReplica()));
        if (sequence != 90) continue;
        // It is further behind than one frame holds.
        wire::Hello hello = packedReplica();
        hello.resume = {stalled.replica().tick(), stalled.replica().hash()};
        Peer& resumed = rig.connect(hello);
        resumed.world.emplace(stalled.replica().image());
        rig.settle();
        EXPECT_TRUE(resumed.last<wire::Welcome>().resumed);
        EXPECT_EQ(resumed.all<wire::PackedUpdate>().size(), 2U);
        packed.push_back(&resumed);
    }
    EXPECT_TRUE(plain.all<wire::PackedUpdate>().empty());
    EXPECT_EQ(plain.replica().hash(), rig.world().hash());
    EXPECT_EQ(player.replies().size(), 100U);
    for (Peer* peer : packed) {
        EXPECT_EQ(peer->replica().hash(), rig.world().hash());
        EXPECT_EQ(peer->mismatches, 0U);
        EXPECT_TRUE(peer->all<wire::TickUpdate>().empty());
    }
}

TEST(PackedReplicas, GetALargeTickCompressedAndGoOnWithChanges) {
    Rig rig;
    Peer& peer = rig.connect(packedReplica(Role::player));
    for (std::uint64_t sequence = 1; sequence <= 40; ++sequence) {
        if (sequence == 25 || sequence == 30) {
            const PostGameMessage message{0, Bytes(sequence == 25 ? 4000 : 4090, 7)};
            rig.room().submit({{message, message}}, 0, [](auto&&...) {}, rig.now);
        }
        sayPacked(rig, peer, sequence);
        rig.tick();
    }
    EXPECT_EQ(peer.all<wire::CompressedTick>().size(), 1U);
    EXPECT_EQ(peer.replica().hash(), rig.world().hash());
    EXPECT_EQ(peer.mismatches, 0U);
}

TEST(PackedReplies, ShareTheTicksFrameUnlessTheyHaveMoreToSay) {
    Rig rig;
    const Peer& peer = rig.connect(packedReplica(Role::player));
    rig.tick(2);
    const std::size_t frames = peer.all<wire::PackedUpdate>().size();
    sayPacked(rig, peer, 1);
    rig.tick();
    EXPECT_EQ(peer.all<wire::PackedUpdate>().size(), frames + 1);
    ASSERT_EQ(peer.packedReplies.size(), 1U);
    EXPECT_EQ(peer.packedReplies[0].sequence, 1U);
    EXPECT_EQ(peer.packedReplies[0].tick, rig.world().tick() - 1);

    rig.say(peer, wire::Submit{2, 0, {DestroyBody{"ghost"}}});
    rig.tick();
    EXPECT_EQ(peer.last<wire::Replies>().replies.at(0).outcome.code, ErrorCode::notFound);
}

TEST(PackedSubmits, MeetTheSameRefusalsAndAMalformedOneEndsTheConnection) {
    Rig rig;
    const Peer& spectator = rig.watch();
    sayPacked(rig, spectator, 1);
    const Peer& player = rig.play("ann");
    EXPECT_TRUE(player.last<wire::Welcome>().packedSubmits);
    rig.say(player, wire::PackedSubmit{{0xFF}});
    rig.tick();
    EXPECT_EQ(spectator.replies().at(0).outcome.code, ErrorCode::forbidden);
    EXPECT_EQ(player.last<wire::Goodbye>().reason, wire::CloseReason::malformed);
}

class IdleBatches : public testing::Test {
protected:
    /// Runs until the replica lacks some ticks.
    void startWaiting() {
        wire::Hello hello = packedReplica();
        hello.batchIdleTicks = true;
        peer = &rig.connect(hello);
        rig.tick();
        rig.say(*peer, wire::HashReport{rig.world().tick(), rig.world().hash()});
        rig.tick(58);
        EXPECT_EQ(lag(), 0U);
        rig.tick(11);
        EXPECT_EQ(lag(), 2U);
    }
    [[nodiscard]] Tick lag() const { return rig.world().tick() - peer->replica().tick(); }

    Rig rig;
    Peer* peer = nullptr;
};

TEST_F(IdleBatches, HoldFourTicksAndEndWithTheFirstCommand) {
    startWaiting();
    rig.tick();
    EXPECT_EQ(lag(), 3U);
    rig.tick();
    EXPECT_EQ(lag(), 0U);
    rig.tick();
    rig.room().submit({{SetValue{"key", {1}}}}, 0, [](auto&&...) {}, rig.now);
    for (int tick = 0; tick < 60; ++tick) {
        rig.tick();
        ASSERT_EQ(lag(), 0U);
    }
}

TEST_F(IdleBatches, LeaveNothingUnsentWhenTheRoomPauses) {
    startWaiting();
    rig.room().setPaused(true, "", rig.now);
    rig.pass(1ms);
    EXPECT_EQ(lag(), 0U);
}

TEST_F(IdleBatches, LeaveNothingUnsentWhenTheServerStops) {
    startWaiting();
    rig.room().shutDown(wire::CloseReason::unavailable, rig.now);
    rig.settle();
    EXPECT_EQ(lag(), 0U);
}

}  // namespace
}  // namespace pawl::server::test
