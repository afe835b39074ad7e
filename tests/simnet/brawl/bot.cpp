#include "simnet/brawl/bot.hpp"

#include <cmath>

namespace pawl::test::brawl {
namespace {

constexpr Point lakeBed{24, 2};
constexpr double rocketSpeed = 24;
/// Half of a rocket's gravity.
constexpr double rocketDrop = 2.4;

double gapBetween(Point a, Point b) {
    return std::hypot(a.x - b.x, a.y - b.y);
}

/// Among those that are the host's or another player's.
Optional<BodyState> nearestOther(const World& world, const BodyState& self, std::string_view tag) {
    Optional<BodyState> best;
    for (const Id id : world.bodiesTagged(tag)) {
        const BodyState other = world.body(id);
        if (other.owner != self.owner && (!best || gapBetween(self.position, other.position) <
                                                       gapBetween(self.position, best->position)))
            best = other;
    }
    return best;
}

Optional<CastHit> firstInTheWay(const World& world, const BodyState& self, Point along) {
    const auto hits =
        world.castRay(self.position, {static_cast<float>(along.x), static_cast<float>(along.y)},
                      {.ignoreBody = self.id, .oneWay = false});
    return hits.empty() ? std::nullopt : Optional<CastHit>(hits.front());
}

bool isDirt(const World& world, const CastHit& hit) {
    return hit.cell && world.tileKind(hit.body, hit.shape - tileShapes).tag == "dirt";
}

}  // namespace

Frame Bot::decide(const World& world, PlayerId me) {
    last_ = std::exchange(frame_, {.aim = frame_.aim});
    const Id hero = world.find(EntityType::body, heroOf(me));
    const Optional<CharacterState> footing = hero ? world.character(hero) : std::nullopt;
    if (!footing) return frame_;
    const View view{world, world.body(hero), *footing};
    if (errands_.empty()) {
        hunt(view);
    } else if (runErrand(view, errands_.front())) {
        errands_.erase(errands_.begin());
        progress_ = 0;
    }
    return frame_;
}

bool Bot::runErrand(const View& view, Errand errand) {
    if (errand == Errand::drive) return drive(view);
    return errand == Errand::swim ? swim(view) : wreckBuggy(view);
}

bool Bot::drive(const View& view) {
    if (view.footing.seated) {
        frame_.run = view.self.position.x < lakeBed.x ? 1 : -1;
        // One press, since a second would get it in again.
        frame_.hold(use, ++progress_ > 90);
        return false;
    }
    if (progress_ > 90) return true;
    if (const auto buggy = nearestOther(view.world, view.self, "buggy")) {
        goTo(view, buggy->position, 1.5);
        frame_.hold(use, gapBetween(view.self.position, buggy->position) < 2.3 && oneIn(6));
    }
    return false;
}

bool Bot::wreckBuggy(const View& view) {
    if (quarry_ && view.world.tag(quarry_) != "buggy") return true;
    if (const auto buggy = nearestOther(view.world, view.self, "buggy")) {
        quarry_ = buggy->id;
        attack(view, *buggy);
    }
    return false;
}

bool Bot::swim(const View& view) {
    goTo(view, lakeBed, 1);
    if (view.self.submerged > 0.5F) ++progress_;
    return progress_ > 45;
}

void Bot::hunt(const View& view) {
    if (const auto rival = nearestOther(view.world, view.self, "hero")) attack(view, *rival);
}

void Bot::goTo(const View& view, Point goal, double near) {
    const Point way{goal.x - view.self.position.x, goal.y - view.self.position.y};
    const float toward = way.x > 0 ? 1 : -1;
    if (std::abs(way.x) > near) frame_.run = toward;
    // Its goal is right above or below, with something in between.
    if (frame_.run == 0 && std::abs(way.y) > 2) frame_.run = last_.run != 0 ? last_.run : toward;
    if (way.y < -2 && view.footing.grounded && last_.run != 0 && std::abs(way.x) < 6)
        frame_.run = last_.run;
    const bool blocked = frame_.run != 0 && firstInTheWay(view.world, view.self, {frame_.run, 0});
    const bool swims = view.self.submerged > 0.5F;
    if (view.footing.seated) frame_.hold(use, oneIn(30));
    if (way.y < -1.5 && (view.footing.grounded || swims) && oneIn(8)) tap(drop);
    if ((view.footing.grounded || swims) && (blocked || way.y > 1.5) && oneIn(6)) tap(jump);
    if (last_.holds(jump) && view.self.velocity.y > 1) frame_.hold(jump);

    if (hookFrames_ == 0 && oneIn(way.y > 2 || blocked ? 30 : 200)) {
        hookFrames_ = 35;
        frame_.aim = {0.6 * toward, 1};
    }
    if (hookFrames_ > 0) frame_.hold(hook, --hookFrames_ > 0);
}

void Bot::attack(const View& view, const BodyState& target) {
    const double gap = gapBetween(view.self.position, target.position);
    const double flight = gap / rocketSpeed;
    const Point way{target.position.x - view.self.position.x,
                    target.position.y - view.self.position.y};
    const Optional<CastHit> hit = firstInTheWay(view.world, view.self, way);
    const bool clear = !hit || !hit->cell;
    goTo(view, target.position, clear ? 5 : 1);
    if (clear && gap < 3) frame_.run = way.x > 0 ? -1 : 1;
    // The aim is the hook's as that is thrown.
    if (hookFrames_ > 30) return;
    frame_.aim = {way.x + flight * target.velocity.x, way.y - 0.4 + rocketDrop * flight * flight};
    frame_.hold(fire, gap < 16 && (clear || (hit && isDirt(view.world, *hit))));
}

}  // namespace pawl::test::brawl
