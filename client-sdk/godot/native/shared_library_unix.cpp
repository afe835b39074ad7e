#include <dlfcn.h>

#include <stdexcept>

#include "shared_library.hpp"

namespace pawl::godot {
namespace {

#ifdef __APPLE__
constexpr const char* suffix = ".dylib";
#else
constexpr const char* suffix = ".so";
#endif

std::string ownFolder() {
    Dl_info info{};
    dladdr(reinterpret_cast<const void*>(&ownFolder), &info);
    const std::string path = info.dli_fname;
    return path.substr(0, path.rfind('/') + 1);
}

}  // namespace

SharedLibrary::SharedLibrary(const std::string& stem)
    : file_("lib" + stem + suffix),
      handle_(dlopen((ownFolder() + file_).c_str(), RTLD_NOW | RTLD_LOCAL)) {
    if (handle_ == nullptr) throw std::runtime_error(file_ + " did not load: " + dlerror() + ".");
}

SharedLibrary::Function SharedLibrary::function(const char* name) const {
    return reinterpret_cast<Function>(dlsym(handle_, name));
}

}  // namespace pawl::godot
