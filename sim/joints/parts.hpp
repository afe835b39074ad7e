// What kinds of joint are built from: their shared base, and the step from settings to row terms.
#pragma once

#include "joints/rows.hpp"
#include "state/joint_records.hpp"

namespace pawl {

/// A joint between steps, in doubles.
struct JointPose {
    /// In the world.
    Point anchorA, anchorB;
    JointStart<double> start;
    Rotation2<double> rotationA;
    double angleA = 0;
    double angleB = 0;
    double tickSeconds = 0;
};

/// What a kind works out its terms from.
struct JointInput {
    const JointTuning& tuning;
    const JointPose& pose;
    double memory;
    double substepSeconds;

    /// Of B against A, counted from the reference.
    [[nodiscard]] double angle() const { return pose.angleB - pose.angleA - tuning.referenceAngle; }
};

/// What a kind may fill in and check, when a joint is made or tuned.
struct JointEdit {
    JointTuning& tuning;
    double& memory;
    const JointSettings& given;
    const JointPose& pose;
    Transform frameB;
    bool isNew;

    /// Makes the present pose count as zero, unless the reference was given.
    void zeroAngleIfNew() const {
        if (isNew && !given.referenceAngle) tuning.referenceAngle = pose.angleB - pose.angleA;
    }
    void checkRange() const {
        require(tuning.lower <= tuning.upper, R"("lower" is above "upper")");
        require(tuning.lower < infinity && tuning.upper > -infinity,
                R"(only "lower" may be minus infinity, and only "upper" plus infinity)");
    }
    void checkAxis() const { require(tuning.axis != Vec2{}, R"("axis" has no direction)"); }
    static void require(bool holds, const char* otherwise) {
        if (!holds) throw Error(ErrorCode::invalid, otherwise);
    }
};

/// A world point in a body's frame. Throws a limit error that names `what` if it is too far out.
Point localAnchor(const Transform& body, Point point, std::string_view what);

inline constexpr auto settingNames = JointTuning::fields()(
    [](const auto&... setting) { return std::array{std::pair(setting.id, setting.name)...}; });

/// A bit for each of the settings, by its id. A name that does not exist fails to compile.
template <class... Names>
consteval std::uint64_t settingsNamed(Names... names) {
    std::uint64_t mask = 0;
    for (const auto& [id, name] : settingNames) {
        if (((name == names) || ...)) mask |= std::uint64_t{1} << id;
    }
    if (__builtin_popcountll(mask) != sizeof...(names)) throw Error(ErrorCode::invalid, "unknown");
    return mask;
}

inline constexpr std::uint64_t commonSettings =
    settingsNamed("anchor_a", "anchor_b", "break_force", "break_torque", "connected_collision",
                  "solver", "attachment");
inline constexpr std::uint64_t rateSettings = settingsNamed("spring_hertz", "spring_damping_ratio");
inline constexpr std::uint64_t springSettings = rateSettings | settingsNamed("enable_spring");
inline constexpr std::uint64_t motorSettings =
    settingsNamed("enable_motor", "motor_speed", "max_motor_effort");
inline constexpr std::uint64_t limitSettings = settingsNamed("enable_limit", "lower", "upper");
inline constexpr std::uint64_t softnessSettings =
    settingsNamed("constraint_hertz", "constraint_damping_ratio");

/// A kind of joint derives from this, and adds `name`, `settings`, `rowCount`, `Terms`, `prepare`
/// and `rows`. It may hide any of these, and may add `remember` to update its memory after a step.
struct JointKindBase {
    /// Whether a small, loose rig of these is left to the iterative solver.
    static constexpr bool iteratesWell = false;
    /// It pulls against the world, whatever its bodies are.
    static constexpr bool grounded = false;
    /// If not, the fixed world stands in for A in the solver.
    static constexpr bool actsOnA = true;
    /// Its rows are all springs, which keep the stretch that they had as the step began.
    static constexpr bool samplesOnce = false;

