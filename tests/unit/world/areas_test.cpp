// Fluids and force areas as state: reading back, reloading, events, permission and cost.
#include "pawl/protocol/json.hpp"
#include "support/match.hpp"

namespace pawl::match {
namespace {

constexpr FluidDef river{.density = 3, .drag = 2, .damping = 0.5F, .flow = {1, 0}};
constexpr ForceAreaDef storm{Vec2{-8, 1}, 0.3F, {1, 0}, 2, {0, -3}, 4, true};

ShapeDef squareOf(float half, Vec2 center, ShapeDef shape) {
    shape.type = ShapeType::box;
    shape.halfExtents = {half, half};
    shape.center = center;
    return shape;
}

BodyDef lake() {
    return {.name = "lake",
            .settings = {.type = BodyType::fixed},
            .shapes = {squareOf(10, {0, -10}, {.fluid = river}),
                       {.radius = 6, .sensor = true, .forceArea = storm}}};
}

TEST(Areas, ReadBackAsTheyWereGivenAndStayInABlueprint) {
    Match match({}, {lake()});
    for (const BodyDef& def :
         {match.world.bodyDef("lake"), match.world.blueprint("lake").bodies.at(0)}) {
        ASSERT_EQ(def.shapes.size(), 2U);
        EXPECT_EQ(def.shapes[0].fluid, river);
        EXPECT_FALSE(def.shapes[0].forceArea || def.shapes[0].sensor);
        EXPECT_EQ(def.shapes[1], lake().shapes[1]);
    }
    match.accept(admin, {RemoveShape{"lake", 0}, AddShape{"lake", {.radius = 1}}});
    EXPECT_EQ(match.world.bodyDef("lake").shapes.at(1), ShapeDef{.radius = 1});
}

TEST(Areas, NeedOnlyADensityInAScene) {
    World world = protocol::makeWorld(protocol::readScene(
        R"({"bodies": [
          {"type": "static", "position": [0, -5],
           "shapes": [{"type": "box", "half_extents": [9, 5], "fluid": {"density": 2}}]},
          {"name": "raft", "position": [0, 1], "shapes": [{"type": "box", "half_extents": [1, 0.2]}]}]})",
        "pond"));
    for (int i = 0; i < 360; ++i) world.advance();
    EXPECT_NEAR(world.body("raft").position.y, 0, 0.002);
    EXPECT_FALSE(world.body("raft").awake);
}

TEST(Areas, LetACharacterWalkAroundAPlanet) {
    World world = protocol::makeWorld(protocol::readScene(
        R"({"bodies": [
          {"type": "static", "shapes": [{"type": "circle", "radius": 10},
            {"type": "circle", "radius": 50, "force_area": {"attraction": 10, "replaces_gravity": true}}]},
          {"name": "hero", "position": [0, 10.5], "character": {"speed": 3},
           "shapes": [{"type": "circle", "radius": 0.5}]}]})",
        "planet"));
    const Command walk{{MoveCharacter{.body = "hero", .move = 1}}};
    for (int i = 0; i < 660; ++i) world.advance({&walk, 1});
    EXPECT_NEAR(world.body("hero").position.y, -10.5, 0.2);
    EXPECT_TRUE(world.character("hero").value_or(CharacterState{}).grounded);
}

TEST(Areas, GiveTheSameBitsAfterAReloadOnEveryTick) {
    BodyDef balloon = ball("balloon", {3, 1}, {.velocity = Vec2{0, -20}});
    balloon.shapes[0].density = 1e-4F;
    balloon.shapes.push_back(squareOf(0.2F, {0.3F, 0}, {.density = 1e-4F}));
    Match match(
        {.gravity = Vec2{0, -10}},
        {lake(), balloon, ball("a", {0, 1}), ball("b", {0.6, 1}), ball("c", {1.2, 1}),
         hinge("hinge", "a", "b", {0.3, 1}),
         JointDef{.type = JointType::weld, .bodyA = "b", .bodyB = "c", .anchor = Point{1, 1}}});
    match.run(120);
    EXPECT_GT(match.world.body("a").submerged, 0);
    match.accept(admin, {SetBody{"a", {.type = BodyType::fixed}}, DestroyBody{"balloon"}});
    EXPECT_EQ(match.world.body("a").submerged, 0);
    match.run(20);
    match.accept(admin, {DestroyBody{"lake"}});
    match.run(5);
    EXPECT_EQ(match.world.body("b").submerged, 0);
}

