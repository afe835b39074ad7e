// Holds a point and an angle. Each is rigid at 0 Hz, and otherwise a spring.
#pragma once

#include "joints/parts.hpp"

namespace pawl {

struct WeldJoint : JointKindBase {
    static constexpr std::string_view name = "weld";
    static constexpr std::uint64_t settings =
        settingsNamed("reference_angle", "linear_spring_hertz", "linear_spring_damping_ratio",
                      "angular_spring_hertz", "angular_spring_damping_ratio");
    static constexpr int rowCount = 3;

    static bool stretches(const JointTuning& tuning) { return tuning.linearSpringHertz > 0; }
    static void settle(const JointEdit& edit) { edit.zeroAngleIfNew(); }

    template <class F>
    struct Terms {
        F angle{};
        Softness<F> linear, angular;
    };

    template <class S>
    static Terms<S> prepare(const JointInput& in) {
        const JointTuning& tuning = in.tuning;
        return {static_cast<S>(in.angle()),
                springOf<S>(tuning.linearSpringHertz, tuning.linearSpringDampingRatio,
                            in.substepSeconds),
                springOf<S>(tuning.angularSpringHertz, tuning.angularSpringDampingRatio,
                            in.substepSeconds)};
    }

    template <class F, class Sink>
    PAWL_INLINE static void rows(const Terms<F>& terms, Sink& sink) {
        sink.pinAndHold(0, terms.linear, angleRow(sink.frame, terms.angle), terms.angular);
    }
};

}  // namespace pawl
