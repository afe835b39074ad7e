// Finds the first tick at which two recordings differ, and why.
#pragma once

#include <array>

#include "pawl/protocol/snapshot.hpp"
#include "pawl/replay/recording.hpp"

namespace pawl::replay {

enum class Verdict : std::uint8_t {
    same,
    /// Equal states were given different commands.
    inputsDiffered,
    /// Equal states and commands gave different results.
    resultsDiffered,
    /// They differ from the first tick that both have.
    statesDiffered,
    revisionsDiffered,
};
constexpr auto namesOf(Verdict /*tag*/) {
    return nameList("same", "inputs_differed", "results_differed", "states_differed",
                    "revisions_differed");
}

struct Divergence {
    struct Side {
        std::string name{};
        std::string build{};
        /// This build gets the side's hash from the side's commands.
        bool reproduced = false;
        /// The commands of the step that produced `tick`.
        std::vector<Command> commands{};
        /// Of the simulation that recorded it; 0 if that is not known.
        std::uint32_t revision = 0;
    };

    Verdict verdict = Verdict::same;
    /// The first tick that differs, or else the last that both sides have.
    Tick tick = 0;
    /// The tick whose states were compared. It is later than `tick` if one side has none there.
    Tick stateTick = 0;
    std::array<Side, 2> sides{};
    /// At most 100.
    std::vector<protocol::Difference> differences{};
    /// The last five of side A's commands that name `subject`.
    std::vector<protocol::ScriptedCommand> touching{};
    /// What limited the search, if anything did.
    std::string note{};
    /// The first entity that differs. For a shape, it is the body that has the shape.
    Ref subject{};

    [[nodiscard]] bool commandsDiffer() const;
};

/// Each is a journal or a snapshot. Throws Error, also if they have no tick in common.
Divergence compareRecordings(Recording& a, Recording& b);

}  // namespace pawl::replay
