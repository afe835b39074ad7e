#pragma once

#include <string>

namespace pawl::godot {

/// A library in the extension's own folder, which is where an export puts its dependencies too.
/// It is never closed, since a look-up of a host name may still be running in it.
class SharedLibrary {
public:
    using Function = void (*)();

    /// The stem has no "lib" or suffix. Throws std::runtime_error, with the system's reason.
    explicit SharedLibrary(const std::string& stem);

    /// Null if it has none of that name.
    [[nodiscard]] Function function(const char* name) const;
    [[nodiscard]] const std::string& file() const { return file_; }

private:
    std::string file_;
    void* handle_ = nullptr;
};

}  // namespace pawl::godot
