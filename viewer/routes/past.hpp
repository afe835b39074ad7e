// The events up to any tick, read from the journal, so that they do not depend on the ticks that
// the user has passed through.
#pragma once

#include <deque>

#include "survey.hpp"

namespace pawl::viewer {

class Past {
public:
    /// Whether `write` can do without `load`.
    [[nodiscard]] bool covers(Tick tick) const {
        return held_ && held_->first <= tick && tick <= held_->last;
    }
    /// Reads the segment of that tick, and as many earlier ones as it takes to fill the lists.
    void load(protocol::JournalReader& journal, const Survey& survey, Tick tick);
    /// A member for each list, with its total and its latest events, the oldest first.
    void write(protocol::JsonWriter& json, Tick tick) const;

private:
    struct Entry {
        Tick tick = 0;
        Event event{};
        /// Of its subject.
        std::string name{};
    };
    using Lists = std::array<std::deque<Entry>, listCount>;

    static Lists read(protocol::JournalReader& journal, TickRun ticks);
    void addEarlier(protocol::JournalReader& journal, const Survey::Segment& segment);

    Optional<TickRun> held_;
    /// All of the segment's, after the last few from before it.
    Lists lists_;
    std::array<std::size_t, listCount> carried_{};
    std::array<std::uint64_t, listCount> leftOut_{};
};

}  // namespace pawl::viewer
