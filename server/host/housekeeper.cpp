#include "host/housekeeper.hpp"

namespace pawl::server {

Housekeeper::Housekeeper(const ServerOptions& options, Rooms& rooms, const Log& log)
    : emptyTime_(std::chrono::milliseconds(options.closeEmptyMillis)),
      rooms_(rooms),
      log_(log),
      periodic_(std::chrono::milliseconds(500), log, [this] {
          if (rooms_.phase() != Rooms::Phase::serving) return;
          rooms_.expireExports();
          if (emptyTime_ > Time{}) closeEmptyRooms();
      }) {}

void Housekeeper::closeEmptyRooms() {
    const Time now = steadyNow();
    auto before = std::exchange(uses_, {});
    std::vector<RoomInfo> empty;
    for (const std::shared_ptr<RoomRunner>& runner : rooms_.runners()) {
        RoomInfo room = runner->info();
        Use use = before.try_emplace(runner, Use{0, now}).first->second;
        // "main" is there from the start, and may wait any time for its match.
        const bool awaited = room.name == "main" && room.counters.joins == 0;
        if (room.clients > 0 || room.counters.joins != use.joins || awaited ||
            rooms_.isExported(room.name)) {
            use = {room.counters.joins, now};
        }
        if (now - use.last < emptyTime_) {
            uses_.emplace(runner, use);
        } else {
            empty.push_back(std::move(room));
        }
    }
    for (const RoomInfo& room : empty) {
        log_.write(LogLevel::info, {room.name, room.tick}, "nobody is left in it");
        rooms_.close(room.name, false);
    }
}

}  // namespace pawl::server
