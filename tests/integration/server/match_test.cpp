// A match from its creation to its result, as a backend sees it, over real sockets and files.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "pawl/protocol/journal.hpp"
#include "pawl/server/server.hpp"
#include "sockets.hpp"
#include "support/server_process.hpp"

namespace pawl::test {
namespace {

/// It ends when someone sets the value "over".
class Duel : public server::Rules {
    std::vector<Command> start(const World& /*world*/, std::string_view settings) override {
        if (contains(settings, "moon")) throw Error(ErrorCode::notFound, "there is no such map");
        return {};
    }
    server::Rulings rulings(const World& world) override {
        if (!world.value("bug").empty()) throw std::runtime_error("a bug in the rules");
        if (world.value("over").empty()) return {};
        return {.result = R"({"winner": "ada"})"};
    }
};

class Backend : public testing::Test {
protected:
    HttpAnswer call(const std::string& request, const std::string& body = {}) {
        return http(server.httpPort(), request, body);
    }

    /// Follows the feed to the next event of this type.
    server::RoomEvent awaitEvent(server::RoomEventType type) {
        while (true) {
            for (; !unread.empty(); unread.erase(unread.begin())) {
                if (unread.front().type != type) continue;
                const server::RoomEvent event = unread.front();
                unread.erase(unread.begin());
                return event;
            }
            server::EventPage page = server.events(cursor, std::chrono::minutes(1));
            if (page.events.empty()) throw std::runtime_error("no event came");
            unread = std::move(page.events);
            cursor = page.cursor;
        }
    }

    TemporaryFolder folder;
    server::Server server{
        {.port = 0,
         .httpPort = 0,
         .dataFolder = folder.path(),
         .makeRules = [](const auto& /*room*/) { return std::make_unique<Duel>(); },
         .log = [](server::LogLevel /*level*/, std::string_view /*line*/) {}}};
    std::string cursor;
    std::vector<server::RoomEvent> unread;
};

TEST_F(Backend, HasItsSettingsRefusedAndNothingIsLeft) {
    const HttpAnswer refused = call("PUT /rooms/duel", R"({"game": {"map": "moon"}})");
    EXPECT_EQ(refused.status, 400);
    EXPECT_PRED2(contains, refused.body, "there is no such map");
    EXPECT_THROW(server.createRoom("duel", World(), {}, R"({"map": "moon"})"), Error);
    EXPECT_FALSE(std::filesystem::exists(folder.path("duel")));
    EXPECT_EQ(call("PUT /rooms/duel", R"({"game": {"map": "mars"}})").status, 201);
    EXPECT_EQ(awaitEvent(server::RoomEventType::created).position, 1U);
}

TEST_F(Backend, HearsOfTheResultAndFetchesWhatIsLeft) {
    server.createRoom("duel", protocol::readScene(ropeScene, "rope"), {}, R"({"laps": 3})");
    const std::string id = server.room("duel").id;
    std::filesystem::create_directory(folder.path("duel/desyncs"));
    std::ofstream(folder.path("duel/desyncs/1-tick-2.desync")) << "ab";
    Process watcher({pawlPath(), "watch", "127.0.0.1:" + std::to_string(server.port()), "--room",
                     "duel", "--ticks", "1000000"});
    ASSERT_TRUE(eventually([&] { return contains(watcher.err(), "joined"); }));
    WireClient player(server.port(), {.room = "duel", .player = "ada"});
    const Tick tick = player.run({SetValue{"over", {1}}}).tick + 1;
    // Like the first release, this client does not say which reasons it knows.
    const auto goodbye = player.await<wire::Goodbye>();
    EXPECT_EQ(goodbye.reason, wire::CloseReason::roomClosed);
    EXPECT_EQ(goodbye.result, R"({"winner":"ada"})");
    EXPECT_EQ(watcher.wait(), 0);
    EXPECT_PRED2(contains, watcher.err(), R"(finished: {"winner":"ada"})");
    EXPECT_PRED2(contains, watcher.err(), "up to tick " + std::to_string(tick) + ";");

    const server::RoomEvent finished = awaitEvent(server::RoomEventType::finished);
    EXPECT_EQ(std::tie(finished.id, finished.tick), std::tie(id, tick));
    EXPECT_EQ(awaitEvent(server::RoomEventType::closed).id, id);
    EXPECT_PRED2(contains, call("GET /events").body, R"("result": {"winner":"ada"})");

    server.createRoom("duel", World());
    server.closeRoom("duel");
    EXPECT_EQ(server.closedRooms("duel").at(1).id, id);
    EXPECT_FALSE(server.closedRoom("duel", "latest").result);
    const server::RoomEnding ending = server.closedRoom("duel", id);
    EXPECT_EQ(ending.result, finished.detail);
    EXPECT_EQ(ending.gameSettings, R"({"laps":3})");
    EXPECT_EQ(ending.tick, tick);
    EXPECT_EQ(server.closedDesync("duel", id, ending.desyncs.at(0)), (Bytes{'a', 'b'}));

    const Bytes journal = server.closedJournal("duel", id);
    EXPECT_EQ(call("PUT /rooms/again", std::string(protocol::asText(journal))).status, 400);
    const std::string cut = "GET /closed/duel/" + id + "/journal?to=" + std::to_string(tick - 1);
    EXPECT_EQ(call("PUT /rooms/again?paused=true", call(cut).body).status, 201);
}

TEST_F(Backend, StepsARoomPastItsEnd) {
    call("PUT /rooms/turns?pacing=stepped");
    const HttpAnswer stepped = call("POST /rooms/turns/step?ticks=50",
                                    R"({"op": "set_value", "key": "over", "value": "x"})");
    EXPECT_EQ(stepped.status, 200);
    EXPECT_PRED2(contains, stepped.body, R"("tick": 1,)");
    EXPECT_PRED2(contains, stepped.body, "winner");
    EXPECT_EQ(awaitEvent(server::RoomEventType::closed).tick, 1U);
}

TEST_F(Backend, HearsWhyARoomPausedOrFailed) {
    server.createRoom("duel", World());
    server.kick("duel", "eve", "no", true);
    server.unban("duel", "eve");
    server.setPaused("duel", true);
    EXPECT_EQ(awaitEvent(server::RoomEventType::paused).detail, "by an admin");
    server.setPaused("duel", false);
    static_cast<void>(server.submit("duel", {{SetValue{"bug", {1}}}}));
    EXPECT_EQ(awaitEvent(server::RoomEventType::failed).detail, "a bug in the rules");
}

}  // namespace
}  // namespace pawl::test
