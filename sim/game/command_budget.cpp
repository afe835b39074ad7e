#include "game/command_budget.hpp"

#include "game/ownership.hpp"
#include "game/players.hpp"
#include "world/budgets.hpp"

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

}  // namespace pawl
