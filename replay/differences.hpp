// The steps that explaining a bundle and comparing two recordings share.
#pragma once

#include "pawl/replay/diff.hpp"

namespace pawl::replay {

/// Fills `differences` and `subject`. Either image may lack labels, or be one that no world
/// accepts.
void compareStates(Divergence& found, StateImage a, StateImage b);
/// Adds to `touching`. Call it for each tick in order, after `compareStates`.
void noteTouching(Divergence& found, const protocol::SealedTick& sealed);

}  // namespace pawl::replay
