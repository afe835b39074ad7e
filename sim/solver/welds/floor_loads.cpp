#include "solver/welds/floor_loads.hpp"

#include <array>

#include "solver/constants.hpp"

namespace pawl {
namespace {

Triple pushAlong(const Footing& footing, Point direction) {
    return {direction.x, direction.y, cross(footing.place, direction)};
}

/// What the footing gives when the cluster sinks by `sinking`.
Triple answerOf(const Footing& footing, const Triple& sinking) {
    if (footing.lifted) return {};
    const Triple normal = pushAlong(footing, footing.normal);
    const Triple tangent = pushAlong(footing, leftOf(footing.normal));
    Triple answer = dot(normal, sinking) * normal;
    if (footing.grips) answer += dot(tangent, sinking) * tangent;
    answer.angular += footing.halfWidth * footing.halfWidth / 3 * sinking.angular;
    return answer;
}

Triple crossOf(const Triple& a, const Triple& b) {
    return {a.y * b.angular - a.angular * b.y, a.angular * b.x - a.x * b.angular,
            a.x * b.y - a.y * b.x};
}

Triple sinkingUnder(std::span<const Footing> footings, const Triple& total) {
    // A little stiffness everywhere, since a floor without friction has none along itself.
    constexpr double least = 1e-6;
    std::array<Triple, 3> stiffness{{{least, 0, 0}, {0, least, 0}, {0, 0, least}}};
    for (const Footing& footing : footings) {
        stiffness[0] += answerOf(footing, {1, 0, 0});
        stiffness[1] += answerOf(footing, {0, 1, 0});
        stiffness[2] += answerOf(footing, {0, 0, 1});
    }
    const auto& [x, y, angular] = stiffness;
    return inverseOrZero(dot(x, crossOf(y, angular))) * Triple{dot(total, crossOf(y, angular)),
                                                               dot(total, crossOf(angular, x)),
                                                               dot(total, crossOf(x, y))};
}

}  // namespace

void spreadEvenly(std::span<Footing> footings) {
    Triple total;
    for (const Footing& footing : footings) total += footing.impulse;
    for (int round = 0; round < tuning::maxFootingRounds; ++round) {
        const Triple sinking = sinkingUnder(footings, total);
        bool pulls = false;
        Triple missing = total;
        for (Footing& footing : footings) {
            missing -= answerOf(footing, sinking);
            if (footing.lifted || dot(pushAlong(footing, footing.normal), sinking) >= 0) continue;
            footing.lifted = pulls = true;
        }
        if (pulls) continue;
        if (!(dot(missing, missing) <= 1e-6 * dot(total, total))) return;
        for (Footing& footing : footings) footing.impulse = answerOf(footing, sinking);
        return;
    }
}

}  // namespace pawl
