// The buttons, aim and opaque input that a game holds, and the presses that have yet to be sent.
#pragma once

#include <algorithm>
#include <cmath>

#include "pawl/commands.hpp"

namespace pawl::client {

class HeldButtons {
public:
    void set(std::uint32_t button, bool down) {
        if (button >= limits::buttons) {
            throw Error(ErrorCode::outOfRange,
                        "a button's number must be below " + std::to_string(limits::buttons));
        }
        const std::uint32_t bit = 1U << button;
        const bool isPress = down && (wanted_.buttons & bit) == 0;
        if (isPress && presses_[button] < limits::waitingPresses) ++presses_[button];
        wanted_.buttons = down ? wanted_.buttons | bit : wanted_.buttons & ~bit;
    }
    /// As Options::aimFractionBits.
    void setAim(Point aim, std::uint32_t fractionBits) {
        validate(SetInput{.aim = aim});
        const double steps = 1U << fractionBits;
        // Adding zero turns -0 into 0.
        const auto rounded = [steps](double value) {
            return std::round(value * steps) / steps + 0.0;
        };
        wanted_.aim = fractionBits == 0 ? aim : Point{rounded(aim.x), rounded(aim.y)};
    }
    void setData(Bytes data) {
        validate(SetInput{.data = data});
        wanted_.data = std::move(data);
    }

    [[nodiscard]] bool hasPresses() const { return mostPresses() > 0; }
    [[nodiscard]] bool changed() const {
        return wanted_.buttons != sent_.buttons || wanted_.aim != sent_.aim ||
               wanted_.data != sent_.data;
    }

    /// An operation holds one press of each button, so more presses take more operations.
    void describe(std::vector<Operation>& operations) const {
        if (wanted_.buttons == 0 && !changed() && !hasPresses()) return;
        for (std::uint32_t round = 0; round < std::max(mostPresses(), 1U); ++round) {
            SetInput input = round == 0 ? wanted_ : SetInput{wanted_.buttons};
            for (std::uint32_t button = 0; button < limits::buttons; ++button) {
                if (presses_[button] > round) input.presses |= 1U << button;
            }
            operations.emplace_back(std::move(input));
        }
    }

    void markSent() {
        presses_ = {};
        sent_ = wanted_;
    }
    /// A room that has forgotten the player must hear the aim and the bytes again.
    void forgetSent() { sent_ = {.buttons = sent_.buttons}; }

private:
    [[nodiscard]] std::uint32_t mostPresses() const {
        return *std::max_element(presses_.begin(), presses_.end());
    }

    /// Neither of these has presses.
    SetInput wanted_;
    SetInput sent_;
    std::array<std::uint32_t, limits::buttons> presses_{};
};

}  // namespace pawl::client
