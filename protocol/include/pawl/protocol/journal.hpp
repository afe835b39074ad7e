// A journal is a folder of append-only segments, each a keyframe and then a record for every tick.
// The segments end to end are the same journal as one file. docs/journal.md has the format.
#pragma once

#include <functional>

#include "pawl/protocol/storage.hpp"
#include "pawl/protocol/ticks.hpp"
#include "pawl/world.hpp"

namespace pawl::protocol {

struct Keyframe {
    Tick tick = 0;
    std::uint64_t hash = 0;
    /// The simulation revision that made it and the ticks after it.
    std::uint32_t revision = 0;
    std::string build{};
    Bytes snapshot{};
    /// Whatever else its writer needs in order to resume.
    Bytes metadata{};
    /// What is left of the scene's script.
    std::vector<ScriptedCommand> script{};
    /// The world was replaced, as by a resync, so it need not follow from the ticks before it.
    bool restart = false;
    /// The shared rules from this tick on, and the events of its step that they have yet to see.
    RulesFile rules{};
    std::vector<Event> events{};

    static constexpr auto fields() {
        using S = Keyframe;
        return fieldList(field(0, "tick", &S::tick), field(1, "hash", &S::hash),
                         field(2, "revision", &S::revision), field(3, "build", &S::build),
                         field(4, "snapshot", &S::snapshot), field(5, "metadata", &S::metadata),
                         field(6, "script", &S::script), field(7, "restart", &S::restart),
                         field(8, "rules", &S::rules), field(9, "events", &S::events));
    }
};

struct EntityName {
    Id id{};
    std::string name{};
    static constexpr auto fields() {
        return fieldList(field(0, "id", &EntityName::id), field(1, "name", &EntityName::name));
    }
};

struct TickRecord {
    SealedTick sealed{};
    /// Recorded so that they can be listed without a simulation. Contact events are left out.
    std::vector<Event> events{};
    /// Of what the events mention.
    std::vector<EntityName> names{};
    /// Replaces the keyframe's from this tick on.
    Optional<Bytes> metadata{};
    /// How many of the commands, at the end, came from the shared rules.
    std::uint32_t ruledCommands = 0;

    static constexpr auto fields() {
        using S = TickRecord;
        return fieldList(field(0, "sealed", &S::sealed), field(1, "events", &S::events),
                         field(2, "names", &S::names), field(3, "metadata", &S::metadata),
                         field(4, "ruled_commands", &S::ruledCommands));
    }
};

/// Keeps the part of `script` that has yet to run. Its hash is World::freshHash.
Keyframe makeKeyframe(const World& world, std::span<const ScriptedCommand> script = {},
                      Bytes metadata = {});
/// Call it straight after the `advance` that gave `events`. It lists no contact events, and only
/// the first `mostTouches` of the others that come from touches.
TickRecord makeTickRecord(const World& world, SealedTick sealed, std::span<const Event> events,
                          std::size_t mostTouches = SIZE_MAX);

/// The checksummed bytes that go into a segment. These do no I/O.
Bytes encodeRecord(const Keyframe& keyframe);
Bytes encodeRecord(const TickRecord& record);
/// For a caller who already has `packCommands` of its commands.
Bytes encodeRecord(const TickRecord& record, ByteView packedCommands);

/// Old segments go once either bound is passed; 0 is no bound. The newest two always stay.
struct Retention {
    /// Keeps at least this many ticks before the newest keyframe.
    Tick ticks = 0;
    std::uint64_t bytes = 0;
};

/// A sync that has begun, of the first `size` bytes of a file.
struct OpenSync {
    std::string file;
    std::uint64_t size = 0;
};

/// One file of encoded records. A call that throws Error has added nothing and may be tried again.
class AppendFile {
public:
    /// The file has `size` bytes, all synced. With none, it need not exist.
    AppendFile(Storage& storage, std::string name, std::uint64_t size = 0);

    /// Once it returns they survive the death of the process.
    void append(ByteView records);
    /// Once it returns, all that was appended survives a power cut. A failed sync may have dropped
    /// the data, so the next call writes it again.
    void sync();
    /// `sync` in two halves, so that appends go on meanwhile: between them, call Storage::sync on
    /// `file` from any thread. One may be open at a time.
    OpenSync beginSync();
    void finishSync(const OpenSync& open, bool succeeded);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] std::uint64_t size() const { return size_; }
    [[nodiscard]] bool isSynced() const { return unsynced_.empty() && !needsTrim_; }

private:
    void repair();

