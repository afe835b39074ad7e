// Players, controls, the game state, permission and quotas.
#include "support/match.hpp"

namespace pawl::match {
namespace {

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): a throw would fail the tests anyway.
const Operations rig{ball("a"),
                     ball("b", {2, 0}),
                     hinge("axle", "a", "b"),
                     pulley("pa", "a"),
                     pulley("pb", "b"),
                     PartDef{.name = "button", .type = PartType::button, .body = "a"},
                     LinkDef{.name = "belt", .partA = "pa", .partB = "pb"}};

TEST(Players, JoinLeaveAndReturn) {
    Match match;
    EXPECT_EQ(match.step({{{Join{9, "zed", 3}}}}).events,
              (std::vector<Event>{{.type = EventType::playerJoin, .player = 9}}));
    EXPECT_EQ(match.world.lastPlayerId(), 9U);
    EXPECT_EQ(match.world.players().size(), 6U);
    EXPECT_EQ(match.accept(9, {ball("a")}), (std::vector<Id>{{9, 1}}));

    EXPECT_EQ(match.step({{{Leave{9}}}, {{Leave{ann}}}}).events.size(), 2U);
    EXPECT_FALSE(match.player(9).present);
    EXPECT_EQ(match.world.body("a").owner, 9U);
    EXPECT_EQ(match.refusal(9, ball("b")), "forbidden");
    EXPECT_EQ(match.refusal(77, ball("b")), "forbidden");

    match.accept(hostPlayer, {Join{9, "zed", 4}});
    EXPECT_EQ(match.player(9).team, 4U);
    EXPECT_EQ(match.accept(9, {ball("b", {5, 0})}), (std::vector<Id>{{9, 2}}));
    EXPECT_EQ(match.refusal(hostPlayer, Join{8}), "taken");
}

TEST(Players, WhatAForgottenPlayerOwnedPassesToTheHost) {
    Match match;
    match.accept(ann, rig);
    match.accept(ann, {BindControl{"axle", 0, 2}, SetControl{0, 1}});
    match.accept(hostPlayer, {Leave{ann, true}, Join{6}});
    EXPECT_FALSE(match.world.player(ann));
    EXPECT_EQ(match.world.body("b").owner, hostPlayer);
    EXPECT_EQ(match.world.jointDef("axle").owner, hostPlayer);
    // The newcomer has the forgotten player's slot, and must inherit nothing with it.
    match.accept(6, {SetControl{0, 1}});
    EXPECT_EQ(match.motorSpeed("axle"), 0);
    EXPECT_EQ(match.refusal(hostPlayer, Join{ann}), "taken");
}

TEST(Players, ASequenceNumberRunsOnce) {
    Match match;
    const Command first{{ball("")}, ann, 5};
    const Command failing{{ball(""), DestroyBody{"none"}}, ann, 6};
    const auto outcomes = match.step({first, first, failing, failing}).outcomes;
    EXPECT_TRUE(outcomes[0].ok());
    EXPECT_EQ(outcomes[1].code, ErrorCode::duplicate);
    EXPECT_EQ(outcomes[2].code, ErrorCode::notFound);
    EXPECT_EQ(outcomes[2].operation, 1U);
    EXPECT_EQ(outcomes[3].code, ErrorCode::duplicate);
    EXPECT_EQ(match.player(ann).lastSequence, 6U);
    EXPECT_EQ(match.player(ann).lastCounter, 1U);

    World control(match.world.image());
    control.advance();
    match.step({first});
    EXPECT_EQ(match.world.hash(), control.hash());
}

TEST(Players, MessagesKeepTheirOrderAndValuesTheirBound) {
    Match match;
    EXPECT_EQ(
        match.step({{{PostGameMessage{1, {7}}}, bob}, {{PostGameMessage{2, {}}}, ann}}).messages,
        (std::vector<GameMessage>{{bob, 1, {7}}, {ann, 2, {}}}));
    match.accept(admin, {SetValue{"z", {1, 0}}, SetValue{"a", {2}}, SetValue{"m", {3, 3}},
                         SetValue{"m", {4}}, SetValue{"a", {}}});
    EXPECT_EQ(match.world.keys(), (std::vector<std::string>{"m", "z"}));
    EXPECT_EQ(match.world.value("z"), (Bytes{1, 0}));
    EXPECT_EQ(match.world.value("m"), Bytes{4});
    EXPECT_EQ(match.world.value("a"), Bytes{});

    Operations rest;
    for (std::uint32_t i = 2; i < limits::values; ++i)
        rest.emplace_back(SetValue{std::to_string(i), {1}});
    match.accept(admin, rest);
    EXPECT_EQ(match.refusal(admin, SetValue{"more", {1}}), "limit");
    match.accept(admin, {SetValue{"z", {9}}});
}

TEST(Controls, OneInputDrivesManyMotorsUntilItsPlayerGoesSilent) {
    Match match({.controlTimeoutTicks = 3});
    match.accept(ann,
                 {ball("a"), ball("b", {2, 0}), hinge("left", {}, "a"),
                  JointDef{.name = "right", .type = JointType::wheel, .bodyA = "a", .bodyB = "b"},
                  BindControl{"left", 2, 4}, BindControl{"right", 2, -2}});
    match.accept(bob, {SetControl{2, 1}});
    EXPECT_EQ(match.motorSpeed("left"), 0);
    match.accept(ann, {SetControl{2, 0.5F}});
    EXPECT_EQ(match.motorSpeed("right"), -1);
    match.run(2);
    match.accept(ann, {});
    match.run(2);
    EXPECT_NEAR(match.world.body("a").spin, 2, 1e-3);
    match.run(1);
    EXPECT_EQ(match.motorSpeed("left"), 0);
    EXPECT_EQ(match.player(ann).controls[2], 0);
}

TEST(Controls, GoNeutralOnLeavingUnbindingAndANewOwner) {
    for (const Operation& stop :
         Operations{Leave{ann}, BindControl{"axle", 0, 0}, TransferAssembly{"a", bob},
                    Join{ann, "ann", 0, Role::spectator}}) {
        Match match;
        match.accept(
            ann, {ball("a"), hinge("axle", {}, "a"), SetControl{0, 1}, BindControl{"axle", 0, 3}});
        EXPECT_EQ(match.motorSpeed("axle"), 3);
        match.accept(hostPlayer, {stop});
        EXPECT_EQ(match.motorSpeed("axle"), 0);
        match.accept(bob, {SetControl{0, -1}});
        EXPECT_EQ(match.motorSpeed("axle"),
                  std::holds_alternative<TransferAssembly>(stop) ? -3 : 0);
    }
}

TEST(Controls, OnlyAChangeWakesAJoint) {
    Match match({}, {ball("a"), hinge("axle", {}, "a"), BindControl{"axle", 0, 3}});
    match.run(45);
    match.accept(hostPlayer,
                 {SetControl{0, 0}, SetControl{1, 1}, SetControl{0, 1}, SetControl{0, 0}});
    EXPECT_FALSE(match.world.body("a").awake);
    match.accept(hostPlayer, {SetControl{0, 1}});
    match.run(45);
    EXPECT_NEAR(match.world.body("a").spin, 3, 1e-3) << "the host's controls never time out";
}

TEST(Controls, ABindingAndAQuotaPlaceGoWithAJointThatBreaks) {
    Match match({.gravity = Vec2{0, -10}, .maxJointsPerPlayer = 1});
    JointDef weak = hinge("axle", {}, "a");
    weak.settings.breakForce = 0.01F;
    match.accept(ann, {ball("a"), weak, BindControl{"axle", 0, 3}});
    ASSERT_EQ(match.world.counts().joints, 0U);
    match.accept(ann, {hinge("axle", {}, "a"), SetControl{0, 1}});
    EXPECT_EQ(match.motorSpeed("axle"), 0);
    match.accept(admin, {JointDef{.name = "rod", .bodyB = "a"}});
    EXPECT_EQ(match.refusal(admin, BindControl{"rod", 0, 1}), "misuse");
}

/// Each acts on `rig`, and is valid for whoever may.
Operations deedsOnRig() {
    return {DestroyBody{"a"},
            SetBody{"a", {.spin = 1}},
            AddShape{"a", {.radius = 1}},
            RemoveShape{"a", 0},
            ApplyImpulse{"a", {1, 0}},
            ApplyAngularImpulse{"a", 1},
            ApplyForce{"a", {1, 0}},
            ApplyTorque{"a", 1},
            DropThrough{"a"},
            hinge("", "a", "own"),
            hinge("", "own", "a"),
            hinge("", {}, "a"),
            DestroyJoint{"axle"},
            SetJoint{"axle", {.motorSpeed = 1}},
            BindControl{"axle", 0, 1},
            pulley("", "a"),
            DestroyPart{"pa"},
            PressSwitch{"button"},
            LinkDef{.partA = "pa", .partB = "own"},
            LinkDef{.partA = "own", .partB = "pa"},
            LinkDef{.type = LinkType::switchToMotor, .partA = "own button", .joint = "axle"},
            DestroyLink{"belt"},
            TransferAssembly{"a", admin},
            DestroyAssembly{"a"}};
}

void expectAccess(const WorldSettings& settings, PlayerId sender, bool allowed) {
    Match start(settings);
    start.accept(ann, rig);
    BodyDef own = ball("own", {0, 5});
    own.owner = sender;
    start.accept(admin, {own, pulley("own", "own"),
                         PartDef{.name = "own button", .type = PartType::button, .body = "own"}});
    for (const Operation& deed : deedsOnRig()) {
        SCOPED_TRACE("player " + std::to_string(sender) + ", operation " +
                     std::to_string(deed.index()));
        Match match;
        match.world = World(start.world.image());
        if (allowed) {
            match.accept(sender, {deed});
        } else {
            EXPECT_EQ(match.refusal(sender, deed), "forbidden");
        }
    }
}

TEST(Permission, WhatOthersOwnIsOutOfReachUnlessTheRoomAllowsIt) {
    expectAccess({}, ann, true);
    expectAccess({}, admin, true);
    expectAccess({}, bob, false);
    expectAccess({.playersEditTeam = true}, bob, true);
    expectAccess({.playersEditWorld = true, .playersEditTeam = true}, eve, false);
    expectAccess({.playersEditOthers = true}, eve, true);
    expectAccess({.playersEditOthers = true}, watcher, false);
}

TEST(Permission, TheWorldIsOutOfReachUnlessTheRoomAllowsIt) {
    const Operations level{ball("post", {9, 9}, {.type = BodyType::fixed})};
    Match closed({.playersEditOthers = true}, level);
    Match open({.playersEditWorld = true, .playersEditOthers = true}, level);
    for (const Operation& deed :
         Operations{Explode{}, SetValue{"k", {1}}, SetWorld{{.gravity = Vec2{1, 0}}},
                    ball("", {}, {.type = BodyType::fixed}),
                    ball("", {}, {.type = BodyType::kinematic}), DestroyBody{"post"}}) {
        EXPECT_EQ(closed.refusal(ann, deed), "forbidden");
        open.accept(ann, {deed});
    }
    closed.accept(ann, {ball("a"), hinge("", "post", "a")});
    EXPECT_EQ(closed.refusal(ann, SetBody{"a", {.type = BodyType::kinematic}}), "forbidden");
}

TEST(Permission, SomeThingsAreNeverForPlayers) {
    Match match({.playersEditWorld = true, .playersEditOthers = true}, {ball("@ball")});
    for (const Operation& deed : Operations{
             SetWorld{{.maxBodiesPerPlayer = 5000}}, SetWorld{{.playersEditTeam = true}},
             SetWorld{{.substeps = 64}}, BodyDef{.owner = bob}, BodyDef{.id = {bob, 1}},
             PlaceBlueprint{.owner = hostPlayer}, ball("@goal"), SetBody{"@ball", {}, "mine"},
             AddShape{"@ball", {.radius = 1}}, Join{ann, "ann", 0, Role::admin}, Leave{bob}}) {
        EXPECT_EQ(match.refusal(ann, deed), "forbidden") << deed.index();
    }
    EXPECT_EQ(match.refusal(admin, Leave{bob}), "forbidden");
    EXPECT_EQ(match.refusal(watcher, PostGameMessage{}), "forbidden");
    match.accept(admin,
                 {SetWorld{{.maxBodiesPerPlayer = 5000}}, BodyDef{.name = "@gift", .owner = bob}});
    EXPECT_EQ(match.world.body("@gift").owner, bob);
}

TEST(Quotas, CountWhatAPlayerOwnsNow) {
    Match match({.maxBodiesPerPlayer = 3, .maxJointsPerPlayer = 1, .maxShapesPerPlayer = 5});
    match.accept(ann, rig);
    match.accept(ann, {ball("c", {0, 3})});
    const ShapeDef chain{.type = ShapeType::chain, .vertices = {{0, 0}, {1, 0}, {2, 1}, {3, 3}}};
    for (const Operation& excess :
         Operations{BodyDef{}, hinge("", "a", "c"), pulley("", "c"), AddShape{"c", chain},
                    LinkDef{.type = LinkType::switchToMotor, .partA = "button", .joint = "axle"}}) {
        EXPECT_EQ(match.refusal(ann, excess), "limit") << excess.index();
    }
    match.accept(ann, {SetBody{.body = "c", .shapes = std::vector{chain}}});
    EXPECT_EQ(match.refusal(ann, AddShape{"a", {.radius = 1}}), "limit");
    match.accept(ann, {DestroyBody{"b"}, ball("b", {2, 0}), hinge("", "a", "b"), pulley("pb", "b"),
                       LinkDef{.partA = "pa", .partB = "pb"}});
    match.accept(admin, {BodyDef{}, BodyDef{}, BodyDef{}, BodyDef{}, BodyDef{.owner = ann}});
}

TEST(Quotas, AGiftFillsAtMostHalfAndCannotLaunder) {
    Match match({.maxBodiesPerPlayer = 2});
    match.accept(ann, {ball("a"), ball("b", {2, 0})});
    EXPECT_EQ(match.refusal(ann, TransferAssembly{"a", hostPlayer}), "forbidden");
    EXPECT_EQ(match.refusal(ann, TransferAssembly{"a", watcher}), "forbidden");
    match.accept(ann, {TransferAssembly{"a", eve}, BodyDef{}});
    EXPECT_EQ(match.refusal(ann, TransferAssembly{"b", eve}), "limit");
    match.accept(eve, {BodyDef{}});
    EXPECT_EQ(match.refusal(eve, BodyDef{}), "limit");
}

TEST(BadInput, IsRefusedByEveryOperationAndChangesNothing) {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    const Id stale{0, 8};
    const std::string garbled = "\xC0\x80";
    const std::vector<std::pair<std::string_view, Operations>> cases{
        {"out_of_range",
         {ball("", {nan, 0}),
          SetBody{"a", {.mass = -1}},
          AddShape{"a", {.radius = infinity}},
          ApplyImpulse{"a", {nan, 0}},
          ApplyAngularImpulse{"a", 1e20F},
          ApplyForce{"a", {0, infinity}},
          ApplyTorque{"a", nan},
          Explode{.radius = -1},
          JointDef{.bodyB = "a", .anchor = Point{nan, 0}},
          SetJoint{"axle", {.motorSpeed = nan}},
          PartDef{.body = "a", .radius = nan},
          LinkDef{.maxDrift = -1},
          SetWorld{{.substeps = 0}},
          SetControl{16, 0},
          SetControl{0, nan},
          BindControl{"axle", 0, nan},
          PlaceBlueprint{.angle = nan},
          SetInput{.aim = Point{nan, 0}},
          RaiseSignal{.point = Point{nan, 0}},
          MoveCharacter{"a", nan},
          SetBuildRules{BuildRules{.limits = {.maxMass = -1}}}}},
        {"not_found",
         {DestroyBody{stale},
          SetBody{stale},
          AddShape{stale},
          RemoveShape{"a", 1},
          ApplyImpulse{stale},
          ApplyAngularImpulse{stale},
          ApplyForce{stale},
          ApplyTorque{stale},
          DropThrough{stale},
          hinge("", stale, "a"),
          DestroyJoint{Id{0, 1}},
          SetJoint{stale},
          pulley("", stale),
          DestroyPart{stale},
          PressSwitch{stale},
          LinkDef{.partA = "pa", .partB = stale},
          DestroyLink{stale},
          Leave{99},
          SetTiles{stale},
          BindControl{stale},
          TransferAssembly{stale},
          TransferAssembly{"a", 99},
          DestroyAssembly{stale},
          BodyDef{.owner = 99},
          PlaceBlueprint{{.joints = {hinge("", {}, "a")}}}}},
        {"invalid",
         {ball(garbled), SetBody{"a", {}, "a\nb"}, DestroyBody{garbled}, DestroyBody{},
          hinge("", "a", "a"), Join{9, garbled}, Join{hostPlayer}, Leave{hostPlayer},
          // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): bad on purpose.
          Join{9, "", 0, Role{9}}, SetValue{garbled, {1}}, SetValue{"", {1}},
          PlaceBlueprint{.namePrefix = garbled}}},
        {"taken",
         {ball("a"), BodyDef{.id = stale}, SetBody{"a", {}, "b"}, hinge("axle", {}, "a"),
          pulley("pa", "a"), LinkDef{.name = "belt"},
          PlaceBlueprint{{.bodies = {ball("x"), ball("x")}}}}},
        {"limit",
         {ball(std::string(65, 'x')), PostGameMessage{0, Bytes(4097)}, SetValue{"k", Bytes(257)},
          PlaceBlueprint{.blueprint = {.bodies = {ball("x")}},
                         .namePrefix = std::string(64, 'x')}}},
        {"misuse", {SetJoint{"axle", {.tooth = 1}}}}};

    Match match({}, rig);
    match.accept(hostPlayer, {BodyDef{.id = stale}, DestroyBody{stale}});
    std::vector<bool> covered(std::variant_size_v<Operation>);
    for (const auto& [code, operations] : cases) {
        for (const Operation& bad : operations) {
            EXPECT_EQ(match.refusal(hostPlayer, bad), code) << bad.index();
            const Outcome batch =
                match.refuse(hostPlayer, {ApplyTorque{"a", 1}, PostGameMessage{}, bad});
            EXPECT_EQ(batch.operation, 2U);
            covered[bad.index()] = true;
        }
    }
    EXPECT_EQ(covered, std::vector<bool>(covered.size(), true));
}

TEST(Batches, OneThatFailsLastLeavesTheWorldAsInAControlRunForGood) {
    Operations setup = rig;
    setup.emplace_back(BodyDef{.settings = {.type = BodyType::fixed, .position = Point{0, -2}},
                               .shapes = {{.type = ShapeType::box, .halfExtents = {20, 1}}}});
    setup.emplace_back(ball("own", {0, 5}));
    setup.emplace_back(pulley("own", "own"));
    setup.emplace_back(PartDef{.name = "own button", .type = PartType::button, .body = "own"});
    Match match({.gravity = Vec2{0, -10}}, setup);
    World control(match.world.image());
    const Operations deeds = deedsOnRig();
    for (std::size_t tick = 0; tick < 5 * deeds.size(); ++tick) {
        const Command batch{{ball("new"), deeds[tick % deeds.size()], Leave{ann, true},
                             SetValue{"k", {1}}, SetWorld{{.substeps = 7}}, DestroyBody{"none"}}};
        const Command nudge{{ApplyImpulse{"b", {0.01F, 0}}}};
        ASSERT_EQ(match.step({batch, nudge}).outcomes[0].operation, 5U);
        control.advance({&nudge, 1});
        ASSERT_EQ(match.world.hash(), control.hash()) << tick;
    }
}

}  // namespace
}  // namespace pawl::match
