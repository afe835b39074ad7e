#include "game/character_input.hpp"

#include "characters/characters.hpp"
#include "commands/operations.hpp"
#include "game/permission.hpp"
#include "game/players.hpp"

namespace pawl {
namespace {

/// What a player sent lasts while they are there, and could send it again.
float heldMoveOf(Memory& world, Slot body) {
    State& state = world.state;
    const PlayerId sender = state.characters[body].heldBy;
    if (sender == hostPlayer) return state.characters[body].heldMove;
    const Slot player = findPlayer(world, sender);
    if (player != noSlot && state.players[player].present &&
        (state.characterTunings[body].player == sender ||
         hasAccess(world, state.players[player], state.bodies[body].owner)))
        return state.characters[body].heldMove;
    Character& character = state.characters.edit(body);
    character.heldBy = hostPlayer;
    return character.heldMove = 0;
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
    if (op.move) {
        const bool isAdmin = sim.state.players[playerSlot(sim, request.player)].role == Role::admin;
        Character& character = sim.state.characters.edit(body);
        character.heldMove = *op.move + 0;
        character.heldBy = isAdmin || *op.move == 0 ? hostPlayer : request.player;
    }
    const float move = sim.state.characters[body].heldMove;
    pressForCharacter(sim, body, move, op.jump, op.drop);
}

}  // namespace pawl
