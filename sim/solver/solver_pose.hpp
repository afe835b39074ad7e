#pragma once

#include "joints/pose.hpp"
#include "solver/scratch.hpp"

namespace pawl {

/// A joint's pose with its levers from the solver's bodies, which may be whole clusters.
template <class Kind>
PAWL_INLINE JointPose solverPoseOf(const Simulation& sim, const Joint& joint) {
    JointPose pose = poseOf<Kind>(sim, joint);
    const std::vector<Vec2>& armOf = sim.scratch->bodies.armOf;
    pose.start.leverA += convert<double>(armOf[actingA<Kind>(joint)]);
    pose.start.leverB += convert<double>(armOf[joint.bodyB]);
    return pose;
}

}  // namespace pawl