    Storage* storage_;
    std::string name_;
    std::uint64_t size_;
    Bytes unsynced_;
    bool needsTrim_ = false;
    bool needsRewrite_ = false;
};

/// For the ticks after a keyframe whose segment is not there yet; readers find them in it. Append
/// them to that segment too, and remove this file once they are synced there.
AppendFile openPendingFile(Storage& storage, Tick keyframe);

/// Writes segments. A call that throws Error has added nothing and may be tried again.
class JournalWriter {
public:
    /// Goes after any segments that are there, which `recoverJournal` must have seen first.
    explicit JournalWriter(Storage& storage, Retention retention = {});

    /// Must come first. It syncs the old segment and the new one, then applies the retention. The
    /// first call moves the ticks of any pending files that a crash left into the old segment.
    void startSegment(Tick tick, ByteView keyframe);
    /// The current segment, for tick records. No sync of it may be open across `startSegment`.
    AppendFile& segment();
    void append(ByteView records) { segment().append(records); }
    void sync();

    /// The tick records in the current segment, for deciding when to start another.
    [[nodiscard]] std::uint64_t segmentBytes() const {
        return segment_ ? segment_->size() - keyframeBytes_ : 0;
    }

private:
    void removeAbandoned();
    void absorbLeftovers();
    void applyRetention();

    Storage* storage_;
    Retention retention_;
    std::uint64_t nextNumber_ = 1;
    std::optional<AppendFile> segment_;
    /// 0 until this writer has started a segment.
    std::uint64_t keyframeBytes_ = 0;
    /// A segment whose keyframe failed to write, and which may still be there.
    std::string abandoned_;
    /// The pending files that were there at the start, and the records that only they have.
    std::vector<std::string> leftoverFiles_;
    Bytes leftoverTicks_;
};

/// Where a journal stops making sense.
struct JournalFault {
    /// As its Storage names it.
    std::string file{};
    std::uint64_t offset = 0;
    /// With the place and the cause.
    std::string message{};
};

using JournalEntry = std::variant<Keyframe, TickRecord>;
Tick tickOf(const JournalEntry& entry);

/// Reads a journal in order, a segment in memory at a time, and then any pending ticks that follow.
/// It changes nothing.
class JournalReader {
public:
    explicit JournalReader(const Storage& folder);
    /// A journal in one file.
    JournalReader(Bytes file, const std::string& name);
    JournalReader(const JournalReader&) = delete;
    JournalReader(JournalReader&& other) noexcept;
    JournalReader& operator=(const JournalReader&) = delete;
    JournalReader& operator=(JournalReader&& other) noexcept;
    ~JournalReader();

    /// The tick of each segment's keyframe. Empty if there is no journal.
    [[nodiscard]] std::vector<Tick> keyframeTicks() const;
    /// Goes to the first keyframe. `seek(0)` may not: several keyframes can be of one tick.
    void rewind();
    /// Goes to the last keyframe at or before `tick`, or else to the first.
    void seek(Tick tick);
    /// Nothing at the end or at a torn tail. Damage, which includes a missing tick, throws Error
    /// with its place.
    std::optional<JournalEntry> next();
    /// Set once `next` has met a last record that was never written in full.
    [[nodiscard]] const std::optional<JournalFault>& tornTail() const;
    /// After `next` threw: goes on to the next tick if that survived, or else to the next keyframe
    /// that reads. False if there is neither.
    bool skipDamage();

private:
    struct State;
    std::unique_ptr<State> state_;
};

struct RecoveredRoom {
    World world;
    Bytes metadata{};
    /// What has yet to run.
    std::vector<ScriptedCommand> script{};
    RulesFile rules{};
    /// Of the last step, unless it ends in a keyframe whose writer had no shared rules.
    std::vector<Event> events{};
};

/// Rebuilds the world at a journal's last tick from its last keyframe, and trims a torn tail.
/// Nothing if no keyframe was ever written in full. On damage or a wrong hash it throws Error and
/// leaves the files alone. `warn` hears of a trimmed tail and of another simulation revision,
/// whose hashes cannot be checked. Go on with JournalWriter::startSegment.
std::optional<RecoveredRoom> recoverJournal(Storage& storage,
                                            const std::function<void(const std::string&)>& warn,
                                            Execution execution = {});

/// Ticks `from` to `to` as one file, which starts at the last keyframe at or before `from`.
/// Throws Error on damage, or past `maxBytes`.
Bytes cutJournal(JournalReader& reader, Tick from = 0, Tick to = ~Tick{0},
                 std::size_t maxBytes = maxFileBytes);

}  // namespace pawl::protocol
