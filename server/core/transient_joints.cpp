#include "core/transient_joints.hpp"

namespace pawl::server {

void dropTransientJoints(const World& world, std::vector<Command>& commands) {
    for (const Id id : world.list(EntityType::joint)) {
        if (id.player == hostPlayer || !world.name(id).starts_with('~')) continue;
        const Optional<PlayerState> creator = world.player(id.player);
        if (!creator || !creator->present) commands.push_back({{DestroyJoint{id}}});
    }
}

}  // namespace pawl::server
