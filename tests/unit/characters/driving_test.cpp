// Who drives a character, and that all of it is state.
#include "support/match.hpp"
#include "support/runner.hpp"

namespace pawl::match {
namespace {

using sandbox::jumpPress;
using sandbox::Runner;

Match level(CharacterSettings settings, PlayerId owner = hostPlayer) {
    const Runner r(0);
    settings.speed = 4.0F;
    BodyDef hero = r.hero(0, 0, settings);
    hero.owner = owner;
    Match match({.gravity = Vec2{0, -10}}, {r.floor(), hero});
    match.run(5);
    return match;
}

Vec2 velocityOf(const Match& match) {
    return match.world.body("hero").velocity;
}

TEST(Driving, ItFollowsItsPlayersControlAndButtonsAndStopsWhenTheyFallSilent) {
    Match match = level({.player = ann, .moveChannel = 2, .jumpButton = 5});
    match.accept(bob, {SetControl{2, 1}, SetInput{.presses = 1U << 5U}});
    match.accept(ann, {SetControl{0, 1}, SetInput{.presses = 1}});
    EXPECT_NEAR(std::hypot(velocityOf(match).x, velocityOf(match).y), 0, 1e-3);
    match.accept(ann, {SetControl{2, -0.5F}});
    match.run(10);
    EXPECT_NEAR(velocityOf(match).x, -2, 1e-3);
    match.accept(ann, {SetInput{.presses = 1U << 5U}});
    EXPECT_NEAR(velocityOf(match).y, 5 - 10.0 / 60, 1e-3);
    match.run(90);
    EXPECT_NEAR(velocityOf(match).x, 0, 1e-3);
}

TEST(Driving, ItsPlayerMayMoveItButNotRetuneOrPushIt) {
    Match match = level({.player = ann});
    match.accept(ann, {MoveCharacter{"hero", 1}});
    EXPECT_EQ(match.refusal(bob, jumpPress()), "forbidden");
    EXPECT_EQ(match.refusal(ann, ApplyImpulse{"hero", {0, 9}}), "forbidden");
    EXPECT_EQ(match.refusal(ann, SetBody{"hero", {.character = {{.jumpSpeed = 99.0F}}}}),
              "forbidden");
    EXPECT_EQ(match.refusal(hostPlayer, MoveCharacter{"floor", 1}), "misuse");
    EXPECT_EQ(match.refusal(hostPlayer, MoveCharacter{"hero", 1.5F}), "out_of_range");
    EXPECT_EQ(match.refusal(hostPlayer, SetBody{"hero", {.character = {{.maxSlope = 2.0F}}}}),
              "out_of_range");
    EXPECT_EQ(
        match.refuse(hostPlayer, {MoveCharacter{"hero", -1}, MoveCharacter{"floor"}}).operation,
        1U);
}

TEST(Driving, WhatItsPlayerSentEndsWhenTheyAreStunnedOrLeave) {
    for (const Operation& end :
         Operations{SetBody{"hero", {.character = {{.player = hostPlayer}}}}, Leave{ann}}) {
        Match match = level({.player = ann});
        match.accept(ann, {MoveCharacter{"hero", 1}});
        match.run(10);
        EXPECT_NEAR(velocityOf(match).x, 4, 1e-3);
        match.accept(hostPlayer, {end});
        match.run(10);
        EXPECT_NEAR(velocityOf(match).x, 0, 1e-3);
    }
}

TEST(Driving, WhereTeamsShareOnlyATeamMatesMoveOutlastsAStun) {
    for (const PlayerId driver : {bob, eve}) {
        Match match = level({.player = driver}, ann);
        match.accept(hostPlayer, {SetWorld{{.playersEditTeam = true}}});
        match.accept(driver, {MoveCharacter{"hero", 1}});
        match.run(10);
        match.accept(hostPlayer, {SetBody{"hero", {.character = {{.player = hostPlayer}}}}});
        match.run(10);
        EXPECT_NEAR(velocityOf(match).x, driver == bob ? 4 : 0, 1e-3);
    }
}

TEST(Driving, ItStopsWhenItsOwnerLeavesAndFollowsTheNext) {
    Match match = level({.player = ann}, ann);
    match.accept(ann, {MoveCharacter{"hero", 1}});
    match.accept(hostPlayer, {Leave{ann}});
    match.run(10);
    EXPECT_NEAR(velocityOf(match).x, 0, 1e-3);
    match.accept(bob, {SetControl{0, 1}});
    match.accept(hostPlayer, {TransferAssembly{"hero", bob}});
    match.run(10);
    EXPECT_NEAR(velocityOf(match).x, 4, 1e-3);
}

TEST(Driving, SettingsMergeReadBackAndCanBeTakenAway) {
    Match match = level({.jumpSpeed = 7.0F, .player = ann});
    match.accept(hostPlayer, {SetBody{"hero", {.character = {{.stepHeight = 0.5F}}}}});
    const auto settingsOf = [](const BodyDef& def) {
        return def.settings.character.value_or(CharacterSettings{});
    };
    const CharacterSettings read = settingsOf(match.world.bodyDef("hero"));
    EXPECT_EQ(std::tuple(read.speed, read.jumpSpeed, read.stepHeight), std::tuple(4, 7, 0.5F));
    const CharacterSettings copied = settingsOf(match.world.blueprint("hero").bodies.at(0));
    EXPECT_EQ(copied.jumpSpeed, 7);
    EXPECT_FALSE(copied.player);

    match.accept(hostPlayer, {MoveCharacter{"hero", 1}});
    match.run(10);
    match.accept(hostPlayer, {SetBody{"hero", {.character = {{.enabled = false}}}}});
    EXPECT_FALSE(match.world.character("hero"));
    match.run(200);
    EXPECT_GT(std::abs(match.world.body("hero").angle), 1.5);
    EXPECT_NEAR(velocityOf(match).x, 0, 0.01);
}

TEST(Driving, ACrowdOnRoughGroundRestsOnNoCache) {
    sandbox::sweepRunners(6, [](Runner& r) {
        Operations scene{r.floor()};
        for (int i = 0; i < 24; ++i) {
            const float x = r.draws.between(-8, 8);
            const float y = i % 3 == 0 ? 3 : 0;
            const BodySettings settings{.type = i % 3 == 0 ? BodyType::dynamic : BodyType::fixed,
                                        .angle = r.draws.between(-1, 1)};
            scene.emplace_back(r.block({x, y}, {x + 0.6F, y + 0.3F}, settings));
        }
        for (int i = 0; i < 8; ++i) {
            BodyDef hero = r.hero(2 * i - 8, 1);
            hero.name = sandbox::numbered("h", i);
            scene.emplace_back(hero);
        }
        Match match({.gravity = Vec2{0, -10}}, scene);
        for (int tick = 0; tick < 240; ++tick) {
            const float move = r.draws.between(-1, 1);
            match.accept(hostPlayer,
                         {MoveCharacter{sandbox::numbered("h", tick % 8), move, tick % 7 == 0}});
        }
        for (const BodyState& each : match.world.bodies()) {
            EXPECT_GT(each.position.y - r.origin.y, -1.01) << match.world.name(each.id);
        }
    });
}

}  // namespace
}  // namespace pawl::match
