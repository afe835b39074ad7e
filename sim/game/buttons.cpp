#include "game/buttons.hpp"

#include "commands/operations.hpp"
#include "game/players.hpp"

namespace pawl {
namespace {

bool holdsButton(const State& state, Slot player) {
    return state.inputs.contains(player) && state.inputs[player].buttons != 0;
}

void addPresses(Input& input, std::uint32_t presses) {
    const std::uint32_t repeated = presses & input.pressed;
    input.pressed = static_cast<std::uint16_t>(input.pressed | presses);
    for (std::uint32_t button = 0; button < limits::buttons; ++button) {
        std::uint8_t& waiting = input.waiting[button];
        if (((repeated >> button) & 1) != 0 && waiting < limits::waitingPresses) ++waiting;
    }
}

}  // namespace

void showNextPresses(Memory& world) {
    Table<Input>& inputs = world.state.inputs;
    inputs.slots().forEach([&](Slot player) {
        // A press waits only behind one that shows.
        if (inputs[player].pressed == 0) return;
        Input& input = inputs.edit(player);
        input.pressed = 0;
        for (std::uint32_t button = 0; button < limits::buttons; ++button) {
            if (input.waiting[button] == 0) continue;
            --input.waiting[button];
            input.pressed = static_cast<std::uint16_t>(input.pressed | 1U << button);
        }
    });
}

void keepButtonsHeld(Memory& world, Slot player) {
    // The host has no connection to lose.
    if (player != hostSlot && holdsButton(world.state, player))
        world.state.inputs.edit(player).heardAt = world.state.tick();
}

void releaseButtons(Memory& world, Slot player) {
    if (!holdsButton(world.state, player)) return;
    Input& input = world.state.inputs.edit(player);
    input.buttons = 0;
    input.heardAt = 0;
}

void releaseSilentButtons(Memory& world) {
    const State& state = world.state;
    state.inputs.slots().forEach([&](Slot player) {
        const Tick silence = state.tick() - state.inputs[player].heardAt;
        if (player != hostSlot && silence >= state.settings().controlTimeoutTicks)
            releaseButtons(world, player);
    });
}

void readInput(const Memory& world, Slot player, PlayerState& into) {
    if (!world.state.inputs.contains(player)) return;
    const Input& input = world.state.inputs[player];
    into.buttons = input.buttons;
    into.pressed = input.pressed;
    into.aim = input.aim;
    into.inputData.assign(input.data.bytes.begin(), input.data.bytes.begin() + input.dataSize);
}

void checkLoadedInput(const Memory& world, Slot player) {
    const State& state = world.state;
    if (!state.players.contains(player)) throw Error(ErrorCode::corrupt, "its player is missing");
    const Input& input = state.inputs[player];
    const Player& owner = state.players[player];
    if (input.buttons != 0 && (!owner.present || owner.role == Role::spectator)) {
        throw Error(ErrorCode::corrupt, "it holds a button, but is absent or a spectator");
    }
    const auto& bytes = input.data.bytes;
    bool sound =
        input.heardAt <= state.tick() && std::all_of(bytes.begin() + input.dataSize, bytes.end(),
                                                     [](std::uint8_t byte) { return byte == 0; });
    for (std::uint32_t button = 0; button < limits::buttons; ++button) {
        sound = sound && (input.waiting[button] == 0 || ((input.pressed >> button) & 1) != 0);
    }
    if (!sound) throw Error(ErrorCode::corrupt, "its time, size or waiting presses are wrong");
}

void apply(const Request& request, const SetInput& op) {
    Table<Input>& inputs = request.sim.state.inputs;
    const Slot player = findPlayer(request.sim, request.player);
    if (!inputs.contains(player)) inputs.put(player, {});
    Input& input = inputs.edit(player);
    input.buttons = static_cast<std::uint16_t>(op.buttons);
    input.heardAt = 0;
    keepButtonsHeld(request.sim, player);
    addPresses(input, op.presses);
    input.aim = op.aim.value_or(input.aim);
    if (!op.data) return;
    input.data = {};
    input.dataSize = static_cast<std::uint32_t>(op.data->size());
    std::copy(op.data->begin(), op.data->end(), input.data.bytes.begin());
}

}  // namespace pawl
