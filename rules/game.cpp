#include "pawl/rules/game.hpp"

#include <algorithm>
#include <map>

#include "pawl/protocol/json_text.hpp"

namespace pawl::rules {
namespace {

constexpr std::size_t maxKicks = 1024;

/// SplitMix64 (Steele, Lea and Flood 2014).
std::uint64_t nextRandom(std::uint64_t& state) {
    std::uint64_t bits = state += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30U) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27U) * 0x94D049BB133111EB;
    return bits ^ bits >> 31U;
}

bool isInUse(const World& world, Id id) {
    using enum EntityType;
    constexpr std::array types{body, joint, part, link};
    return std::any_of(types.begin(), types.end(),
                       [&](EntityType type) { return static_cast<bool>(world.find(type, id)); });
}

template <class Op>
void giveId(Game& game, Op& operation) {
    if constexpr (Op::traits.creates == Creates::entity) {
        PlayerId owner = hostPlayer;
        if constexpr (requires { operation.owner; }) owner = operation.owner.value_or(hostPlayer);
        if (!operation.id) operation.id = game.newId(owner);
    }
}

std::string_view opOf(const Operation& operation) {
    return std::visit([](const auto& each) { return each.op; }, operation);
}

/// What is out of range could not be journaled, so it must not reach the world.
Outcome validateAll(std::span<const Operation> operations) {
    Outcome outcome;
    try {
        for (; outcome.operation < operations.size(); ++outcome.operation)
            validate(operations[outcome.operation]);
    } catch (const Error& error) {
        outcome.code = error.code();
        outcome.message = error.what();
    }
    return outcome;
}

}  // namespace

Game::Game(const World& world, std::span<const Event> events, const ApplyNow* apply)
    : world_(world), events_(events), apply_(apply) {
    if (apply == nullptr) return;
    std::map<PlayerId, std::size_t> posted;
    for (const GameMessage& message : world.lastResult().messages) {
        if (message.player == hostPlayer || ++posted[message.player] <= maxMessagesPerPlayer)
            messages_.push_back(message);
    }
}

Outcome Game::issue(Operation operation) {
    std::vector<Operation> operations;
    operations.push_back(std::move(operation));
    return issue(std::move(operations));
}

Outcome Game::issue(std::vector<Operation> operations) {
    if (apply_ == nullptr) throw Error(ErrorCode::forbidden, "no command can be issued here");
    if (operations.empty()) return {};
    // It is no error, since what players do may decide how many there are.
    if (operations.size() > maxOperations - operations_) {
        const std::string message = "the rules may issue at most " + std::to_string(maxOperations) +
                                    " operations in a tick";
        note(message);
        return {.code = ErrorCode::limit, .message = message};
    }
    operations_ += operations.size();
    for (Operation& operation : operations)
        std::visit([this](auto& each) { giveId(*this, each); }, operation);

    Command command{std::move(operations)};
    Outcome outcome = validateAll(command.operations);
    const bool valid = outcome.ok();
    if (valid) outcome = (*apply_)(command);
    if (!outcome.ok()) {
        const std::size_t index =
            std::min<std::size_t>(outcome.operation, command.operations.size() - 1);
        note(std::string(opOf(command.operations[index])) + " was refused: " + outcome.message);
    }
    if (valid) turn_.commands.push_back(std::move(command));
    return outcome;
}

Id Game::newId(PlayerId owner) {
    auto last =
        std::find_if(lastIds_.begin(), lastIds_.end(), [&](Id id) { return id.player == owner; });
    if (last == lastIds_.end()) {
        const std::uint32_t used = world_.player(owner).value_or(PlayerState{}).spawns;
        last = lastIds_.insert(last, {owner, spawnCounters + used});
    }
    // A player may have chosen these ids for what they built, which their quotas bound.
    do {
        ++last->counter;
    } while (isInUse(world_, *last));
    return *last;
}

double Game::random() {
    if (!randomState_) {
        std::uint64_t seed = world_.settings().seed.value_or(0);
        std::uint64_t ofTick = nextRandom(seed) + world_.tick();
        randomState_ = nextRandom(ofTick);
    }
    return 0x1p-53 * static_cast<double>(nextRandom(*randomState_) >> 11U);
}

void Game::note(std::string text) {
    if (turn_.notes.size() < maxNotes) turn_.notes.push_back(std::move(text));
}

void Game::kick(Kick kick) {
    if (turn_.kicks.size() == maxKicks) {
        throw Error(ErrorCode::limit,
                    "the rules may kick at most " + std::to_string(maxKicks) + " times in a tick");
    }
    turn_.kicks.push_back(std::move(kick));
}

void Game::finish(std::string resultJson) {
    if (protocol::compactJson(resultJson, "the result").size() > maxResultBytes)
        throw Error(ErrorCode::limit, "the result is larger than the limit of 64 KiB");
    turn_.result = std::move(resultJson);
}

Turn advance(World& world, std::span<const Command> commands, SharedRules& rules,
             std::vector<Event>& events, Workspace* workspace) {
    Turn turn;
    const BeforeStep beforeStep = [&](const ApplyNow& apply) {
        Game game(world, events, &apply);
        Optional<std::string> failure;
        try {
            rules.beforeStep(game);
        } catch (const std::exception& error) {
            failure = error.what();
        }
        turn = game.takeTurn();
        turn.failure = std::move(failure);
    };
    events = (workspace != nullptr ? world.advance(commands, *workspace, beforeStep)
                                   : world.advance(commands, beforeStep))
                 .events;
    return turn;
}

}  // namespace pawl::rules
