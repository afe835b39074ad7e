// Hides the jump that a rollback makes in a body's pose, by drawing the body where it was thought
// to be and letting that error fade.
#pragma once

#include "pawl/client/types.hpp"

namespace pawl::client {

class Corrections {
public:
    explicit Corrections(const PredictionOptions& options)
        : fadeTicks_(options.smoothingTicks), snapMeters_(options.snapMeters) {}

    [[nodiscard]] bool isOn() const { return fadeTicks_ > 0; }
    /// Both are of one tick, and by id: as it was predicted, and as it is now.
    void add(std::span<const Pose> before, std::span<const Pose> after);
    /// Lets the errors fade up to a moment, in ticks.
    void seek(double moment);
    void clear() { errors_.clear(); }
    void applyTo(std::span<Pose> poses) const;

private:
    struct Offset {
        Point position{};
        double angle = 0;
    };

    double fadeTicks_;
    double snapMeters_;
    double moment_ = 0;
    std::map<Id, Offset> errors_;
};

}  // namespace pawl::client
