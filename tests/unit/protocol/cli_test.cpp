// Runs the real program on files, as a user does.
#include <sys/wait.h>

#include <filesystem>
#include <fstream>

#include "pawl/protocol/bundle.hpp"
#include "recordings.hpp"
#include "support/paths.hpp"
#include "support/schema_check.hpp"

namespace pawl::protocol {
namespace {

namespace fs = std::filesystem;

std::string textOf(const fs::path& path) {
    return std::string(asText(readFile(path)));
}

struct Finished {
    int status = 0;
    std::string out;
    std::string err;

    /// Passes if it ended with this status and printed all of these, on either stream.
    [[nodiscard]] testing::AssertionResult gave(
        int wanted, std::initializer_list<std::string> parts = {}) const {
        const std::string all = out + err;
        const auto printed = [&](const std::string& part) {
            return all.find(part) != std::string::npos;
        };
        return testing::AssertionResult(status == wanted &&
                                        std::all_of(parts.begin(), parts.end(), printed))
               << "status " << status << "\n"
               << all;
    }
};

class Cli : public testing::Test {
protected:
    void SetUp() override {
        std::string pattern = testing::TempDir() + "pawl-XXXXXX";
        ASSERT_NE(::mkdtemp(pattern.data()), nullptr);
        folder = pattern;
        std::ofstream(folder / "scene.json") << crateScene;
    }
    void TearDown() override { fs::remove_all(folder); }

    [[nodiscard]] Finished pawl(const std::string& arguments) const {
        return shell(test::pawlPath(), arguments);
    }

    [[nodiscard]] Finished shell(const std::string& program, const std::string& arguments) const {
        // NOLINTNEXTLINE(bugprone-command-processor): the tests are command lines.
        const int status = std::system(
            ("cd '" + folder.string() + "' && '" + program + "' >out 2>err " + arguments).c_str());
        return {WEXITSTATUS(status), textOf(folder / "out"), textOf(folder / "err")};
    }

    [[nodiscard]] std::unique_ptr<Storage> open(const std::string& name) const {
        return openFolder(folder / name, Access::write);
    }

