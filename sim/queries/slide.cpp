// Collide and slide. A pass runs until half of the skin is used up, and the shape is then set back
// to its full skin from all that is near. So what it slides along is never in the next cast's way.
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
    Point best;
    double enough = deepest;
    double tooLittle = 0;
    for (int i = 0; i < halvings; ++i) {
        const double slack = (enough + tooLittle) / 2;
        const std::optional<Point> push = within(slack);
        (push ? enough : tooLittle) = slack;
        best = push.value_or(best);
    }
    return best;
}

Point clipped(Point wanted, std::span<const HalfPlane> walls) {
    return nearestWithin(walls, wanted).value_or(Point{});
}

class Slider {
public:
    Slider(const Simulation& sim, const SurfaceFinder& finder, Point from,
           const SlideOptions& options)
        : sim_(sim), finder_(finder), options_(options), slide_{.position = from} {}

    Slide run(Point travel) {
        const Point from = slide_.position;
        settle();
        for (const Surface& surface : pushers_) note(surface, false);
        for (double left = 1; left > 0 && slide_.passes < options_.maxPasses;) {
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
        slide_.stuck = leastGap() < -linearSlop;
        return std::move(slide_);
    }

private:
    /// Returns the share of the way that it went.
    double advance(Point way) {
        const auto clearance = static_cast<float>(leastGap()) - options_.skin / 2;
        const std::optional<Surface> hit = finder_.first(slide_.position, way, clearance);
        const double share = hit ? hit->share : 1;
        slide_.position = clampEach(slide_.position + share * way, ranges::position.max);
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

    /// Moves to where nothing is within the skin, as far as there is room.
    void settle() {
        std::vector<HalfPlane> planes;
        for (int pushes = 0;; ++pushes) {
            near_ = finder_.near(slide_.position, options_.skin + touchingMargin);
            if (pushes == 0) pushers_ = near_;
            planes.clear();
            for (const Surface& surface : near_)
                planes.push_back({surface.normal, options_.skin - surface.gap});
            const Point push = pushOutOf(planes);
            if (pushes == mostPushes || length(push) < shortestSlide / 2) return;
            slide_.position += push;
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
    /// What is within the skin now, and what was before the last settling.
    std::vector<Surface> near_, pushers_;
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
    return Slider(*sim_, finder, from, options).run(travel);
}

}  // namespace pawl
