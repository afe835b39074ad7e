// The options that `send` and `watch` share.
#pragma once

#include "options/local_server.hpp"
#include "options/secret_option.hpp"
#include "pawl/client/client.hpp"

namespace pawl::cli {

class ConnectOptions {
public:
    /// The address comes first among the positional arguments.
    void declare(Subcommand& command);
    [[nodiscard]] std::unique_ptr<client::Client> connect(client::Options options,
                                                          std::string journalFile = {}) const;

private:
    /// Empty if there is no secret to sign it with.
    [[nodiscard]] std::string ownTicket(const client::Options& options) const;

    std::string address_;
    std::string room_;
    std::string ticket_;
    SecretOption secret_;
    LocalServerOption local_;
    bool tls_ = false;
    bool noLane_ = false;
    client::TlsOptions tlsOptions_;
    double reconnectSeconds_ = 10;
};

/// Says on standard error that the client is reconnecting, or else throws Error with the reason.
void reportDisconnect(const client::Disconnected& notice);

}  // namespace pawl::cli
