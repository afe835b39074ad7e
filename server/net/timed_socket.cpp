#include "net/timed_socket.hpp"

#include <fcntl.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>

namespace pawl::server {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::ptrdiff_t bytesPerSecond = 64 << 10;

}  // namespace

TimedSocket::TimedSocket(int descriptor, ssl_ctx_st* tls, std::chrono::milliseconds allowance,
                         const std::atomic<bool>& stopping)
    : descriptor_(descriptor),
      secure_(tls != nullptr),
      tls_(secure_ ? SSL_new(tls) : nullptr),
      allowance_(allowance),
      left_(allowance),
      stopping_(stopping) {
    ::fcntl(descriptor_, F_SETFL, ::fcntl(descriptor_, F_GETFL) | O_NONBLOCK);
    if (tls_ == nullptr) return;
    // The first read then does the handshake.
    SSL_set_fd(tls_, descriptor_);
    SSL_set_accept_state(tls_);
}

TimedSocket::~TimedSocket() {
    if (tls_ != nullptr && SSL_is_init_finished(tls_) == 1) SSL_shutdown(tls_);
    SSL_free(tls_);
    // Unread bytes, such as a refused upload, would make the close a reset that loses the response.
    ::shutdown(descriptor_, SHUT_WR);
    left_ = std::min<Duration>(left_, 1s);
    for (const auto end = Clock::now() + left_; Clock::now() < end && await(POLLIN);) {
        if (::recv(descriptor_, buffer_.data(), buffer_.size(), 0) <= 0) break;
    }
    ::close(descriptor_);
}

bool TimedSocket::await(short event) {
    constexpr int sliceMillis = 50;
    while (left_ > 0s && !stopping_) {
        const auto started = Clock::now();
        pollfd request{descriptor_, event, 0};
        const int ready = ::poll(&request, 1, sliceMillis);
        left_ -= Clock::now() - started;
        if (ready > 0) return true;
    }
    return false;
}

template <class Attempt>
std::ptrdiff_t TimedSocket::transfer(short event, Attempt attempt) {
    if (secure_ && tls_ == nullptr) return -1;
    while (true) {
        ERR_clear_error();
        const std::ptrdiff_t moved = attempt();
        if (moved > 0) {
            left_ = std::min(allowance_, left_ + Duration(1s) / bytesPerSecond * moved);
            return moved;
        }
        if (secure_) {
            const int need = SSL_get_error(tls_, static_cast<int>(moved));
            if (need == SSL_ERROR_ZERO_RETURN) return 0;
            if (need != SSL_ERROR_WANT_READ && need != SSL_ERROR_WANT_WRITE) return -1;
            event = need == SSL_ERROR_WANT_READ ? POLLIN : POLLOUT;
        } else if (moved == 0 || (errno != EAGAIN && errno != EINTR)) {
            return moved;
        }
        if (!await(event)) return -1;
    }
}

std::ptrdiff_t TimedSocket::read(std::span<char> into) {
    if (unread_.empty()) {
        const std::ptrdiff_t got = transfer(POLLIN, [this]() -> std::ptrdiff_t {
            return secure_ ? SSL_read(tls_, buffer_.data(), static_cast<int>(buffer_.size()))
                           : ::recv(descriptor_, buffer_.data(), buffer_.size(), 0);
        });
        if (got <= 0) return got;
        unread_ = std::span(buffer_).first(got);
    }
    const std::size_t size = std::min(into.size(), unread_.size());
    std::ranges::copy(unread_.first(size), into.begin());
    unread_ = unread_.subspan(size);
    return static_cast<std::ptrdiff_t>(size);
}

std::ptrdiff_t TimedSocket::write(std::span<const char> bytes) {
    for (std::span<const char> rest = bytes; !rest.empty();) {
        const std::size_t size = std::min(rest.size(), buffer_.size());
        const std::ptrdiff_t sent = transfer(POLLOUT, [&]() -> std::ptrdiff_t {
            return secure_ ? SSL_write(tls_, rest.data(), static_cast<int>(size))
                           : ::send(descriptor_, rest.data(), size, MSG_NOSIGNAL);
        });
        if (sent <= 0) return -1;
        rest = rest.subspan(sent);
    }
    return static_cast<std::ptrdiff_t>(bytes.size());
}

}  // namespace pawl::server
