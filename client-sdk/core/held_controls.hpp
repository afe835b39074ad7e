// The controls that a game holds. Their changes go out about once a tick, so each change of sign
// that a poll has seen is kept until then, or a tap of one frame would be lost.
#pragma once

#include <utility>

#include "pawl/commands.hpp"

namespace pawl::client {

class HeldControls {
public:
    void set(std::uint32_t channel, float value) {
        validate(SetControl{channel, value});
        wanted_.at(channel) = value;
    }

    /// Once a poll. A value that was set and undone between two polls never counted.
    void sample() {
        for (std::uint32_t channel = 0; channel < limits::controlChannels; ++channel) {
            const float before = std::exchange(sampled_[channel], wanted_[channel]);
            const bool unsent = changesSign(committed_[channel], before);
            if (!unsent || !changesSign(before, wanted_[channel])) continue;
            if (passed_.size() == maxPassed) continue;
            passed_.push_back({channel, before, true});
            committed_[channel] = before;
        }
    }

    [[nodiscard]] bool changed() const { return !passed_.empty() || sampled_ != committed_; }

    /// The values that have come and gone, and then all that is held or has been let go.
    void describe(std::vector<Operation>& operations) const {
        operations.insert(operations.end(), passed_.begin(), passed_.end());
        for (std::uint32_t channel = 0; channel < limits::controlChannels; ++channel) {
            if (sampled_[channel] == 0 && committed_[channel] == 0) continue;
            operations.emplace_back(SetControl{channel, sampled_[channel], true});
        }
    }

    void markSent() {
        passed_.clear();
        committed_ = sampled_;
    }

private:
    /// With a present value for each control, they fit the room's queue.
    static constexpr std::size_t maxPassed = limits::waitingControls - limits::controlChannels;

    using Values = std::array<float, limits::controlChannels>;
    Values wanted_{};
    Values sampled_{};
    /// The last value of each that was sent, or is in `passed_`.
    Values committed_{};
    std::vector<SetControl> passed_;
};

}  // namespace pawl::client