    fs::path folder;
};

TEST_F(Cli, RunPrintsTheSameRecordsHoweverItComputes) {
    const std::string run = "run scene.json --ticks 45 --every 20 --json";
    const Finished plain = pawl(run);
    EXPECT_TRUE(
        plain.gave(0, {"{\"tick\": 20, \"hash", "{\"tick\": 40, \"hash", "{\"tick\": 45, \"hash"}));
    EXPECT_EQ(std::count(plain.out.begin(), plain.out.end(), '\n'), 3);
    for (const char* flags : {" --simd scalar", " --threads 3", " --reload-every 1",
                              " --journal j --keyframe-every 15"}) {
        EXPECT_EQ(pawl(run + flags).out, plain.out) << flags;
    }
    EXPECT_EQ(pawl("replay j --every 20 --json").out, plain.out);
    const Finished sought = pawl("replay j --from 21 --to 40 --json");
    EXPECT_TRUE(sought.gave(0, {"ticks 15 to 40; 25 hashes verified"}));
    EXPECT_NE(plain.out.find(sought.out.substr(0, sought.out.find("events"))), std::string::npos);
    EXPECT_TRUE(pawl("bench scene.json --ticks 3 --json")
                    .gave(0, {"step_ms", "hash_ms", "save_ms", "restore_ms", "snapshot_bytes"}));
}

TEST_F(Cli, ExitStatusTellsBadInputFromABadDisk) {
    EXPECT_TRUE(pawl("run --help").gave(0, {"--reload-every"}));
    EXPECT_TRUE(pawl("").gave(2, {"Usage"}));
    EXPECT_TRUE(pawl("run scene.json --ticks -1").gave(2, {"--ticks must be a whole number"}));
    EXPECT_TRUE(pawl("run scene.json --ticks 1 --simd mmx").gave(2, {"auto|scalar"}));
    EXPECT_TRUE(pawl("run missing.json --ticks 1").gave(2, {"missing.json: cannot open"}));
    EXPECT_TRUE(pawl("replay scene.json").gave(2, {"not a Pawl journal"}));
    EXPECT_TRUE(pawl("run scene.json --ticks 1 --journal scene.json/j").gave(3, {"cannot create"}));
    EXPECT_TRUE(pawl("run scene.json --ticks 1 >/dev/full").gave(3, {"standard output"}));
    record(*open("j"));
    EXPECT_TRUE(pawl("run scene.json --ticks 1 --journal j").gave(2, {"here already"}));
    EXPECT_TRUE(pawl("replay j --from 26").gave(2, {"ends at tick 25"}));
    const std::unique_ptr<Storage> held = open("held");
    EXPECT_TRUE(pawl("run scene.json --ticks 1 --journal held").gave(2, {"another process"}));
}

TEST_F(Cli, ARefusedScriptCommandIsReportedAndTheRunGoesOn) {
    std::ofstream(folder / "scene.json")
        << replaced(crateScene, R"("body": "crate")", R"("body": "ghost")");
    EXPECT_TRUE(pawl("run scene.json --ticks 9")
                    .gave(0, {"scene.json:5: refused at tick 5", "tick 9: hash"}));
}

TEST_F(Cli, InspectListsAndCutCopies) {
    const std::vector<std::uint64_t> hashes = record(*open("j"));
    EXPECT_TRUE(pawl("inspect j --json")
                    .gave(0, {R"("first_tick": 0, "last_tick": 25)",
                              R"("keyframes": 3, "commands": 2, "events": 1)"}));
    EXPECT_EQ(
        pawl("inspect j --commands --from 6").out,
        "{\"tick\": 24, \"op\": \"apply_impulse\", \"body\": \"crate\", \"impulse\": [1, 0]}\n");
    EXPECT_TRUE(pawl("inspect j --events --at 6").gave(0, {R"("joint_break", "joint": "rope")"}));
    EXPECT_TRUE(pawl("inspect j --state --at 3").gave(0, {hashText(hashes[3]), "create_joint"}));
    EXPECT_TRUE(pawl("cut j bug.pawl --from 12 --to 22").gave(0, {"first_tick 10, last_tick 22"}));
    EXPECT_TRUE(pawl("replay bug.pawl").gave(0, {hashText(hashes[22])}));
    writeFile(folder / "stump", ByteView(readFile(folder / "bug.pawl")).first(100));
    EXPECT_TRUE(pawl("inspect stump").gave(2, {"no whole keyframe"}));
    EXPECT_TRUE(pawl("cut j bug.pawl").gave(2, {"it exists"}));
    EXPECT_TRUE(pawl("diff j bug.pawl").gave(0, {"no difference, up to tick 22"}));
}

TEST_F(Cli, SalvageCopiesWhatSurvivedDamage) {
    const std::vector<std::uint64_t> hashes = record(*open("j"));
    const fs::path segment = folder / "j" / "00000002-000000000010.segment";
    Bytes bytes = readFile(segment);
    bytes.back() ^= 1;
    writeFile(segment, bytes);
    EXPECT_TRUE(pawl("replay j").gave(2, {"10.segment: at byte", "after tick 19"}));
    EXPECT_TRUE(pawl("salvage j saved").gave(0, {"kept ticks 0 to 19", "kept ticks 20 to 25"}));
    EXPECT_TRUE(pawl("replay saved").gave(0, {"re-anchored", hashText(hashes[25])}));
    EXPECT_EQ(readFile(segment), bytes);
}

TEST_F(Cli, DiffTellsDifferentInputsFromDifferentResults) {
    record(*open("good"));
    record(*open("pushed"), {.scene = replaced(crateScene, "[1, 0]", "[2, 0]")});
    record(*open("faulty"), {.faultAt = 8});
    record(*open("moved"), {.scene = replaced(crateScene, "[0, -1]", "[1, -1]")});
    EXPECT_TRUE(pawl("diff good pushed --json")
                    .gave(1, {R"({"tick": 25, )", "inputs_differed",
                              R"("entity": "crate", "field": "velocity.x", "a": 1, "b": 2)"}));
    EXPECT_TRUE(pawl("replay faulty").gave(1, {"tick 8: hash mismatch"}));
    EXPECT_TRUE(pawl("diff faulty good")
                    .gave(1, {"at tick 8", "those of tick 10", "\"crate\" velocity.x",
                              "{\"tick\": 5, \"op\": \"apply_impulse\"",
                              "different results; this build agrees with b"}));
    EXPECT_TRUE(pawl("diff good moved --json")
                    .gave(1, {R"({"tick": 0, )", "states_differed", "position.x"}));
    EXPECT_TRUE(pawl("inspect good --at 10 --snapshot a").gave(0));
    EXPECT_TRUE(pawl("inspect faulty --at 10 --snapshot b").gave(0));
    EXPECT_TRUE(pawl("diff a b").gave(1, {"at tick 10", "\"crate\" velocity.x"}));
    EXPECT_TRUE(pawl("diff good a").gave(0));
}

TEST_F(Cli, DiffLooksPastCommandsThatChangedNothing) {
    const auto withScript = [](const std::string& commands) {
        return RecordingPlan{replaced(crateScene, R"("script": [)", R"("script": [)" + commands)};
    };
    const std::string chat = R"({"tick": 2, "op": "post_message", "data": "hi"},)";
    record(*open("good"));
    record(*open("chatty"), withScript(chat));
    record(*open("grown"), withScript(chat + R"({"tick": 9, "op": "add_shape", "body": "crate",
        "shape": {"type": "circle", "radius": 0.1, "density": 0}},)"));
    record(*open("won"),
           withScript(R"({"tick": 7, "op": "set_value", "key": "k", "value": "1"},)"));
    EXPECT_TRUE(pawl("diff good chatty")
                    .gave(1, {"at tick 3", "post_message", "equal all the same, up to tick 25"}));
    EXPECT_TRUE(pawl("diff good grown").gave(1, {"at tick 10", "shape 1 of crate", "made tick 3"}));
    EXPECT_TRUE(pawl("diff won good --json")
                    .gave(1, {R"("last_commands": [{"tick": 7, "op": "set_value")"}));
}

TEST_F(Cli, DiffFindsTheCommandsOfABodyWhoseShapeDiffers) {
    record(*open("j"));
    EXPECT_TRUE(pawl("inspect j --at 0 --snapshot start").gave(0));
    DesyncBundle bundle{"main", 6, readFile(folder / "start")};
    World world(decodeSnapshot(bundle.agreed));
    while (world.tick() < bundle.tick) {
        const std::vector<Command> commands = commandsAt(readScene(crateScene, "s"), world.tick());
        bundle.server.ticks.push_back({world.advance(commands).tick, commands, world.hash()});
    }
    bundle.server.hash = world.hash();
    StateImage damaged = world.labelledImage();
    flipBit(damaged, "shape 0 of crate", "friction");
    bundle.replica = {.state = encodeSnapshot(damaged), .stateTick = bundle.tick};
    writeFile(folder / "bundle", encodeBundle(bundle));
    EXPECT_TRUE(pawl("diff bundle").gave(1, {"of crate\" friction", "apply_impulse"}));
}

TEST_F(Cli, DiffExplainsABundle) {
    DesyncBundle bundle = makeCrateBundle(8);
    writeFile(folder / "bundle", encodeBundle(bundle));
    EXPECT_TRUE(
        pawl("diff bundle --json")
            .gave(1, {R"({"tick": 8, "differences": [{"entity": "crate", "field": "velocity.x")",
                      R"("b_bits": "0x00100000")", R"("results_differed", "agrees_with": "a")",
                      R"("last_commands": [{"tick": 5)"}));
    EXPECT_TRUE(pawl("inspect bundle").gave(0, {"other build"}));

    bundle.replica.state.clear();
    bundle.replica.ticks = {{8, {{{ApplyTorque{"crate", 1}}}}, bundle.replica.hash}};
    writeFile(folder / "bundle", encodeBundle(bundle));
    EXPECT_TRUE(pawl("diff bundle")
                    .gave(1, {"lacks the replica's state", "apply_torque", "the inputs differed"}));
}

/// Nothing here depends on the bits that this build's simulation gives.
class OldFiles : public Cli, public testing::WithParamInterface<std::uint32_t> {
protected:
    void SetUp() override {
        Cli::SetUp();
        fs::copy(test::sourcePath("tests/golden/formats/") + std::to_string(GetParam()), folder,
                 fs::copy_options::recursive);
    }
};
INSTANTIATE_TEST_SUITE_P(Format, OldFiles, testing::Range(1U, fileFormatVersion + 1));

TEST_P(OldFiles, CommandsEventsAndStateStillRead) {
    EXPECT_EQ(pawl("inspect journal --commands --events").out, textOf(folder / "listing.jsonl"));
    const auto bodiesOf = [](const std::string& state) {
        const std::size_t begin = state.find("\"counts\"");
        return state.substr(begin, state.find("\"joints\": {") - begin);
    };
    EXPECT_EQ(bodiesOf(pawl("inspect snapshot.pawl --state").out),
              bodiesOf(textOf(folder / "state.jsonl")));
}

TEST_P(OldFiles, SettingsThatTheyLackHaveTheirDefaults) {
    EXPECT_TRUE(pawl("inspect snapshot.pawl --state")
                    .gave(0, {R"("friction_mix": "geometric_mean")",
                              R"("restitution_mix": "larger")", R"("sleep_speed": 0.05000)",
                              R"("sleep_seconds": 0.5, "max_work_per_player": 0, "seed": 0})"}));
}

TEST_P(OldFiles, AnotherRevisionReplaysFromEachKeyframeAndResumes) {
    copyAsOtherRevision(*open("journal"), *open("old"));
    EXPECT_TRUE(pawl("replay old")
                    .gave(0, {"tick 0: re-anchored", "tick 30: re-anchored", "ticks 0 to 50",
                              "; 0 hashes verified"}));
    const std::unique_ptr<Storage> storage = open("old");
    std::optional<RecoveredRoom> room = recoverJournal(*storage, [](const std::string&) {});
    if (!room) {
        FAIL() << "nothing was recovered";
    }
    EXPECT_EQ(room->script.size(), 1U);
    JournalWriter writer(*storage);
    writer.startSegment(50, encodeRecord(makeKeyframe(room->world)));
    writer.append(encodeRecord(TickRecord{{room->world.advance().tick, {}, room->world.hash()}}));
    EXPECT_TRUE(pawl("replay old").gave(0, {"ticks 0 to 51", "; 1 hashes verified"}));
}

TEST_P(OldFiles, ABundleStillNamesItsField) {
    EXPECT_TRUE(pawl("diff desync.pawl --json")
                    .gave(1, {R"("differences": [{"entity": "crate", "field": "velocity.x")",
                              "results_differed"}));
    EXPECT_TRUE(pawl("inspect desync.pawl").gave(0, {"desync_bundle"}));
}

TEST_P(OldFiles, FlatcFindsThatTheSchemasConform) {
    const auto conform = [this](const fs::path& old) {
        const std::string now = test::sourcePath("protocol/schema/" + old.filename().string());
        return shell("flatc", "--conform '" + old.string() + "' '" + now + "'");
    };
    for (const fs::directory_entry& old : fs::directory_iterator(folder / "schema")) {
        EXPECT_TRUE(conform(old.path()).gave(0)) << old.path();
    }
    const fs::path common = folder / "schema" / "common.fbs";
    const std::string retyped = replaced(textOf(common), "name: string;", "name: int;");
    std::ofstream(common) << retyped;
    EXPECT_TRUE(conform(common).gave(1, {"schemas don't conform"}));
}

TEST_P(OldFiles, TheSchemasOnlyGrew) {
    for (const fs::directory_entry& old : fs::directory_iterator(folder / "schema")) {
        EXPECT_EQ(schemaBreaks(old.path()), "") << old.path();
    }
    const fs::path common = folder / "schema" / "common.fbs";
    const std::string longer =
        replaced(textOf(common), "name: string;", "name: string; gone: int;");
    std::ofstream(common) << longer;
    EXPECT_EQ(schemaBreaks(common), "pawl.fb.Ref lost a field, or is a struct that grew\n");
}

}  // namespace
}  // namespace pawl::protocol
