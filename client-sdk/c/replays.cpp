#include "pawl/replays.h"

#include "batch.hpp"
#include "held_world.hpp"
#include "journal_files.hpp"
#include "pawl/protocol/json_writer.hpp"
#include "pawl/replay/playback.hpp"

using namespace pawl;
using namespace pawl::c;

namespace pawl::c {

/// A folder, or else the contents of a file.
struct JournalSource {
    std::string name{};
    std::unique_ptr<protocol::Storage> folder{};
    Bytes file{};

    /// Each has a position of its own. Throws Error if there is no journal.
    [[nodiscard]] std::shared_ptr<protocol::JournalReader> newReader() const {
        auto reader = folder ? std::make_shared<protocol::JournalReader>(*folder)
                             : std::make_shared<protocol::JournalReader>(file, name);
        if (reader->keyframeTicks().empty()) {
            throw Error(ErrorCode::notFound, name +
                                                 ": this folder has no .segment files; a server "
                                                 "keeps each journal in DATA/ROOM");
        }
        return reader;
    }
};

}  // namespace pawl::c

// NOLINTNEXTLINE(readability-identifier-naming): the C header names it.
struct pawl_replay final : HeldWorld {
    explicit pawl_replay(JournalSource given)
        : source(std::move(given)), playback(findEnd(source.newReader())) {
        firstTick = playback.world().tick();
    }

    [[nodiscard]] const World& world() const override { return playback.world(); }
    [[nodiscard]] std::vector<client::Notice> notices() const override;

    /// False at the end.
    bool step();
    void forgetStep() { hasStep = reloaded = false; }

    JournalSource source;
    Tick firstTick = 0;
    Tick lastTick = 0;
    std::string fault{};
    bool endsInDamage = false;
    replay::Playback playback;
    /// The last move took a tick record; it took a keyframe that the ticks had not led to.
    bool hasStep = false;
    bool reloaded = false;
    std::string commands{};

private:
    /// Reads the last segment, for `lastTick` and `fault`, and hands the reader on.
    std::shared_ptr<protocol::JournalReader> findEnd(
        std::shared_ptr<protocol::JournalReader> reader);
};

namespace {

[[noreturn]] void failOnHash(const pawl_replay& owner, const World& world, std::uint64_t recorded) {
    throw Error(ErrorCode::corrupt, owner.source.name + ": tick " + std::to_string(world.tick()) +
                                        " was recorded with hash " + protocol::hashText(recorded) +
                                        ", but this build gets " +
                                        protocol::hashText(world.hash()));
}

pawl_replay* openJournalFile(std::string name, Bytes bytes) {
    if (protocol::identifyFile(bytes) != protocol::FileType::journal) {
        throw Error(ErrorCode::invalid, name + ": this is not a Pawl journal");
    }
    JournalSource source{std::move(name), nullptr, std::move(bytes)};
    return std::make_unique<pawl_replay>(std::move(source)).release();
}

void verifyJournal(const pawl_replay& owner, pawl_verification& found) {
    const auto reader = owner.source.newReader();
    replay::Replayer replayer([&] { return reader->next(); });
    while (replayer.next()) {
        found.tick = replayer.world().tick();
        found.recorded_hash = replayer.recordedHash();
        found.replayed_hash = replayer.world().hash();
        if (replayer.isCheckable() && !replayer.matches()) {
            failOnHash(owner, replayer.world(), replayer.recordedHash());
        }
        if (replayer.record() == nullptr) continue;
        ++(replayer.isCheckable() ? found.checked_ticks : found.unchecked_ticks);
    }
}

}  // namespace

std::shared_ptr<protocol::JournalReader> pawl_replay::findEnd(
    std::shared_ptr<protocol::JournalReader> reader) {
    lastTick = reader->keyframeTicks().back();
    try {
        reader->seek(replay::lastTick);
        while (const auto entry = reader->next()) lastTick = protocol::tickOf(*entry);
        if (const auto& torn = reader->tornTail()) fault = torn->message;
    } catch (const Error& damage) {
        fault = damage.what();
        endsInDamage = true;
    }
    return reader;
}

