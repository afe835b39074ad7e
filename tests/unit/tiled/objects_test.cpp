// Objects and their properties, by what they become in a world.
#include <cmath>
#include <numbers>

#include "maps.hpp"

namespace pawl::tiled {
namespace {

using std::numbers::pi;

Scene objectScene(const std::string& attributes, const std::string& contents = "") {
    return sceneOf(mapOf(
        tilesetOf() + objectsOf("<object name='o' " + attributes + ">" + contents + "</object>")));
}

Scene boxWith(const std::vector<std::array<std::string, 3>>& properties) {
    return objectScene("width='16' height='16'", propertiesOf(properties));
}

TEST(TiledObjects, EachFigureHasItsArea) {
    const std::string dynamic = propertiesOf({{"body_type", "string", "dynamic"}});
    const auto massOf = [&](const std::string& attributes, const std::string& figure) {
        return protocol::makeWorld(objectScene(attributes, dynamic + figure)).body("o").mass;
    };
    EXPECT_NEAR(massOf("width='32' height='48'", ""), 6, 1e-5);
    EXPECT_NEAR(massOf("width='32' height='32'", "<ellipse/>"), pi, 1e-5);
    // Sixteen triangles, on radii of 2 and 1.
    EXPECT_NEAR(massOf("width='64' height='32'", "<ellipse/>"), 16 * std::sin(pi / 8), 1e-4);
    EXPECT_NEAR(massOf("width='32' height='80'", "<capsule/>"), pi + 6, 1e-4);
    EXPECT_NEAR(massOf("", "<polygon points='0,0 16,0 16,32 32,32 32,0 48,0 48,48 0,48 0,0'/>"), 7,
                1e-4);
}

TEST(TiledObjects, AnObjectTurnsClockwiseAboutItsPosition) {
    for (const double x : {0.0, -37.5, 160'000.0}) {
        for (const double degrees : {0.0, 30.0, 90.0, -135.0, 400.0}) {
            const std::string pose = "x='" + std::to_string(x) +
                                     "' y='16' width='64' height='16' rotation='" +
                                     std::to_string(degrees) + "'";
            const double c = std::cos(degrees * pi / 180);
            const double s = std::sin(degrees * pi / 180);
            const auto at = [&](double along, double down) {
                return Point{x / 16 + along * c - down * s, 1 - along * s - down * c};
            };
            const World box = protocol::makeWorld(objectScene(pose));
            EXPECT_TRUE(isSolidAt(box, at(3.9, 0.9)));
            EXPECT_FALSE(isSolidAt(box, at(3.9, -0.1)));
            // A tile stands on its position.
            const World tile = protocol::makeWorld(objectScene(pose + " gid='1'"));
            EXPECT_TRUE(isSolidAt(tile, at(3.9, -0.9)));
            EXPECT_FALSE(isSolidAt(tile, at(3.9, 0.1)));
        }
    }
}

TEST(TiledObjects, ATileObjectIsScaledFlippedAndAligned) {
    const std::string tileset = tilesetOf(
        R"(<tile id="0" type="lamp"><objectgroup><object width="4" height="8"/></objectgroup></tile>)",
        R"(tilewidth="16" tileheight="16" objectalignment="top")");
    const BodyDef body = bodyAt(sceneOf(mapOf(
        tileset + objectsOf("<object id='9' gid='2147483649' x='16' width='64' height='32'/>"))));
    EXPECT_EQ(body.name, "object9");
    EXPECT_EQ(body.tag, "lamp");
    EXPECT_EQ(body.settings.position, (Point{1, 1}));
    EXPECT_EQ(body.shapes.at(0).center, (Vec2{1.5F, 0.5F}));
    EXPECT_EQ(body.shapes.at(0).halfExtents, (Vec2{0.5F, 0.5F}));
}

TEST(TiledObjects, PointsMarkPlacesAndLinesCollideOnBothSides) {
    const BodyDef marker = bodyAt(objectScene("x='8' y='8' class='spawn'", "<point/>"));
    EXPECT_EQ(marker, (BodyDef{.name = "o",
                               .settings = {.type = BodyType::fixed, .position = Point{0.5, 1.5}},
                               .tag = "spawn"}));
    const ShapeDef line =
        bodyAt(objectScene("", "<polyline points='0,0 16,16 16,16 32,0'/>")).shapes.at(0);
    EXPECT_EQ(line, (ShapeDef{.type = ShapeType::chain,
                              .vertices = {{0, 0}, {1, -1}, {2, 0}},
                              .twoSided = true}));
    const Scene bow = objectScene("", "<polygon points='0,0 16,16 16,0 0,16'/>");
    EXPECT_TRUE(bodyAt(bow).shapes.at(0).loop);
    EXPECT_TRUE(has(warningsOf(bow), "only its outline collides"));
}

TEST(TiledProperties, ThoseThatNameFieldsSetThem) {
    const BodyDef body = bodyAt(boxWith({{"type", "string", "Kinematic"},
                                         {"fixedRotation", "bool", "true"},
                                         {"friction", "string", "0.25"},
                                         {"velocity", "string", "[1, 2]"},
                                         {"velocity.y", "int", "-3"},
                                         {"mask", "int", "6"},
                                         {"fluid.flow.x", "float", "2"},
                                         {"fluid", "bool", "true"}}));
    EXPECT_EQ(body.settings.type, BodyType::kinematic);
    EXPECT_EQ(body.settings.fixedRotation, true);
    EXPECT_EQ(body.settings.velocity, (Vec2{1, -3}));
    EXPECT_EQ(body.shapes.at(0).friction, 0.25F);
    EXPECT_EQ(body.shapes.at(0).mask, 6U);
    EXPECT_EQ(body.shapes.at(0).fluid, (FluidDef{.flow = {2, 0}}));
    EXPECT_TRUE(body.data.empty());
    const World hero = protocol::makeWorld(boxWith({{"character.speed", "float", "7"}}));
    EXPECT_EQ(hero.bodyDef("o").settings.type, BodyType::dynamic);
}

TEST(TiledProperties, TheRestAreData) {
    const Scene scene = sceneOf(mapOf(objectsOf(R"(<object id="5"><properties>
        <property name="type" value="enemy"/>
        <property name="radius" type="float" value="2"/>
        <property name="data.mass" type="int" value="3"/>
        <property name="category" value="weapon"/>
        <property name="target" type="object" value="8"/>
        <property name="nobody" type="object" value="0"/>
        <property name="stats" type="class"><properties><property name="hp" type="int" value="9"/></properties></property>
        <property name="loot" type="list"><item type="bool" value="true"/></property>
        </properties></object><object id="8"/>)")));
    EXPECT_EQ(bodyAt(scene).data, (GameData{{.key = "type", .text = "enemy"},
                                            {.key = "radius", .real = 2},
                                            {.key = "mass", .integer = 3},
                                            {.key = "category", .text = "weapon"},
                                            {.key = "target", .id = Id{0, 2}},
                                            {.key = "stats.hp", .integer = 9},
                                            {.key = "loot.1", .boolean = true}}));
    EXPECT_EQ(protocol::makeWorld(scene).name(Id{0, 2}), "object8");
    EXPECT_TRUE(
        has(warningsOf(scene),
            R"("category" must be a whole number, not the text "weapon", so it is kept as data)"));
    EXPECT_EQ(scene.warnings.size(), 1U);
}

TEST(TiledProperties, JsonHasClassesListsAndAnOlderForm) {
    const Scene scene = sceneOf(R"({"width": 1, "height": 1, "tilewidth": 8, "tileheight": 8,
        "tilesets": [{"firstgid": 1, "tilewidth": 8, "tileheight": 8, "tiles": {"0": {"type": "old"}},
                      "tileproperties": {"0": {"friction": 0.5}}}],
        "layers": [{"type": "objectgroup", "properties": {"team": 2}, "objects": [{"gid": 1, "properties": [
          {"name": "fluid", "type": "class", "value": {"density": 3, "flow": {"y": 1}}},
          {"name": "unset", "type": "int", "value": null},
          {"name": "path", "type": "list", "value": [{"type": "float", "value": 1}]}]}]}]})");
    const BodyDef body = bodyAt(scene);
    EXPECT_EQ(body.tag, "old");
    EXPECT_EQ(body.shapes.at(0).friction, 0.5F);
    EXPECT_EQ(body.shapes.at(0).fluid, (FluidDef{.density = 3, .flow = {0, 1}}));
    EXPECT_EQ(body.data, (GameData{{.key = "team", .integer = 2}, {.key = "path.1", .real = 1}}));
}

TEST(TiledProperties, DataStopsAtItsLimitWithAWarning) {
    std::vector<std::array<std::string, 3>> many;
    while (many.size() < limits::dataPerEntity.value)
        many.push_back({"k" + std::to_string(many.size()), "int", "1"});
    EXPECT_EQ(warningsOf(boxWith(many)), "");
    many.push_back({"more", "int", "1"});
    EXPECT_EQ(bodyAt(boxWith(many)).data.size(), limits::dataPerEntity.value);
    EXPECT_TRUE(has(warningsOf(boxWith(many)), "past the first 32 values"));
}

TEST(TiledProperties, ABadValueGetsItsPlaceAndCause) {
    const auto errorFor = [](const std::string& name, const std::string& type,
                             const std::string& value) {
        return errorOf(mapOf(
            objectsOf("<object id='3'>\n" + propertiesOf({{name, type, value}}) + "</object>")));
    };
    EXPECT_EQ(
        errorFor("friction", "float", "-1"),
        R"(maps/m:3: layer "things": object 3: property "friction": "friction" is -1, but must be from 0 to 1000)");
    EXPECT_TRUE(has(errorFor("speed", "float", "0,5"), "must be a number such as 0.5"));
    EXPECT_TRUE(has(errorFor("speed", "float", "nan"), "must be finite"));
    EXPECT_TRUE(has(errorFor("body_type", "string", "dynamc"), "did you mean \"dynamic\""));
    EXPECT_TRUE(has(errorFor("collides", "string", "maybe"), "must be true or false"));
    EXPECT_TRUE(has(errorFor("joint", "string", "weld"), "needs the property \"body_b\""));
}

TEST(TiledJoints, ALineJoinsItsEndsAndAPointIsAPivot) {
    const auto joint = [](const std::string& type) {
        return propertiesOf({{"joint", "string", type},
                             {"body_b", "object", "2"},
                             {"break_force", "float", "900"}});
    };
    const std::string bob =
        "<object id='2' name='bob' x='16' y='32' width='16' height='16' rotation='90'>" +
        propertiesOf({{"type", "string", "dynamic"}}) + "</object>";
    World rope = protocol::makeWorld(
        sceneOf(mapOf(objectsOf("<object id='1' name='j' x='8'>" + joint("distance") +
                                "<polyline points='0,0 0,32'/></object>" + bob))));
    World hinge = protocol::makeWorld(sceneOf(mapOf(objectsOf(
        "<object id='1' name='j' x='8'>" + joint("revolute") + "<point/></object>" + bob))));
    for (World* world : {&rope, &hinge}) {
        for (int tick = 0; tick < 20; ++tick) world->advance();
        EXPECT_NEAR(world->body("bob").position.x, 0.5, 1e-3);
        EXPECT_NEAR(world->body("bob").position.y, -0.5, 1e-2);
        EXPECT_EQ(world->jointDef("j").settings.breakForce, 900);
    }
    EXPECT_NEAR(rope.jointDef("j").settings.length.value_or(0), 2, 1e-6);
}

}  // namespace
}  // namespace pawl::tiled
