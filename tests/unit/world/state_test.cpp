// The state is all that matters, and all of it is watched.
#include <cmath>
#include <cstdlib>
#include <set>

#include "pawl/protocol/snapshot.hpp"
#include "pawl/thread_pool.hpp"
#include "support/match.hpp"
#include "support/random_commands.hpp"

namespace pawl::match {
namespace {

/// It is near the hero, so that its chunk is open.
BodyDef pond() {
    const TileKind water{.shapes = {{.radius = 0.4F, .center = {0.5F, 0.5F}, .fluid = FluidDef{}}},
                         .tag = "water",
                         .data = {{.key = "depth", .integer = 1}}};
    return {.settings = {.position = Point{-5, 0}},
            .tileMap = TileMapDef{.width = 1, .height = 1, .kinds = {water}, .tiles = {1}}};
}

Match worldWithEverything() {
    BodyDef wheel = ball("wheel", {0, 5});
    wheel.owner = ann;
    wheel.tag = "wheel";
    wheel.data = {{.key = "wear", .real = 0.5}};
    JointDef axle = hinge("axle", {}, "wheel", {0, 5});
    axle.owner = ann;
    return Match(
        {.gravity = Vec2{0, -10}},
        {BodyDef{.settings = {.type = BodyType::fixed, .position = Point{0, -1}},
                 .shapes = {{.type = ShapeType::box, .halfExtents = {20, 1}}}},
         ball("sleeper", {5, 0.25}), wheel, axle, ball("drum", {2, 5}, {.gravityScale = 0}),
         BodyDef{.settings = {.type = BodyType::fixed, .position = Point{5, 0}},
                 .shapes = {{.radius = 1, .fluid = FluidDef{.density = 0.5F}}}},
         BodyDef{.settings = {.type = BodyType::fixed, .position = Point{-9, 5}},
                 .shapes = {{.radius = 1, .oneWay = true}}},
         BodyDef{.name = "passer",
                 .settings = {.position = Point{-9, 5.5}, .gravityScale = 0},
                 .shapes = {{.radius = 0.2F}, {.radius = 0.3F}}},
         ball("hero", {-3, 0.25}, {.character = CharacterSettings{}}), pond(), pulley("p", "wheel"),
         pulley("q", "drum"), LinkDef{.partA = "p", .partB = "q"},
         SetBuildRules{BuildRules{.limits = {.maxMass = 9}, .regions = {{{0, 0}, {10, 10}, 7}}}},
         BindControl{"axle", 0, 2}, SetValue{"score", {3}}, ApplyTorque{"drum", 0.01F}});
}

void expectFlipIsNamed(const World& world, const StateImage& sound, std::size_t tableIndex,
                       std::size_t columnIndex, std::size_t row) {
    const TableImage& table = sound.tables[tableIndex];
    const Column& column = table.columns[columnIndex];
    SCOPED_TRACE(table.name + ": " + table.labels[row] + ": " + column.name);
    StateImage damaged = world.image();
    damaged.tables[tableIndex].columns[columnIndex].values[row * column.width] ^= 1;
    try {
        EXPECT_NE(World(damaged).hash(), world.hash());
    } catch (const Error& refusal) {
        EXPECT_EQ(refusal.code(), ErrorCode::corrupt);
        EXPECT_NE(std::string(refusal.what()).find("slot "), std::string::npos) << refusal.what();
    }
    std::vector<protocol::Difference> found = protocol::compareImages(sound, damaged);
    // Tags and data are compared by entity and key, so a flip in either also shows as a newcomer.
    const bool keyed = table.name == "tags" || table.name == "data";
    if (keyed) std::erase_if(found, [](const auto& each) { return each.a.json == "null"; });
    const std::string field = table.name == "data" && column.name != "text" ? "data.wear"
                              : table.name == "tags"                        ? "tag"
                                                                            : column.name;
    ASSERT_EQ(found.size(), 1U);
    EXPECT_EQ(std::tie(found[0].table, found[0].entity, found[0].field),
              std::tie(table.name, table.labels[row], field));
}

TEST(State, OneFlippedBitInAnyColumnIsDetectedAndNamed) {
    Match match = worldWithEverything();
    std::set<std::string> tables;
    std::set<std::string> labels;
    // Forces outlive a tick only in a new world, and contacts need a step.
    for (const int ticks : {0, 50}) {
        for (int i = 0; i < ticks; ++i)
            match.accept(ann, {SetControl{0, 1}, SetInput{1, 1}, SetControl{1, 1, true},
                               SetControl{1, 0, true}});
        const StateImage sound = match.world.labelledImage();
        for (std::size_t index = 0; index < sound.tables.size(); ++index) {
            const TableImage& table = sound.tables[index];
            if (table.slots.empty() || (ticks == 0 && table.name != "pushes")) continue;
            tables.insert(table.name);
            labels.insert(table.labels.begin(), table.labels.end());
            for (std::size_t column = 0; column < table.columns.size(); ++column) {
                for (std::size_t row = 0; row < table.slots.size(); ++row) {
                    expectFlipIsNamed(match.world, sound, index, column, row);
                }
            }
        }
    }
    EXPECT_EQ(tables.size(), match.world.image().tables.size());
    EXPECT_FALSE(match.world.body("sleeper").awake);
    for (const char* label :
         {"sleeper", "shape 0 of sleeper", "axle", "player 2", "the host", "value \"score\""}) {
        EXPECT_TRUE(labels.contains(label)) << label;
    }
}

TEST(State, ASnapshotsPlayersBindingsAndValuesMustAgreeWithTheRest) {
    Match match = worldWithEverything();
    match.accept(ann, {ball("own", {9, 9}), SetControl{0, 1}});
    const std::vector<std::tuple<const char*, const char*, unsigned>> flips{
        {"the host", "id", 0},        {"the host", "present", 0}, {"player 2", "id", 0},
        {"player 5", "id", 4},        {"player 2", "present", 0}, {"player 2", "last_counter", 0},
        {"player 2", "heard_at", 9},  {"own", "owner", 6},        {"axle", "owner", 0},
        {"axle", "joint.counter", 0}, {"axle", "player", 0},      {"value \"score\"", "value", 9}};
    for (const auto& [label, field, bit] : flips) {
        StateImage image = match.world.labelledImage();
        protocol::flipBit(image, label, field, bit);
        EXPECT_THROW(World{image}, Error) << label << ' ' << field;
    }
}

/// Plays one seed in several ways at once, all of which must agree.
class RandomRun {
public:
    RandomRun(std::uint64_t seed, const Operations& setup, std::vector<bool>& accepted)
        : random_(seed, std::array{0U, 3U, 20U}[seed % 3]),
          world_({}, setup),
          scalar_({}, setup, {.simd = Simd::scalar}),
          threaded_({}, setup, {.workers = &pool_}),
          accepted_(accepted) {}

