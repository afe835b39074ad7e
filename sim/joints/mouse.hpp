// Pulls a point of B toward a target in the world. The spring is sized by B's own mass, so it pulls
// equally hard in every direction, wherever it holds B.
#pragma once

#include "joints/parts.hpp"

namespace pawl {

struct MouseJoint : JointKindBase {
    static constexpr std::string_view name = "mouse";
    static constexpr std::uint64_t settings = rateSettings | settingsNamed("target", "max_force");
    static constexpr int rowCount = 2;
    static constexpr bool actsOnA = false;

    static void setDefaults(JointTuning& tuning) {
        tuning.maxForce = infinity;
        tuning.springHertz = 5;
        tuning.springDampingRatio = 0.7F;
    }
    static Point anchorOnA(const JointTuning& tuning) { return tuning.target; }
    static void settle(const JointEdit& edit) {
        if (!edit.isNew) return;
        if (!edit.given.target) {
            edit.tuning.target = edit.pose.anchorB;
        } else if (!edit.given.anchorB) {
            edit.tuning.anchorB = localAnchor(edit.frameB, edit.tuning.target, "target");
        }
    }

    template <class F>
    struct Terms {
        F budget{};
        Softness<F> spring;
    };

    template <class S>
    static Terms<S> prepare(const JointInput& in) {
        return {static_cast<S>(in.tuning.maxForce * in.substepSeconds),
                in.tuning.springHertz == 0
                    ? driveSoftness<S>(in)
                    : springOf<S>(in.tuning.springHertz, in.tuning.springDampingRatio,
                                  in.substepSeconds)};
    }

    template <class F, class Sink>
    PAWL_INLINE static void rows(const Terms<F>& terms, Sink& sink) {
        sink.pull(0, terms.spring, terms.budget);
    }
};

}  // namespace pawl
