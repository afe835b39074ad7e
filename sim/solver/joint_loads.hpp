// Turns a step's impulses into the load that a joint reports and breaks on, for both solvers.
#pragma once

#include "solver/timing.hpp"
#include "solver/wide/lanes.hpp"

namespace pawl {

PAWL_INLINE float storableImpulse(double impulse) {
    return storable(static_cast<float>(clampTo<double>(impulse, largestLoad)), largestLoad);
}

class LoadRecorder {
public:
    explicit LoadRecorder(const Timing& timing)
        : tickRate_(static_cast<float>(timing.substepRate / timing.substeps)),
          strainingAcceleration_(
              static_cast<float>(tuning::strainingGap * (2 * pi * timing.jointHertz()) *
                                 (2 * pi * timing.jointHertz()))) {}

    /// The impulses are a step's totals. `inverseMass` is the sum over the joint's two bodies.
    void record(JointLoad& load, float force, float torque, Vec2 onB, float inverseMass) const {
        load.force = storable(tickRate_ * force, largestLoad);
        load.torque = storable(tickRate_ * torque, largestLoad);
        load.impulse = {storable(onB.x, largestLoad), storable(onB.y, largestLoad)};
        // The load is measured, not the gap, so the strain reads the same under either solver.
        const float acceleration = load.force * inverseMass;
        if (acceleration > strainingAcceleration_) {
            // A slighter load must last longer, or every hard landing would cost a direct solve.
            const std::uint16_t rise =
                acceleration > 2 * strainingAcceleration_ ? strainPerTick : strainPerTick / 3;
            load.strain = minOf<std::uint16_t>(load.strain + rise, mostStrain);
        } else if (load.strain > 0) {
            --load.strain;
        }
        load.strained = load.strain >= (load.strained ? 1 : strainMark);
    }

private:
    float tickRate_;
    float strainingAcceleration_;
};

}  // namespace pawl
