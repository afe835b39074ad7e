// Checks a journal's hashes on a thread of its own, while the user looks at it.
#pragma once

#include <mutex>
#include <thread>

#include "marks.hpp"
#include "pawl/replay/playback.hpp"

namespace pawl::viewer {

class Audit {
public:
    Audit(replay::Recording journal, Tick last);

    /// The members `done`, `tick`, `unchecked` and `mismatches`, as they stand.
    void write(protocol::JsonWriter& json) const;

private:
    void run(const std::stop_token& stop, replay::Playback& playback, Tick last);

    mutable std::mutex mutex_;
    bool done_ = false;
    Tick tick_ = 0;
    /// Some ticks are of another simulation revision, or could not be read.
    bool unchecked_ = false;
    /// The first wrong hash after each keyframe.
    TickRuns mismatches_;
    std::jthread thread_;
};

}  // namespace pawl::viewer
