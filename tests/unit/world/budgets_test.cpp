// What a player may cost in a tick, and what happens past that. The tests count work, not time.
#include "support/match.hpp"

#include <algorithm>

namespace pawl::match {
namespace {

constexpr std::uint64_t smallBudget = 100'000;
constexpr WorldSettings frugal{.sleep = false, .maxWorkPerPlayer = smallBudget};

/// Circles on one spot.
BodyDef heap(std::string name, std::size_t shapes, Point at = {}, BodySettings settings = {}) {
    BodyDef def = ball(std::move(name), at, settings);
    def.shapes.resize(shapes, def.shapes[0]);
    return def;
}

/// Circles that keep apart.
BodyDef comb(std::string name, int teeth, Point at = {}, BodySettings settings = {}) {
    BodyDef def = heap(std::move(name), static_cast<std::size_t>(teeth), at, settings);
    for (int i = 0; i < teeth; ++i)
        def.shapes[static_cast<std::size_t>(i)].center = {static_cast<float>(i), 0};
    return def;
}

BodyDef ownedBy(PlayerId owner, BodyDef def) {
    def.owner = owner;
    return def;
}

std::vector<Event> disablings(const TickResult& result) {
    std::vector<Event> events = result.events;
    std::erase_if(events, [](const Event& event) { return event.type != EventType::bodyDisabled; });
    return events;
}

/// The ticks until a body is disabled, or `most` if none is.
int ticksUntilDisabling(Match& match, int most) {
    int ticks = 0;
    while (ticks < most && disablings(match.step()).empty()) ++ticks;
    return ticks;
}

TEST(DisabledBodies, StayWhereTheyAreAndTouchNothing) {
    Match match({.gravity = Vec2{0, -10}},
                {ball("ghost", {0, 2}, {.velocity = Vec2{3, 0}, .enabled = false}),
                 ball("faller", {0, 3})});
    match.run(60);
    EXPECT_EQ(match.world.body("ghost").position, (Point{0, 2}));
    EXPECT_LT(match.world.body("faller").position.y, 0);
    EXPECT_EQ(match.world.body("faller").position.x, 0);
    EXPECT_TRUE(match.world.overlapPoint({0, 2}).empty());
    EXPECT_EQ(match.world.bodyDef("ghost").settings.enabled, false);
    EXPECT_EQ(match.world.bodyDef("ghost").settings.type, BodyType::dynamic);

    match.accept(hostPlayer, {SetBody{"ghost", {.enabled = true}}});
    match.run(10);
    EXPECT_TRUE(match.world.body("ghost").enabled);
    EXPECT_LT(match.world.body("ghost").position.y, 2);
}

TEST(DisabledBodies, HoldTheirJointsAndDropWhatRestedOnThem) {
    Match match({.gravity = Vec2{0, -10}},
                {ball("post", {}, {.type = BodyType::fixed}), ball("rider", {0, 0.5}),
                 ball("hub", {5, 0}), ball("bob", {5, -1}), hinge("rope", "hub", "bob", {5, 0}),
                 SetBody{"hub", {.enabled = false}}});
    match.run(60);
    ASSERT_FALSE(match.world.body("rider").awake);
    match.accept(hostPlayer, {SetBody{"post", {.enabled = false}}});
    match.run(30);
    EXPECT_LT(match.world.body("rider").position.y, 0);
    EXPECT_NEAR(match.world.body("bob").position.y, -1, 0.01);
}

TEST(Budgets, AHeapIsDisabledWithAnEventThatSaysWhy) {
    Match match;
    match.accept(bob, {ball("bystander", {9, 0}, {.velocity = Vec2{1, 0}})});
    const TickResult& result = match.step({{{heap("heap", 1100)}, ann}});
    EXPECT_TRUE(result.outcomes.at(0).ok());
    EXPECT_EQ(disablings(result), (std::vector<Event>{{.type = EventType::bodyDisabled,
                                                       .subject = match.world.body("heap").id,
                                                       .player = ann,
                                                       .cause = WorkKind::overlaps}}));
    EXPECT_FALSE(match.world.body("heap").enabled);
    EXPECT_TRUE(match.world.body("bystander").enabled);
    EXPECT_EQ(match.step().work, Match({}, {ownedBy(bob, ball(""))}).step().work);
}

TEST(Budgets, TwoBodiesOnOneSpotMakeFewContactsAtAnySize) {
    for (const std::size_t shapes : {20U, 70U, 140U, 300U, 1300U}) {
        Match match;
        const TickResult& result = match.step({{{heap("a", 2 * shapes), heap("b", shapes)}, ann}});
        EXPECT_EQ(disablings(result).empty(), shapes < 70) << shapes;
        EXPECT_LT(match.world.counts().contacts, 20'000U) << shapes;
    }
}

TEST(Budgets, ASleepingHeapCanBeLoadedAndWoken) {
    Match match;
    for (int i = 0; i < 11; ++i) {
        BodyDef sleeper = heap("", 100, {}, {.awake = false});
        for (ShapeDef& shape : sleeper.shapes) shape.group = -1;
        match.accept(ann, {sleeper});
    }
    match.run(3);
    const TickResult& result = match.step({{{SetWorld{{.gravity = Vec2{0, -1}}}}}});
    EXPECT_FALSE(disablings(result).empty());
    match.run(3);
}

TEST(Budgets, ATicksCostsGiveEachPlayersShare) {
    const Operation anns = ownedBy(ann, comb("comb", 50));
    const Operation bobs = ownedBy(bob, ball("", {0, 500}));
    Match match({}, {anns, bobs});
    std::map<PlayerId, std::uint64_t> costs;
    for (const auto& [player, work] : match.step().costs) costs[player] = work;
    EXPECT_EQ(costs, (std::map<PlayerId, std::uint64_t>{{ann, Match({}, {anns}).step().work},
                                                        {bob, Match({}, {bobs}).step().work}}));
    EXPECT_EQ(match.step().costs.size(), 2U);
}

TEST(Budgets, TheHostIsNotMeteredButItsHeapsAreBounded) {
    Match match(frugal,
                {comb("wide", 3000, {0, 50}), ownedBy(admin, comb("admins", 3000, {0, 9}))});
    EXPECT_EQ(ticksUntilDisabling(match, 20), 20);
    EXPECT_EQ(match.step().work, 0U);
    const TickResult& result = match.step({{{heap("heap", 2000)}}});
    ASSERT_EQ(disablings(result).size(), 1U);
    EXPECT_FALSE(match.world.body("heap").enabled);
}

TEST(Budgets, ABurstIsAllowedAndALastingExcessIsNot) {
    const std::uint64_t cost = Match({}, {ownedBy(ann, comb("comb", 500))}).step().work;
    const auto ticksWithin = [](std::uint64_t budget) {
        Match match({.sleep = false, .maxWorkPerPlayer = budget},
                    {ownedBy(ann, comb("comb", 500))});
        return ticksUntilDisabling(match, 40);
    };
    EXPECT_EQ(ticksWithin(cost), 40);
    // Half a budget of debt a tick passes eight budgets on the seventeenth.
    EXPECT_EQ(ticksWithin(2 * cost / 3 + 1), 16);
    EXPECT_EQ(ticksWithin(cost / 2 - 1), 0);
}

TEST(Budgets, TheDearestBodiesGoFirst) {
    Match match(frugal, {ownedBy(ann, comb("small", 20)), ownedBy(ann, comb("large", 1500, {0, 5})),
                         ownedBy(bob, comb("bobs", 600, {0, 10}))});
    match.run(30);
    EXPECT_TRUE(match.world.body("small").enabled);
    EXPECT_FALSE(match.world.body("large").enabled);
    EXPECT_TRUE(match.world.body("bobs").enabled);
}

TEST(Budgets, APlayerInDebtCanSteerAndClearUpButNotBuild) {
    Match match(frugal, {ownedBy(ann, comb("comb", 1100)), ownedBy(ann, ball("spare", {0, 5}))});
    match.run(6);
    ASSERT_GT(match.player(ann).debt, 3 * smallBudget);
    const Outcome refused = match.step({{{ball("more")}, ann}}).outcomes.at(0);
    EXPECT_EQ(refused.code, ErrorCode::limit);
    EXPECT_NE(refused.message.find("over a budget of 100000"), std::string::npos)
        << refused.message;
    match.accept(ann, {SetControl{0, 1}, ApplyImpulse{"spare", {1, 0}}});
    match.accept(ann, {SetBody{"comb", {.enabled = false}}});
    match.accept(ann, {DestroyBody{"spare"}});
    match.accept(bob, {ball("bobs")});
    match.run(12);
    EXPECT_EQ(match.player(ann).debt, 0U);
    match.accept(ann, {ball("more", {0, 5})});
}

TEST(Budgets, ABatchThatPassesTheBudgetIsRefusedWhole) {
    Match match;
    match.accept(ann, {comb("wide", 4000)});
    Operations hops;
    for (int i = 0; i < 4096; ++i)
        hops.emplace_back(SetBody{"wide", {.position = Point{0, 1.0 + i}}});
    const TickResult& result =
        match.step({{hops, ann}, {{ball("late")}, ann}, {{ball("", {0, -9})}, bob}});
    EXPECT_EQ(result.outcomes.at(0).code, ErrorCode::limit);
    EXPECT_LT(result.outcomes.at(0).operation, 20U);
    EXPECT_EQ(result.outcomes.at(1).code, ErrorCode::limit);
    EXPECT_TRUE(result.outcomes.at(2).ok());
    EXPECT_EQ(match.world.body("wide").position, Point{});
}

TEST(Budgets, APlayerWhoCoversAnothersBodiesPays) {
    Operations setup;
    for (int i = 0; i < 30; ++i) setup.emplace_back(ownedBy(bob, ball("", {1.0 * i, 0})));
    Match match(frugal, setup);
    BodyDef cover = heap("cover", 40);
    for (ShapeDef& shape : cover.shapes) shape = {.radius = 40, .sensor = true};
    const std::vector<Event> events = disablings(match.step({{{cover}, ann}}));
    ASSERT_EQ(events.size(), 1U);
    EXPECT_EQ(events[0].player, ann);
    EXPECT_EQ(match.player(bob).debt, 0U);
}

/// Planks that lie side by side along y, or with `upright` along x, about the origin.
Operations grille(PlayerId owner, int count, float halfLength, bool upright, bool sensor = false) {
    BodyDef all{.owner = owner};
    Operations each;
    for (int i = 0; i < count; ++i) {
        const float place = 4.0F * (static_cast<float>(i) / static_cast<float>(count) - 0.5F);
        const float halfWidth = 1.0F / static_cast<float>(count);
        all.shapes = {
            {.type = ShapeType::box,
             .center = upright ? Vec2{place, 0} : Vec2{0, place},
             .halfExtents = upright ? Vec2{halfWidth, halfLength} : Vec2{halfLength, halfWidth}}};
        all.shapes[0].sensor = sensor;
        all.shapes[0].group = upright ? -1 : -2;
        each.emplace_back(all);
    }
    return each;
}

TEST(Budgets, APlayerWhoCrossesAnothersBodiesWithSmallerOnesPays) {
    for (const bool sensor : {false, true}) {
        Match match({.sleep = false, .maxWorkPerPlayer = 5 * smallBudget},
                    grille(bob, 20, 3, false));
        const std::vector<Event> later =
            disablings(match.step({{grille(ann, 200, 2, true, sensor)}}));
        EXPECT_FALSE(later.empty());
        EXPECT_EQ(std::ranges::count(later, bob, &Event::player), 0) << sensor;
        EXPECT_EQ(match.player(bob).debt, 0U) << sensor;
    }
}

TEST(Budgets, AGiftCostsItsReceiverNothing) {
    Match match(frugal, {ownedBy(ann, comb("gift", 1100)), ownedBy(bob, comb("own", 100, {0, 9}))});
    match.accept(ann, {TransferAssembly{"gift", bob}});
    EXPECT_LT(ticksUntilDisabling(match, 30), 30);
    EXPECT_FALSE(match.world.body("gift").enabled);
    EXPECT_TRUE(match.world.body("own").enabled);
    EXPECT_EQ(match.player(bob).debt, 0U);
}

TEST(Budgets, WhatAPlayerEditsIsMeteredEvenIfTheHostOwnsIt) {
    Match match({.sleep = false, .playersEditOthers = true, .maxWorkPerPlayer = smallBudget},
                {comb("pushed", 1100), comb("untouched", 1100, {0, 9})});
    EXPECT_EQ(ticksUntilDisabling(match, 15), 15);
    match.accept(ann, {ApplyImpulse{"pushed", {1, 0}}});
    EXPECT_LT(ticksUntilDisabling(match, 30), 30);
    EXPECT_FALSE(match.world.body("pushed").enabled);
    EXPECT_TRUE(match.world.body("untouched").enabled);
}

TEST(Budgets, CrushingTheHostsPileIsChargedToTheCrusherAlone) {
    const ShapeDef crate{.type = ShapeType::box, .halfExtents = {0.5F, 0.5F}};
    Operations setup{
        BodyDef{.settings = {.type = BodyType::fixed},
                .shapes = {{.type = ShapeType::chain,
                            .vertices = {{-0.5F, 99}, {-0.5F, 0}, {9.5F, 0}, {9.5F, 99}}}}}};
    for (int i = 0; i < 300; ++i) {
        const int row = i / 10;
        setup.emplace_back(BodyDef{.owner = i == 155 ? bob : hostPlayer,
                                   .settings = {.position = Point{i % 10 * 1.0, 0.5 + row}},
                                   .shapes = {crate}});
    }
    for (const BodySettings& slab : {BodySettings{.mass = 20},
                                     {.mass = 1e12F, .gravityScale = 1000},
                                     {.velocity = Vec2{0, -300}, .mass = 1e7F}}) {
        Match match({.gravity = Vec2{0, -10}, .maxWorkPerPlayer = 2 * smallBudget}, setup);
        BodyDef def = ball("slab", {4.5, 35}, slab);
        def.shapes = {{.type = ShapeType::box, .halfExtents = {4.9F, 4}}};
        match.accept(ann, {def});
        EXPECT_EQ(ticksUntilDisabling(match, 40) < 40, slab.mass != 20.0F);
        EXPECT_EQ(match.world.body("slab").enabled, slab.mass == 20.0F);
        EXPECT_EQ(match.player(bob).debt, 0U);
    }
}

TEST(Budgets, LeavingDoesNotLiftTheBudgetFromAPlayersBodies) {
    for (const bool forget : {false, true}) {
        Match match(frugal, {ownedBy(ann, comb("comb", 1100))});
        match.accept(hostPlayer, {Leave{ann, forget}});
        EXPECT_LT(ticksUntilDisabling(match, 30), 30) << forget;
    }
}

TEST(Budgets, TheDefaultGrowsWithTheQuotas) {
    const auto firstRefusal = [](const WorldSettings& settings) {
        Match match(settings, {ownedBy(ann, comb("wide", 2000))});
        const Operations hops(1000, SetBody{"wide", {.position = Point{0, 1}}});
        return match.step({{hops, ann}}).outcomes.at(0).operation;
    };
    const std::uint32_t usual = firstRefusal({});
    EXPECT_NEAR(firstRefusal({.maxBodiesPerPlayer = 3000}), 3 * usual, 3);
    EXPECT_NEAR(firstRefusal({.substeps = 8}), 2 * usual, 2);
    EXPECT_EQ(firstRefusal({.maxBodiesPerPlayer = 10}), usual);
}

}  // namespace
}  // namespace pawl::match
