#include "pawl/replay/bundle.hpp"

#include <algorithm>

#include "differences.hpp"

namespace pawl::replay {

using namespace protocol;

namespace {

const SealedTick* findTick(const DesyncSide& side, Tick tick) {
    const auto found =
        std::lower_bound(side.ticks.begin(), side.ticks.end(), tick,
                         [](const SealedTick& each, Tick wanted) { return each.tick < wanted; });
    return found != side.ticks.end() && found->tick == tick ? &*found : nullptr;
}

/// The side's own record of a tick, or else the server's. Null if neither has one.
const SealedTick* inputOf(const DesyncBundle& bundle, const DesyncSide& side, Tick tick) {
    const SealedTick* own = findTick(side, tick);
    return own != nullptr ? own : findTick(bundle.server, tick);
}

/// The side's world at `tick`, if this build gets the hash that the side had there.
std::optional<World> reproduce(const DesyncBundle& bundle, const DesyncSide& side, Tick tick) {
    Replayer replayer = replaySide(bundle, side);
    replayer.runTo(tick);
    World world = std::move(replayer).takeWorld();
    const SealedTick* recorded = findTick(side, tick);
    const bool matches = tick == bundle.tick
                             ? world.hash() == side.hash
                             : recorded != nullptr && world.hash() == recorded->hash;
    return world.tick() == tick && matches ? std::optional(std::move(world)) : std::nullopt;
}

std::optional<StateImage> stateOf(const DesyncBundle& bundle, const DesyncSide& side, Tick tick) {
    if (!side.state.empty() && side.stateTick == tick) {
        return decodeSnapshot(side.state);
    }
    const std::optional<World> world = reproduce(bundle, side, tick);
    return world ? std::optional(world->image()) : std::nullopt;
}

Tick firstBadTick(const DesyncBundle& bundle) {
    for (const SealedTick& own : bundle.replica.ticks) {
        const SealedTick* servers = findTick(bundle.server, own.tick);
        if (own.tick < bundle.tick && servers != nullptr && servers->hash != own.hash) {
            return own.tick;
        }
    }
    return bundle.tick;
}

}  // namespace

Replayer replaySide(const DesyncBundle& bundle, const DesyncSide& side) {
    return replaySide(bundle, side, World(decodeSnapshot(bundle.agreed)));
}

Replayer replaySide(const DesyncBundle& bundle, const DesyncSide& side, World start) {
    auto nextTick = [&bundle, &side, tick = start.tick()]() mutable -> std::optional<JournalEntry> {
        const SealedTick* sealed = inputOf(bundle, side, tick + 1);
        if (sealed == nullptr) {
            return std::nullopt;
        }
        ++tick;
        return TickRecord{*sealed};
    };
    return {std::move(start), nextTick};
}

Divergence explainBundle(const DesyncBundle& bundle) {
    Divergence found{Verdict::resultsDiffered, firstBadTick(bundle)};
    for (std::size_t i = 0; i < found.sides.size(); ++i) {
        const DesyncSide& side = i == 0 ? bundle.server : bundle.replica;
        found.sides[i] = {side.name, side.build, reproduce(bundle, side, found.tick).has_value()};
        found.sides[i].revision = side.revision;
        if (const SealedTick* sealed = inputOf(bundle, side, found.tick)) {
            found.sides[i].commands = sealed->commands;
        }
    }
    if (bundle.server.revision != bundle.replica.revision) {
        found.verdict = Verdict::revisionsDiffered;
    } else if (found.commandsDiffer()) {
        found.verdict = Verdict::inputsDiffered;
    }
    const bool atOnce = found.sides[1].reproduced || bundle.replica.state.empty();
    found.stateTick = atOnce ? found.tick : bundle.replica.stateTick;
    std::optional<StateImage> servers = stateOf(bundle, bundle.server, found.stateTick);
    std::optional<StateImage> replicas = stateOf(bundle, bundle.replica, found.stateTick);
    if (!servers || !replicas) {
        found.note = std::string("the bundle lacks the ") + (replicas ? "server" : "replica") +
                     "'s state, so no field can be named";
        return found;
    }
    compareStates(found, std::move(*servers), std::move(*replicas));
    if (found.differences.empty()) {
        found.note = "the two states are equal, so one side's hash was wrong";
    }
    for (const SealedTick& sealed : bundle.server.ticks) {
        noteTouching(found, sealed);
    }
    return found;
}

}  // namespace pawl::replay
