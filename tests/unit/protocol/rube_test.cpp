// R.U.B.E. exports, by what they do in a world.
#include <cmath>
#include <numbers>

#include "helpers.hpp"

namespace pawl::protocol {
namespace {

std::string exportOf(const std::string& bodies, const std::string& joints = "", int gravity = 0) {
    return R"({"allowSleep": true, "autoClearForces": true, "gravity": {"x": 0, "y": )" +
           std::to_string(gravity) + "},\n\"body\": [" + bodies + "],\n\"joint\": [" + joints +
           "]}";
}

/// A dynamic body of 1 kg and 1 kg m2, with no fixtures unless `more` gives some.
std::string mover(const std::string& name, const std::string& more = "") {
    return R"({"type": 2, "awake": true, "massData-mass": 1, "massData-I": 1, "name": ")" + name +
           "\", " + more + "}";
}

/// Joins a static body at the origin to a mover called "b".
std::string rig(const std::string& body, const std::string& joint, int gravity = 0) {
    return exportOf(R"({"type": 0}, )" + mover("b", body), R"({"bodyB": 1, )" + joint + "}",
                    gravity);
}

std::string fixtures(const std::string& each) {
    return R"("fixture": [{)" + each + "}]";
}

const char* const ball = R"("density": 1, "circle": {"center": 0, "radius": 0.5})";

World after(const std::string& text, int ticks) {
    World world = makeWorld(readScene(text, "s"));
    for (int tick = 0; tick < ticks; ++tick) {
        world.advance();
    }
    return world;
}

std::vector<ShapeDef> shapesOf(const std::string& fixture) {
    return after(exportOf(mover("b", fixtures(fixture))), 0).bodyDef("b").shapes;
}

std::string warningsOf(const std::string& text) {
    std::string all;
    for (const std::string& warning : readScene(text, "s").warnings) {
        all += warning + "\n";
    }
    return all;
}

TEST(Rube, WhatIsAbsentIsZeroOrFalse) {
    const World world = after(R"({"body": [{"fixture": [{"circle": {"radius": 1}}]}]})", 0);
    EXPECT_EQ(world.settings().gravity, Vec2{});
    EXPECT_EQ(world.settings().sleep, false);
    EXPECT_EQ(world.settings().tickRate, 60U);
    const BodyDef body = world.bodyDef("body0");
    EXPECT_EQ(body.settings.type, BodyType::fixed);
    EXPECT_EQ(body.shapes, (std::vector<ShapeDef>{{.radius = 1, .density = 0, .friction = 0}}));
}

TEST(Rube, AnEmptyWorldIsStillAnExport) {
    for (const char* text : {R"({"gravity": {"y": -3}, "body": []})",
                             R"({"gravity": {"y": -3}, "allowSleep": true})"}) {
        EXPECT_EQ(readScene(text, "s").settings.gravity, (Vec2{0, -3}));
    }
}

TEST(Rube, HexadecimalFloatsAndSixteenDigitsGiveTheSameWorld) {
    const auto hashWith = [](const std::string& x, const std::string& radius) {
        return after(exportOf(mover("b", R"("position": {"x": )" + x + R"(, "y": 0}, )" +
                                             fixtures(R"("circle": {"radius": )" + radius + "}"))),
                     1)
            .hash();
    };
    EXPECT_EQ(hashWith(R"("BDCCCCCD")", R"("3f000000")"), hashWith("-0.1000000014901161", "0.5"));
    EXPECT_NE(hashWith(R"("BDCCCCCE")", "0.5"), hashWith("-0.1000000014901161", "0.5"));
}

TEST(Rube, StepsPerSecondIsTheTickRate) {
    const std::string text =
        replaced(exportOf(mover("b"), "", -10), "{", R"({"stepsPerSecond": 120.0, )");
    EXPECT_NEAR(after(text, 120).body("b").velocity.y, -10, 1e-3);
}

TEST(Rube, InertiaIsAboutTheOriginAndVelocityIsOfTheCentre) {
    World world = after(exportOf(R"({"type": 2, "name": "b", "awake": true, "massData-mass": 2,
        "massData-center": {"x": 3, "y": 0}, "massData-I": 22, "linearVelocity": {"x": 1, "y": 0}, )" +
                                 fixtures(ball) + "}"),
                        0);
    world.advance(
        std::vector<Command>{{{ApplyAngularImpulse{"b", 4 * std::numbers::pi_v<float>}}}});
    while (world.tick() < 60) {
        world.advance();
    }
    // Half a turn about a centre that has gone from x = 3 to 4.
    EXPECT_NEAR(world.body("b").spin, std::numbers::pi, 1e-5);
    EXPECT_NEAR(world.body("b").position.x, 7, 1e-3);
}

