#include "core/ticker.hpp"

#include "core/room_metadata.hpp"
#include "pawl/protocol/bundle.hpp"
#include "pawl/protocol/codec.hpp"
#include "pawl/protocol/json_writer.hpp"

namespace pawl::server {
namespace {

/// A dozing room's keyframes are this many intervals apart.
constexpr Tick dozingKeyframeStretch = 4;
constexpr std::size_t maxSegmentBytes = 16 << 20;
/// A journal's events are only a listing, since a replay gives them all again.
constexpr std::size_t maxJournaledTouches = 64;

}  // namespace

bool Ticker::dozing() const {
    return quiet_ && room_.run.runsByClock() && room_.clients.empty() && room_.hostCommands.idle();
}

std::vector<Command> Ticker::gatherCommands(Time now) {
    std::vector<Command> commands;
    commands.reserve(room_.clients.size());
    TickBudget budget(room_.timeline.world(), room_.limits);
    const std::set<PlayerId> bots = room_.hostCommands.newPlayers();
    room_.roster.addJoins(commands, bots.empty() ? Optional<PlayerId>() : *bots.begin());
    room_.hostCommands.addCommands(commands, budget, [&](PlayerId joining) {
        if (bots.contains(joining)) room_.roster.addJoins(commands, joining);
    });
    if (!bots.empty()) room_.roster.addJoins(commands, std::nullopt);
    room_.roster.addCommands(commands, budget, room_.rules.mayVeto() ? &room_.rules : nullptr);
    room_.roster.addLeaves(commands, now);
    return commands;
}

void Ticker::takeTick(Time now, std::uint32_t tickRate) {
    const World& world = room_.timeline.world();
    const bool hadIssued = !room_.hostCommands.issued().empty();
    std::vector<Command> commands = gatherCommands(now);

    const TickResult& result = room_.rules.advance(commands, now);
    room_.hostCommands.issue(room_.rules.afterTick(world, commands, result));
    room_.match.afterTick(commands, result);
    const Counts counts = world.counts();
    quiet_ = commands.empty() && counts.awakeBodies == 0;

    protocol::TickRecord record =
        protocol::makeTickRecord(world, {result.tick, std::move(commands), world.hash()},
                                 result.events, maxJournaledTouches);
    record.ruledCommands = static_cast<std::uint32_t>(room_.rules.ruledCommands());
    RoomMetadata changes = metadata();
    if (room_.match.takeChanges(changes) || hadIssued || !changes.issued.empty()) {
        record.metadata = protocol::encode(changes);
    }
    Bytes packed = protocol::packCommands(record.sealed.commands);
    room_.journal.add(record, packed);

    room_.report.countTick(record.sealed.commands, result, counts);
    room_.hostCommands.afterTick(result);
    room_.roster.afterTick(record.sealed.commands, result);
    room_.viewers.afterTick(record.sealed.commands, result, tickRate);
    room_.timeline.history().add(record.sealed.hash, std::move(record.sealed.commands),
                                 std::move(packed));
    keyframeIfDue();
    if (room_.match.finished()) room_.run.finishMatch();
    haltIfRulesFailed();
}

void Ticker::haltIfRulesFailed() {
    if (const Optional<std::string>& failure = room_.rules.failure()) {
        room_.report.log(LogLevel::error, "paused, since its rules failed: " + *failure);
        room_.report.noteRulesError(*failure);
        room_.run.setHalt("its rules failed: " + *failure);
    }
}

void Ticker::keyframeIfDue() {
    const Tick tick = room_.timeline.last();
    const bool canWait = dozing() && tick - room_.journal.lastKeyframe() <
                                         dozingKeyframeStretch * room_.run.settings().keyframeTicks;
    if ((room_.timeline.history().isKeyframeTick(tick + keyframeLead_) && !canWait) ||
        room_.journal.bytesSinceKeyframe() > maxSegmentBytes) {
        room_.journal.addKeyframe(keyframeHeader());
    }
}

RoomMetadata Ticker::metadata() const {
    return {room_.run.settings(), room_.hostCommands.issued()};
}

protocol::Keyframe Ticker::keyframeHeader() const {
    const Timeline& timeline = room_.timeline;
    const std::uint64_t hash = timeline.world().freshHash();
    if (hash != timeline.history().hashAt(timeline.last())) {
        throw Error(ErrorCode::corrupt,
                    "the world's state was damaged in memory; restart to resume from the journal");
    }
    RoomMetadata all = metadata();
    room_.match.addAllTo(all);
    protocol::Keyframe keyframe{.tick = timeline.last(),
                                .hash = hash,
                                .revision = simulationRevision,
                                .build = protocol::buildDescription(),
                                .metadata = protocol::encode(all),
                                .script = room_.hostCommands.remainingScript()};
    room_.rules.addTo(keyframe);
    return keyframe;
}

}  // namespace pawl::server
