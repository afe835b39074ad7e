#include "simnet/seeded/ruled_play.hpp"

#include "pawl/protocol/snapshot.hpp"
#include "pawl/rules/lua_rules.hpp"

namespace pawl::simnet {

protocol::RulesFile yardRules(bool faulty) {
    const std::string play = R"(
        for _, player in ipairs(game:players()) do
            if game:pressed(player.id, 0) then
                for _, old in ipairs(game:tagged("shot")) do
                    game:command{op = "destroy_body", body = old}
                end
                local shot = game:command{op = "create_body", tag = "shot", owner = player.id,
                                          position = {math.random(-8, 8), 2},
                                          shapes = {{type = "circle", radius = 0.2}}}
                game:command{op = "signal", name = "bang", body = shot, player = player.id}
            end
        end
        for _ in ipairs(game:events(nil, "ball")) do
            game:set("touches", (game:get("touches") or 0) + 1)
        end
    )";
    return {"yard.lua",
            "return {before_step = function(game)" + play + (faulty ? "error() end}" : "end}")};
}

void auditRules(const Disk& disk, Tally& tally) {
    rules::LuaRules lua(yardRules());
    protocol::JournalReader reader(disk);
    World world;
    std::vector<Event> events;
    while (const auto entry = reader.next()) {
        if (const auto* keyframe = std::get_if<protocol::Keyframe>(&*entry)) {
            if (keyframe->tick == 0) world = World(protocol::decodeSnapshot(keyframe->snapshot));
            continue;
        }
        const auto& record = std::get<protocol::TickRecord>(*entry);
        const std::span<const Command> all = record.sealed.commands;
        const rules::Turn turn =
            rules::advance(world, all.first(all.size() - record.ruledCommands), lua, events);
        require(world.hash() == record.sealed.hash && turn.commands.size() == record.ruledCommands,
                [&] { return "the rules differ at tick " + std::to_string(record.sealed.tick); });
        tally["commands of the rules"] += record.ruledCommands;
    }
}

}  // namespace pawl::simnet
