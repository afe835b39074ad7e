#include <algorithm>

#include "journal/record.hpp"
#include "recordings.hpp"

namespace pawl::protocol {
namespace {

constexpr const char* secondSegment = "00000002-000000000010.segment";
constexpr const char* lastSegment = "00000003-000000000020.segment";

/// Such as "K0 1 2 K2 3".
std::string outline(JournalReader& reader) {
    std::string text;
    while (const std::optional<JournalEntry> entry = reader.next()) {
        text += text.empty() ? "" : " ";
        text += (entry->index() == 0 ? "K" : "") + std::to_string(tickOf(*entry));
    }
    return text;
}

Bytes tickRecord(Tick tick) {
    return encodeRecord(TickRecord{{tick}});
}

/// Fails on request, as a disk does: a write stops half way, and a sync drops what it was given.
class FailingStorage : public MemoryStorage {
public:
    bool full = false;
    bool syncFails = false;
    std::map<std::string, std::size_t> synced;

    void append(const std::string& name, ByteView bytes) override {
        MemoryStorage::append(name, full ? bytes.first(bytes.size() / 2) : bytes);
        if (full) {
            throw Error(ErrorCode::io, "full");
        }
    }
    void sync(const std::string& name) override {
        Bytes& file = files[name];
        if (syncFails) {
            std::fill(file.data() + synced[name], file.data() + file.size(), 0);
            throw Error(ErrorCode::io, "sync");
        }
        synced[name] = file.size();
    }
};

class Journal : public testing::Test {
protected:
    RecoveredRoom recover(Storage& from) {
        auto room = recoverJournal(from, [this](const std::string& text) { warnings += text; });
        if (!room) {
            throw std::runtime_error("nothing was recovered");
        }
        return std::move(*room);
    }

