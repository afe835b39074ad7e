// Reads that are left for the tick, on real sockets.
#include <gtest/gtest.h>

#include <future>

#include "net/network.hpp"
#include "pawl/server/server.hpp"
#include "sockets.hpp"
#include "support/server_process.hpp"

namespace pawl::test {
namespace {

using namespace std::chrono_literals;

#ifdef __linux__
class DeferredSocket : public testing::Test {
protected:
    DeferredSocket() {
        const std::uint16_t port = loop.listen({"127.0.0.1"}, server::Port::game, [&](auto taken) {
            accepted.set_value(std::move(taken));
        });
        peer = std::make_unique<Socket>(port);
        stream = accepted.get_future().get();
        onStrand([&] { stream->intake()->setDeferred(true); });
    }
    ~DeferredSocket() override { loop.stop(); }

    void onStrand(const server::Task& task) {
        std::promise<void> done;
        strand.post([&] {
            task();
            done.set_value();
        });
        done.get_future().wait();
    }
    /// The number of bytes, or 0 at the end.
    std::future<std::size_t> read() {
        auto got = std::make_shared<std::promise<std::size_t>>();
        onStrand([&] {
            stream->readSome(buffer, strand,
                             [got](auto size) { got->set_value(size.value_or(0)); });
        });
        return got->get_future();
    }
    static bool ends(const std::future<std::size_t>& got, server::Time within = 1min) {
        return got.wait_for(within) == std::future_status::ready;
    }

    std::promise<std::unique_ptr<server::Stream>> accepted;
    server::EventLoop loop{1, [](const std::string& error) { ADD_FAILURE() << error; },
                           server::LoopKind::events};
    server::Strand strand = loop.makeStrand();
    std::unique_ptr<Socket> peer;
    std::unique_ptr<server::Stream> stream;
    Bytes buffer = Bytes(8192);
};

TEST_F(DeferredSocket, ItsBytesWaitUntilTheyAreCollected) {
    for (const std::size_t size : {1, 100, 4095}) {
        auto got = read();
        onStrand([&] { stream->intake()->collect(); });
        peer->write(std::string(size, 'x'));
        EXPECT_FALSE(ends(got, 50ms));
        onStrand([&] {
            stream->intake()->collect();
            EXPECT_TRUE(ends(got, 0s));
        });
        EXPECT_EQ(got.get(), size);
    }
}

TEST_F(DeferredSocket, AFloodIsReadAtOnceAndSoIsTheEnd) {
    auto got = read();
    peer->write(std::string(4096, 'x'));
    ASSERT_TRUE(ends(got));
    EXPECT_EQ(got.get(), 4096U);
    got = read();
    peer.reset();
    ASSERT_TRUE(ends(got));
    EXPECT_EQ(got.get(), 0U);
}

TEST_F(DeferredSocket, WhatHasWaitedIsReadOnceItIsNoLongerDeferred) {
    for (int round = 0; round < 3; ++round) {
        auto got = read();
        peer->write("abc");
        onStrand([&] { stream->intake()->setDeferred(false); });
        ASSERT_TRUE(ends(got));
        EXPECT_EQ(got.get(), 3U);
        onStrand([&] { stream->intake()->setDeferred(round == 1); });
    }
}

TEST_F(DeferredSocket, ClosingEndsItsRead) {
    auto got = read();
    onStrand([&] { stream->close(); });
    ASSERT_TRUE(ends(got));
    EXPECT_EQ(got.get(), 0U);
}
#endif

TEST(BusyClient, IsAnsweredInOrderAndStillHeardOnceItsRoomIsPaused) {
    const TemporaryFolder folder;
    server::ServerOptions options{.port = 0, .httpPort = 0, .dataFolder = folder.path()};
    options.mainScene = protocol::Scene();
    server::Server running(options);
    WireClient client(running.port(), {.feed = wire::Feed::none});
    client.await<wire::Welcome>();
    std::uint64_t sent = 0;
    for (int round = 0; round < 4; ++round) {
        for (const std::uint64_t end = sent + 8; sent < end;) {
            client.say(wire::Submit{++sent, 0, {SetControl{0, 1}}});
            EXPECT_EQ(client.await<wire::Replies>().replies.at(0).sequence, sent);
        }
        client.say(wire::Ping{});
        client.await<wire::Pong>();
    }
    running.setPaused("main", true);
    client.say(wire::Ping{77});
    while (client.await<wire::Pong>().sentMicros != 77) {
    }
    client.say(wire::Goodbye{});
    EXPECT_EQ(client.await<wire::Goodbye>().reason, wire::CloseReason::leaving);
}

}  // namespace
}  // namespace pawl::test
