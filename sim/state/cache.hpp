// Cache is rebuilt from state and never affects a result. Snapshots leave it out; in-memory saves
// keep it, so that a rollback need not rebuild it.
#pragma once

#include "collision/broad_phase.hpp"
#include "containers/adjacency.hpp"
#include "containers/key_map.hpp"
#include "state/game_cache.hpp"
#include "state/rig_cache.hpp"
#include "state/state.hpp"
#include "state/tile_cache.hpp"

namespace pawl {

/// A body's pose, ready for use.
struct Frame {
    Transform pose;
    /// From its origin to its centre of mass, in the world's axes.
    Vec2 toCenter;

    [[nodiscard]] Point center() const { return pose.position + convert<double>(toCenter); }
};

/// What a body's shapes and settings add up to.
struct Bulk {
    /// Zero unless the body is dynamic; the inertia also if it cannot turn.
    float inverseMass = 0;
    float inverseInertia = 0;
    float mass = 0;
    float inertia = 0;
    Vec2 localCenter;
    /// The farthest that a shape reaches from the centre of mass.
    float outerRadius = 0;
    /// That of its thinnest solid piece; infinite with none.
    float innerRadius = infinity;
    /// It has a solid piece with restitution.
    bool elastic = false;
};

/// Two colliders that are near each other and could touch, but do not.
struct NearPair {
    Slot colliderA = noSlot;
    Slot colliderB = noSlot;
    Slot bodyA = noSlot;
    Slot bodyB = noSlot;
};

struct OneWayCache {
    SlotSet colliders;
    /// How many those are, and how many of them are on bodies of a type that moves.
    std::uint32_t pieces = 0;
    std::uint32_t movablePieces = 0;
    /// By body.
    Adjacency<1> passesOf;

    static auto members(auto& self) {
        return std::tie(self.colliders, self.pieces, self.movablePieces, self.passesOf);
    }
};

struct Cache {
    /// By id: the entity's type and slot, and the slot of its name. By type and name: the same.
    KeyMap entities;
    KeyMap nameOfId;
    KeyMap nameOfText;
    GameCache game;

    // By body.
    Paged<Frame> frames;
    Paged<Bulk> bulks;
    /// A bit for each colour that the body's contacts have taken.
    Paged<std::uint32_t> usedColors;
    Adjacency<1> collidersOf;
    Adjacency<2> contactsOf;
    Adjacency<2> jointsOf;
    /// The bodies with too many contacts to search, and by their colliders the contacts between two
    /// of those.
    SlotSet busyBodies;
    KeyMap contactOfPair;
    /// By pair of bodies: how many joints keep them from touching.
    KeyMap partingJoints;

    // By collider.
    Paged<PieceDetail> details;
    Paged<Bounds> bounds;
    BroadPhase broadPhase;
    /// Every such pair that has an awake or disturbed body, and perhaps others.
    Tracked<std::vector<NearPair>> nearPairs;

    SlotSet awakeBodies;
    SlotSet disturbedBodies;
    /// Those with an awake body.
    SlotSet awakeColliders;
    SlotSet awakeContacts;
    SlotSet awakeJoints;
    /// Bullets and elastic bodies, which are swept against moving bodies too.
    SlotSet sweptAgainstAll;
    /// Of the contacts that exist, those between dynamic bodies of very different masses.
    SlotSet unevenContacts;
    /// How many colliders resist rolling.
    std::uint32_t resistingColliders = 0;
    /// The joints with a break limit.
    SlotSet breakableJoints;
    SlotSet rememberingJoints;
    /// How many joints the engine made for itself.
    std::uint32_t hiddenJoints = 0;

    Adjacency<1> partsOf;
    SlotSet bodiesWithParts;
    Adjacency<2> linksOfPart;
    Adjacency<1> linksOfJoint;
    /// Those whose belts await routing. It is empty between ticks.
    SlotSet relinkedPulleys;

    RigCache rigs;
    OneWayCache oneWay;
    TileCache tiles;

    static auto members(auto& self) {
        // A structured binding fails to compile unless it names every member.
        auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, aa, ab,
               ac, ad, ae, af, ag, ah, oneWays, tileCache] = self;
        return std::tie(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y,
                        z, aa, ab, ac, ad, ae, af, ag, ah, oneWays, tileCache);
    }
};

}  // namespace pawl
