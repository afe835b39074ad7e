// A tick's commands. Players' input has a form of its own, and all else is packed by its fields.
#pragma once

#include "packed/values.hpp"
#include "pawl/protocol/packed.hpp"

namespace pawl::protocol {

/// Reads from the start of a byte to the end of one. With no `recent`, a change is an error.
std::vector<Command> readCommands(Unpacker& in, RecentInputs* recent);
/// Goes as far as `readCommands` would, and needs no earlier input.
void skipCommands(Unpacker& in);

}  // namespace pawl::protocol
