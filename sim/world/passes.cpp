#include "world/passes.hpp"

#include "collision/top_side.hpp"
#include "world/contacts.hpp"
#include "world/impacts.hpp"

namespace pawl {
namespace {

bool hasPass(const Simulation& sim, Slot piece, Slot body) {
    return sim.cache.oneWay.passesOf.any(
        body, [&](Slot slot) { return sim.state.passes[slot].piece == piece; });
}

void removePass(Simulation& sim, Slot slot) {
    sim.cache.oneWay.passesOf.detach(slot, 0, sim.state.passes[slot].body);
    sim.state.passes.remove(slot);
}

/// How far all of a body lies beyond a piece: along the four axes of the piece's body, of which
/// the first is up, and then along the piece's faces.
class Clearances {
public:
    Clearances(const Simulation& sim, const Pass& pass, const Transform& bodyInPiece) {
        const Geometry piece = sim.geometry(pass.piece);
        for (unsigned i = 0; piece.piece.count > 1 && i < piece.piece.count; ++i)
            axes[count++] = piece.detail.normals[i];
        gaps.fill(infinity);
        sim.cache.collidersOf.forEach(pass.body, [&](Slot limb) {
            if (sim.state.colliders[limb].sensor || !mayTouch(sim, pass.piece, limb)) return;
            const Encounter encounter(piece, sim.geometry(limb), bodyInPiece);
            for (unsigned i = 0; i < count; ++i) gaps[i] = minOf(gaps[i], encounter.gap(axes[i]));
        });
    }

