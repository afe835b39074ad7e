// How much of the machine this process may use.
#pragma once

#include <optional>
#include <string>

namespace pawl::server {

/// In processors: the least quota of this process's cgroup and those above it, under cgroup v1 or
/// v2. Nothing if there is none. `root` goes in front of each path that is read.
std::optional<double> cpuQuota(const std::string& root = {});

/// Those that it may run on, but no more than its quota, rounded up.
unsigned usableProcessors(const std::string& root = {});

}  // namespace pawl::server
