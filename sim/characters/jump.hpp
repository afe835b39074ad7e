#pragma once

#include "simulation.hpp"

namespace pawl {

/// Parts the character from its ground at its jump speed. Ground that nothing holds up takes its
/// share of that speed, so that jumping off what one has brought along is no way to fly.
void jump(Simulation& sim, Slot body);

/// A `jump` or `land` event, from the character's present ground.
void reportFootfall(Simulation& sim, Slot body, EventType type, float speed);

}  // namespace pawl
