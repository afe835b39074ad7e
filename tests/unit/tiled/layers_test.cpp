// Tile layers: their encodings, kinds and places.
#include <zlib.h>
#include <zstd.h>

#include <jwt/base64.hpp>
#include <random>

#include "maps.hpp"

namespace pawl::tiled {
namespace {

using Gids = std::vector<std::uint32_t>;
using Numbers = std::vector<std::uint16_t>;

std::string packed(std::string plain, std::string_view compression) {
    std::string out(plain.size() + plain.size() / 8 + 256, '\0');
    if (compression == "zstd") {
        out.resize(ZSTD_compress(out.data(), out.size(), plain.data(), plain.size(), 1));
        return out;
    }
    if (compression.empty()) return plain;
    z_stream stream{};
    deflateInit2(&stream, 1, Z_DEFLATED, compression == "gzip" ? 31 : 15, 8, Z_DEFAULT_STRATEGY);
    stream.next_in = reinterpret_cast<Bytef*>(plain.data());
    stream.avail_in = static_cast<uInt>(plain.size());
    stream.next_out = reinterpret_cast<Bytef*>(out.data());
    stream.avail_out = static_cast<uInt>(out.size());
    deflate(&stream, Z_FINISH);
    out.resize(stream.total_out);
    deflateEnd(&stream);
    return out;
}

std::string base64Of(const Gids& gids, std::string_view compression, std::size_t bytesCut = 0) {
    const std::string bytes =
        packed({reinterpret_cast<const char*>(gids.data()), 4 * gids.size()}, compression);
    return jwt::base64_encode(bytes.data(), bytes.size() - bytesCut);
}

std::string xmlWith(std::size_t width, std::size_t height, const std::string& data) {
    return R"(<map tilewidth="16" tileheight="16" width=")" + std::to_string(width) +
           R"(" height=")" + std::to_string(height) + "\">" + tilesetOf() +
           R"(<layer name="ground"><data )" + data + "</data></layer></map>";
}

std::string jsonWith(std::size_t width, std::size_t height, const std::string& data) {
    return R"({"tilewidth": 16, "tileheight": 16, "width": )" + std::to_string(width) +
           R"(, "height": )" + std::to_string(height) +
           R"(, "tilesets": [{"firstgid": 1, "tilewidth": 16, "tileheight": 16}],)" +
           R"("layers": [{"type": "tilelayer", )" + data + "}]}";
}

std::string xmlBase64(const std::string& compression, const std::string& digits) {
    return R"(encoding="base64" compression=")" + compression + "\">\n  " + digits + "\n";
}

std::vector<std::string> inEveryEncoding(std::size_t width, std::size_t height, const Gids& gids) {
    std::string csv;
    std::string tags;
    for (const std::uint32_t gid : gids) {
        csv += (csv.empty() ? "" : ",") + std::to_string(gid);
        tags += gid == 0 ? "<tile/>" : "<tile gid='" + std::to_string(gid) + "'/>";
    }
    std::vector<std::string> maps{xmlWith(width, height, R"(encoding="csv">)" + csv),
                                  xmlWith(width, height, ">" + tags),
                                  jsonWith(width, height, R"("data": [)" + csv + "]")};
    for (const std::string compression : {"", "zlib", "gzip", "zstd"}) {
        const std::string digits = base64Of(gids, compression);
        maps.push_back(xmlWith(width, height, xmlBase64(compression, digits)));
        std::string members = R"("encoding": "base64", "compression": ")" + compression;
        maps.push_back(
            jsonWith(width, height, members.append(R"(", "data": ")").append(digits) + "\""));
    }
    return maps;
}

TEST(TiledLayers, EveryEncodingGivesEachCellItsTile) {
    std::seed_seq seed{1};
    std::mt19937 random(seed);
    for (const auto& [width, height] :
         {std::pair{1U, 1U}, {2U, 1U}, {1U, 3U}, {17U, 33U}, {300U, 200U}}) {
        Gids gids(std::size_t{width} * height);
        for (std::uint32_t& gid : gids) {
            gid = static_cast<std::uint32_t>(random() % 9);
            if (gid != 0) gid |= static_cast<std::uint32_t>(random() % 8) << 29U;
        }
        for (const std::string& text : inEveryEncoding(width, height, gids)) {
            const TileMapDef map = tilesOf(sceneOf(text));
            ASSERT_EQ(map.tiles.size(), gids.size());
            for (std::size_t i = 0; i < gids.size(); ++i) {
                const std::uint16_t kind = map.tiles[(height - 1 - i / width) * width + i % width];
                ASSERT_EQ(kind == 0 ? 0 : map.kinds.at(kind - 1).data.at(0).integer, gids[i])
                    << text.substr(0, 300);
            }
        }
    }
}

