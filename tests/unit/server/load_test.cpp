// When a server refuses rooms, how it spreads their ticks, and when it leaves a socket for the
// tick.
#include <gtest/gtest.h>

#include <list>

#include "core/load_gauge.hpp"
#include "core/read_plan.hpp"
#include "host/staggers.hpp"

namespace pawl::server {
namespace {

using namespace std::chrono_literals;

/// Rooms that each use `cost` of a processor, and as much again once their clients come.
struct LoadedServer {
    LoadedServer(LoadLimit limit, double eachRoom) : gauge(limit), cost(eachRoom) { pass(5s); }

    [[nodiscard]] double demand() const {
        return cost * (2 * static_cast<double>(reading.rooms) -
                       static_cast<double>(reading.awaitingClients));
    }
    void pass(Time duration) {
        for (Time step{}; duration > Time{}; duration -= step) {
            step = std::min<Time>(duration, 500ms);
            reading.now += step;
            reading.used += std::chrono::duration_cast<Time>(step * (demand() + extra));
            gauge.observe(reading);
        }
    }
    /// Makes rooms `spacing` apart until one is refused.
    void fill(Time spacing) {
        for (; !gauge.overloaded() && reading.rooms < 100'000; pass(spacing)) {
            ++reading.rooms;
            ++reading.awaitingClients;
            gauge.observe(reading);
        }
    }

    LoadGauge gauge;
    double cost;
    double extra = 0;
    LoadReading reading{.now = 1000h};
};

TEST(LoadGauge, ClosesAtItsLimitAndOpensOnlyWellBelowIt) {
    for (const double processors : {0.5, 1.0, 16.0}) {
        LoadedServer server({processors, 0.75}, 0);
        for (const auto& [share, overloaded] :
             {std::pair(0.74, false), {0.76, true}, {0.68, true}, {0.67, false}, {0.74, false}}) {
            server.extra = share * processors;
            server.pass(3s);
            EXPECT_NEAR(server.gauge.load(), share, 1e-6);
            EXPECT_EQ(server.gauge.overloaded(), overloaded) << share << " of " << processors;
        }
    }
}

TEST(LoadGauge, WithNoLimitItOnlyMeasures) {
    LoadedServer server({1, 0}, 0);
    server.extra = 1;
    server.pass(3s);
    EXPECT_NEAR(server.gauge.load(), 1, 1e-6);
    EXPECT_FALSE(server.gauge.overloaded());
}

TEST(LoadGauge, AShortSpikeRefusesNothing) {
    LoadedServer server({1, 0.75}, 0);
    server.extra = 0.5;
    server.pass(3s);
    server.extra = 1;
    server.pass(500ms);
    EXPECT_FALSE(server.gauge.overloaded());
}

TEST(LoadGauge, ABurstIsStoppedBeforeItsLoadShows) {
    for (const double cost : {0.0005, 0.005, 0.01}) {
        for (const std::size_t running : {0, 10}) {
            for (const Time spacing : {5ms, 20ms, 1000ms}) {
                LoadedServer server({1, 0.75}, cost);
                server.reading.rooms = running;
                server.pass(3s);
                server.fill(spacing);
                server.reading.awaitingClients = 0;
                // Only the last room that was taken may cross the limit.
                EXPECT_LT(server.demand() - 2 * cost, 0.751)
                    << cost << " " << running << " " << spacing / 1ms;
                EXPECT_GE(server.demand(), 0.45) << cost << " " << running << " " << spacing / 1ms;
            }
        }
    }
}

TEST(LoadGauge, OneHeavyRoomDoesNotKeepLightOnesOut) {
    LoadedServer server({2, 0.75}, 0);
    server.reading.rooms = 1;
    server.extra = 1;
    server.pass(3s);
    server.fill(5ms);
    EXPECT_GE(server.reading.rooms, 7U);
}

TEST(LoadGauge, WhatWasSetAsideForClientsIsGivenBack) {
    LoadedServer server({1, 0.75}, 0.01);
    server.fill(1s);
    server.cost /= 2;
    server.reading.awaitingClients = 0;
    server.pass(3s);
    EXPECT_FALSE(server.gauge.overloaded());
}

TEST(Staggers, StayEvenAsRoomsComeAndGo) {
    for (const int count : {2, 10, 500}) {
        Staggers staggers;
        std::list<Staggers::Place> rooms;
        for (int made = 0; made < 20 * count; ++made) {
            if (made >= count) rooms.erase(std::next(rooms.begin(), made * 7 % count));
            rooms.emplace_back(staggers);
        }
        std::set<double> phases{1};
        for (const Staggers::Place& room : rooms) phases.insert(room.phase());
        ASSERT_EQ(std::ssize(phases), count + 1);
        const auto close = [&](double low, double high) { return high - low < 0.38 / count; };
        EXPECT_EQ(std::ranges::adjacent_find(phases, close), phases.end()) << count;
    }
}

/// A client that pings after each of `gaps`, with a frame every `spacing` between. Returns the time
/// of its last Ping.
Time converse(ReadPlan& plan, std::initializer_list<Time> gaps, Time spacing = 16ms) {
    Time now = 1h;
    for (const Time gap : gaps) {
        for (Time at = spacing; at <= gap; at += spacing) plan.noteFrame();
        plan.notePing(now += gap);
    }
    return now;
}

TEST(ReadPlan, ABusyClientWaitsForTicksUntilJustBeforeItsNextPing) {
    ReadPlan plan;
    const Time pinged = converse(plan, {250ms, 250ms, 267ms});
    EXPECT_TRUE(plan.canWait(pinged, pinged + 16ms));
    EXPECT_TRUE(plan.canWait(pinged + 213ms, pinged + 229ms));
    EXPECT_FALSE(plan.canWait(pinged + 214ms, pinged + 230ms));
    EXPECT_FALSE(plan.canWait(pinged + 1h, pinged + 1h + 16ms)) << "its Ping is overdue";
}

TEST(ReadPlan, NothingWaitsForASlowTick) {
    ReadPlan plan;
    const Time pinged = converse(plan, {250ms, 250ms, 250ms});
    EXPECT_TRUE(plan.canWait(pinged, pinged + ReadPlan::maxWait));
    EXPECT_FALSE(plan.canWait(pinged, pinged + ReadPlan::maxWait + 1ns));
}

TEST(ReadPlan, AClientThatIsNewQuietOrIrregularIsReadAtOnce) {
    const auto waits = [](std::initializer_list<Time> gaps, Time spacing) {
        ReadPlan plan;
        const Time pinged = converse(plan, gaps, spacing);
        return plan.canWait(pinged, pinged + 16ms);
    };
    EXPECT_FALSE(waits({}, 16ms));
    EXPECT_FALSE(waits({250ms, 250ms}, 16ms));
    EXPECT_TRUE(waits({250ms, 250ms, 250ms}, 50ms));
    EXPECT_FALSE(waits({250ms, 250ms, 250ms}, 51ms));
    EXPECT_FALSE(waits({250ms, 30ms, 250ms}, 16ms));
}

}  // namespace
}  // namespace pawl::server
