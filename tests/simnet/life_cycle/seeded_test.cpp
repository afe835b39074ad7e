// Two servers whose rooms are created, visited, finished, closed and moved at random, under faults.
// docs/server.md lists the promises that Site checks.
#include <gtest/gtest.h>

#include <iostream>

#include "simnet/life_cycle/referee.hpp"
#include "simnet/life_cycle/site.hpp"
#include "simnet/scenes.hpp"

namespace pawl::simnet {
namespace {

constexpr Micros stepMicros = 20 * millis;
constexpr Micros faultyMicros = 15 * seconds;
constexpr Micros maxHoldMicros = 3 * seconds;
/// They are few, so that requests collide.
constexpr std::array roomNames{"main", "a", "b", "c"};
constexpr std::array visitorNames{"", "ada", "bob", "rude", "cheat"};

void ignore(const Outcome& /*outcome*/) {}

class LifeCycleRun {
public:
    LifeCycleRun(std::uint64_t seed, Tally& tally, bool traced) : random_(seed), tally_(tally) {
        for (const char* label : {"east", "west"}) {
            sites_.emplace_back(now_, random_, tally, [=, this](const std::string& line) {
                if (traced) std::cout << now_ / millis << " ms: " << label << ' ' << line << '\n';
            });
        }
    }

    void run() {
        for (const Micros end = faultTime(faultyMicros); now_ < end;) {
            const std::size_t index = random_.between(0U, 1U);
            Site& site = sites_[index];
            if (random_.oneIn(10)) site.start();
            if (site.open() && random_.oneIn(3)) act(site, sites_[1 - index]);
            if (random_.oneIn(80)) trouble(site);
            step();
        }
        waitFor("the last answers", [&] {
            for (Site& site : sites_) {
                site.store.changesToLive.reset();
                site.store.events->callsToLive.reset();
                site.start();
            }
            return later_.empty() && std::ranges::all_of(sites_, [](Site& site) {
                       return site.serving() && site.process()->unanswered() == 0;
                   });
        });
        for (Site& site : sites_) checkRecovery(site);
    }

private:
    void step() {
        now_ += stepMicros;
        for (Site& site : sites_) site.step();
        while (!later_.empty() && later_.begin()->first <= now_) {
            later_.extract(later_.begin()).mapped()();
        }
    }

    void within(Micros limit, std::function<void()> action) {
        later_.emplace(now_ + random_.between<Micros>(0, limit), std::move(action));
    }

    std::string anyName() { return roomNames.at(random_.between<std::size_t>(0, 3)); }

    server::RoomStart newRoom() {
        server::RoomSettings settings{.keyframeTicks = random_.between(10U, 60U)};
        if (random_.oneIn(2)) settings.durability = server::Durability::strict;
        const Tick lastTick = random_.oneIn(2) ? random_.between<Tick>(1, 200) : 0;
        return {.world = yard(10),
                .settings = settings,
                .match = server::newMatch(Referee::settingsFor(lastTick))};
    }

    Visitor anyVisitor() {
        return {visitorNames.at(random_.between<std::size_t>(0, visitorNames.size() - 1)),
                "ticket " + std::to_string(random_.between(1, 2))};
    }

    void act(Site& site, Site& other) {
        const std::string name = anyName();
        HostedRoom* room = site.process()->find(name);
        const int choice = random_.between(0, 24);
        if (choice < 4) return site.create(name, newRoom(), ignore);
        if (choice < 6) return site.close(name, ignore);
        if (choice < 10) return move(name, site, other);
        if (choice < 11) return site.cancelExport(name);
        if (!room) return;
        if (choice < 12) return room->ban("bob");
        choice < 21 ? room->addVisitor(anyVisitor()) : room->dropVisitors();
    }

    /// As `pawl room move` does it, but with pauses in which the hold may expire.
    void move(const std::string& name, Site& from, Site& to) {
        const auto copy = [=, this, &from, &to](const server::RoomExport& exported) {
            const wire::Checkpoint at{exported.keyframe.tick, exported.keyframe.hash};
            server::RoomStart start = server::importRoom(server::encodeExport(exported));
            require(start.world.tick() == at.tick && start.world.hash() == at.hash,
                    [&] { return "the export of " + name + " is not the room"; });
            require(!start.match.gameSettings.empty() && start.match.result.empty(),
                    [&] { return "the export of " + name + " has no settings, or has finished"; });
            const std::set<Visitor> keptOut = from.keptOut[start.match.id];
            if (to.open()) to.create(name, std::move(start), ignore, keptOut);
            const std::string address = "mover" + std::to_string(++movers_) + ":7400";
            within(maxHoldMicros / 2, [=, this, &from] { handOver(name, from, address, at); });
        };
        from.exportRoom(name, random_.between<Micros>(0, maxHoldMicros), copy);
    }

