#include "pawl/replay/copy.hpp"

#include <filesystem>

#include "pawl/replay/recorder.hpp"

namespace pawl::replay {

using namespace protocol;

namespace {

/// Reports each damaged place, and goes on from the next record that can be read.
std::optional<JournalEntry> nextReadable(JournalReader& reader, const Warn& onDamage) {
    while (true) {
        try {
            return reader.next();
        } catch (const Error& error) {
            if (error.code() != ErrorCode::corrupt) {
                throw;
            }
            if (onDamage) {
                onDamage(error.what());
            }
            if (!reader.skipDamage()) {
                return std::nullopt;
            }
        }
    }
}

}  // namespace

Cut cut(Recording& journal, const std::string& file, Tick from, Tick to) {
    if (std::error_code ignored; std::filesystem::exists(file, ignored)) {
        throw Error(ErrorCode::taken, file + ": it exists; remove it or pick another path");
    }
    const Bytes bytes = cutJournal(journal.journal(), from, to);
    journal.warnOfTornTail();
    JournalReader reader(bytes, file);
    reader.seek(lastTick);
    std::optional<Tick> end;
    while (const std::optional<JournalEntry> entry = reader.next()) {
        end = tickOf(*entry);
    }
    if (!end || *end < from) {
        throw Error(ErrorCode::invalid, journal.path() +
                                            ": none of its ticks is in that range; "
                                            "`pawl inspect` shows what it has");
    }
    writeFile(file, bytes);
    return {{reader.keyframeTicks().front(), *end}, bytes.size()};
}

std::vector<TickRange> salvage(Recording& journal, const std::string& folder,
                               const Warn& onDamage) {
    JournalReader& reader = journal.journal();
    const std::unique_ptr<Storage> output = openNewJournal(folder);
    JournalWriter writer(*output);
    std::vector<TickRange> kept;
    reader.rewind();
    while (std::optional<JournalEntry> entry = nextReadable(reader, onDamage)) {
        if (auto* keyframe = std::get_if<Keyframe>(&*entry)) {
            if (kept.empty() || kept.back().last != keyframe->tick) {
                keyframe->restart = !kept.empty();
                kept.push_back({keyframe->tick});
            }
            writer.startSegment(keyframe->tick, encodeRecord(*keyframe));
        } else {
            writer.append(encodeRecord(std::get<TickRecord>(*entry)));
        }
        kept.back().last = tickOf(*entry);
    }
    writer.sync();
    journal.warnOfTornTail();
    if (kept.empty()) {
        throw Error(ErrorCode::corrupt, journal.path() + ": no keyframe can be read");
    }
    return kept;
}

}  // namespace pawl::replay
