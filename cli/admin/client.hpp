// Calls a server's admin API.
#pragma once

#include <map>

#include "options/local_server.hpp"
#include "options/secret_option.hpp"

namespace pawl::cli {

struct AdminRequest {
    std::string method{};
    std::string path{};
    std::multimap<std::string, std::string> query{};
    std::string body{};
};

struct ProbeAnswer {
    bool ok = false;
    std::string text{};
};

class AdminClient {
public:
    /// Adds --server, --ca and --config.
    void addAddressTo(Subcommand& command);
    /// Adds those and --admin-token.
    void addTo(Subcommand& command);
    /// The response's body. Throws Error with the server's message if it refuses.
    [[nodiscard]] std::string call(const AdminRequest& request) const;
    /// Sends no token, and waits only seconds. Throws Error if there is no answer.
    [[nodiscard]] ProbeAnswer probe(const std::string& path) const;
    /// For another server, with the same token and certificates, unless it has a token of its own.
    [[nodiscard]] AdminClient forServer(const std::string& url, const std::string& token) const;

private:
    struct Response {
        int status = 0;
        std::string body;
    };

    [[nodiscard]] std::string url() const { return url_.empty() ? local_.url() : url_; }
    [[nodiscard]] std::string token() const;
    [[nodiscard]] Response send(const AdminRequest& request, const std::string& token,
                                int patienceSeconds) const;

    std::string url_;
    LocalServerOption local_;
    std::string fixedToken_;
    SecretOption token_;
    std::string authorities_;
};

/// "/rooms/NAME". Throws Error for what cannot name a room.
std::string roomPath(const std::string& room);

}  // namespace pawl::cli
