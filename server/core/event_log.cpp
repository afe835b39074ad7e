#include "core/event_log.hpp"

#include <charconv>

#include "core/failure.hpp"
#include "pawl/protocol/json.hpp"

namespace pawl::server {
namespace {

/// With this, a file makes sense once those before it are gone.
struct FeedHeader {
    std::string feed{};
    std::vector<FeedRoom> rooms{};

    static constexpr auto fields() {
        return fieldList(field(0, "feed", &FeedHeader::feed),
                         field(1, "rooms", &FeedHeader::rooms));
    }
};

std::string eventFileName(std::uint64_t first) {
    constexpr std::size_t digits = 20;
    const std::string number = std::to_string(first);
    return std::string(digits - number.size(), '0') + number + ".events";
}

template <class T>
Optional<T> readFeedLine(std::string_view line) {
    try {
        return protocol::readJson<T>(line, "events");
    } catch (const Error&) {
        return std::nullopt;
    }
}

/// A reader must never be led across a gap.
void skipFeedTo(EventLog::Contents& contents, std::uint64_t position) {
    if (position <= contents.next) return;
    contents.events.clear();
    contents.next = position;
}

}  // namespace

void applyEvent(FeedRooms& rooms, const RoomEvent& event) {
    using enum RoomEventType;
    if (event.type == created || event.type == finished) {
        rooms[event.room] = {event.room, event.id, event.type == finished};
    } else if (event.type == closed || event.type == moved) {
        rooms.erase(event.room);
    }
}

EventLog::Contents EventLog::load(std::string newFeedId) {
    Contents contents{std::move(newFeedId)};
    storage_ = store_.openEvents(false);
    for (const std::string& name : storage_ ? storage_->list() : std::vector<std::string>()) {
        std::uint64_t first = 0;
        std::from_chars(name.data(), name.data() + name.size(), first);
        if (first != 0 && name == eventFileName(first)) files_.push_back({first});
    }
    std::ranges::sort(files_, {}, &File::first);
    for (File& file : files_) loadFile(file, contents);
    // The last process may have died between a write and its sync.
    if (!files_.empty()) failureOf([&] { storage_->sync(eventFileName(files_.back().first)); });
    feedId_ = contents.feedId;
    rooms_ = contents.rooms;
    return contents;
}

void EventLog::loadFile(File& file, Contents& contents) const {
    const Bytes bytes = storage_->read(eventFileName(file.first));
    const std::string_view text = protocol::asText(bytes);
    skipFeedTo(contents, file.first);
    for (std::size_t at = 0, end = 0; (end = text.find('\n', at)) != text.npos; at = end + 1) {
        const std::string_view line = text.substr(at, end - at);
        if (at == 0) {
            const Optional<FeedHeader> header = readFeedLine<FeedHeader>(line);
            if (!header || header->feed.empty()) continue;
            contents.feedId = header->feed;
            contents.rooms.clear();
            for (const FeedRoom& room : header->rooms) contents.rooms[room.name] = room;
        } else {
            Optional<RoomEvent> event = readFeedLine<RoomEvent>(line);
            if (!event || event->position < contents.next) continue;
            skipFeedTo(contents, event->position);
            applyEvent(contents.rooms, *event);
            contents.events.push_back(std::move(*event));
            ++contents.next;
            ++file.events;
        }
        file.bytes = end + 1;
    }
}

std::uint64_t EventLog::append(std::span<const RoomEvent> events) {
    if (!storage_) storage_ = store_.openEvents(true);
    if (needsTrim_ && !files_.empty()) {
        const std::string last = eventFileName(files_.back().first);
        files_.back().bytes == 0 ? storage_->remove(last)
                                 : storage_->truncate(last, files_.back().bytes);
    }
    const auto isFull = [&](const File& file) {
        return file.events >= bounds_.fileEvents ||
               (file.events > 0 && file.bytes >= bounds_.fileBytes);
    };
    if (files_.empty() || isFull(files_.back())) files_.push_back({events.front().position});

    File& file = files_.back();
    std::string text;
    if (file.bytes == 0) {
        FeedHeader header{feedId_};
        for (const auto& [name, room] : rooms_) header.rooms.push_back(room);
        text = protocol::toJson(header) + '\n';
    }
    for (const RoomEvent& event : events) text += protocol::toJson(event) + '\n';
    needsTrim_ = true;
    storage_->append(eventFileName(file.first), Bytes(text.begin(), text.end()));
    storage_->sync(eventFileName(file.first));
    needsTrim_ = false;

    file.bytes += text.size();
    file.events += events.size();
    for (const RoomEvent& event : events) applyEvent(rooms_, event);
    // The events are safe, and the next call tries this again.
    failureOf([&] { removeOldFiles(); });
    return files_.front().first;
}

void EventLog::removeOldFiles() {
    for (; files_.size() > bounds_.files; files_.pop_front()) {
        storage_->remove(eventFileName(files_.front().first));
    }
}

}  // namespace pawl::server
