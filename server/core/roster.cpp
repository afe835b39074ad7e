#include "core/roster.hpp"

#include "core/transient_joints.hpp"

namespace pawl::server {
namespace {

constexpr char guestMark = '~';
constexpr double burstSeconds = 5;
/// Refused commands stay queued until they are answered. A client is dropped once its queue is this
/// many times the limit.
constexpr std::size_t refusalAllowance = 8;

bool isGuest(const Join& profile) {
    return isGuestName(profile.name);
}

bool changesPlayers(const Command& command) {
    return std::ranges::any_of(command.operations, [](const Operation& operation) {
        return std::holds_alternative<Join>(operation) || std::holds_alternative<Leave>(operation);
    });
}

Time graceOf(const RoomLimits& limits) {
    return std::chrono::milliseconds(limits.guestGraceMillis);
}

}  // namespace

bool isGuestName(std::string_view name) {
    return name.starts_with(guestMark);
}

std::string playerNameOf(const Client& client) {
    if (!client.identity.player.empty() || client.session.empty()) return client.identity.player;
    return guestMark + client.session.substr(0, limits::nameBytes.value - 1);
}

Roster::Roster(const RoomLimits& limits, const Timeline& timeline, ClientTable& clients,
               RoomReport& report, Time now)
    : limits_(limits), timeline_(timeline), clients_(clients), report_(report) {
    for (const PlayerState& state : timeline.world().players()) {
        if (state.id != hostPlayer && (state.present || state.name.starts_with(guestMark))) {
            add(state).expires = now + graceOf(limits);
        }
    }
}

Roster::Player& Roster::add(const PlayerState& state) {
    const double rate = limits_.commandsPerSecond;
    Player player{.profile = {state.id, state.name, state.team, state.role},
                  .queue = CommandQueue(state.lastSequence),
                  .rate = TokenBucket(rate, rate * burstSeconds),
                  .recorded = timeline_.world().player(state.id).has_value(),
                  .present = state.present};
    return players_.emplace(state.id, std::move(player)).first->second;
}

PlayerId Roster::nextId() const {
    const PlayerId last = std::max(lastId_, timeline_.world().lastPlayerId());
    if (last == std::numeric_limits<PlayerId>::max()) {
        throw Error(ErrorCode::limit, "the room has used up its ids for players");
    }
    return last + 1;
}

Outcome Roster::checkJoins(const Command& command) const {
    for (const Operation& operation : command.operations) {
        const auto* join = std::get_if<Join>(&operation);
        if (join == nullptr) continue;
        const auto found = players_.find(join->player);
        if (found == players_.end() || found->second.recorded) continue;
        if (found->second.profile.name == join->name) continue;
        return {ErrorCode::taken, "a client has just been given the id " +
                                      std::to_string(join->player) + "; take a higher one"};
    }
    return {};
}

Roster::Player& Roster::findOrAdd(const std::string& name) {
    std::size_t count = 0;
    for (auto& [id, player] : players_) {
        if (player.profile.name == name) return player;
        count += player.recorded ? 0 : 1;
    }
    for (const PlayerState& state : timeline_.world().players()) {
        if (state.id != hostPlayer && state.name == name) return add(state);
        ++count;
    }
    if (count >= limits::players) {
        throw Error(ErrorCode::limit,
                    "the room has had its limit of " + std::to_string(limits::players) +
                        " players; the admin API or the rules can forget some with `leave`");
    }
    lastId_ = nextId();
    return add({.id = lastId_, .name = name});
}

void Roster::connect(Client& client, wire::Welcome& welcome) {
    const Identity& identity = client.identity;
    if (identity.player.starts_with(guestMark)) {
        throw Error(ErrorCode::invalid, "a player's name cannot start with ~, which marks guests");
    }
    std::string name = playerNameOf(client);
    if (name.empty()) {
        // With no session it cannot return, and only needs a name that nobody has had.
        name = "~#" + std::to_string(nextId());
    }
    validate(Join{.player = 1, .name = name});

    Player& player = findOrAdd(name);
    if (player.client) {
        clients_.dismiss(*player.client, wire::CloseReason::replaced,
                         "the same player has connected again");
    }
    player.client = &client;
    player.inputThrough.reset();
    player.profileChanged |=
        player.profile.team != identity.team || player.profile.role != identity.role;
    player.profile.team = identity.team;
    player.profile.role = identity.role;

    client.player = welcome.player = player.profile.player;
    welcome.lastSequence = player.queue.lastSequence();
    welcome.lastCounter =
        timeline_.world().player(client.player).value_or(PlayerState{}).lastCounter;
}

void Roster::disconnect(const Client& client, bool forGood, Time now) {
    const auto found = players_.find(client.player);
    if (found == players_.end() || found->second.client != &client) return;
    Player& player = found->second;
    player.client = nullptr;
    const bool canReturn = !isGuest(player.profile) || !client.session.empty();
    player.expires = forGood || !canReturn ? now : now + graceOf(limits_);
    // The world takes new players only in ascending order of id, so an id that has not joined yet
    // cannot be reserved for a later visit.
    if (!player.recorded && player.queue.empty()) players_.erase(found);
}

void Roster::expel(PlayerId id) {
    const Optional<PlayerState> state = timeline_.world().player(id);
    // A bot has no record here until now.
    if (id != hostPlayer && state && state->present && !players_.contains(id)) add(*state);
    const auto found = players_.find(id);
    if (found == players_.end()) return;
    Player& player = found->second;
    while (!player.queue.empty()) pendingBytes_ -= player.queue.pop().cost.bytes;
    player.client = nullptr;
    player.expires = Time::min();
    if (!state) players_.erase(found);
}

const Client* Roster::clientOf(PlayerId id) const {
    const auto found = players_.find(id);
    return found == players_.end() ? nullptr : found->second.client;
}

void Roster::submit(Client& client, wire::Submit submit, const Outcome& refusal, Time now) {
    Player& player = players_.at(client.player);
    const Tick openTick = timeline_.last();
    if (submit.sequence != 0 && submit.sequence <= player.queue.lastSequence()) {
        if (!client.messages.take(now)) {
            clients_.dismiss(client, wire::CloseReason::tooFast, "too many retries");
        } else if (auto reply = player.queue.answerRetry(submit.sequence)) {
            client.replies.push_back({openTick, std::move(*reply)});
        }
        return;
    }
    if (player.queue.size() >= limits_.pendingCommands * refusalAllowance) {
        clients_.dismiss(client, wire::CloseReason::tooFast,
                         "too many commands are unanswered; keep within max_pending_commands");
        return;
    }
    Pending pending = makePending({std::move(submit.operations), client.player, submit.sequence},
                                  submit.tick, openTick, limits_);
    if (!refusal.ok()) pending.refuse(refusal.code, refusal.message);
    if (pending.refusal.ok()) applyLimits(player, pending, now);
    // Commands come in order, so one for a later tick closes the ticks before it.
    if (pending.tick > 0) noteInput(client, pending.tick - 1);
    pendingBytes_ += pending.cost.bytes;
    player.queue.push(std::move(pending));
}

void Roster::applyLimits(Player& player, Pending& pending, Time now) const {
    const RoomLimits& limits = limits_;
    const std::size_t bytes = pending.cost.bytes;
    if (player.queue.size() >= limits.pendingCommands ||
        player.queue.bytes() + bytes > limits.pendingBytes) {
        pending.refuse(ErrorCode::limit,
                       "a player may have " + std::to_string(limits.pendingCommands) +
                           " commands, or " + std::to_string(limits.pendingBytes) +
                           " bytes, waiting; wait for replies");
    } else if (pendingBytes_ + bytes > limits.roomPendingBytes) {
        pending.refuse(ErrorCode::limit, "the room has too many commands waiting; try again");
    } else if (player.profile.role != Role::admin && limits.commandsPerSecond != 0 &&
               !player.rate.take(now)) {
        pending.refuse(ErrorCode::limit, "a player may send " +
                                             std::to_string(limits.commandsPerSecond) +
                                             " commands a second; put more into each");
    }
}

void Roster::noteInput(Client& client, Tick through) {
    const auto found = players_.find(client.player);
    if (found == players_.end()) return;
    client.active = true;
    found->second.inputThrough = std::max(found->second.inputThrough.value_or(0), through);
}

bool Roster::hasAllInput() const {
    return std::ranges::all_of(players_, [&](const auto& entry) {
        const Player& player = entry.second;
        const bool awaited =
            player.client && player.client->active && player.profile.role == Role::player;
        return !awaited || player.inputThrough >= timeline_.last();
    });
}

void Roster::addJoins(std::vector<Command>& commands, Optional<PlayerId> newBelow) {
    if (std::exchange(playersChanged_, false)) dropTransientJoints(timeline_.world(), commands);
    for (auto& [id, player] : players_) {
        if (!player.recorded && newBelow && id >= *newBelow) continue;
        const bool here = player.client || !player.queue.empty();
        if (!here || (player.present && !player.profileChanged)) continue;
        commands.push_back({{player.profile}});
        player.present = true;
        player.profileChanged = false;
    }
}

bool Roster::hasTurn(const Player& player) const {
    return player.queue.hasDue(timeline_.last()) && bytes_.allows(player.profile.player);
}

void Roster::takeDue(TickBudget& budget, Rules* rules) {
    const Tick openTick = timeline_.last();
    std::vector<Player*> turns;
    for (auto& [id, player] : players_) {
        // A veto must be able to look the sender up, so its Join has to run first.
        if (rules && !player.recorded) continue;
        if (hasTurn(player)) turns.push_back(&player);
    }
    if (turns.empty()) return;
    // One command each in turn, from a different player each tick, so a full tick is fair.
    std::ranges::rotate(turns,
                        turns.begin() + static_cast<std::ptrdiff_t>(openTick % turns.size()));
    while (!turns.empty()) {
        for (Player* player : turns) {
            if (budget.spent()) return;
            Pending& pending = player->taken.emplace_back(player->queue.pop());
            pendingBytes_ -= pending.cost.bytes;
            if (rules && pending.refusal.ok()) {
                if (auto reason = rules->veto(timeline_.world(), pending.command)) {
                    pending.refuse(ErrorCode::vetoed, std::move(*reason));
                }
            }
            budget.charge(pending);
            if (player->profile.role != Role::admin) {
                bytes_.charge(player->profile.player, pending.cost.encodedBytes);
            }
        }
        std::erase_if(turns, [&](const Player* each) { return !hasTurn(*each); });
    }
}

void Roster::addCommands(std::vector<Command>& commands, TickBudget& budget, Rules* rules) {
    takeDue(budget, rules);
    for (auto& [id, player] : players_) {
        for (Pending& pending : player.taken) {
            Awaited& awaited =
                awaited_.emplace_back(Awaited{id,
                                              {pending.command.sequence, timeline_.last(),
                                               std::move(pending.refusal), pending.marginTicks}});
            if (!awaited.reply.outcome.ok()) continue;
            awaited.index = commands.size();
            commands.push_back(std::move(pending.command));
        }
        player.taken.clear();
    }
}

void Roster::addLeaves(std::vector<Command>& commands, Time now) {
    for (auto at = players_.begin(); at != players_.end();) {
        Player& player = at->second;
        const bool away = !player.client && player.queue.empty();
        const bool expired = away && now >= player.expires;
        const bool forget = expired && isGuest(player.profile);
        if (forget || (away && player.present)) {
            commands.push_back({{Leave{at->first, forget}}});
            player.present = false;
        }
        at = expired ? players_.erase(at) : std::next(at);
    }
}

void Roster::afterTick(std::span<const Command> commands, const TickResult& result) {
    for (Awaited& awaited : awaited_) {
        if (awaited.index) awaited.reply.outcome = result.outcomes[*awaited.index];
        report_.countAnswer(awaited.reply.outcome);
        const auto found = players_.find(awaited.player);
        if (found == players_.end()) continue;
        found->second.queue.remember(awaited.reply, limits_.pendingCommands);
        if (Client* client = found->second.client) {
            client->replies.push_back({result.tick, std::move(awaited.reply)});
        }
    }
    awaited_.clear();
    bytes_.afterTick(timeline_.world(), commands, result);
    if (std::ranges::any_of(commands, changesPlayers)) reconcile();
}

// Rules and the admin API may issue Join and Leave too, so the world has the last word.
void Roster::reconcile() {
    playersChanged_ = true;
    for (auto at = players_.begin(); at != players_.end();) {
        Player& player = at->second;
        if (const Optional<PlayerState> state = timeline_.world().player(at->first)) {
            player.recorded = true;
            player.present = state->present;
            ++at;
            continue;
        }
        if (player.client) {
            clients_.dismiss(*player.client, wire::CloseReason::unauthorized,
                             "this player has been removed from the room");
        }
        pendingBytes_ -= player.queue.bytes();
        at = players_.erase(at);
    }
}

}  // namespace pawl::server
