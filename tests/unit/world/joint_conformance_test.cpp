// What every kind of joint promises, under each solver. Nothing here names a kind: each is asked
// which settings it takes, and is given a sample value for all of them.
#include "support/sandbox.hpp"

namespace pawl::sandbox {
namespace {

constexpr JointSettings sample{.target = Point{1.5, 0.25},
                               .groundA = Point{-1, 8},
                               .groundB = Point{3, 9},
                               .linearOffset = Point{1, 0.5},
                               .angularOffset = 0.25,
                               .referenceAngle = 0,
                               .phase = 0.125,
                               .tooth = 0.25,
                               .ratio = 2,
                               .length = 0.5,
                               .totalLength = 26,
                               .anchorA = Point{1, 0.25},
                               .anchorB = Point{-1, 0.25},
                               .axis = Vec2{2, 1},
                               .breakForce = 1e14F,
                               .breakTorque = 1e14F,
                               .minLength = 0.25,
                               .maxLength = 1,
                               .springHertz = 2,
                               .springDampingRatio = 0.5,
                               .springOffset = 0.125,
                               .motorSpeed = 1,
                               .maxMotorEffort = 3,
                               .lower = -0.25,
                               .upper = 0.5,
                               .constraintHertz = 8,
                               .constraintDampingRatio = 0.75,
                               .linearSpringHertz = 3,
                               .linearSpringDampingRatio = 0.25,
                               .angularSpringHertz = 4,
                               .angularSpringDampingRatio = 0.5,
                               .maxForce = 40,
                               .maxTorque = 30,
                               .connectedCollision = true,
                               .enableSpring = true,
                               .enableMotor = true,
                               .enableLimit = true,
                               .slack = true,
                               .solver = SolverChoice::automatic,
                               .attachment = true};

/// The sample, as one set of settings for each of its values.
std::vector<JointSettings> eachSetting() {
    std::vector<JointSettings> singles;
    forEachField<JointSettings>([&](const auto& setting) {
        EXPECT_TRUE(sample.*setting.member) << "the sample lacks " << setting.name;
        singles.emplace_back().*setting.member = sample.*setting.member;
    });
    return singles;
}

JointSettings merged(JointSettings settings, const JointSettings& over) {
    forEachField<JointSettings>([&](const auto& setting) {
        if (over.*setting.member) settings.*setting.member = over.*setting.member;
    });
    return settings;
}

std::vector<JointType> allKinds() {
    std::vector<JointType> kinds;
    for (std::size_t i = 0; i < namesOf(JointType{}).size(); ++i)
        kinds.push_back(static_cast<JointType>(i));
    return kinds;
}

bool isFinite(const Sandbox& s) {
    const JointState it = s.joint("it");
    double sum = double{it.force} + it.torque + it.linearSeparation + it.angularSeparation +
                 it.impulse.x + it.impulse.y;
    for (const char* name : {"a", "b"}) {
        const BodyState each = s.body(name);
        sum += each.position.x + each.position.y + each.angle + speedOf(each) + each.spin;
    }
    return std::isfinite(sum);
}

struct Momentum {
    Point linear;
    double angular = 0;
};

Momentum momentumOf(const Sandbox& s) {
    Momentum total;
    for (const char* name : {"a", "b"}) {
        const BodyState it = s.body(name);
        total.linear.x += it.mass * it.velocity.x;
        total.linear.y += it.mass * it.velocity.y;
        total.angular += it.inertia * it.spin +
                         it.mass * (it.position.x * it.velocity.y - it.position.y * it.velocity.x);
    }
    return total;
}

class EveryJoint : public testing::TestWithParam<std::tuple<JointType, Solver>> {
protected:
    static JointType kind() { return std::get<0>(GetParam()); }

