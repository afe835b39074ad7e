#include "game/controls.hpp"

#include "commands/operations.hpp"
#include "game/players.hpp"
#include "joints/kinds.hpp"
#include "joints/parts.hpp"
#include "world/entities.hpp"
#include "world/sleep.hpp"

namespace pawl {
namespace {

Slot listOf(Slot player, std::uint32_t channel) {
    return player * limits::controlChannels + channel;
}

Slot listOf(const Memory& world, const Binding& binding) {
    return listOf(findPlayer(world, binding.player), binding.channel);
}

Slot findBinding(const Memory& world, Id joint) {
    return world.cache.game.bindingOfJoint.find(GameCache::keyOf(joint));
}

void checkHasMotor(const Joint& joint) {
    const JointKind& kind = jointKind(joint.kind);
    if ((kind.settings & motorSettings) == motorSettings) return;
    throw Error(ErrorCode::misuse, "a " + std::string(kind.name) + " joint has no motor to bind");
}

/// It is not reported as a change of definition, since steering would send one on every tick.
void setMotorSpeed(Simulation& sim, Id joint, float speed) {
    const Slot slot = findEntity(sim, joint).slot;
    if (sim.state.joints[slot].tuning.motorSpeed == speed) return;
    Joint& record = sim.state.joints.edit(slot);
    record.tuning.motorSpeed = speed == 0 ? 0 : speed;
    wake(sim, record.bodyA);
    wake(sim, record.bodyB);
}

void removeBinding(Memory& world, Slot slot) {
    const Binding& binding = world.state.bindings[slot];
    world.cache.game.bindingsOf.detach(slot, 0, listOf(world, binding));
    world.cache.game.bindingOfJoint.erase(GameCache::keyOf(binding.id));
    world.state.bindings.remove(slot);
}

void moveControl(Memory& world, Slot slot, std::uint32_t channel, float value) {
    if (world.state.players[slot].controls[channel] == value) return;
    Player& player = world.state.players.edit(slot);
    player.controls[channel] = value == 0 ? 0 : value;
    player.movedControls |= 1U << channel;
    world.cache.game.steeringPlayers.insert(slot);
    noteHeard(world, slot);
}

/// Puts the queue back without the changes for which `take(channel, value)` is true.
template <class Take>
void takeFromQueue(Memory& world, Slot player, Take take) {
    Table<ControlQueue>& queues = world.state.controlQueues;
    if (!queues.contains(player)) return;
    const ControlQueue before = queues[player];
    queues.remove(player);
    ControlQueue rest;
    for (std::uint32_t i = 0; i < before.size; ++i) {
        if (take(before.channels[i], before.values[i])) continue;
        rest.channels[rest.size] = before.channels[i];
        rest.values[rest.size++] = before.values[i];
    }
    if (rest.size > 0) queues.put(player, rest);
}

/// False if the value need not wait, or if there is no room for it to.
bool queueControl(Memory& world, Slot player, const SetControl& op) {
    Table<ControlQueue>& queues = world.state.controlQueues;
    ControlQueue queue = queues.contains(player) ? queues[player] : ControlQueue{};
    float* latest = nullptr;
    for (std::uint32_t i = 0; i < queue.size; ++i) {
        if (queue.channels[i] == op.channel) latest = &queue.values[i];
    }
    const Player& record = world.state.players[player];
    const bool hasMoved = ((record.movedControls >> op.channel) & 1) != 0;
    const bool full = queue.size == limits::waitingControls;
    if (latest != nullptr && (full || !changesSign(*latest, op.value))) {
        *latest = op.value;
    } else if (latest != nullptr ||
               (!full && hasMoved && changesSign(record.controls[op.channel], op.value))) {
        queue.channels[queue.size] = static_cast<std::uint8_t>(op.channel);
        queue.values[queue.size++] = op.value;
    } else {
        return false;
    }
    if (queues.contains(player)) queues.remove(player);
    queues.put(player, queue);
    return true;
}

void followMovedControls(Simulation& sim, Slot slot) {
    Player& player = sim.state.players.edit(slot);
    const unsigned moved = std::exchange(player.movedControls, 0);
    for (std::uint32_t channel = 0; channel < limits::controlChannels; ++channel) {
        if (((moved >> channel) & 1) == 0) continue;
        sim.cache.game.bindingsOf.forEach(listOf(slot, channel), [&](Slot each) {
            const Binding& binding = sim.state.bindings[each];
            setMotorSpeed(sim, binding.id, binding.scale * player.controls[channel]);
        });
    }
    if (!holdsControl(player)) sim.cache.game.steeringPlayers.erase(slot);
}

}  // namespace

bool holdsControl(const Player& player) {
    return std::any_of(player.controls.begin(), player.controls.end(),
                       [](float value) { return value != 0; });
}

void noteHeard(Memory& world, Slot player) {
    const Player& record = world.state.players[player];
    const Tick heardAt = player != hostSlot && holdsControl(record) ? world.state.tick() : 0;
    if (record.heardAt != heardAt) world.state.players.edit(player).heardAt = heardAt;
}

void moveWaitingControls(Memory& world) {
    world.state.controlQueues.slots().forEach([&](Slot player) {
        std::uint32_t moved = 0;
        takeFromQueue(world, player, [&](std::uint32_t channel, float value) {
            if (((moved >> channel) & 1) != 0) return false;
            moved |= 1U << channel;
            moveControl(world, player, channel, value);
            return true;
        });
    });
}

void releaseControls(Memory& world, Slot player) {
    if (world.state.controlQueues.contains(player)) world.state.controlQueues.remove(player);
    for (std::uint32_t channel = 0; channel < limits::controlChannels; ++channel) {
        moveControl(world, player, channel, 0);
    }
}

void driveMotors(Simulation& sim) {
    const State& state = sim.state;
    sim.cache.game.steeringPlayers.forEach([&](Slot slot) {
        const Tick silence = state.tick() - state.players[slot].heardAt;
        // The host has no connection to lose, and `heardAt` is kept only while a control is held.
        if (slot != hostSlot && holdsControl(state.players[slot]) &&
            silence >= state.settings().controlTimeoutTicks) {
            releaseControls(sim, slot);
        }
        if (state.players[slot].movedControls != 0) followMovedControls(sim, slot);
    });
}

const Binding* bindingOf(const Memory& world, Id joint) {
    const Slot slot = findBinding(world, joint);
    return slot == noSlot ? nullptr : &world.state.bindings[slot];
}

void updateBinding(Simulation& sim, Id joint) {
    const Slot slot = findBinding(sim, joint);
    if (slot == noSlot) return;
    const Slot jointSlot = findEntity(sim, joint).slot;
    Binding binding = sim.state.bindings[slot];
    if (jointSlot != noSlot && sim.state.joints[jointSlot].owner == binding.player) return;
    removeBinding(sim, slot);
    if (jointSlot == noSlot) return;
    binding.player = sim.state.joints[jointSlot].owner;
    indexBinding(sim, sim.state.bindings.add(binding));
    const Player& owner = sim.state.players[findPlayer(sim, binding.player)];
    setMotorSpeed(sim, joint, binding.scale * owner.controls[binding.channel]);
}

void indexBinding(Memory& world, Slot binding) {
    const Binding& record = world.state.bindings[binding];
    const Joint& joint = world.state.joints[slotOf(world, EntityType::joint, record.id)];
    checkHasMotor(joint);
    if (joint.owner != record.player || findBinding(world, record.id) != noSlot) {
        throw Error(ErrorCode::corrupt, "its joint is another player's, or is bound twice");
    }
    world.cache.game.bindingOfJoint.insert(GameCache::keyOf(record.id), binding);
    world.cache.game.bindingsOf.attach(binding, 0, listOf(world, record));
}

void apply(const Request& request, const SetControl& op) {
    const Slot player = findPlayer(request.sim, request.player);
    if (op.inTurn && queueControl(request.sim, player, op)) return;
    // A value that does not wait its turn overrules those that do.
    takeFromQueue(request.sim, player,
                  [&](std::uint32_t channel, float /*value*/) { return channel == op.channel; });
    moveControl(request.sim, player, op.channel, op.value);
}

void apply(const Request& request, const BindControl& op) {
    Simulation& sim = request.sim;
    const Joint& joint = sim.state.joints[slotOf(sim, EntityType::joint, op.joint)];
    checkHasMotor(joint);
    const Slot before = findBinding(sim, joint.id);
    if (before == noSlot && op.scale == 0) return;
    if (before != noSlot) removeBinding(sim, before);
    if (op.scale != 0) {
        indexBinding(sim, sim.state.bindings.add({joint.id, joint.owner, op.channel, op.scale}));
    }
    const Player& owner = sim.state.players[findPlayer(sim, joint.owner)];
    setMotorSpeed(sim, joint.id, op.scale * owner.controls[op.channel]);
}

}  // namespace pawl