    MemoryStorage storage;
    std::vector<std::uint64_t> hashes = record(storage);
    std::string warnings;
};

TEST(Snapshot, ContinuesBitForBit) {
    const Scene scene = readScene(crateScene, "s");
    World straight = makeWorld(scene);
    World reloaded = makeWorld(scene);
    while (straight.tick() < 45) {
        const std::vector<Command> commands = commandsAt(scene, straight.tick());
        straight.advance(commands);
        reloaded = World(decodeSnapshot(encodeSnapshot(reloaded.image())));
        reloaded.advance(commands);
        ASSERT_EQ(reloaded.hash(), straight.hash());
    }
    EXPECT_GT(straight.counts().contacts, 0U);
}

TEST(Snapshot, RefusesDamageLaterFormatsAndBombs) {
    const Bytes good = encodeSnapshot(World().image());
    for (std::size_t at = 0; at < good.size(); at += 3) {
        Bytes bad = good;
        bad[at] ^= 1;
        ASSERT_TRUE(refuses([&] { decodeSnapshot(bad); }, ErrorCode::corrupt, "damaged"));
        ASSERT_TRUE(refuses([&] { decodeSnapshot(ByteView(good).first(at)); }, ErrorCode::corrupt,
                            "damaged"));
    }
    EXPECT_TRUE(refuses([&] { decodeSnapshot(good, 100); }, ErrorCode::limit, "the limit is 100"));
    EXPECT_TRUE(refuses([] { decodeSnapshot(wrapRecord(RecordKind::snapshot, Bytes(40, 7))); },
                        ErrorCode::corrupt, "size"));
    EXPECT_TRUE(
        refuses([] { decodeSnapshot(tickRecord(1)); }, ErrorCode::invalid, "not a snapshot"));
    EXPECT_TRUE(refuses([] { requireKnownVersion({.version = fileFormatVersion + 1}); },
                        ErrorCode::version, "use a later Pawl"));
    const StateImage ragged{1, {{1, "t", {0, 1}, {{1, "c", ColumnType::real, 4, Bytes(4)}}}}};
    EXPECT_TRUE(
        refuses([&] { decodeSnapshot(encodeSnapshot(ragged)); }, ErrorCode::corrupt, "wrong size"));
}

TEST(Snapshot, ComparisonNamesTheEntityTheFieldAndTheBits) {
    const World world = makeWorld(readScene(crateScene, "s"));
    StateImage flipped = world.labelledImage();
    EXPECT_TRUE(compareImages(world.image(), flipped).empty());
    flipBit(flipped, "crate", "position.y");
    const std::vector<Difference> found =
        compareImages(world.image(), decodeSnapshot(encodeSnapshot(flipped)));
    ASSERT_EQ(found.size(), 1U);
    EXPECT_EQ(found[0].id, world.find(EntityType::body, "crate"));
    EXPECT_EQ(describe(found[0]),
              "\"crate\" position.y: 3 (0x4008000000000000) against 3.0000000000000004 "
              "(0x4008000000000001)");
    EXPECT_TRUE(refuses([&] { flipBit(flipped, "ghost", "spin"); }, ErrorCode::notFound, "ghost"));

    const std::vector<Difference> rows =
        compareImages({1, {{1, "t", {0, 2}}}}, {1, {{1, "t", {0, 1, 2}}}});
    ASSERT_EQ(rows.size(), 1U);
    EXPECT_EQ(describe(rows[0]), "\"t row 1\" exists: false against true");
}

TEST_F(Journal, SeeksThroughKeyframesAndCutsARange) {
    JournalReader reader(storage);
    EXPECT_EQ(reader.keyframeTicks(), (std::vector<Tick>{0, 10, 20}));
    reader.seek(23);
    EXPECT_EQ(outline(reader), "K20 21 22 23 24 25");
    JournalReader cut(cutJournal(reader, 19, 22), "cut");
    EXPECT_EQ(outline(cut), "K10 11 12 13 14 15 16 17 18 19 20 K20 21 22");
    cut.seek(20);
    EXPECT_EQ(outline(cut), "K20 21 22");
    EXPECT_TRUE(refuses([&] { cutJournal(reader, 0, 25, 100); }, ErrorCode::limit, "fewer"));
}

TEST_F(Journal, RecoversTheWorldTheMetadataAndTheScript) {
    const RecoveredRoom room = recover(storage);
    EXPECT_EQ(room.world.hash(), hashes[25]);
    EXPECT_EQ(room.metadata, Bytes{2});
    EXPECT_TRUE(room.script.empty());
    EXPECT_EQ(warnings, "");

    MemoryStorage shorter;
    record(shorter, {.ticks = 23});
    shorter.append(lastSegment,
                   encodeRecord(TickRecord{.sealed = {24, {}, hashes[24]}, .metadata = Bytes{3}}));
    EXPECT_EQ(recover(shorter).metadata, Bytes{3});
    EXPECT_EQ(recover(shorter).script.size(), 1U);
}

TEST_F(Journal, ATornTailOfAnyLengthLosesNoWholeRecord) {
    const Bytes whole = storage.files[lastSegment];
    const std::size_t keyframeBytes = scanRecord(whole).size;
    for (std::size_t size = 0; size < whole.size(); size += size + 400 < keyframeBytes ? 397 : 23) {
        Tick expected = 19;
        std::size_t end = 0;
        for (; end + scanRecord(ByteView(whole).subspan(end)).size <= size; ++expected) {
            end += scanRecord(ByteView(whole).subspan(end)).size;
        }
        // A kill leaves a short file, and a power cut may leave zeros after it.
        for (const std::size_t zeros : {0, 64}) {
            storage.files[lastSegment] = Bytes(whole.data(), whole.data() + size);
            storage.files[lastSegment].resize(end == 0 ? std::min(size + zeros, keyframeBytes)
                                                       : size + zeros);
            warnings.clear();
            ASSERT_EQ(recover(storage).world.hash(), hashes[std::max<Tick>(expected, 20)]) << size;
            EXPECT_EQ(warnings.ends_with("trimmed"), end == 0 || end != size + zeros);
            EXPECT_EQ(storage.files.contains(lastSegment) ? storage.size(lastSegment) : 0, end);
        }
    }
}

TEST_F(Journal, DamageInTheMiddleIsPlacedAndLeftAlone) {
    const Bytes whole = storage.files[lastSegment];
    const std::size_t start = scanRecord(whole).size;
    for (std::size_t at = start; at < start + scanRecord(ByteView(whole).subspan(start)).size;
         at += 3) {
        storage.files[lastSegment] = whole;
        storage.files[lastSegment][at] ^= 0x40;
        const auto before = storage.files;
        ASSERT_TRUE(refuses(
            [&] { recover(storage); }, ErrorCode::corrupt,
            std::string(lastSegment) + ": at byte " + std::to_string(start) + ", after tick 20"));
        ASSERT_EQ(storage.files, before);
    }
    storage.files[lastSegment].assign(5000, 'x');
    EXPECT_TRUE(refuses([&] { recover(storage); }, ErrorCode::corrupt, "at byte 0"));
}

TEST_F(Journal, AMissingSegmentOrAShortOneIsDamage) {
    storage.files[secondSegment].pop_back();
    JournalReader shortened(storage);
    EXPECT_TRUE(refuses([&] { outline(shortened); }, ErrorCode::corrupt, "after tick 19"));
    ASSERT_TRUE(shortened.skipDamage());
    EXPECT_EQ(outline(shortened), "K20 21 22 23 24 25");

    storage.remove(secondSegment);
    JournalReader gapped(storage);
    EXPECT_TRUE(
        refuses([&] { outline(gapped); }, ErrorCode::corrupt, "the next keyframe is of tick 20"));
}

TEST_F(Journal, TheTicksAfterADamagedKeyframeAreSalvaged) {
    storage.files[lastSegment][100] ^= 1;
    JournalReader reader(storage);
    EXPECT_TRUE(refuses([&] { outline(reader); }, ErrorCode::corrupt, "checksum"));
    ASSERT_TRUE(reader.skipDamage());
    EXPECT_EQ(outline(reader), "21 22 23 24 25");
}

TEST_F(Journal, ARecordInsideATornMessageIsNotTakenForOne) {
    const Bytes outer = encodeRecord(TickRecord{{26, {{{PostGameMessage{0, tickRecord(27)}}}}}});
    storage.append(lastSegment, ByteView(outer).first(outer.size() - 1));
    EXPECT_EQ(recover(storage).world.tick(), 25U);
}

TEST_F(Journal, AWrongHashStopsRecoveryUnlessAnotherRevisionWroteIt) {
    MemoryStorage other;
    copyAsOtherRevision(storage, other);
    EXPECT_EQ(recover(other).world.hash(), hashes[25]);
    EXPECT_NE(warnings.find("simulated again"), std::string::npos);

    storage.append(lastSegment, tickRecord(26));
    EXPECT_TRUE(
        refuses([&] { recover(storage); }, ErrorCode::corrupt, "tick 26 was recorded with hash"));
}

class PendingJournal : public Journal {
protected:
    /// As it was while keyframe 20 was being made.
    PendingJournal() {
        const Bytes& whole = storage.files[lastSegment];
        ticks.assign(whole.begin() + static_cast<std::ptrdiff_t>(scanRecord(whole).size),
                     whole.end());
        keyframe.assign(whole.begin(), whole.end() - static_cast<std::ptrdiff_t>(ticks.size()));
        storage.remove(lastSegment);
        openPendingFile(storage, 20).append(ticks);
    }

