#include "core/room_glance.hpp"

namespace pawl::server {

RoomGlance glanceAt(const World& world, const Chronicle::Record& chronicle, bool withPast) {
    RoomGlance glance{.tick = world.tick(),
                      .budget = world.workBudget(),
                      .players = world.players(),
                      .chronicle = {.since = chronicle.since,
                                    .rulesErrors = chronicle.rulesErrors,
                                    .costs = chronicle.costs}};
    if (!withPast) return glance;
    glance.chronicle = chronicle;
    for (const Id id : world.list(EntityType::part)) {
        const PartDef part = world.partDef(id);
        if (part.type != PartType::button) continue;
        if (part.pressed || !world.contactsOf(part.body).empty()) glance.switchesOn.push_back(id);
    }
    return glance;
}

}  // namespace pawl::server
