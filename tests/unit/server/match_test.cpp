// A room's side of a match: starting, refusing, kicking, banning and finishing.
#include <gtest/gtest.h>

#include "rig.hpp"

namespace pawl::server::test {
namespace {

using wire::CloseReason;

/// Does what the test has set.
struct Puppet : Rules {
    std::vector<Command> start(const World& /*world*/, std::string_view settings) override {
        starts.emplace_back(settings);
        if (settings == R"({"bad":1})") throw Error(ErrorCode::notFound, "no such map");
        return {{{SetValue{"started", {1}}}}};
    }
    Optional<std::string> refuseJoiner(const World& /*world*/, const Identity& who) override {
        if (who.player == "boom") throw Error(ErrorCode::invalid, "a bug");
        return who.team == 3 ? Optional<std::string>("no such team") : std::nullopt;
    }
    Rulings rulings(const World& /*world*/) override { return std::exchange(next, {}); }

    std::vector<std::string> starts;
    Rulings next;
};

class Matches : public testing::Test {
protected:
    void restart() { rig = std::make_unique<Rig>(RigOptions{.rules = rules, .disk = rig->disk}); }

    Peer& join(const std::string& name, const std::string& ticket) {
        return rig->connect({.ticket = ticket, .role = Role::player, .player = name});
    }
    /// "welcome", or the reason why not.
    std::string tryToJoin(const std::string& name, const std::string& ticket) {
        const Peer& peer = join(name, ticket);
        return peer.closed ? std::string(nameOf(peer.last<wire::Goodbye>().reason)) : "welcome";
    }
    [[nodiscard]] bool isPresent(PlayerId id) const {
        return rig->world().player(id).value_or(PlayerState{}).present;
    }
    void submit(Operation operation) {
        rig->room().submit({{std::move(operation)}}, 0, [](const auto& /*reply*/) {}, rig->now);
    }

