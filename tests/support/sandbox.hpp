// A world for tests of the physics, with short ways to build, step and watch it.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "pawl/world.hpp"

namespace pawl::sandbox {

using Operations = std::vector<Operation>;
using Series = std::vector<double>;

inline constexpr double g = 10;
inline constexpr double tau = 2 * std::numbers::pi;
inline constexpr WorldSettings sleepless{.sleep = false};
inline constexpr WorldSettings weightless{.gravity = Vec2{}, .sleep = false};

inline ShapeDef circle(float radius, ShapeDef shape = {}) {
    shape.radius = radius;
    return shape;
}
inline ShapeDef box(float halfWidth, float halfHeight, ShapeDef shape = {}) {
    shape.type = ShapeType::box;
    shape.halfExtents = {halfWidth, halfHeight};
    return shape;
}
inline BodyDef body(std::string name, Point at, ShapeDef shape, BodySettings settings = {}) {
    settings.position = at;
    return {.name = std::move(name), .settings = settings, .shapes = {std::move(shape)}};
}
inline BodyDef fixed(std::string name, Point at, ShapeDef shape) {
    return body(std::move(name), at, std::move(shape), {.type = BodyType::fixed});
}
/// Its top is at y = 0.
inline BodyDef ground(ShapeDef material = {}) {
    return fixed("ground", {0, -1}, box(100, 1, std::move(material)));
}
/// It has a radius of 1 m, a mass of 2 kg and so an inertia of 1 kg m^2, and misses other discs.
inline BodyDef disc(std::string name, Point at, BodySettings settings = {}) {
    settings.mass = 2;
    return body(std::move(name), at, circle(1, {.group = -1}), settings);
}
inline JointDef joint(JointType type, std::string name, Ref bodyA, Ref bodyB,
                      const JointSettings& settings = {}, Optional<Point> anchor = {}) {
    return {{}, std::move(name), {}, type, std::move(bodyA), std::move(bodyB), anchor, settings};
}
/// Named after its body, such as "w_axle".
inline JointDef axle(const std::string& body, Point at, const JointSettings& settings = {}) {
    return joint(JointType::revolute, body + "_axle", {}, body, settings, at);
}
inline JointSettings motor(float speed, float effort, JointSettings more = {}) {
    more.enableMotor = true;
    more.motorSpeed = speed;
    more.maxMotorEffort = effort;
    return more;
}
inline JointSettings spring(float hertz, float dampingRatio, JointSettings more = {}) {
    more.enableSpring = true;
    more.springHertz = hertz;
    more.springDampingRatio = dampingRatio;
    return more;
}
inline JointSettings limit(float lower, float upper, JointSettings more = {}) {
    more.enableLimit = true;
    more.lower = lower;
    more.upper = upper;
    return more;
}

inline double distance(Point a, Point b) {
    return std::hypot(a.x - b.x, a.y - b.y);
}
inline double speedOf(const BodyState& body) {
    return std::hypot(body.velocity.x, body.velocity.y);
}
inline double highest(const Series& values) {
    return *std::max_element(values.begin(), values.end());
}
inline double lowest(const Series& values) {
    return *std::min_element(values.begin(), values.end());
}
/// The mean seconds between upward crossings of `middle`, in a series sampled at 60 Hz.
inline double period(const Series& values, double middle) {
    Series ups;
    for (std::size_t i = 0; i + 1 < values.size(); ++i) {
        if (values[i] >= middle || values[i + 1] < middle) continue;
        ups.push_back(static_cast<double>(i) + (middle - values[i]) / (values[i + 1] - values[i]));
    }
    if (ups.size() < 2) return std::numeric_limits<double>::infinity();
    return (ups.back() - ups.front()) / static_cast<double>(ups.size() - 1) / 60;
}

/// Most rigs that are tied to the world get the direct solver. `iterative` forces the other one.
enum class Solver : std::uint8_t { automatic, iterative };

/// Ties every body into one cheap rig, by ropes that never tighten. So the joints under test keep
/// their own settings, and belts and later joints are iterated too.
inline void tieToCheapRig(Operations& setup) {
    const JointSettings slack = spring(0, 0, {.solver = SolverChoice::cheap});
    Operations ties{BodyDef{.name = "cheap_hub", .settings = {.mass = 1, .gravityScale = 0}}};
    for (const Operation& operation : setup) {
        if (const auto* def = std::get_if<BodyDef>(&operation))
            ties.emplace_back(joint(JointType::distance, "", "cheap_hub", def->name, slack));
    }
    setup.insert(setup.end(), ties.begin(), ties.end());
}

class Sandbox {
public:
    explicit Sandbox(Operations setup, const WorldSettings& settings = sleepless,
                     Solver solver = Solver::automatic)
        : solver_(solver) {
        if (solver == Solver::iterative) tieToCheapRig(setup);
        world = World(settings, setup);
    }