TEST(Rube, ABodyWithNoMassWeighsAKilogramAndCannotBeTurned) {
    const auto kicked = [](const std::string& more) {
        World world =
            after(exportOf(R"({"type": 2, "name": "b", "awake": true, )" + more + "}"), 0);
        world.advance(std::vector<Command>{{{ApplyImpulse{"b", {0, 2}, Point{1, 0}}}}});
        return world.body("b");
    };
    const BodyState weightless = kicked(fixtures(R"("circle": {"radius": 1})"));
    EXPECT_EQ(weightless.velocity.y, 2);
    EXPECT_EQ(weightless.spin, 0);
    EXPECT_EQ(kicked(R"("massData-mass": 4, )" + fixtures(ball)).spin, 0);
    EXPECT_EQ(kicked(R"("massData-mass": 4, "angularVelocity": 3)").spin, 3);
    EXPECT_NEAR(kicked(fixtures(ball)).velocity.y, 8 / std::numbers::pi, 1e-5);
}

TEST(Rube, ChainsAndEdgesAreSolidFromBothSides) {
    for (const std::string line :
         {R"("chain": {"vertices": {"x": [-5, 0, 5], "y": [0, 0, 0]}})",
          R"("chain": {"vertices": {"x": [5, -5], "y": [0, 0]}})",
          R"("edge": {"vertex1": {"x": -5}, "vertex2": {"x": 5}})",
          R"("polygon": {"vertices": {"x": [-5, 1, 5], "y": [0, 0, 0]}})"}) {
        const World world = after(
            exportOf("{" + fixtures(line) + "}, " +
                         mover("above", R"("position": {"x": 2, "y": 2}, )" + fixtures(ball)) +
                         ", " +
                         mover("below", R"("position": {"x": -2, "y": -2}, "gravityScale": -1, )" +
                                            fixtures(ball)),
                     "", -10),
            90);
        EXPECT_NEAR(world.body("above").position.y, 0.5, 0.01) << line;
        EXPECT_NEAR(world.body("below").position.y, -0.5, 0.01) << line;
    }
}

TEST(Rube, AChainThatEndsWhereItStartsIsALoop) {
    const std::string loop = R"("chain": {"vertices": {"x": [0, 1, 1, 0], "y": [0, 0, 1, 0]},
        "hasPrevVertex": true, "prevVertex": {"x": 1, "y": 1}, "hasNextVertex": true, "nextVertex": {"x": 1}})";
    EXPECT_TRUE(shapesOf(loop).at(0).loop);
    EXPECT_EQ(shapesOf(loop).at(0).vertices.size(), 3U);
    EXPECT_EQ(warningsOf(exportOf("{" + fixtures(loop) + "}")), "");
}

TEST(Rube, PolygonsAreTheirHullsInAsManyPiecesAsItTakes) {
    const World dented = after(exportOf("{" + fixtures(R"("polygon": {"vertices":
        {"x": [0, 2, 2, 1, 0], "y": [0, 0, 2, 0.5, 2]}})") +
                                        "}"),
                               0);
    EXPECT_EQ(dented.overlapPoint({1, 1.5}).size(), 1U);

    const std::string twelve = R"("density": 1, "polygon": {"vertices": {
        "x": [1, 3, 4, 4, 3, 1, -1, -3, -4, -4, -3, -1], "y": [4, 3, 1, -1, -3, -4, -4, -3, -1, 1, 3, 4]}})";
    World world = after(exportOf(R"({"type": 2, "name": "b", )" + fixtures(twelve) + "}"), 0);
    world.advance(std::vector<Command>{{{ApplyImpulse{"b", {52, 0}}}}});
    EXPECT_GT(world.counts().shapes, 1U);
    EXPECT_NEAR(world.body("b").velocity.x, 1, 1e-5);

    EXPECT_TRUE(shapesOf(R"("polygon": {"vertices": {"x": [1, 1, 1], "y": [2, 2, 2]}})").empty());
    EXPECT_TRUE(shapesOf(R"("circle": {"center": 0})").empty());
}

