// A character is a dynamic body that runs and jumps. See docs/characters.md.
#pragma once

#include <optional>

#include "pawl/fields.hpp"

namespace pawl {

/// `Slot` is optional in commands; the world stores the same fields as plain values.
template <template <class> class Slot>
struct BasicCharacterSettings {
    /// [5] Along the ground, at a `move` of 1.
    Slot<float> speed{};
    /// [50] On the ground. Times its mass, it is also the force with which it pushes.
    Slot<float> acceleration{};
    /// [0.4] The share of `acceleration` with which it steers in the air.
    Slot<float> airControl{};
    /// [0] The share with which it slows in the air, while it is not steered.
    Slot<float> airBraking{};
    /// [5]
    Slot<float> jumpSpeed{};
    /// [0.87] In radians. Anything steeper is a wall.
    Slot<float> maxSlope{};
    /// [0.3]
    Slot<float> stepHeight{};
    /// [0.1] It can still jump for this many seconds after it has lost the ground...
    Slot<float> coyoteTime{};
    /// [0.1] ...and a press in the air counts if it lands within this many.
    Slot<float> jumpBuffer{};
    /// [0] On ground with less friction than this, `acceleration` shrinks in proportion.
    Slot<float> slipperyFriction{};
    /// [0: nobody] The player whose input drives it. They need not own it, nor have joined yet.
    Slot<PlayerId> player{};
    /// [0] That player's control.
    Slot<std::uint32_t> moveChannel{};
    /// [0 and 1] That player's buttons.
    Slot<std::uint32_t> jumpButton{};
    Slot<std::uint32_t> dropButton{};
    /// [true] False makes it a plain body again, and forgets the rest.
    Slot<bool> enabled{};
    /// [0] The share of a jump's remaining speed that is lost as its player lets the button go.
    Slot<float> jumpCut{};
    /// [0: it cannot swim] At least half under a fluid, a jump is a stroke up at this speed, and a
    /// drop is one down.
    Slot<float> swimSpeed{};

    bool operator==(const BasicCharacterSettings&) const = default;
    static constexpr auto fields() {
        using S = BasicCharacterSettings;
        constexpr Range button{0, limits::buttons - 1};
        return fieldList(
            field(0, "speed", &S::speed, Range{0, 1000}),
            field(1, "acceleration", &S::acceleration, Range{0, 1e4}),
            field(2, "air_control", &S::airControl, ranges::fraction),
            field(3, "air_braking", &S::airBraking, ranges::fraction),
            field(4, "jump_speed", &S::jumpSpeed, Range{0, 1000}),
            field(5, "max_slope", &S::maxSlope, Range{0, 1.5}),
            field(6, "step_height", &S::stepHeight, Range{0, 100}),
            field(7, "coyote_time", &S::coyoteTime, Range{0, 1}),
            field(8, "jump_buffer", &S::jumpBuffer, Range{0, 1}),
            field(9, "slippery_friction", &S::slipperyFriction, ranges::coefficient),
            field(10, "player", &S::player),
            field(11, "move_channel", &S::moveChannel, Range{0, limits::controlChannels - 1}),
            field(12, "jump_button", &S::jumpButton, button),
            field(13, "drop_button", &S::dropButton, button), field(14, "enabled", &S::enabled),
            field(15, "jump_cut", &S::jumpCut, ranges::fraction),
            field(16, "swim_speed", &S::swimSpeed, Range{0, 1000}));
    }
};
using CharacterSettings = BasicCharacterSettings<std::optional>;

/// A character, as the last step left it.
struct CharacterState {
    bool grounded = false;
    /// A weld or a prismatic joint holds it in a vehicle, so it neither runs nor jumps.
    bool seated = false;
    /// These five tell of the ground that it stands on, or last stood on. That may be gone.
    Id ground{};
    std::uint32_t groundShape = 0;
    Vec2 normal{};
    /// From its origin to where it touches.
    Vec2 foot{};
    Vec2 groundVelocity{};
    /// What it was last asked to do, from -1 to 1.
    float move = 0;
    /// Since it was last grounded. It stops at 65,535.
    std::uint32_t airTicks = 0;

    bool operator==(const CharacterState&) const = default;
};

}  // namespace pawl
