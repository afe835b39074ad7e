#include "predictor.hpp"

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
    diverged_ = true;
}

bool Predictor::confirm(const wire::TickUpdate& update, std::span<const Event> events,
                        std::vector<Notice>& notices) {
    const bool mistaken = !diverged_ && !hashes_.empty() && hashes_.front() != update.hash;
    diverged_ = diverged_ || mistaken || hashes_.empty();
    if (!hashes_.empty()) hashes_.pop_front();

    if (sinceBase_ && sinceBase_->size() == maxTicksSinceBase) sinceBase_.reset();
    if (sinceBase_) sinceBase_->push_back(update.commands);
    for (const Event& event : events) ledger_.confirm(update.tick, event, notices);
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
    lastSequence_ = 0;
    diverged_ = false;
}

void Predictor::predict(const World& confirmed, const Goal& goal, std::vector<Notice>& notices) {
    const auto keepPoses = [&] {
        if (goal.poses != nullptr && world_.tick() + 1 >= goal.tick) {
            goal.poses->add(world_.tick(), posesOf(world_));
        }
    };
    auto next = goal.plan.begin();
    while (next != goal.plan.end() && next->sequence <= lastSequence_) ++next;
    const bool missed = next != goal.plan.end() && next->tick < world_.tick() && !hashes_.empty();

    const bool rewinding = diverged_ || missed || goal.tick < world_.tick();
    if (rewinding) {
        rewindTo(confirmed);
        ledger_.doubtAll();
        next = goal.plan.begin();
        keepPoses();
    }
    std::vector<Command> commands;
    while (world_.tick() < goal.tick) {
        commands.clear();
        for (; next != goal.plan.end() && next->tick <= world_.tick(); ++next) {
            commands.push_back({*next->operations, goal.player, next->sequence});
            lastSequence_ = next->sequence;
        }
        const TickResult& result = world_.advance(commands);
        for (const Event& event : result.events) ledger_.predict(result.tick, event, notices);
        hashes_.push_back(world_.hash());
        keepPoses();
    }
    if (rewinding) ledger_.cancelDoubted(notices);
}

}  // namespace pawl::client