TEST(Rube, FiltersSensorsJointsAndInactivityDecideWhatCollides) {
    const auto lands = [](const std::string& floor, const std::string& fixture,
                          const std::string& joint = "") {
        const std::string text =
            exportOf("{" + floor +
                         fixtures(std::string(ball) +
                                  R"(, "filter-categoryBits": 4, "filter-groupIndex": -2)") +
                         "}, " + mover("b", R"("position": {"y": 1}, )" + fixtures(ball + fixture)),
                     joint, -10);
        return after(text, 40).body("b").position.y > 0.9;
    };
    const std::string rope = R"({"type": "rope", "bodyB": 1, "maxLength": 9)";
    EXPECT_TRUE(lands("", ""));
    EXPECT_TRUE(lands("", R"(, "filter-maskBits": -1)"));
    EXPECT_FALSE(lands("", R"(, "filter-maskBits": 65531)"));
    EXPECT_FALSE(lands("", R"(, "filter-groupIndex": -2)"));
    EXPECT_FALSE(lands("", R"(, "sensor": true)"));
    EXPECT_FALSE(lands("", "", rope + "}"));
    EXPECT_TRUE(lands("", "", rope + R"(, "collideConnected": true})"));
    EXPECT_FALSE(
        lands(R"("active": false, )", "", R"({"type": "weld", "bodyB": 1, "anchorA": {"y": 1}})"));
}

TEST(Rube, AnAssemblyThatIsAsleepWaitsUnlessOneOfItsBodiesIsAwake) {
    const std::string text = exportOf(R"({"type": 2, "name": "a"}, {"type": 2, "name": "b"})",
                                      R"({"type": "weld", "bodyB": 1})", -10);
    EXPECT_EQ(after(text, 30).body("b").position.y, 0);
    EXPECT_LT(after(replaced(text, R"("a")", R"("a", "awake": true)"), 30).body("b").position.y,
              -1);
}

TEST(Rube, ABodyThatMayNotSleepCreepsOn) {
    const std::string slow = R"("linearVelocity": {"x": 0.001})";
    EXPECT_FALSE(after(exportOf(mover("b", slow)), 120).body("b").awake);
    EXPECT_TRUE(
        after(exportOf(mover("b", slow + R"(, "allowSleep": false)")), 120).body("b").awake);
}

TEST(Rube, LimitsAndLocksCountFromTheReferenceAngle) {
    const std::string turned = R"("angle": 0.5)";
    const std::string hinge = R"("type": "revolute", "enableMotor": true, "motorSpeed": 2,
        "maxMotorTorque": 50, "enableLimit": true, "lowerLimit": -1, "upperLimit": 1)";
    EXPECT_NEAR(after(rig(turned, hinge), 90).body("b").angle, 1, 0.01);
    EXPECT_NEAR(after(rig(turned, hinge + R"(, "refAngle": 0.3)"), 90).body("b").angle, 1.3, 0.01);
    EXPECT_NEAR(after(rig(turned, R"("type": "Weld", "refAngle": 0.4)"), 90).body("b").angle, 0.4,
                0.01);

    const BodyState slid = after(rig(turned, R"("type": "prismatic", "refAngle": 0.6,
        "localAxisA": {"x": 0.6, "y": 0.8}, "enableMotor": true, "motorSpeed": 5, "maxMotorForce": 99,
        "enableLimit": true, "upperLimit": 2)"),
                                 90)
                               .body("b");
    EXPECT_NEAR(slid.angle, 0.6, 0.01);
    EXPECT_NEAR(slid.position.x, 1.2, 0.01);
    EXPECT_NEAR(slid.position.y, 1.6, 0.01);
}

