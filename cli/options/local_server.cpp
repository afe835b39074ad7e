#include "options/local_server.hpp"

#include <arpa/inet.h>

#include <filesystem>

#include "options/secret_file.hpp"
#include "options/serve_options.hpp"
#include "options/settings.hpp"

namespace pawl::cli {
namespace {

ServeOptions readSettings(const std::string& config) {
    ServeOptions options;
    withUnparsedCommand([&](Subcommand& command) {
        options.declare(command);
        applySettings(command, config);
    });
    return options;
}

std::string urlOf(const ServeOptions& options) {
    const std::string& bound = options.server.host;
    const std::string host = bound == "0.0.0.0" ? "127.0.0.1" : bound == "::" ? "::1" : bound;
    return (options.server.tlsCertificate.empty() ? "http://" : "https://") +
           (host.find(':') == std::string::npos ? host : "[" + host + "]") + ":" +
           std::to_string(options.chosenHttpPort());
}

}  // namespace

void LocalServerOption::addTo(Subcommand& command) {
    command
        .option("--config", config_,
                "The config file of a server on this machine (Env:PAWL_CONFIG)")
        .valueName("FILE");
}

void LocalServerOption::addAudienceTo(Subcommand& command) {
    command
        .option("--ticket-audience", audience_,
                "The \"aud\" of tickets that it signs (Env:PAWL_TICKET_AUDIENCE)")
        .valueName("NAME");
}

LocalServer LocalServerOption::read() const {
    const ServeOptions options = readSettings(config_);
    LocalServer local{urlOf(options), options.secret.read(), options.adminToken.read()};
    std::error_code ignored;
    if (local.secret.empty() && !options.server.dataFolder.empty() &&
        std::filesystem::exists(options.madeSecretPath(), ignored)) {
        local.secret = readSecretFile(options.madeSecretPath());
    }
    if (local.adminToken.empty()) local.adminToken = local.secret;
    return local;
}

std::string LocalServerOption::url() const {
    return urlOf(readSettings(config_));
}

std::string LocalServerOption::audience() const {
    return audience_.empty() ? readSettings(config_).server.ticketAudience : audience_;
}

bool isLoopbackAddress(std::string_view address) {
    for (const std::string_view scheme : {"http://", "https://"}) {
        if (address.starts_with(scheme)) address.remove_prefix(scheme.size());
    }
    const std::string host(address.substr(0, address.find_first_of(":/")));
    in_addr numeric{};
    return address.starts_with("[::1]") || host == "localhost" ||
           (host.starts_with("127.") && ::inet_pton(AF_INET, host.c_str(), &numeric) == 1);
}

}  // namespace pawl::cli
