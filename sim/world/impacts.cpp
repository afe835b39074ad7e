#include "world/impacts.hpp"

#include "math/trig.hpp"
#include "solver/scratch.hpp"
#include "world/budgets.hpp"
#include "world/contacts.hpp"
#include "world/one_way.hpp"
#include "world/tile_chunks.hpp"
#include "world/traction.hpp"

namespace pawl {
namespace {

constexpr std::size_t leastSweepsPerWorker = 400;

/// Whether the move is long enough to carry a piece more than half way to its core into another.
/// An elastic one is allowed half of that, since the angle of its bounce depends on the depth.
PAWL_INLINE bool isFast(const Bulk& bulk, const BodyQuad& move) {
    const float depth =
        bulk.elastic ? maxOf(bulk.innerRadius / 4, minOf(bulk.innerRadius / 2, speculativeDistance))
                     : bulk.innerRadius / 2;
    const float room = depth - magnitude(move.angular) * bulk.outerRadius;
    return room < 0 || move.x * move.x + move.y * move.y > room * room;
}

/// All eyes are on a character, so it is swept as soon as it could sink at all.
PAWL_INLINE bool isBriskCharacter(const Simulation& sim, Slot body, const BodyQuad& move) {
    return sim.state.characters.size() > 0 && sim.state.characters.contains(body) &&
           move.x * move.x + move.y * move.y > speculativeDistance * speculativeDistance;
}

/// It is swept against what it may land on, even if that moves.
bool isCharacterInAir(const Simulation& sim, Slot body) {
    const Table<Character>& characters = sim.state.characters;
    return characters.contains(body) && characters[body].stance == Stance::airborne;
}

/// Turning moves the core by at most its arc, and never by more than its circle's width.
double swingOver(const Simulation& sim, Slot collider, const Sweep& sweep) {
    const Geometry geometry = sim.geometry(collider);
    const float core = length(geometry.detail.centroid - sweep.localCenter) +
                       (geometry.detail.outerRadius - geometry.piece.radius);
    return minOf(magnitude(sweep.turn), 2.0F) * maxOf(core, 0.0F);
}

Bounds sweptBounds(const Simulation& sim, Slot collider, const Sweep& sweep) {
    const double swing = swingOver(sim, collider, sweep);
    const Point travel = convert<double>(sweep.translation);
    const Bounds& start = sim.cache.bounds[collider];
    return {start.lower + Point{minOf(travel.x, 0.0) - swing, minOf(travel.y, 0.0) - swing},
            start.upper + Point{maxOf(travel.x, 0.0) + swing, maxOf(travel.y, 0.0) + swing}};
}

/// The sweep as another moving body sees it, from where that one starts.
Sweep seenFrom(const Sweep& observer, Sweep sweep) {
    if (observer.turn == 0) {
        sweep.translation -= observer.translation;
        return sweep;
    }
    const Point start = offsetBetween(observer.startCenter, sweep.startCenter);
    const Point end = start + convert<double>(sweep.translation - observer.translation);
    sweep.translation = convert<float>(
        clampEach(unrotate(rotationOfTurn(observer.turn), end) - start, ranges::local.max));
    sweep.turn -= observer.turn;
    return sweep;
}

/// By their boxes, which is enough to part bullets that fly side by side.
bool mayMeet(const Simulation& sim, const SweepHit& pair) {
    const auto swingOf = [&](Slot collider, const BodyQuad& move) {
        const Bulk& bulk = sim.cache.bulks[sim.state.colliders[collider].body];
        const float core = bulk.outerRadius - sim.state.colliders[collider].piece.radius;
        return double{minOf(magnitude(move.angular), 2.0F) * maxOf(core, 0.0F)};
    };
    const double swing =
        swingOf(pair.moving, pair.move) + swingOf(pair.obstacle, pair.obstacleMove);
    const Bounds& start = sim.cache.bounds[pair.moving];
    return BroadPhase::meets({start.lower - Point{swing, swing}, start.upper + Point{swing, swing}},
                             {pair.move.x - pair.obstacleMove.x, pair.move.y - pair.obstacleMove.y},
                             sim.cache.bounds[pair.obstacle]);
}

/// Whether the hit is only on a side of a one-way piece that lets the other through.
bool passesOneWay(const Simulation& sim, const SweepHit& hit) {
    if (!isOneWayPair(sim, hit.moving, hit.obstacle)) return false;
    const NearPair pair = orderPair(sim, hit.moving, hit.obstacle);
    const auto [a, b] = sweepsOf(sim, hit, pair);
    return !stopsSweep(sim, pair, {poseAt(a, hit.time), poseAt(b, hit.time)});
}

/// In the order of their slots, since that decides the slots of the tiles' pieces.
void openChunksForFastBodies(Simulation& sim) {
    const SolverBodies& bodies = sim.scratch->bodies;
    sim.cache.awakeColliders.forEach([&](Slot collider) {
        const Slot body = sim.state.colliders[collider].body;
        const std::uint32_t index = bodies.indexOf[body];
        if (index == staticIndex || !sim.isDynamic(body) ||
            !isFast(sim.cache.bulks[body], bodies.moves[index]))
            return;
        const Sweep sweep = sweepOf(sim, body, bodies.moves[index]);
        openChunksAlong(sim, body,
                        grownBy(sim.cache.bounds[collider], swingOver(sim, collider, sweep)),
                        convert<double>(sweep.translation));
    });
}

auto orderOf(const SweepHit& impact) {
    return std::tuple(impact.moving, impact.obstacle);
}

}  // namespace

Transform poseAt(const Sweep& sweep, float time) {
    const Rotation rotation = bodyRotation(sweep.startAngle + time * sweep.turn);
    return {sweep.startCenter + convert<double>(time * sweep.translation) -
                convert<double>(rotate(rotation, sweep.localCenter)),
            rotation};
}

std::pair<Sweep, Sweep> sweepsOf(const Simulation& sim, const SweepHit& hit, const NearPair& pair) {
    const bool movingIsA = pair.colliderA == hit.moving;
    return {sweepOf(sim, pair.bodyA, movingIsA ? hit.move : hit.obstacleMove),
            sweepOf(sim, pair.bodyB, movingIsA ? hit.obstacleMove : hit.move)};
}

BodyQuad ImpactFinder::moveOf(const Simulation& sim, Slot body) const {
    const SolverBodies& own = sim.scratch->bodies;
    const SolverBodies& bodies =
        own.indexOf[body] == staticIndex && others_ != nullptr ? *others_ : own;
    return bodies.moves[bodies.indexOf[body]];
}

// A slower obstacle is found where it starts, since it cannot come far into a body's path.
void ImpactFinder::listFastColliders(const Simulation& sim) {
    fast_.clear();
    bool wanted = false;
    sim.cache.sweptAgainstAll.forEachAlsoIn(sim.cache.awakeBodies, [&](Slot body) {
        wanted = wanted || sim.state.bodies[body].bullet ||
                 isFast(sim.cache.bulks[body], moveOf(sim, body));
    });
    const auto list = [&](Slot collider) {
        const Slot body = sim.state.colliders[collider].body;
        const BodyQuad move = moveOf(sim, body);
        if (isFast(sim.cache.bulks[body], move))
            fast_.push_back({sweptBounds(sim, collider, sweepOf(sim, body, move)), collider});
    };
    if (sim.cache.oneWay.movablePieces > 0)
        sim.cache.oneWay.colliders.forEachAlsoIn(sim.cache.awakeColliders, list);
    fastOneWays_ = !fast_.empty();
    if (wanted) {
        fast_.clear();
        sim.cache.awakeBodies.forEach([&](Slot body) {
            if (isFast(sim.cache.bulks[body], moveOf(sim, body)))
                sim.cache.collidersOf.forEach(body, list);
        });
    }
    std::sort(fast_.begin(), fast_.end(), [](const FastCollider& a, const FastCollider& b) {
        return std::pair(a.path.lower.x, a.slot) < std::pair(b.path.lower.x, b.slot);
    });
    double reach = -endless;
    for (FastCollider& each : fast_) each.reach = reach = maxOf(reach, each.path.upper.x);
}

void ImpactFinder::listBesetCharacters(const Simulation& sim) {
    beset_.clear();
    const Cache& cache = sim.cache;
    nearPairsAreWhole_ = others_ == nullptr && fast_.empty() && !cache.broadPhase.anyTouched();
    if (sim.state.characters.size() == 0 || !nearPairsAreWhole_) return;
    const auto look = [&](Slot body, Slot collider, Slot obstacle) {
        if (!sim.state.characters.contains(body) || beset_.contains(body)) return;
        const Bounds path = sweptBounds(sim, collider, sweepOf(sim, body, moveOf(sim, body)));
        if (overlaps(path, cache.bounds[obstacle]) && !isInStride(sim, body, obstacle))
            beset_.insert(body);
    };
    for (const NearPair& pair : *cache.nearPairs) {
        look(pair.bodyA, pair.colliderA, pair.colliderB);
        look(pair.bodyB, pair.colliderB, pair.colliderA);
    }
}

// While its path is inside its fat boxes, all that it could meet is a near pair or a contact.
bool ImpactFinder::mayBeNearAnything(const Simulation& sim, Slot body) const {
    if (!nearPairsAreWhole_ || beset_.contains(body)) return true;
    const Sweep sweep = sweepOf(sim, body, moveOf(sim, body));
    return sim.cache.collidersOf.any(body, [&](Slot collider) {
        const Bounds path = sweptBounds(sim, collider, sweep);
        const Bounds& fat = sim.cache.broadPhase.fatBounds(collider);
        return path.lower.x < fat.lower.x || path.lower.y < fat.lower.y ||
               path.upper.x > fat.upper.x || path.upper.y > fat.upper.y;
    });
}

// Each pair is measured over the whole step, so the order of the visits cannot matter.
Work ImpactFinder::test(const Simulation& sim, SweepHit candidate, SweepHit& first,
                        Found& out) const {
    const Collider& moving = sim.state.colliders[candidate.moving];
    const Collider& obstacle = sim.state.colliders[candidate.obstacle];
    const bool fixed = sim.isStatic(obstacle.body);
    if (!fixed && !sim.state.bodies[moving.body].bullet &&
        moving.restitution + obstacle.restitution == 0 && !isOneWay(sim, candidate.obstacle) &&
        !isCharacterInAir(sim, moving.body))
        return 0;
    if (!fixed) candidate.obstacleMove = moveOf(sim, obstacle.body);
    if (!mayMeet(sim, candidate) || !mayTouch(sim, candidate.moving, candidate.obstacle))
        return price::overlap;
    // A contact holds its pair apart. But a wall must hold even if that fails, and so must a slow
    // body that is thin enough to be passed.
    const Bulk& bulk = sim.cache.bulks[obstacle.body];
    const bool isWall =
        fixed || (!isFast(bulk, candidate.obstacleMove) && isFast(bulk, candidate.move));
    if ((!isWall || obstacle.sensor) &&
        haveContact(sim, {candidate.moving, candidate.obstacle, moving.body, obstacle.body}))
        return price::manifold;

    Sweep sweep = sweepOf(sim, moving.body, candidate.move);
    if (!fixed) sweep = seenFrom(sweepOf(sim, obstacle.body, candidate.obstacleMove), sweep);
    unsigned advances = 0;
    candidate.time =
        timeOfImpact(sim.geometry(candidate.moving), sweep, sim.geometry(candidate.obstacle),
                     sim.cache.frames[obstacle.body].pose, 1, &advances);
    const Work vertices = Work{moving.piece.count} + obstacle.piece.count;
    const Work work = price::manifold + price::advanceVertex * (2 + vertices) * advances;
    if (candidate.time >= 1) return work;
    if (obstacle.sensor) {
        out.crossings.push_back(candidate);
        return work + price::newContact;
    }
    if (passesOneWay(sim, candidate)) return work;
    if (std::pair(candidate.time, orderOf(candidate)) < std::pair(first.time, orderOf(first)))
        first = candidate;
    return work;
}

Work ImpactFinder::sweepCollider(const Simulation& sim, const SweptBody& swept, Slot moving,
                                 SweepHit& first, Found& out) const {
    if (sim.state.colliders[moving].sensor) return 0;
    const bool againstAll = sim.cache.sweptAgainstAll.contains(swept.body);
    const Bounds path = sweptBounds(sim, moving, swept.sweep);
    // One that is only brisk pays for nothing that `mayBeNearAnything` can spare it.
    Work ownWork = swept.onlyBrisk ? 0 : price::sweptShape;
    Work pairWork = 0;
    const auto meet = [&](Slot obstacle) {
        if (swept.onlyBrisk &&
            (haveContact(sim, pairOf(sim, moving, obstacle)) ||
             isInStride(sim, swept.body, obstacle) || !mayTouch(sim, moving, obstacle)))
            return;
        const Work work =
            price::overlap + test(sim, {moving, obstacle, 1, swept.move, {}}, first, out);
        pairWork += work;
        if (sim.meter.isActive())
            charge(sim, payerOfSweep(sim, moving, obstacle), WorkKind::sweeps, work);
    };
    if (swept.fast) {
        const bool fixedOnly = !againstAll && sim.cache.oneWay.movablePieces == 0 &&
                               !isCharacterInAir(sim, swept.body);
        sim.cache.broadPhase.query(path, fixedOnly, [&](Slot obstacle) {
            if (obstacle != moving && overlaps(path, sim.cache.bounds[obstacle])) meet(obstacle);
        });
    }
    if (againstAll || fastOneWays_) {
        auto next = std::partition_point(fast_.begin(), fast_.end(), [&](const FastCollider& each) {
            return each.reach < path.lower.x;
        });
        for (; next != fast_.end() && next->path.lower.x <= path.upper.x; ++next) {
            ownWork += price::listedShape;
            if (overlaps(path, next->path) && next->slot != moving &&
                (againstAll || isOneWay(sim, next->slot)) &&
                !(swept.fast && overlaps(path, sim.cache.bounds[next->slot])))
                meet(next->slot);
        }
    }
    charge(sim, swept.body, WorkKind::sweeps, ownWork);
    return ownWork + pairWork;
}

void ImpactFinder::sweep(const Simulation& sim, Slot body, Found& out) const {
    const BodyQuad move = moveOf(sim, body);
    const bool fast = isFast(sim.cache.bulks[body], move);
    const bool onlyBrisk = !fast && isBriskCharacter(sim, body, move);
    const SweptBody swept{body, move, sweepOf(sim, body, move), fast || onlyBrisk, onlyBrisk};
    const std::size_t firstCrossing = out.crossings.size();
    SweepHit first;
    if (isMetered(sim, body)) {
        // What is left out once the account has had its fill must be the same everywhere.
        const Work most = mostBudgetsInAStep * budgetOf(sim.state.settings());
        Work& spent = sim.meter.account(sim.cache.game.accounts[body]).swept;
        out.colliders.clear();
        sim.cache.collidersOf.forEach(body, [&](Slot each) { out.colliders.push_back(each); });
        std::sort(out.colliders.begin(), out.colliders.end());
        for (const Slot moving : out.colliders) {
            if (spent <= most) spent += sweepCollider(sim, swept, moving, first, out);
        }
    } else {
        sim.cache.collidersOf.forEach(
            body, [&](Slot moving) { sweepCollider(sim, swept, moving, first, out); });
    }
    if (first.time == 1) return;
    out.impacts.push_back(first);
    const auto isPast = [&](const SweepHit& crossing) { return crossing.time > first.time; };
    out.crossings.erase(
        std::remove_if(out.crossings.begin() + static_cast<std::ptrdiff_t>(firstCrossing),
                       out.crossings.end(), isPast),
        out.crossings.end());
}

void ImpactFinder::sweepMetered(const Simulation& sim) {
    std::vector<Slot>& all = found_[0].metered;
    for (Found& part : std::span(found_).subspan(1)) {
        all.insert(all.end(), part.metered.begin(), part.metered.end());
        part.metered.clear();
    }
    std::sort(all.begin(), all.end());
    for (const Slot body : all) sweep(sim, body, found_[0]);
    all.clear();
}

void ImpactFinder::find(Simulation& sim, const SolverBodies* others) {
    others_ = others;
    if (hasTileMaps(sim)) openChunksForFastBodies(sim);
    listFastColliders(sim);
    listBesetCharacters(sim);
    found_.resize(workerCount(sim.execution));
    const SolverBodies& bodies = sim.scratch->bodies;
    const std::size_t count = bodies.slots.size();
    inParallel(sim.execution, count, count / leastSweepsPerWorker, [&](Share share) {
        for (std::uint32_t index = share.begin; index < share.end; ++index) {
            const Slot body = bodies.slots[index];
            const Bulk& bulk = sim.cache.bulks[body];
            const bool fast =
                isFast(bulk, bodies.moves[index]) ||
                (isBriskCharacter(sim, body, bodies.moves[index]) && mayBeNearAnything(sim, body));
            // A bullet at rest may still be struck.
            if (bulk.inverseMass > 0 &&
                (fast || fastOneWays_ ||
                 (!fast_.empty() && sim.cache.sweptAgainstAll.contains(body) &&
                  sim.state.bodies[body].bullet))) {
                if (isMetered(sim, body)) {
                    found_[share.worker].metered.push_back(body);
                } else {
                    sweep(sim, body, found_[share.worker]);
                }
            }
        }
    });
    sweepMetered(sim);

    const auto collect = [&](std::vector<SweepHit>& all, std::vector<SweepHit> Found::* list) {
        all.clear();
        for (Found& part : found_) {
            all.insert(all.end(), (part.*list).begin(), (part.*list).end());
            (part.*list).clear();
        }
        std::sort(all.begin(), all.end(),
                  [](const SweepHit& a, const SweepHit& b) { return orderOf(a) < orderOf(b); });
    };
    collect(impacts, &Found::impacts);
    collect(crossings, &Found::crossings);
}

}  // namespace pawl
