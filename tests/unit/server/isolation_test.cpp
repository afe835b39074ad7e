// One player's traffic, and players who come in the same tick as a bot.
#include <gtest/gtest.h>

#include "rig.hpp"

namespace pawl::server::test {
namespace {

using namespace std::chrono_literals;

std::vector<Operation> messagesOf(std::size_t kilobytes) {
    std::vector<Operation> messages(kilobytes, PostGameMessage{0, Bytes(1000, 7)});
    return messages;
}

std::size_t countAccepted(const Peer& peer) {
    return std::ranges::count_if(peer.replies(),
                                 [](const auto& each) { return each.outcome.ok(); });
}

TEST(ByteBudget, HoldsAFloodToItsRateLosesNothingAndDelaysNobodyElse) {
    for (const std::size_t kilobytes : {4U, 20U, 100U}) {
        Rig rig({.limits = {.tickBytes = 50'000, .bytesPerSecond = 100'000}});
        const Peer& viewer = rig.connect({.feed = wire::Feed::viewer, .role = Role::spectator});
        const Peer& loud = rig.play("loud");
        const Peer& ada = rig.play("ada");
        const std::size_t count = 600 / kilobytes;
        for (std::uint64_t number = 1; number <= count; ++number) {
            rig.say(loud, wire::Submit{number, 0, messagesOf(kilobytes)});
        }
        rig.pass(2s);
        EXPECT_GT(viewer.bytesRead, 200'000U);
        EXPECT_LT(viewer.bytesRead, 300'000 + 1000 * kilobytes);
        rig.say(ada, wire::Submit{1, 0, messagesOf(1)});
        rig.tick();
        EXPECT_EQ(countAccepted(ada), 1U);
        rig.pass(5s);
        EXPECT_EQ(countAccepted(loud), count);
    }
}

TEST(ByteBudget, ByDefaultKeepsAFloodFromDroppingAStalledViewerOrFillingTheDisk) {
    Rig rig;
    Peer& viewer = rig.connect({.feed = wire::Feed::viewer, .role = Role::spectator});
    const Peer& loud = rig.play("loud");
    rig.tick();
    viewer.reading = false;
    for (std::uint64_t number = 1; number <= 240; ++number) {
        rig.say(loud, wire::Submit{number, 0, messagesOf(80)});
        rig.tick();
    }
    EXPECT_FALSE(viewer.closed);
    EXPECT_EQ(rig.room().info().clients, 2U);
    std::size_t journalBytes = 0;
    for (const auto& [name, content] : rig.disk->files) journalBytes += content.size();
    EXPECT_GT(countAccepted(loud), 20U);
    EXPECT_LT(journalBytes, 3U << 20);
}

TEST(ByteBudget, LetsTheLargestCommandThroughAndIsNotResetByLeaving) {
    Rig rig({.limits = {.tickBytes = 1000}});
    const Peer& first = rig.play("loud");
    rig.say(first, wire::Submit{1, 0, messagesOf(990)});
    rig.tick();
    EXPECT_EQ(countAccepted(first), 1U);
    rig.say(first, wire::Goodbye{.reason = wire::CloseReason::leaving});
    rig.tick(2);
    const Peer& again = rig.play("loud");
    rig.say(again, wire::Submit{2, 0, messagesOf(1)});
    rig.pass(3s);
    EXPECT_EQ(countAccepted(again), 0U);
    rig.pass(2s);
    EXPECT_EQ(countAccepted(again), 1U);
}

TEST(ByteBudget, ExemptsAdminsAndCanBeTurnedOff) {
    for (const bool admin : {true, false}) {
        Rig rig({.limits = {.tickBytes = 1000, .bytesPerSecond = admin ? 1000U : 0U}});
        const Peer& sender = admin ? rig.connect() : rig.play("ada");
        for (std::uint64_t number = 1; number <= 10; ++number) {
            rig.say(sender, wire::Submit{number, 0, messagesOf(20)});
        }
        rig.tick(10);
        EXPECT_EQ(countAccepted(sender), 10U);
    }
}

TEST(ByteBudget, ChargesForALargeBodyThatViewersAreSentAgain) {
    Rig rig({.limits = {.tickBytes = 50'000, .bytesPerSecond = 100'000}});
    const Peer& viewer = rig.connect({.feed = wire::Feed::viewer, .role = Role::spectator});
    const Peer& loud = rig.play("loud");
    const BodyDef large{.name = "large",
                        .settings = {.position = Point{0, 500}, .awake = false},
                        .shapes = std::vector(300, ShapeDef{.radius = 0.5F})};
    rig.say(loud, wire::Submit{1, 0, {large}});
    for (std::uint64_t number = 2; number <= 120; ++number) {
        const SetBody edit{"large", {.linearDamping = static_cast<float>(number)}};
        rig.say(loud, wire::Submit{number, 0, {edit}});
        rig.tick();
    }
    EXPECT_GT(viewer.bytesRead, 200'000U);
    EXPECT_LT(viewer.bytesRead, 400'000U);
}

TEST(ByteBudget, ChargesForTheDataThatViewersAreSentAgain) {
    GameData bulk;
    for (char letter = '0'; bulk.size() < 31; ++letter) {
        bulk.push_back({.key = 'k' + std::string(63, letter), .text = std::string(64, 'x')});
    }
    for (const bool onJoint : {false, true}) {
        Rig rig({.limits = {.tickBytes = 20'000, .bytesPerSecond = 50'000}});
        const Peer& viewer = rig.connect({.feed = wire::Feed::viewer, .role = Role::spectator});
        const Peer& loud = rig.play("loud");
        const JointDef joint{.name = "j", .type = JointType::weld, .bodyB = "b", .data = bulk};
        rig.say(loud, wire::Submit{1, 0, {BodyDef{.name = "b", .data = bulk}, joint}});
        for (std::uint64_t number = 2; number <= 120; ++number) {
            const GameData edit{{.key = "n", .integer = static_cast<std::int64_t>(number)}};
            const Operation operation = onJoint ? Operation(SetJoint{.joint = "j", .data = edit})
                                                : SetBody{.body = "b", .data = edit};
            rig.say(loud, wire::Submit{number, 0, {operation}});
            rig.tick();
        }
        EXPECT_GT(viewer.bytesRead, 100'000U);
        EXPECT_LT(viewer.bytesRead, 200'000U);
    }
}

class JoinsABot : public Rules {
public:
    std::vector<Command> afterTick(const World& world, std::span<const Command> /*commands*/,
                                   const TickResult& result) override {
        if (result.tick != 1) return {};
        return {{{Join{world.lastPlayerId() + 1, "bot"}}}};
    }
};

std::string nameOfPlayer(const Rig& rig, const Peer& peer) {
    return rig.world().player(peer.last<wire::Welcome>().player).value_or(PlayerState{}).name;
}

TEST(Bots, OfTheRulesOrTheScriptNeverShareAnIdWithAClientOfTheSameTick) {
    for (const bool scripted : {false, true}) {
        RigOptions options;
        if (scripted) {
            options.script = {{1, {{Join{1, "bot"}}}}};
        } else {
            options.rules = std::make_shared<JoinsABot>();
        }
        Rig rig(options);
        rig.watch();
        rig.tick();
        const Peer& ada = rig.play("ada");
        const Peer& bob = rig.play("bob");
        rig.tick(2);
        EXPECT_EQ(rig.world().player(1).value_or(PlayerState{}).name, "bot");
        EXPECT_EQ(nameOfPlayer(rig, ada), "ada");
        EXPECT_EQ(nameOfPlayer(rig, bob), "bob");
        EXPECT_EQ(rig.recover().hash(), rig.world().hash());
    }
}

TEST(Bots, OfTheAdminApiJoinBetweenClientsOrAreRefused) {
    Rig rig;
    std::map<PlayerId, ErrorCode> codes;
    const auto join = [&](PlayerId id) {
        const auto note = [&, id](const wire::Reply& reply) { codes[id] = reply.outcome.code; };
        rig.room().submit({{Join{id, "bot" + std::to_string(id)}}}, 0, note, rig.now);
    };
    const Peer& ada = rig.play("ada");
    join(1);
    join(2);
    const Peer& bob = rig.play("bob");
    join(4);
    const Peer& cy = rig.play("cy");
    rig.tick(2);
    using enum ErrorCode;
    EXPECT_EQ(codes, (std::map<PlayerId, ErrorCode>{{1, taken}, {2, none}, {4, none}}));
    EXPECT_EQ(nameOfPlayer(rig, ada), "ada");
    EXPECT_EQ(nameOfPlayer(rig, bob), "bob");
    EXPECT_EQ(nameOfPlayer(rig, cy), "cy");
}

}  // namespace
}  // namespace pawl::server::test
