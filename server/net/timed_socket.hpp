// A blocking socket, plain or TLS, that a slow peer cannot hold for long. A timeout on each read
// would not do: a byte now and then defeats it. So all waiting is paid from one allowance.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <span>

// NOLINTBEGIN(readability-identifier-naming): OpenSSL's own names.
struct ssl_st;
struct ssl_ctx_st;
// NOLINTEND(readability-identifier-naming)

namespace pawl::server {

class TimedSocket {
public:
    /// Takes the descriptor over. `tls` may be null. Each 64 KiB that moves wins a second of
    /// `allowance` back, and `stopping` ends any wait.
    TimedSocket(int descriptor, ssl_ctx_st* tls, std::chrono::milliseconds allowance,
                const std::atomic<bool>& stopping);
    TimedSocket(const TimedSocket&) = delete;
    TimedSocket(TimedSocket&&) = delete;
    TimedSocket& operator=(const TimedSocket&) = delete;
    TimedSocket& operator=(TimedSocket&&) = delete;
    ~TimedSocket();

    /// These return the bytes moved, 0 at the end of the input, or -1.
    std::ptrdiff_t read(std::span<char> into);
    std::ptrdiff_t write(std::span<const char> bytes);
    [[nodiscard]] int descriptor() const { return descriptor_; }

private:
    using Duration = std::chrono::steady_clock::duration;

    /// Repeats `attempt` until it no longer has to wait for `event`.
    template <class Attempt>
    std::ptrdiff_t transfer(short event, Attempt attempt);
    bool await(short event);

    int descriptor_;
    bool secure_;
    ssl_st* tls_ = nullptr;
    Duration allowance_;
    Duration left_;
    const std::atomic<bool>& stopping_;
    /// The HTTP library reads a request's head a byte at a time.
    std::array<char, 16 << 10> buffer_{};
    std::span<char> unread_;
};

}  // namespace pawl::server
