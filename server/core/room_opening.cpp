#include "core/room_opening.hpp"

namespace pawl::server {

std::shared_ptr<RoomHandle> createRoom(const RoomOpening& opening, RoomStart start) {
    std::shared_ptr journal = opening.store.openJournal(opening.name);
    if (recoverRoom(*journal, [](const std::string& /*warning*/) {})) {
        throw Error(ErrorCode::taken, opening.store.pathOf(opening.name) +
                                          " already holds a journal; restart to resume that room");
    }
    std::shared_ptr room =
        opening.host.launch(opening.name, std::move(journal), std::move(start), opening.onEnded);
    if (const RoomInfo info = room->info(); info.state == wire::RoomState::diskFailed) {
        throw Error(ErrorCode::io, info.message);
    }
    return room;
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
    if (!start) return nullptr;
    if (settings) {
        const bool paused = start->settings.paused;
        start->settings = *settings;
        start->settings.paused = paused;
    }
    const Tick tick = start->world.tick();
    log(LogLevel::info, tick, "resumed at tick " + std::to_string(tick));
    return opening.host.launch(opening.name, std::move(journal), std::move(*start),
                               opening.onEnded);
}

}  // namespace pawl::server
