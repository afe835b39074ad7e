#include <algorithm>

#include "journal/pending.hpp"
#include "journal/record.hpp"
#include "journal/segments.hpp"
#include "journal/tick_record.hpp"
#include "pawl/protocol/journal.hpp"

namespace pawl::protocol {
namespace {

struct Segment {
    std::string file;
    Tick tick = 0;
    /// Where it starts in a journal of one file.
    std::size_t begin = 0;
};

JournalEntry decodeEntry(const Record& record) {
    requireKnownVersion(record);
    if (record.kind == RecordKind::keyframe) {
        return decode<Keyframe>(record.payload, storedLimits);
    }
    if (isTickKind(record.kind)) {
        return decodeTickRecord(record);
    }
    throw Error(ErrorCode::corrupt, "the record is neither a keyframe nor a tick");
}

/// Nothing for a record that does not decode, which `next` reports when it gets there.
std::optional<JournalEntry> tryDecode(const Record& record) {
    try {
        return decodeEntry(record);
    } catch (const Error&) {
        return std::nullopt;
    }
}

std::vector<Segment> indexFile(ByteView bytes, const std::string& name) {
    std::vector<Segment> segments{{name}};
    for (std::size_t at = findRecord(bytes, 0); at < bytes.size();) {
        const Record record = scanRecord(bytes.subspan(at));
        if (const auto entry =
                record.kind == RecordKind::keyframe ? tryDecode(record) : std::nullopt) {
            segments.resize(at == 0 ? 0 : segments.size());
            segments.push_back({name, tickOf(*entry), at});
        }
        at = findRecord(bytes, at + record.size);
    }
    return segments;
}

}  // namespace

Tick tickOf(const JournalEntry& entry) {
    const auto* keyframe = std::get_if<Keyframe>(&entry);
    return keyframe != nullptr ? keyframe->tick : std::get<TickRecord>(entry).sealed.tick;
}

struct JournalReader::State {
    const Storage* folder = nullptr;
    /// The whole journal, or the open segment of a folder.
    Bytes file;
    std::vector<Segment> segments;

    std::size_t index = 0;
    bool isOpen = false;
    /// From the start of the file to the end of the open segment.
    ByteView bytes;
    std::size_t offset = 0;
    std::optional<Tick> lastTick;
    std::optional<JournalFault> tornTail;

    std::optional<PendingFiles> pendingFiles;
    /// What is left to read, once the segments have ended.
    std::optional<std::deque<TickRecord>> pendingTicks;

    [[nodiscard]] bool inLastSegment() const { return index + 1 == segments.size(); }
    [[nodiscard]] bool atSegmentStart() const { return offset == segments[index].begin; }

    void moveTo(std::size_t segment) {
        index = segment;
        isOpen = false;
    }

    /// False at the end of the journal.
    bool open() {
        if (isOpen && offset == bytes.size() && !atSegmentStart()) {
            moveTo(index + 1);
        }
        if (index < segments.size() && !isOpen) {
            if (folder != nullptr) {
                file = folder->read(segments[index].file);
            }
            const bool toEnd = folder != nullptr || inLastSegment();
            bytes = ByteView(file).first(toEnd ? file.size() : segments[index + 1].begin);
            offset = segments[index].begin;
            isOpen = true;
        }
        return isOpen;
    }

    [[nodiscard]] std::string place() const {
        const std::string& name = segments[index].file;
        return (folder != nullptr ? folder->pathOf(name) : name) + ": at byte " +
               std::to_string(offset) +
               (lastTick ? ", after tick " + std::to_string(*lastTick) : "");
    }

    [[noreturn]] void fail(ErrorCode code, const std::string& cause) const {
        failAt(place(), code, cause);
    }

    /// A crash spoils only the very end of a journal.
    [[nodiscard]] bool isTorn(const Record& record) const {
        if (!inLastSegment() || findRecord(bytes, offset) != bytes.size()) {
            return false;
        }
        if (!atSegmentStart() || record.status == RecordStatus::cutShort) {
            return true;
        }
        // A keyframe is synced before anything follows it, and what a power cut drops reads as
        // zeros. So a segment that was overwritten is not taken for one that was never finished.
        return record.status == RecordStatus::badChecksum ? offset + record.size == bytes.size()
                                                          : bytes[offset] == 0 || bytes.back() == 0;
    }

    /// Why the entry cannot come next, if it cannot.
    [[nodiscard]] std::string orderFault(const JournalEntry& entry) const {
        const std::string tick = std::to_string(tickOf(entry));
        if (const auto* keyframe = std::get_if<Keyframe>(&entry)) {
            const bool follows = !lastTick || keyframe->restart || keyframe->tick == *lastTick;
            return follows ? "" : "the next keyframe is of tick " + tick;
        }
        if (!lastTick || atSegmentStart()) {
            return "the segment does not start with a keyframe";
        }
        return tickOf(entry) == *lastTick + 1 ? "" : "the next record is of tick " + tick;
    }

