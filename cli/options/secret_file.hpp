// A file that holds one secret.
#pragma once

#include <string>

namespace pawl::cli {

/// Drops a byte order mark and the line's end. Throws Error.
std::string readSecretFile(const std::string& path);

/// Writes a random secret that only this user can read, unless the file exists. Call it before any
/// thread starts, since it changes the umask. Throws Error.
void makeSecretFile(const std::string& dataFolder, const std::string& path);

}  // namespace pawl::cli
