#include "core/room_rules.hpp"

namespace pawl::server {
namespace {

std::unique_ptr<rules::LuaRules> loadLua(const protocol::RulesFile& file) {
    return file.text.empty() ? nullptr : std::make_unique<rules::LuaRules>(file);
}

}  // namespace

RoomRules::RoomRules(Setup setup, Timeline& timeline, RoomReport& report, ClientTable& clients)
    : timeline_(timeline),
      report_(report),
      clients_(clients),
      own_(std::move(setup.own)),
      shared_(std::move(setup.shared)),
      file_(std::move(setup.file)),
      events_(std::move(setup.events)) {
    try {
        lua_ = loadLua(file_);
    } catch (const Error& error) {
        turn_.failure = loadFailure_ = error.what();
    }
}

const TickResult& RoomRules::advance(std::vector<Command>& commands, Time now) {
    lastTickAt_ = now;
    rules::SharedRules* shared = lua_ ? lua_.get() : shared_.get();
    if (shared == nullptr || loadFailure_) {
        turn_ = {.failure = loadFailure_};
        events_.clear();
        return timeline_.advance(commands);
    }
    turn_ = timeline_.advance(commands, *shared, events_);
    commands.insert(commands.end(), turn_.commands.begin(), turn_.commands.end());
    logNotes(turn_.notes);
    return timeline_.world().lastResult();
}

void RoomRules::log(LogLevel level, const std::string& message) {
    if (logLines_.take(lastTickAt_)) report_.log(level, "rules: " + message);
}

void RoomRules::logNotes(std::span<const std::string> notes) {
    for (const std::string& note : notes) log(LogLevel::info, note);
}

void RoomRules::replace(protocol::RulesFile file) {
    lua_ = loadLua(file);
    loadFailure_.reset();
    file_ = std::move(file);
    for (const auto& [connection, client] : clients_) sendTo(client);
}

void RoomRules::sendTo(const Client& client) const {
    if (client.replica.wantsRules && !client.dismissal)
        clients_.send(client, wire::RoomRules{file_});
}

void RoomRules::addTo(protocol::Keyframe& keyframe) const {
    keyframe.rules = file_;
    keyframe.events = events_;
}

Optional<std::string> RoomRules::askLua(const std::function<Optional<std::string>()>& ask) {
    if (!lua_) return loadFailure_ ? Optional<std::string>("the rules do not load") : std::nullopt;
    Optional<std::string> reason;
    try {
        reason = ask();
    } catch (const Error& error) {
        log(LogLevel::warning, error.what());
        report_.noteRulesError(error.what());
        reason = std::string("the rules failed: ") + error.what();
    }
    logNotes(lua_->takeNotes());
    return reason;
}

Optional<std::string> RoomRules::veto(const World& world, const Command& command) {
    if (auto reason = own_ ? own_->veto(world, command) : std::nullopt) return reason;
    return askLua([&] { return lua_->veto(world, command); });
}

std::vector<Command> RoomRules::afterTick(const World& world, std::span<const Command> commands,
                                          const TickResult& result) {
    return own_ ? own_->afterTick(world, commands, result) : std::vector<Command>{};
}

std::vector<Command> RoomRules::start(const World& world, std::string_view gameSettings) {
    if (loadFailure_) throw Error(ErrorCode::invalid, *loadFailure_);
    std::vector<Command> commands =
        lua_ ? lua_->start(world, gameSettings) : std::vector<Command>{};
    if (lua_) logNotes(lua_->takeNotes());
    if (own_) std::ranges::move(own_->start(world, gameSettings), std::back_inserter(commands));
    return commands;
}

Optional<std::string> RoomRules::refuseJoiner(const World& world, const Identity& who) {
    if (auto reason = own_ ? own_->refuseJoiner(world, who) : std::nullopt) return reason;
    return askLua([&] {
        return lua_->refuseJoiner(world, {.name = who.player, .team = who.team, .role = who.role});
    });
}

Rulings RoomRules::rulings(const World& world) {
    Rulings all = own_ ? own_->rulings(world) : Rulings{};
    all.kicks.insert(all.kicks.end(), turn_.kicks.begin(), turn_.kicks.end());
    if (!all.result) all.result = turn_.result;
    return all;
}

}  // namespace pawl::server
