// Rooms that are stuck in their rules, the sharing of descriptors, and the data folder's upkeep.
#include <gtest/gtest.h>

#include <atomic>
#include <filesystem>

#include "host/closed_rooms.hpp"
#include "host/descriptors.hpp"
#include "pawl/server/server.hpp"
#include "sockets.hpp"
#include "support/server_process.hpp"

namespace pawl::test {
namespace {

class Blocking : public server::Rules {
public:
    Blocking(std::atomic<int>& blocked, std::shared_future<void> freed)
        : blocked_(blocked), freed_(std::move(freed)) {}

    std::vector<Command> afterTick(const World& /*world*/, std::span<const Command> /*commands*/,
                                   const TickResult& /*result*/) override {
        ++blocked_;
        freed_.wait();
        return {};
    }

private:
    std::atomic<int>& blocked_;
    std::shared_future<void> freed_;
};

/// A server with two threads, whose rooms named "stuck..." block in their first tick.
class StuckRooms : public testing::Test {
protected:
    void start(int stuck) {
        options.threads = 2;
        options.makeRules = [this, freed = release.get_future().share()](const std::string& room) {
            return room.starts_with("stuck") ? std::make_unique<Blocking>(blocked, freed) : nullptr;
        };
        running = std::make_unique<server::Server>(options);
        for (int index = 0; index < stuck; ++index) {
            running->createRoom("stuck" + std::to_string(index), protocol::Scene());
        }
        ASSERT_TRUE(eventually([&] { return blocked == stuck; }));
    }

    TemporaryFolder folder;
    server::ServerOptions options{.port = 0,
                                  .httpPort = 0,
                                  .dataFolder = folder.path(),
                                  .mainScene = protocol::readScene(ropeScene, "rope")};
    std::atomic<int> blocked = 0;
    std::unique_ptr<server::Server> running;
    /// After the server, so that the rooms are freed before it waits for them.
    std::promise<void> release;
};

class StuckRoomCounts : public StuckRooms, public testing::WithParamInterface<int> {};

TEST_P(StuckRoomCounts, StopNoOtherRoom) {
    start(GetParam());
    WireClient client(running->port(), {.feed = wire::Feed::replica});
    for (int tick = 0; tick < 20; ++tick) client.await<wire::TickUpdate>();
    EXPECT_TRUE(client.run({DestroyBody{"crate"}}).outcome.ok());
    EXPECT_EQ(running->room("stuck0").tick, 0);

    release.set_value();
    EXPECT_TRUE(eventually([&] { return running->room("stuck0").tick > 0; }));
    running->stop();
}

INSTANTIATE_TEST_SUITE_P(, StuckRoomCounts, testing::Values(1, 2, 7));

TEST_F(StuckRooms, HoldNoCallerAndCloseOnceTheyGoOn) {
    start(2);
    auto closing = std::async(std::launch::async,
                              [&] { return http(running->httpPort(), "DELETE /rooms/stuck0"); });
    running->createRoom("other", protocol::Scene());
    running->closeRoom("other");
    const HttpAnswer answer = closing.get();
    EXPECT_EQ(answer.status, 503);
    EXPECT_PRED2(contains, answer.body, "stuck");
    const auto goodbye = WireClient(running->port(), {.room = "stuck0"}).await<wire::Goodbye>();
    EXPECT_TRUE(goodbye.retry);
    EXPECT_EQ(http(running->httpPort(), "GET /rooms/stuck1/snapshot").status, 503);
    // These are refused, and so do not wait in memory to take effect later.
    EXPECT_THROW(running->submit("stuck1", {{BodyDef{.name = "late"}}}), Error);
    EXPECT_EQ(http(running->httpPort(), "POST /rooms/stuck1/export").status, 503);

    release.set_value();
    EXPECT_TRUE(eventually([&] { return running->rooms().size() == 2; }));
    EXPECT_TRUE(eventually([&] { return running->room("stuck1").tick > 2; }));
    EXPECT_EQ(running->room("stuck1").counts.bodies, 0U);
}

TEST_F(StuckRooms, DoNotKeepTheOthersFromStoppingCleanly) {
    options.stopMillis = 3000;
    start(3);
    WireClient client(running->port(), {});
    client.await<wire::Welcome>();
    try {
        running->stop();
        ADD_FAILURE() << "it did not report the stuck rooms";
    } catch (const Error& error) {
        EXPECT_EQ(error.code(), ErrorCode::io);
        EXPECT_PRED2(contains, error.what(), "did not stop in time");
    }
    const auto goodbye = client.await<wire::Goodbye>();
    EXPECT_EQ(goodbye.reason, wire::CloseReason::unavailable);
    EXPECT_TRUE(eventually([&] { return running->room("main").durableTick == goodbye.tick; }));
}

TEST(Descriptors, AreNeverPromisedTwice) {
    for (std::uint64_t limit = 80; limit < 2'000'000; limit += limit / 7) {
        for (const std::uint32_t stored : {0U, 10U, 300U, 5000U}) {
            const server::DescriptorShares shares =
                server::shareDescriptors(limit, {2048, stored, 4096});
            EXPECT_LE(shares.rooms * server::descriptorsPerRoom + shares.gameSockets +
                          shares.httpSockets + 2 * shares.recoveries + 48,
                      limit);
            EXPECT_GT(std::min({shares.rooms, shares.connections, shares.httpSockets}), 0U);
            EXPECT_LE(shares.connections, shares.gameSockets);
            if (limit < 25'000) continue;
            EXPECT_EQ(shares.rooms, std::max(2048U, stored));
            EXPECT_EQ(shares.connections, 4096U);
        }
    }
    EXPECT_EQ(server::shareDescriptors(1024, {2048, 200, 4096}).rooms, 200U);
    EXPECT_GT(server::shareDescriptors(1024, {1, 0, 4096}).connections, 700U);
}

TEST(ClosedRooms, AreMeasuredOnceEachAndKeptWithinTheBound) {
    namespace fs = std::filesystem;
    const TemporaryFolder folder;
    server::ClosedRooms closed(folder.path(".closed"), 40 << 20);
    const auto close = [&] {
        fs::create_directory(folder.path("arena"));
        closed.add(folder.path("arena"));
        return std::distance(fs::directory_iterator(folder.path(".closed")), {});
    };
    for (int count = 1; count <= 100; ++count) EXPECT_EQ(close(), std::min(count, 40));
    EXPECT_EQ(closed.measured(), 100U);

    fs::remove_all(folder.path(".closed"));
    fs::create_directory(folder.path(".closed"));
    fs::last_write_time(folder.path(".closed"),
                        fs::file_time_type::clock::now() - std::chrono::hours(1));
    for (int count = 1; count <= 40; ++count) EXPECT_EQ(close(), count);
}

}  // namespace
}  // namespace pawl::test
