#include "core/room_opening.hpp"

#include "core/failure.hpp"

namespace pawl::server {
namespace {

/// Undoes a creation, as far as the disk lets it.
void removeNewFiles(protocol::Storage& journal, const std::vector<std::string>& oldFiles) {
    failureOf([&] {
        for (const std::string& file : journal.list()) {
            if (std::ranges::count(oldFiles, file) == 0) journal.remove(file);
        }
    });
}

}  // namespace

std::shared_ptr<RoomHandle> createRoom(const RoomOpening& opening, RoomStart start, bool hadMoved) {
    std::shared_ptr journal = opening.store.openJournal(opening.name);
    if (recoverRoom(*journal, [](const std::string& /*warning*/) {})) {
        throw Error(ErrorCode::taken, opening.store.pathOf(opening.name) +
                                          " already holds a journal; restart to resume that room");
    }
    start.match.id = opening.newId;
    const std::vector<std::string> oldFiles = journal->list();
    try {
        std::shared_ptr room =
            opening.host.launch(opening.name, journal, std::move(start), opening.listeners);
        if (const RoomInfo info = room->info(); info.state == wire::RoomState::diskFailed) {
            throw Error(ErrorCode::io, info.message);
        }
        if (hadMoved) opening.store.forgetMove(opening.name);
        return room;
    } catch (...) {
        removeNewFiles(*std::exchange(journal, nullptr), oldFiles);
        opening.store.removeIfEmpty(opening.name);
        throw;
    }
}

std::shared_ptr<RoomHandle> resumeRoom(const RoomOpening& opening,
                                       const Optional<RoomSettings>& settings) {
    const auto log = [&](LogLevel level, Optional<Tick> tick, const std::string& message) {
        opening.host.post([&host = opening.host, name = opening.name, level, tick, message] {
            host.log(level, name, tick, message);
        });
    };
    std::shared_ptr journal = opening.store.openJournal(opening.name);
    Optional<RoomStart> start = recoverRoom(
        *journal, [&](const std::string& warning) { log(LogLevel::warning, {}, warning); });
    if (!start) {
        journal.reset();
        opening.store.removeIfEmpty(opening.name);
        return nullptr;
    }
    if (settings) {
        const bool paused = start->settings.paused;
        start->settings = *settings;
        start->settings.paused = paused;
    }
    if (start->match.id.empty()) start->match.id = opening.newId;
    const Tick tick = start->world.tick();
    log(LogLevel::info, tick, "resumed at tick " + std::to_string(tick));
    return opening.host.launch(opening.name, std::move(journal), std::move(*start),
                               opening.listeners);
}

}  // namespace pawl::server
