// Rules that keep nothing of their own: they ban "cheat", kick "rude", and finish at a set tick.
#pragma once

#include "pawl/server/room_types.hpp"

namespace pawl::simnet {

class Referee final : public server::Rules {
public:
    static constexpr std::string_view kickReason = "by the rules";

    /// 0 is for a match that never ends.
    static std::string settingsFor(Tick lastTick) {
        return "{\"last\":" + std::to_string(lastTick) + "}";
    }
    static std::string resultAt(Tick tick) { return "{\"tick\":" + std::to_string(tick) + "}"; }

    std::vector<Command> start(const World& /*world*/, std::string_view settings) override {
        return {{{SetValue{"settings", Bytes(settings.begin(), settings.end())}}}};
    }

    server::Rulings rulings(const World& world) override {
        server::Rulings rulings;
        for (const PlayerState& player : world.players()) {
            if (!player.present || (player.name != "cheat" && player.name != "rude")) continue;
            rulings.kicks.push_back({player.id, std::string(kickReason), player.name == "cheat"});
        }
        const auto settings = world.value("settings");
        if (std::ranges::equal(settings, settingsFor(world.tick()))) {
            rulings.result = resultAt(world.tick());
        }
        return rulings;
    }
};

}  // namespace pawl::simnet
