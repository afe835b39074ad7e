#include "corrections.hpp"

#include <algorithm>
#include <cmath>

namespace pawl::client {
namespace {

/// In metres or radians: too little to see.
constexpr double negligibleError = 1e-4;
/// A wheel that is half a turn out would be seen to spin the wrong way.
constexpr double greatestAngleError = 1.5;

bool isBefore(const Pose& pose, Id id) {
    return pose.id < id;
}

}  // namespace

void Corrections::add(std::span<const Pose> before, std::span<const Pose> after) {
    for (const Pose& now : after) {
        const auto was = std::lower_bound(before.begin(), before.end(), now.id, isBefore);
        if (was == before.end() || was->id != now.id ||
            (was->position == now.position && was->angle == now.angle))
            continue;
        auto& [position, angle] = errors_[now.id];
        position.x += was->position.x - now.position.x;
        position.y += was->position.y - now.position.y;
        angle += was->angle - now.angle;
        if (std::abs(angle) > greatestAngleError) angle = 0;
        if (position.x * position.x + position.y * position.y > snapMeters_ * snapMeters_)
            errors_.erase(now.id);
    }
}

void Corrections::seek(double moment) {
    const double elapsed = std::max(0.0, moment - std::exchange(moment_, moment));
    if (errors_.empty()) return;
    const double kept = fadeTicks_ / (fadeTicks_ + elapsed);
    for (auto& [id, error] : errors_)
        error = {{kept * error.position.x, kept * error.position.y}, kept * error.angle};
    std::erase_if(errors_, [](const auto& each) {
        const auto& [position, angle] = each.second;
        return std::abs(position.x) + std::abs(position.y) + std::abs(angle) < negligibleError;
    });
}

void Corrections::applyTo(std::span<Pose> poses) const {
    for (const auto& [id, error] : errors_) {
        const auto pose = std::lower_bound(poses.begin(), poses.end(), id, isBefore);
        if (pose == poses.end() || pose->id != id) continue;
        pose->position = {pose->position.x + error.position.x, pose->position.y + error.position.y};
        pose->angle += error.angle;
    }
}

}  // namespace pawl::client
