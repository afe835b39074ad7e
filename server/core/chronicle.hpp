// What a page that has just joined cannot learn from the world: the room's latest mishaps. It is
// kept in memory alone, so it starts when this process opens the room.
#pragma once

#include <deque>
#include <map>

#include "pawl/protocol/wire.hpp"
#include "pawl/world.hpp"

namespace pawl::server {

class Chronicle {
public:
    /// Of breaks, and again of disabled bodies.
    static constexpr std::size_t maxMishaps = 200;
    static constexpr std::size_t maxRulesErrors = 8;
    static constexpr std::size_t maxErrorBytes = 1024;
    /// Past this many joints and links a break has no definition. Joints with no limit, which one
    /// command can give them, may take half.
    static constexpr std::size_t maxDefinitions = 20'000;

    struct Mishap {
        Tick tick = 0;
        Event event{};
        Optional<JointDef> joint{};
        Optional<LinkDef> link{};
        /// Of the event's second body, after that tick.
        Optional<wire::BodyPose> pose{};
    };
    struct Mishaps {
        /// The oldest first.
        std::deque<Mishap> latest{};
        std::uint64_t total = 0;
    };
    struct RulesError {
        /// When it last came.
        Tick tick = 0;
        std::string message{};
    };
    struct Record {
        Tick since = 0;
        Mishaps breaks{};
        /// Only those that are still out.
        Mishaps disabled{};
        std::deque<RulesError> rulesErrors{};
        /// Of the last tick.
        std::vector<PlayerCost> costs{};
    };

    explicit Chronicle(const World& world);

    void afterTick(std::span<const Command> commands, const TickResult& result);
    void noteRulesError(const std::string& error);
    [[nodiscard]] const Record& record() const { return record_; }

private:
    void noteMishap(Mishaps& list, const Event& event);
    /// The world drops a definition as its joint breaks, so a copy has to be at hand by then.
    void copyDefinition(EntityType type, Id id);
    /// A joint can be made or weakened in the very tick in which it breaks.
    void followEdits(std::span<const Command> commands, const TickResult& result);
    void followEdit(const Operation& operation, const std::map<std::string, Id>& brokenByName);

    const World& world_;
    Record record_;
    std::map<Id, JointDef> joints_;
    std::map<Id, LinkDef> links_;
};

}  // namespace pawl::server