    static bool takes(const JointSettings& setting) {
        Sandbox probe({disc("b", {})});
        return probe.attempt({joint(kind(), "", {}, "b", setting)}).code != ErrorCode::misuse;
    }
    /// All of the sample that the kind takes.
    static JointSettings loaded() {
        JointSettings settings;
        for (const JointSettings& setting : eachSetting()) {
            if (takes(setting)) settings = merged(settings, setting);
        }
        return settings;
    }
    /// As little of it as the kind can be made from, and the anchors.
    static JointSettings bare() {
        JointSettings settings = loaded();
        forEachField<JointSettings>([&](const auto& setting) {
            JointSettings fewer = settings;
            (fewer.*setting.member).reset();
            if (Sandbox({disc("b", {})}).attempt({joint(kind(), "", {}, "b", fewer)}).ok())
                settings = fewer;
        });
        return merged(settings, {.anchorA = sample.anchorA, .anchorB = sample.anchorB});
    }

    /// Two unequal bodies that tumble apart.
    static Operations pair(const JointSettings& settings, BodyType type = BodyType::dynamic) {
        return {disc("a", {}, {.type = type, .velocity = Vec2{-1, 0.5}, .spin = 2}),
                body("b", {2, 0}, box(1, 0.5, {.group = -1}),
                     {.type = type, .velocity = Vec2{1, -2}, .spin = -3, .mass = 3}),
                joint(kind(), "it", "a", "b", settings)};
    }
    static Sandbox make(Operations setup, const WorldSettings& settings = sleepless) {
        return Sandbox(std::move(setup), settings, std::get<1>(GetParam()));
    }