    std::shared_ptr<Puppet> rules = std::make_shared<Puppet>();
    std::unique_ptr<Rig> rig = std::make_unique<Rig>(RigOptions{.rules = rules});
};

TEST_F(Matches, StartOnceAndTheirFirstCommandsOutlastACrash) {
    restart();
    rig->tick();
    EXPECT_EQ(rules->starts, std::vector<std::string>{"{}"});
    EXPECT_EQ(rig->world().value("started").size(), 1U);
}

TEST_F(Matches, KeepTheirSettingsAndWriteNothingIfTheRulesRefuseThem) {
    rig = std::make_unique<Rig>(RigOptions{.rules = rules, .game = "{\"laps\": 3, // or 5\n}"});
    rig->tick(3);
    restart();
    EXPECT_EQ(rules->starts.back(), R"({"laps":3})");
    EXPECT_EQ(rig->room().match().gameSettings, R"({"laps":3})");

    const RigOptions refused{.rules = rules, .game = R"({"bad": 1})"};
    try {
        const Rig never(refused);
        FAIL();
    } catch (const Error& error) {
        EXPECT_EQ(error.code(), ErrorCode::invalid);
        EXPECT_STREQ(error.what(), "the rules refuse the room: no such map");
    }
    EXPECT_TRUE(refused.disk->files.empty());
}

TEST(GameJson, IsMadeStrictAndBounded) {
    EXPECT_EQ(
        checkedGameJson(R"({"a": [-7, 18446744073709551615, 0.1, null, true, "\n", {}],})", ""),
        R"({"a":[-7,18446744073709551615,0.1,null,true,"\n",{}]})");
    const std::string largest = '"' + std::string(maxGameJsonBytes - 2, 'x') + '"';
    EXPECT_EQ(checkedGameJson(" " + largest, ""), largest);
    EXPECT_THROW(checkedGameJson("[" + largest.substr(0, largest.size() - 2) + "\"]", ""), Error);
    EXPECT_THROW(newMatch("[]"), Error);
    EXPECT_THROW(newMatch("{"), Error);
}

TEST_F(Matches, RefuseAJoinerWhoThenLeavesNoTrace) {
    const auto goodbye = rig->connect({.player = "ada", .team = 3}).last<wire::Goodbye>();
    EXPECT_EQ(goodbye.reason, CloseReason::refused);
    EXPECT_EQ(goodbye.message, "no such team");
    EXPECT_FALSE(goodbye.retry);
    rig->tick();
    EXPECT_FALSE(rig->world().player(1));
    EXPECT_EQ(tryToJoin("ada", "one"), "welcome");
    EXPECT_EQ(tryToJoin("boom", "one"), "room_failed");
}

TEST_F(Matches, KickATicketAndBanANameAcrossARestart) {
    const Peer& ada = join("ada", "a1");
    const Peer& bob = join("bob", "b1");
    rig->tick();
    rig->say(ada, wire::Submit{1, rig->world().tick() + 5, {SetControl{0, 1}}});
    rules->next.kicks = {{1, "idle", false}, {2, "cheating", true}, {99, "nobody", true}};
    rig->tick(2);
    EXPECT_EQ(ada.last<wire::Goodbye>().reason, CloseReason::kicked);
    EXPECT_EQ(ada.last<wire::Goodbye>().message, "idle");
    EXPECT_EQ(bob.last<wire::Goodbye>().reason, CloseReason::banned);
    EXPECT_FALSE(ada.last<wire::Goodbye>().retry || bob.last<wire::Goodbye>().retry);
    EXPECT_FALSE(isPresent(1) || isPresent(2));

    // First from the ticks, and then from a keyframe.
    for (int life = 0; life < 3; ++life, restart()) {
        EXPECT_EQ(tryToJoin("ada", "a1"), "kicked");
        EXPECT_EQ(tryToJoin("bob", "b2"), "banned");
        EXPECT_EQ(tryToJoin("ada", "a2"), "welcome");
        rig->tick();
    }
    const RoomStart moved = importRoom(encodeExport(rig->room().exported()));
    EXPECT_EQ(moved.match.exclusions.size(), 2U);
}

TEST_F(Matches, KickTheTicketOfAPlayerWhoHasNotComeBackSinceARestart) {
    join("ada", "a1");
    rig->tick();
    restart();
    rules->next.kicks = {{1, "away", false}};
    rig->tick();
    EXPECT_EQ(tryToJoin("ada", "a1"), "kicked");
}

TEST_F(Matches, KickGuestsAndBots) {
    const Peer& guest = rig->connect({.session = "s1"});
    const Peer& nameless = rig->connect();
    rig->tick();
    submit(Join{3, "bot"});
    rig->tick();
    ASSERT_TRUE(isPresent(3));
    rules->next.kicks = {{1}, {2}, {3}};
    rig->tick(2);
    EXPECT_TRUE(guest.closed && nameless.closed);
    EXPECT_FALSE(rig->world().player(1) || rig->world().player(2) || isPresent(3));
    EXPECT_TRUE(rig->connect({.session = "s1"}).closed);
    EXPECT_FALSE(rig->connect({.session = "s2"}).closed);
    EXPECT_FALSE(rig->connect().closed);
}

TEST_F(Matches, TakeTheHostsLeaveOfAConnectedPlayerAsAKick) {
    for (const bool forget : {false, true}) {
        const std::string name = forget ? "bob" : "ada";
        const Peer& peer = join(name, "one");
        const PlayerId id = peer.last<wire::Welcome>().player;
        rig->tick();
        submit(Leave{id, forget});
        rig->tick(5);
        EXPECT_FALSE(isPresent(id));
        EXPECT_EQ(peer.last<wire::Goodbye>().reason, CloseReason::kicked);
        EXPECT_EQ(tryToJoin(name, "one"), "kicked");
    }
    Peer& gone = join("cy", "one");
    rig->tick();
    rig->hangUp(gone);
    rig->tick(2);
    EXPECT_EQ(tryToJoin("cy", "one"), "welcome");
}

TEST_F(Matches, LetAnAdminBanAndPardonInAPausedRoom) {
    const Peer& watcher = rig->connect({.role = Role::spectator, .player = "eve"});
    rig->room().setPaused(true, "", rig->now);
    rig->room().kick("eve", std::string(255, 'x') + "\xC3\xA9", true, rig->now);
    rig->room().kick("zed", "\xFF\xC3", true, rig->now);
    EXPECT_THROW(rig->room().kick("nobody", "", false, rig->now), Error);
    EXPECT_THROW(rig->room().kick(std::string(65, 'x'), "", true, rig->now), Error);
    rig->settle();
    EXPECT_EQ(watcher.last<wire::Goodbye>().message, std::string(255, 'x'));

    restart();
    EXPECT_EQ(join("zed", "one").last<wire::Goodbye>().message, "\uFFFD\uFFFD");
    rig->room().pardon("zed", rig->now);
    EXPECT_THROW(rig->room().pardon("zed", rig->now), Error);
    rig->settle();
    restart();
    EXPECT_EQ(tryToJoin("zed", "one"), "welcome");
    EXPECT_EQ(tryToJoin("eve", "one"), "banned");
}

TEST_F(Matches, ForgetKicksBeforeBansAtTheirLimit) {
    rig->room().kick("first", "", true, rig->now);
    join("ada", "one");
    rig->room().kick("ada", "", false, rig->now);
    for (std::size_t ban = 2; ban < Match::maxExclusions; ++ban) {
        rig->room().kick("p" + std::to_string(ban), "", true, rig->now);
    }
    EXPECT_EQ(tryToJoin("ada", "one"), "kicked");
    rig->room().kick("past", "", true, rig->now);
    EXPECT_EQ(tryToJoin("ada", "one"), "welcome");
    EXPECT_EQ(tryToJoin("first", "one"), "banned");
    rig->room().kick("further", "", true, rig->now);
    EXPECT_EQ(tryToJoin("first", "one"), "welcome");
    EXPECT_EQ(tryToJoin("further", "one"), "banned");
}

TEST_F(Matches, TellTheResultAfterTheLastTickOnceItIsDurable) {
    Peer& replica = rig->watch();
    Peer& viewer = rig->connect({.feed = wire::Feed::viewer, .view = {.rateHertz = 1}});
    rig->tick(5);
    rig->held = JobKind::sync;
    rules->next.result = R"({"winner": "ada"})";
    rig->pass(std::chrono::seconds(1));
    EXPECT_EQ(rig->world().tick(), 6U);
    EXPECT_FALSE(replica.closed || rig->room().info().result);

    rig->held.reset();
    rig->settle();
    for (const Peer* peer : {&replica, &viewer, &join("late", "one")}) {
        const auto goodbye = std::get<wire::Goodbye>(peer->heard.back());
        EXPECT_EQ(goodbye.reason, CloseReason::finished);
        EXPECT_EQ(goodbye.result, R"({"winner":"ada"})");
        EXPECT_FALSE(goodbye.retry);
    }
    EXPECT_EQ(replica.replica().tick(), 6U);
    EXPECT_EQ(viewer.last<wire::Poses>().tick, 6U);
    EXPECT_THROW(submit(SetValue{"late", {1}}), Error);

    rig = std::make_unique<Rig>(RigOptions{.disk = rig->disk->afterPowerCut()});
    rig->room().wake(rig->now + std::chrono::seconds(1));
    EXPECT_EQ(rig->world().tick(), 6U);
    EXPECT_EQ(rig->room().info().result, R"({"winner":"ada"})");
}

TEST_F(Matches, GiveAnOlderClientOnlyReasonsThatItKnows) {
    const auto old = [&](const std::string& name, std::uint32_t team = 0) -> const Peer& {
        return rig->connect({.player = name, .team = team, .closeReasons = 15});
    };
    const auto told = [](const Peer& peer) {
        const auto goodbye = peer.last<wire::Goodbye>();
        return std::string(nameOf(goodbye.reason)) + (goodbye.retry ? ", retry, " : ", ") +
               goodbye.message;
    };
    const Peer& ada = old("ada");
    const Peer& bob = old("bob");
    rules->next.kicks = {{1, "cheating", true}};
    rig->tick();
    EXPECT_EQ(told(ada), "unauthorized, banned: cheating");
    EXPECT_EQ(told(old("cy", 3)), "unauthorized, refused: no such team");
    rules->next.result = "[1]";
    rig->tick();
    EXPECT_EQ(told(bob), "room_closed, the match has finished: [1]");
}

TEST_F(Matches, FailTheRoomOnAResultThatIsNotJson) {
    rules->next.result = "ada wins";
    rig->pass(std::chrono::seconds(1));
    EXPECT_EQ(rig->room().state(), wire::RoomState::failed);
    EXPECT_TRUE(rig->logged("the rules' result"));
    EXPECT_EQ(rig->recover().tick(), 0U);
}

}  // namespace
}  // namespace pawl::server::test
