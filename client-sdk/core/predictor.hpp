// A second world that runs ahead of the confirmed one with this client's own commands and the
// shared rules. While the server's hashes match its own it takes one step a tick; when one differs
// it rolls back.
#pragma once

#include <deque>

#include "corrections.hpp"
#include "event_ledger.hpp"
#include "pose_history.hpp"

namespace pawl::client {

/// One of this client's commands that the confirmed world has yet to run.
struct PlannedCommand {
    Tick tick = 0;
    std::uint64_t sequence = 0;
    const std::vector<Operation>* operations = nullptr;
};

class Predictor {
public:
    Predictor(const PredictionOptions& options, Execution execution)
        : world_({}, {}, execution), rules_(options.rules), corrections_(options) {}

    /// A file that does not load leaves no rules, and says why in `rulesError`.
    void useRules(const protocol::RulesFile& file);

    /// The confirmed world was replaced or lost: cancels every prediction.
    void reset(std::vector<Notice>& notices);
    /// Call it after each step of the confirmed world. True if this step shows that a prediction
    /// which had held so far is wrong. Unless it `isNew`, the game has already heard its events.
    bool confirm(const wire::TickUpdate& update, const TickResult& result, bool isNew,
                 std::vector<Notice>& notices);

    struct Goal {
        /// Not before the confirmed tick.
        Tick tick = 0;
        PlayerId player = 0;
        /// In the order in which the server will run them.
        std::span<const PlannedCommand> plan{};
        /// If not null, it is given the poses of the last two predicted ticks.
        PoseHistory* poses = nullptr;
    };
    void predict(const World& confirmed, const Goal& goal, std::vector<Notice>& notices);

    [[nodiscard]] const World& world() const { return world_; }
    [[nodiscard]] const std::string& rulesError() const { return rulesError_; }
    [[nodiscard]] Corrections& corrections() { return corrections_; }
    [[nodiscard]] const Corrections& corrections() const { return corrections_; }

private:
    void rewindTo(const World& confirmed);
    /// True if the rules ran, and did not fail.
    bool step(std::span<const Command> commands, bool withRules);

    World world_;
    /// The predicted hash of each tick past the confirmed one.
    std::deque<std::uint64_t> hashes_;
    bool diverged_ = true;
    /// The last of the client's commands that `world_` has run.
    std::uint64_t lastSequence_ = 0;
    EventLedger ledger_;

    std::shared_ptr<rules::SharedRules> rules_;
    std::string rulesError_;
    /// What the rules are told of the last step: of the confirmed world, and of `world_`.
    std::vector<Event> confirmedEvents_;
    std::vector<Event> events_;
    Corrections corrections_;
    /// `world_` has been drawn, so that a change to it would be seen.
    bool shown_ = false;

    SavedWorld copy_;
    /// `world_` at a confirmed tick, and the confirmed commands of up to 64 ticks since.
    SavedWorld base_;
    Optional<std::vector<std::vector<Command>>> sinceBase_;
};

}  // namespace pawl::client
