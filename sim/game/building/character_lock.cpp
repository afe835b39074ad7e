#include "game/building/character_lock.hpp"

#include "game/assembly.hpp"
#include "game/building/inspector.hpp"
#include "world/entities.hpp"

namespace pawl {
namespace {

class CharacterLock {
public:
    explicit CharacterLock(const Simulation& sim) : sim_(sim) {}

    void operator()(const MoveCharacter& /*op*/) const {}
    void operator()(const DropThrough& /*op*/) const {}
    void operator()(const DestroyJoint& /*op*/) const {}
    void operator()(const DestroyAssembly& op) const { checkAssembly(op.body, op.op); }
    void operator()(const TransferAssembly& op) const { checkAssembly(op.body, op.op); }

    /// It goes by the names of members, so that it holds for a new operation too.
    template <class Op>
    void operator()(const Op& op) const {
        if constexpr (requires { op.body; }) checkBody(op.body, Op::op);
        if constexpr (requires { op.bodyA; }) {
            checkBody(op.bodyA, Op::op);
            checkBody(op.bodyB, Op::op);
        }
        if constexpr (requires { op.joint; }) checkEnds(op.joint, Op::op);
    }

private:
    void checkBody(const Ref& body, std::string_view op) const {
        const Id id = findId(sim_, EntityType::body, body);
        if (!id || !sim_.state.characters.contains(findEntity(sim_, id).slot)) return;
        Inspector(sim_, 0, describe(sim_, id))
            .needs(BuildPower::characters, Inspector::quoted(op) + " acts on a character");
    }
    void checkEnds(const Ref& ref, std::string_view op) const {
        if (ref.empty()) return;
        const Joint& joint = sim_.state.joints[slotOf(sim_, EntityType::joint, ref)];
        checkBody(sim_.state.bodies[joint.bodyA].id, op);
        checkBody(sim_.state.bodies[joint.bodyB].id, op);
    }
    void checkAssembly(const Ref& body, std::string_view op) const {
        const Assembly assembly = assemblyAround(sim_, body);
        for (const Id each : assembly.bodies) checkBody(each, op);
    }

    const Simulation& sim_;
};

}  // namespace

void checkCharactersAreLeftAlone(const Simulation& sim, const Operation& operation) {
    const ChoiceSet powers = sim.state.buildRules[onlySlot].powers;
    if (sim.state.characters.size() == 0 || hasChoice(powers, BuildPower::characters)) return;
    std::visit(CharacterLock(sim), operation);
}

}  // namespace pawl
