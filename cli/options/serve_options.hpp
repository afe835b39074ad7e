// The settings of `pawl serve`, each declared once.
#pragma once

#include "options/secret_option.hpp"
#include "pawl/server/server.hpp"

namespace pawl::cli {

struct ServeOptions {
    server::ServerOptions server{.dataFolder = ""};
    std::string config;
    std::string scene;
    Optional<double> pixelsPerMetre;
    std::string rules;
    std::string game;
    std::optional<std::uint16_t> httpPort;
    SecretOption secret;
    std::vector<std::string> otherSecrets;
    std::vector<std::string> otherSecretFiles;
    SecretOption adminToken;
    std::uint32_t drainMillis = 0;
    bool makeSecret = false;
    bool noMain = false;
    bool noLane = false;
    bool json = false;

    /// As flags, which `applySettings` makes variables and lines of a config file too.
    void declare(Subcommand& command);
    [[nodiscard]] std::uint16_t chosenHttpPort() const;
    /// Throws Error.
    [[nodiscard]] std::vector<std::string> readOtherSecrets() const;
    /// Where --make-secret keeps it. No room can have this name.
    [[nodiscard]] std::string madeSecretPath() const { return server.dataFolder + "/.secret"; }
};

}  // namespace pawl::cli
