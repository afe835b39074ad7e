#include "input/command_source.hpp"

#include <fcntl.h>
#include <poll.h>

#include <cerrno>
#include <cstring>

namespace pawl::cli {

CommandSource::CommandSource(const std::string& path)
    : name_(path.empty() || path == "-" ? "standard input" : path), lines_(name_) {
    if (name_ == path) descriptor_ = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor_ < 0) throw failure();
}

CommandSource::~CommandSource() {
    if (descriptor_ != STDIN_FILENO) ::close(descriptor_);
}

bool CommandSource::fill() {
    pollfd request{descriptor_, POLLIN, 0};
    if (ended_ || ::poll(&request, 1, 0) <= 0) return false;
    std::array<char, 16 << 10> block{};
    const ssize_t size = ::read(descriptor_, block.data(), block.size());
    if (size < 0 && (errno == EINTR || errno == EAGAIN)) return false;
    if (size < 0) throw failure();
    ended_ = size == 0;
    ended_ ? lines_.finish() : lines_.feed({block.data(), static_cast<std::size_t>(size)});
    return true;
}

Error CommandSource::failure() const {
    const int cause = errno;
    return {cause == EIO ? ErrorCode::io : ErrorCode::notFound,
            "cannot read " + protocol::quote(name_) + ": " + std::strerror(cause)};
}

}  // namespace pawl::cli
