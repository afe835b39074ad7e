#include "journal_file.hpp"

#include <cerrno>
#include <cstring>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>

#include <filesystem>
#endif

#include "pawl/protocol/json_writer.hpp"

namespace pawl::client {
namespace {

/// Null, with errno set, if the file exists or cannot be made.
std::FILE* createFile(const std::string& path) {
#ifdef _WIN32
    // MinGW's C library has no "x" mode, and would not read the path as UTF-8.
    const std::filesystem::path wide(std::u8string(path.begin(), path.end()));
    const int file =
        _wopen(wide.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
    return file < 0 ? nullptr : _fdopen(file, "wb");
#else
    return std::fopen(path.c_str(), "wbx");
#endif
}

}  // namespace

JournalFile::JournalFile(const std::string& path) : quotedPath_(protocol::quote(path)) {
    if (path.empty()) return;
    file_.reset(createFile(path));
    if (file_) return;
    const int cause = errno;
    throw Error(cause == EEXIST ? ErrorCode::taken : ErrorCode::io,
                "cannot create the journal " + quotedPath_ + ": " + std::strerror(cause));
}

void JournalFile::append(const Bytes& bytes) {
    if (!file_ || bytes.empty()) return;
    if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size() &&
        std::fflush(file_.get()) == 0) {
        return;
    }
    failure_ = "cannot write " + quotedPath_ + ": " + std::strerror(errno);
    file_.reset();
}

}  // namespace pawl::client
