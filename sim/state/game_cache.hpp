// Look-ups and counts for players, controls and what a game stores.
#pragma once

#include "containers/adjacency.hpp"
#include "containers/key_map.hpp"
#include "pawl/results.hpp"
#include "state/table.hpp"

namespace pawl {

/// Amounts of all that has a quota.
struct Usage {
    /// By EntityType.
    std::array<std::uint64_t, namesOf(EntityType{}).size()> entities{};
    std::uint64_t shapes = 0;
    std::uint64_t data = 0;

    std::uint64_t& operator[](EntityType type) { return entities[static_cast<std::size_t>(type)]; }
    std::uint64_t operator[](EntityType type) const {
        return entities[static_cast<std::size_t>(type)];
    }
};

/// What one entity has been counted as, so that it can be taken off the count once it is gone.
struct Holding {
    Id id;
    EntityType type = EntityType::body;
    Slot player = noSlot;
    std::uint32_t shapes = 0;
    std::uint32_t data = 0;
};

struct GameCache {
    KeyMap playerOfId;
    KeyMap valueOfKey;

    KeyMap tagOfId;
    /// The tags of bodies, in a group for each hash of their text. A group holds that hash.
    Table<std::uint64_t> tagGroups;
    KeyMap tagGroupOfHash;
    Adjacency<1> tagsOfGroup;
    /// By twice the slot of a body, or one more than twice that of a joint.
    Adjacency<1> dataOf;

    KeyMap bindingOfJoint;
    /// By a player's slot and a channel.
    Adjacency<1> bindingsOf;
    /// Those with a control that is held or has moved.
    SlotSet steeringPlayers;

    /// The host's entities are left out: it has no quota, and owns most of a large world.
    Table<Holding> holdings;
    KeyMap holdingOfId;
    /// By a player's slot.
    Adjacency<1> holdingsOf;
    Paged<Usage> usage;

    /// By body: the slot of the player who is charged for it, or noSlot.
    Paged<Slot> accounts;
    SlotSet meteredBodies;

    static std::uint64_t keyOf(Id id) { return std::uint64_t{id.player} << 32 | id.counter; }
    static auto members(auto& self) {
        return std::tie(self.playerOfId, self.valueOfKey, self.bindingOfJoint, self.bindingsOf,
                        self.steeringPlayers, self.holdings, self.holdingOfId, self.holdingsOf,
                        self.usage, self.accounts, self.meteredBodies, self.tagOfId, self.tagGroups,
                        self.tagGroupOfHash, self.tagsOfGroup, self.dataOf);
    }
};

}  // namespace pawl
