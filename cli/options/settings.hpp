// Makes each flag of a subcommand a PAWL_* variable and a line of a config file as well.
#pragma once

#include "options/command.hpp"

namespace pawl::cli {

/// Call it after parsing. A flag wins over a variable, and a variable over the file, which is
/// `configFile`, or else PAWL_CONFIG, or none. Returns warnings, and throws Error with the place.
std::vector<std::string> applySettings(Subcommand& command, std::string configFile);

/// Empty if it is not set.
std::string variable(const std::string& name);

}  // namespace pawl::cli
