#include "game/command_budget.hpp"

#include "game/ownership.hpp"
#include "game/players.hpp"
#include "world/budgets.hpp"
#include "world/entities.hpp"

namespace pawl {
namespace {

/// Input is cheap, and a player must always be able to steer.
bool isAlwaysAllowed(const Operation& operation) {
    const OperationKind kind = traitsOf(operation).kind;
    return kind == OperationKind::input || kind == OperationKind::push;
}

/// A player in debt must be able to take away what causes it.
bool lightensLoad(const Operation& operation) {
    if (const auto* op = std::get_if<SetBody>(&operation))
        return !op->name && !op->shapes && !op->tag && op->data.empty() &&
               op->settings == BodySettings{.enabled = false};
    return std::holds_alternative<DestroyBody>(operation) ||
           std::holds_alternative<DestroyAssembly>(operation) ||
           std::holds_alternative<RemoveShape>(operation) ||
           std::holds_alternative<DestroyJoint>(operation) ||
           std::holds_alternative<DestroyPart>(operation) ||
           std::holds_alternative<DestroyLink>(operation);
}

/// The bodies that an operation has changed or set moving. Each may be noSlot.
template <class Op>
std::array<Slot, 2> targetsOf(const Simulation& sim, const Op& op) {
    const auto slotFor = [&](EntityType type, const Ref& ref) {
        const Id id = findId(sim, type, ref);
        return id ? findEntity(sim, id).slot : noSlot;
    };
    if constexpr (requires { op.body; }) {
        return {slotFor(EntityType::body, op.body), noSlot};
    } else if constexpr (requires { op.bodyB; }) {
        return {slotFor(EntityType::body, op.bodyA), slotFor(EntityType::body, op.bodyB)};
    } else if constexpr (requires { op.joint; }) {
        if (const Slot joint = slotFor(EntityType::joint, op.joint); joint != noSlot)
            return {sim.state.joints[joint].bodyA, sim.state.joints[joint].bodyB};
    }
    return {noSlot, noSlot};
}

}  // namespace

CommandCharge::CommandCharge(Simulation& sim, PlayerId sender)
    : sim_(sim), player_(findPlayer(sim, sender)), editsBefore_(sim.meter.edits) {
    if (player_ != noSlot && !hasBudget(sim, player_)) player_ = noSlot;
    if (player_ != noSlot) sim.meter.account(player_).commands += price::command;
}

CommandCharge::~CommandCharge() {
    if (player_ != noSlot) sim_.meter.account(player_).commands += sim_.meter.edits - editsBefore_;
}

void CommandCharge::admit(const Operation& operation) const {
    if (player_ == noSlot || isAlwaysAllowed(operation)) return;
    const Player& player = sim_.state.players[player_];
    const Work budget = budgetOf(sim_.state.settings());
    if (sim_.meter.account(player_).commands + sim_.meter.edits - editsBefore_ > budget) {
        throw Error(ErrorCode::limit,
                    player.label() + "'s commands have used this tick's budget of " +
                        std::to_string(budget) + " work; spread them over more ticks");
    }
    if (player.debt > debtThatStopsBuilding * budget && !lightensLoad(operation)) {
        throw Error(ErrorCode::limit, player.label() + " is " + std::to_string(player.debt) +
                                          " work over a budget of " + std::to_string(budget) +
                                          " a tick; wait, or destroy or disable some bodies");
    }
}

void CommandCharge::meterTargets(const Operation& operation) const {
    const WorldTuning& settings = sim_.state.settings();
    if (player_ == noSlot || !(settings.playersEditOthers || settings.playersEditTeam)) return;
    for (const Slot body :
         std::visit([&](const auto& op) { return targetsOf(sim_, op); }, operation)) {
        if (body != noSlot) startMetering(sim_, body);
    }
}

}  // namespace pawl
