// pawl::replay, through its installed headers alone.
#include <filesystem>

#include "pawl/replay/bundle.hpp"
#include "pawl/replay/copy.hpp"
#include "pawl/replay/playback.hpp"
#include "pawl/replay/recorder.hpp"
#include "pawl/replay/summary.hpp"
#include "pawl/replay/verify.hpp"
#include "pawl/thread_pool.hpp"
#include "unit/protocol/recordings.hpp"

namespace pawl::replay {
namespace {

using namespace protocol;
namespace fs = std::filesystem;

class Replay : public testing::Test {
protected:
    void SetUp() override {
        std::string pattern = testing::TempDir() + "pawl-XXXXXX";
        ASSERT_NE(::mkdtemp(pattern.data()), nullptr);
        folder = pattern;
        hashes = write("good");
    }
    void TearDown() override { fs::remove_all(folder); }

    /// Returns the hash at each tick.
    std::vector<std::uint64_t> write(const std::string& name, const RecordingPlan& plan = {}) {
        return record(*openFolder(folder / name, Access::write), plan);
    }

    Recording open(const std::string& name) {
        return Recording(folder / name, [this](const std::string& text) { warnings += text; });
    }

    void damageLastRecordOf(const std::string& segment) const {
        Bytes bytes = readFile(folder / "good" / segment);
        bytes.back() ^= 1;
        writeFile(folder / "good" / segment, bytes);
    }

