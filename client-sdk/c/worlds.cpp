// Making, feeding and stepping worlds of the caller's own.
#include "batch.hpp"
#include "own_world.hpp"
#include "pawl/protocol/json.hpp"

using namespace pawl;
using namespace pawl::c;

pawl_code pawl_world_create(const char* scene, pawl_world** world) {
    return guarded([&] {
        required(world, "the pointer to set") = nullptr;
        protocol::Scene read =
            scene == nullptr ? protocol::Scene{} : protocol::readScene(scene, "scene");
        World made = protocol::makeWorld(read);
        Sequel sequel{
            std::make_shared<const std::vector<protocol::ScriptedCommand>>(std::move(read.script))};
        *world = &std::make_unique<OwnWorld>(std::move(made), std::move(sequel)).release()->handle;
    });
}

pawl_code pawl_world_destroy(pawl_world* world) {
    return guarded([&] {
        if (world != nullptr) delete &changeableWorld(world);
    });
}

pawl_code pawl_world_set_rules(pawl_world* world, pawl_rules_callback beforeStep, void* context) {
    return guarded([&] { changeableWorld(world).setRules(beforeStep, context); });
}

pawl_code pawl_world_set_lua_rules(pawl_world* world, const char* source, const char* name,
                                   const char* settings) {
    return guarded([&] {
        OwnWorld& own = changeableWorld(world);
        if (source == nullptr) {
            own.setRules(nullptr, nullptr);
            return;
        }
        own.setRules(rules::readRulesFile(optionalText(name, "rules.lua"), source),
                     optionalText(settings, "{}"));
    });
}

pawl_code pawl_world_queue(pawl_world* world, const pawl_batch* batch, uint32_t player,
                           uint64_t* command) {
    return guarded([&] {
        OwnWorld& own = changeableWorld(world);
        const auto number = own.queue({required(batch, "the batch").operations, player});
        if (command != nullptr) *command = number;
    });
}

pawl_code pawl_world_new_id(pawl_world* world, uint32_t player, pawl_id* id) {
    return guarded([&] {
        required(id, "id") = {};
        *id = toC(changeableWorld(world).newId(player));
    });
}

pawl_code pawl_world_join(pawl_world* world, const char* name, uint32_t team, uint32_t* player) {
    return guarded([&] {
        required(player, "player") = 0;
        *player = changeableWorld(world).join(optionalText(name), team);
    });
}

pawl_code pawl_world_leave(pawl_world* world, uint32_t player) {
    return guarded([&] { changeableWorld(world).leave(player); });
}

pawl_code pawl_world_set_input(pawl_world* world, uint32_t player, const pawl_input* input,
                               size_t size) {
    return guarded([&] {
        OwnWorld& own = changeableWorld(world);
        own.setInput(player, takeStruct(required(input, "the input"), size, {}));
    });
}

pawl_code pawl_world_advance(pawl_world* world) {
    return guarded([&] { changeableWorld(world).advance(); });
}

pawl_code pawl_world_notices(pawl_world* world, size_t itemSize, const pawl_notice** notices,
                             size_t* count) {
    return guarded([&] {
        const ListRequest request(itemSize, notices, count);
        if (required(world, "the world").held == nullptr) {
            throw Error(ErrorCode::misuse, "this needs a world of your own, or a replay's");
        }
        world->answers.news = world->held->notices();
        request.answer(world->answers.notices, world->answers.news,
                       [](const client::Notice& notice) { return toC(notice); });
    });
}

pawl_code pawl_world_rules_output(pawl_world* world, const char** log, const char** result) {
    return guarded([&] {
        required(log, "log") = required(result, "result") = "";
        const rules::Turn& turn = changeableWorld(world).lastTurn();
        pawl_world::Answers& answers = world->answers;
        answers.rulesLog.clear();
        for (const std::string& note : turn.notes) answers.rulesLog += note + '\n';
        answers.rulesResult = turn.result.value_or("");
        *log = answers.rulesLog.c_str();
        *result = answers.rulesResult.c_str();
    });
}
