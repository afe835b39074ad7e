// To a game, the tiles of one kind are one shape, however they are cut into pieces.
#pragma once

#include "simulation.hpp"

namespace pawl {

/// These count a contact that comes or goes. False if it is with a kind of tile that its other
/// shape touches elsewhere too, and so makes no event.
bool beginTouch(Memory& world, const Contact& contact);
bool endTouch(Memory& world, const Contact& contact);

/// Where the contact is, if this collider of it is a tile.
Optional<Cell> cellTouched(const Memory& world, const Contact& contact, Slot collider);
/// An event of the contact's beginning or end, whose point is the centre of its tile, if any.
Event touchEvent(const Memory& world, EventType type, const Contact& contact);

}  // namespace pawl
