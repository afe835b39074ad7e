#include "commands/operations.hpp"
#include "joints/parts.hpp"
#include "world/entities.hpp"
#include "world/game_data.hpp"
#include "world/joints.hpp"

namespace pawl {
namespace {

/// Only the fixed world, whose frame is the world's, takes an anchor past the body-local limit.
void checkAnchorA(Slot bodyA, const JointSettings& settings) {
    if (bodyA != groundSlot && settings.anchorA) localAnchor({}, *settings.anchorA, "anchor_a");
}

JointSettings withAnchors(const Simulation& sim, const JointDef& def, Slot bodyA, Slot bodyB) {
    JointSettings settings = def.settings;
    checkAnchorA(bodyA, settings);
    if (!def.anchor) return settings;
    if (settings.anchorA || settings.anchorB) {
        throw Error(ErrorCode::invalid, R"(give "anchor", or "anchor_a" and "anchor_b", not both)");
    }
    const auto& frames = sim.cache.frames;
    settings.anchorA =
        bodyA == groundSlot ? *def.anchor : localAnchor(frames[bodyA].pose, *def.anchor, "anchor");
    settings.anchorB = localAnchor(frames[bodyB].pose, *def.anchor, "anchor");
    return settings;
}

}  // namespace

JointDraft draftOf(const Simulation& sim, const JointDef& def) {
    if (def.bodyB.empty()) throw Error(ErrorCode::invalid, R"(a joint needs "body_b")");
    const Slot bodyA = def.bodyA.empty() ? groundSlot : slotOf(sim, EntityType::body, def.bodyA);
    const Slot bodyB = slotOf(sim, EntityType::body, def.bodyB);
    if (bodyA == bodyB) throw Error(ErrorCode::invalid, "a joint needs two different bodies");
    return draftJoint(sim, kindOf(def.type), bodyA, bodyB, withAnchors(sim, def, bodyA, bodyB));
}

void apply(const Request& request, const JointDef& def) {
    Simulation& sim = request.sim;
    checkRoom(sim.state.joints.size() - sim.cache.hiddenJoints, 1, limits::joints,
              "joints in a world");
    checkNameFree(sim, EntityType::joint, def.name);
    JointDraft draft = draftOf(sim, def);
    draft.joint.id = chooseId(request, def.id);
    draft.joint.owner = chooseOwner(request, def.owner);
    checkRoomForData(sim, {}, def.data);
    claimId(request, draft.joint.id);
    addJoint(sim, draft, def.name);
    setTag(sim, draft.joint.id, def.tag);
    mergeData(sim, draft.joint.id, def.data);
}

void apply(const Request& request, const DestroyJoint& op) {
    removeJoint(request.sim, slotOf(request.sim, EntityType::joint, op.joint));
}

void apply(const Request& request, const SetJoint& op) {
    Simulation& sim = request.sim;
    const Slot joint = slotOf(sim, EntityType::joint, op.joint);
    const Id id = sim.state.joints[joint].id;
    checkAnchorA(sim.state.joints[joint].bodyA, op.settings);
    checkRoomForData(sim, id, op.data);
    const bool physical = (!op.tag && op.data.empty()) || op.settings != JointSettings{};
    if (physical) tuneJoint(sim, joint, op.settings);
    const bool retagged = op.tag && setTag(sim, id, *op.tag);
    const bool dataChanged = mergeData(sim, id, op.data);
    if (!physical && (retagged || dataChanged)) noteChange(sim, id);
}

}  // namespace pawl
