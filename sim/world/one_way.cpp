#include "world/one_way.hpp"

#include "collision/top_side.hpp"
#include "world/contacts.hpp"
#include "world/one_sided.hpp"
#include "world/seams.hpp"
#include "world/sleep.hpp"

namespace pawl {
namespace {

/// What rises from a piece faster than this is on its way out, and does not touch it.
constexpr float leavingSpeed = 0.1F;

/// One piece of a pair as the one-way one, and the other as what meets it.
class Landing {
public:
    Landing(const Simulation& sim, Slot piece, Slot limb)
        : sim_(sim), pair_(pairOf(sim, piece, limb)) {}

    [[nodiscard]] Slot piece() const { return pair_.colliderA; }
    [[nodiscard]] Slot body() const { return pair_.bodyB; }

    /// These two place the mover in the piece's frame.
    [[nodiscard]] Transform present() const {
        return relative(sim_.cache.frames[pair_.bodyA].pose, sim_.cache.frames[body()].pose);
    }
    [[nodiscard]] Transform past() const {
        return relative(lastPoseOf(sim_, pair_.bodyA), lastPoseOf(sim_, body()));
    }
    [[nodiscard]] Encounter at(const Transform& placed) const {
        return {sim_.geometry(piece()), sim_.geometry(pair_.colliderB), placed};
    }

    [[nodiscard]] bool isPassing() const { return pawl::isPassing(sim_, piece(), body()); }

    /// For a contact of this pair, which the mover has reached from `before`.
    [[nodiscard]] bool lands(const Contact& contact, const Transform& before) const {
        const Transform bInA{contact.position, contact.rotation};
        const bool isA = contact.colliderA == piece();
        const Transform now = isA ? bInA : relative(bInA, Transform{});
        const Vec2 normal = isA ? contact.normal : unrotate(bInA.rotation, -contact.normal);
        const Vec2 centroid = sim_.geometry(pair_.colliderB).detail.centroid;
        const Vec2 move =
            convert<float>(offsetBetween(toWorld(before, centroid), toWorld(now, centroid)));
        return comesFromAbove(sim_.geometry(piece()), at(before), at(now), move, normal) ||
               isAsDeepInItsGround();
    }

    [[nodiscard]] bool isOnTop() const {
        const Encounter now = at(present());
        const Vec2 top = nearestTop(now.piece, now.mover).normal;
        return now.isAbove(top) || at(past()).isAbove(top) || isAsDeepInItsGround();
    }

    [[nodiscard]] bool isBodyHeld() const {
        return anyContactOfBody([&](const Contact& contact) {
            return contact.colliderA == piece() || contact.colliderB == piece();
        });
    }

    /// Whether the mover's other shapes must pass too, now that this one is in the piece.
    [[nodiscard]] bool takesBodyAlong(const Contact& contact) const {
        const std::uint32_t limbs = sim_.cache.collidersOf.count(body());
        return limbs > 1 && limbs <= mostLimbs && sim_.isDynamic(body()) &&
               minOf(contact.separation0, contact.separation1) < -topCatchDepth && !isBodyHeld();
    }

private:
    template <class Matches>
    [[nodiscard]] bool anyContactOfBody(Matches matches) const {
        const std::uint32_t count = sim_.cache.contactsOf.count(body());
        if (count > mostContactsToSearch || !sim_.isDynamic(body())) return false;
        return sim_.cache.contactsOf.any(body(), [&](Slot slot) {
            const Contact& contact = sim_.state.contacts[slot];
            return !contact.isSensor() && matches(contact);
        });
    }

    /// A body that has landed hard is sunk in its ground for a few ticks, and may move on from it.
    [[nodiscard]] bool isAsDeepInItsGround() const {
        const Encounter now = at(present());
        const Vec2 top = nearestTop(now.piece, now.mover).normal;
        const Vec2 up = rotate(sim_.cache.frames[pair_.bodyA].pose.rotation, top);
        const float gap = now.gap(top);
        return anyContactOfBody([&](const Contact& contact) {
            const Transform& poseA = sim_.cache.frames[contact.bodyA].pose;
            const float alike = dot(rotate(poseA.rotation, contact.normal), up);
            if ((contact.bodyB == body() ? alike : -alike) < 0.5F) return false;
            const Encounter ground(sim_.geometry(contact.colliderA),
                                   sim_.geometry(contact.colliderB),
                                   relative(poseA, sim_.cache.frames[contact.bodyB].pose));
            return gap >= minOf(ground.gap(contact.normal), 0.0F) - topCatchDepth;
        });
    }

