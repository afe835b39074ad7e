// What `pawl view` has open. A bundle's two sides, a snapshot and a scene are each made into a
// journal in memory, so that one kind of playback serves them all.
#pragma once

#include "audit.hpp"
#include "pawl/replay/diff.hpp"
#include "pawl/viewer/routes.hpp"

namespace pawl::viewer {

struct Reel {
    struct Bundle {
        Tick tick = 0;
        std::string path{};
    };

    std::string path{};
    /// "journal", "bundle", "snapshot" or "scene".
    std::string_view kind{};
    Marks marks{};
    /// Later ticks were not recorded. They show what would follow with no commands.
    Tick lastRecorded = 0;
    /// One world, or a bundle's server and then its replica.
    std::vector<replay::Playback> sides{};
    Optional<replay::Divergence> divergence{};
    /// Those that a server wrote beside this journal, by tick.
    std::vector<Bundle> bundles{};
    std::unique_ptr<Audit> audit{};
};

/// Throws Error.
Reel openReel(const std::string& path, const OpenOptions& options);

}  // namespace pawl::viewer
