// Where assemblies end, and whose controls a vehicle follows.
#include "support/match.hpp"
#include "support/sweep.hpp"

namespace pawl::match {
namespace {

JointDef attached(JointDef def) {
    def.settings.attachment = true;
    return def;
}
template <class Def>
Def ownedBy(PlayerId owner, Def def) {
    def.owner = owner;
    return def;
}

/// Ann's car, with a driver on its seat.
Operations drivenCar(PlayerId driver, PlayerId seat) {
    return {ownedBy(ann, ball("car")),
            ownedBy(ann, ball("wheel", {1, 0})),
            ownedBy(ann, hinge("axle", "car", "wheel", {1, 0})),
            ownedBy(driver, ball("driver", {0, 1})),
            ownedBy(seat, attached(hinge("seat", "car", "driver", {0, 1}))),
            BindControl{"axle", 0, 10}};
}

bool exists(const Match& match, EntityType type, const Ref& ref) {
    return static_cast<bool>(match.world.find(type, ref));
}

TEST(Attachments, HandingOverACarLeavesItsDriver) {
    Match match({}, drivenCar(eve, eve));
    match.accept(ann, {TransferAssembly{"car", bob}});
    EXPECT_EQ(match.world.body("wheel").owner, bob);
    EXPECT_EQ(match.world.body("driver").owner, eve);
    EXPECT_EQ(match.world.jointDef("seat").owner, eve);
    match.accept(eve, {TransferAssembly{"driver", ann}});
    EXPECT_EQ(match.world.body("car").owner, bob);
}

TEST(Attachments, DestroyingACarTakesTheSeatAndLeavesTheDriver) {
    Match match({}, drivenCar(eve, hostPlayer));
    match.accept(ann, {DestroyAssembly{"wheel"}});
    EXPECT_EQ(match.world.counts().joints, 0U);
    EXPECT_EQ(match.world.list(EntityType::body), std::vector{match.world.body("driver").id});
}

TEST(Attachments, TheSettingCanChangeLater) {
    Match match({}, drivenCar(ann, ann));
    const Blueprint car = match.world.blueprint("car");
    EXPECT_EQ(car.bodies.size(), 2U);
    ASSERT_EQ(car.joints.size(), 1U);
    EXPECT_EQ(car.joints[0].name, "axle");
    EXPECT_EQ(match.world.jointDef("seat").settings.attachment, true);

    match.accept(ann, {SetJoint{"seat", {.attachment = false}}});
    EXPECT_EQ(match.world.blueprint("car").bodies.size(), 3U);
    match.accept(ann, {SetJoint{"axle", {.attachment = true}}});
    EXPECT_EQ(match.world.blueprint("wheel").bodies.size(), 1U);
    EXPECT_TRUE(match.world.blueprint("wheel").controls.empty());
}

TEST(Attachments, EitherSideAndItsOwnerMayCutOne) {
    for (const PlayerId cutter : {ann, bob, eve}) {
        Match match({}, drivenCar(eve, bob));
        match.accept(hostPlayer, {Join{9}});
        EXPECT_EQ(match.refusal(9, DestroyJoint{"seat"}), "forbidden");
        EXPECT_EQ(match.refusal(cutter, SetJoint{"seat", {.attachment = false}}), "forbidden");
        match.accept(cutter, {DestroyJoint{"seat"}});
        EXPECT_FALSE(exists(match, EntityType::joint, "seat"));
    }
    Match match({}, drivenCar(eve, hostPlayer));
    match.accept(hostPlayer, {SetJoint{"seat", {.attachment = false}}});
    EXPECT_EQ(match.refusal(eve, DestroyJoint{"seat"}), "forbidden");
}

TEST(Attachments, OneGoesWithItsOwnersLastEnd) {
    for (const auto& [driver, seat, after] : {std::array{ann, ann, ann}, std::array{eve, ann, bob},
                                              std::array{eve, hostPlayer, hostPlayer}}) {
        Match match({}, drivenCar(driver, seat));
        match.accept(ann, {TransferAssembly{"car", bob}});
        EXPECT_EQ(match.world.jointDef("seat").owner, after);
    }
    // It then counts toward the half of the quota that gifts may fill.
    Match full({.maxJointsPerPlayer = 3}, drivenCar(eve, ann));
    EXPECT_EQ(full.refusal(ann, TransferAssembly{"car", bob}), "limit");
    Match roomy({.maxJointsPerPlayer = 3}, drivenCar(eve, eve));
    roomy.accept(ann, {TransferAssembly{"car", bob}});
}

TEST(Attachments, ThoseWhoStayCanGetFreeOfThoseWhoLeft) {
    for (const bool forget : {false, true}) {
        Match match({}, drivenCar(eve, eve));
        match.accept(hostPlayer, {Leave{eve, forget}});
        EXPECT_EQ(match.world.jointDef("seat").owner, forget ? hostPlayer : eve);
        EXPECT_EQ(match.world.body("car").owner, ann);
        match.accept(ann, {DestroyJoint{"seat"}});
    }
}

TEST(Attachments, ASwitchDoesNotReachAcrossOne) {
    Match match({}, drivenCar(ann, ann));
    match.accept(ann,
                 {PartDef{.name = "lever", .type = PartType::button, .body = "car"},
                  LinkDef{.type = LinkType::switchToMotor, .partA = "lever", .joint = "seat"}});
    EXPECT_EQ(match.world.blueprint("car").bodies.size(), 2U);
    EXPECT_TRUE(match.world.blueprint("car").links.empty());
    EXPECT_EQ(match.world.blueprint("driver").bodies.size(), 1U);
}

TEST(Attachments, TheyCutAChainIntoItsRuns) {
    sandbox::sweepSeeds(24, [](sandbox::Draws& draws) {
        const int count = static_cast<int>(draws.between(2, 40));
        const int root = static_cast<int>(draws.between(0, static_cast<float>(count)));
        int first = 0;
        int end = count;
        Operations chain{ball("b0")};
        for (int i = 1; i < count; ++i) {
            const Point at{static_cast<double>(i), 0};
            JointDef pin = hinge("", sandbox::numbered("b", i - 1), sandbox::numbered("b", i), at);
            pin.settings.attachment = draws.between(0, 1) < 0.2F;
            if (pin.settings.attachment == true && i <= root) first = i;
            if (pin.settings.attachment == true && i > root) end = std::min(end, i);
            chain.insert(chain.end(), {ball(sandbox::numbered("b", i), at), pin});
        }
        Match match({}, chain);
        const Ref body = sandbox::numbered("b", root);
        EXPECT_EQ(std::ssize(match.world.blueprint(body).joints), end - first - 1);
        match.accept(hostPlayer, {TransferAssembly{body, ann}});
        for (int i = 0; i < count; ++i) {
            EXPECT_EQ(match.world.body(sandbox::numbered("b", i)).owner == ann,
                      i >= first && i < end);
        }
        match.accept(ann, {DestroyAssembly{body}});
        EXPECT_EQ(std::ssize(match.world.bodies()), count - (end - first));
    });
}

TEST(Attachments, TheirOwnerPaysForThemWhicheverEndIsTheirs) {
    for (const bool ownersEndIsA : {true, false}) {
        Operations setup{ownedBy(ann, ball("a")), ownedBy(eve, ball("e", {1, 0}))};
        const JointDef tie = ownersEndIsA ? hinge("", "a", "e") : hinge("", "e", "a");
        setup.insert(setup.end(), 40, ownedBy(ann, attached(tie)));
        Match match({.sleep = false, .maxWorkPerPlayer = 10'000}, setup);
        match.step();
        EXPECT_EQ(match.player(eve).debt, 0U);
        EXPECT_TRUE(match.world.body("e").enabled);
        EXPECT_TRUE(match.player(ann).debt > 0 || !match.world.body("a").enabled);
    }
}

TEST(HandedOverControls, AVehicleFollowsWhatItsNewOwnerHolds) {
    sandbox::sweepSeeds(16, [](sandbox::Draws& draws) {
        const float held = draws.between(-1, 1);
        const float before = draws.between(-1, 1);
        for (const PlayerId giver : {ann, admin, hostPlayer}) {
            Match match({}, drivenCar(eve, eve));
            match.step({{{SetControl{0, before}}, ann}, {{SetControl{0, held}}, bob}});
            match.run(3);
            match.accept(giver, {TransferAssembly{"car", bob}});
            EXPECT_EQ(match.motorSpeed("axle"), 10 * held);
            EXPECT_NEAR(match.world.body("wheel").spin - match.world.body("car").spin, 10 * held,
                        0.01);
            match.accept(ann, {SetControl{0, 1}});
            EXPECT_EQ(match.motorSpeed("axle"), 10 * held);
            match.run(30);
            EXPECT_EQ(match.motorSpeed("axle"), 0);
        }
    });
}

TEST(HandedOverControls, TheOrderWithinATickDoesNotMatter) {
    const Command give{{TransferAssembly{"car", bob}}};
    const Command steer{{SetControl{0, 0.5F}}, bob};
    const Command old{{SetControl{0, -1}}, ann};
    for (const auto& commands : {std::vector{give, steer, old}, std::vector{old, steer, give}}) {
        Match match({}, drivenCar(eve, eve));
        match.step(commands);
        EXPECT_EQ(match.motorSpeed("axle"), 5);
    }
}

TEST(HandedOverControls, ASleepingVehicleWakesOnlyForAHeldControl) {
    Match match({}, drivenCar(eve, eve));
    match.run(60);
    match.accept(ann, {TransferAssembly{"car", bob}});
    EXPECT_FALSE(match.world.body("car").awake);
    match.accept(ann, {SetControl{0, 1}});
    match.accept(bob, {TransferAssembly{"car", ann}});
    EXPECT_TRUE(match.world.body("car").awake);
}

TEST(HandedOverControls, SoDoAnAttachmentAndWhatAForgottenPlayerLeaves) {
    Match match({}, drivenCar(eve, ann));
    match.accept(hostPlayer, {BindControl{"seat", 1, 4}, SetControl{0, -0.5F}});
    match.step({{{SetControl{1, 1}}, ann}, {{SetControl{1, 0.25F}, SetControl{0, 1}}, bob}});
    match.accept(ann, {TransferAssembly{"car", bob}});
    EXPECT_EQ(match.motorSpeed("seat"), 1);
    match.accept(hostPlayer, {Leave{bob, true}});
    EXPECT_EQ(match.motorSpeed("seat"), 0);
    EXPECT_EQ(match.motorSpeed("axle"), -5);
}

TEST(HandedOverControls, SoDoANewBindingAndAPlacedBlueprint) {
    Match match({}, drivenCar(eve, eve));
    match.step({{{SetControl{2, 1}}, ann}, {{SetControl{0, 0.5F}}, bob}});
    const Blueprint car = match.world.blueprint("car");
    match.accept(bob, {PlaceBlueprint{car, {10, 0}, 0, "own "}});
    match.accept(hostPlayer, {PlaceBlueprint{car, {20, 0}, 0, "given ", bob}});
    match.accept(ann, {BindControl{"axle", 2, -3}});
    EXPECT_EQ(match.motorSpeed("own axle"), 5);
    EXPECT_EQ(match.motorSpeed("given axle"), 5);
    EXPECT_EQ(match.motorSpeed("axle"), -3);
    // A handover that is undone leaves the motor with its old owner.
    match.refuse(ann, {TransferAssembly{"car", bob}, DestroyBody{"nothing"}});
    EXPECT_EQ(match.motorSpeed("axle"), -3);
}

}  // namespace
}  // namespace pawl::match
