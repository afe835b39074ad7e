// Blocking calls on a Stream, which a slow peer cannot draw out. A timeout on each call would not
// do, because a byte now and then defeats it. So all waiting is paid from one allowance.
#pragma once

#include <atomic>

#include "net/network.hpp"

namespace pawl::server {

class TimedStream {
public:
    /// The calls must come from a thread that does not run `strand`. Each 64 KiB that moves wins a
    /// second of `allowance` back, and `stopping` ends any wait.
    TimedStream(std::shared_ptr<Stream> stream, Strand strand, Time allowance,
                const std::atomic<bool>& stopping);

    /// Does the TLS handshake, if there is one.
    [[nodiscard]] bool open();
    /// Up to 16 KiB, valid until the next read. Empty at the end, on failure or once time is up.
    std::string_view read();
    /// False if the peer has gone, or is too slow.
    bool write(std::string_view bytes);
    /// Discards the peer's remaining bytes for up to a second, and then closes.
    void close();

private:
    using Operation = std::function<void(Stream&, const Strand&, Stream::Done)>;

    /// The number of bytes moved. After a timeout the operation stays pending until `close`.
    Optional<std::size_t> perform(Operation operation);

    std::shared_ptr<Stream> stream_;
    Strand strand_;
    const Time allowance_;
    Time left_;
    const std::atomic<bool>& stopping_;
    /// Shared with a pending read, which may outlive this. Null once time is up.
    std::shared_ptr<Bytes> incoming_;
    bool writable_ = true;
};

}  // namespace pawl::server
