// A player's bodies can make events and redefinitions with no further command. That must not drop
// a viewer, nor fill the journal.
#include <gtest/gtest.h>

#include <numbers>

#include "pawl/protocol/journal.hpp"
#include "rig.hpp"

namespace pawl::server::test {
namespace {

/// Sensors that enter or leave a box on every tick, and a switch that toggles many motors with
/// them.
std::vector<Operation> floodMachine() {
    const BodySettings afloat{.position = Point{0, 60}, .gravityScale = 0};
    BodyDef rotor{.name = "rotor",
                  .settings = {.position = Point{0, 50},
                               .spin = 60 * std::numbers::pi_v<float>,
                               .mass = 1,
                               .inertia = 1,
                               .centerOfMass = Vec2{},
                               .gravityScale = 0}};
    for (int i = 0; i < 200; ++i) {
        rotor.shapes.push_back(
            {.radius = 0.01F, .center = {0.1F * static_cast<float>(i - 100), 5}, .sensor = true});
    }
    std::vector<Operation> machine{
        BodyDef{.settings = afloat, .shapes = {{.type = ShapeType::box, .halfExtents = {30, 9}}}},
        rotor, PartDef{.name = "switch", .type = PartType::button, .body = "rotor"}};
    for (int i = 0; i < 50; ++i) {
        const std::string name = "wheel" + std::to_string(i);
        const Point hub{100.0 + i, 5};
        machine.insert(
            machine.end(),
            {BodyDef{.name = name, .settings = {.position = hub}, .shapes = {{.radius = 0.2F}}},
             JointDef{.name = name, .type = JointType::revolute, .bodyB = name, .anchor = hub},
             LinkDef{.type = LinkType::switchToMotor, .partA = "switch", .joint = name}});
    }
    return machine;
}

TEST(Floods, AViewerThatLagsSkipsTouchesAndCatchesUpOnDefinitions) {
    Rig rig({.limits = {.queueBytes = 256 << 10}});
    Peer& slow = rig.connect({.feed = wire::Feed::viewer, .role = Role::spectator});
    const Peer& quick = rig.connect({.feed = wire::Feed::viewer, .role = Role::spectator});
    const Peer& ada = rig.play("ada");
    rig.say(ada, wire::Submit{1, 0, floodMachine()});
    slow.reading = false;
    rig.tick(100);
    rig.say(ada,
            wire::Submit{2,
                         0,
                         {SetBody{"rotor", {.spin = 0}}, SetBody{.body = "wheel0", .name = "last"},
                          BodyDef{.name = "new"}, DestroyJoint{"wheel1"}}});
    rig.tick(2);
    slow.reading = true;
    rig.tick(2);

    EXPECT_TRUE(slow.all<wire::Goodbye>().empty());
    EXPECT_GT(quick.bytesRead, 4 * slow.bytesRead);
    const auto touchesOf = [](const Peer& viewer) {
        std::size_t heard = 0;
        for (const wire::Events& each : viewer.all<wire::Events>())
            heard += each.events.size() + each.skipped;
        return heard;
    };
    EXPECT_EQ(touchesOf(slow), touchesOf(quick));
    const auto pictureOf = [](const Peer& viewer) {
        std::pair<std::map<Id, std::string>, std::map<Id, Optional<bool>>> picture;
        for (const wire::ServerMessage& message : viewer.heard) {
            if (const auto* all = std::get_if<wire::Definitions>(&message)) {
                for (const BodyDef& body : all->bodies) picture.first[body.id] = body.name;
                for (const JointDef& joint : all->joints)
                    picture.second[joint.id] = joint.settings.enableMotor;
            } else if (const auto* gone = std::get_if<wire::Removed>(&message)) {
                for (const Id id : gone->ids) picture.second.erase(id);
            }
        }
        return picture;
    };
    EXPECT_EQ(pictureOf(slow), pictureOf(quick));
}

TEST(Floods, AViewerThatStillLagsAsTheMatchFinishesGetsTheLastDefinitions) {
    struct Ending : Rules {
        Rulings rulings(const World& world) override {
            if (!world.find(EntityType::body, "last")) return {};
            return {.result = "1"};
        }
    };
    Rig rig({.limits = {.queueBytes = 256 << 10}, .rules = std::make_shared<Ending>()});
    Peer& slow = rig.connect({.feed = wire::Feed::viewer, .role = Role::spectator});
    const Peer& ada = rig.play("ada");
    rig.say(ada, wire::Submit{1, 0, floodMachine()});
    slow.reading = false;
    rig.tick(100);
    rig.say(ada, wire::Submit{2, 0, {SetBody{.body = "wheel0", .name = "last"}}});
    rig.pass(std::chrono::seconds(1));
    slow.reading = true;
    rig.pass(std::chrono::seconds(1));

    ASSERT_EQ(slow.last<wire::Goodbye>().reason, wire::CloseReason::finished);
    std::size_t renamed = 0;
    for (const wire::Definitions& each : slow.all<wire::Definitions>()) {
        for (const BodyDef& body : each.bodies) renamed += body.name == "last" ? 1 : 0;
    }
    EXPECT_EQ(renamed, 1U);
}

TEST(Floods, TheJournalListsOnlySomeOfATicksTouches) {
    Rig rig;
    rig.say(rig.play("ada"), wire::Submit{1, 0, floodMachine()});
    rig.tick(10);
    std::size_t most = 0;
    protocol::JournalReader reader(*rig.disk);
    while (const auto entry = reader.next()) {
        const auto* record = std::get_if<protocol::TickRecord>(&*entry);
        if (record && record->sealed.tick > 3) most = std::max(most, record->events.size());
    }
    EXPECT_EQ(most, 64U);
}

}  // namespace
}  // namespace pawl::server::test
