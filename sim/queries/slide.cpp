// Collide and slide. A cast finds what would use up half of the skin, and the shape stops a full
// skin from that. So what it slides along is never in the next cast's way.
#include "collision/half_planes.hpp"
#include "math/float_environment.hpp"
#include "queries/probe.hpp"
#include "queries/surfaces.hpp"
#include "state/validate.hpp"

namespace pawl {
namespace {

constexpr int mostPushes = 8;
/// A move this short is rounding.
constexpr double shortestSlide = 1e-6;
/// How far past its skin a shape still touches.
constexpr double touchingMargin = 1e-4;

/// The shortest move out of the planes. Between walls that leave no room, it evens out the lack.
Point pushOutOf(std::span<const HalfPlane> planes) {
    double deepest = 0;
    for (const HalfPlane& plane : planes) deepest = maxOf(deepest, plane.least);
    // Walls that are all but parallel cross far away, which is no way out.
    const auto within = [&](double slack) {
        const std::optional<Point> push = nearestWithin(planes, {}, slack);
        return push && length(*push) <= 64 * deepest ? push : std::nullopt;
    };
    if (const std::optional<Point> push = within(0)) return *push;
    constexpr int halvings = 20;
    double enough = deepest;
    double tooLittle = 0;
    for (int i = 0; i < halvings; ++i) {
        const double slack = (enough + tooLittle) / 2;
        (within(slack) ? enough : tooLittle) = slack;
    }
    // The last of the room is not worth a move along the walls.
    return within(enough + shortestSlide).value_or(Point{});
}

/// How much of the way leaves a gap of `kept` to the surface.
double shareBefore(const Surface& surface, Point way, double kept) {
    const double tooNear = maxOf(kept - surface.gap, 0.0);
    return maxOf(surface.share - tooNear * inverseOrZero(-dot(way, surface.normal)), 0.0);
}

Point clipped(Point wanted, std::span<const HalfPlane> walls) {
    return nearestWithin(walls, wanted).value_or(Point{});
}

class Slider {
public:
    Slider(const Simulation& sim, const SurfaceFinder& finder, const SlideOptions& options)
        : sim_(sim), finder_(finder), options_(options) {}

    Slide run(Point from, Point travel) {
        moveTo(from);
        for (const Surface& surface : near_) {
            if (surface.gap < 0) note(surface, false);
        }
        settle();
        for (double left = 1; left > 0 && !slide_.stuck && slide_.passes < options_.maxPasses;) {
            const Point way = clipped(left * travel, walls_);
            if (length(way) < shortestSlide) break;
            ++slide_.passes;
            left *= 1 - advance(way);
        }
        if (length(slide_.position - from) < shortestSlide) slide_.position = from;

        for (const Surface& surface : near_) {
            note(surface, true);
            walls_.push_back({surface.normal});
        }
        slide_.velocity = convert<float>(clipped(convert<double>(options_.velocity), walls_));
        slide_.stuck = slide_.stuck || leastGap() < -linearSlop;
        return std::move(slide_);
    }

private:
    /// Returns the share of the way that it went.
    double advance(Point way) {
        const Point from = slide_.position;
        const double kept = leastGap();
        std::optional<Surface> hit =
            finder_.first(from, way, static_cast<float>(kept) - options_.skin / 2);
        if (!hit) {
            moveTo(from + way);
            hit = firstNearAhead(way, kept);
        }
        const double share = hit ? shareBefore(*hit, way, kept) : 1;
        if (hit) moveTo(from + share * way);
        settle();
        if (!hit) return 1;
        note(*hit, false);
        std::erase_if(walls_, [&](const HalfPlane& wall) {
            return std::none_of(near_.begin(), near_.end(), [&](const Surface& surface) {
                return dot(surface.normal, wall.normal) > 0.999;
            });
        });
        walls_.push_back({hit->normal});
        return share;
    }

    void moveTo(Point position) {
        slide_.position = clampEach(position, ranges::position.max);
        auto found = finder_.near(slide_.position, options_.skin + touchingMargin);
        slide_.stuck = !found;
        near_ = std::move(found).value_or(std::vector<Surface>{});
    }

    /// What the way has ended too near to. A push out of that would climb the other side of a
    /// crease.
    [[nodiscard]] std::optional<Surface> firstNearAhead(Point way, double kept) const {
        std::optional<Surface> first;
        for (Surface surface : near_) {
            surface.share = 1;
            if (surface.gap > kept - 2 * shortestSlide ||
                dot(way, surface.normal) > -1e-4 * length(way))
                continue;
            if (!first || shareBefore(surface, way, kept) < shareBefore(*first, way, kept))
                first = surface;
        }
        return first;
    }

    /// Moves to where nothing is within the skin, as far as there is room.
    void settle() {
        std::vector<HalfPlane> planes;
        for (int pushes = 0; pushes < mostPushes; ++pushes) {
            planes.clear();
            for (const Surface& surface : near_)
                planes.push_back({surface.normal, options_.skin - surface.gap});
            const Point push = pushOutOf(planes);
            if (length(push) < shortestSlide / 2) return;
            moveTo(slide_.position + push);
        }
    }

    [[nodiscard]] double leastGap() const {
        double least = options_.skin;
        for (const Surface& surface : near_) least = minOf(least, surface.gap);
        return least;
    }

    void note(const Surface& surface, bool atEnd) {
        const Collider& collider = finder_.recordOf(surface.collider);
        const SlideTouch touch{sim_.state.bodies[collider.body].id, collider.shapeNumber,
                               surface.point, convert<float>(surface.normal), atEnd};
        for (SlideTouch& known : slide_.touches) {
            if (known.body == touch.body && known.shape == touch.shape &&
                dot(known.normal, touch.normal) > 0.999F) {
                known = touch;
                return;
            }
        }
        slide_.touches.push_back(touch);
    }

    const Simulation& sim_;
    const SurfaceFinder& finder_;
    const SlideOptions& options_;
    Slide slide_;
    /// What is within the skin now.
    std::vector<Surface> near_;
    /// The directions in which the way is barred.
    std::vector<HalfPlane> walls_;
};

}  // namespace

Slide World::slideShape(const ShapeDef& shape, Point from, double angle, Vec2 translation,
                        QueryFilter filter, const SlideOptions& options) const {
    const FloatEnvironment strict;
    const Transform start = checkedPose("from", from, angle);
    const Point travel = checkedTranslation(translation);
    validateNumber("skin", options.skin, Range{0.002F, 1});
    validateNumber("max_passes", options.maxPasses, Range{1, 32});
    validateNumber("velocity", options.velocity.x, ranges::offset);
    validateNumber("velocity", options.velocity.y, ranges::offset);
    if (shape.type == ShapeType::chain) throw Error(ErrorCode::invalid, "a chain cannot slide");
    const SurfaceFinder finder(*sim_, checkedPieces(shape).front(), start.rotation, travel, filter);
    return Slider(*sim_, finder, options).run(from, travel);
}

}  // namespace pawl
