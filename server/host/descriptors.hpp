// Shares out the files and sockets that the process may have open, so that neither rooms nor
// connections can take those that a journal needs.
#pragma once

#include <cstdint>

namespace pawl::server {

/// Its lock, its segment and its pending file.
inline constexpr std::uint32_t descriptorsPerRoom = 3;

struct DescriptorDemand {
    std::uint32_t maxRooms = 0;
    /// Already in the data folder. They come before connections.
    std::uint32_t storedRooms = 0;
    std::uint32_t maxConnections = 0;
};

struct DescriptorShares {
    std::uint64_t limit = 0;
    std::uint32_t rooms = 0;
    std::uint32_t connections = 0;
    /// The connections, and those past them that are open only to be told so.
    std::uint32_t gameSockets = 0;
    std::uint32_t httpSockets = 0;
    /// Rooms that may recover at once.
    std::uint32_t recoveries = 0;
};

/// Raises the process's soft limit on descriptors to its hard one, and returns the limit.
std::uint64_t raiseDescriptorLimit();

DescriptorShares shareDescriptors(std::uint64_t limit, const DescriptorDemand& demand);

}  // namespace pawl::server
