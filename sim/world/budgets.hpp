// Holds each player to a budget of work for a tick. What they spend past it is carried as debt, so
// that a burst is allowed and a lasting excess is not. docs/budgets.md has the rules.
#pragma once

#include "world/charges.hpp"

namespace pawl {

/// In budgets: the most that a player's bodies may cost in one step, the debt past which they may
/// not build, and the debt past which their bodies are disabled.
inline constexpr Work mostBudgetsInAStep = 2;
inline constexpr Work debtThatStopsBuilding = 2;
inline constexpr Work debtThatDisables = 8;

Work budgetOf(const WorldTuning& settings);

/// Call it between a tick's commands and its step.
void beginCharging(Simulation& sim);

/// Whether the body's account has had all that one step allows. Nothing optional is done for it.
bool isExhausted(const Simulation& sim, Slot body);

/// Takes the body out of the simulation, with an event that says why.
void disableFor(Simulation& sim, Slot body, WorkKind cause);
/// Disables the dearest bodies of each account that is exhausted. Call it after charging for work,
/// and before doing that work. True if it disabled any.
bool shedExcess(Simulation& sim);
/// Ends the tick: adds to debts or pays them off, and sheds the bodies of those who owe too much.
void settleDebts(Simulation& sim);

}  // namespace pawl
