// The client that a native game uses. It has no thread of its own to call back from: the game
// polls it once a frame, and nothing but `wait` ever waits for the network.
#pragma once

#include "pawl/client/transport.hpp"

namespace pawl::client {

struct TlsOptions {
    /// [the system's] PEM certificates to trust.
    std::string caFile{};
    /// [the address's host] The name that the server's certificate must carry.
    std::string serverName{};
};

struct NativeOptions {
    Optional<TlsOptions> tls{};
    /// A new file for a replica to record its own journal in, for `pawl replay` and `pawl diff`.
    std::string journalFile{};
};

class Client : public Core {
public:
    /// `address` is "host", "host:port" or "[IPv6]:port". Connecting begins with the first poll.
    /// Throws Error if the address, an option or a file is bad.
    explicit Client(const std::string& address, Options options = {},
                    const NativeOptions& native = {});
    /// On something other than a socket, as offline::Room::join makes one.
    Client(std::unique_ptr<Transport> transport, Options options, const std::string& journalFile);
    Client(const Client&) = delete;
    Client(Client&&) = delete;
    Client& operator=(const Client&) = delete;
    Client& operator=(Client&&) = delete;
    /// Says goodbye, if the socket will take it at once.
    ~Client() override;

    /// Sends what was submitted, takes in what has come, and returns the news in order.
    std::vector<Notice> poll();
    /// For a program with no frame loop: sleeps until there may be something to poll for.
    void wait(Micros timeoutMicros);
    /// Why recording the journal stopped; empty while all is well. Play goes on without it.
    [[nodiscard]] const std::string& journalFailure() const;

private:
    using Core::exchange;
    struct Driver;
    std::unique_ptr<Driver> driver_;
};

}  // namespace pawl::client
