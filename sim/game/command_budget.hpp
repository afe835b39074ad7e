// Charges a player for a command, and refuses those that build once the player has spent too much.
#pragma once

#include "simulation.hpp"

namespace pawl {

/// Charges the sender for all that is done to the world while it lives, even if that is undone.
class CommandCharge {
public:
    CommandCharge(Simulation& sim, PlayerId sender);
    CommandCharge(const CommandCharge&) = delete;
    CommandCharge(CommandCharge&&) = delete;
    CommandCharge& operator=(const CommandCharge&) = delete;
    CommandCharge& operator=(CommandCharge&&) = delete;
    ~CommandCharge();

    /// Throws a limit error unless the sender can afford to begin the operation.
    void admit(const Operation& operation) const;
    /// Call it once the operation is applied. Where players may edit what the host owns, that must
    /// not be a way around the budgets.
    void meterTargets(const Operation& operation) const;

private:
    Simulation& sim_;
    /// noSlot if the sender has no budget.
    Slot player_;
    Work editsBefore_;
};

}  // namespace pawl
