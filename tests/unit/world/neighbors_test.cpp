// What touches a body, and what is joined to it.
#include <algorithm>

#include "support/match.hpp"

namespace pawl::match {
namespace {

BodyDef slab() {
    return {.name = "slab",
            .settings = {.type = BodyType::fixed, .position = Point{0, -1}},
            .shapes = {{.radius = 0.1F}, {.type = ShapeType::box, .halfExtents = {500, 1}}}};
}

TEST(Neighbors, AContactIsSeenFromBothSidesAndCarriesTheWeight) {
    Match match({.gravity = Vec2{0, -10}}, {slab(), ball("a", {3, 0.25}, {.mass = 6})});
    match.run(90);
    const std::vector<BodyContact> below = match.world.contactsOf("a");
    ASSERT_EQ(below.size(), 1U);
    const BodyContact& contact = below[0];
    EXPECT_EQ(contact.other, match.world.find(EntityType::body, "slab"));
    EXPECT_EQ(std::pair(contact.shape, contact.otherShape), std::pair(0U, 1U));
    EXPECT_FALSE(contact.sensor);
    EXPECT_NEAR(contact.normal.y, 1, 1e-5);
    EXPECT_NEAR(contact.point.x, 3, 1e-3);
    EXPECT_NEAR(contact.point.y, 0, 5e-3);
    EXPECT_NEAR(contact.separation, 0, 5e-3);
    EXPECT_NEAR(contact.impulse, 6 * 10 / 60.0, 0.01);

    BodyContact mirrored = contact;
    mirrored.other = match.world.find(EntityType::body, "a");
    std::swap(mirrored.shape, mirrored.otherShape);
    mirrored.normal = {-contact.normal.x, -contact.normal.y};
    EXPECT_EQ(match.world.contactsOf("slab"), std::vector{mirrored});
    EXPECT_THROW(static_cast<void>(match.world.contactsOf("nobody")), Error);
}

TEST(Neighbors, AJumpShowsAsSeparationAndRollingDoesNot) {
    const BodyDef wheel = ball("a", {0, 0.25}, {.velocity = Vec2{10, 0}, .spin = -40});
    Match match({.gravity = Vec2{0, -10}}, {slab(), wheel});
    match.run(20);
    const BodyContact rolling = match.world.contactsOf("a").at(0);
    EXPECT_NEAR(rolling.separation, 0, 5e-3);
    EXPECT_NEAR(rolling.point.x, match.world.body("a").position.x, 1e-3);
    match.accept(hostPlayer, {SetBody{"a", {.velocity = Vec2{0, 6}}}});
    EXPECT_NEAR(match.world.contactsOf("a").at(0).separation, 0.1, 0.01);
    match.step();
    EXPECT_TRUE(match.world.contactsOf("a").empty());
}

TEST(Neighbors, ContactsComeInOneOrderWhateverTheHistoryAndIncludeSensors) {
    for (const int count : {2, 40, 300}) {
        Operations setup{slab()};
        // The highest lands last, so the order of the contacts' slots is not that of the ids.
        for (int i = 0; i < count; ++i) setup.emplace_back(ball("", {1.0 * i, i == 0 ? 1 : 0.25}));
        setup.emplace_back(BodyDef{.name = "zone",
                                   .settings = {.type = BodyType::fixed},
                                   .shapes = {{.radius = 0.6F, .sensor = true}}});
        Match match({.gravity = Vec2{0, -10}}, setup);
        match.run(40);
        const std::vector<BodyContact> contacts = match.world.contactsOf("slab");
        EXPECT_EQ(std::ssize(contacts), count);
        EXPECT_TRUE(std::ranges::is_sorted(contacts, {}, &BodyContact::other));
        EXPECT_EQ(World(match.world.image()).contactsOf("slab"), contacts);
        const BodyContact overlap = match.world.contactsOf("zone").at(0);
        EXPECT_TRUE(overlap.sensor && overlap.impulse == 0 && overlap.separation < -0.4F);
    }
}

TEST(Neighbors, JointsAreListedByIdWithoutABeltsOwn) {
    Match match({}, {ball("a"), ball("b", {2, 0}), hinge("old", {}, "a"), pulley("p", "a"),
                     pulley("q", "b"), LinkDef{.partA = "p", .partB = "q"}});
    const Id first = match.accept(hostPlayer, {hinge("first", "a", "b")}).at(0);
    const Id second =
        match.accept(hostPlayer, {DestroyJoint{"old"}, hinge("second", {}, "a")}).at(0);
    EXPECT_EQ(match.world.jointsOf("a"), (std::vector{first, second}));
    EXPECT_EQ(match.world.jointsOf("b"), std::vector{first});
}

}  // namespace
}  // namespace pawl::match
