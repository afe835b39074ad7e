// What a journal holds, read without simulating it. Its memory grows only with the keyframes.
#pragma once

#include <array>

#include "pawl/replay/recording.hpp"
#include "tick_runs.hpp"

namespace pawl::viewer {

bool isBreak(const Event& event);

/// The kinds of event that the page keeps a list of.
enum class Listed : std::uint8_t { breaks, disabled, ruleEvents };
inline constexpr std::size_t listCount = 3;
Optional<Listed> listOf(const Event& event);

/// The next entry that a world can be brought to. After damage, that is the next sound keyframe.
Optional<protocol::JournalEntry> nextPlayable(protocol::JournalReader& journal,
                                              const replay::Warn& onDamage);

class Survey {
public:
    /// A keyframe, and those of the ticks after it that can be shown.
    struct Segment {
        TickRun ticks{};
        std::uint64_t keyframeHash = 0;
        std::uint32_t revision = 0;
        std::array<std::uint64_t, listCount> events{};
        /// A later keyframe took the place of its last ticks, so `events` may count too many.
        bool shortened = false;
    };

    /// Throws Error if no keyframe reads.
    explicit Survey(protocol::JournalReader& journal);

    /// Reads a later state of the journal, from the last keyframe that it knew. False if that is
    /// another journal, which leaves the survey of no use. Throws Error.
    bool extend(protocol::JournalReader& journal);

    [[nodiscard]] Tick first() const { return spans.front().first; }
    [[nodiscard]] Tick last() const { return spans.back().last; }

    /// The ticks that can be shown. Within a span, each follows from the one before.
    Runs spans;
    std::vector<Segment> segments;
    /// A command or an event is marked at the tick that its step produced.
    LaneMarks commands;
    LaneMarks breaks;
    LaneMarks disabled;
    /// Where a keyframe replaced a different world, as a replica's does after a desync.
    LaneMarks resyncs;
    /// The first 20 places.
    std::vector<std::string> damage;
    std::string tornTail;

private:
    /// True if it met the entry that was the last one before, or a restart.
    bool read(protocol::JournalReader& journal);
    void add(const protocol::Keyframe& keyframe);
    void add(const protocol::TickRecord& record);
    void addDamage(const std::string& message, const std::vector<Tick>& keyframes);
    void trim(Tick first, Tick last);

    Tick lastRead_ = 0;
    std::uint64_t lastHash_ = 0;
    bool afterDamage_ = false;
};

}  // namespace pawl::viewer