    static constexpr const char* pendingFile = "000000000020.pending";
    Bytes keyframe;
    Bytes ticks;
};

TEST_F(PendingJournal, NoTickIsLostWhereverTheNewSegmentWasCutOff) {
    Bytes segment = keyframe;
    segment.insert(segment.end(), ticks.begin(), ticks.end());
    const auto before = storage.files;
    for (const std::size_t size : {std::size_t{0}, keyframe.size() / 2, keyframe.size(),
                                   keyframe.size() + ticks.size() / 2 + 1, segment.size()}) {
        storage.files = before;
        if (size > 0) {
            storage.append(lastSegment, ByteView(segment).first(size));
        }
        const RecoveredRoom room = recover(storage);
        ASSERT_EQ(room.world.hash(), hashes[25]) << size;

        JournalWriter(storage).startSegment(25, encodeRecord(makeKeyframe(room.world)));
        EXPECT_FALSE(storage.files.contains(pendingFile));
        JournalReader reader(storage);
        reader.seek(19);
        EXPECT_TRUE(outline(reader).ends_with("21 22 23 24 25 K25")) << size;
    }
}

TEST_F(PendingJournal, TicksAfterALostOneAreDroppedForGood) {
    storage.files[secondSegment].pop_back();
    const RecoveredRoom room = recover(storage);
    EXPECT_EQ(room.world.tick(), 19U);
    JournalWriter writer(storage);
    writer.startSegment(19, encodeRecord(makeKeyframe(room.world)));
    writer.append(tickRecord(20));
    JournalReader reader(storage);
    reader.seek(19);
    EXPECT_EQ(outline(reader), "K19 20");
}

TEST_F(PendingJournal, ATornTailIsTrimmedAndDamageIsPlaced) {
    storage.files[pendingFile].pop_back();
    EXPECT_EQ(recover(storage).world.hash(), hashes[24]);
    EXPECT_TRUE(warnings.starts_with(pendingFile) && warnings.ends_with("trimmed")) << warnings;

    storage.files[pendingFile][30] ^= 1;
    EXPECT_TRUE(refuses([&] { recover(storage); }, ErrorCode::corrupt,
                        std::string(pendingFile) + ": at byte 0, after tick 20"));
}

TEST(JournalWriter, AppliesItsRetention) {
    const auto keyframesKept = [](Retention retention) {
        MemoryStorage storage;
        record(storage, {.keyframeEvery = 5, .retention = retention});
        return JournalReader(storage).keyframeTicks();
    };
    EXPECT_EQ(keyframesKept({.ticks = 12}), (std::vector<Tick>{10, 15, 20, 25}));
    EXPECT_EQ(keyframesKept({.bytes = 1}), (std::vector<Tick>{20, 25}));
}

TEST(JournalWriter, EachFailedCallCanBeTriedAgain) {
    FailingStorage storage;
    JournalWriter writer(storage);
    const auto failOnce = [](bool& fault, const std::function<void()>& call) {
        fault = true;
        EXPECT_TRUE(refuses(call, ErrorCode::io, ""));
        fault = false;
        call();
    };
    failOnce(storage.full, [&] { writer.startSegment(0, encodeRecord(Keyframe{0})); });
    failOnce(storage.full, [&] { writer.append(tickRecord(1)); });
    failOnce(storage.syncFails, [&] { writer.sync(); });
    writer.append(tickRecord(2));
    failOnce(storage.syncFails, [&] { writer.startSegment(2, encodeRecord(Keyframe{2})); });

    // A sync in two halves covers only what came before it.
    writer.append(tickRecord(3));
    const OpenSync open = writer.segment().beginSync();
    storage.sync(open.file);
    writer.append(tickRecord(4));
    writer.segment().finishSync(open, true);
    failOnce(storage.syncFails, [&] { writer.sync(); });

    // The old segment goes on if a new one cannot be made.
    storage.full = true;
    EXPECT_THROW(writer.startSegment(4, encodeRecord(Keyframe{4})), Error);
    storage.full = false;
    writer.append(tickRecord(5));
    JournalReader reader(storage);
    EXPECT_EQ(outline(reader), "K0 1 2 K2 3 4 5");
    EXPECT_FALSE(reader.tornTail());
}

}  // namespace
}  // namespace pawl::protocol
