// What a predicting client makes of shared rules, whether or not they agree with the server's.
#include <random>

#include "pawl/rules/lua_rules.hpp"
#include "simnet/scripted/fixture.hpp"

namespace pawl::simnet {
namespace {

using client::Certainty;
using client::EventNotice;

/// `body` runs for each press of button 0, with the player in `id`.
protocol::RulesFile onPress(const std::string& body) {
    return {"game.lua",
            "return {before_step = function(game) for _, player in ipairs(game:players()) do\n"
            "local id = player.id if game:pressed(id, 0) then " +
                body + "\nend end end}"};
}

constexpr const char* shoot = R"(
    game:command{op = "signal", name = "bang", player = id, body = game:command{
        op = "create_body", owner = id, position = {3 * id, 50}, tag = "shot"}})";

struct Scripted : rules::SharedRules {
    explicit Scripted(std::function<void(rules::Game&)> step) : body(std::move(step)) {}
    void beforeStep(rules::Game& game) override { body(game); }

    std::function<void(rules::Game&)> body;
};

class SharedRulesOnClients : public testing::Test {
protected:
    void serve(protocol::RulesFile file, std::shared_ptr<rules::SharedRules> shared = {}) {
        cluster = std::make_unique<Cluster>(ServerSetup{.makeWorld = [] { return yard(); },
                                                        .rulesFile = std::move(file),
                                                        .sharedRules = std::move(shared)});
    }

    Peer& enter(const client::PredictionOptions& prediction = {}, Micros delay = 50 * millis) {
        Peer& peer = join(*cluster, {.role = Role::player, .prediction = prediction}, {delay});
        cluster->runFor(2 * seconds);
        peer.notices.clear();
        return peer;
    }

    static void tap(Peer& peer) {
        peer.core.setButton(0, true);
        peer.core.setButton(0, false);
    }

    /// The name of each signal that a tap brings, with its certainty.
    std::string signalsOfATap(Peer& peer) {
        peer.notices.clear();
        tap(peer);
        cluster->runFor(seconds);
        std::string story;
        for (const EventNotice& heard : eventsOf(peer, EventType::signal))
            story += heard.event.name + " " + std::string(nameOf(heard.certainty)) + "; ";
        return story;
    }

    void replaceRules(protocol::RulesFile file) {
        cluster->server.room().setRules(std::move(file), cluster->server.time());
        cluster->runFor(seconds);
    }

    void expectNoDesync() {
        EXPECT_EQ(cluster->server.room().info().counters.desyncs, 0U);
        for (const Peer& peer : cluster->peers) {
            EXPECT_EQ(peer.status().desyncs, 0U);
            EXPECT_TRUE(peer.live() && peer.heard<client::Loaded>().empty());
            EXPECT_GT(peer.status().tick + 10, cluster->server.room().world().tick());
        }
    }