TEST(Rube, AHingeKeepsTheSlackThatBox2DLeftButClosesARealGap) {
    const auto settled = [](const std::string& gap) {
        return after(rig(R"("angle": 1.5707963, "position": {"x": )" + gap + "}",
                         R"("type": "revolute", "anchorA": {"y": 1}, "anchorB": {"x": 1},
                            "refAngle": 1.5707963, "enableLimit": true)"),
                     60)
            .body("b")
            .position.x;
    };
    EXPECT_NEAR(settled("0.004"), 0.004, 1e-4);
    EXPECT_NEAR(settled("0.1"), 0, 1e-3);
}

TEST(Rube, SpringsSagByTheirFrequency) {
    const double sag = 10 / std::pow(2 * std::numbers::pi, 2);
    const auto hung = [](const std::string& joint) {
        return after(rig("", joint, -10), 240).body("b");
    };
    const std::string rod = R"("type": "distance", "anchorA": {"y": 2}, "length": 2)";
    EXPECT_NEAR(hung(rod).position.y, 0, 0.002);
    EXPECT_NEAR(hung(rod + R"(, "frequency": 1, "dampingRatio": 0.7)").position.y, -sag, 0.01);

    const BodyState wheel = hung(R"("type": "wheel", "localAxisA": {"y": 1}, "springFrequency": 1,
        "springDampingRatio": 0.7, "enableMotor": true, "motorSpeed": -3, "maxMotorTorque": 9)");
    EXPECT_NEAR(wheel.position.y, -sag, 0.01);
    EXPECT_NEAR(wheel.spin, -3, 1e-3);

    // A weld's spring only lets it bend: the weight acts 0.1 m from the anchor.
    const BodyState bent = hung(R"("type": "weld", "anchorA": {"x": -0.1}, "anchorB": {"x": -0.1},
        "frequency": 1, "dampingRatio": 0.7)");
    EXPECT_NEAR(bent.angle, -0.1 * sag, 0.003);
    EXPECT_NEAR(bent.position.y, 0.1 * bent.angle, 0.002);
}

TEST(Rube, ARopeIsSlackUntilItsLength) {
    const std::string text = rig("", R"("type": "rope", "anchorA": {"y": 1}, "maxLength": 4)", -10);
    EXPECT_NEAR(after(text, 30).body("b").velocity.y, -5, 1e-3);
    EXPECT_NEAR(after(text, 120).body("b").position.y, -3, 0.01);
}

TEST(Rube, FrictionBrakesEvenlyAndNeverPullsBack) {
    const std::string text = rig(R"("linearVelocity": {"x": 4}, "angularVelocity": 3)",
                                 R"("type": "friction", "maxForce": 2, "maxTorque": 1)");
    EXPECT_NEAR(after(text, 60).body("b").velocity.x, 2, 0.01);
    EXPECT_NEAR(after(text, 60).body("b").spin, 2, 0.01);
    EXPECT_NEAR(after(text, 300).body("b").position.x, 4, 0.03);
    EXPECT_NEAR(after(text, 300).body("b").angle, 4.5, 0.03);
}

TEST(Rube, AMotorJointClosesItsCorrectionFactorEachStep) {
    for (const std::string offset :
         {R"("anchorA": {"x": 1})", R"("anchorA": 0, "linearOffset": {"x": 1})"}) {
        const std::string motor =
            R"("type": "motor", "refAngle": 0.5, "correctionFactor": 0.1, "maxTorque": 1e30, )" +
            offset;
        const BodyState moved = after(rig("", motor + R"(, "maxForce": 1e6)"), 10).body("b");
        EXPECT_NEAR(moved.position.x, 1 - std::pow(0.9, 10), 0.01);
        EXPECT_NEAR(moved.angle, 0.5 * (1 - std::pow(0.9, 10)), 0.01);
        EXPECT_NEAR(after(rig("", motor + R"(, "maxForce": 1)"), 30).body("b").velocity.x, 0.5,
                    0.01);
    }
}

