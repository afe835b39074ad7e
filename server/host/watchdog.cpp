#include "host/watchdog.hpp"

namespace pawl::server {
namespace {

using namespace std::chrono_literals;

/// A room that has been in one event for this long no longer counts against the threads.
constexpr Time heldThreadTime = 250ms;
constexpr unsigned maxReplacementThreads = 256;

/// The longest that a sound room may take between ticks. Nothing if it need take none.
Optional<Time> tickInterval(const RoomInfo& room) {
    const wire::Pacing pacing = room.settings.pacing;
    if (room.state != wire::RoomState::running || pacing == wire::Pacing::stepped)
        return std::nullopt;
    const std::chrono::milliseconds forInput(
        pacing == wire::Pacing::lockstep ? room.settings.inputTimeoutMillis : 0);
    return Time(1s) / room.tickRate + forInput;
}

}  // namespace

Watchdog::Watchdog(const ServerOptions& options, const Rooms& rooms, EventLoop& roomThreads,
                   const Log& log)
    : patience_(std::chrono::milliseconds(options.stallMillis)),
      rooms_(rooms),
      roomThreads_(roomThreads),
      log_(log),
      periodic_(500ms, log, [this] { look(); }),
      replacer_(100ms, log, [this] { replaceHeldThreads(); }) {}

void Watchdog::replaceHeldThreads() {
    const auto held =
        std::ranges::count_if(rooms_.ask(&RoomDirectory::rooms),
                              [](const auto& room) { return room->busyFor() > heldThreadTime; });
    roomThreads_.setExtraThreads(std::min(static_cast<unsigned>(held), maxReplacementThreads));
}

void Watchdog::look() {
    decltype(watches_) kept;
    std::uint32_t stalled = 0;
    // A room that stops takes no more ticks.
    if (rooms_.phase() != Rooms::Phase::stopping) {
        const Time now = steadyNow();
        for (const std::shared_ptr<RoomHandle>& handle : rooms_.ask(&RoomDirectory::rooms)) {
            const auto found = watches_.find(handle);
            Watch watch = found == watches_.end() ? Watch{.progressed = now} : found->second;
            follow(*handle, watch, now);
            stalled += watch.stalled ? 1 : 0;
            kept.emplace(handle, std::move(watch));
        }
    }
    watches_ = std::move(kept);
    stalled_ = stalled;
}

void Watchdog::follow(RoomHandle& handle, Watch& watch, Time now) const {
    const RoomInfo room = handle.info();
    const Optional<Time> interval = tickInterval(room);
    if (std::exchange(watch.tick, room.tick) != room.tick) watch.progressed = now;
    if (!interval && watch.answered->exchange(false)) {
        watch.progressed = now;
        handle.visit(
            [answered = watch.answered](Room& /*room*/, Time /*now*/) { *answered = true; });
    }
    const bool stalled = now - watch.progressed > patience_ + interval.value_or(Time{});
    if (std::exchange(watch.stalled, stalled) == stalled) return;
    log_.write(stalled ? LogLevel::error : LogLevel::info, {room.name, room.tick},
               stalled ? "stalled: its tick or its disk is stuck, so /healthz fails"
                       : "no longer stalled");
}

}  // namespace pawl::server
