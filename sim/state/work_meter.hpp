// Adds up what each player costs in one tick. A charge must follow from state and commands alone,
// never from a cache or an order of visits, because it decides which bodies are disabled.
#pragma once

#include <numeric>

#include "state/game_cache.hpp"

namespace pawl {

/// About a nanosecond of one core.
using Work = std::uint64_t;

class WorkMeter {
public:
    /// A player's tick.
    struct Account {
        Work commands = 0;
        Work bodies = 0;
        /// The part of `bodies` that came from those that have since been disabled.
        Work shed = 0;
        /// Sweeping their bodies, whoever paid for it.
        Work swept = 0;
        /// What each of their joints may take of a direct solve, in block products.
        std::uint64_t blocksPerJoint = 0;
        /// How much they have in the world: the sum, over their shapes, of the body's radius.
        double extent = 0;

        [[nodiscard]] Work standing() const { return bodies - shed; }
    };

    void beginTick() {
        accounts_.clear();
        replanned.clear();
    }
    /// Bodies can be charged from here on. `shared` says that several threads may do so.
    void beginStep(const GameCache& game, bool shared) {
        shared_ = shared;
        active_ = false;
        unmetered_ = 0;
        game.meteredBodies.forEach([&](Slot body) {
            if (body >= bodies_.size()) bodies_.resize(game.accounts.size());
            bodies_[body] = {};
            account(game.accounts[body]);
            active_ = true;
        });
    }
    /// False if the step has no body to charge.
    [[nodiscard]] bool isActive() const { return active_; }

    Account& account(Slot player) {
        if (player >= accounts_.size()) accounts_.resize(player + 1);
        return accounts_[player];
    }
    /// By the players' slots. Those past the end have been charged nothing.
    [[nodiscard]] std::span<const Account> accounts() const { return accounts_; }

    void charge(Slot player, Slot body, WorkKind kind, Work work) {
        add(bodies_[body][static_cast<std::size_t>(kind) - 1], work);
        add(accounts_[player].bodies, work);
    }
    /// For the host's bodies, in a step that has others too.
    void countUnmetered(Work work) {
        if (active_) add(unmetered_, work);
    }
    [[nodiscard]] Work unmetered() const { return unmetered_; }
    [[nodiscard]] Work workOf(Slot body) const {
        return std::accumulate(bodies_[body].begin(), bodies_[body].end(), Work{0});
    }
    [[nodiscard]] WorkKind dearestKindOf(Slot body) const {
        const BodyWork& work = bodies_[body];
        return static_cast<WorkKind>(1 + std::max_element(work.begin(), work.end()) - work.begin());
    }

    /// A running total of edits to the world, whose rise over a command is charged to its sender.
    Work edits = 0;
    /// Bodies whose joints have been edited since the last solve.
    SlotSet replanned;

private:
    using BodyWork = std::array<Work, namesOf(WorkKind{}).size() - 1>;

    void add(Work& total, Work work) const {
        if (shared_) {
            __atomic_fetch_add(&total, work, __ATOMIC_RELAXED);
        } else {
            total += work;
        }
    }

    std::vector<Account> accounts_;
    std::vector<BodyWork> bodies_;
    Work unmetered_ = 0;
    bool shared_ = false;
    bool active_ = false;
};

}  // namespace pawl