TEST(Rube, PulleysGearsAndMouseJointsKeepTheirMeaning) {
    const std::string bodies =
        R"({"type": 0}, )" + mover("a") + ", " + mover("b", R"("position": {"x": 4})");
    const World hoist =
        after(exportOf(bodies, R"({"type": "pulley", "bodyA": 1, "bodyB": 2, "ratio": 2,
        "groundAnchorA": {"y": 9}, "groundAnchorB": {"x": 4, "y": 9}, "lengthA": 9, "lengthB": 9})",
                       -10),
              60);
    EXPECT_NEAR(hoist.body("a").velocity.y, -4, 0.02);
    EXPECT_NEAR(hoist.body("b").velocity.y, 2, 0.02);

    const World gears = after(exportOf(bodies, R"(
        {"type": "revolute", "bodyB": 1, "enableMotor": true, "motorSpeed": 3, "maxMotorTorque": 99},
        {"type": "revolute", "bodyB": 2, "anchorA": {"x": 4}},
        {"type": "gear", "bodyA": 1, "bodyB": 2, "joint1": 0, "joint2": 1, "ratio": 2})"),
                              60);
    EXPECT_NEAR(gears.body("b").spin, -1.5, 1e-3);

    const World dragged =
        after(exportOf(bodies, R"({"type": "mouse", "bodyB": 2, "anchorB": {"x": 4},
        "target": {"x": 5, "y": 1}, "maxForce": 999, "frequency": 5, "dampingRatio": 0.7})"),
              60);
    EXPECT_NEAR(dragged.body("b").position.x, 5, 0.01);
    EXPECT_NEAR(dragged.body("b").position.y, 1, 0.01);
}

TEST(Rube, NamesBecomeUniqueAndJointsKeepTheirBodies) {
    const std::string longName = std::string(63, 'x') + "\xC3\xA9";
    std::string bodies = mover("a");
    for (const std::string& name :
         std::vector<std::string>{"a", "a#2", "", longName, longName, "t\\tb"}) {
        bodies += ", " + mover(name);
    }
    const World world =
        after(exportOf(bodies, R"({"type": "weld", "name": "a", "bodyA": 2, "bodyB": 1})"), 0);
    std::vector<std::string> names;
    for (const Id id : world.list(EntityType::body)) {
        names.push_back(world.name(id));
    }
    EXPECT_EQ(names, (std::vector<std::string>{"a", "a#3", "a#2", "body3", std::string(63, 'x'),
                                               std::string(56, 'x') + "#2", "t b"}));
    EXPECT_EQ(world.jointDef("a").bodyA, Ref(Id{hostPlayer, 3}));
    EXPECT_EQ(world.jointDef("a").bodyB, Ref(Id{hostPlayer, 2}));
}

TEST(Rube, ABumperKeepsItsRestitution) {
    const std::string bumper = std::string(ball) + R"(, "restitution": 1.5)";
    EXPECT_EQ(shapesOf(bumper).at(0).restitution, 1.5F);
    EXPECT_EQ(warningsOf(exportOf(mover("b", fixtures(bumper)))), "");
}

TEST(Rube, AStaticBodyWithAVelocityIsAConveyor) {
    const std::string slab = fixtures(R"("friction": 1, "polygon": {"vertices":
        {"x": [-9, 9, 9, -9], "y": [-1, -1, 0, 0]}})");
    const std::string parcel =
        mover("b", R"("fixedRotation": true, "position": {"x": 0, "y": 0.5}, )" +
                       fixtures(std::string(ball) + R"(, "friction": 1)"));
    for (const int speed : {-2, 3}) {
        std::string bodies = R"({"type": 0, "name": "belt", "linearVelocity": {"y": 0, "x": )";
        bodies.append(std::to_string(speed))
            .append("}, ")
            .append(slab)
            .append("}, ")
            .append(parcel);
        const World world = after(exportOf(bodies, "", -10), 60);
        EXPECT_NEAR(world.body("b").velocity.x, speed, 0.01);
        EXPECT_EQ(world.body("belt").position, Point{});
    }
    const std::string roller =
        R"({"type": 0, "name": "roller", "angularVelocity": 4, )" + fixtures(ball) + "}";
    EXPECT_EQ(after(exportOf(roller), 0).bodyDef("roller").shapes.at(0).surfaceSpeed, -2);
}

