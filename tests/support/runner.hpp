// Seeded characters, for tests whose result must not depend on shape, mass, place or direction.
#pragma once

#include "support/sweep.hpp"

namespace pawl::sandbox {

/// A scene is written for a character that runs to the right, with its sole near the origin. This
/// mirrors it for half of the seeds, and moves it up to 10 km away.
struct Runner {
    Draws draws;
    std::uint32_t seed;
    float facing = (seed / 3) % 2 == 0 ? 1 : -1;
    Point origin{};
    float halfWidth = draws.between(0.2F, 0.45F);
    /// From its origin down to its sole.
    float halfHeight = seed % 3 == 2 ? halfWidth : draws.between(0.6F, 0.9F);
    float mass = std::pow(10.0F, draws.between(-1, 2));
    float speed = draws.between(1, 12);

    explicit Runner(std::uint32_t number) : draws(number), seed(number) {
        if (seed % 5 >= 3) origin = {draws.between(-1e4, 1e4), draws.between(-1e4, 1e4)};
    }

    [[nodiscard]] bool isBox() const { return seed % 3 == 1; }
    [[nodiscard]] Point at(double x, double y) const {
        return {origin.x + facing * x, origin.y + y};
    }
    /// Named "hero", with its sole at the point. Capsules, boxes and circles take turns.
    [[nodiscard]] BodyDef hero(double x, double y, CharacterSettings settings = {}) const {
        ShapeDef shape = isBox() ? box(halfWidth, halfHeight) : circle(halfWidth);
        if (seed % 3 == 0) {
            shape.type = ShapeType::capsule;
            shape.b = {0, halfHeight - halfWidth};
            shape.a = {0, -shape.b.y};
        }
        settings.speed = settings.speed.value_or(speed);
        return body("hero", at(x, y + halfHeight), shape, {.mass = mass, .character = settings});
    }
    /// From one corner to the other.
    [[nodiscard]] BodyDef block(Vec2 low, Vec2 high,
                                BodySettings settings = {.type = BodyType::fixed},
                                std::string name = {}) const {
        return body(std::move(name), at((low.x + high.x) / 2, (low.y + high.y) / 2),
                    box((high.x - low.x) / 2, (high.y - low.y) / 2), settings);
    }
    [[nodiscard]] BodyDef floor() const {
        return block({-200, -2}, {200, 0}, {.type = BodyType::fixed}, "floor");
    }
    /// Ground through the points: a chain for half of the seeds, and else a polygon for each part.
    [[nodiscard]] BodyDef terrain(std::vector<Vec2> points) const {
        for (Vec2& point : points) point.x *= facing;
        if (facing < 0) std::ranges::reverse(points);
        BodyDef def = fixed("terrain", origin, {.type = ShapeType::chain, .vertices = points});
        if ((seed / 6) % 2 == 0) return def;
        def.shapes.clear();
        for (std::size_t i = 0; i + 1 < points.size(); ++i) {
            const Vec2 a = points[i];
            const Vec2 b = points[i + 1];
            const float bottom = std::min(a.y, b.y) - 5;
            def.shapes.push_back(
                {.type = ShapeType::polygon, .vertices = {a, b, {b.x, bottom}, {a.x, bottom}}});
        }
        return def;
    }

    [[nodiscard]] MoveCharacter go(float move = 1) const { return {"hero", facing * move}; }
    [[nodiscard]] double x(const Sandbox& s, const Ref& ref = "hero") const {
        return facing * (s.body(ref).position.x - origin.x);
    }
    [[nodiscard]] double sole(const Sandbox& s) const {
        return s.body("hero").position.y - origin.y - halfHeight;
    }
};

inline MoveCharacter jumpPress() {
    return {.body = "hero", .jump = true};
}

inline CharacterState stateOf(const Sandbox& s, const Ref& ref = "hero") {
    return s.world.character(ref).value_or(CharacterState{});
}
/// Steps, and counts the ticks on which the hero was not grounded.
inline int ticksInAir(Sandbox& s, int ticks) {
    const Series grounded = s.trace(ticks, [&] { return stateOf(s).grounded ? 1.0 : 0.0; });
    return static_cast<int>(std::ranges::count(grounded, 0.0));
}

template <class Check>
void sweepRunners(std::uint32_t seeds, Check check) {
    for (std::uint32_t seed = 0; seed < seeds; ++seed) {
        Runner runner(seed);
        SCOPED_TRACE(testing::Message() << "seed " << seed << ", speed " << runner.speed);
        check(runner);
    }
}

}  // namespace pawl::sandbox
