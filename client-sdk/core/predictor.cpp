#include "predictor.hpp"

#include "pawl/rules/lua_rules.hpp"

namespace pawl::client {
namespace {

constexpr std::size_t maxTicksSinceBase = 64;
/// Stepping a body costs about as much as copying this many.
constexpr std::uint64_t copiesPerStep = 4;

}  // namespace

void Predictor::reset(std::vector<Notice>& notices) {
    ledger_.doubtAll();
    ledger_.cancelDoubted(notices);
    hashes_.clear();
    sinceBase_.reset();
    confirmedEvents_.clear();
    corrections_.clear();
    shown_ = false;
    diverged_ = true;
}

void Predictor::useRules(const protocol::RulesFile& file) {
    rules_.reset();
    rulesError_.clear();
    diverged_ = true;
    try {
        if (!file.text.empty()) rules_ = std::make_shared<rules::LuaRules>(file);
    } catch (const Error& error) {
        rulesError_ = error.what();
    }
}

bool Predictor::confirm(const wire::TickUpdate& update, const TickResult& result, bool isNew,
                        std::vector<Notice>& notices) {
    const bool mistaken = !diverged_ && !hashes_.empty() && hashes_.front() != update.hash;
    diverged_ = diverged_ || mistaken || hashes_.empty();
    if (!hashes_.empty()) hashes_.pop_front();

    if (sinceBase_ && sinceBase_->size() == maxTicksSinceBase) sinceBase_.reset();
    if (sinceBase_) sinceBase_->push_back(update.commands);
    confirmedEvents_.clear();
    if (rules_) confirmedEvents_ = result.events;
    if (!isNew) return mistaken;
    for (const Event& event : result.events) ledger_.confirm(update.tick, event, notices);
    ledger_.cancelOverdue(update.tick, notices);
    return mistaken;
}

// Restoring from the confirmed world copies everything, while restoring this world's own save
// copies only what changed. So where most bodies sleep, it is cheaper to restore `base_` and replay
// the confirmed ticks since.
void Predictor::rewindTo(const World& confirmed) {
    const Counts counts = confirmed.counts();
    const std::uint64_t stepCost = copiesPerStep * (counts.awakeBodies + 1);
    if (sinceBase_ && sinceBase_->size() * stepCost < counts.bodies) {
        world_.restore(base_);
        for (const auto& commands : *sinceBase_) world_.advance(commands);
    } else {
        confirmed.save(copy_);
        world_.restore(copy_);
    }
    sinceBase_.reset();
    if (stepCost < counts.bodies) {
        world_.save(base_);
        sinceBase_.emplace();
    }
    hashes_.clear();
    events_ = confirmedEvents_;
    lastSequence_ = 0;
    diverged_ = false;
}

bool Predictor::step(std::span<const Command> commands, bool withRules) {
    if (!withRules) {
        world_.advance(commands);
        events_.clear();
        return false;
    }
    const Optional<std::string> failure =
        rules::advance(world_, commands, *rules_, events_).failure;
    if (failure) rulesError_ = *failure;
    return !failure;
}

void Predictor::predict(const World& confirmed, const Goal& goal, std::vector<Notice>& notices) {
    const Tick shownTick = world_.tick();
    std::vector<Pose> shownPoses;
    const auto keepPoses = [&] {
        const bool corrects = world_.tick() == shownTick && !shownPoses.empty();
        const bool drawn = goal.poses != nullptr && world_.tick() + 1 >= goal.tick;
        if (!corrects && !drawn) return;
        std::vector<Pose> poses = posesOf(world_);
        if (corrects) corrections_.add(shownPoses, poses);
        if (drawn) goal.poses->add(world_.tick(), std::move(poses));
    };
    auto next = goal.plan.begin();
    while (next != goal.plan.end() && next->sequence <= lastSequence_) ++next;
    const bool missed = next != goal.plan.end() && next->tick < world_.tick() && !hashes_.empty();

    const bool rewinding = diverged_ || missed || goal.tick < world_.tick();
    if (rewinding) {
        if (shown_ && corrections_.isOn()) shownPoses = posesOf(world_);
        rewindTo(confirmed);
        ledger_.doubtAll();
        next = goal.plan.begin();
        keepPoses();
    }
    std::vector<Command> commands;
    // Rules that have run out of instructions would do so on every tick of a rollback.
    bool withRules = rules_ != nullptr;
    while (world_.tick() < goal.tick) {
        commands.clear();
        for (; next != goal.plan.end() && next->tick <= world_.tick(); ++next) {
            commands.push_back({*next->operations, goal.player, next->sequence});
            lastSequence_ = next->sequence;
        }
        withRules = step(commands, withRules);
        const TickResult& result = world_.lastResult();
        for (const Event& event : result.events) ledger_.predict(result.tick, event, notices);
        hashes_.push_back(world_.hash());
        keepPoses();
    }
    if (rewinding) ledger_.cancelDoubted(notices);
    shown_ = goal.poses != nullptr;
}

}  // namespace pawl::client