    std::array<Vec2, 4 + anyCount> axes{{localUp, {0, -1}, {1, 0}, {-1, 0}}};
    std::array<float, 4 + anyCount> gaps{};
    unsigned count = 4;
};

bool isOver(const Simulation& sim, const Pass& pass) {
    const Slot owner = sim.state.colliders[pass.piece].body;
    Transform placed = relative(sim.cache.frames[owner].pose, sim.cache.frames[pass.body].pose);
    placed.position = clampEach(placed.position, farthestOffset);
    const Clearances now(sim, pass, placed);
    bool onTop = false;
    for (unsigned i = 0; i < now.count; ++i) {
        if (now.gaps[i] > speculativeDistance) return true;
        onTop = onTop || (facesUp(now.axes[i]) && now.gaps[i] >= -topCatchDepth);
    }
    if (!onTop) return false;

    // It has climbed out, or something else has kept it from dropping.
    const Clearances before(sim, pass,
                            relative(lastPoseOf(sim, owner), lastPoseOf(sim, pass.body)));
    unsigned top = 0;
    for (unsigned i = 1; i < now.count; ++i) {
        if (facesUp(now.axes[i]) && now.gaps[i] > now.gaps[top]) top = i;
    }
    return now.gaps[top] >= before.gaps[top];
}

}  // namespace

Transform lastPoseOf(const Simulation& sim, Slot body) {
    if (sim.isStatic(body) || !sim.state.lastMoves.contains(body))
        return sim.cache.frames[body].pose;
    const LastMove& move = sim.state.lastMoves[body];
    return poseAt(sweepOf(sim, body, {move.translation.x, move.translation.y, move.turn}), -1);
}

void rememberMove(Simulation& sim, Slot body, const LastMove& move) {
    Table<LastMove>& moves = sim.state.lastMoves;
    if (moves.contains(body)) {
        moves.edit(body) = move;
    } else {
        moves.put(body, move);
    }
}

bool isPassing(const Simulation& sim, Slot piece, Slot body) {
    const auto poseOf = [&](Slot collider) -> const Transform& {
        return sim.cache.frames[sim.state.colliders[collider].body].pose;
    };
    return sim.cache.oneWay.passesOf.any(body, [&](Slot slot) {
        const Slot passed = sim.state.passes[slot].piece;
        return passed == piece || shareTop(sim.geometry(piece), sim.geometry(passed),
                                           relative(poseOf(piece), poseOf(passed)));
    });
}

void addPass(Simulation& sim, const Pass& pass) {
    Adjacency<1>& passesOf = sim.cache.oneWay.passesOf;
    if (passesOf.count(pass.body) == mostPassesOfABody ||
        sim.state.passes.size() == limits::contacts || hasPass(sim, pass.piece, pass.body))
        return;
    passesOf.attach(sim.state.passes.add(pass), 0, pass.body);
}

void endPasses(Simulation& sim) {
    State& state = sim.state;
    if (!hasOneWays(sim) && state.lastMoves.size() > 0)
        state.lastMoves.slots().forEach([&](Slot body) { state.lastMoves.remove(body); });
    if (state.passes.size() == 0) return;
    state.passes.slots().forEach([&](Slot slot) {
        const Pass& pass = state.passes[slot];
        if (pass.fresh) {
            state.passes.edit(slot).fresh = false;
        } else if (!sim.isDynamic(pass.body)) {
            removePass(sim, slot);
        } else if (sim.isAwake(pass.body) || sim.isAwake(state.colliders[pass.piece].body)) {
            charge(sim, pass.body, WorkKind::contacts,
                   2 * price::manifold * sim.cache.collidersOf.count(pass.body));
            if (isOver(sim, pass)) removePass(sim, slot);
        }
    });
}

void indexOneWay(Memory& world, Slot collider) {
    const Collider& record = world.state.colliders[collider];
    if (!record.isOneWay()) return;
    OneWayCache& cache = world.cache.oneWay;
    cache.colliders.insert(collider);
    ++cache.pieces;
    if (world.state.bodies[record.body].type != BodyType::fixed) ++cache.movablePieces;
}

void forgetOneWays(Simulation& sim, std::span<const Slot> colliders) {
    OneWayCache& cache = sim.cache.oneWay;
    const std::uint32_t before = cache.pieces;
    for (const Slot collider : colliders) {
        if (!cache.colliders.contains(collider)) continue;
        cache.colliders.erase(collider);
        --cache.pieces;
        if (sim.state.bodies[sim.state.colliders[collider].body].type != BodyType::fixed)
            --cache.movablePieces;
    }
    if (cache.pieces == before) return;
    sim.meter.edits += price::visit * sim.state.passes.size();
    sim.state.passes.slots().forEach([&](Slot slot) {
        if (!cache.colliders.contains(sim.state.passes[slot].piece)) removePass(sim, slot);
    });
}

void retypeOneWays(Simulation& sim, Slot body, BodyType type) {
    const bool movable = type != BodyType::fixed;
    if (!hasOneWays(sim) || movable == (sim.state.bodies[body].type != BodyType::fixed)) return;
    OneWayCache& cache = sim.cache.oneWay;
    sim.cache.collidersOf.forEach(body, [&](Slot collider) {
        if (cache.colliders.contains(collider))
            cache.movablePieces = movable ? cache.movablePieces + 1 : cache.movablePieces - 1;
    });
}

void forgetPasser(Simulation& sim, Slot body) {
    for (const Slot slot : sim.cache.oneWay.passesOf.sorted(body)) removePass(sim, slot);
    if (sim.state.lastMoves.contains(body)) sim.state.lastMoves.remove(body);
}

void loadPass(Simulation& sim, Slot slot) {
    const Pass& pass = sim.state.passes[slot];
    OneWayCache& cache = sim.cache.oneWay;
    if (!sim.state.bodies.contains(pass.body) || !cache.colliders.contains(pass.piece))
        throw Error(ErrorCode::corrupt, "its body or its one-way shape is missing");
    if (cache.passesOf.count(pass.body) == mostPassesOfABody || hasPass(sim, pass.piece, pass.body))
        throw Error(ErrorCode::corrupt, "it comes twice, or its body has too many");
    cache.passesOf.attach(slot, 0, pass.body);
}

}  // namespace pawl
