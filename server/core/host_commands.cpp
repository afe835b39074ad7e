#include "core/host_commands.hpp"

#include <algorithm>

namespace pawl::server {
namespace {

void forEachJoin(const Command& command, const std::function<void(PlayerId)>& action) {
    for (const Operation& operation : command.operations) {
        if (const auto* join = std::get_if<Join>(&operation)) action(join->player);
    }
}

}  // namespace

HostCommands::HostCommands(const RoomLimits& limits, const Timeline& timeline, RoomReport& report,
                           std::vector<protocol::ScriptedCommand> script,
                           std::vector<Command> issued)
    : limits_(limits),
      timeline_(timeline),
      report_(report),
      script_(std::make_move_iterator(script.begin()), std::make_move_iterator(script.end())),
      issued_(std::move(issued)) {}

void HostCommands::submit(Command command, Tick tick, const Outcome& refusal, OnReply onReply) {
    const Tick openTick = timeline_.last();
    Pending pending = makePending(std::move(command), tick, openTick, limits_);
    if (!refusal.ok()) pending.refuse(refusal.code, refusal.message);
    if (pending.refusal.ok() && (waiting_.size() >= limits_.pendingCommands ||
                                 waitingBytes_ + pending.cost.bytes > limits_.pendingBytes)) {
        pending.refuse(ErrorCode::limit, "too many of the host's commands are waiting for a tick");
    }
    if (!pending.refusal.ok()) {
        report_.countAnswer(pending.refusal);
        onReply({.tick = openTick, .outcome = pending.refusal});
        return;
    }
    waitingBytes_ += pending.cost.bytes;
    waiting_.emplace(std::max(tick, openTick), Waiting{std::move(pending), std::move(onReply)});
}

void HostCommands::issue(std::vector<Command> commands) {
    for (const Command& command : commands) {
        if (command.operations.size() > limits::operationsPerCommand.value) {
            throw Error(ErrorCode::limit, "the rules issued a command with too many operations");
        }
        try {
            for (const Operation& operation : command.operations) validate(operation);
        } catch (const Error& error) {
            throw Error(error.code(),
                        std::string("the rules issued a bad command: ") + error.what());
        }
    }
    issued_ = std::move(commands);
}

std::set<PlayerId> HostCommands::newPlayers() const {
    std::set<PlayerId> ids;
    const auto note = [&](PlayerId id) {
        if (id > timeline_.world().lastPlayerId()) ids.insert(id);
    };
    for (const protocol::ScriptedCommand& scripted : script_) {
        if (scripted.tick > timeline_.last()) break;
        forEachJoin(scripted.command, note);
    }
    for (const Command& command : issued_) forEachJoin(command, note);
    for (const auto& [tick, waiting] : waiting_) {
        if (tick > timeline_.last()) break;
        forEachJoin(waiting.pending.command, note);
    }
    return ids;
}

void HostCommands::addCommands(std::vector<Command>& commands, TickBudget& budget,
                               const std::function<void(PlayerId)>& beforeJoin) {
    const Tick openTick = timeline_.last();
    const auto add = [&](Command command) {
        forEachJoin(command, beforeJoin);
        commands.push_back(std::move(command));
        return commands.size() - 1;
    };
    for (; !script_.empty() && script_.front().tick <= openTick; script_.pop_front()) {
        scripted_.emplace_back(add(std::move(script_.front().command)), script_.front().line);
    }
    for (Command& command : issued_) add(std::move(command));
    issued_.clear();

    while (!waiting_.empty() && waiting_.begin()->first <= openTick && !budget.spent()) {
        auto [pending, onReply] = std::move(waiting_.extract(waiting_.begin()).mapped());
        waitingBytes_ -= pending.cost.bytes;
        budget.charge(pending);
        Answer& answer = answers_.emplace_back(
            Answer{{0, openTick, pending.refusal, pending.marginTicks}, std::move(onReply)});
        if (pending.refusal.ok()) answer.index = add(std::move(pending.command));
    }
}

void HostCommands::afterTick(const TickResult& result) {
    for (const auto& [index, line] : scripted_) {
        if (result.outcomes[index].ok()) continue;
        report_.log(LogLevel::warning, "the script's command on line " + std::to_string(line) +
                                           " was refused: " + result.outcomes[index].message);
    }
    scripted_.clear();
    for (Answer& answer : answers_) {
        if (answer.index) answer.reply.outcome = result.outcomes[*answer.index];
        answer.index.reset();
    }
}

void HostCommands::deliverReplies() {
    for (; !answers_.empty() && answers_.front().reply.tick < timeline_.published();
         answers_.pop_front()) {
        const Answer& answer = answers_.front();
        report_.countAnswer(answer.reply.outcome);
        answer.onReply(answer.reply);
    }
}

void HostCommands::abandon() {
    waiting_.clear();
    waitingBytes_ = 0;
    answers_.clear();
}

std::vector<protocol::ScriptedCommand> HostCommands::remainingScript() const {
    return {script_.begin(), script_.end()};
}

void HostCommands::addWaitingTo(std::vector<protocol::ScriptedCommand>& script) const {
    for (const auto& [tick, waiting] : waiting_) {
        const auto place =
            std::ranges::upper_bound(script, tick, {}, &protocol::ScriptedCommand::tick);
        script.insert(place, {tick, waiting.pending.command});
    }
}

}  // namespace pawl::server
