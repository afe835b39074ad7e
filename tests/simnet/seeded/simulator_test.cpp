// One room and its clients, under seeded faults. docs/testing.md says what it does and checks.
#include <gtest/gtest.h>

#include <iostream>

#include "simnet/scenes.hpp"
#include "simnet/seeded/bot.hpp"
#include "simnet/seeded/ruled_play.hpp"

namespace pawl::simnet {
namespace {

constexpr Micros troubleMicros = 8 * seconds;
/// Such a seed costs several times as much as another.
constexpr std::uint64_t seedsPerRoughPlayer = 20;
constexpr std::uint64_t seedsPerRuledRoom = 3;

struct NoTorque : server::Rules {
    Optional<std::string> veto(const World& /*world*/, const Command& command) override {
        const auto isTorque = [](const Operation& operation) {
            return std::holds_alternative<ApplyTorque>(operation);
        };
        if (std::ranges::any_of(command.operations, isTorque)) return "no torques";
        return {};
    }
};

/// Limits are small, so that a short run reaches them.
ServerSetup chooseSetup(std::uint64_t seed) {
    Random random(~seed);
    ServerSetup setup;
    if (seed % seedsPerRuledRoom == 0) setup.rulesFile = yardRules();
    setup.settings.pacing = random.oneIn(4) ? wire::Pacing::lockstep : wire::Pacing::realTime;
    if (random.oneIn(3)) setup.settings.durability = server::Durability::strict;
    setup.settings.keyframeTicks = random.between(15U, 90U);
    setup.limits.silenceMillis = 2000;
    setup.limits.guestGraceMillis = random.oneIn(2) ? 2000 : 60'000;
    setup.limits.historyTicks = random.between(10U, 100U);
    setup.limits.pendingCommands = random.between(4U, 64U);
    setup.limits.queueBytes = 32 << 10;
    setup.limits.tickBytes = 16 << 10;
    setup.rules = std::make_shared<NoTorque>();
    setup.jobDelay = random.between(0, 80) * millis;
    setup.limits.bytesPerSecond = random.between(32U, 128U) << 10;
    // From what a few boxes cost to what a small heap does, or else the default.
    const std::uint64_t budget = random.oneIn(3) ? 0 : 8000U << random.between(0U, 6U);
    setup.makeWorld = [budget] { return yard(15, budget); };
    return setup;
}

class Simulation {
public:
    Simulation(std::uint64_t seed, Tally& tally, bool traced)
        : tally_(tally), cluster_(chooseSetup(seed), seed) {
        cluster_.stepMicros = 10 * millis;
        if (traced) {
            server().trace = [this](std::string_view line) {
                std::cout << cluster_.now / millis << " ms: " << line << '\n';
            };
        }
        const std::uint32_t count = random().between(2U, 4U);
        for (std::uint32_t index = 0; index < count; ++index) {
            bots_.emplace_back(cluster_, index, tally);
        }
        bots_.back().rough = seed % seedsPerRoughPlayer == 0;
    }

    void run() {
        waitFor("the clients to join", [](Bot& bot) { return bot.peer().live(); });
        for (const Micros end = cluster_.now + faultTime(troubleMicros); cluster_.now < end;) {
            if (random().oneIn(70)) random().oneIn(2) ? troubleClient() : troubleServer();
            if (isRuled() && random().oneIn(400)) uploadRules(random().oneIn(2));
            step();
        }
        while (!repairs_.empty()) step();
        server().disk->callsToLive.reset();
        server().start();
        checkThatPlayResumes();
        finish();
    }

private:
    Server& server() { return cluster_.server; }
    Random& random() { return cluster_.random; }

    bool isRuled() { return !server().setup().rulesFile.text.empty(); }

    void uploadRules(bool faulty) {
        if (!server().running()) return;
        note(faulty ? "faulty rules" : "new rules");
        server().room().setRules(yardRules(faulty), server().time());
    }

    void step() {
        cluster_.step();
        while (!repairs_.empty() && repairs_.begin()->first <= cluster_.now) {
            repairs_.extract(repairs_.begin()).mapped()();
        }
        if (!server().running() && random().oneIn(30)) server().start();
        if (!server().running()) return;
        require(server().room().state() != wire::RoomState::failed,
                [&] { return "the room failed: " + server().room().info().message; });
        if (server().room().state() == wire::RoomState::paused && random().oneIn(30))
            uploadRules(false);
    }

    void note(const std::string& fault) {
        ++tally_["faults: " + fault];
        if (server().trace) server().trace("fault: " + fault);
    }

    void setForAWhile(bool& fault, const std::string& name) {
        note(name);
        fault = true;
        repairs_.emplace(cluster_.now + random().between(50, 4000) * millis,
                         [&fault] { fault = false; });
    }

