#include "net/processors.hpp"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iterator>
#include <sstream>
#include <thread>
#include <vector>

namespace pawl::server {
namespace {

bool listsCpu(const std::string& controllers) {
    return ("," + controllers + ",").find(",cpu,") != std::string::npos;
}

/// Lines are "ID:CONTROLLERS:PATH", and that of v2 names no controller.
std::optional<std::string> ownGroup(const std::string& root, bool unified) {
    std::ifstream file(root + "/proc/self/cgroup");
    std::string id;
    std::string controllers;
    std::string path;
    while (std::getline(file, id, ':') && std::getline(file, controllers, ':') &&
           std::getline(file, path)) {
        if (unified ? controllers.empty() : listsCpu(controllers)) return path;
    }
    return std::nullopt;
}

/// No quota is "max" in v2, which reads as no number, and -1 in v1.
std::optional<double> quotaIn(const std::string& folder, bool unified) {
    double quota = 0;
    double period = 0;
    if (unified) {
        std::ifstream(folder + "/cpu.max") >> quota >> period;
    } else {
        std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
        std::ifstream(folder + "/cpu.cfs_period_us") >> period;
    }
    return quota > 0 && period > 0 ? std::optional(quota / period) : std::nullopt;
}

/// A container may see only its own group mounted, while its path is still the host's.
std::string pathWithin(const std::string& group, std::string mountedGroup) {
    if (mountedGroup == "/") mountedGroup.clear();
    const bool inside = (group + "/").starts_with(mountedGroup + "/") && !group.starts_with("/..");
    return inside ? group.substr(mountedGroup.size()) : "";
}

unsigned allowedProcessors() {
#ifdef __linux__
    if (cpu_set_t set; ::sched_getaffinity(0, sizeof set, &set) == 0) return CPU_COUNT(&set);
#endif
    return std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace

std::optional<double> cpuQuota(const std::string& root) {
    std::optional<double> least;
    std::ifstream mounts(root + "/proc/self/mountinfo");
    for (std::string line; std::getline(mounts, line);) {
        // "ID PARENT DEVICE ROOT MOUNT_POINT OPTIONS [TAG...] - TYPE SOURCE SUPER_OPTIONS"
        std::istringstream words(line);
        const std::vector<std::string> fields(std::istream_iterator<std::string>(words), {});
        if (fields.size() < 10) continue;
        const std::string& type = fields[fields.size() - 3];
        const bool unified = type == "cgroup2";
        if (!unified && !(type == "cgroup" && listsCpu(fields.back()))) continue;
        const std::optional<std::string> group = ownGroup(root, unified);
        if (!group) continue;

        const std::string top = root + fields[4];
        for (std::string folder = top + pathWithin(*group, fields[3]); folder.size() >= top.size();
             folder.erase(folder.rfind('/'))) {
            if (const auto quota = quotaIn(folder, unified)) {
                least = std::min(*quota, least.value_or(*quota));
            }
        }
    }
    return least;
}

unsigned usableProcessors(const std::string& root) {
    const double allowed = allowedProcessors();
    return static_cast<unsigned>(std::ceil(std::min(allowed, cpuQuota(root).value_or(allowed))));
}

}  // namespace pawl::server
