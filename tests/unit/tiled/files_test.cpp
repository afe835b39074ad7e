// Whole maps, their scale, and the files that they name.
#include "maps.hpp"
#include "support/paths.hpp"

namespace pawl::tiled {
namespace {

std::string fixture(const std::string& name) {
    return readFromDisk(test::sourcePath("tests/fuzz/maps/" + name));
}

/// The files in JSON are Tiled's own exports of those in XML.
TEST(TiledFiles, EitherFormOfMapTakesEitherFormOfTileset) {
    for (const char* map : {"level.tmx", "level.tmj"}) {
        for (const char* tileset : {"tiles.tsx", "tiles.tsj"}) {
            const Scene scene = sceneOf(fixture(map), {{"maps/tiles.tsx", fixture(tileset)},
                                                       {"maps/crate.tx", fixture("crate.tx")}});
            const World world = protocol::makeWorld(scene);
            const Scene first = sceneOf(
                fixture("level.tmx"),
                {{"maps/tiles.tsx", fixture("tiles.tsx")}, {"maps/crate.tx", fixture("crate.tx")}});
            EXPECT_EQ(protocol::sceneJson(scene), protocol::sceneJson(first));
            EXPECT_EQ(
                protocol::makeWorld(protocol::readScene(protocol::sceneJson(scene), "converted"))
                    .hash(),
                world.hash());
            EXPECT_EQ(world.body("crate").position, (Point{1.25, 1.75}));
            EXPECT_EQ(world.bodyDef("crate").tag, "loot");
            EXPECT_EQ(world.bodyDef("crate").data,
                      (GameData{{.key = "coins", .integer = 7},
                                {.key = "hardness", .integer = 3},
                                {.key = "opens", .id = world.body("door").id}}));
            EXPECT_EQ(world.bodyDef("map").data,
                      (GameData{{.key = "title", .text = "Rock & pool"}}));
            EXPECT_EQ(world.settings().gravity, (Vec2{0, -20}));
        }
    }
}

TEST(TiledFiles, TheScaleIsTheOptionOrThePropertyOrATile) {
    const auto tileSize = [](const std::string& properties, Optional<double> option) {
        const std::string text = mapOf(properties + tilesetOf() + layerOf("0,0,0,0,1,1,1,1"));
        return tilesOf(tiled::readScene(text, "m", {.pixelsPerMetre = option})).sizeOfTile().x;
    };
    const std::string stated = propertiesOf({{"pixelsPerMeter", "int", "8"}});
    EXPECT_EQ(tileSize("", {}), 1);
    EXPECT_EQ(tileSize(stated, {}), 2);
    EXPECT_EQ(tileSize(stated, 64), 0.25);
    EXPECT_EQ(tileSize("", 1600), 0.01F);
    EXPECT_THROW(tileSize("", 1601), Error);
    EXPECT_THROW(tileSize("", 0), Error);
}

TEST(TiledFiles, PathsAreFromTheFileThatHasThem) {
    const Files files{
        {"parts/a.tj", R"({"type": "template", "tileset": {"firstgid": 5, "source": "sets/t.tsx"},
                                         "object": {"gid": 6, "name": "a", "rotation": 90}})"},
        {"parts/sets/t.tsx",
         R"(<tileset tilewidth="8" tileheight="8"><tile id="1" type="gem"/></tileset>)"}};
    const Scene scene = sceneOf(
        mapOf(objectsOf(
            R"(<object template="../parts/a.tj"/><object template="..\parts\a.tj" rotation="0"/>)")),
        files);
    EXPECT_EQ(bodyAt(scene).tag, "gem");
    EXPECT_TRUE(bodyAt(scene).settings.angle);
    EXPECT_EQ(bodyAt(scene, 1).name, "a#2");
    EXPECT_FALSE(bodyAt(scene, 1).settings.angle);
}

TEST(TiledFiles, FilesThatNameEachOtherComeToAnEnd) {
    const Files files{
        {"maps/t.tsx",
         R"(<tileset tilewidth="16" tileheight="16"><tile id="0"><objectgroup><object template="a.tx"/></objectgroup></tile></tileset>)"},
        {"maps/a.tx",
         R"(<template><tileset firstgid="1" source="t.tsx"/><object template="a.tx" gid="1" width="16" height="16"/></template>)"}};
    EXPECT_EQ(bodyAt(sceneOf(mapOf(objectsOf("<object template='a.tx'/>")), files)).shapes.size(),
              1U);
}

TEST(TiledFiles, AnUploadOpensNoFile) {
    const std::string path = test::sourcePath("tests/fuzz/maps/");
    for (const std::string& contents : {"<tileset firstgid='1' source='" + path + "tiles.tsx'/>",
                                        objectsOf("<object template='" + path + "crate.tx'/>")}) {
        EXPECT_NO_THROW(tiled::readScene(mapOf(contents), "m", {.readFile = readFromDisk}));
        EXPECT_THROW(readUpload(mapOf(contents), {}), Error);
    }
}

TEST(TiledFiles, ABadFileGetsItsPlaceAndCause) {
    const std::string map = mapOf("<tileset firstgid='1' source='t.tsx'/>");
    EXPECT_EQ(errorOf(map), "maps/m:2: tileset: cannot read its tileset: maps/t.tsx: not there");
    EXPECT_TRUE(has(errorOf(map, {{"maps/t.tsx", map}}), "maps/t.tsx is a \"map\", not a tileset"));
    EXPECT_TRUE(has(errorOf(map, {{"maps/t.tsx", "<tileset>\n\n<tile></tileset>"}}),
                    "maps/t.tsx:3: the XML is damaged"));
    EXPECT_TRUE(
        has(errorOf(mapOf("<tileset firstgid='1' source='a&#10;b'/>")), "is no name for a file"));
    EXPECT_TRUE(has(errorOf(mapOf("", "orientation='isometric'")), "only orthogonal maps"));
    EXPECT_TRUE(has(errorOf(mapOf("", "width='5'")), "\"width\" is given twice"));
    EXPECT_TRUE(has(errorOf(fixture("tiles.tsj")), "this is a \"tileset\", and a Tiled map"));
    EXPECT_TRUE(has(errorOf(mapOf("") + mapOf("")), "there is more after the end"));
    std::string deep;
    for (int i = 0; i < 100'000; ++i) deep += "<group>";
    for (int i = 0; i < 100'000; ++i) deep += "</group>";
    EXPECT_TRUE(has(errorOf(mapOf(deep)), "nested deeper than the limit"));
}

TEST(TiledFiles, TheReaderWithoutTiledSaysWhatToDo) {
    for (const char* name : {"level.tmx", "level.tmj"}) {
        try {
            static_cast<void>(protocol::readScene(fixture(name), name));
            ADD_FAILURE() << name;
        } catch (const Error& error) {
            EXPECT_TRUE(has(error.what(), "pawl::tiled"));
        }
    }
}

}  // namespace
}  // namespace pawl::tiled
