// The scenery that the rules' tests name, and so also the fuzzer that takes its seeds from them.
#pragma once

#include "pawl/commands.hpp"

namespace pawl::test {

/// A floor, and a crate of 1 kg at rest on it, followed by `more`.
inline std::vector<Operation> yardWith(std::vector<Operation> more) {
    more.insert(more.begin(),
                {BodyDef{.name = "floor",
                         .settings = {.type = BodyType::fixed, .position = Point{0, -1}},
                         .shapes = {{.type = ShapeType::box, .halfExtents = {50, 1}}}},
                 BodyDef{.name = "crate",
                         .settings = {.position = Point{0, 0.5}},
                         .shapes = {{.type = ShapeType::box, .halfExtents = {0.5F, 0.5F}}},
                         .tag = "cargo"}});
    return more;
}

}  // namespace pawl::test
