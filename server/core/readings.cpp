#include <set>

#include "pawl/server/viewer_frames.hpp"

namespace pawl::server {
namespace {

wire::BodyReading readBody(const World& world, Id id) {
    const BodyState state = world.body(id);
    return {id,
            {.type = state.type,
             .position = state.position,
             .angle = state.angle,
             .velocity = state.velocity,
             .spin = state.spin,
             .mass = state.mass,
             .inertia = state.inertia,
             .centerOfMass = state.centerOfMass,
             .awake = state.awake}};
}

wire::JointReading readJoint(const World& world, Id id) {
    const JointState state = world.joint(id);
    return {id,
            state.force,
            state.torque,
            state.linearSeparation,
            state.angularSeparation,
            world.jointDef(id).settings};
}

}  // namespace

std::vector<wire::JointLoad> readJointLoads(const World& world) {
    std::vector<wire::JointLoad> loads;
    for (const Id id : world.list(EntityType::joint)) {
        const JointState joint = world.joint(id);
        loads.push_back({id, joint.force, joint.torque});
    }
    return loads;
}

std::vector<wire::Belt> readBelts(const World& world) {
    std::vector<wire::Belt> belts;
    std::set<Id> wrapped;
    for (const Id id : world.list(EntityType::link)) {
        const LinkDef link = world.linkDef(id);
        if (link.type != LinkType::belt || wrapped.contains(link.partA.id)) continue;
        wire::Belt& belt = belts.emplace_back();
        for (const BeltArc& arc : world.beltPath(id)) {
            belt.pulleys.push_back({arc.part, arc.clockwise});
            wrapped.insert(arc.part);
        }
    }
    return belts;
}

void addReadings(wire::Poses& poses, const World& world, std::span<const Id> ids) {
    for (const Id id : ids) {
        if (world.find(EntityType::body, id)) poses.bodyReadings.push_back(readBody(world, id));
        if (world.find(EntityType::joint, id)) poses.jointReadings.push_back(readJoint(world, id));
    }
}

}  // namespace pawl::server
