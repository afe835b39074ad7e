#include "game/building/vetting.hpp"

#include "game/building/character_lock.hpp"
#include "game/building/vet_bodies.hpp"
#include "game/building/vet_joints.hpp"
#include "game/building/vet_tiles.hpp"
#include "game/players.hpp"
#include "links/links.hpp"
#include "world/entities.hpp"
#include "world/prices.hpp"

namespace pawl {
namespace {

/// The build rules for each operation.
class Vetter {
public:
    Vetter(Simulation& sim, const Player& sender) : sim_(sim), sender_(sender) {}

    void operator()(const BodyDef& def) const { vetBody(ofNew(EntityType::body, def.name), def); }
    void operator()(const SetBody& op) const { vetChange(op); }
    void operator()(const AddShape& op) const { vetChange(op); }
    void operator()(const RemoveShape& op) const { vetChange(op); }
    void operator()(const SetTiles& op) const { vetTiles(of(EntityType::body, op.body), op); }

    void operator()(const ApplyImpulse& op) const {
        push(op.body, {.impulse = length(convert<double>(op.impulse)),
                       .angularImpulse = momentOf(op.body, op.impulse, op.point)});
    }
    void operator()(const ApplyAngularImpulse& op) const {
        push(op.body, {.angularImpulse = std::abs(op.impulse)});
    }
    void operator()(const ApplyForce& op) const {
        push(op.body, {.force = length(convert<double>(op.force)),
                       .torque = momentOf(op.body, op.force, op.point)});
    }
    void operator()(const ApplyTorque& op) const { push(op.body, {.torque = std::abs(op.torque)}); }

    void operator()(const JointDef& def) const {
        vetJoint(ofNew(EntityType::joint, def.name), def);
    }
    void operator()(const SetJoint& op) const {
        vetJoint(of(EntityType::joint, op.joint), slotOf(sim_, EntityType::joint, op.joint), op);
    }
    void operator()(const BindControl& op) const {
        of(EntityType::joint, op.joint).atMost(&BuildBounds::maxMotorSpeed, R"("scale")", op.scale);
    }

    void operator()(const PartDef& def) const {
        const Inspector inspector = ofNew(EntityType::part, def.name);
        inspector.nothingAfter("pressed", def);
        inspector.typeIn(inspector.rules().partTypes, "part_types", def.type);
        inspector.inRegion(R"("body")", placeOf(slotOf(sim_, EntityType::body, def.body)));
        if (def.type != PartType::pulley) return;
        inspector.atLeast(&BuildBounds::minShapeSize, R"(twice "radius")", 2.0 * def.radius);
        inspector.atMost(&BuildBounds::maxShapeSize, R"(twice "radius")", 2.0 * def.radius);
    }
    void operator()(const LinkDef& def) const {
        const Inspector inspector = ofNew(EntityType::link, def.name);
        inspector.nothingAfter("max_drift", def);
        inspector.typeIn(inspector.rules().linkTypes, "link_types", def.type);
        const Slot partA = slotOf(sim_, EntityType::part, def.partA);
        inspector.inRegion(R"("part_a")", placeOf(sim_.state.parts[partA].body));
        if (def.partB.empty()) return;
        const Slot partB = slotOf(sim_, EntityType::part, def.partB);
        inspector.inRegion(R"("part_b")", placeOf(sim_.state.parts[partB].body));
        inspector.atMost(&BuildBounds::maxJointReach, R"(the distance to "part_b")",
                         distanceBetweenParts(sim_, partA, partB));
        inspector.atMost(&BuildBounds::maxJointReach, R"("max_drift")", def.maxDrift);
    }

    void operator()(const Explode& op) const { editsWorld(op.op); }
    void operator()(const SetWorld& op) const { editsWorld(op.op); }
    void operator()(const SetValue& op) const { editsWorld(op.op); }

    /// Each item is vetted in its turn, as an operation of its own.
    void operator()(const PlaceBlueprint& /*op*/) const {}

    // These build nothing.
    void operator()(const DestroyBody& /*op*/) const {}
    void operator()(const DestroyJoint& /*op*/) const {}
    void operator()(const DestroyPart& /*op*/) const {}
    void operator()(const DestroyLink& /*op*/) const {}
    void operator()(const DestroyAssembly& /*op*/) const {}
    void operator()(const TransferAssembly& /*op*/) const {}
    void operator()(const MoveCharacter& /*op*/) const {}
    void operator()(const DropThrough& /*op*/) const {}
    void operator()(const PressSwitch& /*op*/) const {}
    void operator()(const SetControl& /*op*/) const {}
    void operator()(const SetInput& /*op*/) const {}
    void operator()(const PostGameMessage& /*op*/) const {}

    /// An operation is refused until it has its place above.
    template <class Op>
    void operator()(const Op& /*op*/) const {
        ofItem("the world").refuseUnvetted(Op::op);
    }

private:
    [[nodiscard]] Inspector ofItem(std::string item) const {
        sim_.meter.edits += price::vetting;
        return {sim_, sender_.team, std::move(item)};
    }
    [[nodiscard]] Inspector of(EntityType type, const Ref& ref) const {
        return ofItem(describe(sim_, findId(sim_, type, ref)));
    }
    [[nodiscard]] Inspector ofNew(EntityType type, std::string_view name) const {
        const std::string noun(nameOf(type));
        return ofItem(name.empty() ? "the new " + noun : noun + ' ' + Inspector::quoted(name));
    }
    [[nodiscard]] Point placeOf(Slot body) const { return sim_.state.motions[body].position; }

    template <class Op>
    void vetChange(const Op& op) const {
        vetBody(of(EntityType::body, op.body), slotOf(sim_, EntityType::body, op.body), op);
    }
    void editsWorld(std::string_view op) const {
        ofItem("the world").needs(BuildPower::editWorld, R"("op" is )" + Inspector::quoted(op));
    }

    [[nodiscard]] double momentOf(const Ref& body, Vec2 size, const Optional<Point>& point) const {
        if (!point) return 0;
        const Point center = sim_.cache.frames[slotOf(sim_, EntityType::body, body)].center();
        return std::abs(cross(offsetBetween(center, *point), convert<double>(size)));
    }
    /// A limit on each push alone would be passed by sending many.
    void push(const Ref& body, const PushTally& more) const {
        using B = BuildBounds;
        const Inspector inspector = of(EntityType::body, body);
        inspector.needs(BuildPower::push, "it is pushed");
        PushTally& tally = sim_.pushTallies[sender_.id];
        const auto add = [&](Inspector::Bound bound, const char* what, double& sum, double size) {
            if (size > 0) inspector.atMost(bound, what, sum += size);
        };
        add(&B::maxImpulse, R"("impulse", summed over the tick,)", tally.impulse, more.impulse);
        add(&B::maxAngularImpulse, R"(the angular "impulse", summed over the tick,)",
            tally.angularImpulse, more.angularImpulse);
        add(&B::maxForce, R"("force", summed over the tick,)", tally.force, more.force);
        add(&B::maxTorque, R"("torque", summed over the tick,)", tally.torque, more.torque);
    }

    Simulation& sim_;
    const Player& sender_;
};

}  // namespace

void vetAgainstBuildRules(Simulation& sim, PlayerId sender, const Operation& operation) {
    if (sim.state.buildRules.size() == 0) return;
    const Player& player = sim.state.players[playerSlot(sim, sender)];
    if (player.role != Role::player) return;
    checkCharactersAreLeftAlone(sim, operation);
    std::visit(Vetter(sim, player), operation);
}

}  // namespace pawl
