#include "game/players.hpp"

#include "commands/operations.hpp"
#include "game/buttons.hpp"
#include "game/controls.hpp"
#include "game/ownership.hpp"
#include "world/entities.hpp"

namespace pawl {
namespace {

Slot addPlayer(Memory& world, const Player& player) {
    const Slot slot = world.state.players.add(player);
    indexPlayer(world, slot);
    return slot;
}

Slot addNewcomer(Memory& world, PlayerId id) {
    const std::uint64_t last = world.state.progress[onlySlot].lastPlayer;
    if (id <= last) {
        throw Error(ErrorCode::taken, "a new player's id must be above " + std::to_string(last) +
                                          ", the last one used");
    }
    checkRoom(world.state.players.size() - 1, 1, limits::players, "players in a world");
    world.state.progress.edit(onlySlot).lastPlayer = id;
    return addPlayer(world, {.id = id, .name = {}});
}

void forget(Simulation& sim, Slot player) {
    setOwner(sim, belongingsOf(sim, player), hostPlayer, true);
    sim.cache.game.steeringPlayers.erase(player);
    sim.cache.game.playerOfId.erase(sim.state.players[player].id);
    if (sim.state.inputs.contains(player)) sim.state.inputs.remove(player);
    sim.state.players.remove(player);
}

void checkNotHost(PlayerId id) {
    if (id == hostPlayer) throw Error(ErrorCode::invalid, R"("player" counts from 1)");
}

PlayerState playerStateOf(const Memory& world, Slot slot) {
    const Player& player = world.state.players[slot];
    PlayerState state{player.id,          std::string(player.name.view()),
                      player.team,        player.role,
                      player.present,     player.lastSequence,
                      player.lastCounter, player.controls,
                      player.debt,        static_cast<std::uint32_t>(player.spawns)};
    readInput(world, slot, state);
    return state;
}

void releaseInput(Memory& world, Slot player) {
    releaseControls(world, player);
    releaseButtons(world, player);
}

/// The host may skip a few, since a command that is refused uses none of its ids.
bool isSpawnId(const Request& request, Id id) {
    constexpr std::uint64_t mostSkipped = 1U << 16U;
    if (request.player != hostPlayer || id.counter <= spawnCounters) return false;
    const Slot player = findPlayer(request.sim, id.player);
    if (player == noSlot) return false;
    const std::uint64_t used = request.sim.state.players[player].spawns;
    const std::uint64_t number = id.counter - spawnCounters;
    return number > used && number <= used + mostSkipped;
}

Id chooseOwnId(const Request& request, Id wanted) {
    const Slot sender = findPlayer(request.sim, request.player);
    const std::uint32_t last = request.sim.state.players[sender].lastCounter;
    if (!wanted) {
        checkRoom(last, 1, std::numeric_limits<std::uint32_t>::max(), "ids for a player");
        return {request.player, last + 1};
    }
    if (wanted.player != request.player) {
        throw Error(ErrorCode::forbidden, "id " + toString(wanted) + " is another player's");
    }
    if (wanted.counter <= last) {
        throw Error(ErrorCode::taken, "id " + toString(wanted) +
                                          " is not above the last one used, " +
                                          toString({wanted.player, last}));
    }
    return wanted;
}

}  // namespace

Slot playerSlot(const Memory& world, PlayerId id) {
    const Slot slot = findPlayer(world, id);
    if (slot != noSlot) return slot;
    throw Error(ErrorCode::notFound, "there is no player " + std::to_string(id));
}

void addHost(Memory& world) {
    addPlayer(world, {.role = Role::admin, .present = true, .name = {}});
}

void indexPlayer(Memory& world, Slot player) {
    const Player& record = world.state.players[player];
    if (findPlayer(world, record.id) != noSlot) throw Error(ErrorCode::corrupt, "it comes twice");
    GameCache& cache = world.cache.game;
    cache.playerOfId.insert(record.id, player);
    cache.usage.reach(player) = {};
    if (holdsControl(record) || record.movedControls != 0) cache.steeringPlayers.insert(player);
}

void admitCommand(Memory& world, const Command& command) {
    const Slot slot = findPlayer(world, command.player);
    if (slot == noSlot) {
        throw Error(ErrorCode::forbidden,
                    "player " + std::to_string(command.player) + " has not joined");
    }
    const Player& player = world.state.players[slot];
    if (command.sequence != 0) {
        if (command.sequence <= player.lastSequence) {
            throw Error(ErrorCode::duplicate, "command number " + std::to_string(command.sequence) +
                                                  " is not above the last one run, " +
                                                  std::to_string(player.lastSequence));
        }
        world.state.players.edit(slot).lastSequence = command.sequence;
    }
    if (!player.present) throw Error(ErrorCode::forbidden, player.label() + " has left");
    if (world.cache.game.steeringPlayers.contains(slot)) noteHeard(world, slot);
    keepButtonsHeld(world, slot);
}

Id chooseId(const Request& request, Id wanted) {
    const Id id = isSpawnId(request, wanted) ? wanted : chooseOwnId(request, wanted);
    // A player's own counter may have run into their spawn ids.
    if (id.counter > spawnCounters && findEntity(request.sim, id).slot != noSlot)
        throw Error(ErrorCode::taken, "id " + toString(id) + " is in use");
    return id;
}

void claimId(const Request& request, Id id) {
    Player& player = request.sim.state.players.edit(findPlayer(request.sim, id.player));
    if (isSpawnId(request, id)) {
        player.spawns = id.counter - spawnCounters;
        request.sim.result.events.push_back(
            {.type = EventType::spawn, .subject = id, .player = id.player});
    } else {
        player.lastCounter = id.counter;
    }
    request.outcome.created.push_back(id);
}

PlayerId chooseOwner(const Request& request, Optional<PlayerId> wanted) {
    return request.sim.state.players[playerSlot(request.sim, wanted.value_or(request.player))].id;
}

void apply(const Request& request, const Join& op) {
    Simulation& sim = request.sim;
    checkNotHost(op.player);
    Slot slot = findPlayer(sim, op.player);
    if (slot == noSlot) slot = addNewcomer(sim, op.player);
    if (op.role == Role::spectator) releaseInput(sim, slot);

    Player& player = sim.state.players.edit(slot);
    player.name = Text(op.name);
    player.team = op.team;
    if (std::exchange(player.role, op.role) != op.role) renewAccounts(sim, slot);
    if (std::exchange(player.present, true)) return;
    sim.result.events.push_back({.type = EventType::playerJoin, .player = op.player});
}

void apply(const Request& request, const Leave& op) {
    Simulation& sim = request.sim;
    checkNotHost(op.player);
    const Slot slot = playerSlot(sim, op.player);
    releaseInput(sim, slot);
    if (std::exchange(sim.state.players.edit(slot).present, false)) {
        sim.result.events.push_back({.type = EventType::playerLeave, .player = op.player});
    }
    if (op.forget) forget(sim, slot);
}

void apply(const Request& request, const PostGameMessage& op) {
    request.sim.result.messages.push_back({request.player, op.channel, op.data});
}

void apply(const Request& request, const RaiseSignal& op) {
    Simulation& sim = request.sim;
    const bool byName = !op.body.id && !op.body.empty();
    const Id body =
        byName ? sim.state.bodies[slotOf(sim, EntityType::body, op.body)].id : op.body.id;
    sim.result.events.push_back({.type = EventType::signal,
                                 .subject = body,
                                 .point = op.point,
                                 .player = op.player,
                                 .value = op.value,
                                 .name = op.name});
}

std::vector<PlayerState> World::players() const {
    const Table<Player>& table = sim_->state.players;
    std::vector<PlayerState> states;
    table.slots().forEach([&](Slot slot) {
        if (slot != hostSlot) states.push_back(playerStateOf(*sim_, slot));
    });
    std::sort(states.begin(), states.end(),
              [](const PlayerState& a, const PlayerState& b) { return a.id < b.id; });
    return states;
}

Optional<PlayerState> World::player(PlayerId id) const {
    const Slot slot = findPlayer(*sim_, id);
    if (slot == noSlot) return std::nullopt;
    return playerStateOf(*sim_, slot);
}

PlayerId World::lastPlayerId() const {
    return static_cast<PlayerId>(sim_->state.progress[onlySlot].lastPlayer);
}

}  // namespace pawl
