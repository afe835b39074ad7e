// The rules of Coin Rush in C++, for a server that embeds Pawl. They keep nothing of their own: the
// coin and the scores are in the world, so they are hashed, saved and replayed with it.
#pragma once

#include <cmath>

#include "game.hpp"
#include "pawl/protocol/json.hpp"
#include "pawl/protocol/json_writer.hpp"
#include "pawl/server/room_types.hpp"

namespace coin_rush {

constexpr int coinsToWin = 3;

inline pawl::BodyDef coinAt(double x) {
    return {.name = "coin",
            .settings = {.type = pawl::BodyType::fixed, .position = pawl::Point{x, 0.8}},
            .shapes = {{.radius = 0.6F, .sensor = true}}};
}

/// A floor with a hump, between two walls.
inline pawl::protocol::Scene arena() {
    const auto edge = static_cast<float>(arenaHalfWidth);
    const pawl::ShapeDef ground{
        .type = pawl::ShapeType::chain,
        .vertices = {{-edge, 30}, {-edge, 0}, {-3, 0}, {0, 0.4F}, {3, 0}, {edge, 0}, {edge, 30}},
        .friction = 1};
    const pawl::BodyDef floor{.settings = {.type = pawl::BodyType::fixed}, .shapes = {ground}};
    return {.source = "arena", .setup = {floor, coinAt(9)}};
}

/// Its wheels stand above its chassis, so it drives upside down too.
inline pawl::PlaceBlueprint placeBuggy(pawl::PlayerId player) {
    using namespace pawl;
    const Id chassis{0, 1};
    Blueprint buggy;
    buggy.bodies.push_back(
        {.id = chassis,
         .name = "chassis",
         .shapes = {{.type = ShapeType::box, .halfExtents = {0.8F, 0.15F}, .density = 6}}});
    std::uint32_t counter = chassis.counter;
    for (const double x : {-0.8, 0.8}) {
        const Id wheel{0, ++counter};
        const Id axle{0, ++counter};
        buggy.bodies.push_back({.id = wheel,
                                .settings = {.position = Point{x, 0}},
                                .shapes = {{.radius = 0.45F, .friction = 1}}});
        buggy.joints.push_back({.id = axle,
                                .type = JointType::revolute,
                                .bodyA = chassis,
                                .bodyB = wheel,
                                .anchor = Point{x, 0},
                                .settings = {.maxMotorEffort = 6, .enableMotor = true}});
        // Rolling to the right is clockwise, which is negative.
        buggy.controls.push_back({axle, throttle, -20});
    }
    const Point garage{4.0 * (player % 5) - 8, 2};
    return {.blueprint = buggy,
            .position = garage,
            .namePrefix = std::to_string(player) + "/",
            .owner = player};
}

/// A client can run these too, as its PredictionOptions::rules.
class Race : public pawl::rules::SharedRules {
public:
    void beforeStep(pawl::rules::Game& game) override {
        handOutBuggies(game);
        const pawl::World& world = game.world();
        const pawl::Id coin = world.find(pawl::EntityType::body, "coin");
        for (const pawl::Event& event : game.events()) {
            if (event.type != pawl::EventType::sensorBegin || event.bodyA != coin) continue;
            if (!world.find(pawl::EntityType::body, event.bodyB)) continue;
            const auto player = world.player(world.body(event.bodyB).owner);
            if (player && player->id != pawl::hostPlayer) return awardCoin(game, *player);
        }
    }

private:
    static void handOutBuggies(pawl::rules::Game& game) {
        for (const pawl::Event& event : game.events()) {
            if (event.type != pawl::EventType::playerLeave) continue;
            if (const pawl::Id chassis = chassisOf(game.world(), event.player))
                game.issue(pawl::DestroyAssembly{chassis});
        }
        for (const pawl::PlayerState& player : game.world().players()) {
            const bool playing = player.present && player.role != pawl::Role::spectator;
            if (playing && !chassisOf(game.world(), player.id)) game.issue(placeBuggy(player.id));
        }
    }

    static void awardCoin(pawl::rules::Game& game, const pawl::PlayerState& player) {
        const int score = scoreOf(game.world(), player.id) + 1;
        const std::string text = std::to_string(score);
        game.issue(pawl::SetValue{scoreKey(player.id), {text.begin(), text.end()}});
        const double side = -game.world().body("coin").position.x;
        game.issue(pawl::DestroyBody{"coin"});
        if (score < coinsToWin) {
            game.issue(coinAt(std::copysign(3 + 6 * game.random(), side)));
        } else {
            pawl::protocol::JsonWriter result;
            game.finish(result.beginObject().member("winner", player.name).endObject().str());
        }
    }
};

/// Only the server runs these.
class Referee : public pawl::server::Rules {
public:
    /// The engine lets players do as they like with what they own, such as teleport it.
    pawl::Optional<std::string> veto(const pawl::World& /*world*/,
                                     const pawl::Command& command) override {
        for (const pawl::Operation& operation : command.operations) {
            if (!std::holds_alternative<pawl::SetControl>(operation))
                return "a player may only drive";
        }
        return {};
    }
};

}  // namespace coin_rush
