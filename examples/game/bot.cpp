// A player of Coin Rush. A real game would read keys where this steers, and draw where it prints.
//
//   coin_rush_bot NAME [HOST:PORT]
#include <algorithm>
#include <chrono>
#include <iostream>
#include <thread>

#include "game.hpp"
#include "pawl/client/client.hpp"

namespace coin_rush {
namespace {

using namespace pawl;

/// It looks at the predicted world, so that it does not react a round trip late.
void steer(client::Client& client, const World& world) {
    const PlayerId me = client.status().player;
    const Id chassis = chassisOf(world, me);
    const Id coin = world.find(EntityType::body, "coin");
    if (!chassis || !coin) return client.setControl(throttle, 0);
    const double gap = world.body(coin).position.x - world.body(chassis).position.x;
    client.setControl(throttle, gap > 0 ? 1 : -1);
}

/// The arena as one line: $ is the coin, and a letter is a player's buggy.
void draw(const client::Client& client, const World& world) {
    constexpr double columns = 60;
    std::map<Id, char> marks{{world.find(EntityType::body, "coin"), '$'}};
    std::string scores;
    for (const PlayerState& player : world.players()) {
        if (player.name.empty()) continue;
        marks[chassisOf(world, player.id)] = player.name[0];
        scores += "  " + player.name + " " + std::to_string(scoreOf(world, player.id));
    }
    std::string line(static_cast<std::size_t>(columns), '_');
    for (const Pose& pose : client.poses()) {
        const double column = (pose.position.x / arenaHalfWidth + 1) / 2 * columns;
        if (!marks.contains(pose.id)) continue;
        line[static_cast<std::size_t>(std::clamp(column, 0.0, columns - 1))] = marks[pose.id];
    }
    std::cout << '|' << line << '|' << scores << '\n' << std::flush;
}

/// Gives the match's result, once it has finished.
Optional<std::string> hear(const client::Notice& notice) {
    if (const auto* heard = std::get_if<client::EventNotice>(&notice)) {
        // The time to play a sound is when it is predicted, or confirmed without having been.
        if (heard->event.type != EventType::sensorBegin) return {};
        std::cout << "coin touched at tick " << heard->tick << ": " << nameOf(heard->certainty)
                  << '\n';
    } else if (const auto* lost = std::get_if<client::Disconnected>(&notice)) {
        if (lost->reason == wire::CloseReason::finished) return lost->result;
        if (!lost->retrying) throw Error(lost->code, lost->message);
        std::cout << lost->message << "; reconnecting\n";
    }
    return {};
}

void play(const std::string& name, const std::string& address) {
    // With prediction, it fetches the room's Lua rules and runs them by itself.
    client::Client client(
        address, {.role = Role::player, .player = name, .prediction = client::PredictionOptions{}});
    Optional<std::string> result;
    for (unsigned frame = 0; !result; ++frame) {
        std::this_thread::sleep_for(std::chrono::milliseconds(16));
        if (const World* world = client.predicted()) steer(client, *world);
        for (const client::Notice& notice : client.poll()) {
            if (!result) result = hear(notice);
        }

        // What must never be taken back, such as the score, comes from the confirmed world.
        const World* world = client.confirmed();
        if (world != nullptr && (frame % 15 == 0 || result)) draw(client, *world);
    }
    std::cout << *result << " (" << client.status().rollbacks << " rollbacks, "
              << client.status().desyncs << " desyncs)\n";
}

}  // namespace
}  // namespace coin_rush

int main(int argc, char** argv) {
    try {
        if (argc < 2) throw std::invalid_argument("usage: coin_rush_bot NAME [HOST:PORT]");
        coin_rush::play(argv[1], argc > 2 ? argv[2] : "127.0.0.1:7400");
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
