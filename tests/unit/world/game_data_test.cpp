// Tags and named values on bodies and joints.
#include <algorithm>

#include "pawl/protocol/snapshot.hpp"
#include "support/match.hpp"

namespace pawl::match {
namespace {

BodyDef tagged(std::string name, std::string tag, GameData data = {}) {
    return {.name = std::move(name), .tag = std::move(tag), .data = std::move(data)};
}

GameData numbered(std::size_t count, const std::string& stem = "k") {
    GameData data;
    for (std::size_t i = 0; i < count; ++i) {
        data.push_back({.key = stem + std::to_string(i), .integer = 1});
    }
    return data;
}

TEST(GameData, EveryTypeReadsBackByKeyAndMerges) {
    const GameData all{{.key = "alive", .boolean = true},
                       {.key = "health", .integer = INT64_MIN},
                       {.key = "name", .text = std::string(64, 'x')},
                       {.key = "speed", .real = 1.5},
                       {.key = "target", .id = Id{7, 9}}};
    Match match;
    JointDef axle = hinge("axle", {}, "a");
    axle.data = {all[3]};
    const auto ids = match.accept(ann, {tagged("a", "car", {all.rbegin(), all.rend()}), axle});
    EXPECT_EQ(match.world.data(ids[0]), all);
    EXPECT_EQ(match.world.bodyDef("a").data, all);
    EXPECT_EQ(match.world.jointDef("axle").data, GameData{all[3]});
    EXPECT_EQ(match.world.datum(ids[0], "speed").real, 1.5);
    EXPECT_FALSE(match.world.datum(ids[1], "health").hasValue());

    const Datum retyped{.key = "health", .text = "full"};
    match.accept(ann, {SetBody{.body = "a", .data = {retyped, {"name"}, {"never set"}}},
                       SetJoint{.joint = "axle", .tag = "axle", .data = {{"speed"}}}});
    EXPECT_EQ(match.world.data(ids[0]), (GameData{all[0], retyped, all[3], all[4]}));
    EXPECT_EQ(match.world.tag(ids[0]), "car");
    EXPECT_EQ(match.world.tag(ids[1]), "axle");
    EXPECT_TRUE(match.world.data(ids[1]).empty());
}

TEST(GameData, SettingItWakesNothingAndReportsOnlyARealChange) {
    Match match({}, {ball("a"), hinge("axle", {}, "a")});
    match.run(60);
    ASSERT_FALSE(match.world.body("a").awake);
    const Command edit{{SetBody{.body = "a", .tag = "t", .data = numbered(1)},
                        SetJoint{.joint = "axle", .data = numbered(1)}}};
    EXPECT_EQ(match.step({edit}).changes.size(), 2U);
    EXPECT_EQ(match.step({edit}).changes.size(), 0U);
    EXPECT_FALSE(match.world.body("a").awake);
    match.accept(hostPlayer, {SetBody{.body = "a", .settings = {.spin = 1}, .tag = "u"}});
    EXPECT_TRUE(match.world.body("a").awake);
}

TEST(GameData, GoesWithItsEntityAndTheTagIsKnownForThatTick) {
    const auto hashOnceGone = [](const std::string& tag, const GameData& data) {
        JointDef axle = hinge("axle", {}, "a");
        axle.tag = tag;
        axle.data = data;
        Match match;
        const auto ids = match.accept(ann, {tagged("a", tag, data), axle});
        match.accept(ann, {DestroyBody{"a"}});
        for (const Id id : ids) EXPECT_EQ(match.world.tag(id), tag);
        const Id heir = match.accept(ann, {BodyDef{}}).at(0);
        for (const Id id : {ids[0], ids[1], heir}) {
            EXPECT_TRUE(match.world.tag(id).empty() && match.world.data(id).empty());
        }
        return match.world.hash();
    };
    EXPECT_EQ(hashOnceGone("bullet", numbered(32)), hashOnceGone("", {}));
}

TEST(GameData, TravelsWithABlueprintAndComesBackWithARestore) {
    Match match({}, {tagged("a", "car", numbered(3))});
    SavedWorld saved;
    match.world.save(saved);
    const Id original = match.world.find(EntityType::body, "a");
    const Id copy = match.accept(ann, {PlaceBlueprint{match.world.blueprint("a")}}).at(0);
    EXPECT_EQ(match.world.data(copy), numbered(3));
    EXPECT_EQ(match.world.bodiesTagged("car"), (std::vector{original, copy}));
    match.accept(hostPlayer, {SetBody{.body = "a", .tag = "wreck", .data = {{"k0"}}}});
    match.world.restore(saved);
    EXPECT_EQ(match.world.bodiesTagged("car"), std::vector{original});
    EXPECT_TRUE(match.world.bodiesTagged("wreck").empty());
    EXPECT_EQ(match.world.data(original), numbered(3));
}

TEST(GameData, BodiesAreFoundByTagInTheOrderOfTheirIds) {
    for (const std::uint32_t count : {1U, 70U, 500U}) {
        Match match;
        Operations build;
        for (std::uint32_t i = 0; i < 3 * count; ++i) {
            build.emplace_back(tagged("", "t" + std::to_string(i % 3)));
        }
        const std::vector<Id> ids = match.accept(hostPlayer, build);
        match.accept(hostPlayer,
                     {JointDef{.type = JointType::weld, .bodyB = ids[1], .tag = "t0"},
                      SetBody{.body = ids[0], .tag = ""}, SetBody{.body = ids[2], .tag = "t0"}});
        std::vector<Id> expected{ids[2]};
        for (std::uint32_t i = 3; i < ids.size(); i += 3) expected.push_back(ids[i]);
        EXPECT_EQ(match.world.bodiesTagged("t0"), expected);
        EXPECT_EQ(World(match.world.image()).bodiesTagged("t0"), expected);
        EXPECT_TRUE(match.world.bodiesTagged("").empty());
    }
}

TEST(GameData, BadValuesAndThoseOverALimitAreRefused) {
    Match match;
    match.accept(ann, {tagged("a", std::string(64, 't'), numbered(32))});
    const auto refusalOf = [&](GameData data) {
        return match.refusal(ann, SetBody{.body = "a", .tag = "new", .data = std::move(data)});
    };
    EXPECT_EQ(refusalOf(numbered(1, "more")), "limit");
    EXPECT_EQ(refusalOf({{.key = std::string(65, 'k')}}), "limit");
    EXPECT_EQ(refusalOf({{.key = "k0", .text = std::string(65, 'x')}}), "limit");
    EXPECT_EQ(refusalOf({{.key = "k0", .text = "\n"}}), "invalid");
    EXPECT_EQ(refusalOf({{.key = "k0", .real = infinity}}), "out_of_range");
    EXPECT_EQ(refusalOf({{.key = "k0", .integer = 1, .real = 1}}), "invalid");
    EXPECT_EQ(refusalOf({{"k0"}, {"k0"}}), "invalid");
    EXPECT_EQ(refusalOf({{.integer = 1}}), "invalid");
    EXPECT_EQ(match.refusal(ann, tagged("b", "", numbered(33))), "limit");
    EXPECT_EQ(match.refusal(ann, tagged("b", std::string(65, 't'))), "limit");
    match.refuse(ann, {SetBody{.body = "a", .tag = "", .data = {{"k1"}}}, DestroyBody{"nobody"}});
    match.accept(ann, {SetBody{.body = "a", .data = {{.key = "more", .integer = 1}, {"k0"}}}});
}

TEST(GameData, PlayersHaveAQuotaAndCannotTouchWhatIsReserved) {
    Match match({.maxBodiesPerPlayer = 3, .maxJointsPerPlayer = 1});
    match.accept(ann, {tagged("a", "", numbered(10)), tagged("b", "", numbered(6))});
    EXPECT_EQ(match.refusal(ann, tagged("c", "", numbered(1))), "limit");
    match.accept(ann, {SetBody{.body = "a", .data = {{"k0"}}}, tagged("c", "", numbered(1))});
    EXPECT_EQ(match.refusal(eve, SetBody{.body = "a", .tag = "mine"}), "forbidden");
    EXPECT_EQ(match.refusal(ann, TransferAssembly{"a", bob}), "limit");

    match.accept(hostPlayer, {SetBody{.body = "a", .tag = "@hero", .data = numbered(1, "@")}});
    EXPECT_EQ(match.refusal(ann, SetBody{.body = "a", .tag = ""}), "forbidden");
    EXPECT_EQ(match.refusal(ann, SetBody{.body = "b", .tag = "@hero"}), "forbidden");
    EXPECT_EQ(match.refusal(ann, SetBody{.body = "a", .data = {{"@0"}}}), "forbidden");
}

TEST(GameData, EachValueIsCharged) {
    const auto workFor = [](std::size_t values) {
        Match match;
        return match.step({{{tagged("a", "", numbered(values))}, ann}}).work;
    };
    EXPECT_GT(workFor(1), workFor(0));
    EXPECT_EQ(workFor(32) - workFor(0), 32 * (workFor(1) - workFor(0)));
}

TEST(GameData, IsHashedAndADifferenceIsNamedByItsKey) {
    const World mine({}, Operations{tagged("a", "car", {{.key = "health", .integer = 3}})});
    const auto differenceFrom = [&](const BodyDef& body) {
        const World other({}, Operations{body});
        EXPECT_NE(mine.hash(), other.hash());
        const auto found = protocol::compareImages(mine.labelledImage(), other.image());
        return found.size() == 1 ? protocol::describe(found[0]) : "not one";
    };
    EXPECT_EQ(differenceFrom(tagged("a", "car", {{.key = "health", .real = 3}})),
              R"("a" data.health: 3 against 3.0 (0x4008000000000000))");
    EXPECT_EQ(differenceFrom(tagged("a", "car")), R"("a" data.health: 3 against null)");
    EXPECT_EQ(differenceFrom(tagged("a", "", {{.key = "health", .integer = 3}})),
              R"("a" tag: "car" against null)");
}

TEST(GameData, ADamagedSnapshotIsRefused) {
    const World world({}, Operations{tagged("a", "car", {{.key = "alive", .boolean = true}})});
    for (const auto& [field, bit] : {std::pair{"bits", 1U}, {"text", 6U}, {"type", 5U}}) {
        StateImage image = world.labelledImage();
        std::ranges::reverse(image.tables);
        protocol::flipBit(image, "a", field, bit);
        EXPECT_THROW(World{image}, Error) << field;
    }
}

}  // namespace
}  // namespace pawl::match
