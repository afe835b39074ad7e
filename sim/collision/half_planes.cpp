#include "collision/half_planes.hpp"

#include <algorithm>

namespace pawl {

// In two dimensions the answer is the point itself, on one line, or where two cross.
std::optional<Point> nearestWithin(std::span<const HalfPlane> planes, Point wanted, double slack) {
    // Normals come from floats, so those of one surface differ by about this much.
    constexpr double rounding = 1e-6;
    const double tolerance = rounding * (length(wanted) + rounding);
    std::optional<Point> best;
    const auto offer = [&](Point point) {
        if (best && length(point - wanted) >= length(*best - wanted)) return;
        const auto admits = [&](const HalfPlane& plane) {
            return dot(plane.normal, point) >= plane.least - slack - tolerance;
        };
        if (std::all_of(planes.begin(), planes.end(), admits)) best = point;
    };
    offer(wanted);
    if (best) return best;
    for (std::size_t i = 0; i < planes.size(); ++i) {
        const Point first = planes[i].normal;
        const double height = planes[i].least - slack;
        offer(wanted + (height - dot(first, wanted)) / dot(first, first) * first);
        for (const HalfPlane& second : planes.first(i)) {
            const double sine = cross(first, second.normal);
            if (magnitude(sine) <= 10 * rounding) continue;
            offer(1 / sine *
                  (height * rightOf(second.normal) + (second.least - slack) * leftOf(first)));
        }
    }
    return best;
}

}  // namespace pawl
