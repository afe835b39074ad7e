// The kinds of joint as a table, for code that picks one at run time.
#pragma once

#include "joints/parts.hpp"
#include "simulation.hpp"

namespace pawl {

struct JointSeparation {
    float linear = 0;
    float angular = 0;
};

struct JointKind {
    std::string_view name;
    /// A bit for each setting that it takes, by the setting's id.
    std::uint64_t settings;
    int rowCount;
    bool iteratesWell;
    bool grounded;
    bool actsOnA;

    JointTuning (*defaults)();
    /// Measures what was not given, and checks the whole. Throws Error.
    void (*settle)(const Memory& world, Joint& joint, JointLoad& load, const JointSettings& given,
                   bool isNew);
    /// The joint's memory after a step. Null for kinds that keep none.
    double (*remember)(const Memory& world, Slot joint);
    /// These two also take a joint that is not yet in the world.
    JointPose (*pose)(const Memory& world, const Joint& joint);
    JointSeparation (*separationOf)(const Memory& world, const Joint& joint, double memory);

    [[nodiscard]] JointSeparation separation(const Memory& world, Slot joint) const {
        return separationOf(world, world.state.joints[joint], world.state.jointLoads[joint].memory);
    }
};

const JointKind& jointKind(JointKindIndex index);
std::size_t jointKindCount();

}  // namespace pawl
