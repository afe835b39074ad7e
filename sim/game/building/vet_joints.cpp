#include "game/building/vet_joints.hpp"

#include "commands/operations.hpp"
#include "joints/kinds.hpp"
#include "joints/parts.hpp"
#include "world/entities.hpp"
#include "world/joints.hpp"

namespace pawl {
namespace {

/// In metres and radians. A joint under load gives a little, and its blueprint must still place.
constexpr double widestOpening = 0.05;

/// These may change at any time and place. Every other setting says what the joint holds, and to
/// change that moves its bodies with no bound on the force.
constexpr std::uint64_t drivingSettings =
    motorSettings | settingsNamed("target", "linear_offset", "angular_offset", "max_force",
                                  "max_torque", "break_force", "break_torque", "solver",
                                  "attachment");

std::uint64_t settingsGivenIn(const JointSettings& settings) {
    std::uint64_t given = 0;
    forEachField<JointSettings>([&](const auto& each) {
        if (settings.*each.member) given |= std::uint64_t{1} << each.id;
    });
    return given;
}

/// A joint as an operation would leave it.
class JointJudge {
public:
    /// `judged` has a bit for each setting that the player answers for.
    JointJudge(const Inspector& inspector, const JointDraft& draft, std::uint64_t judged)
        : inspector_(inspector),
          world_(inspector.world()),
          draft_(draft),
          joint_(draft.joint),
          tuning_(joint_.tuning),
          kind_(jointKind(joint_.kind)),
          type_(typeOfKind(joint_.kind)),
          pose_(kind_.pose(world_, joint_)),
          judged_(judged) {}

    void vetHold() const {
        if (kind_.grounded || !kind_.actsOnA) {
            inspector_.needs(BuildPower::fixedWorld, R"("type" is )" +
                                                         Inspector::quoted(kind_.name) +
                                                         ", which holds to the fixed world");
        }
        vetEnd(R"("body_a")", joint_.bodyA);
        vetEnd(R"("body_b")", joint_.bodyB);
    }

    void vetStrength() const {
        using B = BuildBounds;
        const JointTuning& t = tuning_;
        bound(&B::maxMotorSpeed, settingsNamed("motor_speed"), t.motorSpeed);
        bound(&B::maxMotorEffort, settingsNamed("max_motor_effort"), t.maxMotorEffort);
        bound(&B::maxMotorEffort, settingsNamed("max_force"), t.maxForce);
        bound(&B::maxMotorEffort, settingsNamed("max_torque"), t.maxTorque);
        bound(&B::maxBreakForce, settingsNamed("break_force"), t.breakForce);
        bound(&B::maxBreakTorque, settingsNamed("break_torque"), t.breakTorque);
        bound(&B::maxSpringHertz, settingsNamed("spring_hertz"), t.springHertz);
        bound(&B::maxSpringHertz, settingsNamed("linear_spring_hertz"), t.linearSpringHertz);
        bound(&B::maxSpringHertz, settingsNamed("angular_spring_hertz"), t.angularSpringHertz);
        bound(&B::maxSpringHertz, settingsNamed("constraint_hertz"), t.constraintHertz);
        if (!judges(settingsNamed("ratio"))) return;
        inspector_.atMost(&B::maxRatio, R"("ratio")", t.ratio);
        inspector_.atMost(&B::maxRatio, R"(1 over "ratio")", t.ratio == 0 ? endless : 1 / t.ratio);
    }

    /// Where a mouse or motor joint pulls to.
    void vetTarget() const {
        if (!judges(settingsNamed("target", "linear_offset"))) return;
        const std::string what =
            kind_.actsOnA ? R"(the target that "linear_offset" gives)" : R"("target")";
        reach("the distance to " + what, length(pose_.start.gap));
        if (kind_.actsOnA && joint_.bodyA != groundSlot) {
            reach(R"(the length of "linear_offset")", length(tuning_.linearOffset));
        }
        if (!kind_.actsOnA || !yields(joint_.bodyA)) inspector_.inRegion(what, pose_.anchorA);
    }

    void vetLayout() const {
        vetAnchors();
        vetLengths();
        vetTravel();
        if (type_ == JointType::pulley) vetPulley();
        if (type_ == JointType::mouse || type_ == JointType::motor) return;
        const JointSeparation gap = kind_.separationOf(world_, joint_, draft_.load.memory);
        if (maxOf(gap.linear, gap.angular) <= widestOpening) return;
        inspector_.needs(BuildPower::rerig, "it starts open by " + Inspector::spell(gap.linear) +
                                                " m and " + Inspector::spell(gap.angular) + " rad");
    }

private:
    [[nodiscard]] bool judges(std::uint64_t settings) const { return (judged_ & settings) != 0; }
    [[nodiscard]] bool yields(Slot body) const {
        const Body& record = world_.state.bodies[body];
        return record.type == BodyType::dynamic && !record.disabled;
    }
    void bound(Inspector::Bound limit, std::uint64_t setting, double value) const {
        if (!judges(setting)) return;
        const std::string_view name = settingNames[__builtin_ctzll(setting)].second;
        inspector_.atMost(limit, Inspector::quoted(name), value);
    }
    void reach(std::string_view what, double value) const {
        inspector_.atMost(&BuildBounds::maxJointReach, what, value);
    }