std::vector<client::Notice> pawl_replay::notices() const {
    std::vector<client::Notice> notices;
    const Tick from = world().tick() - (hasStep ? 1 : 0);
    if (reloaded) notices.emplace_back(client::Loaded{from});
    if (!hasStep) return notices;
    client::CommandNumber number = 0;
    for (const Outcome& outcome : playback.result().outcomes) {
        notices.emplace_back(client::Reply{++number, from, outcome});
    }
    addStepNotices(world(), notices);
    return notices;
}

bool pawl_replay::step() {
    const Tick tick = world().tick();
    if (tick >= lastTick) {
        if (endsInDamage) throw Error(ErrorCode::corrupt, fault);
        return false;
    }
    forgetStep();
    // A segment is opened as late as can be, since its keyframe has nothing of the last step.
    reloaded = playback.anchor();
    hasStep = playback.step();
    if (hasStep) return true;
    // The writer skipped some ticks, as a replica does when it loads a snapshot.
    const Optional<Tick> next = playback.nextKeyframe(tick);
    if (!next) return false;
    playback.seek(*next);
    reloaded = true;
    return true;
}

pawl_code pawl_replay_open(const char* path, pawl_replay** replay) {
    return guarded([&] {
        required(replay, "the pointer to set") = nullptr;
        const std::string name(requiredText(path, "path"));
        auto folder = journalFolderAt(name);
        *replay =
            folder ? std::make_unique<pawl_replay>(JournalSource{name, std::move(folder)}).release()
                   : openJournalFile(name, readJournalFile(name));
    });
}

pawl_code pawl_replay_open_bytes(const uint8_t* bytes, size_t size, pawl_replay** replay) {
    return guarded([&] {
        required(replay, "the pointer to set") = nullptr;
        *replay = openJournalFile("journal", takeBytes(bytes, size, {protocol::maxFileBytes}));
    });
}

pawl_code pawl_replay_destroy(pawl_replay* replay) {
    delete replay;
    return PAWL_OK;
}

pawl_code pawl_replay_status(pawl_replay* replay, pawl_replay_info* info, size_t size) {
    return guarded([&] {
        const World& world = required(replay, "the replay").world();
        giveStruct(pawl_replay_info{.first_tick = replay->firstTick,
                                    .last_tick = replay->lastTick,
                                    .tick = world.tick(),
                                    .fault = replay->fault.c_str(),
                                    .tick_rate = world.settings().tickRate.value_or(0),
                                    .checkable = toC(replay->playback.isCheckable())},
                   info, size);
    });
}

pawl_world* pawl_replay_world(pawl_replay* replay) {
    return replay == nullptr ? nullptr : &replay->handle;
}

pawl_code pawl_replay_step(pawl_replay* replay, pawl_bool* stepped) {
    return guarded([&] {
        required(stepped, "stepped") = 0;
        if (!required(replay, "the replay").step()) return;
        *stepped = 1;
        if (!replay->hasStep || !replay->playback.isCheckable()) return;
        const std::uint64_t recorded = replay->playback.sealed().hash;
        if (replay->world().hash() != recorded) failOnHash(*replay, replay->world(), recorded);
    });
}

pawl_code pawl_replay_seek(pawl_replay* replay, uint64_t tick) {
    return guarded([&] {
        required(replay, "the replay").forgetStep();
        replay->playback.seek(std::min(tick, replay->lastTick));
    });
}

pawl_code pawl_replay_commands(pawl_replay* replay, const char** json) {
    return guarded([&] {
        required(json, "json") = "";
        protocol::JsonWriter writer;
        writer.beginArray();
        if (required(replay, "the replay").hasStep) {
            for (const Command& command : replay->playback.sealed().commands) {
                writer.beginObject().member("player", command.player);
                writer.key("operations").beginArray();
                for (const Operation& each : command.operations) {
                    writer.beginObject().members(each).endObject();
                }
                writer.endArray().endObject();
            }
        }
        replay->commands = writer.endArray().str();
        *json = replay->commands.c_str();
    });
}

pawl_code pawl_replay_verify(pawl_replay* replay, pawl_verification* verification, size_t size) {
    pawl_verification found{};
    const auto give = [&] { giveStruct(found, verification, size); };
    if (const pawl_code refusal = guarded(give); refusal != PAWL_OK) return refusal;
    const pawl_code code = guarded([&] { verifyJournal(required(replay, "the replay"), found); });
    guarded(give);
    return code;
}
