// Decides when a game's controls and buttons are sent. They go together, as one command of the
// outbox, whose sequence number is what makes each press run once.
#pragma once

#include "held_buttons.hpp"
#include "held_controls.hpp"
#include "outbox.hpp"

namespace pawl::client {

class HeldInput {
public:
    HeldControls controls;
    HeldButtons buttons;

    /// The room let go of everything when the last connection ended.
    void welcome() {
        buttons.forgetSent();
        lastSent_.reset();
    }

    /// Sends a press at once, and other changes about once a tick at most. The room lets go for a
    /// silent player, so what is held is sent again every `refreshMicros`.
    void update(Outbox& outbox, Micros tickMicros, Micros refreshMicros, Micros now) {
        const Micros wait =
            controls.changed() || buttons.changed() ? tickMicros * 3 / 4 : refreshMicros;
        if (!buttons.hasPresses() && lastSent_ && now - *lastSent_ < wait) return;
        std::vector<Operation> operations;
        controls.describe(operations);
        buttons.describe(operations);
        if (operations.empty() || !outbox.submitQuietly(std::move(operations))) return;
        controls.markSent();
        buttons.markSent();
        lastSent_ = now;
    }

private:
    Optional<Micros> lastSent_;
};

}  // namespace pawl::client