    std::unique_ptr<Cluster> cluster;
};

protocol::RulesFile signalling(const std::string& name) {
    return onPress("game:command{op = 'signal', name = '" + name + "', player = id}");
}

/// It was predicted, and then got this verdict under the same number and id.
void expectVerdict(const Peer& peer, EventType type, Certainty verdict) {
    std::vector<EventNotice> own = eventsOf(peer, type);
    std::erase_if(own, [&](const auto& each) { return each.event.player != peer.status().player; });
    ASSERT_EQ(own.size(), 2U) << nameOf(type);
    EXPECT_EQ(own[0].certainty, Certainty::predicted);
    EXPECT_EQ(own[1].certainty, verdict);
    EXPECT_NE(own[0].prediction, 0U);
    EXPECT_EQ(own[0].prediction, own[1].prediction);
    EXPECT_EQ(own[0].event.subject, own[1].event.subject);
}

TEST_F(SharedRulesOnClients, ASpawnKeepsItsKeyThoughOthersFireFirstAndThePressLandsLate) {
    serve(onPress(shoot));
    Peer& far = enter();
    Peer& near = enter({}, 5 * millis);
    far.route.delay += 40 * millis;
    tap(far);
    tap(near);
    cluster->runFor(seconds);
    for (const Peer* peer : {&far, &near}) {
        expectVerdict(*peer, EventType::spawn, Certainty::confirmed);
        expectVerdict(*peer, EventType::signal, Certainty::confirmed);
    }
    const std::vector<EventNotice> spawns = eventsOf(far, EventType::spawn);
    ASSERT_EQ(spawns.size(), 3U);
    EXPECT_EQ(spawns[1].event.player, near.status().player);
    EXPECT_GT(spawns[2].tick, spawns[0].tick);
    EXPECT_EQ(far.core.confirmed()->tag(spawns[0].event.subject), "shot");
}

TEST_F(SharedRulesOnClients, ASpawnIsCancelledIfAnotherTookTheLastShot) {
    serve(onPress("if game:get('spent') then return end game:set('spent', true)" +
                  std::string(shoot)));
    Peer& far = enter();
    Peer& near = enter({}, 5 * millis);
    tap(far);
    tap(near);
    cluster->runFor(seconds);
    for (const EventType type : {EventType::spawn, EventType::signal}) {
        expectVerdict(far, type, Certainty::cancelled);
        expectVerdict(near, type, Certainty::confirmed);
    }
    const Id shot = eventsOf(far, EventType::spawn).at(0).event.subject;
    EXPECT_FALSE(far.core.predicted()->find(EntityType::body, shot));
    EXPECT_THROW(poseOf(far, shot), std::out_of_range);
}

TEST_F(SharedRulesOnClients, ASignalThatOnlyTheClientRaisedIsCancelledThoughNoHashDiffers) {
    serve(signalling("server"));
    Peer& peer = enter({.rules = std::make_shared<rules::LuaRules>(signalling("client"))});
    const std::uint64_t rollbacks = peer.status().rollbacks;
    EXPECT_EQ(signalsOfATap(peer), "client predicted; server confirmed; client cancelled; ");
    EXPECT_EQ(peer.status().rollbacks, rollbacks);
}

TEST_F(SharedRulesOnClients, AloneAPlayerIsNeverWrongAboutRandomNumbersOrEvents) {
    serve({"game.lua", R"(return {before_step = function(game)
        for _, hit in ipairs(game:events("contact_begin", "ball")) do
            game:set("bounces", (game:get("bounces") or 0) + 1)
            game:command{op = "apply_impulse", body = "ball", impulse = {math.random() - 0.5, 1}}
        end
    end})"});
    const Peer& peer = enter();
    const std::uint64_t rollbacks = peer.status().rollbacks;
    const Bytes bounces = peer.core.confirmed()->value("bounces");
    cluster->runFor(10 * seconds);
    EXPECT_NE(peer.core.confirmed()->value("bounces"), bounces);
    EXPECT_EQ(peer.status().rollbacks, rollbacks);
}

TEST_F(SharedRulesOnClients, ACorrectionFadesInDrawingUnlessItIsLarge) {
    struct Case {
        client::PredictionOptions options;
        double meters;
        bool smoothed;
    };
    for (const auto& [options, meters, smoothed] :
         {Case{{}, 1, true}, Case{{}, 2.9, true}, Case{{}, 3.1, false},
          Case{{.smoothingTicks = 0}, 1, false}, Case{{.snapMeters = 0.5F}, 1, false}}) {
        serve(onPress("game:command{op = 'set_body', body = 'crate', position = {" +
                      std::to_string(-meters) + ", 0.5}}"));
        Peer& other = enter();
        Peer& peer = enter(options);
        const Id crate = peer.core.confirmed()->find(EntityType::body, "crate");
        double drawn = poseOf(peer, crate).position.x;
        double longestStep = 0;
        peer.onFrame = [&] {
            const double before = std::exchange(drawn, poseOf(peer, crate).position.x);
            longestStep = std::max(longestStep, std::abs(drawn - before));
        };
        tap(other);
        cluster->runFor(seconds);
        EXPECT_NEAR(drawn, -meters, 0.001);
        EXPECT_NEAR(longestStep / meters, smoothed ? 0.2 : 1, 0.03) << meters;
    }
}

TEST_F(SharedRulesOnClients, RulesThatAreRandomOnPurposeCauseNoDesync) {
    const auto dice = [](unsigned seed) {
        return std::make_shared<Scripted>([random = std::mt19937(seed)](rules::Game& game) mutable {
            game.issue(ApplyImpulse{"ball", {static_cast<float>(random() % 3) - 1, 0}});
            if (random() % 20 == 0) game.issue(BodyDef{});
        });
    };
    serve({}, dice(1));
    const Peer& peer = enter({.rules = dice(2)});
    enter({.rules = dice(3)});
    cluster->runFor(3 * seconds);
    EXPECT_GT(peer.status().rollbacks, 200U);
    expectNoDesync();
}

TEST_F(SharedRulesOnClients, RulesThatDifferOrAreMissingCostOnlyCorrections) {
    const auto kicking = [](const std::string& impulse) {
        return onPress("game:command{op = 'apply_impulse', body = 'crate', impulse = " + impulse +
                       "}");
    };
    serve(kicking("{0, 5}"));
    enter({.rules = std::make_shared<rules::LuaRules>(kicking("{3, 9}"))});
    enter({.roomRules = false});
    for (Peer& peer : cluster->peers) {
        const std::uint64_t rollbacks = peer.status().rollbacks;
        tap(peer);
        cluster->runFor(3 * seconds);
        EXPECT_GT(peer.status().rollbacks, rollbacks);
        EXPECT_NEAR(peer.core.predicted()->body("crate").position.x, 0, 0.01);
    }
    expectNoDesync();
}

TEST_F(SharedRulesOnClients, RulesThatFailOnTheClientSayWhyAndCauseNoDesync) {
    serve(signalling("bang"));
    const std::vector<std::pair<std::shared_ptr<rules::SharedRules>, std::string>> faults{
        {std::make_shared<rules::LuaRules>(onPress("game:set('half', 1) error('oops')")),
         "game.lua:2: oops"},
        {std::make_shared<rules::LuaRules>(onPress("while true do end")), "instructions"},
        {std::make_shared<Scripted>([](rules::Game&) { throw std::runtime_error("a bug"); }),
         "a bug"}};
    for (const auto& [faulty, message] : faults) {
        Peer& peer = enter({.rules = faulty});
        EXPECT_EQ(signalsOfATap(peer), "bang confirmed; ");
        EXPECT_NE(peer.status().rulesError.find(message), std::string::npos) << message;
        EXPECT_TRUE(peer.core.predicted()->value("half").empty());
    }
    expectNoDesync();
}

TEST_F(SharedRulesOnClients, ReplacedRulesReachClientsThatAreThereOrComeBack) {
    serve({});
    Peer& peer = enter();
    replaceRules(signalling("one"));
    EXPECT_EQ(signalsOfATap(peer), "one predicted; one confirmed; ");

    peer.breakConnection(true, true, cluster->now);
    replaceRules(signalling("two"));
    cluster->runFor(2 * seconds);
    EXPECT_EQ(signalsOfATap(peer), "two predicted; two confirmed; ");

    cluster->server.kill();
    cluster->server.start();
    cluster->runFor(3 * seconds);
    EXPECT_EQ(signalsOfATap(peer), "two predicted; two confirmed; ");

    replaceRules({});
    EXPECT_EQ(signalsOfATap(peer), "");
    expectNoDesync();
}

}  // namespace
}  // namespace pawl::simnet
