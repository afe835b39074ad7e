#include "memory_journal.hpp"

namespace pawl::viewer {

using namespace protocol;

namespace {

constexpr Tick keyframeTicks = 600;

}  // namespace

MemoryJournal::MemoryJournal(const World& world, std::string name) : name_(std::move(name)) {
    append(encodeRecord(makeKeyframe(world)));
}

void MemoryJournal::addTick(const World& world, std::vector<Command> commands,
                            const TickResult& result) {
    SealedTick sealed{world.tick(), std::move(commands), world.hash()};
    append(encodeRecord(makeTickRecord(world, std::move(sealed), result.events)));
    if (world.tick() % keyframeTicks == 0) append(encodeRecord(makeKeyframe(world)));
}

void MemoryJournal::addRestart(const World& world) {
    Keyframe keyframe = makeKeyframe(world);
    keyframe.restart = true;
    append(encodeRecord(keyframe));
}

std::shared_ptr<JournalReader> MemoryJournal::finish() && {
    return std::make_shared<JournalReader>(std::move(bytes_), name_);
}

void MemoryJournal::append(const Bytes& record) {
    if (bytes_.size() + record.size() > maxFileBytes) {
        throw Error(ErrorCode::limit, "that is too much to hold in memory; lower --ticks");
    }
    bytes_.insert(bytes_.end(), record.begin(), record.end());
}

}  // namespace pawl::viewer
