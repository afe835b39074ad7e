#include "world/tile_touches.hpp"

#include "tiles/maps.hpp"
#include "tiles/pieces.hpp"
#include "world/contacts.hpp"

namespace pawl {
namespace {

/// Nothing if the contact has its own events, as that with a plain sensor tile does.
Optional<std::uint64_t> keyOfTouch(const State& state, const Contact& contact) {
    if (state.tileMaps.size() == 0) return std::nullopt;
    const bool tileIsA = isTile(state.colliders[contact.colliderA]);
    const Slot slot = tileIsA ? contact.colliderA : contact.colliderB;
    const Collider& tile = state.colliders[slot];
    if (!isTile(tile) || (tile.sensor && !state.areas.contains(slot))) return std::nullopt;
    static_assert(limits::shapes < 1U << 22U && limits::bodies < 1U << 21U);
    const std::uint64_t other = tileIsA ? contact.colliderB : contact.colliderA;
    return other << 42U | std::uint64_t{tile.body} << 21U |
           std::uint64_t{tile.shapeNumber - tileShapes} << 1U | (tile.sensor ? 1U : 0U);
}

/// Returns the count from before.
Slot changeTouches(KeyMap& touches, std::uint64_t key, bool more) {
    const Slot found = touches.find(key);
    const Slot before = found == noSlot ? 0 : found;
    const Slot after = more ? before + 1 : before - 1;
    if (before > 0) touches.erase(key);
    if (after > 0) touches.insert(key, after);
    return before;
}

}  // namespace

bool beginTouch(Memory& world, const Contact& contact) {
    const Optional<std::uint64_t> key = keyOfTouch(world.state, contact);
    return !key || changeTouches(world.cache.tiles.touches, *key, true) == 0;
}

bool endTouch(Memory& world, const Contact& contact) {
    const Optional<std::uint64_t> key = keyOfTouch(world.state, contact);
    return !key || changeTouches(world.cache.tiles.touches, *key, false) == 1;
}

Optional<Cell> cellTouched(const Memory& world, const Contact& contact, Slot collider) {
    const Collider& tile = world.state.colliders[collider];
    if (!isTile(tile)) return std::nullopt;
    const auto& frames = world.cache.frames;
    const Vec2 offset = 0.5F * (contact.offset0 + contact.offset1);
    // A manifold's points are in A's axes, from B's origin. That does not turn as B rolls.
    const Point point = frames[contact.bodyB].pose.position +
                        convert<double>(rotate(frames[contact.bodyA].pose.rotation, offset));
    return cellNearest(mapOf(world, tile.body), tile, pointInFrame(frames[tile.body].pose, point));
}

Event touchEvent(const Memory& world, EventType type, const Contact& contact) {
    Event event = contactEvent(world.state, type, contact);
    for (const Slot collider : {contact.colliderA, contact.colliderB}) {
        if (const Optional<Cell> cell = cellTouched(world, contact, collider)) {
            const MapIndex& map = mapOf(world, world.state.colliders[collider].body);
            event.point = centerOfCell(world, map, *cell);
        }
    }
    return event;
}

}  // namespace pawl
