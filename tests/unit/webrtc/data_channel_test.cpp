#include "net/lane/data_channel.hpp"

#include <gtest/gtest.h>

#include <array>
#include <deque>
#include <random>
#include <thread>

#include "clock.hpp"

namespace pawl::server {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t channelPacketBytes = 1163;

/// Two channels, 40 ms apart. A step is 4 ms.
class ChannelPair {
public:
    static constexpr int delaySteps = 10;

    explicit ChannelPair(std::size_t seed = 1) : random_(seed) { run(100); }

    void run(int steps) {
        for (int each = 0; each < steps; ++each) {
            testClock() += 4ms;
            for (std::size_t side = 0; side < 2; ++side) post(side);
            ++step;
            for (std::size_t side = 0; side < 2; ++side) arrive(side);
        }
    }

    std::array<DataChannel, 2> ends{DataChannel(channelPacketBytes),
                                    DataChannel(channelPacketBytes)};
    /// Each message, and the step at which it came.
    std::array<std::vector<std::pair<int, Bytes>>, 2> heard;
    unsigned lossPercent = 0;
    int step = 0;

private:
    void post(std::size_t side) {
        for (Bytes& packet : ends.at(side).takePackets(testClock())) {
            if (random_() % 100 >= lossPercent)
                flying_.at(1 - side).emplace_back(step + delaySteps, std::move(packet));
        }
    }

    void arrive(std::size_t side) {
        auto& packets = flying_.at(side);
        for (; !packets.empty() && packets.front().first <= step; packets.pop_front()) {
            for (Bytes& message : ends.at(side).receive(packets.front().second))
                heard.at(side).emplace_back(step, std::move(message));
        }
    }

    std::array<std::deque<std::pair<int, Bytes>>, 2> flying_;
    std::minstd_rand random_;
};

void expectNoMessageWaits(unsigned lossPercent, std::size_t size) {
    constexpr std::size_t count = 2000;
    ChannelPair pair(size);
    pair.lossPercent = lossPercent;
    for (std::size_t each = 0; each < count; ++each) {
        Bytes message(size);
        message[0] = static_cast<std::uint8_t>(pair.step);
        message[1] = static_cast<std::uint8_t>(pair.step >> 8);
        for (DataChannel& end : pair.ends) ASSERT_TRUE(end.send(message)) << each;
        pair.run(4);
    }
    pair.run(100);
    for (const auto& heard : pair.heard) {
        EXPECT_GE(heard.size(), count * (100 - lossPercent * 3 / 2) / 100);
        EXPECT_EQ(heard.size() == count, lossPercent == 0);
        for (const auto& [step, message] : heard) {
            ASSERT_EQ(message.size(), size);
            ASSERT_EQ(step - (message[0] | message[1] << 8), ChannelPair::delaySteps);
        }
    }
}

TEST(DataChannel, UnderLossAMessageComesOnTimeOrNever) {
    for (const unsigned lossPercent : {0U, 2U, 10U}) {
        for (const std::size_t size : {20U, 400U, 1100U}) {
            SCOPED_TRACE(testing::Message() << lossPercent << "% of " << size << " bytes");
            expectNoMessageWaits(lossPercent, size);
        }
    }
}

TEST(DataChannel, TakesAMessageOnlyIfItFitsAPacket) {
    ChannelPair pair;
    const Bytes largest((channelPacketBytes - DataChannel::overheadBytes) / 4 * 4, 7);
    EXPECT_FALSE(pair.ends[0].send(Bytes(largest.size() + 1)));
    EXPECT_TRUE(pair.ends[0].send(largest));
    pair.run(20);
    ASSERT_EQ(pair.heard[1].size(), 1U);
    EXPECT_EQ(pair.heard[1][0].second, largest);
}

/// Passes packets both ways with no delay, and gives what `to` hears.
std::vector<Bytes> shuttle(DataChannel& from, DataChannel& to) {
    std::vector<Bytes> heard;
    for (int round = 0; round < 4; ++round) {
        for (const Bytes& packet : from.takePackets(testClock())) {
            for (Bytes& message : to.receive(packet)) heard.push_back(std::move(message));
        }
        for (const Bytes& packet : to.takePackets(testClock()))
            EXPECT_TRUE(from.receive(packet).empty());
    }
    return heard;
}

TEST(DataChannel, SkipsAllOfAMessageThatIsTooLarge) {
    DataChannel large(4000);
    DataChannel small(1000);
    shuttle(large, small);
    for (const std::size_t size : {1001U, 1000U, 2500U, 5U}) EXPECT_TRUE(large.send(Bytes(size)));
    EXPECT_EQ(shuttle(large, small), (std::vector{Bytes(1000), Bytes(5)}));
}

TEST(DataChannel, HoldsLittleThroughAnOutageAndThenGoesOn) {
    ChannelPair pair;
    pair.lossPercent = 100;
    std::size_t takenBytes = 0;
    for (int each = 0; each < 100; ++each) {
        if (pair.ends[0].send(Bytes(1000))) takenBytes += 1000;
        pair.run(1);
    }
    EXPECT_LE(takenBytes, DataChannel::windowBytes);
    pair.run(15'000);
    pair.lossPercent = 0;
    // usrsctp gives up on a message by the real clock.
    for (int attempt = 0; attempt < 1000 && pair.heard[1].empty(); ++attempt) {
        std::this_thread::sleep_for(10ms);
        pair.ends[0].send(Bytes(999));
        pair.run(25);
    }
    ASSERT_FALSE(pair.heard[1].empty());
    EXPECT_EQ(pair.heard[1].back().second.size(), 999U);
}

TEST(DataChannel, ManyComeAndGoOnSeveralThreads) {
    std::array<std::thread, 4> threads;
    for (std::uint8_t mark = 0; mark < 4; ++mark) {
        threads.at(mark) = std::thread([mark] {
            for (int each = 0; each < 100; ++each) {
                DataChannel from(channelPacketBytes);
                DataChannel to(channelPacketBytes);
                shuttle(from, to);
                EXPECT_TRUE(from.send(Bytes{mark}));
                EXPECT_EQ(shuttle(from, to), std::vector<Bytes>{Bytes{mark}});
            }
        });
    }
    for (std::thread& thread : threads) thread.join();
}

}  // namespace
}  // namespace pawl::server
