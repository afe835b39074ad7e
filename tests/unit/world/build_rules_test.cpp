// Build rules, on both sides of each limit.
#include "pawl/protocol/codec.hpp"
#include "pawl/protocol/json.hpp"
#include "support/match.hpp"
#include "support/random_commands.hpp"
#include "support/sweep.hpp"

namespace pawl::match {
namespace {

using sandbox::box;
using sandbox::circle;
using sandbox::Draws;
using sandbox::sweepSeeds;
using Limit = Optional<float> BuildLimits::*;

constexpr float halfTurn = std::numbers::pi_v<float>;

BuildRules withEveryPower() {
    BuildRules rules;
    for (std::size_t index = 0; index < namesOf(BuildPower{}).size(); ++index)
        rules.powers.push_back(static_cast<BuildPower>(index));
    return rules;
}

std::string_view nameOfLimit(Limit limit) {
    std::string_view name;
    forEachField<BuildLimits>([&](const auto& each) {
        if (each.member == limit) name = each.name;
    });
    return name;
}

bool mentions(const Outcome& outcome, std::string_view text) {
    return outcome.message.find(text) != std::string::npos;
}

/// Ann's `operations` measure `value`, after she has built `before` with no rules.
void expectMeasures(Limit limit, double value, const Operations& operations,
                    const Operations& before = {}) {
    const std::string_view name = nameOfLimit(limit);
    SCOPED_TRACE(std::string(name) + " of " + protocol::toJson(operations.back()));
    BuildRules rules = withEveryPower();
    Match match({.playersEditWorld = true});
    match.accept(ann, before);
    rules.limits.*limit = static_cast<float>(value * (name.starts_with("min") ? 1.002 : 0.998));
    match.accept(hostPlayer, {SetBuildRules{rules}});
    const Outcome outcome = match.refuse(ann, operations);
    EXPECT_EQ(outcome.code, ErrorCode::limit);
    EXPECT_TRUE(mentions(outcome, name)) << outcome.message;
    rules.limits.*limit = static_cast<float>(value);
    match.accept(admin, {SetBuildRules{rules}});
    match.accept(ann, operations);
}

Point anywhere(Draws& draws) {
    const double far = draws.between(0, 1) < 0.5F ? 0 : 10'000;
    return {far + draws.between(-9, 9), draws.between(-9, 9) - far};
}

Vec2 ofLength(float size, Draws& draws) {
    const float angle = draws.between(0, 2 * halfTurn);
    return {size * std::cos(angle), size * std::sin(angle)};
}

Point shifted(Point from, Vec2 by) {
    return {from.x + by.x, from.y + by.y};
}

JointDef tie(JointType type, const JointSettings& settings, Ref bodyA = "a") {
    return {
        .name = "j", .type = type, .bodyA = std::move(bodyA), .bodyB = "b", .settings = settings};
}

TEST(BuildRules, SizesOfShapesHoweverTheyArrive) {
    sweepSeeds(8, [](Draws& draws) {
        const float thin = draws.between(0.05F, 1);
        const float wide = draws.between(2, 30);
        const Vec2 along = ofLength(wide, draws);
        const ShapeDef triangle{.type = ShapeType::polygon,
                                .vertices = {{0, 0}, {0, thin}, {wide, 0}}};
        const double slant = std::hypot(thin, wide);
        const std::vector<std::tuple<ShapeDef, double, double>> cases{
            {circle(thin, {.center = along}), 2 * thin, 2 * thin},
            {box(wide, thin, {.angle = draws.between(-3, 3)}), 2 * thin, 2 * slant},
            {box(wide, thin, {.radius = 0.5F}), 2 * thin + 1, 2 * slant + 1},
            {{.type = ShapeType::capsule, .radius = thin, .b = along}, 2 * thin, wide + 2 * thin},
            {{.type = ShapeType::segment, .b = along}, wide, wide},
            {{.type = ShapeType::chain, .vertices = {{0, thin}, {0, 0}, {wide, 0}}}, thin, wide},
            {triangle, thin * wide / slant, slant}};
        for (const auto& [shape, least, most] : cases) {
            const BodyDef made = sandbox::body("new", anywhere(draws), shape);
            for (const Operation& way :
                 Operations{made, PlaceBlueprint{{.bodies = {made}}, {}, 1}, AddShape{"a", shape},
                            SetBody{.body = "a", .shapes = std::vector{shape}}}) {
                expectMeasures(&BuildLimits::minShapeSize, least, {way}, {ball("a")});
                expectMeasures(&BuildLimits::maxShapeSize, most, {way}, {ball("a")});
            }
        }
        expectMeasures(&BuildLimits::maxBodyRadius, wide + thin,
                       {AddShape{"a", circle(thin, {.center = along})}}, {ball("a")});
        expectMeasures(&BuildLimits::maxBodyRadius, wide, {ball("a", {}, {.centerOfMass = along})});
        expectMeasures(&BuildLimits::maxShapeSize, 2 * wide, {PartDef{.body = "a", .radius = wide}},
                       {ball("a")});
    });
}

TEST(BuildRules, MassAndInertiaDoNotGetRoundDensity) {
    sweepSeeds(8, [](Draws& draws) {
        const float radius = draws.between(0.1F, 8);
        const float density = draws.between(2, 500);
        const float area = halfTurn * radius * radius;
        const float mass = density * area;
        const float inertia = mass * radius * radius / 2;
        const auto disc = [&](float itsDensity, const BodySettings& settings = {}) {
            return sandbox::body("a", anywhere(draws), circle(radius, {.density = itsDensity}),
                                 settings);
        };
        for (const auto& [least, most, value] :
             {std::tuple(&BuildLimits::minDensity, &BuildLimits::maxDensity, density),
              std::tuple(&BuildLimits::minMass, &BuildLimits::maxMass, mass)}) {
            for (const auto& [limit, other] :
                 {std::pair(least, 4 * density), std::pair(most, density / 4)}) {
                expectMeasures(limit, value, {disc(density)});
                expectMeasures(limit, value, {disc(other, {.mass = mass})});
                expectMeasures(limit, value, {disc(other, {.inertia = inertia})});
                expectMeasures(limit, value, {SetBody{"a", {.mass = mass}}}, {disc(other)});
                expectMeasures(limit, value, {SetBody{"a", {.inertia = inertia}}}, {disc(other)});
            }
        }
        // The mass stays as the shapes around it shrink or go.
        const BodyDef large = sandbox::body("a", {}, circle(3 * radius), {.mass = mass});
        expectMeasures(&BuildLimits::maxDensity, density,
                       {SetBody{.body = "a", .shapes = std::vector{circle(radius)}}}, {large});
        expectMeasures(&BuildLimits::maxDensity, density, {RemoveShape{"a", 0}},
                       {large, AddShape{"a", circle(radius)}});
        expectMeasures(&BuildLimits::maxMass, mass + area, {AddShape{"a", circle(radius)}},
                       {disc(density)});
        // Weightless shapes make a body of 1 kg.
        expectMeasures(&BuildLimits::maxDensity, 1 / area, {disc(0)});
        expectMeasures(&BuildLimits::minMass, 1, {BodyDef{}});
    });
}

TEST(BuildRules, ABodyIsWeighedWhenItBecomesDynamic) {
    Match match({.playersEditWorld = true}, {SetBuildRules{BuildRules{.limits = {.maxMass = 5}}}});
    match.accept(ann, {ball("a", {}, {.type = BodyType::fixed, .mass = 6})});
    EXPECT_EQ(match.refusal(ann, SetBody{"a", {.type = BodyType::dynamic}}), "limit");
    match.accept(ann, {SetBody{"a", {.type = BodyType::dynamic, .mass = 5}}});
}

TEST(BuildRules, SpeedsAndStrengths) {
    sweepSeeds(8, [](Draws& draws) {
        using L = BuildLimits;
        const float v = draws.between(1.5F, 900);
        const Vec2 vector = ofLength(v, draws);
        const Operations pair{ball("a"), ball("b", {1, 0})};
        for (const auto& [limit, settings] :
             std::vector<std::pair<Limit, BodySettings>>{{&L::maxSpeed, {.velocity = vector}},
                                                         {&L::maxSpin, {.spin = -v}},
                                                         {&L::maxDamping, {.linearDamping = v}},
                                                         {&L::maxDamping, {.angularDamping = v}}}) {
            expectMeasures(limit, v, {ball("c", anywhere(draws), settings)});
            expectMeasures(limit, v, {SetBody{"a", settings}}, pair);
        }
        for (const auto& [limit, shape] : std::vector<std::pair<Limit, ShapeDef>>{
                 {&L::maxFriction, {.friction = v}},
                 {&L::maxFriction, {.rollingResistance = v}},
                 {&L::maxSpeed, {.surfaceSpeed = -v}},
                 {&L::maxSpeed, {.fluid = FluidDef{.flow = vector}}},
                 {&L::maxDensity, {.fluid = FluidDef{.density = v}}},
                 {&L::maxSpeed, {.forceArea = ForceAreaDef{.wind = vector}}}}) {
            expectMeasures(limit, v, {AddShape{"a", circle(1, shape)}}, pair);
        }
        using J = JointType;
        for (const auto& [limit, type, settings] : std::vector<std::tuple<Limit, J, JointSettings>>{
                 {&L::maxMotorSpeed, J::wheel, {.motorSpeed = -v}},
                 {&L::maxMotorEffort, J::prismatic, {.maxMotorEffort = v}},
                 {&L::maxMotorEffort, J::mouse, {.maxForce = v}},
                 {&L::maxMotorEffort, J::motor, {.maxForce = 1, .maxTorque = v}},
                 {&L::maxSpringHertz, J::distance, {.springHertz = v}},
                 {&L::maxSpringHertz, J::weld, {.angularSpringHertz = v}},
                 {&L::maxRatio, J::gear, {.ratio = -v}},
                 {&L::maxRatio, J::gear, {.ratio = 1 / v}},
                 {&L::maxBreakForce, J::distance, {.breakForce = v}},
                 {&L::maxBreakTorque, J::gear, {.breakTorque = v}}}) {
            expectMeasures(limit, v, {tie(type, settings)}, pair);
            expectMeasures(limit, v, {SetJoint{"j", settings}}, {pair[0], pair[1], tie(type, {})});
        }
        expectMeasures(&L::maxMotorSpeed, v, {BindControl{"j", 0, -v}},
                       {pair[0], pair[1], tie(J::wheel, {})});
    });
}

TEST(BuildRules, ReachOfJoints) {
    sweepSeeds(8, [](Draws& draws) {
        using J = JointType;
        constexpr Limit reach = &BuildLimits::maxJointReach;
        const float v = draws.between(2, 200);
        const Point at = anywhere(draws);
        const Point arm = shifted({}, ofLength(v, draws));
        const Point far{at.x + arm.x, at.y + arm.y};
        const Operations near{ball("a", at), ball("b", shifted(at, {1, 0}))};
        for (const JointDef& def :
             {tie(J::distance, {.length = v}), tie(J::distance, {.maxLength = v}),
              tie(J::distance, {.anchorA = arm, .anchorB = arm}),
              tie(J::line, {.lower = -v, .upper = 1}),
              tie(J::prismatic, {.lower = 0, .upper = v, .enableLimit = true}),
              tie(J::wheel, sandbox::spring(4, 1, {.springOffset = v}))}) {
            expectMeasures(reach, v, {def}, near);
        }
        const Operations apart{ball("a", at), ball("b", far)};
        expectMeasures(reach, v, {tie(J::distance, {})}, apart);
        expectMeasures(reach, v, {tie(J::gear, {})}, apart);
        expectMeasures(reach, v, {tie(J::distance, {.anchorA = at}, {})}, apart);
        expectMeasures(reach, v, {tie(J::pulley, {.groundA = far, .groundB = far})}, apart);
        expectMeasures(reach, v, {LinkDef{.partA = "pa", .partB = "pb"}},
                       {apart[0], apart[1], pulley("pa", "a"), pulley("pb", "b")});
        expectMeasures(reach, v, {SetJoint{"j", {.target = at}}},
                       {apart[1], tie(J::mouse, {}, {})});
        expectMeasures(reach, v, {SetJoint{"j", {.linearOffset = at}}},
                       {apart[1], tie(J::motor, {}, {})});
    });
}

TEST(BuildRules, ADefaultThatHasNoBoundPassesNoLimit) {
    const auto refusalOf = [](const BuildLimits& limits, const JointDef& def) {
        BuildRules rules = withEveryPower();
        rules.limits = limits;
        return Match({}, {SetBuildRules{rules}}).refuse(ann, {ball("a"), ball("b"), def});
    };
    for (const Outcome& outcome :
         {refusalOf({.maxMotorEffort = 9}, tie(JointType::mouse, {})),
          refusalOf({.maxBreakForce = 9}, tie(JointType::weld, {})),
          refusalOf({.maxJointReach = 9}, tie(JointType::prismatic, {})),
          refusalOf({.maxJointReach = 9}, tie(JointType::line, {.lower = 0})),
          refusalOf({.maxJointReach = 9}, tie(JointType::distance, sandbox::spring(0, 0)))}) {
        EXPECT_TRUE(mentions(outcome, "is unbounded")) << outcome.message;
    }
}

TEST(BuildRules, PushesAddUpOverATick) {
    sweepSeeds(8, [](Draws& draws) {
        using L = BuildLimits;
        const auto count = static_cast<std::size_t>(draws.between(1, 50));
        const float v = draws.between(0.1F, 100);
        const double sum = static_cast<double>(count) * v;
        const Point at = anywhere(draws);
        const Operations one{ball("a", at)};
        const Point lever = shifted(at, {3, 7});
        expectMeasures(&L::maxImpulse, sum,
                       Operations(count, ApplyImpulse{"a", ofLength(v, draws)}), one);
        expectMeasures(&L::maxForce, sum, Operations(count, ApplyForce{"a", ofLength(v, draws)}),
                       one);
        expectMeasures(&L::maxTorque, sum, Operations(count, ApplyTorque{"a", -v}), one);
        expectMeasures(&L::maxTorque, 3 * sum, Operations(count, ApplyForce{"a", {0, v}, lever}),
                       one);
        expectMeasures(&L::maxAngularImpulse, 8 * v,
                       {ApplyImpulse{"a", {v, 0}, lever}, ApplyAngularImpulse{"a", v}}, one);
    });
}

TEST(BuildRules, EachPlayerHasTheWholeAllowanceOnEachTickAndARefusalUsesNone) {
    Match match(
        {},
        {SetBuildRules{BuildRules{.powers = {BuildPower::push}, .limits = {.maxImpulse = 10}}}});
    match.accept(ann, {ball("a")});
    match.accept(bob, {ball("b", {0, 9})});
    const ApplyImpulse six{"a", {6, 0}};
    for (int tick = 0; tick < 2; ++tick) {
        std::vector<bool> accepted;
        for (const Outcome& outcome : match
                                          .step({{{six, DestroyBody{"nothing"}}, ann},
                                                 {{six}, ann},
                                                 {{ApplyImpulse{"b", {10, 0}}}, bob},
                                                 {{six}, ann},
                                                 {{ApplyImpulse{"a", {0, 4}}}, ann}})
                                          .outcomes) {
            accepted.push_back(outcome.ok());
        }
        EXPECT_EQ(accepted, (std::vector{false, true, true, false, true}));
    }
}

TEST(BuildRules, RegionsHoldWholeBodiesAnchorsAndTargets) {
    sweepSeeds(16, [](Draws& draws) {
        const Point at = anywhere(draws);
        const float half = draws.between(0.2F, 2);
        const float angle = draws.between(0, halfTurn / 2);
        const float corner = half * (std::cos(angle) + std::sin(angle));
        BuildRules rules = withEveryPower();
        rules.regions = {{shifted(at, {-10, -10}), shifted(at, {10, 10})}};
        const std::array<Vec2, 4> sides{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
        const Vec2 side = sides.at(static_cast<std::size_t>(draws.between(0, 4)));
        for (const float past : {-0.002F, 0.002F}) {
            const auto edge = [&](float inset, Point from) {
                return shifted(from, {side.x * (10 + past - inset), side.y * (10 + past - inset)});
            };
            const Point center = edge(half, {});
            const BodyDef crate = sandbox::body("", {}, box(half, half));
            for (const Operation& way :
                 Operations{sandbox::body("", edge(corner, at), box(half, half), {.angle = angle}),
                            PlaceBlueprint{{.bodies = {crate}}, edge(corner, at), angle},
                            SetBody{"b", {.position = edge(0.25F, at)}},
                            AddShape{"b", circle(half, {.center = {static_cast<float>(center.x),
                                                                   static_cast<float>(center.y)}})},
                            tie(JointType::distance, {.anchorA = edge(0, at)}, {}),
                            tie(JointType::pulley, {.groundA = at, .groundB = edge(0, at)}),
                            SetJoint{"mouse", {.target = edge(0, at)}},
                            SetJoint{"motor", {.linearOffset = edge(0, at)}}}) {
                Match match({}, {SetBuildRules{rules}});
                match.accept(
                    ann,
                    {ball("a", at), ball("b", at), sandbox::joint(JointType::filter, "", "a", "b"),
                     sandbox::joint(JointType::mouse, "mouse", {}, "b"),
                     sandbox::joint(JointType::motor, "motor", {}, "b", {.anchorA = Point{}})});
                if (past < 0) {
                    match.accept(ann, {way});
                } else {
                    EXPECT_TRUE(mentions(match.refuse(ann, {way}), R"("regions")"));
                }
            }
        }
    });
}

TEST(BuildRules, TileMapsAndTheirEditsKeepToRegions) {
    sweepSeeds(8, [](Draws& draws) {
        const Point at = anywhere(draws);
        const float side = draws.between(0.25F, 3);
        const auto fit = static_cast<std::uint32_t>(draws.between(2, 40));
        const auto mapOf = [&](const char* name, std::uint32_t width) {
            return BodyDef{.name = name,
                           .owner = ann,
                           .settings = {.position = at},
                           .tileMap = TileMapDef{Vec2{side, side}, width, 2, {TileKind{}}}};
        };
        BuildRules rules = withEveryPower();
        rules.regions = {{at, shifted(at, {side * static_cast<float>(fit), 9})}};
        Match match({.playersEditWorld = true}, {mapOf("level", 99), SetBuildRules{rules}});
        match.accept(ann, {mapOf("fits", fit), SetTiles{"level", 1, 0, fit - 1, 2, 1}});
        for (const Operation& way :
             Operations{mapOf("", fit + 1), SetTiles{"level", 1, 0, fit, 1, 1},
                        SetBody{"fits", {.position = shifted(at, {0.01F, 0})}}}) {
            EXPECT_TRUE(mentions(match.refuse(ann, {way}), R"("regions")"));
        }
        expectMeasures(&BuildLimits::maxBodyRadius, side * std::hypot(fit, 2), {mapOf("", fit)});
    });
}

TEST(BuildRules, ARegionMayBeOneTeams) {
    BuildRules rules{.regions = {{{0, 0}, {10, 10}, 7}, {{20, 0}, {30, 10}, 8}}};
    Match match({}, {SetBuildRules{rules}, Join{9, "", 8}});
    match.accept(ann, {ball("a", {5, 5}), ball("b", {6, 5}), hinge("j", "a", "b", {5, 5})});
    match.accept(9, {ball("", {25, 5})});
    EXPECT_EQ(match.refuse(bob, {ball("c", {25, 5})}).message,
              R"(body "c": "position" is at [25, 5], and the nearest of the build rules' )"
              R"("regions" is [0, 0] to [10, 10])");
    EXPECT_TRUE(mentions(match.refuse(eve, {ball("", {5, 5})}), "is for team 0"));

    // What has left the regions can be driven and taken apart, but not rebuilt.
    rules.regions = {{{40, 0}, {50, 10}}};
    match.accept(hostPlayer, {SetBuildRules{rules}});
    match.accept(eve, {ball("", {45, 5})});
    EXPECT_EQ(match.refusal(ann, SetBody{"a", {.mass = 2}}), "forbidden");
    EXPECT_EQ(match.refusal(ann, pulley("", "a")), "forbidden");
    match.accept(ann,
                 {SetJoint{"j", {.motorSpeed = 1}}, BindControl{"j", 0, 1}, DestroyAssembly{"a"}});
}

TEST(BuildRules, ABlueprintOfBoxesPlacesWhereOnlyBoxesAreAllowed) {
    Match match({}, {SetBuildRules{BuildRules{.shapeTypes = std::vector{ShapeType::box}}}});
    match.accept(ann, {sandbox::body("a", {}, box(2, 0.1F, {.center = {3, 1}, .angle = 0.3F}))});
    match.accept(ann, {PlaceBlueprint{match.world.blueprint("a"), {0, 9}}});
    const ShapeDef skewed{.type = ShapeType::polygon, .vertices = {{0, 0}, {2, 0}, {3, 1}, {1, 1}}};
    EXPECT_EQ(match.refuse(ann, {AddShape{"a", skewed}}).message,
              R"(body "a": the new shape: "type" is "polygon", and the build rules' )"
              R"("shape_types" are ["box"])");
}

TEST(BuildRules, NoJointComesToHoldToWhatDoesNotYield) {
    Match match({.playersEditWorld = true},
                {SetBuildRules{BuildRules{.powers = {BuildPower::freeze}}}});
    match.accept(ann, {ball("a"), ball("b", {1, 0})});
    for (const BodySettings& held :
         {BodySettings{.type = BodyType::fixed}, BodySettings{.type = BodyType::kinematic},
          BodySettings{.enabled = false}}) {
        const JointDef pin = hinge("", "a", "b");
        EXPECT_TRUE(mentions(match.refuse(ann, {SetBody{"a", held}, pin}), "fixed_world"));
        EXPECT_TRUE(mentions(match.refuse(ann, {pin, SetBody{"a", held}}), "fixed_world"));
    }
}

TEST(BuildRules, AJointMayStartOnlyALittleOpen) {
    Match match({}, {SetBuildRules{BuildRules{}}});
    match.accept(ann, {ball("a"), ball("b", {1, 0})});
    EXPECT_TRUE(
        mentions(match.refuse(ann, {tie(JointType::distance, {.length = 1.051})}), "rerig"));
    EXPECT_TRUE(
        mentions(match.refuse(ann, {tie(JointType::gear, {.referenceAngle = 0.2})}), "rerig"));
    match.accept(ann, {tie(JointType::distance, {.length = 1.049})});
}

TEST(BuildRules, APlayerMayOnlyMoveTheirCharacter) {
    const auto heroUnder = [](const BuildRules& rules) {
        Match match({.gravity = Vec2{0, -10}}, {sandbox::ground()});
        match.accept(ann, {ball("hero", {0, 0.25}, {.character = CharacterSettings{}}),
                           ball("cart", {9, 0.25}), ball("trailer", {12, 0.25}),
                           sandbox::joint(JointType::wheel, "j", "hero", "cart"),
                           sandbox::joint(JointType::filter, "hitch", "cart", "trailer"),
                           PartDef{.name = "lever", .type = PartType::button, .body = "cart"}});
        match.accept(hostPlayer, {SetBuildRules{rules}});
        return match;
    };
    BuildRules locked = withEveryPower();
    std::erase(locked.powers, BuildPower::characters);
    for (const Operation& way : Operations{
             SetBody{"hero", {.character = CharacterSettings{.jumpSpeed = 50}}},
             SetBody{"hero", {.character = CharacterSettings{.enabled = false}}},
             SetBody{"cart", {.character = CharacterSettings{}}},
             SetBody{"hero", {.position = Point{0, 9}}}, SetBody{"hero", {.velocity = Vec2{0, 9}}},
             SetBody{"hero", {.gravityScale = 0}}, AddShape{"hero", circle(1)},
             RemoveShape{"hero", 0}, ApplyImpulse{"hero", {0, 1}}, ApplyForce{"hero", {0, 1}},
             sandbox::joint(JointType::mouse, "", {}, "hero"), hinge("", "hero", "trailer"),
             SetJoint{"j", {.motorSpeed = 1}}, BindControl{"j", 0, 1}, pulley("", "hero"),
             LinkDef{.type = LinkType::switchToMotor, .partA = "lever", .joint = "j"},
             DestroyBody{"hero"}, DestroyAssembly{"trailer"}, TransferAssembly{"trailer", bob}}) {
        SCOPED_TRACE(protocol::toJson(way));
        EXPECT_TRUE(mentions(heroUnder(locked).refuse(ann, {way}), R"(lack "characters")"));
        heroUnder(withEveryPower()).accept(ann, {way});
    }

    // A jump of 5 m/s under 10 m/s^2 peaks at 1.25 m, however often it is asked for.
    Match match = heroUnder(BuildRules{});
    match.accept(ann, {DestroyJoint{"j"}, DestroyAssembly{"cart"}, DropThrough{"hero"}});
    double peak = 0;
    for (int tick = 0; tick < 120; ++tick) {
        match.accept(ann, {MoveCharacter{"hero", 1, true}});
        peak = std::max(peak, match.world.body("hero").position.y - 0.25);
    }
    EXPECT_NEAR(peak, 1.25, 0.05);
    EXPECT_GT(match.world.body("hero").position.x, 5);
    expectMeasures(&BuildLimits::maxSpeed, 5, {ball("", {}, {.character = CharacterSettings{}})});
}

TEST(BuildRules, TheyBindOnlyPlayersAndOnlyWhatTheyState) {
    const BuildRules rules{.limits = {.maxDensity = 2, .maxMotorEffort = 1}};
    BodyDef lead = sandbox::body("lead", {}, circle(1, {.density = 11.5F}));
    Match match({.playersEditWorld = true}, {SetBuildRules{rules}});
    EXPECT_EQ(match.refuse(ann, {PlaceBlueprint{{.bodies = {ball(""), lead}}}}).message,
              R"(blueprint bodies[1]: the new body: shape 0: "density" is 11.5, and the build )"
              R"(rules' "max_density" is 2)");
    EXPECT_EQ(match.refusal(ann, SetBuildRules{}), "forbidden");
    match.accept(admin, {lead, hinge("j", {}, "lead"), TransferAssembly{"lead", ann}});
    match.accept(ann, {SetBody{"lead", {.linearDamping = 1}}, SetJoint{"j", {.motorSpeed = 3}}});
    match.accept(admin, {SetBuildRules{}});
    lead.name.clear();
    match.accept(ann, {lead});
}

TEST(BuildRules, TheyAreStateAndReadBack) {
    const BuildRules rules{.bodyTypes = std::vector{BodyType::dynamic, BodyType::kinematic},
                           .jointTypes = std::vector<JointType>{},
                           .powers = {BuildPower::bullet, BuildPower::characters},
                           .limits = {.minMass = 0.5F, .maxSpeed = 0, .maxTorque = 7},
                           .regions = {{{5, 6}, {7, 8}, 3}, {{1, 2}, {3, 4}}}};
    World world({}, Operations{SetBuildRules{rules}});
    EXPECT_EQ(world.buildRules(), rules);
    EXPECT_EQ(World(world.image()).buildRules(), rules);
    EXPECT_NE(world.hash(), World().hash());
    EXPECT_EQ(World({}, Operations{SetBuildRules{rules}, SetBuildRules{}}).hash(), World().hash());

    SavedWorld saved;
    world.save(saved);
    world.advance(std::vector<Command>{{{SetBuildRules{}}}});
    EXPECT_FALSE(world.buildRules());
    world.restore(saved);
    EXPECT_EQ(world.buildRules(), rules);

    for (const BuildRules& each : {rules, BuildRules{}}) {
        const std::string text = protocol::sceneJson({.setup = {SetBuildRules{each}}});
        EXPECT_EQ(protocol::makeWorld(protocol::readScene(text, "s")).buildRules(), each) << text;
        const Command sent{{SetBuildRules{each}}};
        EXPECT_TRUE(protocol::identical(protocol::decode<Command>(protocol::encode(sent)), sent));
    }
}

TEST(BuildRules, BadRulesAreRefusedAndTheOldOnesStay) {
    BuildRules most{.regions = std::vector<BuildRegion>(limits::buildRegions.value)};
    Match match({}, {SetBuildRules{most}});
    most.regions.emplace_back();
    EXPECT_EQ(match.refusal(hostPlayer, SetBuildRules{most}), "limit");
    for (const BuildRules& bad : {BuildRules{.limits = {.minMass = 2, .maxMass = 1}},
                                  BuildRules{.regions = {{{0, 1}, {1, 0}}}}}) {
        EXPECT_EQ(match.refusal(hostPlayer, SetBuildRules{bad}), "invalid");
    }
    EXPECT_EQ(match.refusal(hostPlayer, SetBuildRules{BuildRules{.limits = {.maxSpin = -1}}}),
              "out_of_range");
}

/// It judges the world that results, so it does not share the vetting's idea of the ways there.
TEST(BuildRules, NoRandomPlayLeavesABodyThatBreaksThem) {
    BuildRules rules = withEveryPower();
    std::erase(rules.powers, BuildPower::bullet);
    rules.limits = {.maxDensity = 3.5F, .minMass = 0.2F, .maxMass = 6, .maxMotorSpeed = 2};
    int seen = 0;
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        Operations setup = RandomCommands::setup();
        setup.emplace_back(SetBuildRules{rules});
        World world({.playersEditWorld = true, .playersEditTeam = true}, setup);
        RandomCommands random(seed, 5);
        for (int tick = 0; tick < 600; ++tick) {
            std::vector<Command> commands = random.next(world);
            for (Command& command : commands) command = {command.operations, 2};
            world.advance(commands);
            for (const BodyState& body : world.bodies()) {
                if (body.mass == 0) continue;
                ++seen;
                ASSERT_NEAR(body.mass, 3.1, 2.901) << "seed " << seed << ", tick " << tick;
                ASSERT_EQ(world.bodyDef(body.id).settings.bullet, false);
            }
            for (const Id id : world.list(EntityType::joint))
                ASSERT_LE(std::abs(world.jointDef(id).settings.motorSpeed.value_or(0)), 2.001);
        }
    }
    EXPECT_GT(seen, 1000);
}

}  // namespace
}  // namespace pawl::match
