#include <algorithm>

#include "differences.hpp"

namespace pawl::replay {

using namespace protocol;

namespace {

/// All that a journal says of one tick.
struct Moment {
    Tick tick = 0;
    std::optional<SealedTick> sealed{};
    /// A keyframe hashes sleeping state afresh, so this can differ where the ticks' hashes agree.
    std::optional<std::uint64_t> keyframeHash{};
    std::uint32_t revision = 0;
    std::string build{};

    [[nodiscard]] std::uint64_t hash() const {
        return sealed ? sealed->hash : keyframeHash.value_or(0);
    }
};

/// Reads a journal a tick at a time, with a tick record and its keyframes as one Moment.
class Moments {
public:
    Moments(JournalReader& reader, Tick from) : reader_(&reader) {
        reader.seek(from);
        ahead_ = reader.next();
    }

    [[nodiscard]] const Moment& now() const { return now_; }

    bool advance() {
        if (!ahead_) {
            return false;
        }
        now_.tick = tickOf(*ahead_);
        now_.sealed.reset();
        now_.keyframeHash.reset();
        for (; ahead_ && tickOf(*ahead_) == now_.tick; ahead_ = reader_->next()) {
            if (auto* keyframe = std::get_if<Keyframe>(&*ahead_)) {
                now_.revision = keyframe->revision;
                now_.build = std::move(keyframe->build);
                now_.keyframeHash = keyframe->hash;
            } else {
                now_.sealed = std::move(std::get<TickRecord>(*ahead_).sealed);
            }
        }
        return true;
    }

private:
    JournalReader* reader_;
    std::optional<JournalEntry> ahead_;
    Moment now_;
};

bool inputsDiffer(const Moment& a, const Moment& b) {
    return a.sealed && b.sealed && !identical(a.sealed->commands, b.sealed->commands);
}

/// Compares the states only, so different commands that led to one state count as the same.
Verdict judge(const Moment& a, const Moment& b) {
    if (inputsDiffer(a, b) && a.hash() != b.hash()) {
        return Verdict::inputsDiffered;
    }
    if (a.hash() == b.hash() &&
        (!a.keyframeHash || !b.keyframeHash || a.keyframeHash == b.keyframeHash)) {
        return Verdict::same;
    }
    if (a.revision != b.revision) {
        return Verdict::revisionsDiffered;
    }
    return a.sealed && b.sealed ? Verdict::resultsDiffered : Verdict::statesDiffered;
}

/// The journal's state at a tick, if it has a keyframe there or this build gets its hash.
std::optional<StateImage> stateAt(Recording& recording, Tick tick) {
    JournalReader& reader = recording.journal();
    const std::vector<Tick> keyframes = reader.keyframeTicks();
    // A replica can have two at one tick: the state that went wrong, and then its replacement.
    const auto count = std::count(keyframes.begin(), keyframes.end(), tick);
    reader.seek(count > 1 ? std::max<Tick>(tick, 1) - 1 : tick);
    for (auto entry = reader.next(); count > 0 && entry && tickOf(*entry) <= tick;
         entry = reader.next()) {
        const Keyframe* keyframe = std::get_if<Keyframe>(&*entry);
        if (keyframe != nullptr && keyframe->tick == tick &&
            (!keyframe->restart || keyframes[0] == tick)) {
            return decodeSnapshot(keyframe->snapshot);
        }
    }
    Replayer replayer = recording.replay(std::max<Tick>(tick, 1) - 1);
    replayer.runTo(tick);
    const bool reached = replayer.world().tick() == tick && replayer.matches();
    return reached ? std::optional(replayer.world().image()) : std::nullopt;
}

Divergence::Side describeSide(Recording& recording, const Moment& moment, bool byKeyframe) {
    Replayer replayer = recording.replay(std::max<Tick>(moment.tick, 1) - 1);
    replayer.runTo(moment.tick);
    const std::uint64_t hash = byKeyframe ? moment.keyframeHash.value_or(0) : moment.hash();
    return {recording.path(), moment.build, replayer.world().hash() == hash,
            moment.sealed ? moment.sealed->commands : std::vector<Command>(), moment.revision};
}

/// Compares the states at the bad tick, or else at the next keyframe where both are known.
void compareEarliestStates(Divergence& found, Recording& a, Recording& b) {
    std::vector<Tick> candidates{found.tick};
    for (Recording* recording : {&a, &b}) {
        const std::vector<Tick> keyframes = recording->journal().keyframeTicks();
        const auto next = std::find_if(keyframes.begin(), keyframes.end(),
                                       [&](Tick tick) { return tick > found.tick; });
        if (next != keyframes.end()) {
            candidates.push_back(*next);
        }
    }
    std::sort(candidates.begin(), candidates.end());
    for (const Tick tick : candidates) {
        std::optional<StateImage> stateA = stateAt(a, tick);
        std::optional<StateImage> stateB = stateA ? stateAt(b, tick) : std::nullopt;
        if (stateA && stateB) {
            found.stateTick = tick;
            compareStates(found, std::move(*stateA), std::move(*stateB));
            return;
        }
    }
    found.note =
        "this build cannot get both states, and no later keyframe has them, so no field "
        "can be named";
}

Divergence compareJournals(Recording& a, Recording& b) {
    const Tick start = std::max(a.journal().keyframeTicks()[0], b.journal().keyframeTicks()[0]);
    Moments inA(a.journal(), start);
    Moments inB(b.journal(), start);
    Divergence found;
    bool overlap = false;
    // The first tick whose commands differed but changed no state, as with a refused command.
    std::optional<std::array<Moment, 2>> harmless;
    for (bool more = inA.advance() && inB.advance(); more;) {
        if (inA.now().tick != inB.now().tick) {
            more = (inA.now().tick < inB.now().tick ? inA : inB).advance();
            continue;
        }
        overlap = true;
        found.tick = found.stateTick = inA.now().tick;
        found.verdict = judge(inA.now(), inB.now());
        if (!harmless && found.verdict == Verdict::same && inputsDiffer(inA.now(), inB.now())) {
            harmless = {inA.now(), inB.now()};
        }
        more = found.verdict == Verdict::same && inA.advance() && inB.advance();
    }
    a.warnOfTornTail();
    b.warnOfTornTail();
    if (!overlap) {
        throw Error(ErrorCode::invalid, "the two journals have no tick in common");
    }
    found.sides = {{{a.path(), inA.now().build}, {b.path(), inB.now().build}}};
    if (found.verdict == Verdict::same && harmless) {
        found.note = "the states are equal all the same, up to tick " + std::to_string(found.tick);
        found.verdict = Verdict::inputsDiffered;
        found.tick = found.stateTick = harmless->front().tick;
        found.sides = {describeSide(a, harmless->front(), false),
                       describeSide(b, harmless->back(), false)};
        return found;
    }
    if (found.verdict == Verdict::same) {
        return found;
    }
    if (harmless) {
        found.note = "the commands that made tick " + std::to_string(harmless->front().tick) +
                     " differed too, and changed no state";
    }
    const bool byKeyframe =
        found.verdict != Verdict::inputsDiffered && inA.now().hash() == inB.now().hash();
    found.sides = {describeSide(a, inA.now(), byKeyframe), describeSide(b, inB.now(), byKeyframe)};
    compareEarliestStates(found, a, b);
    for (Moments again(a.journal(), 0); again.now().tick < found.tick && again.advance();) {
        if (const std::optional<SealedTick>& sealed = again.now().sealed) {
            noteTouching(found, *sealed);
        }
    }
    return found;
}

/// The tick of whichever snapshot loads, since the other may be damaged.
Tick snapshotTick(const Recording& first, const Recording& second) {
    if (first.type() != FileType::snapshot) {
        return World(second.snapshot()).tick();
    }
    try {
        return World(first.snapshot()).tick();
    } catch (const Error&) {
        if (second.type() != FileType::snapshot) {
            throw;
        }
        return World(second.snapshot()).tick();
    }
}

StateImage requireState(Recording& recording, Tick tick) {
    if (recording.type() == FileType::snapshot) {
        return recording.snapshot();
    }
    std::optional<StateImage> state = stateAt(recording, tick);
    if (!state) {
        throw Error(ErrorCode::invalid, recording.path() + ": its state at the snapshot's tick, " +
                                            std::to_string(tick) + ", cannot be had");
    }
    return std::move(*state);
}

}  // namespace

Divergence compareRecordings(Recording& a, Recording& b) {
    if (a.type() != FileType::snapshot && b.type() != FileType::snapshot) {
        return compareJournals(a, b);
    }
    const Tick tick = snapshotTick(a, b);
    Divergence found{Verdict::same, tick, tick, {{{a.path()}, {b.path()}}}};
    compareStates(found, requireState(a, tick), requireState(b, tick));
    found.verdict = found.differences.empty() ? Verdict::same : Verdict::statesDiffered;
    return found;
}

}  // namespace pawl::replay
