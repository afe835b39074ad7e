// What the seeded runs are too short for, or reach too seldom.
#include <gtest/gtest.h>

#include "pawl/protocol/json_writer.hpp"
#include "simnet/life_cycle/process.hpp"
#include "simnet/life_cycle/referee.hpp"
#include "simnet/scenes.hpp"

namespace pawl::simnet {
namespace {

using server::RoomDirectory;

class Directory : public testing::Test {
protected:
    using Answer = std::shared_ptr<Optional<ErrorCode>>;

    void start(const server::DirectorySettings& settings = {}) {
        process.reset();
        process = std::make_unique<Process>(store, settings, now, random, 0);
        process->makeRules = [this] { return refereed ? std::make_shared<Referee>() : nullptr; };
        pass();
    }

    void pass(Micros duration = 200 * millis) {
        for (const Micros end = now + duration; now < end; now += 20 * millis) process->step();
    }

    RoomDirectory::Done into(const Answer& answer) {
        return process->answer([answer](const Outcome& outcome) { *answer = outcome.code; });
    }

    Answer create(const std::string& name) {
        auto answer = std::make_shared<Optional<ErrorCode>>();
        process->directory.create(name, {yard(10)}, process->time(), into(answer));
        pass();
        return answer;
    }

    Answer close(const std::string& name, bool purge = false) {
        auto answer = std::make_shared<Optional<ErrorCode>>();
        process->directory.close(name, purge, process->time(), into(answer));
        pass();
        return answer;
    }

    Answer move(const std::string& name) {
        auto answer = std::make_shared<Optional<ErrorCode>>();
        Tick tick = 0;
        process->directory.exportRoom(
            name, std::chrono::minutes(1),
            [&](const server::RoomExport& exported) { tick = exported.keyframe.tick; },
            process->time(), into(answer));
        pass();
        process->directory.handOver(name, "elsewhere:7400", tick, process->time(), into(answer));
        pass();
        return answer;
    }

    void createMatch(const std::string& name, Tick lastTick) {
        process->directory.create(
            name, {.world = yard(10), .match = server::newMatch(Referee::settingsFor(lastTick))},
            process->time(), process->answer([](const Outcome& /*outcome*/) {}));
    }

    /// The types of the events that are kept.
    [[nodiscard]] std::string story() const {
        std::string text;
        for (const server::RoomEvent& event : process->directory.events("").events) {
            text += (text.empty() ? "" : " ") + std::string(nameOf(event.type));
        }
        return text;
    }

    [[nodiscard]] ErrorCode codeOfReading(const std::string& after) const {
        try {
            static_cast<void>(process->directory.events(after));
            return ErrorCode::none;
        } catch (const Error& error) {
            return error.code();
        }
    }

