// Bodies under build rules. Each is judged as it would be after the operation. These throw Error.
#pragma once

#include "game/building/inspector.hpp"

namespace pawl {

void vetBody(const Inspector& inspector, const BodyDef& def);
void vetBody(const Inspector& inspector, Slot body, const SetBody& op);
void vetBody(const Inspector& inspector, Slot body, const AddShape& op);
void vetBody(const Inspector& inspector, Slot body, const RemoveShape& op);

}  // namespace pawl
