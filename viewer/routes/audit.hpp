// Checks a journal's hashes on a thread of its own, while the user looks at it.
#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "rules_rerun.hpp"
#include "survey.hpp"

namespace pawl::viewer {

class Audit {
public:
    /// `notify` hears, on the audit's thread, of wrong hashes, and of how many of the ticks in
    /// `spans` matched once the first pass is over.
    Audit(std::string path, Runs spans, replay::Warn notify);

    /// The journal has changed, so it goes on from where it had got to.
    void resume();
    /// What it has found among those ticks so far, as an object.
    void write(protocol::JsonWriter& json, const Runs& spans) const;

private:
    void run(const std::stop_token& stop);
    void readOn(const std::stop_token& stop);
    void check(const protocol::Keyframe& keyframe);
    void check(const protocol::TickRecord& record);
    void compare(std::uint64_t recorded);
    void noteMismatch();
    void noteRulesError(const std::string& message);
    void announce() const;

    std::string path_;
    Runs firstSpans_;
    replay::Warn notify_;

    // The thread's own.
    World world_;
    Tick lastRead_ = 0;
    /// The tick and hash of the keyframe that the world came from.
    Optional<std::pair<Tick, std::uint64_t>> keyframe_;
    /// The segment is of this build's revision, and every hash in it has matched so far.
    bool agrees_ = false;
    Optional<RulesRerun> rules_;

    mutable std::mutex mutex_;
    std::condition_variable_any wake_;
    bool due_ = true;
    bool busy_ = false;
    /// At most one run for each keyframe.
    Runs matched_;
    /// The first wrong hash after each keyframe, for the last 1,000 that have one.
    std::set<Tick> mismatches_;
    /// The last 100, by the tick that their step produced.
    std::map<Tick, std::string> rulesErrors_;
    /// Why the last pass ended early, if it did.
    std::string failure_;
    std::jthread thread_;
};

}  // namespace pawl::viewer