    void troubleClient() {
        Bot& bot = bots_[random().between<std::size_t>(0, bots_.size() - 1)];
        Peer& peer = bot.peer();
        switch (random().between(0, 6)) {
            case 0:
                return setForAWhile(peer.route.partitioned, "partition");
            case 1:
                return setForAWhile(peer.frozen, "frozen client");
            case 2:
                note("new delay");
                peer.route.delay = random().between(0, 250) * millis;
                return;
            case 3:
                note("corrupt replica");
                return bot.corrupt();
            case 4:
                return setForAWhile(peer.route.datagrams.blocked, "blocked datagrams");
            default:
                note("broken connection");
                const bool tellClient = !random().oneIn(4);
                return peer.breakConnection(tellClient, random().oneIn(2), cluster_.now);
        }
    }

    void troubleServer() {
        switch (random().between(0, 6)) {
            case 0:
                return setForAWhile(server().disk->full, "full disk");
            case 1:
                return setForAWhile(server().disk->failsToSync, "failing sync");
            case 2:
                note("kill");
                return server().kill();
            case 3:
                note("kill in mid-write");
                server().disk->callsToLive = random().between(0U, 8U);
                return;
            case 4:
                note("shutdown");
                return server().shutDown();
            default:
                note("power cut");
                return server().cutPower();
        }
    }

    void waitFor(const std::string& what, const std::function<bool(Bot&)>& done) {
        const Micros deadline = cluster_.now + 60 * seconds;
        while (!std::ranges::all_of(bots_, done)) {
            require(cluster_.now < deadline, [&] {
                return "waited in vain for " + what + "; " +
                       std::ranges::find_if_not(bots_, done)->describe();
            });
            step();
        }
    }

    void checkThatPlayResumes() {
        for (Bot& bot : bots_) {
            bot.playing = false;
            bot.peer().core.setControl(0, 0);
        }
        waitFor("the last shutdown", [&](Bot&) { return server().running(); });
        waitFor("the clients to settle", [](Bot& bot) { return bot.settled(); });
        // Replies overtake a viewer's queue of events, for which it may still be dropped.
        const Tick tick = server().room().world().tick();
        waitFor("the clients to catch up", [&](Bot& bot) {
            return bot.settled() && bot.peer().serverRun() + 1 == server().runs.size() &&
                   bot.tickReached() > tick;
        });
        for (Bot& bot : bots_) bot.submit();
        waitFor("the last commands", [](Bot& bot) { return bot.settled(); });
        for (Bot& bot : bots_) {
            const Outcome& last = bot.testimony.answers.back().outcome;
            require(last.ok(), [&] { return "play did not resume: " + last.message; });
        }
    }

    void finish() {
        for (Bot& bot : bots_) bot.peer().core.close();
        waitFor("the clients to close",
                [](Bot& bot) { return bot.peer().status().phase == client::Phase::closed; });
        std::vector<Testimony> testimonies;
        for (Bot& bot : bots_) {
            bot.checkAtEnd();
            testimonies.push_back(std::move(bot.testimony));
        }
        server().kill();
        audit(server(), testimonies, Bot::posePrecision, tally_);
        if (isRuled()) auditRules(*server().disk, tally_);

        // The room looks at backlogs twice a second, and in between this much can be added.
        const std::size_t bound =
            server().setup().limits.queueBytes + server::sendWindowBytes + (64 << 10);
        require(server().largestBacklogBytes <= bound, [&] {
            return "a backlog reached " + std::to_string(server().largestBacklogBytes) + " bytes";
        });
        tally_["faults: torn write"] += server().disk->tornWrites;
        tally_["restarts"] += server().runs.size() - 1;
    }

    Tally& tally_;
    Cluster cluster_;
    std::deque<Bot> bots_;
    std::multimap<Micros, std::function<void()>> repairs_;
};

TEST(Simulator, KeepsEveryPromiseUnderRandomFaults) {
    runSeeds([](std::uint64_t seed, Tally& tally,
                bool traced) { Simulation(seed, tally, traced).run(); },
             {"resumes",
              "rollbacks",
              "loads: ahead",
              "loads: behind",
              "desyncs named",
              "replies: ok",
              "replies: vetoed",
              "replies revised after a power cut",
              "predicted events: cancelled",
              "disconnects: timeout",
              "faults: torn write",
              "rough: floods",
              "rough: heaps",
              "rough: teleports",
              "byte budgets spent",
              "replies: limit",
              "bodies disabled",
              "commands of the rules",
              "faults: faulty rules",
              "faults: blocked datagrams",
              "lanes: active",
              "lanes: congested",
              "lanes: ahead of the stream"});
}

TEST(Simulator, RepeatsARunFromItsSeed) {
    Tally once;
    Tally again;
    Tally other;
    Simulation(7, once, false).run();
    Simulation(7, again, false).run();
    Simulation(8, other, false).run();
    EXPECT_EQ(once, again);
    EXPECT_NE(once, other);
}

}  // namespace
}  // namespace pawl::simnet
