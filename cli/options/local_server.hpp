// The server that this machine's PAWL_* variables and config file describe. With it the other
// subcommands need no flags beside a server, as in its container.
#pragma once

#include "options/command.hpp"

namespace pawl::cli {

struct LocalServer {
    /// Of its HTTP port.
    std::string url;
    /// Each is empty if it has none.
    std::string secret;
    std::string adminToken;
};

class LocalServerOption {
public:
    /// Adds --config.
    void addTo(Subcommand& command);
    /// Adds --ticket-audience, for a subcommand that signs tickets.
    void addAudienceTo(Subcommand& command);
    /// These throw Error. Only `read` reads a secret.
    [[nodiscard]] LocalServer read() const;
    [[nodiscard]] std::string url() const;
    [[nodiscard]] std::string audience() const;

private:
    std::string config_;
    std::string audience_;
};

/// Judges HOST:PORT or a URL by its spelling alone. Only such an address gets the local secrets.
bool isLoopbackAddress(std::string_view address);

}  // namespace pawl::cli
