// The length of a substep, and how stiff the iterative solver can be at that length.
#pragma once

#include "joints/parts.hpp"
#include "solver/constants.hpp"
#include "state/state.hpp"

namespace pawl {

struct Timing {
    explicit Timing(const WorldTuning& settings)
        : substeps(settings.substeps),
          substepRate(static_cast<double>(settings.tickRate) * settings.substeps),
          substepSeconds(1 / substepRate) {}

    [[nodiscard]] double jointHertz() const { return substepRate * tuning::jointHertzShare; }
    [[nodiscard]] Softness<float> jointSoftness() const {
        return softnessOf<float>(jointHertz(), tuning::jointDampingRatio, substepSeconds);
    }
    [[nodiscard]] Softness<float> contactSoftness(bool anchored) const {
        const double share =
            anchored ? tuning::anchoredContactHertzShare : tuning::contactHertzShare;
        return softnessOf<float>(substepRate * share, tuning::contactDampingRatio, substepSeconds);
    }

    std::uint32_t substeps;
    double substepRate;
    double substepSeconds;
};

}  // namespace pawl
