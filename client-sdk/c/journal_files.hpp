// Reads journals through the standard library, since pawl::files needs POSIX. Paths are UTF-8.
#pragma once

#include "pawl/protocol/storage.hpp"

namespace pawl::c {

/// Null if the path is not a folder. It cannot be written.
std::unique_ptr<protocol::Storage> journalFolderAt(const std::string& path);
/// Throws Error: notFound, limit or io.
Bytes readJournalFile(const std::string& path);

}  // namespace pawl::c