    /// Returns the peak of one load, having checked that the joint breaks just past it.
    static float breakJustPastPeak(float JointState::* load, Optional<float> JointSettings::* bound,
                                   float Event::* reported) {
        JointSettings settings = loaded();
        Sandbox whole = make(pair(settings));
        const Series loads = whole.trace(30, [&] { return whole.joint("it").*load; });
        const auto peak = static_cast<float>(highest(loads));
        settings.*bound = peak;
        EXPECT_TRUE(make(pair(settings)).run(30).has(EntityType::joint, "it"));
        if (peak == 0) return peak;

        settings.*bound = std::nextafter(peak, 0.0F);
        Sandbox broken = make(pair(settings));
        const Id id = broken.joint("it").id;
        const auto tick =
            static_cast<int>(std::find(loads.begin(), loads.end(), peak) - loads.begin() + 1);
        EXPECT_FALSE(broken.run(tick).has(EntityType::joint, "it"));
        EXPECT_EQ(broken.ticksOf(EventType::jointBreak), std::vector{static_cast<Tick>(tick)});
        const Event event = broken.events(EventType::jointBreak).at(0);
        EXPECT_EQ(event.*reported, peak);
        EXPECT_EQ(event.subject, id);
        EXPECT_EQ(event.bodyB, broken.body("b").id);
        return peak;
    }
};

INSTANTIATE_TEST_SUITE_P(Kinds, EveryJoint,
                         testing::Combine(testing::ValuesIn(allKinds()), bothSolvers()),
                         [](const auto& test) {
                             return std::string(nameOf(std::get<0>(test.param))) + '_' +
                                    testing::PrintToString(std::get<1>(test.param));
                         });

TEST_P(EveryJoint, BreaksExactlyAsRead) {
    const JointState unstepped = make(pair(loaded())).joint("it");
    EXPECT_EQ(unstepped.force + unstepped.torque, 0);
    const float force =
        breakJustPastPeak(&JointState::force, &JointSettings::breakForce, &Event::force);
    const float torque =
        breakJustPastPeak(&JointState::torque, &JointSettings::breakTorque, &Event::torque);

    // It reports no load only if it does nothing.
    Operations loose = pair({});
    loose.pop_back();
    EXPECT_EQ(force + torque == 0,
              make(pair(loaded())).run(30).body("b") == make(loose).run(30).body("b"));
}

TEST_P(EveryJoint, SurvivesASnapshotAndARollbackOnEveryTick) {
    for (const JointSettings& settings : {bare(), loaded()}) {
        Sandbox steady = make(pair(settings));
        Sandbox reloaded = make(pair(settings));
        SavedWorld saved;
        for (int tick = 0; tick < 20; ++tick) {
            reloaded.world = World(reloaded.world.image());
            steady.world.save(saved);
            steady.apply(DestroyJoint{"it"});
            steady.world.restore(saved);
            ASSERT_EQ(reloaded.run(1).world.hash(), steady.run(1).world.hash()) << "tick " << tick;
            ASSERT_EQ(reloaded.joint("it"), steady.joint("it"));
        }
    }
}

TEST_P(EveryJoint, WakesItsBodiesAndPutsThemInOneIsland) {
    Sandbox s = make({disc("a", {}), disc("b", {2, 0})}, {.gravity = Vec2{}});
    const auto wakesBoth = [&](const Operation& operation) {
        s.apply(SetBody{"a", {.awake = false}}, SetBody{"b", {.awake = false}});
        EXPECT_FALSE(s.body("a").awake || s.body("b").awake);
        s.apply(operation);
        return s.body("a").awake && s.body("b").awake;
    };
    EXPECT_TRUE(wakesBoth(joint(kind(), "it", "a", "b", bare())));
    EXPECT_TRUE(wakesBoth(SetJoint{"it", {.breakForce = 1e9F}}));
    EXPECT_TRUE(wakesBoth(ApplyImpulse{"a", {0.001F, 0}}));
    EXPECT_TRUE(wakesBoth(ApplyImpulse{"b", {0.001F, 0}}));
    EXPECT_EQ(s.run(90).world.counts().awakeBodies, 0U);
    EXPECT_TRUE(wakesBoth(DestroyJoint{"it"}));
}

TEST_P(EveryJoint, GoesWithEitherBody) {
    for (const char* name : {"a", "b"}) {
        Sandbox s = make(pair(loaded()));
        s.run(3).apply(DestroyBody{name});
        EXPECT_FALSE(s.has(EntityType::joint, "it"));
        EXPECT_TRUE(s.events(EventType::jointBreak).empty());
        EXPECT_EQ(World(s.world.image()).hash(), s.world.hash());
    }
}

TEST_P(EveryJoint, KeepsItsBodiesFromCollidingUnlessAsked) {
    Sandbox s = make({body("a", {}, circle(1.5)), body("b", {2, 0}, circle(1.5)),
                      joint(kind(), "it", "a", "b", bare())},
                     weightless);
    s.run(3).apply(SetJoint{"it", {.connectedCollision = true}});
    EXPECT_EQ(s.ticksOf(EventType::contactBegin), std::vector<Tick>{4});
}

TEST_P(EveryJoint, ConservesMomentumWhereItIsInternal) {
    for (JointSettings settings : {bare(), loaded()}) {
        // One that names a point in the world pulls against the world.
        if (loaded().target || loaded().groundA) return;
        // Any other ratio needs a frame to take the difference of its torques.
        if (loaded().ratio) settings.ratio = -1;
        Sandbox s = make(pair(settings), weightless);
        // One that is made out of its range is first put back by position, which is no motion.
        if (s.joint("it").linearSeparation > 0.1) s.run(1);
        const Momentum before = momentumOf(s);
        const Momentum after = momentumOf(s.run(60));
        EXPECT_LT(distance(after.linear, before.linear), 1e-3);
        EXPECT_NEAR(after.angular, before.angular, 0.01 * std::abs(before.angular));
    }
}

TEST_P(EveryJoint, StaysFiniteBetweenBodiesThatCannotYield) {
    for (const BodyType type : {BodyType::fixed, BodyType::kinematic}) {
        Sandbox s = make(pair(loaded(), type));
        EXPECT_TRUE(isFinite(s.run(10)));
        EXPECT_EQ(s.body("b").spin, type == BodyType::fixed ? 0 : -3);
    }
}

TEST_P(EveryJoint, StaysFiniteWithCoincidentAnchors) {
    for (JointSettings settings : {bare(), loaded()}) {
        settings.anchorA = settings.anchorB = Point{};
        if (settings.groundA) settings.groundA = settings.groundB = Point{};
        Sandbox s = make({disc("a", {}), disc("b", {}), joint(kind(), "it", "a", "b", settings)},
                         weightless);
        EXPECT_TRUE(isFinite(s.run(10)));
        s.apply(ApplyImpulse{"b", {1, 1}});
        EXPECT_TRUE(isFinite(s.run(10)));
        EXPECT_LT(speedOf(s.body("b")), 20);
    }
}

TEST_P(EveryJoint, StaysFiniteAsItsBodiesChangeType) {
    Sandbox s = make(pair(loaded()));
    for (const BodyType typeA : {BodyType::fixed, BodyType::kinematic, BodyType::dynamic}) {
        for (const BodyType typeB : {BodyType::kinematic, BodyType::fixed, BodyType::dynamic}) {
            s.run(3).apply(SetBody{"a", {.type = typeA}}, SetBody{"b", {.type = typeB}});
            EXPECT_TRUE(isFinite(s));
            EXPECT_LT(speedOf(s.body("a")) + speedOf(s.body("b")), 100);
            EXPECT_EQ(World(s.world.image()).hash(), s.world.hash());
        }
    }
    s.apply(SetBody{"a", {.fixedRotation = true}}, SetBody{"b", {.fixedRotation = true}});
    EXPECT_TRUE(isFinite(s.run(10)));
}

TEST_P(EveryJoint, StaysFiniteAfterAWildTeleport) {
    for (const JointSettings& settings :
         {bare(), merged(loaded(), {.breakForce = infinity, .breakTorque = infinity})}) {
        Sandbox s = make(pair(settings));
        s.run(3).apply(SetBody{"b", {.position = Point{1e15, -1e15}, .angle = 1e12}});
        EXPECT_TRUE(isFinite(s.run(10)));
        EXPECT_EQ(World(s.world.image()).hash(), s.world.hash());
    }
}

TEST_P(EveryJoint, IsTheSameInAWorldRebuiltFromReadBack) {
    for (const JointSettings& settings : {bare(), loaded()}) {
        Sandbox s = make(pair(settings));
        const JointDef def = s.run(20).world.jointDef("it");
        EXPECT_EQ(def.settings, merged(def.settings, settings));
        const World rebuilt(s.world.settings(), readBack(s.world));
        EXPECT_EQ(rebuilt.jointDef("it"), def);
        EXPECT_EQ(rebuilt.bodyDef("a"), s.world.bodyDef("a"));
        EXPECT_EQ(rebuilt.bodyDef("b"), s.world.bodyDef("b"));
        EXPECT_NEAR(rebuilt.joint("it").linearSeparation, s.joint("it").linearSeparation, 1e-6);
    }
}

TEST_P(EveryJoint, TakesItsOwnSettingsAtRunTimeAndCountsOthersAsMisuse) {
    Sandbox s = make(pair(bare()));
    for (const JointSettings& setting : eachSetting()) {
        const JointSettings before = s.world.jointDef("it").settings;
        const std::uint64_t misuses = s.world.misuse();
        const Outcome outcome = s.attempt({SetJoint{"it", setting}});
        const JointSettings after = s.world.jointDef("it").settings;
        if (takes(setting)) {
            EXPECT_TRUE(outcome.ok()) << outcome.message;
            EXPECT_EQ(after, merged(after, setting));
        } else {
            EXPECT_EQ(outcome.code, ErrorCode::misuse);
            EXPECT_NE(outcome.message.find(nameOf(kind())), std::string::npos);
            EXPECT_EQ(after, before);
        }
        EXPECT_EQ(s.world.misuse(), misuses + (outcome.ok() ? 0 : 1));
    }
}

}  // namespace
}  // namespace pawl::sandbox
