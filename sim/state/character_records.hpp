// The state of characters. Both records have the slot of their body.
#pragma once

#include "pawl/character.hpp"
#include "state/stored.hpp"

namespace pawl {

using CharacterTuning = BasicCharacterSettings<Stored>;

enum class Stance : std::uint8_t {
    airborne,
    standing,
    /// Between two slopes that are too steep to stand on. It can jump out.
    wedged,
    seated,
};
constexpr auto namesOf(Stance /*tag*/) {
    return nameList("airborne", "standing", "wedged", "seated");
}

struct Character {
    /// These six tell of the ground that it stands on, or last stood on.
    Id ground;
    std::uint32_t groundShape = 0;
    /// That of the surface, which on an edge is the face beside it.
    Vec2 normal{0, 1};
    /// That of the contact.
    Vec2 footNormal{0, 1};
    /// From its origin to the contact.
    Vec2 foot;
    Vec2 groundVelocity;

    /// Against the gravity that it feels, and the size of that.
    Vec2 up{0, 1};
    float gravity = 0;
    /// The cosine of its steepest slope.
    float leastUprightness = 1;
    /// The speed over the ground that its feet aim for in this step.
    float runSpeed = 0;
    /// From `move_character`.
    float heldMove = 0;
    /// The player who sent that, unless it was an admin.
    PlayerId heldBy = hostPlayer;
    /// That, or its player's control.
    float move = 0;
    /// What is left of its jump's speed, while `jump_cut` may still shorten that jump.
    float jumpRise = 0;
    std::uint16_t airTicks = 0;
    /// For how many more steps it may jump, and for how many it wants to.
    std::uint16_t graceTicks = 0;
    std::uint16_t jumpTicks = 0;
    Stance stance = Stance::airborne;
    bool wantsDrop = false;

    [[nodiscard]] bool isGrounded() const {
        return stance == Stance::standing || stance == Stance::wedged;
    }
    static constexpr auto fields() {
        using S = Character;
        constexpr Range unit{-2, 2};
        return fieldList(
            field(0, "ground", &S::ground), field(1, "ground_shape", &S::groundShape),
            field(2, "normal", &S::normal, unit), field(3, "foot_normal", &S::footNormal, unit),
            field(4, "foot", &S::foot, ranges::offset),
            field(5, "ground_velocity", &S::groundVelocity, ranges::speed),
            field(6, "up", &S::up, unit), field(7, "gravity", &S::gravity, ranges::length),
            field(8, "least_uprightness", &S::leastUprightness, Range{0.01, 1}),
            field(9, "run_speed", &S::runSpeed, ranges::speed),
            field(10, "held_move", &S::heldMove, Range{-1, 1}),
            field(11, "move", &S::move, Range{-1, 1}), field(12, "air_ticks", &S::airTicks),
            field(13, "grace_ticks", &S::graceTicks), field(14, "jump_ticks", &S::jumpTicks),
            field(15, "stance", &S::stance), field(16, "wants_drop", &S::wantsDrop),
            field(17, "jump_rise", &S::jumpRise, ranges::length), field(18, "held_by", &S::heldBy));
    }
};

}  // namespace pawl
