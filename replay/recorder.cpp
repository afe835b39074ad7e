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
                   std::vector<ScriptedCommand> script)
    : keyframeEvery_(requirePositive(keyframeEvery)),
      script_(std::move(script)),
      storage_(openNewJournal(path)),
      writer_(*storage_) {
    startSegment(world);
}

const TickResult& Recorder::advance(World& world, std::vector<Command> commands) {
    // The world must see exactly the commands that a replay will decode.
    for (Command& command : commands) {
        command = decode<Command>(encode(command), {.maxMemoryBytes = maxEncodedBytes});
    }
    const TickResult& result = world.advance(commands);
    SealedTick sealed{world.tick(), std::move(commands), world.hash()};
    writer_.append(encodeRecord(makeTickRecord(world, std::move(sealed), result.events)));
    if (world.tick() % keyframeEvery_ == 0 || writer_.segmentBytes() > maxSegmentBytes) {
        startSegment(world);
    }
    return result;
}

void Recorder::startSegment(const World& world) {
    writer_.startSegment(world.tick(), encodeRecord(makeKeyframe(world, script_)));
}

}  // namespace pawl::replay
