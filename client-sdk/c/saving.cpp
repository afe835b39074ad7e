// Copies of a world: clones, checkpoints and bytes.
#include "batch.hpp"
#include "own_world.hpp"
#include "pawl/protocol/bundle.hpp"
#include "pawl/protocol/journal.hpp"
#include "pawl/protocol/snapshot.hpp"

using namespace pawl;
using namespace pawl::c;

// NOLINTNEXTLINE(readability-identifier-naming): the C header names it.
struct pawl_checkpoint {
    SavedWorld world{};
    /// Empty until something is saved.
    Optional<Sequel> sequel{};
};

namespace {

/// While rules run, a tick is half applied, and a copy could never finish it.
const World& worldBetweenTicks(pawl_world* world) {
    const World& state = required(world, "the world").replica();
    if (state.lastResult().tick > state.tick()) {
        throw Error(ErrorCode::misuse, "a world cannot be copied from within its rules");
    }
    return state;
}

Sequel sequelOf(const pawl_world& world) {
    const OwnWorld* own = ownIfAny(world);
    return own != nullptr ? own->sequel() : Sequel{nullptr, world.replica().lastResult().events};
}

/// What pawl_world_save writes is a journal that has one keyframe and no ticks.
protocol::Keyframe onlyKeyframeIn(Bytes bytes) {
    protocol::JournalReader reader(std::move(bytes), "the saved world");
    Optional<protocol::JournalEntry> first = reader.next();
    if (first && reader.next()) {
        throw Error(ErrorCode::invalid, "this is a whole journal; open it as a replay");
    }
    if (!first || reader.tornTail()) {
        throw Error(ErrorCode::corrupt, "the saved world is damaged, or is not one");
    }
    return std::get<protocol::Keyframe>(std::move(*first));
}

}  // namespace

pawl_code pawl_world_clone(pawl_world* world, pawl_world** copy) {
    return guarded([&] {
        required(copy, "the pointer to set") = nullptr;
        SavedWorld saved;
        worldBetweenTicks(world).save(saved);
        World state;
        state.restore(saved);
        auto made = std::make_unique<OwnWorld>(std::move(state), sequelOf(*world));
        if (const OwnWorld* original = ownIfAny(*world)) made->imitate(*original);
        *copy = &made.release()->handle;
    });
}

pawl_code pawl_checkpoint_create(pawl_checkpoint** checkpoint) {
    return guarded([&] {
        required(checkpoint, "the pointer to set") = nullptr;
        *checkpoint = std::make_unique<pawl_checkpoint>().release();
    });
}

pawl_code pawl_checkpoint_destroy(pawl_checkpoint* checkpoint) {
    delete checkpoint;
    return PAWL_OK;
}

pawl_code pawl_world_save_checkpoint(pawl_world* world, pawl_checkpoint* checkpoint) {
    return guarded([&] {
        const World& source = worldBetweenTicks(world);
        // If memory runs out, half of a copy must not be restored.
        required(checkpoint, "the checkpoint").sequel.reset();
        source.save(checkpoint->world);
        checkpoint->sequel = sequelOf(*world);
    });
}

pawl_code pawl_world_restore_checkpoint(pawl_world* world, const pawl_checkpoint* checkpoint) {
    return guarded([&] {
        OwnWorld& own = changeableWorld(world);
        const Optional<Sequel>& sequel = required(checkpoint, "the checkpoint").sequel;
        if (!sequel) throw Error(ErrorCode::misuse, "nothing has been saved in this checkpoint");
        own.restore(checkpoint->world, *sequel);
    });
}

pawl_code pawl_world_save(pawl_world* world, const uint8_t** bytes, size_t* size) {
    return guarded([&] {
        required(bytes, "bytes") = nullptr;
        required(size, "size") = 0;
        const World& source = worldBetweenTicks(world);
        Sequel sequel = sequelOf(*world);
        protocol::Keyframe keyframe = sequel.script ? protocol::makeKeyframe(source, *sequel.script)
                                                    : protocol::makeKeyframe(source);
        keyframe.events = std::move(sequel.events);
        world->answers.saved = protocol::encodeRecord(keyframe);
        *bytes = world->answers.saved.data();
        *size = world->answers.saved.size();
    });
}

pawl_code pawl_world_restore(pawl_world* world, const uint8_t* bytes, size_t size) {
    return guarded([&] {
        OwnWorld& own = changeableWorld(world);
        Bytes given = takeBytes(&required(bytes, "bytes"), size, MaxSize{protocol::maxFileBytes});
        if (protocol::identifyFile(given) == protocol::FileType::snapshot) {
            own.restore(World(protocol::decodeSnapshot(given)), {});
            return;
        }
        protocol::Keyframe keyframe = onlyKeyframeIn(std::move(given));
        if (!std::ranges::is_sorted(keyframe.script, {}, &protocol::ScriptedCommand::tick)) {
            throw Error(ErrorCode::corrupt, "the saved world's script is out of order");
        }
        own.restore(World(protocol::decodeSnapshot(keyframe.snapshot)),
                    {std::make_shared<const std::vector<protocol::ScriptedCommand>>(
                         std::move(keyframe.script)),
                     std::move(keyframe.events)});
    });
}
