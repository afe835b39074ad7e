// Compares tags and game data by entity and key, so that a difference reads "data.health".
#pragma once

#include "pawl/protocol/snapshot.hpp"

namespace pawl::protocol {

/// Empty for other tables, and for those that differ only in which rows hold the values.
std::vector<Difference> compareGameData(const TableImage& a, const TableImage& b,
                                        std::size_t limit);

}  // namespace pawl::protocol