    void play(Tick ticks) {
        while (world_.tick() < ticks && !testing::Test::HasFailure()) {
            SCOPED_TRACE("making tick " + std::to_string(world_.tick() + 1));
            EXPECT_NO_THROW(step());
        }
    }

private:
    void step() {
        const std::vector<Command> commands = random_.next(world_);
        World reloaded(world_.image());
        world_.save(saved_);
        const std::vector<Event> events = world_.advance(commands).events;
        const std::uint64_t hash = world_.hash();
        EXPECT_EQ(hash, world_.freshHash());
        // A wrong guess runs ahead, and is rolled back.
        world_.advance(commands);
        world_.restore(saved_);
        const TickResult& result = world_.advance(commands);
        EXPECT_EQ(world_.hash(), hash) << "after a rollback";
        for (const auto& [other, how] :
             {std::pair(&reloaded, "reloaded"), std::pair(&scalar_, "scalar"),
              std::pair(&threaded_, "threaded")}) {
            EXPECT_EQ(other->advance(commands).events, events) << how;
            if (other->hash() == hash) continue;
            const auto found = protocol::compareImages(world_.labelledImage(), other->image(), 1);
            ADD_FAILURE() << how << ": " << (found.empty() ? "hash" : protocol::describe(found[0]));
        }
        expectFinite(result);
        for (std::size_t i = 0; i < commands.size(); ++i) {
            if (!result.outcomes[i].ok()) continue;
            for (const Operation& operation : commands[i].operations)
                accepted_[operation.index()] = true;
        }
    }

    /// Loading checks the state's own numbers, which leaves those that are worked out.
    void expectFinite(const TickResult& result) const {
        double sum = 0;
        for (const Event& event : result.events) {
            sum += event.point.x + event.point.y + event.normal.x + event.normal.y + event.force +
                   event.torque + event.speed;
        }
        for (const BodyState& body : world_.bodies()) {
            sum += double{body.mass} + body.inertia + body.centerOfMass.x + body.centerOfMass.y;
        }
        for (const Id id : world_.list(EntityType::joint)) {
            const JointState joint = world_.joint(id);
            sum += double{joint.linearSeparation} + joint.angularSeparation + joint.impulse.x +
                   joint.impulse.y;
        }
        EXPECT_TRUE(std::isfinite(sum));
    }

    RandomCommands random_;
    ThreadPool pool_{2};
    World world_, scalar_, threaded_;
    SavedWorld saved_;
    std::vector<bool>& accepted_;
};

std::uint64_t fromEnvironment(const char* name, std::uint64_t otherwise) {
    const char* text = std::getenv(name);
    return text == nullptr ? otherwise : std::strtoull(text, nullptr, 10);
}

TEST(State, RandomCommandsGiveTheSameHashesInEveryWay) {
    std::vector<bool> accepted(std::variant_size_v<Operation>);
    const std::uint64_t first = fromEnvironment("PAWL_FIRST_SEED", 0);
    const std::uint64_t seeds = fromEnvironment("PAWL_SEEDS", 6);
    for (std::uint64_t seed = first; seed < first + seeds; ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        RandomRun(seed, RandomCommands::setup(), accepted).play(300);
    }
    if (seeds > 2 && !HasFailure()) {
        EXPECT_EQ(accepted, std::vector<bool>(accepted.size(), true));
    }
}

TEST(State, RandomCommandsAgreeInAWorldLargeEnoughToShareOut) {
    Operations setup = RandomCommands::setup();
    for (int row = 0; row < 12; ++row) {
        for (int i = 0; i < 180; ++i)
            setup.emplace_back(ball("", {0.49 * i - 44, 0.49 * row - 1.76}));
    }
    std::vector<bool> accepted(std::variant_size_v<Operation>);
    RandomRun(1, setup, accepted).play(10);
}

}  // namespace
}  // namespace pawl::match
