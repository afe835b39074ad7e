#include "pawl/turn.hpp"

#include "math/float_environment.hpp"
#include "math/trig.hpp"

namespace pawl {

Point turned(Point point, double angle) {
    const FloatEnvironment strict;
    return rotate(rotationOf(angle), point);
}

double directionAngle(Point direction) {
    const FloatEnvironment strict;
    return angleOf(direction);
}

}  // namespace pawl
