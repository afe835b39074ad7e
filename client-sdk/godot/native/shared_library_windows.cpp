#include <windows.h>

#include <stdexcept>

#include "shared_library.hpp"

namespace pawl::godot {
namespace {

std::wstring ownFolder() {
    constexpr DWORD longestPath = 32768;
    HMODULE self = nullptr;
    GetModuleHandleExW(
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
        reinterpret_cast<LPCWSTR>(&ownFolder), &self);
    std::wstring path(longestPath, L'\0');
    path.resize(GetModuleFileNameW(self, path.data(), longestPath));
    return path.substr(0, path.find_last_of(L"\\/") + 1);
}

}  // namespace

SharedLibrary::SharedLibrary(const std::string& stem) : file_(stem + ".dll") {
    const std::wstring path = ownFolder() + std::wstring(file_.begin(), file_.end());
    handle_ = LoadLibraryExW(path.c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
    if (handle_ == nullptr) {
        const DWORD error = GetLastError();
        throw std::runtime_error(file_ + " did not load from the folder of pawl_godot.dll: " +
                                 "Windows error " + std::to_string(error) + ".");
    }
}

SharedLibrary::Function SharedLibrary::function(const char* name) const {
    return reinterpret_cast<Function>(GetProcAddress(static_cast<HMODULE>(handle_), name));
}

}  // namespace pawl::godot
