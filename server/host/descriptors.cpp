#include "host/descriptors.hpp"

#include <sys/resource.h>

#include <algorithm>

#include "pawl/server/http.hpp"

namespace pawl::server {
namespace {

/// For the standard streams, the listeners and event loops, and files that jobs open for a moment.
constexpr std::uint64_t reservedDescriptors = 48;
/// What a recovery may have open beyond its room's own.
constexpr std::uint64_t descriptorsPerRecovery = 2;
constexpr std::uint64_t maxRecoveries = 64;
constexpr std::uint64_t socketsForRefusals = 64;
/// Under a limit that leaves less than this, the reserve gives way.
constexpr std::uint64_t leastShared = 16;

}  // namespace

std::uint64_t raiseDescriptorLimit() {
    rlimit files{};
    ::getrlimit(RLIMIT_NOFILE, &files);
    const rlimit raised{files.rlim_max, files.rlim_max};
    return ::setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : files.rlim_cur;
}

DescriptorShares shareDescriptors(std::uint64_t limit, const DescriptorDemand& demand) {
    const std::uint64_t recoveries = std::clamp<std::uint64_t>(limit / 32, 2, maxRecoveries);
    const std::uint64_t reserved = reservedDescriptors + recoveries * descriptorsPerRecovery;
    const std::uint64_t shared = std::max(limit, reserved + leastShared) - reserved;
    const std::uint64_t http = std::min<std::uint64_t>(shared / 8, maxHttpConnections);
    const std::uint64_t left = shared - http;

    // Rooms and connections may each have half, and whatever the other does not need.
    const std::uint64_t wantedSockets = demand.maxConnections + socketsForRefusals;
    const std::uint64_t forNewRooms = left - std::min(wantedSockets, left / 2);
    const std::uint64_t forStoredRooms = left - std::min(wantedSockets, left / 8);
    const std::uint64_t rooms =
        std::max(std::min<std::uint64_t>(demand.maxRooms, forNewRooms / descriptorsPerRoom),
                 std::min<std::uint64_t>(demand.storedRooms, forStoredRooms / descriptorsPerRoom));
    const std::uint64_t sockets = std::min(wantedSockets, left - rooms * descriptorsPerRoom);
    const std::uint64_t connections = std::min<std::uint64_t>(
        demand.maxConnections, sockets - std::min(socketsForRefusals, sockets / 8));

    const auto narrow = [](std::uint64_t count) {
        return static_cast<std::uint32_t>(std::min<std::uint64_t>(count, UINT32_MAX));
    };
    return {limit,           narrow(rooms), narrow(connections),
            narrow(sockets), narrow(http),  narrow(recoveries)};
}

}  // namespace pawl::server