TEST(Areas, ReportEnteringAndLeavingAndAreMissedByQueries) {
    Match match({}, {BodyDef{.name = "drop",
                             .settings = {.type = BodyType::fixed},
                             .shapes = {{.radius = 1, .fluid = FluidDef{.density = 0.01F}}}},
                     ball("shot", {-2, 0}, {.velocity = Vec2{5, 0}})});
    std::vector<EventType> seen;
    for (int i = 0; i < 60; ++i) {
        for (const Event& event : match.step().events) {
            EXPECT_EQ(match.world.name(event.bodyA), "drop");
            seen.push_back(event.type);
        }
    }
    EXPECT_EQ(seen, (std::vector{EventType::sensorBegin, EventType::sensorEnd}));
    EXPECT_TRUE(match.world.overlapPoint({}).empty());
    EXPECT_EQ(match.world.overlapPoint({}, {.sensors = true}).size(), 1U);
}

TEST(Areas, RefuseShapesWithNoInsideAndNumbersOutOfRange) {
    Match match({}, {ball("it")});
    const ShapeDef line{.type = ShapeType::segment, .b = {1, 0}, .fluid = river};
    EXPECT_EQ(match.refusal(admin, AddShape{"it", line}), "invalid");
    for (const float density : {-1.0F, 1.1e6F}) {
        const ShapeDef shape{.radius = 1, .fluid = FluidDef{.density = density}};
        EXPECT_EQ(match.refusal(admin, AddShape{"it", shape}), "out_of_range");
    }
    match.accept(admin, {AddShape{"it", {.radius = 1, .fluid = FluidDef{.density = 1e6F}}}});
}

TEST(Areas, AreMadeOnlyByPlayersWhoMayEditTheWorld) {
    for (const bool allowed : {false, true}) {
        Match match({.playersEditWorld = allowed});
        match.accept(ann, {ball("mine")});
        const ShapeDef fan{.radius = 9, .forceArea = storm};
        const BodyDef puddle{.shapes = {{.radius = 1, .fluid = river}}};
        for (const Operation& operation : Operations{
                 puddle, AddShape{"mine", fan}, SetBody{.body = "mine", .shapes = std::vector{fan}},
                 PlaceBlueprint{.blueprint = {.bodies = {puddle}}}}) {
            if (allowed) {
                match.accept(ann, {operation});
            } else {
                EXPECT_EQ(match.refusal(ann, operation), "forbidden");
            }
        }
    }
}

TEST(Areas, CostTheirOwnerAndAreDisabledPastTheBudget) {
    Operations setup;
    for (int i = 0; i < 20; ++i) setup.emplace_back(ball("", {i * 0.6, 0}));
    Match match({.sleep = false, .playersEditWorld = true, .maxWorkPerPlayer = 200'000}, setup);
    match.accept(bob, {ball("bystander", {0, 2})});
    const ShapeDef water = squareOf(20, {}, {.fluid = FluidDef{}});
    match.accept(ann, {BodyDef{.name = "pond", .shapes = {water}}});
    match.run(60);
    EXPECT_TRUE(match.world.body("pond").enabled);
    EXPECT_GT(match.step().work, 20'000U);

    match.accept(ann, {SetBody{.body = "pond", .shapes = std::vector(12, water)}});
    match.run(60);
    EXPECT_FALSE(match.world.body("pond").enabled);
    EXPECT_TRUE(match.world.body("bystander").enabled);
    EXPECT_EQ(match.player(bob).debt, 0U);
}

}  // namespace
}  // namespace pawl::match
