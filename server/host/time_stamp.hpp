#pragma once

#include <chrono>
#include <string>

namespace pawl::server {

/// For a file's name, so that names sort by time.
inline std::string timeStamp() {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return std::to_string(std::chrono::duration_cast<std::chrono::microseconds>(now).count());
}

}  // namespace pawl::server
