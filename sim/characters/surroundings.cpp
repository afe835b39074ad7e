#include "characters/surroundings.hpp"

#include "collision/cast.hpp"
#include "collision/top_side.hpp"
#include "solver/scratch.hpp"
#include "world/contacts.hpp"
#include "world/one_way.hpp"

namespace pawl {
namespace {

/// Among more pieces than this, a character neither steps nor follows the ground down.
constexpr std::size_t mostSurroundings = 256;
/// A limb is cast this much smaller, so that it clears what it has sunk into.
constexpr float widestSkin = 0.01F;
/// The skin counts as if it were met no more obliquely than by this cosine.
constexpr float mostObliqueSkin = 0.2F;

Piece shrunk(Geometry geometry, float skin) {
    Piece piece = geometry.piece;
    const float inset = skin - minOf(skin, piece.radius);
    piece.radius -= skin - inset;
    if (inset == 0 || piece.count < 3) return piece;
    for (std::size_t i = 0; i < piece.count; ++i) {
        const Vec2 before = geometry.detail.normals[(i + piece.count - 1) % piece.count];
        const Vec2 after = geometry.detail.normals[i];
        piece.vertices[i] -= inset / maxOf(1 + dot(before, after), 0.25F) * (before + after);
    }
    return piece;
}

void keepNearer(std::optional<Touch>& best, const Touch& touch) {
    if (!best || touch.distance < best->distance) best = touch;
}

}  // namespace

Surroundings::Surroundings(Simulation& sim, Slot body, float reach) : sim_(sim), body_(body) {
    const Cache& cache = sim.cache;
    std::vector<Slot>& found = sim.scratch->surroundings;
    found.clear();
    cache.collidersOf.forEach(body, [&](Slot slot) {
        if (!sim.state.colliders[slot].sensor && cache.details[slot].innerRadius > 0)
            found.push_back(slot);
    });
    std::sort(found.begin(), found.end());
    limbCount_ = minOf(found.size(), mostLimbs);
    std::copy_n(found.begin(), limbCount_, limbs_.begin());
    found.clear();

    const double radius = double{cache.bulks[body].outerRadius} + reach;
    const Point center = cache.frames[body].center();
    const Bounds box{center - Point{radius, radius}, center + Point{radius, radius}};
    cache.broadPhase.queryWhile(box, Layer::fixed, Layer::awake, [&](Slot slot) {
        if (overlaps(box, cache.bounds[slot])) found.push_back(slot);
        return found.size() <= mostSurroundings;
    });
    if (sim.meter.isActive()) {
        charge(sim, body, WorkKind::sweeps,
               price::seamSearch + price::overlap * (found.size() + cache.collidersOf.count(body)));
    }
    if (found.size() > mostSurroundings) found.clear();
    std::erase_if(found, [&](Slot slot) { return sim.state.colliders[slot].sensor; });
    std::sort(found.begin(), found.end());
    near_ = found;
}

std::optional<Touch> Surroundings::cast(Geometry moving, Vec2 offset, Vec2 translation,
                                        Slot obstacle) const {
    const Transform& own = sim_.cache.frames[body_].pose;
    const Transform start{own.position + convert<double>(offset), own.rotation};
    if (!BroadPhase::meets(boundsOf(moving.piece, start), convert<double>(translation),
                           sim_.cache.bounds[obstacle]))
        return std::nullopt;
    if (sim_.meter.isActive()) charge(sim_, body_, WorkKind::sweeps, price::probe);
    const Transform& pose = sim_.cache.frames[sim_.state.colliders[obstacle].body].pose;
    const auto rotation = convert<double>(pose.rotation);
    const std::optional<Impact> impact =
        castPiece(moving, relative(pose, start), unrotate(rotation, convert<double>(translation)),
                  sim_.geometry(obstacle));
    if (!impact) return std::nullopt;
    // What is solid from one side does not hold a body that is halfway through it.
    const bool oneWay = isOneWay(sim_, obstacle);
    if (impact->fraction == 0 && (oneWay || isOfChain(sim_.state.colliders[obstacle].piece.kind)))
        return std::nullopt;
    if (oneWay && (!facesUp(convert<float>(impact->normal)) || isPassing(sim_, obstacle, body_)))
        return std::nullopt;
    return Touch{obstacle, static_cast<float>(impact->fraction) * length(translation),
                 convert<float>((pose.position - own.position) + rotate(rotation, impact->point)),
                 convert<float>(rotate(rotation, impact->normal))};
}

std::optional<Touch> Surroundings::sweep(Vec2 offset, Vec2 direction, float distance) const {
    std::optional<Touch> best;
    for (const Slot limb : std::span(limbs_).first(limbCount_)) {
        const Geometry whole = sim_.geometry(limb);
        const float skin = minOf(widestSkin, whole.detail.innerRadius / 4);
        const Piece core = shrunk(whole, skin);
        const Vec2 translation = (distance + skin / mostObliqueSkin) * direction;
        for (const Slot obstacle : near_) {
            std::optional<Touch> touch = cast({core, whole.detail}, offset, translation, obstacle);
            if (!touch || !mayTouch(sim_, limb, obstacle)) continue;
            const float facing = -dot(touch->normal, direction);
            if (facing <= 0) continue;
            touch->distance = maxOf(touch->distance - skin / maxOf(facing, mostObliqueSkin), 0.0F);
            if (touch->distance <= distance) keepNearer(best, *touch);
        }
    }
    return best;
}

std::optional<Touch> Surroundings::plumb(Vec2 offset, float distance) const {
    const Vec2 down = -distance * sim_.state.characters[body_].up;
    const PieceDetail none;
    std::optional<Touch> best;
    for (const Slot obstacle : near_) {
        std::optional<Touch> touch = cast({pointPiece, none}, offset, down, obstacle);
        if (!touch || limbCount_ == 0 || !mayTouch(sim_, limbs_[0], obstacle)) continue;
        if (touch->distance == 0) touch->normal = {};
        keepNearer(best, *touch);
    }
    return best;
}

Vec2 Surroundings::sole() const {
    const Vec2 up = sim_.state.characters[body_].up;
    const Rotation rotation = sim_.cache.frames[body_].pose.rotation;
    Vec2 sole;
    float lowest = infinity;
    for (const Slot limb : std::span(limbs_).first(limbCount_)) {
        const Geometry geometry = sim_.geometry(limb);
        const Vec2 middle = rotate(rotation, geometry.detail.centroid);
        for (const Vec2 vertex : std::span(geometry.piece.vertices).first(geometry.piece.count)) {
            const float height = dot(rotate(rotation, vertex), up) - geometry.piece.radius;
            if (height >= lowest) continue;
            lowest = height;
            sole = middle + (height - dot(middle, up)) * up;
        }
    }
    return sole;
}

}  // namespace pawl
