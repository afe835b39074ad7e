// Journals and desync bundles, into the readers, recovery, a resumed room and `pawl diff`. An input
// is a journal in one file, or a bundle.
#include <sys/mman.h>
#include <unistd.h>

#include "core/room_metadata.hpp"
#include "fuzz/support/snapshots.hpp"
#include "fuzz/support/target.hpp"
#include "fuzz/support/worlds.hpp"
#include "journal/record.hpp"
#include "journal/segments.hpp"
#include "journal/tick_record.hpp"
#include "pawl/replay/bundle.hpp"
#include "unit/server/rig.hpp"

namespace pawl::fuzz {
namespace {

using namespace protocol;
using server::test::Rig;

/// Each whole record, and each stretch between two.
std::vector<Bytes> split(ByteView file) {
    std::vector<Bytes> pieces;
    while (!file.empty()) {
        const std::size_t gap = findRecord(file, 0);
        const std::size_t size = gap > 0 ? gap : scanRecord(file).size;
        pieces.emplace_back(file.data(), file.data() + size);
        file = file.subspan(size);
    }
    return pieces;
}

Bytes joined(const std::vector<Bytes>& pieces) {
    Bytes file;
    for (const Bytes& piece : pieces) file.insert(file.end(), piece.begin(), piece.end());
    return file;
}

Bytes pendingMark() {
    return wrapRecord(RecordKind::none, {});
}

void changeMetadata(Bytes& bytes, Mutator& mutator) {
    auto metadata = bytes.empty() ? server::RoomMetadata{} : decode<server::RoomMetadata>(bytes);
    mutator.change(metadata);
    bytes = encode(metadata);
}

void change(Keyframe& keyframe, Mutator& mutator) {
    if (mutator.percent(35)) {
        mutateSnapshot(keyframe.snapshot, mutator);
        // Another revision's hashes are not checked, so the world goes on.
        if (mutator.percent(70)) keyframe.revision = simulationRevision + 1;
    } else if (mutator.percent(35)) {
        changeMetadata(keyframe.metadata, mutator);
    } else {
        mutator.change(keyframe);
    }
}

void change(TickRecord& record, Mutator& mutator) {
    if (mutator.percent(15)) {
        changeMetadata(record.metadata ? *record.metadata : record.metadata.emplace(), mutator);
    } else {
        mutator.change(record);
    }
}

void change(DesyncBundle& bundle, Mutator& mutator) {
    if (mutator.percent(40)) {
        mutateSnapshot(
            *mutator.oneOf(std::array{&bundle.agreed, &bundle.server.state, &bundle.replica.state}),
            mutator);
    } else {
        mutator.change(bundle);
    }
}

template <class Payload>
Bytes changed(ByteView bytes, Mutator& mutator) {
    auto payload = decode<Payload>(bytes, storedLimits);
    change(payload, mutator);
    return encode(payload);
}

void changeRecord(Bytes& bytes, Mutator& mutator) {
    const Record record = scanRecord(bytes);
    Bytes payload(record.payload.begin(), record.payload.end());
    if (mutator.percent(12)) {
        mutator.scramble(payload);
    } else if (record.kind == RecordKind::keyframe) {
        payload = changed<Keyframe>(payload, mutator);
    } else if (record.kind == RecordKind::bundle) {
        payload = changed<DesyncBundle>(payload, mutator);
    } else if (record.kind == RecordKind::packedTick) {
        TickRecord tick = decodeTickRecord(record);
        change(tick, mutator);
        bytes = encodeRecord(tick);
        return;
    } else {
        payload = changed<TickRecord>(payload, mutator);
    }
    bytes = wrapRecord(record.kind, payload);
}

/// What a real room writes, and the bundle of a replica that it has caught out.
std::vector<Bytes> recordRoom(const RulesFile& rules = {}) {
    const Scene scene = readScene(asText(filesIn("tests/golden/formats", ".json").at(0)), "seed");
    Rig rig({.settings = {.keyframeTicks = 4}, .script = scene.script, .rulesFile = rules},
            makeWorld(scene));
    server::test::Peer& replica = rig.watch();
    rig.say(rig.play("ann"),
            wire::Submit{
                1, 0, {BodyDef{.name = "own", .shapes = {{.radius = 1}}}, SetInput{.presses = 1}}});
    rig.tick(5);
    StateImage image = replica.replica().labelledImage();
    // A high bit, since the step would round the lowest away.
    flipBit(image, "crate", "velocity.x", 30);
    replica.world.emplace(image);
    rig.tick();
    const Bytes state = encodeSnapshot(replica.replica().image());
    rig.say(replica, wire::SnapshotChunk{rig.world().tick(), 0, state.size(), 0, state});
    rig.tick();
    JournalReader reader(*rig.disk);
    return {cutJournal(reader), rig.bundles.at(0)};
}

/// Gives `pawl diff` a path to read.
class MemoryFile {
public:
    explicit MemoryFile(ByteView bytes) : descriptor_(::memfd_create("journal", 0)) {
        require(::write(descriptor_, bytes.data(), bytes.size()) == std::ssize(bytes),
                "the input can be written");
    }
    MemoryFile(const MemoryFile&) = delete;
    MemoryFile(MemoryFile&&) = delete;
    MemoryFile& operator=(const MemoryFile&) = delete;
    MemoryFile& operator=(MemoryFile&&) = delete;
    ~MemoryFile() { ::close(descriptor_); }

