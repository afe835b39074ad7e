// The system's words for an error, as UTF-8.
#pragma once

#include <asio/error.hpp>
#include <string>

#ifdef _WIN32
#include <filesystem>
#endif

namespace pawl::client {

inline std::string errorText(const asio::error_code& error) {
#ifdef _WIN32
    // Windows gives them in the user's language, and in that language's code page.
    const std::string local = error.message();
    std::wstring wide(local.size(), L'\0');
    const int size = static_cast<int>(local.size());
    wide.resize(MultiByteToWideChar(CP_ACP, 0, local.data(), size, wide.data(), size));
    const std::u8string text = std::filesystem::path(wide).u8string();
    return {text.begin(), text.end()};
#else
    return error.message();
#endif
}

}  // namespace pawl::client
