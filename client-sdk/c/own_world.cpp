#include "own_world.hpp"

#include <set>

#include "batch.hpp"

namespace pawl::c {
namespace {

/// Moves `last` past the ids that an operation takes from its sender.
template <class Op>
void useIds(const Op& op, std::uint32_t& last) {
    if constexpr (Op::traits.creates == Creates::entity) {
        if (!op.id) {
            ++last;
        } else if (op.id.counter <= spawnCounters) {
            last = std::max(last, op.id.counter);
        }
    } else if constexpr (Op::traits.creates == Creates::entities) {
        last += static_cast<std::uint32_t>(op.additions().entities());
    }
}

}  // namespace

void addStepNotices(const World& world, std::vector<client::Notice>& notices) {
    const TickResult& result = world.lastResult();
    for (const Change& change : result.changes) {
        notices.emplace_back(client::ChangeNotice{result.tick, change});
    }
    std::set<Id> dug;
    for (const SetTiles& edit : result.tileEdits) {
        const Id body = world.find(EntityType::body, edit.body);
        if (body && dug.insert(body).second) {
            notices.emplace_back(client::ChangeNotice{result.tick, {EntityType::body, body}});
        }
    }
    for (const GameMessage& message : result.messages) {
        notices.emplace_back(client::MessageNotice{result.tick, message});
    }
    for (const Event& event : result.events) {
        notices.emplace_back(client::EventNotice{result.tick, event});
    }
}

OwnWorld& changeableWorld(pawl_world* world) {
    OwnWorld* own = ownIfAny(required(world, "the world"));
    if (own == nullptr) {
        throw Error(ErrorCode::misuse,
                    "this needs a world from pawl_world_create or pawl_world_clone");
    }
    if (own->isAdvancing()) {
        throw Error(ErrorCode::misuse, "rules must act through their game, not their world");
    }
    return *own;
}

std::vector<client::Notice> OwnWorld::notices() const {
    if (advancing_) throw Error(ErrorCode::misuse, "rules must read pawl_game_events instead");
    std::vector<client::Notice> notices;
    const std::vector<Outcome>& outcomes = world_.lastResult().outcomes;
    const Tick appliedAt = world_.tick() - 1;
    for (std::size_t i = 0; i < scheduledCount_; ++i) {
        if (!outcomes.at(i).ok()) notices.emplace_back(client::Reply{0, appliedAt, outcomes[i]});
    }
    for (std::size_t i = 0; i < queuedCount_; ++i) {
        notices.emplace_back(
            client::Reply{firstNumber_ + i, appliedAt, outcomes.at(scheduledCount_ + i)});
    }
    addStepNotices(world_, notices);
    return notices;
}

void OwnWorld::setRules(pawl_rules_callback call, void* context) {
    rules_ = call == nullptr ? nullptr : callbackRules(game_, advancing_, call, context);
    rulesSource_ = {call, context};
}

void OwnWorld::setRules(const protocol::RulesFile& file, std::string_view settingsJson) {
    auto lua = std::make_shared<rules::LuaRules>(file);
    RulesSource source{.file = file};
    if (world_.tick() == 0) source.opening = lua->start(world_, settingsJson);
    turn_ = {.notes = lua->takeNotes()};
    rules_ = std::move(lua);
    rulesSource_ = std::move(source);
}

void OwnWorld::imitate(const OwnWorld& original) {
    const RulesSource& source = original.rulesSource_;
    setRules(source.call, source.context);
    // Each has its own interpreter, so that two threads can step the two worlds.
    if (!source.file.text.empty()) rules_ = std::make_shared<rules::LuaRules>(source.file);
    rulesSource_ = source;
    queue_ = original.queue_;
    lastNumber_ = original.lastNumber_;
    forecast_ = original.forecast_;
}

std::vector<Command> OwnWorld::scheduled() const {
    std::vector<Command> commands;
    const Tick tick = world_.tick();
    if (const auto& script = sequel_.script) {
        auto next = std::ranges::lower_bound(*script, tick, {}, &protocol::ScriptedCommand::tick);
        for (; next != script->end() && next->tick == tick; ++next) {
            commands.push_back(next->command);
        }
    }
    if (tick == 0) {
        commands.insert(commands.end(), rulesSource_.opening.begin(), rulesSource_.opening.end());
    }
    return commands;
}

OwnWorld::Forecast& OwnWorld::forecast() {
    if (forecast_) return *forecast_;
    Forecast made{world_.lastPlayerId()};
    for (const Command& command : scheduled()) foresee(made, command);
    return forecast_.emplace(std::move(made));
}

PlayerState& OwnWorld::foreseenPlayer(Forecast& forecast, PlayerId player) const {
    const auto [found, isNew] = forecast.players.try_emplace(player);
    if (isNew) found->second = world_.player(player).value_or(PlayerState{});
    return found->second;
}

void OwnWorld::foresee(Forecast& forecast, const Command& command) const {
    PlayerState& sender = foreseenPlayer(forecast, command.player);
    for (const Operation& operation : command.operations) {
        std::visit([&](const auto& op) { useIds(op, sender.lastCounter); }, operation);
        if (const auto* joining = std::get_if<Join>(&operation)) {
            forecast.lastPlayer = std::max(forecast.lastPlayer, joining->player);
        } else if (const auto* input = std::get_if<SetInput>(&operation)) {
            sender.buttons = input->buttons;
        } else if (const auto* control = std::get_if<SetControl>(&operation)) {
            sender.controls.at(control->channel) = control->value;
        }
    }
}

client::CommandNumber OwnWorld::queue(Command command) {
    if (queue_.size() == maxQueuedInWorld) {
        throw Error(ErrorCode::limit, "at most " + std::to_string(maxQueuedInWorld) +
                                          " commands may wait for a tick; advance the world");
    }
    foresee(forecast(), command);
    queue_.push_back(std::move(command));
    return ++lastNumber_;
}

Id OwnWorld::newId(PlayerId player) {
    Forecast& coming = forecast();
    if (player > coming.lastPlayer) {
        throw Error(ErrorCode::notFound, "there is no player " + std::to_string(player));
    }
    return {player, ++foreseenPlayer(coming, player).lastCounter};
}

PlayerId OwnWorld::join(std::string name, std::uint32_t team) {
    const PlayerId player = forecast().lastPlayer + 1;
    Command command{{Join{player, std::move(name), team}}};
    validate(command.operations.front());
    queue(std::move(command));
    return player;
}

void OwnWorld::leave(PlayerId player) {
    queue({{Leave{player}}});
}

void OwnWorld::setInput(PlayerId player, const pawl_input& input) {
    checkList(input.controls, input.control_count, MaxSize{limits::controlChannels}, "controls");
    const PlayerState& before = foreseenPlayer(forecast(), player);
    Command command{.player = player};
    for (std::uint32_t channel = 0; channel < limits::controlChannels; ++channel) {
        const float value = channel < input.control_count ? input.controls[channel] : 0;
        if (value == before.controls.at(channel)) continue;
        command.operations.emplace_back(SetControl{channel, value});
    }
    command.operations.emplace_back(
        SetInput{input.buttons, input.presses | (input.buttons & ~before.buttons), fromC(input.aim),
                 takeBytes(input.data, input.data_size, limits::inputBytes)});
    for (const Operation& operation : command.operations) validate(operation);
    queue(std::move(command));
}

void OwnWorld::advance() {
    std::vector<Command> commands = scheduled();
    scheduledCount_ = commands.size();
    queuedCount_ = queue_.size();
    firstNumber_ = lastNumber_ + 1 - queuedCount_;
    std::ranges::move(queue_, std::back_inserter(commands));
    queue_.clear();
    forecast_.reset();
    turn_ = {};
    if (!rules_) {
        sequel_.events = world_.advance(commands).events;
        return;
    }
    advancing_ = true;
    try {
        turn_ = rules::advance(world_, commands, *rules_, sequel_.events);
    } catch (...) {
        advancing_ = false;
        throw;
    }
    advancing_ = false;
    if (turn_.failure) throw Error(ErrorCode::invalid, *turn_.failure);
}

void OwnWorld::restore(const SavedWorld& saved, Sequel sequel) {
    world_.restore(saved);
    startAfresh(std::move(sequel));
}

void OwnWorld::restore(World world, Sequel sequel) {
    world_ = std::move(world);
    startAfresh(std::move(sequel));
}

void OwnWorld::startAfresh(Sequel sequel) {
    sequel_ = std::move(sequel);
    turn_ = {};
    queue_.clear();
    forecast_.reset();
    scheduledCount_ = queuedCount_ = 0;
}

}  // namespace pawl::c
