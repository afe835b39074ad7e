// Buttons, aims and opaque input, and controls that wait their turn.
#include <algorithm>

#include "support/match.hpp"

namespace pawl::match {
namespace {

/// The next ticks' values of one of Ann's controls, starting with the present one.
std::vector<float> controlOver(Match& match, int ticks, std::uint32_t channel = 0) {
    std::vector<float> values;
    for (int i = 0; i < ticks; ++i, match.step()) {
        values.push_back(match.player(ann).controls.at(channel));
    }
    return values;
}

TEST(Buttons, APressShowsForOneTickAndTheRestStays) {
    Match match;
    match.accept(ann, {SetInput{0b101, 0b110, Point{3, 4}, Bytes{1, 0}}});
    EXPECT_EQ(match.player(ann).pressed, 0b110U);
    EXPECT_EQ(match.player(bob).pressed, 0U);
    match.step();
    EXPECT_EQ(match.player(ann).pressed, 0U);
    EXPECT_EQ(match.player(ann).buttons, 0b101U);
    match.accept(ann, {SetInput{}});
    EXPECT_EQ(match.player(ann).buttons, 0U);
    EXPECT_EQ(match.player(ann).aim, (Point{3, 4}));
    EXPECT_EQ(match.player(ann).inputData, (Bytes{1, 0}));
    match.accept(ann, {SetInput{.data = Bytes{}}});
    EXPECT_TRUE(match.player(ann).inputData.empty());
}

TEST(Buttons, PressesThatShareATickTakeTurnsUpToTheBound) {
    for (const std::uint32_t sent : {1U, 2U, 7U, 256U, 257U}) {
        Match match;
        Operations presses(sent, SetInput{.presses = 0x8000});
        presses.emplace_back(SetInput{.presses = 1});
        match.accept(ann, presses);
        EXPECT_EQ(match.player(ann).pressed, 0x8001U);
        std::uint32_t shown = 1;
        for (match.step(); match.player(ann).pressed == 0x8000; match.step()) ++shown;
        EXPECT_EQ(shown, std::min(sent, limits::waitingPresses + 1));
        EXPECT_EQ(match.player(ann).pressed, 0U);
    }
}

TEST(Buttons, RulesSeeThisTicksPressesBeforeTheStep) {
    Match match;
    std::vector<std::uint32_t> seen;
    const auto watch = [&](const auto&... /*tick*/) { seen.push_back(match.player(ann).pressed); };
    const Command twice{{SetInput{.presses = 2}, SetInput{.presses = 2}}, ann};
    match.world.advance({&twice, 1}, watch);
    match.world.advance({}, watch);
    match.world.advance({}, watch);
    EXPECT_EQ(seen, (std::vector<std::uint32_t>{2, 2, 0}));
}

TEST(Buttons, AreReleasedOnTimeoutAndLeavingButPressesStillCount) {
    Match match({.controlTimeoutTicks = 5});
    match.accept(hostPlayer, {SetInput{1}});
    match.accept(ann, {SetInput{1}});
    match.run(3);
    match.accept(ann, {});
    match.run(4);
    EXPECT_EQ(match.player(ann).buttons, 1U);
    match.step();
    EXPECT_EQ(match.player(ann).buttons, 0U);
    EXPECT_EQ(match.player(hostPlayer).buttons, 1U);

    match.step({{{SetInput{1, 1}, SetInput{1, 1}}, ann}, {{Leave{ann}}}});
    EXPECT_EQ(match.player(ann).buttons, 0U);
    match.step();
    EXPECT_EQ(match.player(ann).pressed, 1U);

    match.accept(bob, {SetInput{1, 0, Point{1, 1}}});
    match.accept(hostPlayer, {Join{bob, "bob", 0, Role::spectator}});
    EXPECT_EQ(match.player(bob).buttons, 0U);
    // The newcomer takes the slot that Bob had.
    match.accept(hostPlayer, {Leave{bob, true}, Join{9}});
    EXPECT_EQ(match.player(9).aim, Point{});
}

TEST(Buttons, BadInputIsRefusedAndARetryPressesNothing) {
    Match match;
    match.accept(ann, {SetInput{0xFFFF, 0xFFFF, Point{1e15, 0}, Bytes(16, 9)}});
    EXPECT_EQ(match.refusal(ann, SetInput{0x10000}), "out_of_range");
    EXPECT_EQ(match.refusal(ann, SetInput{0, 0x10000}), "out_of_range");
    EXPECT_EQ(match.refusal(ann, SetInput{.aim = Point{2e15, 0}}), "out_of_range");
    EXPECT_EQ(match.refusal(ann, SetInput{.data = Bytes(17)}), "limit");
    EXPECT_EQ(match.refusal(watcher, SetInput{}), "forbidden");
    match.refuse(ann, {SetInput{.presses = 1}, DestroyBody{"nobody"}});
    const Command press{{SetInput{.presses = 1}}, ann, 1};
    match.step({press, press});
    match.step({press});
    EXPECT_EQ(match.player(ann).pressed, 0U);
}

TEST(ControlsInTurn, EachChangeOfSignLastsATickAndOtherChangesDoNotQueue) {
    Match match;
    Operations moves;
    for (const float value : {0.5F, 1.0F, 0.0F, -0.5F, -1.0F, 1.0F, 0.0F}) {
        moves.emplace_back(SetControl{0, value, true});
    }
    moves.emplace_back(SetControl{1, 1, true});
    match.accept(ann, moves);
    EXPECT_EQ(match.player(ann).controls[1], 1);
    EXPECT_EQ(controlOver(match, 6), (std::vector<float>{1, 0, -1, 1, 0, 0}));
}

TEST(ControlsInTurn, AFullQueueKeepsTheLastValue) {
    for (const std::uint32_t changes : {32U, 33U, 34U, 200U}) {
        Match match;
        Operations moves;
        for (std::uint32_t i = 0; i + 1 < changes; ++i) {
            moves.emplace_back(SetControl{0, i % 2 == 0 ? 1.0F : 0.0F, true});
        }
        moves.emplace_back(SetControl{0, -1, true});
        match.accept(ann, moves);
        const std::vector<float> values = controlOver(match, 40);
        EXPECT_EQ(std::ranges::find(values, -1.0F) - values.begin(),
                  std::min(changes - 1, limits::waitingControls));
        EXPECT_EQ(values.back(), -1);
    }
}

TEST(ControlsInTurn, LeavingOrAPlainValueDropsThoseThatWait) {
    const Operations tap{SetControl{0, 1, true}, SetControl{0, 0, true}, SetControl{0, 1, true}};
    for (const Command& next : {Command{{Leave{ann}}}, Command{{SetControl{0, 0}}, ann}}) {
        Match match;
        match.step({{tap, ann}, next});
        EXPECT_EQ(controlOver(match, 4), std::vector<float>(4, 0));
    }
}

}  // namespace
}  // namespace pawl::match