    JournalEntry take(const Record& record) {
        std::optional<JournalEntry> entry;
        try {
            entry = decodeEntry(record);
        } catch (const Error& error) {
            fail(error.code(), error.what());
        }
        if (const std::string fault = orderFault(*entry); !fault.empty()) {
            fail(ErrorCode::corrupt, fault);
        }
        lastTick = tickOf(*entry);
        offset += record.size;
        return std::move(*entry);
    }

    std::optional<JournalEntry> takePending() {
        if (!pendingTicks) {
            pendingTicks.emplace();
            if (pendingFiles && lastTick) {
                PendingTicks found = pendingFiles->after(*lastTick);
                pendingTicks = std::move(found.ticks);
                tornTail = tornTail ? tornTail : found.tornTail;
            }
        }
        if (pendingTicks->empty()) {
            return std::nullopt;
        }
        JournalEntry entry = std::move(pendingTicks->front());
        pendingTicks->pop_front();
        return entry;
    }
};

JournalReader::JournalReader(const Storage& folder) : state_(std::make_unique<State>()) {
    state_->folder = &folder;
    // First, since ticks move from these files into segments.
    state_->pendingFiles.emplace(folder);
    for (const SegmentName& segment : listSegments(folder)) {
        state_->segments.push_back({segment.file, segment.tick});
    }
}

JournalReader::JournalReader(Bytes file, const std::string& name)
    : state_(std::make_unique<State>()) {
    state_->file = std::move(file);
    state_->segments = indexFile(state_->file, name);
}

JournalReader::JournalReader(JournalReader&&) noexcept = default;
JournalReader& JournalReader::operator=(JournalReader&&) noexcept = default;
JournalReader::~JournalReader() = default;

std::vector<Tick> JournalReader::keyframeTicks() const {
    std::vector<Tick> ticks;
    ticks.reserve(state_->segments.size());
    for (const Segment& segment : state_->segments) {
        ticks.push_back(segment.tick);
    }
    return ticks;
}

void JournalReader::rewind() {
    state_->lastTick.reset();
    state_->tornTail.reset();
    state_->pendingTicks.reset();
    state_->moveTo(0);
}

void JournalReader::seek(Tick tick) {
    rewind();
    State& state = *state_;
    const auto lastAtOrBefore = [&](std::size_t end) {
        while (end > 1 && state.segments[end - 1].tick > tick) {
            --end;
        }
        return std::max<std::size_t>(end, 1) - 1;
    };
    state.moveTo(lastAtOrBefore(state.segments.size()));
    if (state.index > 0 && state.inLastSegment() && state.open()) {
        const Record first = scanRecord(state.bytes.subspan(state.offset));
        if (first.status != RecordStatus::whole && state.isTorn(first)) {
            state.moveTo(lastAtOrBefore(state.index));
        }
    }
}

std::optional<JournalEntry> JournalReader::next() {
    State& state = *state_;
    if (state.pendingTicks || !state.open()) {
        return state.takePending();
    }
    const Record record = scanRecord(state.bytes.subspan(state.offset));
    if (record.status == RecordStatus::whole) {
        return state.take(record);
    }
    if (!state.isTorn(record)) {
        state.fail(ErrorCode::corrupt, explain(record.status));
    }
    state.tornTail = {state.segments[state.index].file, state.offset,
                      state.place() + ": the last " +
                          std::to_string(state.bytes.size() - state.offset) +
                          " bytes are a torn tail (" + explain(record.status) + ")"};
    return state.takePending();
}

const std::optional<JournalFault>& JournalReader::tornTail() const {
    return state_->tornTail;
}

bool JournalReader::skipDamage() {
    State& state = *state_;
    while (!state.pendingTicks && state.open()) {
        state.offset = findRecord(state.bytes, state.offset);
        if (state.offset == state.bytes.size()) {
            state.moveTo(state.index + 1);
            continue;
        }
        const Record record = scanRecord(state.bytes.subspan(state.offset));
        const std::optional<JournalEntry> entry = tryDecode(record);
        if (entry && std::holds_alternative<Keyframe>(*entry)) {
            state.lastTick.reset();
        }
        if (entry && state.orderFault(*entry).empty()) {
            return true;
        }
        state.offset += record.size;
    }
    return false;
}

Bytes cutJournal(JournalReader& reader, Tick from, Tick to, std::size_t maxBytes) {
    Bytes file;
    reader.seek(from);
    while (const std::optional<JournalEntry> entry = reader.next()) {
        if (tickOf(*entry) > to) {
            break;
        }
        const Bytes record =
            std::visit([](const auto& each) { return encodeRecord(each); }, *entry);
        if (record.size() > maxBytes - file.size()) {
            throw Error(ErrorCode::limit, "those ticks take more than " + std::to_string(maxBytes) +
                                              " bytes; ask for fewer");
        }
        file.insert(file.end(), record.begin(), record.end());
        // Whatever lies past the range, damage included, is no concern of the cut.
        if (tickOf(*entry) == to) {
            break;
        }
    }
    return file;
}

}  // namespace pawl::protocol
