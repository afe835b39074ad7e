// Typed commands for joints.
#include "batch.hpp"

using namespace pawl;
using namespace pawl::c;

namespace {

/// Those of docs/joints.md.
pawl_joint_def defaultJointDef(JointType type) {
    pawl_joint_def out{};
    out.type = toC(type);
    out.owner = PAWL_CREATOR;
    out.ratio = 1;
    out.axis = type == JointType::wheel ? pawl_vec2{0, 1} : pawl_vec2{1, 0};
    out.max_length = out.max_force = out.max_torque = infinity;
    out.break_force = out.break_torque = infinity;
    if (type == JointType::motor) {
        out.spring_hertz = 10;
        out.spring_damping_ratio = 1;
    } else if (type == JointType::mouse) {
        out.spring_hertz = 5;
        out.spring_damping_ratio = 0.7F;
    } else if (type == JointType::line) {
        out.lower = -infinity;
        out.upper = infinity;
    }
    return out;
}

JointSettings jointSettingsFromC(const pawl_joint_def& given, JointType type) {
    const pawl_joint_def usual = defaultJointDef(type);
    JointSettings out;
    const auto number = [&](Optional<float>& slot, float pawl_joint_def::* member) {
        setIfChanged(slot, given.*member, usual.*member);
    };
    setIfChanged(out.anchorA, fromC(given.anchor_a), {});
    setIfChanged(out.anchorB, fromC(given.anchor_b), {});
    // The origin is a target like any other.
    if (type == JointType::mouse || fromC(given.target) != Point{}) {
        out.target = fromC(given.target);
    }
    if (given.has_length != 0) out.length = given.length;
    if (given.has_reference_angle != 0) out.referenceAngle = given.reference_angle;
    setIfChanged(out.ratio, given.ratio, usual.ratio);
    setIfChanged(out.axis, fromC(given.axis), fromC(usual.axis));
    setIfChanged(out.connectedCollision, given.connected_collision != 0, false);
    setIfChanged(out.attachment, given.attachment != 0, false);
    setIfChanged(out.enableLimit, given.enable_limit != 0, false);
    setIfChanged(out.enableMotor, given.enable_motor != 0, false);
    setIfChanged(out.enableSpring, given.enable_spring != 0, false);
    number(out.lower, &pawl_joint_def::lower);
    number(out.upper, &pawl_joint_def::upper);
    number(out.motorSpeed, &pawl_joint_def::motor_speed);
    number(out.maxMotorEffort, &pawl_joint_def::max_motor_effort);
    number(out.springHertz, &pawl_joint_def::spring_hertz);
    number(out.springDampingRatio, &pawl_joint_def::spring_damping_ratio);
    number(out.springOffset, &pawl_joint_def::spring_offset);
    number(out.minLength, &pawl_joint_def::min_length);
    number(out.maxLength, &pawl_joint_def::max_length);
    number(out.maxForce, &pawl_joint_def::max_force);
    number(out.maxTorque, &pawl_joint_def::max_torque);
    number(out.breakForce, &pawl_joint_def::break_force);
    number(out.breakTorque, &pawl_joint_def::break_torque);
    number(out.linearSpringHertz, &pawl_joint_def::linear_spring_hertz);
    number(out.linearSpringDampingRatio, &pawl_joint_def::linear_spring_damping_ratio);
    number(out.angularSpringHertz, &pawl_joint_def::angular_spring_hertz);
    number(out.angularSpringDampingRatio, &pawl_joint_def::angular_spring_damping_ratio);
    return out;
}

Ref bodyByIdOrName(pawl_id id, const char* name) {
    return fromC(id) ? Ref(fromC(id)) : Ref(optionalText(name));
}

pawl_code addSetJoint(pawl_batch* batch, pawl_id joint, const JointSettings& settings) {
    return guarded([&] { addTo(batch, SetJoint{fromC(joint), settings}); });
}

}  // namespace

pawl_code pawl_default_joint_def(int32_t type, pawl_joint_def* joint, size_t size) {
    return guarded([&] {
        giveStruct(defaultJointDef(enumFromC<JointType>(type, "a joint's type")), joint, size);
    });
}

pawl_code pawl_batch_create_joint(pawl_batch* batch, const pawl_joint_def* joint, size_t size) {
    return guarded([&] {
        // The defaults of the fields that the caller's version lacks depend on the type.
        const pawl_joint_def& theirs = required(joint, "the joint");
        const auto type = enumFromC<JointType>(takeStruct(theirs, size, {}).type, "a joint's type");
        const pawl_joint_def given = takeStruct(theirs, size, defaultJointDef(type));
        JointDef def{.id = fromC(given.id),
                     .name = optionalText(given.name),
                     .owner = ownerFromC(given.owner),
                     .type = type,
                     .bodyA = bodyByIdOrName(given.body_a, given.body_a_name),
                     .bodyB = bodyByIdOrName(given.body_b, given.body_b_name),
                     .settings = jointSettingsFromC(given, type),
                     .tag = optionalText(given.tag)};
        if (given.has_anchor != 0) def.anchor = fromC(given.anchor);
        addTo(batch, std::move(def));
    });
}

pawl_code pawl_batch_destroy_joint(pawl_batch* batch, pawl_id joint) {
    return guarded([&] { addTo(batch, DestroyJoint{fromC(joint)}); });
}

pawl_code pawl_batch_set_motor(pawl_batch* batch, pawl_id joint, pawl_bool enabled, float speed,
                               float maxEffort) {
    return addSetJoint(
        batch, joint,
        {.motorSpeed = speed, .maxMotorEffort = maxEffort, .enableMotor = enabled != 0});
}

pawl_code pawl_batch_set_limit(pawl_batch* batch, pawl_id joint, pawl_bool enabled, float lower,
                               float upper) {
    return addSetJoint(batch, joint, {.lower = lower, .upper = upper, .enableLimit = enabled != 0});
}

pawl_code pawl_batch_set_target(pawl_batch* batch, pawl_id joint, pawl_point target) {
    return addSetJoint(batch, joint, {.target = fromC(target)});
}

pawl_code pawl_batch_bind_control(pawl_batch* batch, pawl_id joint, uint32_t channel, float scale) {
    return guarded([&] { addTo(batch, BindControl{fromC(joint), channel, scale}); });
}