    [[nodiscard]] std::string path() const { return "/dev/fd/" + std::to_string(descriptor_); }

private:
    int descriptor_;
};

void diffWithASoundJournal(ByteView input) {
    static const MemoryFile sound(recordRoom()[0]);
    unlessRefused([&] {
        replay::Recording a(MemoryFile(input).path());
        if (a.type() == FileType::bundle) return replay::explainBundle(a.bundle());
        replay::Recording b(sound.path());
        return replay::compareRecordings(a, b);
    });
}

/// Reads as `pawl salvage` does, and says whether there was damage.
bool readPastDamage(JournalReader& reader, std::size_t fileBytes) {
    bool damaged = false;
    for (std::size_t calls = 0;; ++calls) {
        require(calls <= fileBytes, "reading a journal comes to an end");
        const auto entry = unlessRefused([&] { return reader.next(); });
        damaged = damaged || !entry;
        if (entry ? !*entry : !reader.skipDamage()) return damaged;
    }
}

void requireCutIsWhole(JournalReader& reader) {
    const Tick from = reader.keyframeTicks().back() / 2;
    const auto cut = unlessRefused([&] { return cutJournal(reader, from, from + 5); });
    if (!cut || cut->empty()) return;
    JournalReader again(*cut, "cut");
    require(!readPastDamage(again, cut->size()) && !again.tornTail(), "a cut reads back whole");
}

/// A segment starts at each keyframe, whole or not, and a pending file at each record of no kind.
std::shared_ptr<server::test::FakeDisk> asFolder(ByteView file) {
    auto disk = std::make_shared<server::test::FakeDisk>();
    std::string name = segmentFile(0, 0);
    for (const Bytes& piece : split(file)) {
        if (piece == pendingMark()) {
            name = padded(disk->files.size(), 12) + ".pending";
            continue;
        }
        if (piece.size() > recordKindOffset &&
            piece[recordKindOffset] == static_cast<std::uint8_t>(RecordKind::keyframe)) {
            const auto keyframe =
                unlessRefused([&] { return decode<Keyframe>(scanRecord(piece).payload); });
            name = segmentFile(disk->files.size() + 1, keyframe ? keyframe->tick : 0);
        }
        disk->append(name, piece);
    }
    return disk;
}

void requireRecoveryKeepsItsWord(ByteView file) {
    const auto disk = asFolder(file);
    const auto before = disk->files;
    const auto start =
        unlessRefused([&] { return server::recoverRoom(*disk, [](const std::string&) {}); });
    if (!start) require(disk->files == before, "a journal that is refused is left as it is");
    if (!start || !*start || !isQuickToStep((*start)->world)) return;

    Rig rig({.disk = disk}, World());
    require(rig.world().hash() == (*start)->world.hash(), "a second recovery gives the same world");
    const server::test::Peer& replica = rig.watch();
    rig.play("ann");
    // Its rules may have paused it, and may do so again after one tick.
    rig.room().setPaused(false, "", rig.now);
    rig.room().setPaused(true, "to step", rig.now);
    rig.room().step(2, [] {}, rig.now);
    (*start)->rules.text.empty() ? rig.tick() : rig.pass(std::chrono::milliseconds(100));
    require(rig.room().state() != wire::RoomState::failed,
            "a resumed room runs: " + rig.room().info().message);
    require(replica.mismatches == 0, "a replica follows a resumed room");
    require(rig.recover().hash() == rig.world().hash(), "a resumed room can be resumed again");
}

}  // namespace

std::vector<Bytes> makeSeeds() {
    std::vector<Bytes> seeds = recordRoom();
    std::vector<Bytes> pieces = split(seeds[0]);
    pieces.insert(pieces.end() - 2, pendingMark());
    seeds.push_back(joined(pieces));
    seeds.push_back(recordRoom(seedRules())[0]);
    for (const char* folder : {"tests/golden/formats/1/journal", "tests/golden/formats/1/room"}) {
        seeds.push_back(joined(filesIn(folder, ".segment")));
    }
    return seeds;
}

void mutate(Bytes& input, Mutator& mutator) {
    std::vector<Bytes> pieces = split(input);
    if (pieces.empty()) return;
    // Half of the picks go by size, which favours keyframes.
    Bytes* piece = &mutator.oneOf(pieces);
    for (int tries = mutator.percent(50) ? 8 : 0; tries > 0; --tries) {
        Bytes& other = mutator.oneOf(pieces);
        if (other.size() > 2 * piece->size()) piece = &other;
    }
    const std::size_t how = mutator.below(100);
    if (how < 6) {
        pieces.insert(pieces.begin() + (piece - pieces.data()), pendingMark());
    } else if (how < 76) {
        changeRecord(*piece, mutator);
    } else if (how < 86) {
        mutator.shuffle(pieces);
    } else if (how < 93) {
        mutator.scramble(*piece);
    } else {
        // A crash: the end is cut off, or reads as zeros.
        const std::size_t size = piece->size();
        piece->resize(mutator.below(size));
        if (mutator.percent(50)) piece->resize(size);
        pieces.resize(static_cast<std::size_t>(piece - pieces.data()) + 1);
    }
    input = joined(pieces);
}

void run(ByteView input) {
    diffWithASoundJournal(input);
    JournalReader reader(Bytes(input.begin(), input.end()), "input");
    readPastDamage(reader, input.size());
    requireCutIsWhole(reader);
    requireRecoveryKeepsItsWord(input);
}

}  // namespace pawl::fuzz
