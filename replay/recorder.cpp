#include "pawl/replay/recorder.hpp"

#include "pawl/protocol/codec.hpp"

namespace pawl::replay {

using namespace protocol;

namespace {

constexpr std::uint64_t maxSegmentBytes = std::uint64_t{64} << 20;

Tick requirePositive(Tick keyframeEvery) {
    if (keyframeEvery == 0) {
        throw Error(ErrorCode::invalid, "keyframes must be at least one tick apart");
    }
    return keyframeEvery;
}

/// The world must see exactly the commands that a replay will decode.
void normalize(std::vector<Command>& commands) {
    for (Command& command : commands) {
        command = decode<Command>(encode(command), {.maxMemoryBytes = maxEncodedBytes});
    }
}

}  // namespace

std::unique_ptr<Storage> openNewJournal(const std::string& path) {
    std::unique_ptr<Storage> folder = openFolder(path, Access::write);
    if (!JournalReader(*folder).keyframeTicks().empty()) {
        throw Error(ErrorCode::taken,
                    path + ": a journal is here already; remove it or pick another path");
    }
    return folder;
}

Recorder::Recorder(const std::string& path, const World& world, Tick keyframeEvery,
                   std::vector<ScriptedCommand> script, RulesFile rules)
    : keyframeEvery_(requirePositive(keyframeEvery)),
      script_(std::move(script)),
      rules_(std::move(rules)),
      storage_(openNewJournal(path)),
      writer_(*storage_) {
    startSegment(world);
}

const TickResult& Recorder::advance(World& world, std::vector<Command> commands) {
    normalize(commands);
    const TickResult& result = world.advance(commands);
    record(world, std::move(commands), 0);
    return result;
}

rules::Turn Recorder::advance(World& world, std::vector<Command> commands,
                              rules::SharedRules& rules) {
    normalize(commands);
    rules::Turn turn = rules::advance(world, commands, rules, events_);
    commands.insert(commands.end(), turn.commands.begin(), turn.commands.end());
    record(world, std::move(commands), turn.commands.size());
    return turn;
}

void Recorder::record(const World& world, std::vector<Command> commands,
                      std::size_t ruledCommands) {
    SealedTick sealed{world.tick(), std::move(commands), world.hash()};
    TickRecord record = makeTickRecord(world, std::move(sealed), world.lastResult().events);
    record.ruledCommands = static_cast<std::uint32_t>(ruledCommands);
    writer_.append(encodeRecord(record));
    if (world.tick() % keyframeEvery_ == 0 || writer_.segmentBytes() > maxSegmentBytes) {
        startSegment(world);
    }
}

void Recorder::startSegment(const World& world) {
    Keyframe keyframe = makeKeyframe(world, script_);
    keyframe.rules = rules_;
    keyframe.events = events_;
    writer_.startSegment(world.tick(), encodeRecord(keyframe));
}

}  // namespace pawl::replay
