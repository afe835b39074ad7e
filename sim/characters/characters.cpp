#include "characters/characters.hpp"

#include "math/trig.hpp"
#include "world/contacts.hpp"
#include "world/entities.hpp"
#include "world/sleep.hpp"

namespace pawl {
namespace {

constexpr CharacterSettings defaultCharacter{.speed = 5.0F,
                                             .acceleration = 50.0F,
                                             .airControl = 0.4F,
                                             .airBraking = 0.0F,
                                             .jumpSpeed = 5.0F,
                                             .maxSlope = 0.87F,
                                             .stepHeight = 0.3F,
                                             .coyoteTime = 0.1F,
                                             .jumpBuffer = 0.1F,
                                             .slipperyFriction = 0.0F,
                                             .player = hostPlayer,
                                             .moveChannel = 0,
                                             .jumpButton = 0,
                                             .dropButton = 1,
                                             .enabled = true,
                                             .jumpCut = 0.0F,
                                             .swimSpeed = 0.0F};

/// A slope of exactly `max_slope` stays walkable, however its normal is rounded.
constexpr float slopeRounding = 1e-4F;

void makePlain(Simulation& sim, Slot body) {
    if (!sim.state.characters.contains(body)) return;
    sim.state.characters.remove(body);
    sim.state.characterTunings.remove(body);
    sim.cache.contactsOf.forEach(
        body, [&](Slot contact) { mixMaterials(sim.state, sim.state.contacts.edit(contact)); });
}

}  // namespace

void setCharacter(Simulation& sim, Slot body, const CharacterSettings& given) {
    State& state = sim.state;
    if (given.enabled == false) {
        makePlain(sim, body);
        return;
    }
    if (!state.characters.contains(body)) {
        state.characters.put(body, {});
        state.characterTunings.put(body, {});
        overlay(state.characterTunings.edit(body), defaultCharacter);
    }
    CharacterTuning& tuning = state.characterTunings.edit(body);
    overlay(tuning, given);
    state.characters.edit(body).leastUprightness =
        bodyRotation(tuning.maxSlope).cos - slopeRounding;
}

const CharacterSettings& characterDefaults() {
    return defaultCharacter;
}

void loseGround(Memory& world, Slot body) {
    if (!world.state.characters.contains(body)) return;
    Character& character = world.state.characters.edit(body);
    if (character.isGrounded()) character.stance = Stance::airborne;
    character.graceTicks = 0;
    character.groundVelocity = {};
}

Slot characterSlot(const Memory& world, const Ref& body) {
    const Slot slot = slotOf(world, EntityType::body, body);
    if (world.state.characters.contains(slot)) return slot;
    throw Error(ErrorCode::misuse, describe(world, world.state.bodies[slot].id) +
                                       R"( is not a character; give it a "character")");
}

void pressForCharacter(Simulation& sim, Slot body, float move, bool jump, bool drop) {
    const bool acts = move != 0 || jump || drop;
    if (!sim.isDynamic(body) || (!acts && sim.state.characters[body].move == 0)) return;
    wake(sim, body);
    Character& character = sim.state.characters.edit(body);
    character.move = move + 0;
    character.wantsDrop = character.wantsDrop || drop;
    if (!jump) return;
    const float buffered = sim.state.characterTunings[body].jumpBuffer *
                           static_cast<float>(sim.state.settings().tickRate);
    character.jumpTicks = static_cast<std::uint16_t>(1 + roundToWhole(buffered));
}

Optional<CharacterState> World::character(const Ref& body) const {
    const Slot slot = slotOf(*sim_, EntityType::body, body);
    if (!sim_->state.characters.contains(slot)) return std::nullopt;
    const Character& character = sim_->state.characters[slot];
    return CharacterState{.grounded = character.isGrounded(),
                          .seated = character.stance == Stance::seated,
                          .ground = character.ground,
                          .groundShape = character.groundShape,
                          .normal = character.normal,
                          .foot = character.foot,
                          .groundVelocity = character.groundVelocity,
                          .move = character.move,
                          .airTicks = character.airTicks};
}

}  // namespace pawl
