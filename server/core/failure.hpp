#pragma once

#include <exception>
#include <functional>

namespace pawl::server {

/// What `action` throws, or null.
inline std::exception_ptr failureOf(const std::function<void()>& action) {
    try {
        action();
        return nullptr;
    } catch (...) {
        return std::current_exception();
    }
}

}  // namespace pawl::server
