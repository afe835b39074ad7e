// The parts of the journal that need a world.
#include <algorithm>

#include "journal/pending.hpp"
#include "journal/segments.hpp"
#include "pawl/protocol/bundle.hpp"
#include "pawl/protocol/journal.hpp"
#include "pawl/protocol/json_writer.hpp"
#include "pawl/protocol/snapshot.hpp"
#include "pawl/protocol/touch_events.hpp"
#include "pawl/replay/replayer.hpp"

namespace pawl::protocol {
namespace {

std::vector<ScriptedCommand> stillToRun(std::span<const ScriptedCommand> script, Tick tick) {
    std::vector<ScriptedCommand> left;
    std::copy_if(script.begin(), script.end(), std::back_inserter(left),
                 [tick](const ScriptedCommand& each) { return each.tick >= tick; });
    return left;
}

void requireHash(const replay::Replayer& replayer, const std::string& file) {
    if (replayer.isCheckable() && !replayer.matches()) {
        const World& world = replayer.world();
        throw Error(ErrorCode::corrupt,
                    file + ": tick " + std::to_string(world.tick()) + " was recorded with hash " +
                        hashText(replayer.recordedHash()) + ", but this build gets " +
                        hashText(world.hash()) + "; resume it with the build that wrote it");
    }
}

/// Recovery wants the latest state, so every keyframe replaces the world.
std::optional<JournalEntry> nextToRecover(JournalReader& reader) {
    std::optional<JournalEntry> entry = reader.next();
    if (auto* keyframe = entry ? std::get_if<Keyframe>(&*entry) : nullptr) {
        keyframe->restart = true;
    }
    return entry;
}

void trim(Storage& storage, const JournalFault& torn) {
    if (torn.offset == 0) {
        storage.remove(torn.file);
    } else {
        storage.truncate(torn.file, torn.offset);
    }
}

/// A killed writer left its last ticks in the page cache only.
void syncEnd(Storage& storage) {
    if (const std::vector<SegmentName> segments = listSegments(storage); !segments.empty()) {
        storage.sync(segments.back().file);
    }
    for (const std::string& file : listPending(storage)) {
        storage.sync(file);
    }
}

}  // namespace

Keyframe makeKeyframe(const World& world, std::span<const ScriptedCommand> script, Bytes metadata) {
    return {world.tick(),
            world.freshHash(),
            simulationRevision,
            buildDescription(),
            encodeSnapshot(world.image()),
            std::move(metadata),
            stillToRun(script, world.tick())};
}

TickRecord makeTickRecord(const World& world, SealedTick sealed, std::span<const Event> events,
                          std::size_t mostTouches) {
    TickRecord record{std::move(sealed)};
    std::vector<Id> mentioned;
    std::size_t touches = 0;
    for (const Event& event : events) {
        if (isContactEvent(event.type) || (comesFromTouch(event.type) && ++touches > mostTouches))
            continue;
        record.events.push_back(event);
        mentioned.insert(mentioned.end(), {event.subject, event.bodyA, event.bodyB});
    }
    std::sort(mentioned.begin(), mentioned.end());
    mentioned.erase(std::unique(mentioned.begin(), mentioned.end()), mentioned.end());
    for (const Id id : mentioned) {
        if (std::string name = id ? world.name(id) : ""; !name.empty()) {
            record.names.push_back({id, std::move(name)});
        }
    }
    return record;
}

std::optional<RecoveredRoom> recoverJournal(Storage& storage,
                                            const std::function<void(const std::string&)>& warn,
                                            Execution execution) {
    const std::vector<SegmentName> segments = listSegments(storage);
    if (segments.empty()) {
        return std::nullopt;
    }
    const std::string file = storage.pathOf(segments.back().file);
    JournalReader reader(storage);
    reader.seek(~Tick{0});
    replay::Replayer replayer([&reader] { return nextToRecover(reader); }, execution);
    std::optional<RecoveredRoom> room;
    bool endsInKeyframe = true;
    while (replayer.next()) {
        requireHash(replayer, file);
        endsInKeyframe = replayer.keyframe() != nullptr;
        if (const Keyframe* keyframe = replayer.keyframe()) {
            room = {World(), keyframe->metadata, keyframe->script, keyframe->rules,
                    keyframe->events};
        } else if (const Optional<Bytes>& metadata = replayer.record()->metadata;
                   metadata && room) {
            room->metadata = *metadata;
        }
    }
    if (const std::optional<JournalFault>& torn = reader.tornTail()) {
        trim(storage, *torn);
        warn(torn->message + "; trimmed");
    }
    syncEnd(storage);
    const std::uint32_t revision = replayer.revision();
    if (room) {
        room->world = std::move(replayer).takeWorld();
        room->script = stillToRun(room->script, room->world.tick());
        if (!endsInKeyframe) room->events = room->world.lastResult().events;
    }
    if (revision != simulationRevision && !endsInKeyframe) {
        warn(file + ": written by simulation revision " + std::to_string(revision) +
             ", and this is revision " + std::to_string(simulationRevision) +
             "; the ticks since its keyframe were simulated again, and may differ");
    }
    return room;
}

}  // namespace pawl::protocol