    fs::path folder;
    /// Of the journal "good", which has 25 ticks and a keyframe every 10.
    std::vector<std::uint64_t> hashes;
    std::string warnings;
};

TEST_F(Replay, AReplayerStartsAtAKeyframeAndShowsEachEntry) {
    Recording journal = open("good");
    Replayer replayer = journal.replay(14);
    EXPECT_EQ(replayer.world().tick(), 10U);
    EXPECT_TRUE(replayer.anchored());
    EXPECT_EQ(replayer.result(), nullptr);

    ASSERT_TRUE(replayer.runTo(20));
    EXPECT_EQ(replayer.keyframe(), nullptr);
    ASSERT_TRUE(replayer.next());
    ASSERT_NE(replayer.keyframe(), nullptr);
    EXPECT_FALSE(replayer.anchored());
    EXPECT_EQ(replayer.recordedHash(), hashes[20]);

    EXPECT_FALSE(replayer.runTo(26));
    ASSERT_NE(replayer.record(), nullptr);
    EXPECT_EQ(replayer.record()->sealed.commands.size(), 1U);
    EXPECT_TRUE(replayer.result()->outcomes.at(0).ok());
    EXPECT_EQ(std::move(replayer).takeWorld().hash(), hashes[25]);
}

TEST_F(Replay, AReplayerRefusesATickBeforeAnyKeyframe) {
    Replayer replayer([] { return std::optional<JournalEntry>(TickRecord{}); });
    EXPECT_TRUE(refuses([&] { replayer.next(); }, ErrorCode::invalid, "start with a keyframe"));
}

TEST_F(Replay, VerifyStopsAtTheFirstWrongHash) {
    ThreadPool pool(2);
    Recording good = open("good");
    Replayer replayer = good.replay(0, {.workers = &pool});
    std::vector<std::uint64_t> seen;
    const Verification whole = verify(replayer, lastTick, [&](const Replayer& step) {
        if (step.record() != nullptr) seen.push_back(step.world().hash());
    });
    EXPECT_TRUE(whole.matches);
    EXPECT_EQ(whole.checkedTicks, 25U);
    EXPECT_EQ(seen, std::vector(hashes.begin() + 1, hashes.end()));

    write("faulty", {.faultAt = 8});
    Recording faulty = open("faulty");
    replayer = faulty.replay();
    EXPECT_TRUE(verify(replayer, 7).matches);
    EXPECT_FALSE(verify(replayer).matches);
    EXPECT_EQ(replayer.world().tick(), 8U);
}

TEST_F(Replay, VerifyChecksNoHashOfAnotherRevision) {
    copyAsOtherRevision(*openFolder(folder / "good", Access::read),
                        *openFolder(folder / "old", Access::write));
    Recording old = open("old");
    Replayer replayer = old.replay();
    const Verification found = verify(replayer);
    EXPECT_TRUE(found.matches);
    EXPECT_EQ(found.checkedTicks, 0U);
    EXPECT_EQ(replayer.world().tick(), 25U);
}

TEST_F(Replay, APlaybackSeeksForwardAndBack) {
    // Long enough that some seeks start from a saved world, and not from a keyframe.
    const std::vector<std::uint64_t> many = write("long", {.ticks = 300, .keyframeEvery = 200});
    Playback playback(open("long"));
    for (const Tick tick : {190, 3, 125, 61, 300, 200, 199, 245, 0}) {
        playback.seek(tick);
        EXPECT_EQ(playback.world().tick(), tick);
        EXPECT_EQ(playback.world().hash(), many[tick]) << tick;
    }
    playback.seek(lastTick);
    EXPECT_EQ(playback.world().tick(), 300U);
}

TEST_F(Replay, APlaybackStepsIntoTheRecordedWorldAtEachKeyframe) {
    const std::vector<std::uint64_t> recorded = write("faulty", {.faultAt = 8});
    Playback playback(open("faulty"));
    std::vector<Tick> replacedAt;
    while (playback.step()) {
        EXPECT_EQ(playback.sealed().hash, recorded[playback.result().tick]);
        if (playback.anchor()) replacedAt.push_back(playback.world().tick());
    }
    EXPECT_EQ(replacedAt, std::vector<Tick>{10});
    EXPECT_EQ(playback.world().hash(), recorded[25]);
}

TEST_F(Replay, ARecorderWritesAJournalThatReplays) {
    const Scene scene = readScene(crateScene, "s");
    World world = makeWorld(scene);
    EXPECT_TRUE(
        refuses([&] { Recorder(folder / "good", world).sync(); }, ErrorCode::taken, "already"));
    EXPECT_TRUE(
        refuses([&] { Recorder(folder / "new", world, 0).sync(); }, ErrorCode::invalid, "apart"));
    Recorder recorder(folder / "new", world, 7);
    while (world.tick() < 25) recorder.advance(world, commandsAt(scene, world.tick()));
    recorder.sync();

    Recording good = open("good");
    Recording made = open("new");
    EXPECT_EQ(compareRecordings(good, made).verdict, Verdict::same);
    const JournalSummary summary = summarize(made);
    EXPECT_EQ(summary.lastTick, 25U);
    EXPECT_EQ(summary.hash, hashes[25]);
    EXPECT_EQ(summary.keyframes, 4U);
    EXPECT_EQ(summary.commands, 2U);
    EXPECT_EQ(summary.revisions, std::vector{simulationRevision});
}

TEST_F(Replay, ATornTailIsAWarning) {
    damageLastRecordOf("00000003-000000000020.segment");
    Recording journal = open("good");
    EXPECT_EQ(lastReadableTick(journal), 24U);
    EXPECT_TRUE(summarize(journal).hasTornTail);
    EXPECT_NE(warnings.find("torn tail"), std::string::npos) << warnings;
}

TEST_F(Replay, CutCopiesARangeAndOverwritesNothing) {
    Recording journal = open("good");
    const Cut made = cut(journal, folder / "cut", 12, 22);
    EXPECT_EQ(made.ticks, (TickRange{10, 22}));
    EXPECT_EQ(made.bytes, fs::file_size(folder / "cut"));
    Recording copy = open("cut");
    EXPECT_EQ(summarize(copy).hash, hashes[22]);
    EXPECT_TRUE(refuses([&] { cut(journal, folder / "cut"); }, ErrorCode::taken, "it exists"));
    EXPECT_TRUE(refuses([&] { cut(journal, folder / "late", 26); }, ErrorCode::invalid, "range"));
    EXPECT_FALSE(fs::exists(folder / "late"));
}

TEST_F(Replay, SalvageKeepsWhatIsOnBothSidesOfDamage) {
    damageLastRecordOf("00000002-000000000010.segment");
    Recording journal = open("good");
    EXPECT_TRUE(refuses([&] { summarize(journal); }, ErrorCode::corrupt, "after tick 19"));
    std::vector<std::string> damage;
    EXPECT_EQ(
        salvage(journal, folder / "saved", [&](const std::string& at) { damage.push_back(at); }),
        (std::vector<TickRange>{{0, 19}, {20, 25}}));
    EXPECT_EQ(damage.size(), 1U);
    Recording saved = open("saved");
    Replayer replayer = saved.replay();
    EXPECT_EQ(verify(replayer).checkedTicks, 24U);
    EXPECT_EQ(replayer.world().hash(), hashes[25]);
}

TEST_F(Replay, ComparingJournalsNamesTheTickAndTheField) {
    write("pushed", {.scene = replaced(crateScene, "[1, 0]", "[2, 0]")});
    Recording a = open("good");
    Recording b = open("pushed");
    const Divergence found = compareRecordings(a, b);
    EXPECT_EQ(found.verdict, Verdict::inputsDiffered);
    EXPECT_EQ(found.tick, 25U);
    EXPECT_EQ(found.subject.name, "crate");
    EXPECT_TRUE(found.commandsDiffer());
    EXPECT_EQ(found.touching.size(), 2U);
}

TEST_F(Replay, ABundleIsExplainedAndEitherSideReplays) {
    writeFile(folder / "bundle", encodeBundle(makeCrateBundle(8)));
    Recording file = open("bundle");
    EXPECT_TRUE(refuses([&] { file.replay(); }, ErrorCode::invalid, "a journal is needed"));
    const DesyncBundle bundle = file.bundle();
    const Divergence found = explainBundle(bundle);
    EXPECT_EQ(found.verdict, Verdict::resultsDiffered);
    EXPECT_EQ(found.differences.at(0).entity, "crate");
    EXPECT_EQ(found.differences.at(0).field, "velocity.x");
    EXPECT_TRUE(found.sides[0].reproduced);
    EXPECT_FALSE(found.sides[1].reproduced);

    // The replica sent no ticks, so the server's stand in.
    Replayer replayer = replaySide(bundle, bundle.replica);
    EXPECT_EQ(verify(replayer).checkedTicks, 8U);
    EXPECT_EQ(replayer.world().hash(), hashes[8]);
}

}  // namespace
}  // namespace pawl::replay
