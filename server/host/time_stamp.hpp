#pragma once

#include <chrono>
#include <string>

namespace pawl::server {

inline std::uint64_t microsSince1970() {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return std::chrono::duration_cast<std::chrono::microseconds>(now).count();
}

/// For a file's name, so that names sort by time.
inline std::string timeStamp() {
    return std::to_string(microsSince1970());
}

}  // namespace pawl::server