    void vetEnd(const std::string& what, Slot body) const {
        if (yields(body)) return;
        inspector_.needs(BuildPower::fixedWorld,
                         what + " is " +
                             (body == groundSlot ? "the fixed world"
                                                 : describe(world_, world_.state.bodies[body].id) +
                                                       ", which does not yield"));
    }

    void vetAnchor(const char* body, const char* anchor, Slot slot, Point local, Point at) const {
        if (slot != groundSlot) reach(std::string("the length of ") + anchor, length(local));
        inspector_.inRegion(anchor, at);
        if (yields(slot)) inspector_.inRegion(body, world_.state.motions[slot].position);
    }

    void vetAnchors() const {
        vetAnchor(R"("body_b")", R"("anchor_b")", joint_.bodyB, tuning_.anchorB, pose_.anchorB);
        // These hold no point of the fixed world, and their anchor on it is left at the origin.
        const bool pointless =
            type_ == JointType::gear || type_ == JointType::ratchet || type_ == JointType::filter;
        if (!kind_.actsOnA || (pointless && joint_.bodyA == groundSlot)) return;
        vetAnchor(R"("body_a")", R"("anchor_a")", joint_.bodyA, tuning_.anchorA, pose_.anchorA);
        if (type_ != JointType::pulley)
            reach("the distance between its anchors", length(pose_.start.gap));
    }

    void vetLengths() const {
        const Inspector::Bound limit = &BuildBounds::maxJointReach;
        bound(limit, settingsNamed("length"), tuning_.length);
        bound(limit, settingsNamed("min_length"), tuning_.minLength);
        // A rod keeps its length, and a spring pulls back to it. Only a rope needs an end.
        const bool isRope = tuning_.enableSpring && tuning_.springHertz == 0;
        if (tuning_.maxLength < infinity || isRope)
            bound(limit, settingsNamed("max_length"), tuning_.maxLength);
        if (type_ == JointType::wheel)
            bound(limit, settingsNamed("spring_offset"), tuning_.springOffset);
    }

    void vetTravel() const {
        if ((kind_.settings & settingsNamed("axis")) == 0) return;
        const bool sprung = tuning_.enableSpring && tuning_.springHertz > 0;
        if (type_ != JointType::line && !tuning_.enableLimit) {
            if (!sprung) reach(R"(with "enable_limit" off, its travel)", endless);
            return;
        }
        if (!sprung || tuning_.lower > -infinity) reach(R"("lower")", tuning_.lower);
        if (!sprung || tuning_.upper < infinity) reach(R"("upper")", tuning_.upper);
    }

    void vetPulley() const {
        inspector_.inRegion(R"("ground_a")", tuning_.groundA);
        inspector_.inRegion(R"("ground_b")", tuning_.groundB);
        reach(R"(the distance to "ground_a")", length(tuning_.groundA - pose_.anchorA));
        reach(R"(the distance to "ground_b")", length(tuning_.groundB - pose_.anchorB));
        reach(R"("total_length" for each side)", tuning_.totalLength / (1 + tuning_.ratio));
    }

    const Inspector& inspector_;
    const Simulation& world_;
    const JointDraft& draft_;
    const Joint& joint_;
    const JointTuning& tuning_;
    const JointKind& kind_;
    JointType type_;
    JointPose pose_;
    std::uint64_t judged_;
};

}  // namespace

void vetJoint(const Inspector& inspector, const JointDef& def) {
    inspector.nothingAfter("data", def);
    inspector.nothingAfter("attachment", def.settings);
    inspector.typeIn(inspector.rules().jointTypes, "joint_types", def.type);
    inspector.gameData(def.tag, def.data);
    const JointDraft draft = draftOf(inspector.world(), def);
    const JointJudge judge(inspector, draft, jointKind(draft.joint.kind).settings);
    judge.vetHold();
    judge.vetStrength();
    judge.vetTarget();
    judge.vetLayout();
}

void vetJoint(const Inspector& inspector, Slot joint, const SetJoint& op) {
    inspector.nothingAfter("data", op);
    inspector.nothingAfter("attachment", op.settings);
    if (op.tag) inspector.needs(BuildPower::tags, R"("tag" is )" + Inspector::quoted(*op.tag));
    inspector.gameData({}, op.data);
    const JointDraft draft = draftTuning(inspector.world(), joint, op.settings);
    const std::uint64_t given = settingsGivenIn(op.settings);
    const JointJudge judge(inspector, draft, given);
    judge.vetStrength();
    judge.vetTarget();
    const std::uint64_t rigging = given & ~drivingSettings;
    if (rigging == 0) return;
    const std::string_view name = settingNames[__builtin_ctzll(rigging)].second;
    inspector.needs(BuildPower::rerig, Inspector::quoted(name) + " is changed");
    // One setting of its layout bears on the others, so the player now answers for them all.
    const JointJudge whole(inspector, draft, jointKind(draft.joint.kind).settings);
    whole.vetTarget();
    whole.vetLayout();
}

}  // namespace pawl
