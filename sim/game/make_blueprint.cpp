// Reading an assembly back as a blueprint.
#include <map>

#include "commands/operations.hpp"
#include "game/assembly.hpp"
#include "game/controls.hpp"
#include "game/placement.hpp"
#include "math/float_environment.hpp"

namespace pawl {
namespace {

class BlueprintMaker {
public:
    BlueprintMaker(const World& world, const BodyState& root)
        : world_(world), toOrigin_(root.position, -root.angle, {}) {}

    void addBody(BodyDef def) {
        def.id = renumber(def.id);
        def.owner.reset();
        def.settings.awake.reset();
        if (def.settings.character) def.settings.character->player.reset();
        // A copy starts at rest, unless its motion is a setting.
        if (def.settings.type != BodyType::kinematic) {
            def.settings.velocity.reset();
            def.settings.spin.reset();
        }
        toOrigin_.move(def);
        blueprint.bodies.push_back(std::move(def));
    }

    void addJoint(JointDef def, const Binding* binding) {
        // An end on a static body outside goes to the fixed world, or, since that cannot be B, to
        // a bare stand-in.
        if (def.bodyA.id && !has(def.bodyA)) {
            const BodyState outside = world_.body(def.bodyA);
            Placement({}, outside.angle, outside.position).ground(def);
        }
        if (!has(def.bodyB)) addStandIn(world_.body(def.bodyB));
        def.id = renumber(def.id);
        def.owner.reset();
        def.settings.attachment.reset();
        redirect(def.bodyA);
        redirect(def.bodyB);
        toOrigin_.move(def);
        if (binding != nullptr) {
            def.settings.motorSpeed = 0;
            blueprint.controls.push_back({def.id, binding->channel, binding->scale});
        }
        blueprint.joints.push_back(std::move(def));
    }

    void addPart(PartDef def) {
        def.id = renumber(def.id);
        redirect(def.body);
        blueprint.parts.push_back(std::move(def));
    }

    /// One that reaches outside the assembly is left out.
    void addLink(LinkDef def) {
        for (Ref* end : {&def.partA, &def.partB, &def.joint}) {
            if (end->id && !has(*end)) return;
            redirect(*end);
        }
        def.id = renumber(def.id);
        blueprint.links.push_back(std::move(def));
    }

    Blueprint blueprint;

private:
    [[nodiscard]] bool has(const Ref& ref) const { return numbers_.contains(ref.id); }
    Id renumber(Id id) {
        const Id number{hostPlayer, static_cast<std::uint32_t>(numbers_.size() + 1)};
        return numbers_[id] = number;
    }
    void redirect(Ref& ref) const {
        if (ref.id) ref = numbers_.at(ref.id);
    }
    void addStandIn(const BodyState& body) {
        addBody({.id = body.id,
                 .settings = {.type = body.type, .position = body.position, .angle = body.angle}});
    }

    const World& world_;
    Placement toOrigin_;
    std::map<Id, Id> numbers_;
};

}  // namespace

Blueprint World::blueprint(const Ref& body) const {
    const FloatEnvironment strict;
    const Assembly assembly = assemblyAround(*sim_, body);
    BlueprintMaker maker(*this, this->body(body));
    for (const Id id : assembly.bodies) maker.addBody(bodyDef(id));
    for (const Id id : assembly.joints) maker.addJoint(jointDef(id), bindingOf(*sim_, id));
    for (const Id id : assembly.parts) maker.addPart(partDef(id));
    for (const Id id : assembly.links) maker.addLink(linkDef(id));

    const Blueprint& made = maker.blueprint;
    checkRoom(
        0, std::max({made.bodies.size(), made.joints.size(), made.parts.size(), made.links.size()}),
        limits::blueprintItems.value, "items of one kind in a blueprint");
    return std::move(maker.blueprint);
}

}  // namespace pawl
