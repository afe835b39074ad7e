// Joints under build rules. These throw Error.
#pragma once

#include "game/building/inspector.hpp"

namespace pawl {

/// Its defaults are judged too.
void vetJoint(const Inspector& inspector, const JointDef& def);
/// Only what the operation gives is judged, so a joint that the host made keeps the rest.
void vetJoint(const Inspector& inspector, Slot joint, const SetJoint& op);

}  // namespace pawl
