#include "joints/kinds.hpp"

#include "joints/kind_list.hpp"
#include "joints/pose.hpp"

namespace pawl {
namespace {

/// Adds up how far each row is from what it holds.
class SeparationSink : public RowByRow<SeparationSink, double> {
public:
    explicit SeparationSink(const JointFrame<double>& now) : RowByRow(now) {}

    template <class R>
    void spring(int /*index*/, const R& /*row*/, const SpringTerms<double>& /*terms*/) {}
    template <class R>
    void motor(int /*index*/, const R& /*row*/, const MotorTerms<double>& /*terms*/) {}
    template <class R>
    void hold(int /*index*/, const R& row, Softness<double> /*softness*/, double budget) {
        double& sum = std::is_same_v<R, AngleRow<double>> ? angularSquared_ : linearSquared_;
        if (budget > 0) sum += row.value * row.value;
    }
    template <class R>
    void stop(int index, const R& row, Softness<double> softness, double budget) {
        if (row.value < 0) hold(index, row, softness, budget);
    }

    [[nodiscard]] JointSeparation total() const {
        return {static_cast<float>(squareRoot(linearSquared_)),
                static_cast<float>(squareRoot(angularSquared_))};
    }

private:
    double linearSquared_ = 0;
    double angularSquared_ = 0;
};

template <class Kind>
JointTuning defaultsOf() {
    JointTuning tuning;
    tuning.breakForce = tuning.breakTorque = infinity;
    tuning.axis = {1, 0};
    tuning.ratio = 1;
    Kind::setDefaults(tuning);
    return tuning;
}

template <class Kind>
void settleOf(const Memory& world, Joint& joint, JointLoad& load, const JointSettings& given,
              bool isNew) {
    const JointPose pose = poseOf<Kind>(world, joint);
    Kind::settle(
        {joint.tuning, load.memory, given, pose, world.cache.frames[joint.bodyB].pose, isNew});
}

template <class Kind>
constexpr decltype(JointKind::remember) rememberOf() {
    if constexpr (requires { Kind::remember; }) {
        return [](const Memory& world, Slot slot) {
            const Joint& joint = world.state.joints[slot];
            const double memory = world.state.jointLoads[slot].memory;
            return Kind::remember({joint.tuning, poseOf<Kind>(world, joint), memory, 0});
        };
    } else {
        return nullptr;
    }
}

template <class Kind>
JointSeparation separationOf(const Memory& world, const Joint& joint, double memory) {
    const JointPose pose = poseOf<Kind>(world, joint);
    // Only whether a row is on matters here, so any length of substep serves.
    const JointInput input{joint.tuning, pose, memory, 1};
    const JointFrame<double> frame = frameAfter<double>(pose.start, {}, {});
    SeparationSink sink(frame);
    Kind::rows(Kind::template prepare<double>(input), sink);
    return sink.total();
}

constexpr auto jointKinds = JointKinds::map([]<class Kind>(Kind) {
    static_assert(Kind::rowCount <= maxJointRows);
    return JointKind{Kind::name,         commonSettings | Kind::settings,
                     Kind::rowCount,     Kind::iteratesWell,
                     Kind::grounded,     Kind::actsOnA,
                     &defaultsOf<Kind>,  &settleOf<Kind>,
                     rememberOf<Kind>(), &poseOf<Kind>,
                     &separationOf<Kind>};
});

constexpr bool followsJointType() {
    constexpr auto names = namesOf(JointType{});
    return std::equal(
        names.begin(), names.end(), jointKinds.begin() + 1, jointKinds.end(),
        [](std::string_view name, const JointKind& kind) { return kind.name == name; });
}
static_assert(followsJointType());

}  // namespace

const JointKind& jointKind(JointKindIndex index) {
    return jointKinds[index];
}

std::size_t jointKindCount() {
    return jointKinds.size();
}

Point localAnchor(const Transform& body, Point point, std::string_view what) {
    // A rotation in floats is not quite of unit length, so its inverse is not quite its transpose.
    const auto rotation = convert<double>(body.rotation);
    const double squared = rotation.cos * rotation.cos + rotation.sin * rotation.sin;
    const Point local = (1 / squared) * unrotate(rotation, point - body.position);
    if (ranges::local.contains(local.x) && ranges::local.contains(local.y)) return local;
    throw Error(ErrorCode::limit, '"' + std::string(what) + "\" is past the limit of " +
                                      std::to_string(static_cast<int>(ranges::local.max)) +
                                      " m from its body's origin");
}

}  // namespace pawl