    /// Takes one step with the command.
    Outcome attempt(Operations operations) {
        const Command command{std::move(operations)};
        return step({&command, 1}).outcomes.at(0);
    }
    /// The same, for a command that must be accepted.
    template <class... Each>
    void apply(const Each&... operations) {
        const Outcome outcome = attempt({operations...});
        EXPECT_TRUE(outcome.ok()) << outcome.message;
    }
    Sandbox& run(int ticks) {
        for (int i = 0; i < ticks; ++i) step({});
        return *this;
    }
    /// What `read` gives after each step.
    Series trace(int ticks, const std::function<double()>& read) {
        Series values;
        for (int i = 0; i < ticks; ++i) {
            step({});
            values.push_back(read());
        }
        return values;
    }
    Series xs(const Ref& ref, int ticks) {
        return trace(ticks, [&] { return body(ref).position.x; });
    }
    Series ys(const Ref& ref, int ticks) {
        return trace(ticks, [&] { return body(ref).position.y; });
    }
    Series angles(const Ref& ref, int ticks) {
        return trace(ticks, [&] { return body(ref).angle; });
    }
    Series forces(const Ref& ref, int ticks) {
        return trace(ticks, [&] { return joint(ref).force; });
    }

    [[nodiscard]] BodyState body(const Ref& ref) const { return world.body(ref); }
    [[nodiscard]] JointState joint(const Ref& ref) const { return world.joint(ref); }
    [[nodiscard]] bool has(EntityType type, const Ref& ref) const {
        return static_cast<bool>(world.find(type, ref));
    }
    /// All of a type so far, and the ticks that they came on.
    [[nodiscard]] const std::vector<Event>& events(EventType type) const {
        return logs_.at(static_cast<std::size_t>(type)).events;
    }
    [[nodiscard]] const std::vector<Tick>& ticksOf(EventType type) const {
        return logs_.at(static_cast<std::size_t>(type)).ticks;
    }

    World world;

private:
    struct Log {
        std::vector<Event> events;
        std::vector<Tick> ticks;
    };

    const TickResult& step(std::span<const Command> commands) {
        const TickResult& result = world.advance(commands);
        for (const Event& event : result.events) {
            Log& log = logs_.at(static_cast<std::size_t>(event.type));
            log.events.push_back(event);
            log.ticks.push_back(result.tick);
        }
        if (solver_ == Solver::iterative && world.counts().directJoints != 0) {
            throw std::logic_error("a cheap rig was solved directly");
        }
        return result;
    }

    Solver solver_;
    std::array<Log, namesOf(EventType{}).size()> logs_;
};

/// A fixture whose tests run under each solver.
class BothSolvers : public testing::TestWithParam<Solver> {
protected:
    static Sandbox make(Operations setup, const WorldSettings& settings = sleepless) {
        return Sandbox(std::move(setup), settings, GetParam());
    }
};

inline void PrintTo(Solver solver, std::ostream* out) {  // NOLINT(*-naming): GoogleTest's hook.
    *out << (solver == Solver::iterative ? "iterative" : "automatic");
}
inline auto bothSolvers() {
    return testing::Values(Solver::automatic, Solver::iterative);
}

/// Everything in the world, as the operations that would create it.
inline Operations readBack(const World& world) {
    std::vector<std::pair<Id, Operation>> all;
    for (const Id id : world.list(EntityType::body)) all.emplace_back(id, world.bodyDef(id));
    for (const Id id : world.list(EntityType::joint)) all.emplace_back(id, world.jointDef(id));
    for (const Id id : world.list(EntityType::part)) all.emplace_back(id, world.partDef(id));
    for (const Id id : world.list(EntityType::link)) all.emplace_back(id, world.linkDef(id));
    std::vector<std::pair<Id, std::size_t>> order;
    order.reserve(all.size());
    for (std::size_t i = 0; i < all.size(); ++i) order.emplace_back(all[i].first, i);
    std::sort(order.begin(), order.end());
    Operations operations;
    for (const auto& [id, index] : order) operations.push_back(all[index].second);
    return operations;
}

}  // namespace pawl::sandbox
