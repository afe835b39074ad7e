// Who owns what, and how much. The counts follow the tick's list of changes, so the code that makes
// and removes entities need know nothing of players.
#pragma once

#include "world/entities.hpp"

namespace pawl {

/// A part belongs to its body's owner, and a link to that of its first part.
PlayerId ownerOf(const Memory& world, Entity entity);
/// By id.
std::vector<Id> belongingsOf(const Memory& world, Slot player);
/// With each body, the list must have its parts and their links. With `staysMetered`, a body that
/// is metered remains so, and not at the cost of whoever gets it.
void setOwner(Simulation& sim, std::span<const Id> entities, PlayerId owner, bool staysMetered);

/// The host and admins have none. `player` is a slot.
inline bool hasBudget(const Memory& world, Slot player) {
    return world.state.players[player].role != Role::admin;
}
/// For a moving body that has no budget, once a player has acted on it.
void startMetering(Memory& world, Slot body);
/// Call it when the player's role has changed.
void renewAccounts(Memory& world, Slot player);

/// Brings counts and bindings up to date with the tick's changes from the `first` on.
void followChanges(Simulation& sim, std::size_t first);

/// For loaded state. Throws Error if the entity's owner is unknown.
void countEntity(Memory& world, Id id);

}  // namespace pawl
