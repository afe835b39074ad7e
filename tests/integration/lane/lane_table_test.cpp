// The bounds on what packets from anyone can cost.
#include "net/lane/lane_table.hpp"

#include <gtest/gtest.h>

#include "net/lane/answer_credit.hpp"

namespace pawl::server {
namespace {

constexpr std::array<std::uint8_t, 40> somePacket{23};

Route routeFrom(std::size_t port) {
    return {.peerPort = static_cast<std::uint16_t>(port)};
}

/// How many of `count` packets at one moment get to lane 1, if it keeps up with them.
std::size_t admitted(LaneTable& table, Optional<LaneId> named, const Route& route, int count) {
    std::size_t taken = 0;
    for (; count > 0; --count) {
        table.sort(named, {route, somePacket}, Time{});
        taken += table.take(1).size();
    }
    return taken;
}

TEST(LaneTable, AFloodFromElsewhereLeavesTheClientItsAllowance) {
    LaneTable table;
    table.add(1, [] {});
    table.prove(1, routeFrom(1));
    EXPECT_EQ(admitted(table, 1, routeFrom(2), 5000), 100U);
    EXPECT_EQ(admitted(table, 1, routeFrom(3), 1), 0U);
    EXPECT_EQ(admitted(table, 1, routeFrom(1), 5000), 2000U);
}

TEST(LaneTable, ABusyLaneIsToldOnceAndKeepsABoundedInbox) {
    LaneTable table;
    int told = 0;
    table.add(1, [&] { ++told; });
    table.prove(1, routeFrom(1));
    for (int count = 0; count < 200; ++count) table.sort(1, {routeFrom(1), somePacket}, Time{});
    EXPECT_EQ(told, 1);
    EXPECT_EQ(table.take(1).size(), LaneTable::maxWaitingPackets);
}

TEST(LaneTable, OnlyTheLatestClaimsHoldAndAProvenRouteIsKept) {
    LaneTable table;
    table.add(1, [] {});
    table.add(2, [] {});
    table.claim(1, routeFrom(1));
    table.prove(1, routeFrom(1));
    for (std::size_t port = 2; port <= 5; ++port) table.claim(1, routeFrom(port));
    table.claim(2, routeFrom(1));
    EXPECT_EQ(admitted(table, {}, routeFrom(1), 1), 1U);
    EXPECT_EQ(admitted(table, {}, routeFrom(2), 1), 0U);
    EXPECT_EQ(admitted(table, {}, routeFrom(3), 1), 1U);

    table.remove(1);
    EXPECT_EQ(admitted(table, 1, routeFrom(1), 1) + admitted(table, {}, routeFrom(1), 1), 0U);
    EXPECT_EQ(table.counters().droppedUnknown, 3U);
}

TEST(AnswerCredit, IsExactlyWhatCameFromThatRoute) {
    AnswerCredit credit;
    credit.earn(routeFrom(1), 60);
    credit.earn(routeFrom(1), 40);
    EXPECT_FALSE(credit.spend(routeFrom(2), 1));
    EXPECT_FALSE(credit.spend(routeFrom(1), 101));
    EXPECT_TRUE(credit.spend(routeFrom(1), 100));
    EXPECT_FALSE(credit.spend(routeFrom(1), 1));
}

TEST(AnswerCredit, ForgetsTheOldestRoute) {
    AnswerCredit credit;
    for (std::size_t port = 0; port <= AnswerCredit::maxRoutes; ++port) {
        credit.earn(routeFrom(port), 1);
    }
    EXPECT_FALSE(credit.spend(routeFrom(0), 1));
    EXPECT_TRUE(credit.spend(routeFrom(1), 1));
}

}  // namespace
}  // namespace pawl::server