    void handOver(const std::string& name, Site& from, const std::string& address,
                  wire::Checkpoint at) {
        if (!from.open()) return;
        from.handOver(name, address, at, ignore);
        // A mover whose answer is slow or lost asks again.
        if (random_.oneIn(3))
            within(seconds, [=, this, &from] { handOver(name, from, address, at); });
    }

    void trouble(Site& site) {
        switch (random_.between(0, 7)) {
            case 0:
                ++tally_["faults: kill"];
                return site.kill();
            case 1:
                ++tally_["faults: kill in a change to the data folder"];
                site.store.changesToLive = random_.between(0U, 2U);
                return;
            case 2:
                ++tally_["faults: full disk"];
                site.store.setFull(true);
                return within(2 * seconds, [&site] { site.store.setFull(false); });
            case 3:
                if (site.open()) site.stop();
                return;
            case 4:
                if (site.open()) site.drain();
                return;
            case 5:
                ++tally_["faults: kill in a write to the feed"];
                site.store.events->callsToLive = random_.between(0U, 3U);
                return;
            default:
                if (site.open()) stickRoom(site);
        }
    }

    void stickRoom(Site& site) {
        for (const auto& handle : site.process()->directory.rooms()) {
            if (!random_.oneIn(2)) continue;
            ++tally_["faults: stuck room"];
            const auto room = std::dynamic_pointer_cast<HostedRoom>(handle);
            room->stuck = true;
            within(3 * seconds, [weak = std::weak_ptr(room)] {
                if (const auto alive = weak.lock()) alive->stuck = false;
            });
        }
    }

    void waitFor(const std::string& what, const std::function<bool()>& done) {
        for (const Micros deadline = now_ + 30 * seconds; !done(); step()) {
            require(now_ < deadline, [&] { return "waited in vain for " + what; });
        }
    }

    /// With the faults over, every hold ends and every room can close.
    void checkRecovery(Site& site) {
        const server::RoomDirectory& directory = site.process()->directory;
        waitFor("every room to run", [&] {
            return std::ranges::all_of(directory.rooms(), [](const auto& room) {
                return dynamic_cast<HostedRoom&>(*room).ended() ||
                       room->info().state == wire::RoomState::running;
            });
        });
        waitFor("every result", [&] { return site.backend.hasEveryResult(); });
        for (const char* name : roomNames) site.close(name, ignore);
        waitFor("every room to close",
                [&] { return directory.count() == 0 && site.process()->unanswered() == 0; });
        require(site.store.folders.empty(), [] { return "a folder was left behind"; });
        site.drain();
        waitFor("the drain", [&] { return directory.drained(); });
        waitFor("the feed to end every room", [&] { return site.backend.sawEveryRoomEnd(); });
    }

    Micros now_ = 0;
    Random random_;
    Tally& tally_;
    std::deque<Site> sites_;
    std::multimap<Micros, std::function<void()>> later_;
    unsigned movers_ = 0;
};

TEST(LifeCycle, KeepsEveryPromiseUnderRandomFaults) {
    runSeeds([](std::uint64_t seed, Tally& tally,
                bool traced) { LifeCycleRun(seed, tally, traced).run(); },
             {"create: ok",
              "create: taken",
              "create: limit",
              "create: io",
              "close: ok",
              "close: io",
              "export: ok",
              "export: misuse",
              "cancel: ok",
              "hand over: ok",
              "hand over: misuse",
              "hand over: io",
              "holds expired",
              "closed when empty",
              "rooms resumed",
              "drain: ok",
              "stop: ok",
              "goodbyes: moved",
              "goodbyes: room_closed",
              "goodbyes: finished",
              "goodbyes: kicked",
              "goodbyes: banned",
              "refusals: kicked",
              "refusals: banned",
              "events: finished",
              "events: moved",
              "events: paused",
              "old events dropped",
              "the feed's disk failed",
              "welcomed during a recovery"});
}

TEST(LifeCycle, RepeatsARunFromItsSeed) {
    Tally once;
    Tally again;
    Tally other;
    LifeCycleRun(7, once, false).run();
    LifeCycleRun(7, again, false).run();
    LifeCycleRun(8, other, false).run();
    EXPECT_EQ(once, again);
    EXPECT_NE(once, other);
}

}  // namespace
}  // namespace pawl::simnet
