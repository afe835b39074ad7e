// A room plays on past a player's heap, and each client hears of it in a way that it can read.
#include <gtest/gtest.h>

#include "rig.hpp"

namespace pawl::server::test {
namespace {

std::ptrdiff_t disablingsHeardBy(const Peer& viewer) {
    std::ptrdiff_t count = 0;
    for (const wire::Events& each : viewer.all<wire::Events>())
        count += std::ranges::count(each.events, EventType::bodyDisabled, &Event::type);
    return count;
}

BodyDef lastDefinition(const Peer& viewer, const std::string& name) {
    BodyDef last;
    for (const wire::Definitions& each : viewer.all<wire::Definitions>()) {
        for (const BodyDef& body : each.bodies) {
            if (body.name == name) last = body;
        }
    }
    return last;
}

TEST(DisabledBodies, LeaveARoomThatCanBeFollowedJoinedAndRecovered) {
    Rig rig;
    const wire::View all{.eventMask = UINT32_MAX};
    const Peer& firstRelease = rig.connect({.feed = wire::Feed::viewer, .view = all});
    const Peer& viewer = rig.connect({.feed = wire::Feed::viewer, .eventTypes = UINT32_MAX});
    Peer& follower = rig.watch();
    const BodyDef heap{.name = "heap",
                       .settings = {.position = Point{20, 5}},
                       .shapes = std::vector(1100, ShapeDef{.radius = 0.5F})};
    rig.say(rig.play("ada"), wire::Submit{1, 0, {heap}});
    rig.tick(5);
    EXPECT_EQ(lastDefinition(viewer, "heap").settings.enabled, false);
    Peer& joiner = rig.watch();
    rig.tick(5);

    EXPECT_FALSE(rig.world().body("heap").enabled);
    EXPECT_EQ(disablingsHeardBy(viewer), 1);
    EXPECT_EQ(disablingsHeardBy(firstRelease), 0);
    EXPECT_EQ(follower.replica().hash(), rig.world().hash());
    EXPECT_EQ(joiner.replica().hash(), rig.world().hash());
    EXPECT_FALSE(rig.recover().body("heap").enabled);
}

}  // namespace
}  // namespace pawl::server::test