TEST(TiledLayers, DataOfAnotherSizeIsRefusedInEveryEncoding) {
    for (const std::size_t count : {7, 9, 100'000}) {
        for (const std::string& text : inEveryEncoding(4, 2, Gids(count, 1))) {
            EXPECT_TRUE(has(errorOf(text), "tiles, but the width and height make 8"));
        }
    }
}

TEST(TiledLayers, DamagedDataGetsItsPlaceAndCause) {
    for (const std::string compression : {"zlib", "gzip", "zstd"}) {
        const std::string digits = base64Of(Gids(8, 1), compression, 2);
        EXPECT_TRUE(has(errorOf(xmlWith(4, 2, xmlBase64(compression, digits))),
                        "maps/m:2: layer \"ground\": the " + compression + " data is damaged"));
    }
    EXPECT_TRUE(has(errorOf(xmlWith(4, 2, xmlBase64("", "AA*A"))), "not Base64, as it has \"*\""));
    EXPECT_TRUE(
        has(errorOf(xmlWith(4, 2, xmlBase64("lz4", "AAAA"))), "unknown compression \"lz4\""));
    EXPECT_TRUE(has(errorOf(mapOf(tilesetOf() + layerOf("\n0,0,0,0,\n1,x,1,1\n"))),
                    "maps/m:5: layer \"ground\": \"x\" is no tile's number"));
    EXPECT_EQ(errorOf(mapOf(tilesetOf() + layerOf("0,0,0,0,1,8,9,1"))),
              "maps/m:3: layer \"ground\": no tileset has the tile 9, in column 2 of row 1");
}

TEST(TiledLayers, ALayerMayHaveAsManyTilesAsAMapHolds) {
    const std::string digits = base64Of(Gids(limits::tilesPerMap.value), "zstd");
    EXPECT_EQ(tilesOf(sceneOf(xmlWith(2048, 2048, xmlBase64("zstd", digits)))).tiles.size(),
              limits::tilesPerMap.value);
    EXPECT_TRUE(
        has(errorOf(xmlWith(2048, 2049, xmlBase64("zstd", digits))), "spans 2048 by 2049 tiles"));
}

TEST(TiledLayers, ChunksKeepTheirPlacesUnderGroupsAndOffsets) {
    const Scene scene =
        sceneOf(mapOf(tilesetOf() + R"(<group offsetx="8" offsety="4"><group offsetx="8">
        <layer offsety="4"><data encoding="csv">
          <chunk x="-2" y="-1" width="2" height="1">1,0</chunk>
          <chunk x="1" y="0" width="1" height="2">0,2</chunk>
        </data></layer></group></group><layer><data encoding="csv"/></layer>)",
                      R"(infinite="1")"));
    EXPECT_EQ(bodyAt(scene).settings.position, (Point{-1, -0.5}));
    EXPECT_EQ(tilesOf(scene).width, 4U);
    EXPECT_EQ(tilesOf(scene).tiles, (Numbers{0, 0, 0, 2, 0, 0, 0, 0, 1, 0, 0, 0}));
    EXPECT_EQ(tilesOf(scene, 1).tiles, Numbers(8));
}

TEST(TiledLayers, FlipsPutACornerWhereTiledDrawsIt) {
    // Around (3, 1), in an image of 16 by 8.
    const std::string tileset = tilesetOf(
        R"(<tileoffset x="2" y="4"/><tile id="0"><objectgroup><object x="2" y="0" width="2" height="2"/></objectgroup></tile>)",
        R"(tilewidth="16" tileheight="8")");
    for (std::uint32_t flips = 0; flips < 8; ++flips) {
        const bool diagonal = (flips & 1U) != 0;
        Vec2 at = diagonal ? Vec2{1, 3} : Vec2{3, 1};
        const Vec2 size = diagonal ? Vec2{8, 16} : Vec2{16, 8};
        if ((flips & 4U) != 0) at.x = size.x - at.x;
        if ((flips & 2U) != 0) at.y = size.y - at.y;
        const std::string cells = std::to_string(flips << 29U | 1U << 28U | 1U) + ",0,0,0,0,0,0,0";
        const TileMapDef map = tilesOf(sceneOf(mapOf(tileset + layerOf(cells))));
        EXPECT_EQ(map.kinds.at(0).shapes.at(0).center,
                  (Vec2{(at.x + 2) / 16, (size.y - at.y - 4) / 16}))
            << flips;
    }
}

