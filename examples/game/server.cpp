// A server with Coin Rush built in. It hosts one match, and ends when that has finished.
//
//   coin_rush_server DATA_FOLDER [PORT]
#include "pawl/server/server.hpp"

#include <iostream>

#include "rules.hpp"

namespace {

/// A room closes itself once its match has finished.
void awaitClosing(const pawl::server::Server& server) {
    std::string cursor = server.events("now").cursor;
    while (!server.rooms().empty()) {
        cursor = server.events(cursor, std::chrono::seconds(1)).cursor;
    }
}

}  // namespace

int main(int argc, char** argv) {
    try {
        if (argc < 2) throw std::invalid_argument("usage: coin_rush_server DATA_FOLDER [PORT]");
        const unsigned long port = argc > 2 ? std::stoul(argv[2]) : pawl::wire::defaultPort;
        if (port > 65535) throw std::invalid_argument("the port must be at most 65535");
        pawl::server::Server server({
            .port = static_cast<std::uint16_t>(port),
            .httpPort = 0,
            .dataFolder = argv[1],
            .mainScene = coin_rush::arena(),
            .makeRules = [](const std::string&) { return std::make_unique<coin_rush::Referee>(); },
            .makeSharedRules =
                [](const std::string&) { return std::make_unique<coin_rush::Race>(); },
        });
        std::cout << "127.0.0.1:" << server.port() << '\n' << std::flush;

        awaitClosing(server);
        const auto result = server.closedRoom("main", "latest").result;
        server.stop();
        std::cout << "the match is over: " << result.value_or("no result") << '\n';
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
