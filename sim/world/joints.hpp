// The life of a joint: making, tuning and removing it.
#pragma once

#include "simulation.hpp"

namespace pawl {

/// A joint with its load record, before it is in a world or while it is being tuned.
struct JointDraft {
    Joint joint;
    JointLoad load;
};

/// A joint of the kind between two bodies, with its defaults, `given` and what it measures from
/// their present poses. Throws Error if the settings do not suit it.
JointDraft draftJoint(const Memory& world, JointKindIndex kind, Slot bodyA, Slot bodyB,
                      const JointSettings& given);
/// The joint as `tuneJoint` would leave it.
JointDraft draftTuning(const Memory& world, Slot joint, const JointSettings& given);
/// Wakes both bodies.
Slot addJoint(Simulation& sim, const JointDraft& draft, std::string_view name = {});
/// Throws Error, and changes nothing, if the settings do not suit the joint. Wakes both bodies.
void tuneJoint(Simulation& sim, Slot joint, const JointSettings& given);
void removeJoint(Simulation& sim, Slot joint);

/// Has the rigs of its bodies planned again.
void forgetPlan(Simulation& sim, Slot joint);

/// Asks for the direct solver where a command has moved a body away from its joints.
void strainTornJoints(Simulation& sim);
/// Lets each kind that keeps a memory, such as the ratchet, follow the step.
void updateJointMemories(Simulation& sim);

/// For loaded state.
void indexJoint(Simulation& sim, Slot joint);

}  // namespace pawl