    bool refereed = false;
    Micros now = 0;
    Random random{1};
    Store store{1};
    std::unique_ptr<Process> process;
};

TEST_F(Directory, LetsAStuckRoomDelayOnlyRequestsForItself) {
    start();
    create("stuck");
    HostedRoom* room = process->find("stuck");
    ASSERT_NE(room, nullptr);
    room->stuck = true;
    const Answer closed = close("stuck");
    const Answer queued = create("stuck");
    EXPECT_EQ(*create("other"), ErrorCode::none);
    EXPECT_EQ(*close("other"), ErrorCode::none);
    EXPECT_EQ(*closed, std::nullopt);
    EXPECT_EQ(*queued, std::nullopt);

    room->stuck = false;
    pass();
    EXPECT_EQ(*closed, ErrorCode::none);
    EXPECT_EQ(*queued, ErrorCode::none);
}

TEST_F(Directory, BoundsTheRequestsThatWaitForARoom) {
    start();
    create("stuck");
    HostedRoom* room = process->find("stuck");
    ASSERT_NE(room, nullptr);
    room->stuck = true;
    close("stuck");
    const Answer first = close("stuck");
    for (std::size_t more = 1; more < RoomDirectory::maxQueuedRequests; ++more) close("stuck");
    EXPECT_EQ(*close("stuck"), ErrorCode::io);
    EXPECT_EQ(*first, std::nullopt);

    pass(RoomDirectory::maxQueueTime / std::chrono::microseconds(1) + seconds);
    EXPECT_EQ(*first, ErrorCode::io);
    EXPECT_EQ(process->unanswered(), 1U);
}

TEST_F(Directory, KeepsAnEmptyRoomThatAClientIsJustEntering) {
    start({.closeEmptyAfter = std::chrono::seconds(1)});
    create("arena");
    HostedRoom* room = process->find("arena");
    ASSERT_NE(room, nullptr);
    room->stuck = true;
    room->addVisitor();
    pass(3 * seconds);
    room->stuck = false;
    pass(3 * seconds);
    ASSERT_EQ(process->directory.info("arena").clients, 1U);

    room->dropVisitors();
    pass(3 * seconds);
    EXPECT_EQ(process->directory.count(), 0U);
}

TEST_F(Directory, ClosesARoomOnceItsFolderCanBeRetired) {
    start();
    create("arena");
    store.setFull(true);
    EXPECT_EQ(*close("arena"), ErrorCode::io);
    EXPECT_EQ(process->directory.count(), 1U);
    store.setFull(false);
    EXPECT_EQ(*close("arena"), ErrorCode::none);
    EXPECT_TRUE(store.folders.empty());
}

TEST_F(Directory, StartsWithTheFolderOfAMovedRoomOnAFullDiskAndNeverResumesIt) {
    start();
    create("arena");
    create("other");
    store.noteMove("arena", "elsewhere:7400");
    store.setFull(true);
    start();
    EXPECT_TRUE(process->serving());
    EXPECT_EQ(std::get<wire::Goodbye>(process->directory.route("arena")).address, "elsewhere:7400");

    store.setFull(false);
    EXPECT_EQ(*close("arena"), ErrorCode::none);
    EXPECT_EQ(*close("arena"), ErrorCode::none);
    start();
    EXPECT_EQ(process->find("arena"), nullptr);
    EXPECT_NE(process->find("other"), nullptr);
}

TEST_F(Directory, PurgesARoomOnAFullDisk) {
    start();
    create("arena");
    store.setFull(true);
    EXPECT_EQ(*close("arena", true), ErrorCode::none);
    EXPECT_TRUE(store.folders.empty());
}

TEST_F(Directory, LeavesNoFolderOfARoomThatCouldNotBeCreated) {
    start();
    store.setFull(true);
    for (int number = 0; number < 20; ++number) {
        EXPECT_EQ(*create("arena" + std::to_string(number)), ErrorCode::io);
    }
    EXPECT_TRUE(store.folders.empty());
}

TEST_F(Directory, GoesOnSweepingAfterAnExportRacesAClose) {
    start({.closeEmptyAfter = std::chrono::seconds(1)});
    for (const bool closeFirst : {true, false}) {
        create("arena");
        const auto closed = std::make_shared<Optional<ErrorCode>>();
        const auto askToClose = [&] {
            process->directory.close("arena", true, process->time(), into(closed));
        };
        if (closeFirst) askToClose();
        process->directory.exportRoom(
            "arena", std::chrono::milliseconds(100), [](const server::RoomExport& /*exported*/) {},
            process->time(), into(std::make_shared<Optional<ErrorCode>>()));
        if (!closeFirst) askToClose();
        create("empty");
        pass(3 * seconds);
        EXPECT_EQ(*closed, ErrorCode::none);
        EXPECT_EQ(process->directory.count(), 0U);
        EXPECT_EQ(process->unanswered(), 0U);
    }
}

TEST_F(Directory, ServesEachRoomAsSoonAsItHasRecovered) {
    start();
    for (const char* name : {"a", "b", "c"}) create(name);
    process.reset();
    process = std::make_unique<Process>(store, server::DirectorySettings{}, now, random, 0);
    process->recoveryTime = [started = 0]() mutable { return ++started < 3 ? 5 * seconds : 0; };
    pass();
    EXPECT_NE(process->find("c"), nullptr);
    EXPECT_EQ(*create("d"), ErrorCode::none);
    EXPECT_TRUE(std::get<wire::Goodbye>(process->directory.route("a")).retry);
    EXPECT_FALSE(std::get<wire::Goodbye>(process->directory.route("nowhere")).retry);
    EXPECT_EQ(process->directory.list().at(0).message, "it is recovering");
    const Answer closed = close("b");
    EXPECT_FALSE(process->serving());

    pass(5 * seconds);
    EXPECT_TRUE(process->serving());
    EXPECT_NE(process->find("a"), nullptr);
    EXPECT_EQ(*closed, ErrorCode::none);
}

TEST_F(Directory, OpensNoMoreRoomsThanFitAndKeepsTheRest) {
    start();
    for (const char* name : {"a", "b", "main"}) create(name);
    start({.roomsThatFit = 2});
    EXPECT_NE(process->find("main"), nullptr);
    EXPECT_NE(process->find("a"), nullptr);
    EXPECT_NE(process->directory.info("b").message.find("open files"), std::string::npos);
    EXPECT_EQ(*create("c"), ErrorCode::limit);
    start({.roomsThatFit = 4});
    EXPECT_NE(process->find("b"), nullptr);
    EXPECT_EQ(*create("c"), ErrorCode::none);
}

TEST_F(Directory, ForgetsTheOldestMoveButNotThatOfMain) {
    start({.maxMoves = 3});
    for (const char* name : {"main", "a", "b", "c"}) {
        create(name);
        EXPECT_EQ(*move(name), ErrorCode::none);
    }
    EXPECT_EQ(process->directory.movedTo("a"), std::nullopt);
    start();
    EXPECT_EQ(process->directory.movedTo("a"), std::nullopt);
    for (const char* name : {"main", "b", "c"}) {
        EXPECT_EQ(process->directory.movedTo(name), "elsewhere:7400");
    }
}

TEST_F(Directory, ReportsAResultOnceWhereverACrashFalls) {
    refereed = true;
    std::set<std::string> storiesAtTheCrash;
    for (unsigned calls = 0; calls < 8; ++calls) {
        process.reset();
        store.events = std::make_shared<Disk>(calls);
        start();
        createMatch("match", 20);
        pass();
        // The feed takes a write and a sync for each of `finished` and `closed`.
        (calls < 4 ? store.events->callsToLive : store.changesToLive) = calls < 4 ? calls : 0;
        for (int steps = 0; steps < 100 && !store.killed(); ++steps) pass(20 * millis);
        ASSERT_TRUE(store.killed()) << calls;
        storiesAtTheCrash.insert(story());
        store.events->cutPower();

        start();
        pass(seconds);
        EXPECT_EQ(story(), "created finished closed") << calls;
        EXPECT_EQ(process->directory.events("").events.at(1).detail, Referee::resultAt(20));
        EXPECT_TRUE(store.folders.empty());
    }
    EXPECT_EQ(storiesAtTheCrash, (std::set<std::string>{"created", "created finished"}));
}

TEST_F(Directory, KeepsAFinishedRoomUntilTheFeedHasItsResult) {
    refereed = true;
    start();
    createMatch("match", 20);
    pass();
    store.events->full = true;
    pass(10 * seconds);
    EXPECT_EQ(story(), "created");
    EXPECT_EQ(process->directory.info("match").result, Referee::resultAt(20));

    store.events->full = false;
    pass(6 * seconds);
    EXPECT_EQ(story(), "created finished closed");
    EXPECT_TRUE(store.folders.empty());
}

TEST_F(Directory, SaysWhichCursorsAreTooOldOrNotItsOwn) {
    const server::DirectorySettings settings{.feed = {.fileEvents = 2, .files = 2}};
    start(settings);
    std::vector<std::string> cursors{process->directory.events("now").cursor};
    for (int room = 0; room < 3; ++room) {
        create("a");
        cursors.push_back(process->directory.events("now").cursor);
        close("a");
        cursors.push_back(process->directory.events("now").cursor);
    }
    for (int life = 0; life < 2; ++life, start(settings)) {
        EXPECT_EQ(story(), "created closed created closed");
        EXPECT_EQ(codeOfReading(cursors.at(0)), ErrorCode::outOfRange);
        EXPECT_EQ(codeOfReading(cursors.at(1)), ErrorCode::outOfRange);
        EXPECT_EQ(process->directory.events(cursors.at(2)).events.at(0).position, 3U);
        EXPECT_EQ(process->directory.events(cursors.at(6)).cursor, cursors.at(6));
        EXPECT_EQ(codeOfReading(cursors.at(6) + "0"), ErrorCode::outOfRange);
        EXPECT_EQ(codeOfReading("9" + cursors.at(6)), ErrorCode::outOfRange);
        for (const char* bad : {"6", "-", "1-x", "1--1", "1-99999999999999999999"}) {
            EXPECT_EQ(codeOfReading(bad), ErrorCode::invalid) << bad;
        }
    }
}

TEST_F(Directory, GivesALongFeedInPages) {
    start();
    for (std::size_t room = 0; room <= server::EventFeed::pageEvents / 2; ++room) {
        create("a");
        close("a");
    }
    const server::EventPage first = process->directory.events("");
    EXPECT_EQ(first.events.size(), server::EventFeed::pageEvents);
    EXPECT_EQ(process->directory.events(first.cursor).events.size(), 2U);
}

TEST_F(Directory, NeverLeadsAReaderPastADamagedEvent) {
    start();
    create("a");
    const std::string cursor = process->directory.events("now").cursor;
    create("b");
    close("a");
    Bytes& file = store.events->files.begin()->second;
    const std::size_t place = protocol::asText(file).find(R"("b")");
    ASSERT_NE(place, std::string::npos);
    file.at(place) = 0;

    start();
    EXPECT_EQ(codeOfReading(cursor), ErrorCode::outOfRange);
    // The room whose creation was lost is told of again.
    EXPECT_EQ(story(), "closed created");
}

}  // namespace
}  // namespace pawl::simnet
