#include "simnet/life_cycle/backend.hpp"

#include "pawl/protocol/json_writer.hpp"
#include "simnet/life_cycle/referee.hpp"

namespace pawl::simnet {

void Backend::follow(const server::RoomDirectory& directory) {
    const server::EventPage page = directory.events(cursor_);
    for (const server::RoomEvent& event : page.events) check(event);
    cursor_ = page.cursor;
}

void Backend::check(const server::RoomEvent& event) {
    using enum server::RoomEventType;
    const auto expect = [&](bool holds, const char* complaint) {
        require(holds, [&] { return protocol::toJson(event) + " " + complaint; });
    };
    seen_.push_back(event);
    ++tally_["events: " + std::string(nameOf(event.type))];
    expect(event.position == seen_.size(), "is out of turn");
    if (event.type == created) {
        expect(created_.insert(event.id).second, "was told before");
        expect(open_.emplace(event.room, event.id).second, "comes before the last room's end");
        return;
    }
    expect(open_.contains(event.room) && open_.at(event.room) == event.id, "is of no open room");
    if (event.type == finished) {
        expect(finished_.insert(event.id).second, "was told before");
        expect(event.detail == Referee::resultAt(event.tick), "has the wrong result");
    }
    if (event.type == moved) expect(!sawFinish(event.id), "follows a finish");
    if (event.type == closed || event.type == moved) open_.erase(event.room);
}

void Backend::reread(const server::RoomDirectory& directory) const {
    const server::EventPage page = directory.events("");
    for (const server::RoomEvent& event : page.events) {
        require(event.position > seen_.size() || event == seen_.at(event.position - 1),
                [&] { return protocol::toJson(event) + " has changed"; });
    }
    if (!page.events.empty() && page.events.front().position > 1) ++tally_["old events dropped"];
}

void Backend::stopAwaiting(const std::string& name) {
    std::erase_if(awaited_, [&](const auto& each) { return each.second == name; });
}

bool Backend::hasEveryResult() const {
    return std::ranges::all_of(awaited_, [&](const auto& each) {
        const auto& [id, name] = each;
        return sawFinish(id) && !(open_.contains(name) && open_.at(name) == id);
    });
}

}  // namespace pawl::simnet
