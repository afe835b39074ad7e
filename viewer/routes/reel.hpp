// What `pawl view` has open. A bundle's two sides, a snapshot and a scene are each made into a
// journal in memory, so that one kind of playback serves them all.
#pragma once

#include "audit.hpp"
#include "past.hpp"
#include "pawl/replay/diff.hpp"
#include "pawl/replay/playback.hpp"
#include "pawl/viewer/routes.hpp"

namespace pawl::viewer {

struct Reel {
    struct Bundle {
        Tick tick = 0;
        std::string path{};
    };

    /// Differs each time that anything is opened, so that a page can tell that it is out of date.
    std::string id{};
    std::string path{};
    /// "journal", "bundle", "snapshot" or "scene".
    std::string_view kind{};
    Survey survey;
    /// The first side's.
    std::shared_ptr<protocol::JournalReader> journal{};
    /// Later ticks were not recorded. They show what would follow with no commands.
    Tick lastRecorded = 0;
    /// One world, or a bundle's server and then its replica.
    std::vector<replay::Playback> sides{};
    Past past{};
    Optional<replay::Divergence> divergence{};
    /// Those that a server wrote beside this journal. Each keeps its place as more are found.
    std::vector<Bundle> bundles{};
    std::unique_ptr<Audit> audit{};
};

/// Throws Error.
Reel openReel(const std::string& path, const OpenOptions& options);
/// Adds those that are new beside a journal, up to 1,000 in all.
void addBundles(Reel& reel);
/// Throws Error, with the reason, if the reel lacks that tick.
TickRun spanAt(const Reel& reel, Tick tick);
/// The simulation revisions that recorded any of a journal, but for this build's.
std::set<std::uint32_t> otherRevisions(const Reel& reel);

}  // namespace pawl::viewer
