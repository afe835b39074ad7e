// Describes a world in the messages that a viewer reads. A room feeds its viewers with these, and
// `pawl view` feeds the same page from a journal.
#pragma once

#include <set>

#include <memory>

#include "pawl/protocol/wire.hpp"
#include "pawl/world.hpp"

namespace pawl::server {

/// An encoded message, shared by all who receive it.
using Frame = std::shared_ptr<const Bytes>;

Frame makeFrame(const wire::ServerMessage& message);

/// Everything in the world, in one or more frames of a moderate size.
std::vector<Frame> describeWorld(const World& world);

struct TickChanges {
    std::vector<Frame> definitions;
    /// Null if nothing was removed.
    Frame removed;
};

/// Call it straight after the `advance` that took `commands` and gave `result`.
TickChanges describeChanges(const World& world, std::span<const Command> commands,
                            const TickResult& result);

/// In the order in which a viewer must hear of them: a body before what mentions it.
using EntitySet = std::set<std::pair<EntityType, Id>>;
/// The same, but for what was only redefined, which is added to `redefined` instead.
TickChanges describeChanges(const World& world, std::span<const Command> commands,
                            const TickResult& result, EntitySet& redefined);
/// Those of them that still exist.
std::vector<Frame> describeEntities(const World& world, const EntitySet& entities);

std::vector<wire::JointLoad> readJointLoads(const World& world);
std::vector<wire::Belt> readBelts(const World& world);
/// Adds the details of the inspected bodies and joints, and skips any id that names neither.
void addReadings(wire::Poses& poses, const World& world, std::span<const Id> ids);

}  // namespace pawl::server
