#include "core/event_feed.hpp"

#include <charconv>

#include "core/failure.hpp"
#include "core/goodbye.hpp"
#include "pawl/protocol/json_writer.hpp"

namespace pawl::server {
namespace {

constexpr std::size_t maxCauseBytes = 1024;

RoomEventType eventTypeOf(RoomNews::Kind kind) {
    switch (kind) {
        case RoomNews::Kind::paused:
            return RoomEventType::paused;
        case RoomNews::Kind::resumed:
            return RoomEventType::resumed;
        case RoomNews::Kind::failed:
            return RoomEventType::failed;
        default:
            return RoomEventType::finished;
    }
}

std::string messageOfFailure(const std::exception_ptr& failure) {
    try {
        std::rethrow_exception(failure);
    } catch (const std::exception& error) {
        return error.what();
    }
}

/// The end of a page that starts at `first`.
template <class Iterator>
Iterator endOfPage(Iterator first, const Iterator& last) {
    std::size_t bytes = 0;
    for (std::size_t count = 0; first != last && count < EventFeed::pageEvents; ++count) {
        if (bytes >= EventFeed::pageBytes) break;
        bytes += (first++)->detail.size();
    }
    return first;
}

}  // namespace

std::string EventFeed::idOf(const std::string& name) const {
    const auto found = rooms().find(name);
    return found == rooms().end() ? "" : found->second.id;
}

bool EventFeed::hasFinished(const std::string& name) const {
    const auto found = rooms().find(name);
    return found != rooms().end() && found->second.finished;
}

void EventFeed::noteRoom(const std::string& name, const std::string& id, Tick tick) {
    if (idOf(name) == id) return;
    // A crash took the end of the last room of this name.
    noteEnd(name, 0, {});
    add({.type = RoomEventType::created, .room = name, .id = id, .tick = tick});
}

void EventFeed::noteNews(const std::string& name, const RoomNews& news) {
    const bool finished = news.kind == RoomNews::Kind::finished;
    if (!rooms().contains(name) || (finished && hasFinished(name))) return;
    add({.type = eventTypeOf(news.kind),
         .room = name,
         .id = idOf(name),
         .tick = news.tick,
         .detail = finished ? news.text : cutText(news.text, maxCauseBytes)});
}

void EventFeed::noteEnd(const std::string& name, Tick tick, const std::string& movedTo) {
    if (!rooms().contains(name)) return;
    add({.type = movedTo.empty() ? RoomEventType::closed : RoomEventType::moved,
         .room = name,
         .id = idOf(name),
         .tick = tick,
         .detail = movedTo});
}

void EventFeed::add(RoomEvent event) {
    applyEvent(stored_.rooms, event);
    if (unstored_.size() >= maxUnstored && event.type != RoomEventType::finished) return;
    event.position = stored_.next + unstored_.size();
    event.timeMillis = host_.unixMicros() / 1000;
    unstored_.push_back(std::move(event));
    // The sweep tries again, so that a full disk is not asked once for each event.
    if (!failing_) flush();
}

void EventFeed::whenStored(Done done) {
    if (unstored_.empty()) return done(nullptr);
    waiters_.emplace_back(unstored_.back().position, std::move(done));
    flush();
}

void EventFeed::flush() {
    if (writing_ || unstored_.empty()) return;
    writing_ = true;
    const std::vector events(unstored_.begin(), endOfPage(unstored_.begin(), unstored_.end()));
    host_.offload(JobOrder::inTurn, [this, events] {
        std::uint64_t oldest = 0;
        std::exception_ptr failure = failureOf([&] { oldest = log_.append(events); });
        host_.post([this, count = events.size(), oldest, failure = std::move(failure)] {
            finishWriting(count, oldest, failure);
        });
    });
}

void EventFeed::finishWriting(std::size_t count, std::uint64_t oldest,
                              const std::exception_ptr& failure) {
    writing_ = false;
    if (failure && !failing_) {
        host_.log(LogLevel::error, {}, {},
                  "the event feed waits, since it cannot be written: " + messageOfFailure(failure));
    }
    failing_ = failure != nullptr;
    if (failure) {
        for (const auto& [position, done] : std::exchange(waiters_, {})) done(failure);
        return;
    }
    for (; count > 0; --count, ++stored_.next) {
        stored_.events.push_back(std::move(unstored_.front()));
        unstored_.pop_front();
    }
    while (stored_.events.front().position < oldest) stored_.events.pop_front();
    flush();
    while (!waiters_.empty() && waiters_.front().first < stored_.next) {
        const Done done = std::move(waiters_.front().second);
        waiters_.pop_front();
        done(nullptr);
    }
}

std::uint64_t EventFeed::positionOf(const std::string& after) const {
    const std::uint64_t last = stored_.next - 1;
    const std::uint64_t beforeOldest = last - stored_.events.size();
    if (after.empty()) return beforeOldest;
    if (after == "now") return last;

    // The start of a feed is "0", since its id is not on the disk before its first event is.
    const std::size_t dash = after.find('-');
    std::uint64_t position = 0;
    if (after != "0") {
        const char* end = after.data() + after.size();
        const auto parsed = std::from_chars(after.data() + (dash + 1), end, position);
        if (dash == after.npos || parsed.ec != std::errc() || parsed.ptr != end) {
            throw Error(ErrorCode::invalid, protocol::quote(after) + " is not a cursor");
        }
    }
    const std::string advice = "; list the rooms and the closed rooms, and ask with no cursor";
    if (after != "0" && (after.substr(0, dash) != stored_.feedId || position > last)) {
        throw Error(ErrorCode::outOfRange,
                    "the cursor is from another server, or another data folder" + advice);
    }
    if (position < beforeOldest) {
        throw Error(ErrorCode::outOfRange,
                    "the cursor is too old: " + std::to_string(beforeOldest - position) +
                        " events after it are no longer kept" + advice);
    }
    return position;
}

EventPage EventFeed::read(const std::string& after) const {
    const std::uint64_t position = positionOf(after);
    const auto first =
        stored_.events.end() - static_cast<std::ptrdiff_t>(stored_.next - 1 - position);
    EventPage page{{first, endOfPage(first, stored_.events.end())}};
    const std::uint64_t reached = position + page.events.size();
    page.cursor = reached == 0 ? "0" : stored_.feedId + "-" + std::to_string(reached);
    return page;
}

}  // namespace pawl::server