TEST(TiledLayers, ALargeTileGrowsUpAndRightWhetherOrNotAKindCanHoldIt) {
    for (const int pixels : {16, 32, 33, 80}) {
        const std::string image =
            "<tile id='5'><image width='" + std::to_string(pixels) + "' height='32'/></tile>";
        const Scene scene = sceneOf(mapOf(tilesetOf(image) + layerOf("0,0,0,0,0,6,0,0")));
        EXPECT_EQ(bodyAt(scene).shapes.size(), pixels > 32 ? 1U : 0U);
        EXPECT_EQ(scene.warnings.size(), pixels > 32 ? 1U : 0U);
        const World world = protocol::makeWorld(scene);
        EXPECT_TRUE(isSolidAt(world, {0.95 + pixels / 16.0, 1.95})) << pixels;
        EXPECT_FALSE(isSolidAt(world, {1.05 + pixels / 16.0, 1.95})) << pixels;
        EXPECT_FALSE(isSolidAt(world, {0.95, 0.5})) << pixels;
    }
    const std::string fitted = tilesetOf(
        "",
        R"(tilewidth="64" tileheight="32" tilerendersize="grid" fillmode="preserve-aspect-fit")");
    const ShapeDef box =
        tilesOf(sceneOf(mapOf(fitted + layerOf("1,0,0,0,0,0,0,0")))).kinds.at(0).shapes.at(0);
    EXPECT_EQ(box.center, (Vec2{0.5F, 0.5F}));
    EXPECT_EQ(box.halfExtents, (Vec2{0.5F, 0.25F}));
}

TEST(TiledLayers, TheEngineTakesEveryTileThatStaysInAKind) {
    for (const double scale : {7.0, 16.0, 30.0, 100.0}) {
        for (const int pixels : {23, 24, 25}) {
            const std::string size = "tileheight='8' tilewidth='" + std::to_string(pixels) + "'";
            const Scene scene =
                tiled::readScene("<map width='1' height='1' tilewidth='16' tileheight='8'>" +
                                     tilesetOf("", size) + layerOf("1") + "</map>",
                                 "m", {.pixelsPerMetre = scale});
            EXPECT_EQ(bodyAt(scene).shapes.empty(), pixels <= 24);
            EXPECT_TRUE(isSolidAt(protocol::makeWorld(scene), {22 / scale, 4 / scale}));
        }
    }
}

TEST(TiledLayers, TilesWithAClassComeFirstWhetherUsedOrNot) {
    const std::string tileset =
        tilesetOf(R"(<tile id="6" type="ice">)" +
                  propertiesOf({{"friction", "float", "0"}, {"melts", "bool", "true"}}) +
                  R"(</tile><tile id="3" class="brick"/>)");
    const TileMapDef map = tilesOf(sceneOf(
        mapOf(tileset + layerOf("0,0,0,0,1,7,1,0", propertiesOf({{"friction", "float", "2"}})))));
    EXPECT_EQ(map.tiles, (Numbers{3, 2, 3, 0, 0, 0, 0, 0}));
    EXPECT_EQ(map.kinds.at(0).tag, "brick");
    EXPECT_EQ(map.kinds.at(0).shapes.at(0).friction, 2);
    EXPECT_EQ(map.kinds.at(1).shapes.at(0).friction, 0);
    EXPECT_EQ(map.kinds.at(1).data,
              (GameData{{.key = "gid", .integer = 7}, {.key = "melts", .boolean = true}}));
}

/// Of tiles 1 and 2, as "10" if only the first is solid.
std::string solidOf(const std::string& firstTile, const std::string& layer = "") {
    const Scene scene = sceneOf(mapOf(tilesetOf("<tile id='0'>" + firstTile + "</tile>") +
                                      layerOf("1,2,0,0,0,0,0,0", layer)));
    if (scene.setup.empty()) return "no layer";
    std::string solid;
    for (const TileKind& kind : tilesOf(scene).kinds) solid += kind.shapes.empty() ? "0" : "1";
    return solid + (scene.warnings.empty() ? "" : ", warned");
}

TEST(TiledLayers, AllTilesAreSolidUntilTheMapSaysWhichAre) {
    const std::string shape = R"(<objectgroup><object width="4" height="4"/></objectgroup>)";
    const std::string yes = propertiesOf({{"collides", "bool", "true"}});
    const std::string no = propertiesOf({{"collides", "bool", "false"}});
    EXPECT_EQ(solidOf(""), "11");
    EXPECT_EQ(solidOf(no), "01");
    EXPECT_EQ(solidOf(shape), "10, warned");
    EXPECT_EQ(solidOf(yes), "10, warned");
    EXPECT_EQ(solidOf(shape, yes), "11");
    EXPECT_EQ(solidOf(no + shape, yes), "01");
    EXPECT_EQ(solidOf(yes, no), "no layer");
}

TEST(TiledLayers, WhatIsLeftOutGetsOneWarning) {
    const Scene scene = sceneOf(mapOf(R"(<imagelayer name="sky"/><imagelayer/>
        <layer name="hills" parallaxx="0.5"/>
        <objectgroup><object id="4"><text>Hi</text></object></objectgroup>)"));
    EXPECT_TRUE(scene.setup.empty());
    EXPECT_EQ(warningsOf(scene),
              "maps/m:2: warning: layer \"sky\": image layers are left out (2 in all)\n"
              "maps/m:3: warning: layer \"hills\": a layer with parallax does not collide, unless "
              "its \"collides\" is true\n"
              "maps/m:4: warning: layer: object 4: text objects are left out\n");
}

}  // namespace
}  // namespace pawl::tiled
