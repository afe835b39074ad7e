#include "fuzz/support/worlds.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "fuzz/support/slow_ticks.hpp"
#include "fuzz/support/target.hpp"
#include "pawl/protocol/snapshot.hpp"
#include "pawl/protocol/storage.hpp"
#include "support/paths.hpp"

namespace pawl::fuzz {
namespace {

void requireFinite(std::initializer_list<double> numbers, const char* what) {
    require(std::ranges::all_of(numbers, [](double each) { return std::isfinite(each); }),
            std::string(what) + " is finite");
}

void requireSameState(const World& world, const World& other, const std::string& promise) {
    if (world.hash() == other.hash()) return;
    const auto found = protocol::compareImages(world.labelledImage(), other.image(), 1);
    require(false, promise + ": " + (found.empty() ? "the hash alone" : describe(found[0])));
}

void requireQueriesAnswer(const World& world, Point at) {
    const ShapeDef probe{.type = ShapeType::box, .halfExtents = {0.5F, 0.25F}};
    for (const auto& hits :
         {world.castRay(at, {3, -20}), world.castShape(probe, at, 1, {-3, -9})}) {
        for (const CastHit& hit : hits) {
            requireFinite({hit.fraction, hit.point.x, hit.point.y, hit.normal.x, hit.normal.y},
                          "a query's hit");
        }
    }
    const Slide slide = world.slideShape(probe, at, 1, {-3, -9}, {}, {.velocity = {1, -2}});
    requireFinite({slide.position.x, slide.position.y, slide.velocity.x, slide.velocity.y},
                  "a slide");
    for (const auto& found : {world.overlapPoint(at), world.overlapShape(probe, at, 0)}) {
        for (const ShapeRef& shape : found) {
            require(bool(world.find(EntityType::body, shape.body)), "a query finds only bodies");
        }
    }
}

}  // namespace

std::vector<Bytes> filesIn(const std::string& folder, std::string_view extension) {
    std::vector<std::string> paths;
    for (const auto& entry : std::filesystem::directory_iterator(test::sourcePath(folder))) {
        if (entry.path().extension() == extension) paths.push_back(entry.path());
    }
    std::sort(paths.begin(), paths.end());
    std::vector<Bytes> files(paths.size());
    std::ranges::transform(paths, files.begin(),
                           [](const std::string& path) { return protocol::readFile(path); });
    return files;
}

std::vector<Bytes> sceneFiles() {
    std::vector<Bytes> files;
    for (const char* folder : {"tests/fuzz", "tests/golden/formats", "examples/scenes"}) {
        std::ranges::move(filesIn(folder, ".json"), std::back_inserter(files));
    }
    return files;
}

std::vector<protocol::Scene> scenes() {
    std::vector<protocol::Scene> all;
    for (const Bytes& file : sceneFiles()) {
        all.push_back(protocol::readScene(protocol::asText(file), "seed"));
    }
    return all;
}

std::vector<Command> scriptAt(const protocol::Scene& scene, Tick tick) {
    std::vector<Command> commands;
    for (const protocol::ScriptedCommand& each : scene.script) {
        if (each.tick == tick) commands.push_back(each.command);
    }
    return commands;
}

protocol::RulesFile seedRules() {
    return {"seed.lua", R"(return {
        start = function(game) game:set("started", true) end,
        refuse_joiner = function(game, joiner) if joiner.team == 2 then return joiner.name end end,
        veto = function(game, command)
            if command.operations[1].op == "apply_torque" then return "no torques" end
        end,
        before_step = function(game)
            game:set("events", #game:events())
            for _, player in ipairs(game:players()) do
                if game:pressed(player.id, 0) then
                    game:command{op = "create_body", owner = player.id, position = game:aim(player.id)}
                    game:command{op = "signal", name = "bang", player = player.id}
                end
            end
        end})"};
}

bool isQuickToStep(const World& world) {
    const Counts counts = world.counts();
    const std::uint64_t items = counts.shapes + counts.contacts + 4 * counts.joints;
    return items * world.settings().substeps.value_or(0) < 8000;
}

World reloaded(const World& world) {
    World twin(world.image(), {.simd = Simd::scalar});
    require(world.hash() == world.freshHash(), "the running hash is the fresh one");
    requireSameState(world, twin, "a world's image loads as the same world");
    return twin;
}

void requireReadable(const World& world) {
    const std::vector<BodyState> bodies = world.bodies();
    for (const BodyState& body : bodies) {
        requireFinite({body.mass, body.inertia, body.centerOfMass.x, body.centerOfMass.y},
                      "a body's mass");
        require(world.bodyDef(body.id).shapes.size() == world.shapeNumbers(body.id).size(),
                "each shape has a number");
    }
    for (const Id id : world.list(EntityType::joint)) {
        const JointState joint = world.joint(id);
        requireFinite(
            {joint.linearSeparation, joint.angularSeparation, joint.impulse.x, joint.impulse.y},
            "a joint's state");
        require(world.jointDef(id).id == id, "a joint reads back");
    }
    for (const Id id : world.list(EntityType::part)) {
        require(world.partDef(id).id == id, "a part reads back");
    }
    for (const Id id : world.list(EntityType::link)) {
        if (world.linkDef(id).type != LinkType::belt) continue;
        for (const BeltArc& arc : world.beltPath(id)) {
            requireFinite({arc.arrive.x, arc.arrive.y, arc.depart.x, arc.depart.y},
                          "a belt's path");
        }
    }
    for (const std::string& key : world.keys()) {
        require(!world.value(key).empty(), "each key has a value");
    }
    if (bodies.empty()) return;
    const BodyState& chosen = bodies[world.hash() % bodies.size()];
    requireQueriesAnswer(world, chosen.position);
    unlessRefused([&] { return world.blueprint(chosen.id); });
}

void requireSameStep(World& world, World& twin, std::span<const Command> commands) {
    const TickResult& result = advanceInBoundedWork(world, commands);
    require(result.outcomes.size() == commands.size(), "each command has an outcome");
    std::vector<Command> accepted(commands.begin(), commands.end());
    const bool inDebt = std::ranges::any_of(
        world.players(), [](const PlayerState& player) { return player.debt > 0; });
    for (std::size_t i = 0; i < accepted.size() && !inDebt; ++i) {
        // Misuse is counted in the state, as is work past a budget.
        const Outcome& outcome = result.outcomes[i];
        if (!outcome.ok() && outcome.code != ErrorCode::misuse) accepted[i].operations.clear();
    }
    const TickResult& twins = twin.advance(accepted);
    requireSameState(world, twin, "reloading, SIMD and refused commands change nothing");
    for (const Event& event : result.events) {
        requireFinite({event.point.x, event.point.y, event.normal.x, event.normal.y, event.force,
                       event.torque, event.speed},
                      "an event");
    }
    require(!inDebt || result.work == twins.work, "the same step is the same work");
    require(result.events == twins.events && result.messages == twins.messages,
            "the same step has the same events and messages");
}

}  // namespace pawl::fuzz
