#include "pose_history.hpp"

#include <algorithm>

namespace pawl::client {
namespace {

void sortById(std::vector<Pose>& poses) {
    const auto byId = [](const Pose& a, const Pose& b) { return a.id < b.id; };
    if (!std::is_sorted(poses.begin(), poses.end(), byId))
        std::sort(poses.begin(), poses.end(), byId);
}

}  // namespace

std::vector<Pose> posesOf(const World& world) {
    std::vector<Pose> poses;
    for (const BodyState& body : world.bodies()) {
        poses.push_back({body.id, body.position, body.angle, body.awake});
    }
    sortById(poses);
    return poses;
}

void PoseHistory::add(Tick tick, std::vector<Pose> poses) {
    sortById(poses);
    while (!frames_.empty() && frames_.back().tick >= tick) frames_.pop_back();
    frames_.push_back({tick, std::move(poses)});
    if (frames_.size() > maxFrames) frames_.pop_front();
}

void PoseHistory::seek(double moment) {
    moment_ = moment;
    while (frames_.size() > 1 && static_cast<double>(frames_[1].tick) <= moment) {
        frames_.pop_front();
    }
}

std::vector<Pose> PoseHistory::sample() const {
    if (frames_.empty()) return {};
    const Frame& from = frames_.front();
    const double since = moment_ - static_cast<double>(from.tick);
    if (frames_.size() == 1 || since <= 0) return from.poses;

    // Angles never wrap, so they blend like any other number, however fast a body spins.
    const Frame& to = frames_[1];
    const double share = since / static_cast<double>(to.tick - from.tick);
    std::vector<Pose> poses = from.poses;
    auto next = to.poses.begin();
    for (Pose& pose : poses) {
        while (next != to.poses.end() && next->id < pose.id) ++next;
        if (next == to.poses.end() || next->id != pose.id) continue;
        pose.position.x += share * (next->position.x - pose.position.x);
        pose.position.y += share * (next->position.y - pose.position.y);
        pose.angle += share * (next->angle - pose.angle);
    }
    return poses;
}

}  // namespace pawl::client
