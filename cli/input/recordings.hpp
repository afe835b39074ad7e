// What the subcommands that read a recording share.
#pragma once

#include "pawl/replay/recording.hpp"

namespace pawl::cli {

/// Its warnings go to standard error. Throws Error.
replay::Recording openRecording(const std::string& path);

/// Throws Error if --from is after --to.
void requireRange(Tick from, Tick to);

}  // namespace pawl::cli