    const Simulation& sim_;
    NearPair pair_;
};

/// Whether `matches` holds for each one-way side of a pair. Only in a step.
template <class Matches>
bool allLandings(const Simulation& sim, Slot a, Slot b, Matches matches) {
    const auto accepts = [&](Slot piece, Slot limb) {
        if (!isOneWay(sim, piece)) return true;
        const Landing landing(sim, piece, limb);
        chargePair(sim, pairOf(sim, a, b), WorkKind::contacts, priceOfHolding(sim, landing.body()));
        return matches(landing);
    };
    return accepts(a, b) && accepts(b, a);
}

bool isLeaving(const Simulation& sim, const Contact& contact) {
    if (minOf(contact.separation0, contact.separation1) < -topCatchDepth) return false;
    const Transform bInA{contact.position, contact.rotation};
    const PlacedCollider a{sim, contact.colliderA, contact.bodyA, bInA, true};
    const PlacedCollider b{sim, contact.colliderB, contact.bodyB, bInA, false};
    return closingSpeedAt(a, b, contact.offset0, contact.normal) < -leavingSpeed &&
           closingSpeedAt(a, b, contact.offset1, contact.normal) < -leavingSpeed;
}

}  // namespace

Work priceOfHolding(const Simulation& sim, Slot body) {
    const std::uint32_t contacts = minOf(sim.cache.contactsOf.count(body), mostContactsToSearch);
    return price::manifold * (1 + sim.cache.oneWay.passesOf.count(body)) +
           price::neighbor * contacts;
}

bool holdsCollider(const Simulation& sim, Slot oneWayCollider, Slot collider) {
    const Landing landing(sim, oneWayCollider, collider);
    return !landing.isPassing() && (landing.isOnTop() || landing.isBodyHeld());
}

void fitToTop(const PlacedCollider& piece, const PlacedCollider& mover, Manifold& manifold) {
    const Vec2 up = piece.isA ? localUp : rotate(piece.bInA.rotation, localUp);
    if (manifold.count == 0 || facesUp(piece.outward(manifold.normal), up)) return;
    // What lands on an edge may have sunk farther than it overlaps.
    const bool deep = deepestPoint(manifold).separation < -speculativeDistance;
    manifold.count = 0;
    if (!deep) return;
    const AnyHull hull = mover.hull();
    const Edge top = nearestTop(piece.hull(), hull, up);
    if (top.fromIndex != top.toIndex) manifold = contactWithFace(piece, top, hull);
}

bool mayBegin(const Simulation& sim, const Contact& contact, std::vector<Pass>& passes) {
    const auto lands = [&](const Landing& landing) {
        const bool passing = landing.isPassing();
        if (!passing && landing.lands(contact, landing.past())) return true;
        if (passing || landing.takesBodyAlong(contact))
            passes.push_back({landing.body(), landing.piece()});
        return false;
    };
    return allLandings(sim, contact.colliderA, contact.colliderB, lands) &&
           !isLeaving(sim, contact);
}

bool isLetThrough(const Simulation& sim, const NearPair& pair) {
    return !allLandings(sim, pair.colliderA, pair.colliderB,
                        [](const Landing& landing) { return !landing.isPassing(); });
}

void renewWallsBeside(Simulation& sim, const Contact& contact) {
    const std::uint32_t count = sim.cache.contactsOf.count(contact.bodyB);
    if (!isOneWay(sim, contact.colliderA) || count > mostContactsToSearch) return;
    chargePair(sim, pairOf(contact), WorkKind::contacts, price::visit * count);
    sim.cache.contactsOf.forEach(contact.bodyB, [&](Slot slot) {
        const Contact& wall = sim.state.contacts[slot];
        const Slot other = wall.other(contact.bodyB);
        const bool adjoins =
            other == contact.bodyA || (sim.isStatic(other) && sim.isStatic(contact.bodyA));
        if (adjoins && !wall.isSensor() && !isOneWay(sim, wall.colliderA)) renewContact(sim, slot);
    });
}

bool mayBeginInStep(const Simulation& sim, const Contact& contact) {
    return allLandings(sim, contact.colliderA, contact.colliderB, [&](const Landing& landing) {
        return !landing.isPassing() && landing.lands(contact, landing.present());
    });
}

bool stopsSweep(const Simulation& sim, const NearPair& pair, const PosePair& poses) {
    if (haveContact(sim, pair)) return true;
    // A seam may leave the pair with no manifold, and must not let the mover through for that.
    const bool cameDown =
        allLandings(sim, pair.colliderA, pair.colliderB, [&](const Landing& landing) {
            const bool isA = landing.piece() == pair.colliderA;
            const Slot limb = isA ? pair.colliderB : pair.colliderA;
            const Encounter now =
                landing.at(isA ? relative(poses.a, poses.b) : relative(poses.b, poses.a));
            const Vec2 top = nearestTop(now.piece, now.mover).normal;
            return landing.at(landing.present()).isAbove(top) &&
                   now.gap(top) >= -topCatchDepth - sim.cache.details[limb].innerRadius / 4 &&
                   !landing.isPassing();
        });
    if (cameDown) return true;
    Contact contact = contactOf(pair);
    ContactImpulses none;
    return findManifoldAt(sim, contact, none, poses) && mayBeginInStep(sim, contact);
}

void wakeAheadOfOneWays(Simulation& sim) {
    const Cache& cache = sim.cache;
    if (cache.oneWay.movablePieces == 0) return;
    const float seconds = 1 / static_cast<float>(sim.state.settings().tickRate);
    SlotSet ahead;
    cache.oneWay.colliders.forEachAlsoIn(cache.awakeColliders, [&](Slot piece) {
        const Slot body = sim.state.colliders[piece].body;
        const Motion& motion = sim.state.motions[body];
        const Vec2 travel = seconds * motion.velocity;
        const float swing =
            minOf(seconds * magnitude(motion.spin), 2.0F) * cache.bulks[body].outerRadius;
        if (unrotate(cache.frames[body].pose.rotation, travel).y + swing <= speculativeDistance)
            return;
        const Bounds& start = cache.bounds[piece];
        const Bounds path{
            start.lower + Point{minOf(travel.x, 0.0F) - swing, minOf(travel.y, 0.0F) - swing},
            start.upper + Point{maxOf(travel.x, 0.0F) + swing, maxOf(travel.y, 0.0F) + swing}};
        Work work = price::sweptShape;
        cache.broadPhase.queryWhile(path, Layer::asleep, Layer::asleep, [&](Slot other) {
            if (!overlaps(path, cache.bounds[other])) return true;
            work += price::overlap;
            const Collider& sleeper = sim.state.colliders[other];
            if (!sleeper.sensor && mayTouch(sim, piece, other)) ahead.insert(sleeper.body);
            return true;
        });
        charge(sim, body, WorkKind::sweeps, work);
    });
    ahead.forEach([&](Slot body) { wake(sim, body); });
}

}  // namespace pawl