TEST(Rube, AMissingInertiaIsWarnedOfOnlyIfTheBodyCanTurn) {
    const std::string offCenter = R"("massData-center": {"x": 1, "y": 0}, )" + fixtures(ball);
    EXPECT_NE(warningsOf(exportOf(mover("b", offCenter))).find("no inertia"), std::string::npos);
    EXPECT_EQ(warningsOf(exportOf(mover("b", offCenter + R"(, "fixedRotation": true)"))), "");
}

TEST(Rube, CustomPropertiesBecomeATagAndData) {
    const std::string properties = R"("customProperties": [{"name": "tag", "string": "coin"},
        {"name": "hp", "int": -3}, {"name": "wear", "float": "3DCCCCCD"}, {"name": "one", "float": 1},
        {"name": "on", "bool": true}, {"name": "skin", "string": "a.png"}, {"name": "to", "vec2": 0},
        {"name": "tint", "color": [255, 0, 16, 128]}])";
    const std::string text = rig(properties, R"("type": "weld", )" + properties);
    EXPECT_EQ(warningsOf(text), "");
    const World world = after(text, 0);
    for (const Id id : {world.find(EntityType::body, "b"), world.list(EntityType::joint).at(0)}) {
        EXPECT_EQ(world.tag(id), "coin");
        EXPECT_EQ(toJson(world.data(id)),
                  R"({"hp": -3, "on": true, "one": 1.0, "skin": "a.png", "tint": "#ff001080", )"
                  R"("to.x": 0.0, "to.y": 0.0, "wear": 0.1})");
    }
}

TEST(Rube, CustomPropertiesThatDoNotFitAreWarnedOf) {
    const auto exportWith = [](int count, const std::string& last) {
        std::string list = R"("customProperties": [)";
        for (int i = 0; i < count; ++i) list += R"({"int": 1, "name": "k)" + toJson(i) + "\"}, ";
        return exportOf(mover("b", list + last + "]"));
    };
    const std::string more = R"({"name": "more", "string": ")" + std::string(64, 'x') + "\"}";
    EXPECT_EQ(warningsOf(exportWith(31, more)), "");
    for (const auto& [text, warning] :
         {std::pair{exportWith(32, more), "past the first 32"},
          {exportWith(31, replaced(more, "xx", "xxx")), "cut to one line of 64 bytes"},
          {exportWith(32, R"({"name": "k0", "int": 2})"), "a name that is taken"},
          {exportWith(32, R"({"name": "m", "matrix": 2})"), "unknown field \"matrix\""}}) {
        EXPECT_NE(warningsOf(text).find(warning), std::string::npos) << warningsOf(text);
        EXPECT_EQ(after(text, 0).bodyDef("b").data.size(), 32U);
    }
}

TEST(Rube, EachKindOfThingLeftOutIsWarnedOfOnce) {
    const std::string odd =
        R"("bulet": true, )" +
        fixtures(std::string(ball) + R"(, "restitution": 150, "name": "fixture7", )" +
                 R"("customProperties": [{"name": "hp", "int": 3}])");
    const std::string text =
        exportOf(mover("a", odd) + ",\n" + mover("b", odd),
                 R"({"type": "spring", "rate": 1}, {"type": "spring"}, {"type": "weld"})");
    EXPECT_EQ(
        warningsOf(replaced(text, "{", R"({"image": [{}, {}, {}], )")),
        R"(s:2: warning: body[0] "a": fixture[0] "fixture7": custom properties are left out, except on bodies and joints (2 in all)
s:2: warning: body[0] "a": fixture[0] "fixture7": "restitution" is brought into Pawl's range, from 0 to 100 (2 in all)
s:2: warning: body[0] "a": unknown field "bulet" is left out (did you mean "bullet"?) (2 in all)
s:4: warning: joint[0]: a joint of the unknown type "spring" is left out (2 in all)
s:4: warning: joint[2]: a joint between a body and itself is left out
s:1: warning: images are left out (3 in all)
)");
    EXPECT_EQ(after(text, 0).counts().joints, 0U);
}

