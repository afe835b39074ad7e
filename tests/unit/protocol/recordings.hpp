// Journals for tests to read, damage and compare.
#pragma once

#include "helpers.hpp"
#include "pawl/protocol/bundle.hpp"
#include "pawl/protocol/journal.hpp"
#include "pawl/protocol/snapshot.hpp"

namespace pawl::protocol {

inline World withFlippedVelocity(const World& world) {
    StateImage image = world.labelledImage();
    flipBit(image, "crate", "velocity.x", 20);
    return World(image);
}

struct RecordingPlan {
    std::string scene{crateScene};
    Tick ticks = 25;
    Tick keyframeEvery = 10;
    /// The crate's velocity goes wrong in the step that makes this tick.
    Tick faultAt = 0;
    Retention retention{};
};

/// Returns the hash at each tick.
inline std::vector<std::uint64_t> record(Storage& storage, const RecordingPlan& plan = {}) {
    const Scene scene = readScene(plan.scene, "s");
    World world = makeWorld(scene);
    JournalWriter writer(storage, plan.retention);
    writer.startSegment(0, encodeRecord(makeKeyframe(world, scene.script, {1})));
    std::vector<std::uint64_t> hashes{world.hash()};
    for (Tick tick = 1; tick <= plan.ticks; ++tick) {
        const std::vector<Command> commands = commandsAt(scene, tick - 1);
        const std::vector<Event> events = world.advance(commands).events;
        if (tick == plan.faultAt) {
            world = withFlippedVelocity(world);
        }
        hashes.push_back(world.hash());
        writer.append(encodeRecord(makeTickRecord(world, {tick, commands, world.hash()}, events)));
        if (tick % plan.keyframeEvery == 0) {
            writer.startSegment(tick, encodeRecord(makeKeyframe(world, scene.script, {2})));
        }
    }
    return hashes;
}

/// The crate's scene at `tick`, with a replica that has one wrong bit in the crate's velocity.
inline DesyncBundle makeCrateBundle(Tick tick) {
    const Scene scene = readScene(crateScene, "s");
    World world = makeWorld(scene);
    DesyncBundle bundle{"main", tick, encodeSnapshot(world.image())};
    while (world.tick() < tick) {
        const std::vector<Command> commands = commandsAt(scene, world.tick());
        bundle.server.ticks.push_back({world.advance(commands).tick, commands, world.hash()});
    }
    bundle.server.hash = world.hash();
    const World replica = withFlippedVelocity(world);
    bundle.replica = {"bot", "other build", 0, replica.hash(), encodeSnapshot(replica.image()),
                      tick};
    return bundle;
}

/// Copies a journal as if another simulation revision, with other hashes, had written it.
inline void copyAsOtherRevision(const Storage& from, Storage& to) {
    JournalReader reader(from);
    JournalWriter writer(to);
    while (std::optional<JournalEntry> entry = reader.next()) {
        if (auto* keyframe = std::get_if<Keyframe>(&*entry)) {
            StateImage image = decodeSnapshot(keyframe->snapshot);
            image.revision = keyframe->revision = simulationRevision - 1;
            keyframe->snapshot = encodeSnapshot(std::move(image));
            keyframe->hash ^= 1;
            writer.startSegment(keyframe->tick, encodeRecord(*keyframe));
        } else {
            std::get<TickRecord>(*entry).sealed.hash ^= 1;
            writer.append(encodeRecord(std::get<TickRecord>(*entry)));
        }
    }
}

}  // namespace pawl::protocol
