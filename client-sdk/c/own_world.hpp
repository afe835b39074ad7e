// A world of the caller's own, with its script, its rules and the commands for its next tick.
#pragma once

#include <map>

#include "held_world.hpp"
#include "pawl/rules/lua_rules.hpp"
#include "pawl/worlds.h"

namespace pawl::c {

inline constexpr std::size_t maxQueuedInWorld = 65'536;

/// What must be saved beside a world's state, for it to go on in the same way.
struct Sequel {
    /// By tick. Null if there is none.
    std::shared_ptr<const std::vector<protocol::ScriptedCommand>> script{};
    /// Of the last step, for the rules.
    std::vector<Event> events{};
};

class OwnWorld final : public HeldWorld {
public:
    OwnWorld(World world, Sequel sequel) : world_(std::move(world)), sequel_(std::move(sequel)) {}

    [[nodiscard]] const World& world() const override { return world_; }
    [[nodiscard]] std::vector<client::Notice> notices() const override;
    [[nodiscard]] const Sequel& sequel() const { return sequel_; }
    [[nodiscard]] const rules::Turn& lastTurn() const { return turn_; }
    [[nodiscard]] bool isAdvancing() const { return advancing_; }

    void setRules(pawl_rules_callback call, void* context);
    void setRules(const protocol::RulesFile& file, std::string_view settingsJson);
    /// Takes on another's rules and queue.
    void imitate(const OwnWorld& original);

    client::CommandNumber queue(Command command);
    Id newId(PlayerId player);
    PlayerId join(std::string name, std::uint32_t team);
    void leave(PlayerId player);
    void setInput(PlayerId player, const pawl_input& input);

    /// Throws Error after the step if the rules failed.
    void advance();
    void restore(const SavedWorld& saved, Sequel sequel);
    void restore(World world, Sequel sequel);

private:
    /// What the world will have once the commands for the next tick have applied. Ids may be
    /// skipped, so it does no harm that a command which is refused is counted too.
    struct Forecast {
        PlayerId lastPlayer = 0;
        std::map<PlayerId, PlayerState> players{};
    };
    struct RulesSource {
        pawl_rules_callback call = nullptr;
        void* context = nullptr;
        protocol::RulesFile file{};
        /// What Lua's `start` issued, for tick 0.
        std::vector<Command> opening{};
    };

    /// Those of the script and of `start` for the next tick.
    [[nodiscard]] std::vector<Command> scheduled() const;
    Forecast& forecast();
    PlayerState& foreseenPlayer(Forecast& forecast, PlayerId player) const;
    void foresee(Forecast& forecast, const Command& command) const;
    void startAfresh(Sequel sequel);

    World world_;
    Sequel sequel_;
    RulesSource rulesSource_;
    std::shared_ptr<rules::SharedRules> rules_;
    pawl_game game_{{.game = &game_}};
    rules::Turn turn_;
    bool advancing_ = false;

    std::vector<Command> queue_;
    client::CommandNumber lastNumber_ = 0;
    Optional<Forecast> forecast_;
    /// The last step's outcomes are of these scheduled commands, these queued, and then the rules'.
    std::size_t scheduledCount_ = 0;
    std::size_t queuedCount_ = 0;
    client::CommandNumber firstNumber_ = 0;
};

/// Null if the world is not the caller's own.
inline OwnWorld* ownIfAny(const pawl_world& world) {
    return dynamic_cast<OwnWorld*>(world.held);
}

/// Throws Error unless the caller may change this world now.
OwnWorld& changeableWorld(pawl_world* world);

}  // namespace pawl::c
