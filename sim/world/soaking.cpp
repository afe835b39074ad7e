#include "world/soaking.hpp"

#include "world/budgets.hpp"
#include "world/charges.hpp"

namespace pawl {
namespace {

/// An edge's damping speed is this times the root of gravity times its piece's thickness. So a
/// floating thing of any size bobs about as many times.
constexpr double dampingShare = 0.5;
/// It is never less than the speed that gravity gives in so many ticks, with which no body leaves a
/// fluid faster than it came.
constexpr double leastDampingTicks = 3;
/// One so light that it would bob within a tick gets this many more as it surfaces. If it passed
/// its depth at all it would be in the air, and drop back for ever.
constexpr double surfacingTicks = 13;
constexpr double leastDampingGravity = 1;

/// How far each way the lists of areas and of pieces are searched for overlaps.
constexpr std::size_t poolsSearched = 256;
constexpr std::size_t piecesSearched = 32;
/// No more is cut out of an area once it is in this many patches.
constexpr std::size_t mostPatches = 64;
/// Areas that overlap by less only abut, and an edge this near another piece is hidden by it.
constexpr double hairline = smallestSize / 5;

bool overlapPastHairline(const Bounds& a, const Bounds& b) {
    return minOf(a.upper.x, b.upper.x) - maxOf(a.lower.x, b.lower.x) > hairline &&
           minOf(a.upper.y, b.upper.y) - maxOf(a.lower.y, b.lower.y) > hairline;
}

/// Where two overlap, the lesser acts: fluid before air, then the denser, then the smaller.
auto precedenceOf(const Simulation& sim, Slot slot) {
    const Area& area = sim.state.areas[slot];
    return std::tuple(!area.hasFluid, area.hasFluid ? -area.fluid.density : -area.airDensity,
                      sim.cache.details[slot].outerRadius, slot);
}

double solidAreaOf(const Simulation& sim, Slot body) {
    double area = 0;
    for (const Slot slot : sim.cache.collidersOf.sorted(body)) {
        const Collider& collider = sim.state.colliders[slot];
        if (!collider.sensor) area += massOf(collider.piece).area;
    }
    return area;
}

/// The stretch of a line, from 0 to 1, that is in all the half planes. It may be empty.
std::pair<double, double> stretchWithin(std::span<const CutPlane> planes, Point from, Point to) {
    double first = 0;
    double last = 1;
    for (const CutPlane& plane : planes) {
        const double before = plane.distanceTo(from);
        const double after = plane.distanceTo(to);
        if (before >= 0 && after >= 0) return {0, 0};
        if (before > 0) first = maxOf(first, before / (before - after));
        if (after > 0) last = minOf(last, before / (before - after));
    }
    return {first, last};
}

/// The part of an edge between two shares of its chord.
ArcEdge partOfEdge(ArcEdge edge, double first, double last) {
    const auto pointAt = [whole = edge](double share) {
        const Point point = whole.from + share * (whole.to - whole.from);
        if (whole.radius == 0) return point;
        const Point spoke = point - whole.center;
        return whole.center + whole.radius * inverseOrZero(length(spoke)) * spoke;
    };
    edge.from = pointAt(first);
    edge.to = pointAt(last);
    return edge;
}

}  // namespace

MediumLoad Soaker::loadOn(const Simulation& sim, Slot body, std::span<const Dip> dips) {
    sim_ = &sim;
    const Motion& motion = sim.state.motions[body];
    const float scale = sim.state.bodies[body].gravityScale;
    const Vec2 gravity = gravityAt(sim, body, dips);
    load_ = {};
    load_.body = body;
    load_.gravity = scale * gravity;
    load_.speed = length(motion.velocity);
    load_.spin = magnitude(motion.spin);
    velocity_ = {motion.velocity.x, motion.velocity.y, motion.spin};
    lift_ = convert<double>(-magnitude(scale) * gravity);
    gravity_ = maxOf(maxOf<double>(length(gravity), length(lift_)), leastDampingGravity);
    wetArea_ = 0;
    dryShare_ = sim.state.immersions.contains(body) ? 1 - sim.state.immersions[body].submerged : 1;

    pieces_.clear();
    for (const Dip dip : dips) {
        if (pieces_.empty() || pieces_.back() != dip.collider) pieces_.push_back(dip.collider);
        load_.stirred = load_.stirred || stirsAreas(sim, sim.state.colliders[dip.area].body);
    }
    for (std::size_t place = 0; place < pieces_.size(); ++place) {
        std::size_t count = 1;
        while (count < dips.size() && dips[count].collider == pieces_[place]) ++count;
        soakPiece(dips.first(count), place);
        dips = dips.subspan(count);
    }
    if (wetArea_ > 0) {
        load_.immersion.submerged =
            static_cast<float>(minOf(wetArea_ * inverseOrZero(solidAreaOf(sim, body)), 1.0));
        charge(sim, body, WorkKind::contacts,
               price::weighedShape * sim.cache.collidersOf.count(body));
    }
    return load_;
}

void Soaker::soakPiece(std::span<const Dip> dips, std::size_t place) {
    piece_ = pieces_[place];
    work_ = 0;
    listPools(dips);
    if (pools_.empty()) return;
    const Transform pose = poseOf(piece_);
    const Geometry geometry = sim_->geometry(piece_);
    focus_ = {toWorld(pose, geometry.detail.centroid),
              1.01 * geometry.detail.outerRadius + linearSlop};
    traceOutline(geometry.piece, pose, outline_);
    const auto payerFor = [&](const Pool& pool) {
        return payerOf(*sim_, pairOf(*sim_, piece_, pool.area));
    };
    bool screened = false;
    for (const Pool& pool : pools_) {
        if (isExhausted(*sim_, payerFor(pool))) continue;
        if (!std::exchange(screened, true)) findScreens(place);
        soakIn(pool);
        charge(*sim_, payerFor(pool), WorkKind::contacts, std::exchange(work_, 0));
    }
}

void Soaker::listPools(std::span<const Dip> dips) {
    const Simulation& sim = *sim_;
    const Bounds& own = sim.cache.bounds[piece_];
    constexpr double margin = speculativeDistance / 2;
    pools_.clear();
    for (const Dip dip : dips) {
        const Area& area = sim.state.areas[dip.area];
        if (!area.hasFluid && !area.hasWind) continue;
        const auto [lower, upper] = sim.cache.bounds[dip.area];
        pools_.push_back(
            {dip.area,
             {{maxOf(lower.x + margin, own.lower.x), maxOf(lower.y + margin, own.lower.y)},
              {minOf(upper.x - margin, own.upper.x), minOf(upper.y - margin, own.upper.y)}}});
    }
    std::sort(pools_.begin(), pools_.end(), [](const Pool& a, const Pool& b) {
        return std::pair(a.bounds.lower.x, a.area) < std::pair(b.bounds.lower.x, b.area);
    });
    for (std::size_t i = 0; i < pools_.size(); ++i) {
        Pool& left = pools_[i];
        const Slot payer = payerOf(sim, pairOf(sim, piece_, left.area));
        if (isExhausted(sim, payer)) continue;
        const std::size_t end = minOf(pools_.size(), i + 1 + poolsSearched);
        std::size_t j = i + 1;
        for (; j < end && pools_[j].bounds.lower.x < left.bounds.upper.x; ++j) {
            Pool& right = pools_[j];
            if (!overlapPastHairline(left.bounds, right.bounds)) continue;
            const bool leftActs = precedenceOf(sim, left.area) < precedenceOf(sim, right.area);
            Pool& covered = leftActs ? right : left;
            if (covered.coverCount < mostCovers)
                covered.covers[covered.coverCount++] = leftActs ? left.area : right.area;
        }
        charge(sim, payer, WorkKind::contacts, price::visit * (j - i));
    }
}

void Soaker::findScreens(std::size_t place) {
    screens_.clear();
    screenEnds_.clear();
    const std::size_t first = place - minOf(place, piecesSearched);
    const std::size_t end = minOf(pieces_.size(), place + 1 + piecesSearched);
    work_ += price::listedShape * (end - first);
    for (std::size_t i = first; i < end && screenEnds_.size() < mostCovers; ++i) {
        const Piece& other = sim_->state.colliders[pieces_[i]].piece;
        if (i == place || (other.count == 2 && other.radius == 0) ||
            !overlaps(sim_->cache.bounds[piece_], sim_->cache.bounds[pieces_[i]]))
            continue;
        findPlanes(pieces_[i], planes_);
        screens_.insert(screens_.end(), planes_.begin(), planes_.end());
        screenEnds_.push_back(screens_.size());
    }
}

void Soaker::soakIn(const Pool& pool) {
    patches_.resize(1);
    patches_[0] = outline_;
    findPlanes(pool.area, planes_);
    for (const CutPlane& plane : planes_) cut(patches_[0], plane);
    for (std::size_t i = 0; i < pool.coverCount; ++i) cutAway(pool.covers[i]);

    const Area& area = sim_->state.areas[pool.area];
    const Medium medium = mediumOf(pool.area);
    for (const ArcPolygon& patch : patches_) {
        if (patch.empty()) continue;
        addPatch(patch, medium);
        const Vec2 flow = medium.isAir ? area.wind : area.fluid.flow;
        load_.stirred = load_.stirred || (flow != Vec2{} && medium.density > 0);
    }
}

// What is outside each of the cover's planes in turn becomes a convex patch of its own.
void Soaker::cutAway(Slot cover) {
    findPlanes(cover, planes_);
    const std::size_t count = patches_.size();
    for (std::size_t i = 0; i < count && patches_.size() < mostPatches; ++i) {
        const std::size_t before = patches_.size();
        ArcPolygon inside = patches_[i];
        for (std::size_t k = 0; k < planes_.size() && !inside.empty(); ++k) {
            ArcPolygon outside = inside;
            cut(outside, planes_[k].flipped());
            cut(inside, planes_[k]);
            // A segment that lies in the plane is on both sides of it.
            const bool isFlat = !outside.empty() && !inside.empty() &&
                                std::all_of(outside.begin(), outside.end(), [&](const ArcEdge& e) {
                                    return planes_[k].distanceTo(e.middle()) == 0;
                                });
            if (!outside.empty() && !isFlat) patches_.push_back(std::move(outside));
        }
        if (inside.empty()) {
            patches_.resize(before);
        } else {
            patches_[i].clear();
        }
    }
}

void Soaker::addPatch(const ArcPolygon& patch, const Medium& medium) {
    MediumForces& forces = load_.forces;
    if (!medium.isAir) {
        const auto [area, moment] = momentsOf(patch);
        const Point lift = medium.density * lift_;
        wetArea_ += area;
        forces.atRest += {area * lift.x, area * lift.y, cross(moment, lift)};
    }
    const Point up = inverseOrZero(length(lift_)) * lift_;
    for (const ArcEdge& edge : patch) {
        if (edge.cut) continue;
        splitAtScreens(edge);
        work_ +=
            (edge.radius > 0 ? price::wetArc : price::wetEdge) * (shown_.size() + hidden_.size());
        for (const ArcEdge& part : shown_) dragEdge(part, medium, velocity_, forces);
        if (medium.isAir) continue;
        // Pieces that overlap are each buoyed, so each needs the damping that keeps that stable.
        for (const ArcEdge& part : hidden_) {
            const double least = leastDampingTicks * gravity_ / sim_->state.settings().tickRate;
            const Medium inner{false, medium.density, 0, least * magnitude(dot(part.normal(), up)),
                               medium.velocity};
            dragEdge(part, inner, velocity_, forces);
        }
    }
}

void Soaker::splitAtScreens(const ArcEdge& edge) {
    shown_.assign(1, edge);
    hidden_.clear();
    std::size_t begin = 0;
    for (const std::size_t end : screenEnds_) {
        const auto planes = std::span(screens_).subspan(begin, end - begin);
        begin = end;
        work_ += price::halfPlaneEdge * planes.size() * shown_.size();
        for (std::size_t i = shown_.size(); i-- > 0;) {
            const ArcEdge part = shown_[i];
            const Point out = hairline * part.normal();
            const auto [first, last] = stretchWithin(planes, part.from + out, part.to + out);
            if (first >= last) continue;
            shown_.erase(shown_.begin() + static_cast<std::ptrdiff_t>(i));
            hidden_.push_back(partOfEdge(part, first, last));
            if (first > 0) shown_.push_back(partOfEdge(part, 0, first));
            if (last < 1) shown_.push_back(partOfEdge(part, last, 1));
        }
    }
}

Medium Soaker::mediumOf(Slot area) const {
    const Simulation& sim = *sim_;
    const Area& record = sim.state.areas[area];
    const Slot carrier = sim.state.colliders[area].body;
    const Frame& frame = sim.cache.frames[carrier];
    const Motion& motion = sim.state.motions[carrier];
    const Point arm = offsetBetween(frame.center(), sim.cache.frames[load_.body].center());
    const Vec2 flow =
        rotate(frame.pose.rotation, record.hasFluid ? record.fluid.flow : record.wind);
    const Point velocity =
        convert<double>(motion.velocity + flow) + double{motion.spin} * leftOf(arm);
    const Triple moving{velocity.x, velocity.y, motion.spin};
    if (!record.hasFluid) return {true, record.airDensity, 1, 0, moving};
    const double thickness = 2.0 * sim.cache.details[piece_].innerRadius;
    const double tickRate = sim.state.settings().tickRate;
    const double stiffness = record.fluid.density * length(lift_) * 2 *
                             sim.cache.bulks[load_.body].outerRadius *
                             sim.cache.bulks[load_.body].inverseMass / (tickRate * tickRate);
    const double surfacing = thickness > 0 ? dryShare_ * minOf(stiffness, 1.0) : 0;
    const double ticks = leastDampingTicks + surfacingTicks * surfacing;
    const double damping =
        maxOf(dampingShare * record.fluid.damping * squareRoot(gravity_ * thickness),
              ticks * gravity_ / tickRate);
    return {false, record.fluid.density, record.fluid.drag, damping, moving};
}

Transform Soaker::poseOf(Slot collider) const {
    const Transform& pose = sim_->cache.frames[sim_->state.colliders[collider].body].pose;
    const Frame& own = sim_->cache.frames[load_.body];
    return {offsetBetween(own.pose.position, pose.position) - convert<double>(own.toCenter),
            pose.rotation};
}

void Soaker::findPlanes(Slot collider, std::vector<CutPlane>& planes) {
    const Piece& piece = sim_->state.colliders[collider].piece;
    work_ += (piece.radius > 0 ? price::roundCorner : price::visit) * piece.count;
    findCutPlanes(piece, poseOf(collider), focus_, planes);
}

void Soaker::cut(ArcPolygon& outline, const CutPlane& plane) {
    work_ += price::halfPlaneEdge * (outline.size() + 2);
    cutOutline(outline, plane, spare_);
}

}  // namespace pawl
