#include "game/character_input.hpp"

#include "characters/characters.hpp"
#include "commands/operations.hpp"
#include "game/players.hpp"

namespace pawl {
namespace {

/// A character stops once its owner has gone, as their controls do.
float heldMoveOf(Memory& world, Slot body) {
    State& state = world.state;
    if (state.characters[body].heldMove != 0 &&
        !state.players[playerSlot(world, state.bodies[body].owner)].present)
        state.characters.edit(body).heldMove = 0;
    return state.characters[body].heldMove;
}

}  // namespace

void driveCharacters(Simulation& sim) {
    const State& state = sim.state;
    state.characters.slots().forEach([&](Slot body) {
        const CharacterTuning& tuning = state.characterTunings[body];
        const Slot player = tuning.player == hostPlayer ? noSlot : findPlayer(sim, tuning.player);
        const float control =
            player == noSlot ? 0 : state.players[player].controls[tuning.moveChannel];
        const std::uint32_t pressed =
            player != noSlot && state.inputs.contains(player) ? state.inputs[player].pressed : 0;
        if (player != noSlot && state.inputs.contains(player) &&
            ((state.inputs[player].buttons >> tuning.jumpButton) & 1) == 0)
            cutJump(sim, body);
        const float held = heldMoveOf(sim, body);
        pressForCharacter(sim, body, control != 0 ? control : held,
                          ((pressed >> tuning.jumpButton) & 1) != 0,
                          ((pressed >> tuning.dropButton) & 1) != 0);
    });
}

void handOverCharacter(Memory& world, Slot body, PlayerId from, PlayerId to) {
    State& state = world.state;
    if (from == to || !state.characters.contains(body)) return;
    state.characters.edit(body).heldMove = 0;
    if (from != hostPlayer && state.characterTunings[body].player == from)
        state.characterTunings.edit(body).player = to;
}

void apply(const Request& request, const MoveCharacter& op) {
    Simulation& sim = request.sim;
    const Slot body = characterSlot(sim, op.body);
    const float move = op.move.value_or(sim.state.characters[body].heldMove);
    if (move != sim.state.characters[body].heldMove)
        sim.state.characters.edit(body).heldMove = move + 0;
    pressForCharacter(sim, body, move, op.jump, op.drop);
}

}  // namespace pawl