TEST(Rube, DamageIsRefusedWithItsPlaceAndCause) {
    const std::vector<std::tuple<std::string, ErrorCode, std::string>> cases{
        {R"({"metaworld": {"metabody": []}})", ErrorCode::invalid, "save file, not its export"},
        {R"({"body": [{"type": "static"}]})", ErrorCode::invalid, R"(unknown field "body")"},
        {exportOf(R"({"type": 3})"), ErrorCode::invalid,
         R"(s:2: body[0]: "type" must be a whole number from 0 to 2)"},
        {exportOf("7"), ErrorCode::invalid, "s:2: body[0]: this must be an object"},
        {exportOf(R"({"angle": 1, "angle": 2})"), ErrorCode::invalid, R"("angle" is given twice)"},
        {exportOf(R"({"angle": "0,5"})"), ErrorCode::invalid,
         R"("angle" must be a number such as 0.5)"},
        {exportOf(R"({"angle": "7FC00000"})"), ErrorCode::invalid, R"("angle" must be a number)"},
        {exportOf(R"({"position": {"x": 1e20}})"), ErrorCode::outOfRange,
         R"(body[0]: position: "x" is)"},
        {exportOf("{" + fixtures(R"("chain": {"vertices": {"x": [0, 1,5], "y": [0, 0]}})") + "}"),
         ErrorCode::invalid, R"(fixture[0]: chain: vertices: "x" has 3 numbers and "y" has 2)"},
        {exportOf("{}", R"({"type": "weld", "name": "w", "bodyB": 1})"), ErrorCode::notFound,
         R"(s:3: joint[0] "w": "bodyB" is 1, but there is no such body)"},
    };
    for (const auto& each : cases) {
        EXPECT_TRUE(
            refuses([&] { after(std::get<0>(each), 0); }, std::get<1>(each), std::get<2>(each)))
            << std::get<0>(each);
    }
}

TEST(Rube, AConvertedSceneIsShortAndGivesTheSameWorld) {
    const std::string text =
        rig(R"("position": {"x": 0.1000000014901161, "y": 0}, "angle": 0, )" +
                fixtures(R"("density": 1, "friction": 0.2000000029802322, "polygon":
        {"vertices": {"x": [0.5, 0.5, -0.5, -0.5], "y": [-0.3, 0.3, 0.3, -0.3]}}}, {"circle": {"radius": 1})"),
            R"("type": "revolute", "anchorA": 0, "enableLimit": false, "lowerLimit": 0)", -10);
    const std::string converted = sceneJson(readScene(text, "s"));
    EXPECT_EQ(converted, R"({
  "gravity": [0, -10],
  "tick_rate": 60,
  "bodies": [
    {"name": "body0", "type": "static"},
    {"name": "b", "position": [0.1, 0], "mass": 1, "inertia": 1, "center_of_mass": [0, 0],
     "shapes": [{"type": "box", "half_extents": [0.5, 0.3], "friction": 0.2},
                {"type": "circle", "radius": 1, "density": 0, "friction": 0}]}
  ],
  "joints": [
    {"name": "joint0", "type": "revolute", "body_a": "body0", "body_b": "b", "reference_angle": 0}
  ]
}
)");
    EXPECT_EQ(after(converted, 30).hash(), after(text, 30).hash());
}

TEST(SceneJson, EveryOperationReadsBackBitForBit) {
    Scene scene = readScene(crateScene, "s");
    scene.script.push_back({.tick = 99, .command = commandWithEveryField()});
    const Scene again = readScene(sceneJson(scene), "s");
    EXPECT_TRUE(identical(again.setup, scene.setup));
    ASSERT_EQ(again.script.size(), 3U);
    EXPECT_EQ(again.script.back().tick, 99U);
    EXPECT_TRUE(identical(again.script.back().command, scene.script.back().command));
}

}  // namespace
}  // namespace pawl::protocol