    static void setDefaults(JointTuning& /*tuning*/) {}
    static Point anchorOnA(const JointTuning& tuning) { return tuning.anchorA; }
    /// Whether a pin lets its anchors part. It then acts on A at B's anchor, since opposite forces
    /// at two points would make angular momentum.
    static bool stretches(const JointTuning& /*tuning*/) { return false; }
    static void settle(const JointEdit& /*edit*/) {}
};

/// The frame in which a kind gives its rows.
template <class Kind, class F>
PAWL_INLINE JointFrame<F> frameFor(const JointStart<F>& start, const BodyMove<F>& a,
                                   const BodyMove<F>& b) {
    JointFrame<F> frame = frameAfter(start, a, b);
    if constexpr (Kind::samplesOnce) {
        frame.gap = start.gap;
        frame.turnA = frame.turnB = F{};
    }
    return frame;
}

/// Backward Euler on a damped spring of unit mass, as in Erin Catto's "Soft Constraints" (2011).
template <class S>
PAWL_INLINE Softness<S> softnessOf(double hertz, double dampingRatio, double substepSeconds) {
    // A spring this slow has a period of days, and a slower one's give would overflow.
    constexpr double slowestHertz = 1e-6;
    if (hertz == 0) return {};
    const double omega = 2 * pi * maxOf(hertz, slowestHertz);
    const double drag = 2 * dampingRatio + substepSeconds * omega;
    return {static_cast<S>(omega / drag), static_cast<S>(1 / (substepSeconds * omega * drag))};
}

/// A spring that loses only what its damping ratio says, where the substep resolves it. Its force
/// is at x + h v' / 2, which is stable at any stiffness and damps by h w / 4. That counts toward
/// the ratio, and the recoil takes back any excess. A stiffer one blends into backward Euler.
template <class S>
PAWL_INLINE Softness<S> springOf(double hertz, double dampingRatio, double substepSeconds) {
    // In radians of the spring's cycle for each substep: about ten substeps a period, and five.
    constexpr double resolvedStep = 0.6;
    constexpr double stiffStep = 1.2;
    const double step = 2 * pi * hertz * substepSeconds;
    const double resolved = clampBetween((stiffStep - step) / (stiffStep - resolvedStep), 0.0, 1.0);
    const double spared = resolved * (step / 4 + minOf(step / 4, dampingRatio));
    Softness<S> softness = softnessOf<S>(hertz, dampingRatio - spared, substepSeconds);
    if constexpr (std::is_same_v<S, double>) {
        const double excess = resolved * (step / 4 - dampingRatio);
        if (excess > 0) softness.recoil = excess / (dampingRatio - spared + step / 2);
    }
    return softness;
}

template <class S>
PAWL_INLINE Softness<S> constraintSoftness(const JointInput& in) {
    return springOf<S>(in.tuning.constraintHertz, in.tuning.constraintDampingRatio,
                       in.substepSeconds);
}

template <class S>
PAWL_INLINE S budgetIf(bool on) {
    return on ? unlimited<S>() : 0;
}

template <class S>
PAWL_INLINE SpringTerms<S> springTerms(const JointInput& in, double rest) {
    const JointTuning& tuning = in.tuning;
    if (!tuning.enableSpring || tuning.springHertz == 0) return {};
    return {springOf<S>(tuning.springHertz, tuning.springDampingRatio, in.substepSeconds),
            static_cast<S>(rest), unlimited<S>()};
}

/// The spring of a motor or mouse joint. At 0 Hz it only resists motion, like dry friction.
template <class S>
PAWL_INLINE Softness<S> driveSoftness(const JointInput& in, double extraDamping = 0) {
    if (in.tuning.springHertz == 0) return {0, static_cast<S>(1e-5)};
    return softnessOf<S>(in.tuning.springHertz, in.tuning.springDampingRatio + extraDamping,
                         in.substepSeconds);
}

template <class S>
PAWL_INLINE MotorTerms<S> motorTerms(const JointInput& in) {
    if (!in.tuning.enableMotor) return {};
    return {in.tuning.motorSpeed, static_cast<S>(in.tuning.maxMotorEffort * in.substepSeconds)};
}

/// Bounds on a row that reads 0 where the bounds' own scale reads `origin`.
template <class S>
PAWL_INLINE RangeTerms<S> rangeTerms(bool on, float lower, float upper, double origin = 0) {
    const bool hasLower = on && lower > -infinity;
    const bool hasUpper = on && upper < infinity;
    return {hasLower ? static_cast<S>(lower - origin) : 0,
            hasUpper ? static_cast<S>(upper - origin) : 0, budgetIf<S>(hasLower),
            budgetIf<S>(hasUpper)};
}

template <class S>
PAWL_INLINE RangeTerms<S> limitTerms(const JointInput& in, double origin = 0) {
    return rangeTerms<S>(in.tuning.enableLimit, in.tuning.lower, in.tuning.upper, origin);
}

/// The unit axis in the world, as the step begins.
template <class S>
PAWL_INLINE Vector2<S> worldAxis(const JointInput& in) {
    const Point axis = convert<double>(in.tuning.axis);
    const double size = length(axis);
    return convert<S>(rotate(in.pose.rotationA, size > 0 ? (1 / size) * axis : Point{1, 0}));
}

}  // namespace pawl
